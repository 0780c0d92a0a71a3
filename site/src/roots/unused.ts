/** Names the inputs that the graph of one root is planned with, and the map of roots is not. */
import type { Root } from "plangraph";
import { assumesWorkspace } from "../plan/deployed.ts";
import { engineNames } from "../plan/engine-names.ts";
import { doubtOfScripts } from "../plan/scripted.ts";
import { ofNoRun } from "../plan/unread-files.ts";
import { documentKinds } from "../workspace/documents.ts";
import { lookalikesOf } from "../workspace/lookalikes.ts";
import {
  folderOf,
  foldersAround,
  isAutomaticVariablesFile,
  isTerragruntFile,
  isTofuFile,
  isVariablesFile,
  join,
  localState,
  moduleAround,
  moduleFolders,
  nameOf,
  namesRoots,
} from "../workspace/paths.ts";
import { remembered } from "../workspace/remember.ts";
import { selectedIn } from "../workspace/root-state.ts";
import { changedScriptsOf, mayRun } from "../workspace/scripts.ts";
import { givenByTerragrunt } from "../workspace/variables.ts";
import {
  type Files,
  fileStatus,
  fileText,
  filterFiles,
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

/** Matches a file that may hold environment variables or a backend's settings, wherever it is kept. */
const ofSettings = /\.(hcl|env|envrc)$|(^|\/)\.env\.[^/]*$/;

/** Gives the names of the environment variables that Terragrunt files read. */
const variablesRead = remembered((files: Files) => {
  const texts = Object.values(filterFiles(files, isTerragruntFile));
  return new Set(texts.flatMap((text) => [...text.matchAll(/\bget_env\(\s*"(\w+)"/g)].map(([, name]) => name)));
});

/** Lists those of the changed files that no root reads which may still bear on a real run. Each comes with a test of which roots'. */
function suspectChanges(workspace: Workspace, unreadChanges: string[]): [string, (root: string) => boolean][] {
  const { after, before } = workspace;
  const setsVariable = (text = "") =>
    [...text.matchAll(/\b(\w+)["']?[ \t]*[:=]/g)].some(([, name]) => variablesRead(after).has(name));
  return unreadChanges
    .filter((file) => !ofNoRun.test(file) && !namesRoots(file) && !isVariablesFile(file))
    .map((file) => {
      const hasSettings = ofSettings.test(file) || [after, before].some((files) => setsVariable(fileText(files, file)));
      // Before may have read a file that is deleted.
      const stays = fileStatus(workspace, file) !== "removed";
      return [
        file,
        (root) =>
          (stays && foldersAround(root).includes(folderOf(file))) || (hasSettings && mayRun(workspace, file, root)),
      ];
    });
}

/** Gives a function that names such an input of one root: a file in its folder, the chosen engine, or its real workspace. */
export function unusedInRoots(workspace: Workspace, unreadChanges: string[] = []): (root: Root) => string | undefined {
  const { after, before, spare, options } = workspace;
  const paths = pathsOf(workspace);
  const modules = moduleFolders(paths);
  // A variables file or a document that is in no module's folder is offered to every root.
  const variableFiles = Map.groupBy(paths.filter(isVariablesFile), (path) => moduleAround(modules, path));
  const documents = Map.groupBy(
    spare.filter(({ kind }) => kind !== "log"),
    ({ attachment }) => attachment.root,
  );
  const suspects = suspectChanges(workspace, unreadChanges);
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
      suspects.find(([, bearsOn]) => bearsOn(path))?.[0] ??
      (result && var_files.length === 0 ? lookalikesOf(workspace, path).find((each) => !isReadByMap(each)) : undefined)
    );
  };
}
