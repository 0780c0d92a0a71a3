/** Finds a variables file that has no effect, because later ones set all of its variables. */
import { folderOf, isAutomaticVariablesFile } from "./paths.ts";
import { fileText, type Workspace } from "./workspace.ts";

/** Lists the variables files in the order in which they are read: those that the real tools read unasked, then the given ones. */
export function variableFilesInOrder({ after, root, variableFiles }: Workspace): string[] {
  const automatic = Object.keys(after).filter((path) => folderOf(path) === root && isAutomaticVariablesFile(path));
  const isLate = (path: string) => Number(path.includes(".auto."));
  return [...automatic.sort().sort((a, b) => isLate(a) - isLate(b)), ...variableFiles];
}

/** Lists the variables that a text appears to set. A line that is indented further than the first is inside some value. */
function namesIn(text: string): string[] {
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
