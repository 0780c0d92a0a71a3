/** Supplies the source of a module that a plan lacked. */
import type { Result } from "plangraph";
import { folderOf, foldersAround, isOutside, join, localState, moduleFolders, relative, segments } from "./paths.ts";
import { withoutRollouts } from "./rollout.ts";
import {
  type Attachment,
  type Files,
  fileText,
  filterFiles,
  moveFiles,
  pathsOf,
  type Side,
  type Workspace,
  withSettings,
} from "./workspace.ts";

export interface MissingModule {
  source: string;
  side: Side;
  /** The folder of the module that calls it. */
  caller: string;
}

/** Lists the missing modules, once for each source. Only the assumption about a previous source has no range. */
export function missingModules({ assumptions }: Result, root: string): MissingModule[] {
  const all = assumptions.flatMap(({ kind, inputs, range }): MissingModule[] =>
    kind === "module" && inputs[0]
      ? [{ source: inputs[0].name, side: range ? "after" : "before", caller: range ? folderOf(range.filename) : root }]
      : [],
  );
  return all.filter((module) => module === all.find(({ source }) => source === module.source));
}

/** Moves everything into a folder, which makes room for a module that is above the workspace's top. */
function movedInto(workspace: Workspace, folder: string): Workspace {
  const move = (path: string) => join(folder, path);
  const moved = (found: Attachment) =>
    found.root !== undefined || found.name === localState(workspace.root)
      ? { ...found, name: move(found.name), root: found.root && move(found.root) }
      : found;
  return {
    ...workspace,
    root: move(workspace.root),
    after: moveFiles(workspace.after, move),
    before: workspace.before && moveFiles(workspace.before, move),
    state: workspace.state && moved(workspace.state),
    plan: workspace.plan && moved(workspace.plan),
    spare: workspace.spare.map(({ kind, attachment }) => ({ kind, attachment: moved(attachment) })),
    variableFiles: workspace.variableFiles.map(move),
  };
}

/** Gives the files the paths that put a module at `target`. They may be that module, or a folder around it. */
function mounted(files: Files, target: string, { source }: MissingModule): Files {
  const folders = moduleFolders(Object.keys(files));
  const at = foldersAround(target).findLast((folder) => folders.includes(relative(folder, target)));
  if (at === undefined) throw new Error(`That folder has no .tf or .tofu files at its top, so it is not ${source}.`);
  return moveFiles(files, (path) => join(at, path));
}

function withLocalModule(workspace: Workspace, module: MissingModule, files: Files): Workspace {
  const { source, side, caller } = module;
  const target = join(caller, source);
  if (!isOutside(target)) return { ...workspace, [side]: { ...mounted(files, target, module), ...workspace[side] } };
  const above = segments(target).filter((part) => part === "..").length;
  const folder = [...Array<string>(above - 1).fill("parent"), workspace.name ?? "root"].join("/");
  const moved = movedInto(withoutRollouts(workspace), folder);
  return withLocalModule(moved, { ...module, caller: join(folder, caller) }, files);
}

/**
 * Names the folder of a registry or git module. Like the command line's --module, it is for each side that lacks its own,
 * except that a previous source never stands for the new one.
 */
function withRemoteModule(
  workspace: Workspace,
  { source, side }: MissingModule,
  folder: string,
  files: Files,
): Workspace {
  const { after, before, options, root } = workspace;
  const filled = (own: Files) => (moduleFolders(Object.keys(own)).includes(folder) ? own : { ...files, ...own });
  const next = { ...workspace, after: side === "after" ? filled(after) : after, before: before && filled(before) };
  return withSettings(next, { modules: { ...options.modules, [source]: relative(root, folder) } });
}

/** Gives the folder that is already named for a source. Both sides read it, each from its own files. */
function namedFolder({ options, root }: Workspace, { source }: MissingModule): string | undefined {
  const named = fileText(options.modules, source);
  return named === undefined || isOutside(join(root, named)) ? undefined : join(root, named);
}

/** Gives one side its own copy of a module, and leaves the other side's as it is. */
function withOwnCopy(workspace: Workspace, module: MissingModule, folder: string, files: Files): Workspace {
  const others = filterFiles(workspace[module.side] ?? {}, (path) => isOutside(relative(folder, path)));
  return { ...workspace, [module.side]: { ...mounted(files, folder, module), ...others } };
}

function isLocal({ source }: MissingModule): boolean {
  return /^\.\.?\//.test(source);
}

/** Supplies a module from a folder that the user has opened. Throws an error for the user if it holds none. */
export function withOpenedModule(workspace: Workspace, module: MissingModule, name: string, files: Files): Workspace {
  if (isLocal(module)) return withLocalModule(workspace, module, files);
  const named = namedFolder(workspace, module);
  if (named !== undefined) return withOwnCopy(workspace, module, named, files);
  const paths = pathsOf(workspace);
  let top = `vendor/${name}`;
  for (let n = 2; paths.some((path) => path.startsWith(`${top}/`)); n++) top = `vendor/${name}-${n}`;
  const [, subfolder = "."] = /[^:]\/\/([^?]+)/.exec(module.source) ?? [];
  const folder = join(top, subfolder);
  return withRemoteModule(workspace, module, folder, mounted(files, folder, module));
}

/** Supplies a module from a folder of After. */
export function withChosenModule(workspace: Workspace, module: MissingModule, folder: string): Workspace {
  const files = filterFiles(workspace.after, (path) => !isOutside(relative(folder, path)));
  if (!isLocal(module) && namedFolder(workspace, module) === undefined)
    return withRemoteModule(workspace, module, folder, files);
  return withOpenedModule(
    workspace,
    module,
    folder,
    moveFiles(files, (path) => relative(folder, path)),
  );
}
