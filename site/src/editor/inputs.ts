/** Lists what goes into a plan, for the line of inputs. */
import type { Result } from "plangraph";
import { plural } from "../ui/plural.ts";
import { documentKinds, documents } from "../workspace/documents.ts";
import { folderOf, homeOf, isConfiguration, relative } from "../workspace/paths.ts";
import { currentRollout, hasAppliedStages } from "../workspace/rollout.ts";
import { documentOfOtherRoot, rootOfValues, withGivenFor } from "../workspace/root.ts";
import { stillLeftOut } from "../workspace/share.ts";
import { givenByTerragrunt, unusedVariableFiles, variableFilesInOrder } from "../workspace/variables.ts";
import {
  fileText,
  newWorkspace,
  type Settings,
  stillLeftOver,
  stillNotGivenForBefore,
  type Workspace,
  withoutFile,
  withSettings,
  withSpareInUse,
} from "../workspace/workspace.ts";
import type { Tab } from "./workbench.ts";

export interface Input {
  /** What kind of input it is, and which one: "State" and "prod.tfstate". */
  label: string;
  name: string;
  /** Says that it is not what the user is likely to expect. */
  warning?: boolean;
  /** Where it is shown. */
  tab?: Tab;
  file?: string;
  /** Gives the workspace without it. */
  remove?(): Workspace;
  /** Gives the workspace that uses it. Only an input that is at hand and not in use has this. */
  use?(): Workspace;
}

function previousConfiguration(workspace: Workspace, ofAllRoots = false): Input[] {
  const { before, root } = workspace;
  const input = { label: "Before", tab: "before" } as const;
  if (hasAppliedStages(workspace)) return [{ ...input, name: "the previous stage" }];
  if (!before)
    return !ofAllRoots && documentKinds.some((kind) => workspace[kind])
      ? []
      : [{ ...input, name: "none, so everything is new" }];
  const count = Object.keys(before).filter(
    (path) => isConfiguration(path) && (ofAllRoots || folderOf(path) === homeOf(root)),
  ).length;
  const name = count > 0 ? plural(count, "file") : "no files in this root";
  const variableFiles = workspace.variableFiles.filter((path) => fileText(workspace.after, path) !== undefined);
  return [{ ...input, name, warning: count === 0, remove: () => ({ ...workspace, before: undefined, variableFiles }) }];
}

function documentsInUse(workspace: Workspace): Input[] {
  return documentKinds.flatMap((kind) => {
    const { name, outdated } = workspace[kind] ?? {};
    if (name === undefined) return [];
    const warning = outdated && !currentRollout(workspace);
    const remove = () => ({ ...workspace, [kind]: undefined });
    return {
      label: documents[kind].label,
      name: warning ? `${name}, older than your edits` : name,
      warning,
      tab: kind,
      remove,
    };
  });
}

function otherRoot(workspace: Workspace): Input[] {
  const kind = documentOfOtherRoot(workspace);
  if (!kind) return [];
  const name = `the ${kind} may be of another root. Remove this if it is of this one`;
  return [{ label: "Check", name, warning: true, remove: () => withGivenFor(workspace, () => undefined) }];
}

function valuesOfOtherRoot(workspace: Workspace): Input[] {
  const givenFor = rootOfValues(workspace);
  if (!givenFor) return [];
  const name = `Values were given for ${givenFor}. Remove this if they are for this root too`;
  return [{ label: "Check", name, warning: true, remove: () => ({ ...workspace, valuesGivenFor: undefined }) }];
}

function otherState(workspace: Workspace): Input[] {
  const { state } = workspace;
  if (!state?.rival) return [];
  const name = `${state.rival} is a state too. Use it, or remove this`;
  return [
    { label: "Check", name, warning: true, remove: () => ({ ...workspace, state: { ...state, rival: undefined } }) },
  ];
}

function durations(workspace: Workspace): Input[] {
  return workspace.durations.map((log) => ({
    label: "Durations",
    name: log.name,
    tab: "log",
    remove: () => ({ ...workspace, durations: workspace.durations.filter((other) => other !== log) }),
  }));
}

function spareDocuments(workspace: Workspace): Input[] {
  return workspace.spare
    .filter(({ attachment: { root = workspace.root } }) => root === workspace.root)
    .map((found) => ({
      label: documents[found.kind].label,
      name: found.attachment.name,
      use: () => withSpareInUse(workspace, found),
    }));
}

