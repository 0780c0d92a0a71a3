/** Selects the files that the engine asks for, as the command line does. A dropped repository holds many more. */
import type { Answer, Need, Request } from "plangraph";
import {
  folderOf,
  isConfiguration,
  isLockFile,
  isSkippedFolder,
  isStackFile,
  isVariablesFile,
  join,
  relative,
} from "./paths.ts";
import { listsFilesIn } from "./unread.ts";
import type { Workspace } from "./workspace.ts";

type Files = NonNullable<Request["files"]>;

/** A request with all that the page has. The unread files have no content, but a folder's listing has their names. */
export type WholeRequest = Request & { unread?: Workspace["unread"] };

/** The engine asks for the files of a rollout's applied stages as it does for the previous configuration's. */
function filesOf({ files = {}, before = {}, rollout }: Request, { side }: Need): string[] {
  const versions =
    side === "before"
      ? [before, ...(rollout?.applied ?? []).map((stage) => stage.files ?? {})]
      : [files, rollout?.logged_files ?? {}];
  return [...new Set(versions.flatMap(Object.keys))];
}

/** Lists the paths that meet a need. For a listing they are relative to its folder. */
function meeting(request: WholeRequest, need: Need): string[] {
  const paths = filesOf(request, need);
  if (need.kind === "file") return paths.filter((path) => path === need.path);
  if (need.kind === "module") return paths.filter((path) => folderOf(path) === need.path && isConfiguration(path));
  const unread = Object.keys(request.unread?.[need.side === "before" ? "before" : "after"] ?? {});
  // A part of a listing would pass for all of it.
  if (unread.some((path) => isSkippedFolder(path) && listsFilesIn(need, path))) return [];
  return [...new Set([...paths, ...unread.filter((path) => !isSkippedFolder(path))])]
    .map((path) => relative(need.path, path))
    .filter((path) => !path.startsWith("../"));
}

/** Remembers what one workspace's plans have needed, so that an edit is planned once. */
export class Gatherer {
  readonly #needs = new Map<string, Need>();
  #planned = false;

  /** True before the first plan of a workspace that has other modules than the root. */
  shouldGatherFirst({ files, before, root = "." }: Request): boolean {
    const isElsewhere = (path: string) => isConfiguration(path) && folderOf(path) !== root;
    return !this.#planned && Object.keys({ ...before, ...files }).some(isElsewhere);
  }

  /** Records the needs that the workspace can meet, and says whether any is new. The others become assumptions. */
  learn(whole: Request, needs: Need[]): boolean {
    this.#planned = true;
    const known = this.#needs.size;
    for (const need of needs) if (meeting(whole, need).length > 0) this.#needs.set(JSON.stringify(need), need);
    return this.#needs.size > known;
  }

  /** Gives the request with only the files that the real tools always read, and those that a plan has needed. */
  narrow(whole: WholeRequest): Request {
    const { unread: _, ...request } = whole;
    const needs = [...this.#needs.values()];
    const { root = ".", rollout, options } = whole;
    const flags = [...(options?.var_flags ?? []), ...(options?.before_var_flags ?? [])];
    const variableFiles = new Set(flags.map(({ file = "" }) => join(root, file)));
    const manifest = join(root, ".terraform/modules/modules.json");
    const kept = (files: Files | undefined, side: "before" | undefined) => {
      const needed = (kind: Need["kind"]) =>
        needs.filter((need) => need.kind === kind && (need.side || undefined) === side).map(({ path }) => path);
      const [paths, folders] = [new Set(needed("file")), new Set(needed("module"))];
      const isKept = (path: string) =>
        paths.has(path) ||
        variableFiles.has(path) ||
        isStackFile(path) ||
        path === manifest ||
        (folderOf(path) === root
          ? isConfiguration(path) || isVariablesFile(path) || isLockFile(path)
          : folders.has(folderOf(path)) && isConfiguration(path));
      return files && Object.fromEntries(Object.entries(files).filter(([path]) => isKept(path)));
    };
    const answers: Answer[] = needs
      .filter(({ kind }) => kind === "listing")
      .map((need) => ({ ...need, entries: meeting(whole, need) }))
      .filter(({ entries }) => entries.length > 0);
    answers.push(...(whole.answers ?? []));
    const applied = rollout?.applied?.map((stage) => ({ ...stage, files: kept(stage.files, "before") }));
    const [files, before] = [kept(whole.files, undefined), kept(whole.before, "before")];
    return {
      ...request,
      files,
      before,
      rollout: rollout && { ...rollout, applied, logged_files: kept(rollout.logged_files, undefined) },
      answers,
    };
  }
}
