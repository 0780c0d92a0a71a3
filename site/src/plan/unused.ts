/** Finds an input that the user may well take to count, and that the plan does not use in that way. Each result follows "but". */
import type { Result } from "plangraph";
import { hasFeatures, hasMalformedFeature } from "../workspace/features.ts";
import { isConfiguration, isLockFile, isModuleManifest, join, nameOf, relative } from "../workspace/paths.ts";
import { rootOfValues } from "../workspace/root.ts";
import { workspaceOfState } from "../workspace/root-state.ts";
import {
  changedUnusedFile,
  givenByTerragrunt,
  overriddenValue,
  overriddenVariableFiles,
  unusedVariableFiles,
} from "../workspace/variables.ts";
import {
  type Attachment,
  fileStatus,
  fileText,
  hasConfiguration,
  hasEnvironment,
  hasPlanFlags,
  hasValues,
  isChanged,
  pathsOf,
  type Workspace,
} from "../workspace/workspace.ts";
import type { LivePlan } from "./engine.ts";
import { doubtOfScripts } from "./scripted.ts";
import { unreadInRoot, unreadLookalike } from "./unread-files.ts";

function ofVariables(workspace: Workspace, result?: Result): string | undefined {
  const { root, before, after, state, variableFiles, rollouts } = workspace;
  const changed = before && changedUnusedFile(workspace, result);
  if (changed) return `${relative(root, changed)} changes, and is not used`;
  // Once the user has picked a variables file, the others are those of other environments.
  const [unused] = variableFiles.length === 0 ? unusedVariableFiles(workspace, result) : [];
  if (unused) return `${relative(root, unused)} is not used`;
  const twice = givenByTerragrunt(root, result).find((path) => variableFiles.includes(path));
  if (twice) return `${relative(root, twice)} is given by Terragrunt, and again after all its other values`;
  const givenFor = rootOfValues(workspace);
  if (givenFor) return `Values were given for ${givenFor}`;
  const removed = variableFiles.find((path) => fileText(after, path) === undefined);
  if (removed) return `After has no ${relative(root, removed)}, and is planned without it`;
  const isOwn = (path: string) => variableFiles.includes(path) || isChanged(workspace, path);
  const overridden = overriddenVariableFiles(workspace).find(isOwn);
  if (overridden) return `every value in ${relative(root, overridden)} is overridden`;
  const lost = (before || state) && overriddenValue(workspace);
  if (lost) {
    const winner = lost.winner === undefined ? "Values" : relative(root, lost.winner);
    return `var.${lost.name} is taken from ${winner}, and not from ${relative(root, lost.path)}`;
  }
  // A state does not make up for the rest. Before is still what a provider, the backend and any value not known offline are compared with.
  if (!before || rollouts.length > 0) return undefined;
  const added = variableFiles.find((path) => fileStatus(workspace, path) === "added");
  if (added) return `Before has no ${relative(root, added)}, and is planned with that of After`;
  if (hasValues(workspace)) return "Values count for Before too";
  const typed = workspace.setOnBothSides?.find(
    (path) => fileText(after, path) !== undefined && !fileStatus(workspace, path),
  );
  return typed && `what you typed for ${relative(root, typed)} counts for Before too`;
}

/** Doubts what the user has given for Terragrunt, which the map of roots is planned with as well. */
export function ofTerragruntOptions(workspace: Workspace): string | undefined {
  const { before, options, rollouts } = workspace;
  if (hasMalformedFeature(options)) return "a feature flag is not written as NAME=VALUE";
  if (!before || rollouts.length > 0) return undefined;
  if (hasEnvironment(workspace)) return "the environment variables count for Before too";
  return hasFeatures(options) ? "the feature flags count for Before too" : undefined;
}

function ofScripts(workspace: Workspace, planned?: LivePlan): string | undefined {
  const doubt = doubtOfScripts(workspace, workspace.root, planned?.result);
  return doubt && `${doubt.path} ${doubt.says}`;
}

/** Finds a folder that was chosen for two releases of a module, and has the same files on both sides. */
function ofModules(workspace: Workspace): string | undefined {
  const { root, options } = workspace;
  const folders = Object.values(options.modules);
  const differs = (folder: string) =>
    pathsOf(workspace).some((path) => path.startsWith(`${join(root, folder)}/`) && fileStatus(workspace, path));
  const shared = folders.find((folder, index) => folders.indexOf(folder) < index && !differs(folder));
  return shared && `${shared} stands for two versions of a module`;
}

function ofDocuments({ root, before, state, spare, options }: Workspace): string | undefined {
  if (state?.rival) return `${state.rival} may be the state that is meant`;
  const [ofState, named] = [state && workspaceOfState(state, root), options.workspace.trim()];
  if (ofState && named && ofState !== named) return `the state is that of the workspace ${ofState}`;
  const offered = spare.filter(({ kind, attachment }) => kind !== "log" && (attachment.root ?? root) === root);
  const hasObjects = typeof state?.content === "string" && /"(instances|address)"\s*:/.test(state.content);
  // A plan that is set aside says nothing that Before does not. A state may.
  const missed = offered.find(({ kind }) =>
    hasObjects ? kind === "plan" && !before : kind === "state" || state || !before,
  );
  return missed && `${missed.attachment.name} is not used`;
}

/** A plan has its own changes, which were decided with its own state, values and options. */
function besidePlan(workspace: Workspace, plan: Attachment, planned?: LivePlan): string | undefined {
  const { root, before, state, options, variableFiles, rollouts } = workspace;
  if (rollouts.length === 0) {
    if (hasPlanFlags(options) || hasFeatures(options)) return "Options do not change the given plan";
    if (variableFiles.length > 0 || hasValues(workspace)) return "values do not change the given plan";
    const other = workspace.spare.find(
      ({ kind, attachment }) => kind === "plan" && !attachment.outdated && (attachment.root ?? root) === root,
    );
    if (other) return `${other.attachment.name} is not used`;
    if (before) return "Before does not change the given plan";
    if (state) return "a state does not change the given plan";
  }
  // A saved plan holds its configuration, which the engine compares with After, but no other file. Plan JSON holds none.
  const isCompared = (path: string) => isConfiguration(path) || isLockFile(path) || isModuleManifest(path);
  const readsFiles = (path: string) => /\b(template)?file\w*\(/.test(fileText(workspace.after, path) ?? "");
  const isUnchecked =
    typeof plan.content === "string"
      ? hasConfiguration(workspace.after)
      : [...(planned?.paths ?? [])].some((path) => !isCompared(path) || readsFiles(path));
  return isUnchecked ? `the changes are those of ${nameOf(plan.name)}, which may be older than the files` : undefined;
}

export function unusedInput(workspace: Workspace, planned?: LivePlan): string | undefined {
  if (workspace.plan) return besidePlan(workspace, workspace.plan, planned);
  return (
    ofVariables(workspace, planned?.result) ??
    ofTerragruntOptions(workspace) ??
    ofDocuments(workspace) ??
    ofModules(workspace) ??
    (planned && unreadInRoot(workspace, planned)) ??
    ofScripts(workspace, planned) ??
    (planned && unreadLookalike(workspace, planned))
  );
}
