/** Finds the variables and flags that a script, a CI workflow or an .env file among the files gives the real run. The plan reads none of those. */
import { configurationIn } from "./describe.ts";
import {
  isAutomaticVariablesFile,
  isConfiguration,
  isVariablesFile,
  join,
  moduleAround,
  moduleFolders,
  nameOf,
} from "./paths.ts";
import { remembered } from "./remember.ts";
import { namesIn } from "./tfvars.ts";
import { type Files, fileStatus, fileText, hasPlanFlags, pathsOf, type Workspace } from "./workspace.ts";

interface Setting {
  /** The file that sets the variable, and the variable's name. */
  path: string;
  name: string;
}

/** Matches TF_VAR_name where it is set, and -var name=. */
const assignment = /\bTF_VAR_([\w-]+)["']?\s*[:?]?[=:]|\s--?var[ =]["']?([\w-]+)=/g;

/** Terragrunt's files are evaluated by the engine, and documents and samples set nothing. */
function mayBeScript(path: string): boolean {
  const isOther = /\.(hcl|md|rst|txt|log|tfstate|example|sample|gitignore)$|(^|\/)\.terraform\//.test(path);
  return !isOther && !isConfiguration(path) && !isVariablesFile(path);
}

function matchesInScripts(files: Files, pattern: RegExp): [path: string, match: RegExpExecArray][] {
  return Object.entries(files).flatMap(([path, text]) =>
    mayBeScript(path) ? [...text.matchAll(pattern)].map((match): [string, RegExpExecArray] => [path, match]) : [],
  );
}

/** Says whether a script is outside the other modules, and so may be the one that runs this root. */
function mayRun(workspace: Workspace, script: string, root: string): boolean {
  return (moduleAround(moduleFolders(pathsOf(workspace)), script) ?? root) === root;
}

const settingsIn = remembered((files: Files): Setting[] =>
  matchesInScripts(files, assignment).map(([path, [, ofEnvironment, ofFlag = ""]]) => ({
    path,
    name: ofEnvironment ?? ofFlag,
  })),
);

function declaredIn(files: Files, root: string): Set<string> {
  return new Set(
    configurationIn(files, root).flatMap((text) =>
      [...text.matchAll(/^\s*variable\s+"?([\w-]+)/gm)].map(([, name = ""]) => name),
    ),
  );
}

/**
 * Finds a variable of a root that a file outside the other modules sets. Once the user has given it a value, only a file
 * that differs from Before still counts.
 */
export function setByScript(workspace: Workspace, root: string): Setting | undefined {
  const { after, before, variables, variableFiles } = workspace;
  const settings = [after, before].flatMap((files) => (files ? settingsIn(files) : []));
  if (settings.length === 0) return undefined;
  const declared = declaredIn(after, root);
  const given = new Set([variables, ...variableFiles.map((path) => after[path] ?? "")].flatMap(namesIn));
  return settings.find(
    ({ path, name }) =>
      declared.has(name) &&
      mayRun(workspace, path, root) &&
      (!given.has(name) || fileStatus(workspace, path) !== undefined),
  );
}

/** Matches -var-file with its path, and -replace or -destroy in TF_CLI_ARGS. */
const flag = /-var-file[ =]["']?([^\s"']+)|\bTF_CLI_ARGS\w*.*?(-replace|-destroy)\b/g;

const flagsIn = remembered((files: Files) =>
  matchesInScripts(files, flag).map(([path, [, file, option]]) => ({ path, file, option })),
);

/** Finds a flag that a script gives a root, and the user has not: a plan option, or a variables file that is not read unasked. */
export function flagOfScript(workspace: Workspace, root: string): { path: string; flag: string } | undefined {
  const { after, options, variables, variableFiles } = workspace;
  const lacksValues = () => variables.trim() === "" && variableFiles.length === 0 && declaredIn(after, root).size > 0;
  const isRead = (file: string) => isAutomaticVariablesFile(file) && Object.hasOwn(after, join(root, nameOf(file)));
  const found = flagsIn(after).find(
    ({ path, file }) =>
      (file ? !isRead(file) && lacksValues() : !hasPlanFlags(options)) && mayRun(workspace, path, root),
  );
  return found && { path: found.path, flag: found.option ?? `-var-file=${found.file}` };
}

const changedScripts = remembered((workspace: Workspace): string[] => {
  const { before, after } = workspace;
  const isForTheTool = (path: string) =>
    /terraform|tofu|terragrunt|\bTF_|backend/i.test(path + fileText(before, path) + fileText(after, path));
  return pathsOf(workspace).filter((path) => fileStatus(workspace, path) && mayBeScript(path) && isForTheTool(path));
});

/** Lists the files that differ from Before and may say how a root is run, such as a workflow or a backend's settings. */
export function changedScriptsOf(workspace: Workspace, root: string): string[] {
  return changedScripts(workspace).filter((path) => mayRun(workspace, path, root));
}