/** Lists the variable files in the order in which they are read, and then those that the root module could be given. */
function variableFiles(workspace: Workspace, result?: Result): Input[] {
  const { after, root, variableFiles: given } = workspace;
  const input = (file: string): Input =>
    fileText(after, file) === undefined
      ? { label: "Variables", name: `${relative(root, file)} of Before`, tab: "before", file }
      : { label: "Variables", name: relative(root, file), tab: "after", file };
  const deleted = (path: string) =>
    withoutFile(workspace.before ? withoutFile(workspace, "before", path) : workspace, "after", path);
  const giving = (files: string[]) => ({ ...workspace, variableFiles: files });
  const automatic = variableFilesInOrder(workspace).filter((path) => !given.includes(path));
  return [
    ...automatic.map((path) => ({ ...input(path), remove: () => deleted(path) })),
    ...[...new Set(givenByTerragrunt(root, result))].map((path) => ({ ...input(path), label: "From Terragrunt" })),
    ...given.map((path) => ({ ...input(path), remove: () => giving(given.filter((other) => other !== path)) })),
    ...unusedVariableFiles(workspace, result).map((path) => ({ ...input(path), use: () => giving([...given, path]) })),
  ];
}

function typedValues(workspace: Workspace): Input[] {
  const names = { variables: "variables", data: "data sources", facts: "provider facts" };
  return (["variables", "data", "facts"] as const)
    .filter((key) => workspace[key].trim() !== "")
    .map((key) => ({ label: "Values", name: names[key], tab: "values", remove: () => ({ ...workspace, [key]: "" }) }));
}

/** Lists the options that narrow or change the plan. During a rollout, the stage's command takes the place of the flags. */
function options(workspace: Workspace): Input[] {
  const { destroy, refresh, targets, excludes, replace, modules } = workspace.options;
  const addresses = (lines: string[]) => lines.filter((line) => line.trim() !== "").join(", ");
  const flags: [keyof Settings, string, string][] = [
    ["destroy", "Destroy", destroy ? "everything" : ""],
    ["refresh", "Refresh", refresh ? "" : "skipped"],
    ["targets", "Targets", addresses(targets)],
    ["excludes", "Exclude", addresses(excludes)],
    ["replace", "Replace", addresses(replace)],
  ];
  const others: typeof flags = [
    ["workspace", "Workspace", workspace.options.workspace.trim()],
    ["parallelism", "Parallelism", String(workspace.options.parallelism ?? "")],
    ["env", "Environment", Object.keys(workspace.options.env ?? {}).join(", ")],
    ["features", "Features", addresses(workspace.options.features ?? [])],
    ["modules", "Modules", Object.keys(modules).join(", ")],
  ];
  return [...(currentRollout(workspace) ? [] : flags), ...others]
    .filter(([, , name]) => name !== "")
    .map(([key, label, name]) => ({
      label,
      name,
      tab: "options",
      remove: () => withSettings(workspace, { [key]: newWorkspace({}).options[key] }),
    }));
}

function leftOut(workspace: Workspace): Input[] {
  const name = stillLeftOut(workspace).join(", ");
  return name ? [{ label: "Left out", name, warning: true, remove: () => ({ ...workspace, leftOut: [] }) }] : [];
}

function leftOver(workspace: Workspace): Input[] {
  const [file, ...others] = stillLeftOver(workspace);
  if (!file) return [];
  const name = `${[file, ...others].join(", ")}. Delete what the new version lacks, or remove this`;
  const remove = () => ({ ...workspace, leftOver: undefined });
  return [{ label: "Kept", name, warning: true, tab: "after", file, remove }];
}

function gapsOfBefore(workspace: Workspace): Input[] {
  const files = stillNotGivenForBefore(workspace).join(", ");
  const name = `Before lacks ${files}. Drop there what is not new, or remove this`;
  const remove = () => ({ ...workspace, notGivenForBefore: undefined });
  return files ? [{ label: "Check", name, warning: true, tab: "before", remove }] : [];
}

function hiddenLinks(workspace: Workspace): Input[] {
  if (!workspace.mayLackLinks || workspace.plan) return [];
  const name = "hidden by the browser. Open a zip, or remove this if there are none";
  return [{ label: "Symbolic links", name, warning: true, remove: () => ({ ...workspace, mayLackLinks: undefined }) }];
}

/** Each source lists one sort of input. The root module, the engine and the packs are added by the line itself. */
const sources: ((workspace: Workspace, result?: Result) => Input[])[] = [
  leftOut,
  leftOver,
  (workspace) => previousConfiguration(workspace),
  gapsOfBefore,
  documentsInUse,
  otherRoot,
  otherState,
  durations,
  variableFiles,
  typedValues,
  valuesOfOtherRoot,
  options,
  spareDocuments,
  hiddenLinks,
];

export function listInputs(workspace: Workspace, result?: Result): Input[] {
  return sources.flatMap((source) => source(workspace, result));
}

/** Lists what goes into the map of roots, which uses nothing that is given for one root. */
export function listInputsOfAllRoots(workspace: Workspace): Input[] {
  return [
    ...leftOut(workspace),
    ...leftOver(workspace),
    ...previousConfiguration(workspace, true),
    ...gapsOfBefore(workspace),
    ...hiddenLinks(workspace),
  ];
}
