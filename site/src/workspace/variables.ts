/** Says which variables files a root module reads, which it could be given, and which have no effect. */
import type { Result } from "plangraph";
import { folderOf, isAutomaticVariablesFile, isVariablesFile, join, moduleAround, moduleFolders } from "./paths.ts";
import { remembered } from "./remember.ts";
import { namesIn, valuesIn } from "./tfvars.ts";
import { fileText, isChanged, pathsOf, type Workspace } from "./workspace.ts";

/** Gives each variables file, with the module that it is in or below. */
const variableFilesAmong = remembered((paths: readonly string[]) =>
  paths.filter(isVariablesFile).map((path) => ({ path, module: moduleAround(moduleFolders(paths), path) })),
);

/** Lists the variables files that a root's plan got from Terragrunt. */
export function givenByTerragrunt(root: string, result?: Result): string[] {
  return (result?.terragrunt_var_files ?? []).map((file) => join(root, file));
}

/** Lists the variable files of either side that the root module could be given, and is not. */
export function unusedVariableFiles(workspace: Workspace, result?: Result): string[] {
  const { root, variableFiles } = workspace;
  const given = [...givenByTerragrunt(root, result), ...variableFiles];
  const isUsed = (path: string) => given.includes(path) || (folderOf(path) === root && isAutomaticVariablesFile(path));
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

/**
 * Finds a value that the user has given or changed in one file, and that a later one sets otherwise. The real run may have
 * them in another order. `winner` is undefined for the workspace's own Values.
 */
export function overriddenValue(workspace: Workspace): { name: string; path: string; winner?: string } | undefined {
  const { before, after, variables, variableFiles } = workspace;
  const used = new Map<string, { value: string; winner?: string }>();
  for (const [name, value] of valuesIn(variables)) used.set(name, { value });
  for (const path of variableFilesInOrder(workspace).reverse()) {
    const previous = valuesIn(fileText(before, path) ?? "");
    for (const [name, value] of valuesIn(fileText(after, path) ?? "")) {
      const later = used.get(name);
      const isMeant = variableFiles.includes(path) || (isChanged(workspace, path) && previous.get(name) !== value);
      if (!later) used.set(name, { value, winner: path });
      else if (isMeant && later.value !== value) return { name, path, winner: later.winner };
    }
  }
  return undefined;
}

/**
 * Finds a variables file that changes and is not used. Once the user has picked one, a file that changes only what that one
 * sets is of another environment.
 */
export function changedUnusedFile(workspace: Workspace, result?: Result): string | undefined {
  const { before, after, variableFiles } = workspace;
  const given = new Set(variableFiles.flatMap((path) => namesIn(fileText(after, path) ?? "")));
  return unusedVariableFiles(workspace, result).find((path) => {
    if (!isChanged(workspace, path)) return false;
    const [previous, current] = [valuesIn(fileText(before, path) ?? ""), valuesIn(fileText(after, path) ?? "")];
    const changed = [...previous.keys(), ...current.keys()].filter((name) => previous.get(name) !== current.get(name));
    return changed.some((name) => !given.has(name));
  });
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
