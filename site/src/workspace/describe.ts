/** Says what a workspace holds, without planning it. */
import { documentKinds } from "./documents.ts";
import { folderOf, isConfiguration } from "./paths.ts";
import { remembered } from "./remember.ts";
import { type Files, fileText, type Workspace } from "./workspace.ts";

/** Lists the addresses of the resource and module blocks that a file's text appears to have. */
export function blocksIn(text: string): string[] {
  const headers = text.matchAll(/^[ \t]*(?:resource[ \t]+"([\w-]+)"|(module))[ \t]+"([\w-]+)"[ \t]*\{/gm);
  return [...headers].map(([, type, module, name]) => `${type ?? module}.${name}`);
}

/** Gives the text of each configuration file directly in a folder. */
export function configurationIn(files: Files, folder: string): string[] {
  return Object.entries(files).flatMap(([path, text]) =>
    folderOf(path) === folder && isConfiguration(path) ? text : [],
  );
}

export function blocksInFolder(files: Files, folder: string): string[] {
  return configurationIn(files, folder).flatMap(blocksIn);
}

export function declaredVariables(files: Files, root: string): Set<string> {
  return new Set(
    configurationIn(files, root).flatMap((text) =>
      [...text.matchAll(/^\s*variable\s+"?([\w-]+)/gm)].map(([, name = ""]) => name),
    ),
  );
}

export function rootBlocks({ after, root }: Workspace): string[] {
  return blocksInFolder(after, root);
}

/** Gives every text of the workspace that is not blank. */
export const textsOf = remembered((workspace: Workspace): ReadonlySet<string> => {
  const { after, before = {}, spare, variables, data, facts, rollouts, options } = workspace;
  const sides = [after, before, ...rollouts.flatMap(({ start, befores }) => [start, ...befores])];
  const attachments = [
    ...documentKinds.flatMap((kind) => workspace[kind] ?? []),
    ...workspace.durations,
    ...spare.map((each) => each.attachment),
  ];
  const texts = [
    ...sides.flatMap((files) => Object.values(files ?? {})),
    ...attachments.map(({ content }) => (typeof content === "string" ? content : content.base64)),
    ...[variables, data, facts, options.workspace, options.engineVersion],
    ...[
      options.targets,
      options.excludes,
      options.replace,
      options.features ?? [],
      Object.values(options.env ?? {}),
    ].map((lines) => lines.join("\n")),
  ];
  return new Set(texts.filter((text) => /\S/.test(text)));
});

/** Says whether most of a text is still there in an edited one. */
export function livesOn(text: string, edited: string): boolean {
  const { start, end } = commonEnds(text, edited);
  return start + end > text.length / 2;
}

/** Gives the line of a configuration file at which two workspaces first differ, as `to` has it, or else the tab that differs. */
export function editedLine(from: Workspace, to: Workspace): string | undefined {
  if (from.variables !== to.variables || from.data !== to.data || from.facts !== to.facts) return "Values";
  if (from.options !== to.options && from.after === to.after) return "Options";
  for (const side of ["after", "before"] as const)
    for (const [path, text] of Object.entries(to[side] ?? {})) {
      const old = fileText(from[side], path) ?? "";
      if (old === text || !isConfiguration(path)) continue;
      const { start } = commonEnds(old, text);
      return text.slice(text.slice(0, start).lastIndexOf("\n") + 1).match(/\S.*/)?.[0];
    }
  return undefined;
}

/** Counts the characters that two texts have in common at their starts and at their ends. */
export function commonEnds(a: string, b: string): { start: number; end: number } {
  let [start, end] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (start < shorter && a[start] === b[start]) start++;
  while (end < shorter - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return { start, end };
}
