/** Finds the variables and flags that a script, a CI workflow or an .env file among the files gives the real run. The plan reads none of those. */
import { declaredVariables } from "./describe.ts";
import { hasFeatures } from "./features.ts";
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
import { type Files, fileStatus, fileText, hasPlanFlags, isUnit, pathsOf, type Workspace } from "./workspace.ts";

interface Setting {
  /** The file that sets the variable, and the variable's name. */
  path: string;
  name: string;
}

const environmentVariable = /\bTF_VAR_([\w-]+)/g;

/** Matches -var, and a CI step's list of variables. Scripts quote and pass those in many ways, so any name= in such a file counts. */
const givesVariables = /(?<![\w-])--?var(?![\w-])|\bvar(iable)?s: *[|>]/;
const assignment = /(?<![\w.$-])(\w[\w-]*)["']?[ \t]*=(?!=)/g;

/** Matches a task or a step for the tool that gives its variables as a YAML map, as Ansible's does. Any key after that counts. */
const variablesMap = /(?:terraform|tofu)["']?:[ \t]*\r?\n[\s\S]{0,2000}?\bvar(?:iable)?s:([\s\S]*)/;
const mapKey = /(?<![\w.$-])(\w[\w-]*)["']?:/g;

/** Matches a text or a path that has to do with running the real tools. */
const ofTheTools =
  /terraform|tofu|terragrunt|atlantis|\bT[FG]_|(?<![\w-])--?var\b|\.tf(backend|vars)?\b|backend\S*\.(conf|config|ini)\b/i;

/** Terragrunt's files are evaluated by the engine, and documents and samples set nothing. */
function mayBeScript(path: string): boolean {
  const isOther = /\.(hcl|md|rst|txt|log|tfstate|example|sample|gitignore)$|(^|\/)\.terraform\//.test(path);
  return !isOther && !isConfiguration(path) && !isVariablesFile(path);
}

function isScript(path: string, text = ""): boolean {
  return mayBeScript(path) && (ofTheTools.test(path) || ofTheTools.test(text));
}

/** Gives the path and the text of each file that may say how the real tools are run. */
export const scriptsIn = remembered((files: Files) =>
  Object.entries(files).filter(([path, text]) => isScript(path, text)),
);

function matchesInScripts(files: Files, pattern: RegExp): [path: string, match: RegExpExecArray][] {
  return scriptsIn(files).flatMap(([path, text]) =>
    [...text.matchAll(pattern)].map((match): [string, RegExpExecArray] => [path, match]),
  );
}

/** Says whether a script is outside the other modules, and so may be the one that runs this root. */
export function mayRun(workspace: Workspace, script: string, root: string): boolean {
  return (moduleAround(moduleFolders(pathsOf(workspace)), script) ?? root) === root;
}

const settingsIn = remembered((files: Files): Setting[] =>
  scriptsIn(files).flatMap(([path, text]) =>
    [
      ...text.matchAll(environmentVariable),
      ...(givesVariables.test(text) ? text.matchAll(assignment) : []),
      ...(variablesMap.exec(text)?.[1] ?? "").matchAll(mapKey),
    ].map(([, name = ""]) => ({ path, name })),
  ),
);

/**
 * Finds a variable of a root that a file outside the other modules sets. Once the user has given it a value, only a file
 * that differs from Before still counts.
 */
export function setByScript(workspace: Workspace, root: string): Setting | undefined {
  const { after, before, variables, variableFiles } = workspace;
  const settings = [after, before].flatMap((files) => (files ? settingsIn(files) : []));
  if (settings.length === 0) return undefined;
  const declared = declaredVariables(after, root);
  const given = new Set([variables, ...variableFiles.map((path) => after[path] ?? "")].flatMap(namesIn));
  return settings.find(
    ({ path, name }) =>
      declared.has(name) &&
      mayRun(workspace, path, root) &&
      (!given.has(name) || fileStatus(workspace, path) !== undefined),
  );
}

/** Matches -var-file with its path, and -var with a name that the script computes. */
const valueFlag = /-var-file[\s=,"'\\]+([^\s"'\\]+)|(?<![\w-])--?var[\s=,"'\\]+[$%{]/g;

/** Matches -replace, taint or state rm with an address, and a flag that changes the plan in TF_CLI_ARGS or in an Atlantis workflow. */
const planFlag =
  /(?<![\w-])-?(-replace|taint|state rm)(?: +-\S+)*[\s=,"'\\]+\w+\.\w|\b(?:TF_CLI_ARGS\w*.*?|workflows:[\s\S]{0,5000}?[\s"'])(-replace|-destroy|-target|-exclude)\b/g;

/** Matches a flag or an environment variable that gives Terragrunt a feature's value, or other files. */
const terragruntFlag =
  /\bterragrunt\b(?:\\\r?\n|.){0,500}?\s(--(?:terragrunt-)?(?:source-map|source|config))[\s=]|(--feature)[\s=,"']|\b((?:TG|TERRAGRUNT)_(?:FEATURE|SOURCE|SOURCE_MAP|CONFIG))\b/g;

/** Matches a command that plans or applies, with the lines that continue it. */
const planCommand = /(?:terraform|tofu|terragrunt|\$[({]?TF)\b[^\n#]{0,200}?[ \t](plan|apply)\b((?:\\\r?\n|.)*)/gi;
const narrowingFlag = /(?<![\w-])-?(-target|-exclude|-destroy|-refresh-only)(?![\w-]|=false)/;

const flagsIn = remembered((files: Files) => ({
  commands: matchesInScripts(files, planCommand).map(([path, [, verb, rest = ""]]) => ({
    path,
    applies: verb === "apply",
    // An apply that is given a saved plan makes none of its own.
    plans: verb === "plan" || !/[ \t][^\s\\-]/.test(rest),
    flag: narrowingFlag.exec(rest)?.[1],
  })),
  values: matchesInScripts(files, valueFlag).map(([path, [, file]]) => ({ path, file })),
  options: matchesInScripts(files, planFlag).map(([path, [, own, passedOn = ""]]) => ({
    path,
    flag: own ?? passedOn,
  })),
  terragrunt: matchesInScripts(files, terragruntFlag).map(([path, [, ...flags]]) => ({ path, flag: flags.join("") })),
}));

/** Finds a flag such as -target, if every plan or every apply of the scripts has one. Many have a command for -destroy beside the usual one. */
function flagOfEveryPlan(workspace: Workspace, root: string): { path: string; flag: string } | undefined {
  const commands = flagsIn(workspace.after).commands.filter(({ path }) => mayRun(workspace, path, root));
  const kinds = [commands.filter(({ plans }) => plans), commands.filter(({ applies }) => applies)];
  const [first] = kinds.filter((each) => each.every(({ flag }) => flag)).flat();
  return first?.flag ? { path: first.path, flag: first.flag } : undefined;
}

/** Finds a flag that a script gives a root, and the user has not: a plan option, one of Terragrunt, or a variables file that is not read unasked. */
export function flagOfScript(workspace: Workspace, root: string): { path: string; flag: string } | undefined {
  const { after, options, variables, variableFiles } = workspace;
  const lacksValues = () =>
    variables.trim() === "" && variableFiles.length === 0 && declaredVariables(after, root).size > 0;
  const isRead = (file: string) => isAutomaticVariablesFile(file) && Object.hasOwn(after, join(root, nameOf(file)));
  const flags = flagsIn(after);
  const value = flags.values.find(({ path, file = "" }) => !isRead(file) && mayRun(workspace, path, root));
  if (value && lacksValues()) return { path: value.path, flag: value.file ? `-var-file=${value.file}` : "-var" };
  const isGiven = (flag: string) => /feature/i.test(flag) && hasFeatures(options);
  const ofUnit =
    isUnit(workspace, root) &&
    flags.terragrunt.find(({ path, flag }) => !isGiven(flag) && mayRun(workspace, path, root));
  if (ofUnit) return ofUnit;
  if (hasPlanFlags(options)) return undefined;
  return flags.options.find(({ path }) => mayRun(workspace, path, root)) ?? flagOfEveryPlan(workspace, root);
}

/** Matches a command that writes a configuration or a variables file, with that file's name. */
const writesFile =
  /(?:>|\b(?:cp|mv|ln|tee)[ \t][^\n;&|]{0,300}?)[ \t"']*(?:[^\s"']{0,200}\/)?([\w.-]+\.(?:tf|tofu|tfvars)(?:\.json)?)["']?[ \t]*(?:[;&|<\r\n]|$)/g;
const writesIn = remembered((files: Files) => matchesInScripts(files, writesFile));

/** Finds a file that a script writes and the real tools read unasked, if the root lacks it. Values that the user gave stand for a variables file. */
export function writtenByScript(workspace: Workspace, root: string): { path: string; name: string } | undefined {
  const { after, variables, variableFiles } = workspace;
  const lacksValues = variables.trim() === "" && variableFiles.length === 0;
  const counts = (name: string) => isConfiguration(name) || (isAutomaticVariablesFile(name) && lacksValues);
  return writesIn(after)
    .map(([path, [, name = ""]]) => ({ path, name }))
    .find(({ path, name }) => counts(name) && !Object.hasOwn(after, join(root, name)) && mayRun(workspace, path, root));
}

/** Finds a file which says that a root is run with OpenTofu: a pin of its version, or a script with one of its commands. */
export function runsOpenTofu(workspace: Workspace, root: string): string | undefined {
  const found = scriptsIn(workspace.after).find(
    ([path, text]) =>
      (nameOf(path) === ".opentofu-version" || /\btofu +(-\S+ +)*(plan|apply)\b|^opentofu\b/m.test(text)) &&
      mayRun(workspace, path, root),
  );
  return found?.[0];
}

const changedScripts = remembered((workspace: Workspace): string[] => {
  const { before, after } = workspace;
  return pathsOf(workspace).filter(
    (path) => fileStatus(workspace, path) && [before, after].some((files) => isScript(path, fileText(files, path))),
  );
});

/** Lists the files that differ from Before and may say how a root is run, such as a workflow or a backend's settings. */
export function changedScriptsOf(workspace: Workspace, root: string): string[] {
  return changedScripts(workspace).filter((path) => mayRun(workspace, path, root));
}
