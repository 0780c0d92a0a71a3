/** The reasons to give no all-clear that the page knows and the engine cannot. Each is worded to follow "but". */
import type { Need } from "plangraph";
import {
  folderOf,
  homeOf,
  isConfiguration,
  isLockFile,
  isModuleManifest,
  isTerragruntFile,
  moduleFolders,
  nameOf,
} from "../workspace/paths.ts";
import { stillLeftOut } from "../workspace/share.ts";
import { unreadInputs } from "../workspace/unread.ts";
import {
  type Files,
  fileText,
  isTargeted,
  stillLeftOver,
  stillNotGivenForBefore,
  type Workspace,
} from "../workspace/workspace.ts";
import { assumesWorkspace, doubtOfDeployed } from "./deployed.ts";
import type { LivePlan } from "./engine.ts";
import { changeInPassedFile } from "./passed-files.ts";
import type { Session } from "./session.ts";
import { changeElsewhere } from "./unread-files.ts";
import { unusedInput } from "./unused.ts";

/** Says whether the plan on screen is of earlier inputs, because the newest change has an error or got no plan. */
export function isOutdated({ shown, latest, failure }: Session): boolean {
  return failure.value !== undefined || shown.value !== latest.value;
}

/** Gives the caveat of the plan on screen. `amongRoots` is the one that the map of roots has for the open root. */
export function caveatOnScreen(session: Session, amongRoots?: string): string | undefined {
  const { shown, isLate } = session;
  if (isOutdated(session)) return "your last change is not planned";
  if (isLate.value) return "your last change is still being planned";
  return shown.value && caveatOf(shown.value.workspace, shown.value.plan, amongRoots);
}

/** Says what an all-clear is limited to, if the plan is not of all that the files would do. */
export function scopeOf({ plan, options, rollouts }: Workspace): string | undefined {
  if (rollouts.length > 0) return "in this stage";
  if (plan) return "in the given plan";
  return isTargeted(options) ? "in the targeted part" : undefined;
}

/** Gives the weightiest caveat of a root's plan. */
export function caveatOf(workspace: Workspace, planned?: LivePlan, amongRoots?: string): string | undefined {
  const { before, root, plan, log, rollouts } = workspace;
  const needs = planned?.result.needs ?? [];
  const previous = Object.keys(before ?? {}).filter(isConfiguration);
  if (stillLeftOut(workspace).length > 0) return caveatOfFiles(workspace, needs);
  if (before && !previous.some((path) => folderOf(path) === homeOf(root))) return "Before has no files in this root";
  const unsafeStage = rollouts.find((each) => each.unsafeStage !== undefined)?.unsafeStage;
  if (unsafeStage !== undefined) return `stage ${unsafeStage + 1} is taken as applied, and may fail`;
  if (rollouts.some(({ unseen }) => unseen > 0)) return "not all of this rollout could be checked";
  if (log?.outdated && rollouts.length === 0) return "the log is older than your edits";
  if (plan?.outdated && rollouts.length === 0) return "the plan is older than your edits";
  return (
    unusedInput(workspace, planned) ??
    doubtOfDeployed(workspace, planned) ??
    amongRoots ??
    ofWorkspace(planned) ??
    ofEncodings(workspace, planned) ??
    changeElsewhere(workspace, planned) ??
    (planned && !plan ? changeInPassedFile(workspace, planned.result, [...(planned.paths ?? [])]) : undefined) ??
    caveatOfFiles(workspace, needs)
  );
}

function ofWorkspace(planned?: LivePlan): string | undefined {
  const isAssumed = planned && assumesWorkspace(planned.result);
  return isAssumed ? "the workspace is taken to be default: name it under Options" : undefined;
}

function ofEncodings({ after, misencoded = [] }: Workspace, planned?: LivePlan): string | undefined {
  const refused = misencoded.find((path) => planned?.paths?.has(path) && fileText(after, path) !== undefined);
  return refused && `the real tools may refuse the encoding of ${refused}: save it as UTF-8, with no byte order mark`;
}

/**
 * Tells the needs that may come from a search by Terragrunt, which looks for a file in one folder after another.
 * The engine reports an .hcl file that is nowhere.
 */
function terragruntSearches(files: Files): (kind: Need["kind"], path: string) => boolean {
  const paths = Object.keys(files);
  if (!paths.some(isTerragruntFile)) return () => false;
  const names = new Set(paths.map(nameOf));
  const mayLackVariables = paths.some((path) => path.endsWith(".hcl") && files[path]?.includes("optional_var_files"));
  return (kind, path) =>
    kind !== "file" ||
    names.has(nameOf(path)) ||
    /\.hcl(\.json)?$/.test(path) ||
    (mayLackVariables && path.includes(".tfvars"));
}

/** Finds a file or a folder that the configuration reads and After lacks. The real tool fails without it, unless a build step writes it. */
function lackedFile({ after, before, unread, plan }: Workspace, needs: Need[]): string | undefined {
  const isSearch = terragruntSearches({ ...after, ...unread?.after });
  // A checkout seldom has the state files, and the map of roots gives the outputs of a root that is among the files.
  const isStateOfAModule = (path: string) =>
    nameOf(path) === "terraform.tfstate" && moduleFolders(Object.keys(after)).includes(folderOf(path));
  const isOptional = (kind: Need["kind"], path: string) =>
    isModuleManifest(path) ||
    isLockFile(path) ||
    isStateOfAModule(path) ||
    (isSearch(kind, path) && fileText(before, path) === undefined);
  const isLacked = ({ kind, side, path }: Need) =>
    (kind === "file" || kind === "listing") &&
    !side &&
    !isOptional(kind, path) &&
    (fileText(after, path) ?? fileText(unread?.after, path)) === undefined;
  return plan ? undefined : needs.find(isLacked)?.path;
}

/** Gives the caveat that comes from files that the page did not get. It holds for any root whose plan has these needs. */
export function caveatOfFiles(workspace: Workspace, needs: Need[]): string | undefined {
  if (stillLeftOut(workspace).length > 0) return "some inputs were left out";
  const [leftOver] = stillLeftOver(workspace);
  if (leftOver) return `${leftOver} was not among the new files, and stays`;
  const [notGiven] = stillNotGivenForBefore(workspace);
  if (notGiven) return `${notGiven} was not among the files for Before, and is taken as new`;
  const [unread] = unreadInputs(workspace, needs);
  if (unread) return `${unread} may have changed, and is too large or not UTF-8 text`;
  const lacked = lackedFile(workspace, needs);
  if (lacked) return `${lacked} is read, and is not among the files`;
  if (workspace.mayLackLinks && !workspace.plan) return "any symbolic links were not read";
  return undefined;
}
