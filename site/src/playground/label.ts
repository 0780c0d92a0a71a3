/** Names a saved copy so that it can be told from the others. */
import { plural } from "../ui/plural.ts";
import { rootBlocks } from "../workspace/describe.ts";
import { documentKinds } from "../workspace/documents.ts";
import { folderOf } from "../workspace/paths.ts";
import { currentRollout, stageOf } from "../workspace/rollout.ts";
import type { Label } from "../workspace/storage.ts";
import { type Attachment, filterFiles, nonBlank, type Workspace } from "../workspace/workspace.ts";
import { exampleNamed } from "./examples.ts";

function withLength({ name, content }: Attachment): string {
  return typeof content === "string" ? `${name} (${plural(content.length, "character")})` : name;
}

/** Counts the lines of each field that has any. It shows none, since a value may be a secret. */
function typedFields({ variables, data, facts, options }: Workspace): string[] {
  const fields = {
    Values: [variables, data, facts].flatMap((text) => text.split("\n")),
    Targets: options.targets,
    Excludes: options.excludes,
    Replace: options.replace,
    "Feature flags": options.features,
    Environment: Object.keys(options.env ?? {}),
  };
  return Object.entries(fields).flatMap(([name, lines]) => {
    const { length } = nonBlank(lines);
    return length > 0 ? `${name} (${plural(length, "line")})` : [];
  });
}

/** `edited` is the line that was changed last. It tells apart the copies of one configuration. */
export function labelOf(workspace: Workspace, edited?: string): Pick<Label, "title" | "detail"> {
  const { name, example, root, after, before, options } = workspace;
  const blocks = rootBlocks(workspace);
  const documents = documentKinds.flatMap((kind) => workspace[kind] ?? []);
  const rollout = currentRollout(workspace);
  const inRoot = Object.values(filterFiles(after, (path) => folderOf(path) === root));
  const lines = inRoot.reduce((sum, text) => sum + text.trimEnd().split("\n").length, 0);
  const title =
    exampleNamed(example)?.title ?? name ?? blocks[0] ?? documents[0]?.name ?? Object.keys(after)[0] ?? "Values";
  const detail = [
    root !== "." && `root ${root}`,
    `${plural(inRoot.length, "file")}, ${plural(lines, "line")}`,
    before && "Before",
    ...documents.map(withLength),
    ...typedFields(workspace),
    options.workspace.trim() && `Workspace ${options.workspace}`,
    options.engineVersion.trim() && `version ${options.engineVersion}`,
    rollout && `stage ${stageOf(rollout) + 1} of ${rollout.fix.stages.length}`,
    blocks.length > 1 && `${plural(blocks.length, "block")}, the last ${blocks.at(-1)}`,
    edited && `edited at: ${edited.slice(0, 60)}`,
  ];
  return { title, detail: detail.filter(Boolean).join(" · ") };
}
