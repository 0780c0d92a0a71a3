/** Names the inputs that the graph of one root is planned with, and the map of roots is not. */
import type { Root } from "plangraph";
import { assumesWorkspace } from "../plan/deployed.ts";
import { engineNames } from "../plan/engine-names.ts";
import { doubtOfScripts } from "../plan/scripted.ts";
import { documentKinds } from "../workspace/documents.ts";
import { lookalikesOf } from "../workspace/lookalikes.ts";
import {
  folderOf,
  isAutomaticVariablesFile,
  isTofuFile,
  isVariablesFile,
  join,
  localState,
  moduleAround,
  moduleFolders,
  nameOf,
  namesRoots,
} from "../workspace/paths.ts";
import { selectedIn } from "../workspace/root-state.ts";
import { changedScriptsOf } from "../workspace/scripts.ts";
import { givenByTerragrunt } from "../workspace/variables.ts";
import {
  fileStatus,
  fileText,
  hasPlanFlags,
  hasValues,
  pathsOf,
  type Workspace,
  withSettings,
} from "../workspace/workspace.ts";

export function variableFilesOf({ path, var_files = [] }: Root): string[] {
  return var_files.map((file) => join(path, file));
}

/** Gives the Terraform workspace that the user has typed, as opposed to one that the open root's folder or environment gave. */
export function typedWorkspace(current: Workspace, roots: Root[]): string {
  const { root, options } = current;
  const given = [
    selectedIn(current, root),
    ...roots.flatMap(({ path, workspace }) => (path === root ? workspace : [])),
  ];
  return given.includes(options.workspace) ? "" : options.workspace;
}

/** Lists what the user has given beside the files. Most of it goes along to whichever root is opened next. */
export function unusedByMap(workspace: Workspace, roots: Root[]): string[] {
  const { root, options, variableFiles, rollouts } = workspace;
  const ofEnvironments = roots.filter(({ path }) => path === root).map((each) => variableFilesOf(each).join());
  const hasOptions = hasPlanFlags(options) || typedWorkspace(workspace, roots).trim() !== "";
  return [
    ...documentKinds.filter((kind) => workspace[kind]).map((kind) => `the ${kind}`),
    ...(ofEnvironments.includes(variableFiles.join()) ? [] : variableFiles.map(nameOf)),
    ...(hasValues(workspace) ? ["Values"] : []),
    ...(hasOptions ? ["Options"] : []),
    ...(rollouts.length > 0 ? ["the fix that you are stepping through"] : []),
  ];
}

/** Gives a function that names such an input of one root: a file in its folder, the chosen engine, or its real workspace. */
export function unusedInRoots(workspace: Workspace): (root: Root) => string | undefined {
  const { after, before, spare, options } = workspace;
  const paths = pathsOf(workspace);
  const modules = moduleFolders(paths);
  // A variables file or a document that is in no module's folder is offered to every root.
  const variableFiles = Map.groupBy(paths.filter(isVariablesFile), (path) => moduleAround(modules, path));
  const documents = Map.groupBy(
    spare.filter(({ kind }) => kind !== "log"),
    ({ attachment }) => attachment.root,
  );
  const changedTofu = paths.find((path) => isTofuFile(path) && (!before || fileStatus(workspace, path)));
  return (root) => {
    const { path, result, engine = options.engine, engine_version = options.engineVersion, var_files = [] } = root;
    if (result && assumesWorkspace(result)) return "any workspace but default";
    if (result && options.engine && options.engine !== result.engine) return engineNames[options.engine];
    const version = options.engineVersion.trim();
    if (result && !result.engine_version.startsWith(version)) return `version ${version}`;
    if (result?.engine === "terraform" && changedTofu) return changedTofu;
    const offered = <T>(byRoot: Map<string | undefined, T[]>) =>
      [path, undefined].flatMap((key) => byRoot.get(key) ?? []);
    const isRead = (file: string) =>
      (folderOf(file) === path && isAutomaticVariablesFile(file)) || givenByTerragrunt(path, result).includes(file);
    const [file] = [
      ...((fileText(after, localState(path)) ?? fileText(before, localState(path))) ? [localState(path)] : []),
      ...offered(documents).map(({ attachment }) => attachment.name),
      ...(var_files.length > 0 ? [] : offered(variableFiles).filter((file) => !isRead(file))),
    ];
    const isReadByMap = (script: string) =>
      namesRoots(script) || (result?.needs ?? []).some((need) => need.kind === "file" && need.path === script);
    const asOnMap = withSettings(
      var_files.length > 0 ? { ...workspace, variableFiles: variableFilesOf(root) } : workspace,
      { engine, engineVersion: engine_version },
    );
    return (
      file ??
      doubtOfScripts(asOnMap, path, result)?.path ??
      changedScriptsOf(workspace, path).find((script) => !isReadByMap(script)) ??
      (result && var_files.length === 0 ? lookalikesOf(workspace, path).find((each) => !isReadByMap(each)) : undefined)
    );
  };
}
