/** Says which variables files a root module reads, which it could be given, and which have no effect. */
import { folderOf, isAutomaticVariablesFile, isVariablesFile, moduleAround, moduleFolders } from "./paths.ts";
import { remembered } from "./remember.ts";
import { fileText, pathsOf, type Workspace } from "./workspace.ts";

/** Gives each variables file, with the module that it is in or below. */
const variableFilesAmong = remembered((paths: readonly string[]) =>
  paths.filter(isVariablesFile).map((path) => ({ path, module: moduleAround(moduleFolders(paths), path) })),
);

/** Lists the variable files of either side that the root module could be given, and is not. */
export function unusedVariableFiles(workspace: Workspace): string[] {
  const { root, variableFiles } = workspace;
  const isUsed = (path: string) =>
    variableFiles.includes(path) || (folderOf(path) === root && isAutomaticVariablesFile(path));
  return variableFilesAmong(pathsOf(workspace))
    .flatMap(({ path, module = root }) => (module === root && !isUsed(path) ? path : []))
    .sort();
}

/** Lists the variables files in the order in which they are read: those that the real tools read unasked, then the given ones. */
export function variableFilesInOrder(workspace: Workspace): string[] {
  const { after, root, variableFiles } = workspace;
  const automatic = variableFilesAmong(pathsOf(workspace))
    .map(({ path }) => path)
    .filter((path) => Object.hasOwn(after, path) && folderOf(path) === root && isAutomaticVariablesFile(path));
  const isLate = (path: string) => Number(path.includes(".auto."));
  return [...automatic.sort().sort((a, b) => isLate(a) - isLate(b)), ...variableFiles];
}

/** Lists the variables that a text appears to set. A line that is indented further than the first is inside some value. */
export function namesIn(text: string): string[] {
  if (/^\s*\{/.test(text)) {
    try {
      return Object.keys(JSON.parse(text));
    } catch {
      return []; // The engine reports it.
    }
  }
  const assignments = [...text.matchAll(/^([ \t]*)([\w-]+)[ \t]*=/gm)];
  return assignments.flatMap(([, indent, name = ""]) => (indent === assignments[0]?.[1] ? name : []));
}

/** Lists the variables files whose every variable is set by a later one. */
export function overriddenVariableFiles(workspace: Workspace): string[] {
  const setLater = new Set(namesIn(workspace.variables));
  return variableFilesInOrder(workspace)
    .reverse()
    .filter((path) => {
      const names = namesIn(fileText(workspace.after, path) ?? "");
      const isOverridden = names.length > 0 && names.every((name) => setLater.has(name));
      for (const name of names) setLater.add(name);
      return isOverridden;
    });
}
