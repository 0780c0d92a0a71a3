/** Finds the files that the real run may take values or settings from, although their names do not tell the plan to read them. */
import { declaredVariables } from "./describe.ts";
import { isConfiguration, isVariablesFile, join } from "./paths.ts";
import { remembered } from "./remember.ts";
import { mayRun } from "./scripts.ts";
import { namesIn } from "./tfvars.ts";
import { variableFilesInOrder } from "./variables.ts";
import { type Files, fileText, type Workspace } from "./workspace.ts";

/** Matches the name of the first setting, in JSON or after any comments. */
const firstSetting = /^\s*\{\s*"([\w-]+)"\s*:|^\s*(?:(?:#|\/\/)[^\n]*\n\s*)*([\w-]+)[ \t]*=/;

const firstSettingsIn = remembered((files: Files) =>
  Object.entries(files).flatMap(([path, text]) => {
    const [, inJson, name = inJson] = firstSetting.exec(text) ?? [];
    return name === undefined || isVariablesFile(path) || isConfiguration(path) ? [] : { path, text, name };
  }),
);

/** Lists the files that set a root's variables and nothing else, such as prod.json. None counts once the user has given values. */
function otherVariableFiles(workspace: Workspace, root: string): string[] {
  const { after, variables, variableFiles } = workspace;
  if (variables.trim() !== "" || variableFiles.length > 0) return [];
  const declared = declaredVariables(after, root);
  // Beside the real file, a sample such as terraform.tfvars.example says nothing more.
  const isSample = (path: string) =>
    path.includes(".tfvars.") && variableFilesInOrder({ ...workspace, root }).length > 0;
  return firstSettingsIn(after)
    .filter(({ name, text }) => declared.has(name) && namesIn(text).every((each) => declared.has(each)))
    .map(({ path }) => path)
    .filter((path) => mayRun(workspace, path, root) && !isSample(path));
}

/** Lists such files of a root. The configuration itself may read some of them. */
export function lookalikesOf(workspace: Workspace, root: string): string[] {
  const unit = join(root, "terragrunt.hcl.json");
  return [...(fileText(workspace.after, unit) === undefined ? [] : [unit]), ...otherVariableFiles(workspace, root)];
}
