/** Finds a file that the user may well take to count, and that the plan does not read. Each result follows "but". */
import { blocksIn } from "../workspace/describe.ts";
import { lookalikesOf } from "../workspace/lookalikes.ts";
import {
  folderOf,
  isConfiguration,
  isTofuFile,
  likelyRoots,
  moduleAround,
  moduleFolders,
  relative,
} from "../workspace/paths.ts";
import { remembered } from "../workspace/remember.ts";
import { fileText, isChanged, pathsOf, type Workspace } from "../workspace/workspace.ts";
import type { LivePlan } from "./engine.ts";

/** Matches Markdown, and the files that git, an editor, a file manager or init keeps for itself. */
export const ofNoRun = /\.md$|(^|\/)(\.(vscode|idea|terraform)\/|\.(gitignore|gitkeep|DS_Store)$)/;

/** Says whether a file is changed or, with no Before, has blocks. */
function isMeantToCount(workspace: Workspace, path: string): boolean {
  const { root, after, before, state } = workspace;
  const hasBlocks = () => !before && folderOf(path) === root && blocksIn(fileText(after, path) ?? "").length > 0;
  return (isChanged(workspace, path) || hasBlocks()) && !ofNoRun.test(path) && path !== state?.name;
}

function unreadAmong(workspace: Workspace, { paths }: LivePlan, among: (path: string) => boolean): string | undefined {
  const unread = pathsOf(workspace).find(
    (path) =>
      paths && !paths.has(path) && path !== workspace.log?.name && among(path) && isMeantToCount(workspace, path),
  );
  return unread && `the plan does not read ${relative(workspace.root, unread)}`;
}

/** Finds a file in the root's own folder that the plan does not read. */
export function unreadInRoot(workspace: Workspace, planned: LivePlan): string | undefined {
  const { root } = workspace;
  // Until the user has chosen the engine, any such file may be the one that the real run reads.
  const mayCount = (path: string) => workspace.options.engine === undefined || isMeantToCount(workspace, path);
  const tofu = [...(planned.paths ?? [])].find((path) => isTofuFile(path) && mayCount(path));
  if (tofu && planned.result.engine === "terraform") return `only OpenTofu reads ${relative(root, tofu)}`;
  return unreadAmong(workspace, planned, (path) => folderOf(path) === root && !isConfiguration(path));
}

/** Finds a file that looks like an input of the real run, whether or not it changes. */
export function unreadLookalike(workspace: Workspace, { paths }: LivePlan): string | undefined {
  const unread = lookalikesOf(workspace, workspace.root).find((path) => paths && !paths.has(path));
  return unread && `the plan does not read ${relative(workspace.root, unread)}, which may give it values`;
}

/** Lists the folders that look like roots in Before, and have no configuration in After. */
const removedRoots = remembered(({ before = {}, after }: Workspace): string[] => {
  const stay = new Set(Object.keys(after).filter(isConfiguration).map(folderOf));
  return likelyRoots(Object.keys(before)).filter((folder) => !stay.has(folder));
});

/** Says whether a file is of a module that the plan does not read. Any other may be a script, an upload or what a flag names. */
function isOfOtherModule(workspace: Workspace, read: Set<string>, path: string): boolean {
  const module = moduleAround(moduleFolders(pathsOf(workspace)), path);
  return module !== undefined && !read.has(module);
}

/** Finds a change outside the root's folder. In an opened repository the map speaks for other modules, but an empty plan would still mislead. */
export function changeElsewhere(workspace: Workspace, planned?: LivePlan): string | undefined {
  const { root, plan, name } = workspace;
  if (!planned || plan) return undefined;
  const read = new Set([...(planned.paths ?? [])].filter(isConfiguration).map(folderOf));
  const gone = removedRoots(workspace).find((folder) => !read.has(folder));
  if (gone) return `${gone} is gone, and no apply destroys its objects`;
  if (name !== undefined && planned.result.steps.length > 0)
    return unreadAmong(workspace, planned, (path) => !isOfOtherModule(workspace, read, path));
  return unreadAmong(workspace, planned, (path) => folderOf(path) !== root);
}
