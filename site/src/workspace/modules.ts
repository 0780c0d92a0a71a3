/** Supplies the source of a module that a plan lacked. */
import type { Input, Result } from "plangraph";
import { folderOf, foldersAround, isOutside, join, localState, moduleFolders, relative, segments } from "./paths.ts";
import { withoutRollouts } from "./rollout.ts";
import {
  type Attachment,
  type Files,
  filterFiles,
  moveFiles,
  pathsOf,
  type Side,
  type Workspace,
  withSettings,
} from "./workspace.ts";

export interface MissingModule {
  source: string;
  /** For a remote module, the key under which its folder stands for the release that the call asks for, and no other. */
  key?: string | undefined;
  /** The source, with the version that the call asks for. */
  label: string;
  side: Side;
  /** The folder of the module that calls it. */
  caller: string;
}

/** Says whether an input is of a module. One with no key is of every release. */
export function isModuleOf({ kind, name, key }: Input, module: MissingModule): boolean {
  return kind === "module" && name === module.source && (key ?? module.key) === module.key;
}

/** Lists the missing modules, once for each release. Only the assumption about a previous source has no range. */
export function missingModules({ assumptions }: Result, root: string): MissingModule[] {
  const all = assumptions.flatMap(({ kind, inputs, range }) =>
    inputs
      .filter(({ key }) => kind === "module" || key)
      .map(
        ({ name, key, version }): MissingModule => ({
          source: name,
          key,
          label: version ? `${name} ${version}` : name,
          side: range ? "after" : "before",
          caller: range ? folderOf(range.filename) : root,
        }),
      ),
  );
  return all.filter((module) => module === all.find(({ label }) => label === module.label));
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

/** Adds a module's files to a side that has no module in that folder. */
function filled(own: Files, folder: string, files: Files): Files {
  return moduleFolders(Object.keys(own)).includes(folder) ? own : { ...files, ...own };
}

function filesIn(files: Files, folder: string): Files {
  return filterFiles(files, (path) => !isOutside(relative(folder, path)));
}

/** Names the folder of one release of a registry or git module. Like the command line's --module, it is for both sides. */
function withRemoteModule(workspace: Workspace, key: string, folder: string, files: Files): Workspace {
  const { after, before, options, root } = workspace;
  const next = { ...workspace, after: filled(after, folder, files), before: before && filled(before, folder, files) };
  return withSettings(next, { modules: { ...options.modules, [key]: relative(root, folder) } });
}

/** Gives a new Before the remote modules that were supplied, from After's copies. */
export function withSuppliedModules({ after, options, root }: Workspace, before: Files): Files {
  return Object.values(options.modules)
    .map((folder) => join(root, folder))
    .reduce((own, folder) => filled(own, folder, filesIn(after, packageOf(folder))), before);
}

/** Lists the files of After that are the user's own, and not of a remote module that was opened or that init installed. */
export function ownPaths({ after, options, root }: Workspace): string[] {
  const packages = Object.values(options.modules).map((folder) => `${packageOf(join(root, folder))}/`);
  const isOpened = (path: string) => path.startsWith("vendor/") && packages.some((top) => path.startsWith(top));
  return Object.keys(after).filter((path) => !path.includes(".terraform/") && !isOpened(path));
}

/** An opened module may be a subfolder of what came with it. */
function packageOf(folder: string): string {
  return /^vendor\/[^/]+/.exec(folder)?.[0] ?? folder;
}

/** Supplies a module from a folder that the user has opened. Throws an error for the user if it holds none. */
export function withOpenedModule(workspace: Workspace, module: MissingModule, name: string, files: Files): Workspace {
  if (!module.key) return withLocalModule(workspace, module, files);
  const paths = pathsOf(workspace);
  let top = `vendor/${name}`;
  for (let n = 2; paths.some((path) => path.startsWith(`${top}/`)); n++) top = `vendor/${name}-${n}`;
  const [, subfolder = "."] = /[^:]\/\/([^?]+)/.exec(module.source) ?? [];
  const folder = join(top, subfolder);
  return withRemoteModule(workspace, module.key, folder, mounted(files, folder, module));
}

/** Supplies a module from a folder of After. */
export function withChosenModule(workspace: Workspace, module: MissingModule, folder: string): Workspace {
  const files = filesIn(workspace.after, folder);
  if (module.key) return withRemoteModule(workspace, module.key, folder, files);
  return withLocalModule(
    workspace,
    module,
    moveFiles(files, (path) => relative(folder, path)),
  );
}
