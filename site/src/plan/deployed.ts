/** Finds a reason to doubt what a plan takes as deployed. Each result follows "but". */
import type { Change, Result } from "plangraph";
import { blocksInFolder, rootBlocks } from "../workspace/describe.ts";
import { folderOf, isAutomaticVariablesFile, isOverrideFile, nameOf } from "../workspace/paths.ts";
import { documentOfOtherRoot } from "../workspace/root.ts";
import { selectedIn } from "../workspace/root-state.ts";
import { givenByTerragrunt } from "../workspace/variables.ts";
import { fileStatus, isTargeted, pathsOf, type Workspace } from "../workspace/workspace.ts";
import type { LivePlan } from "./engine.ts";

function exists({ action, previous_address }: Change): boolean {
  return (action !== "create" && action !== "read") || previous_address !== undefined;
}

/** Says whether a plan has objects, and takes none of them as deployed. */
export function isAllNew(changes: Change[]): boolean {
  return changes.length > 0 && !changes.some(exists);
}

/** Gives the block of the root module that an address is in: a resource, or a module call. */
function blockOf(address: string): string {
  return address.split(/[.[]/, 2).join(".");
}

function blocksWith(changes: Change[]): Set<string> {
  return new Set(
    changes.flatMap(({ address, previous_address = address }) => [address, previous_address].map(blockOf)),
  );
}

/** A state says what exists, in place of Before. This finds a block of Before for which that changes the answer. */
function missingFromState(workspace: Workspace, changes: Change[]): string | undefined {
  const [planned, deployed] = [blocksWith(changes), blocksWith(changes.filter(exists))];
  const kept = new Set(rootBlocks(workspace));
  return blocksInFolder(workspace.before ?? {}, workspace.root).find(
    (block) => !deployed.has(block) && (planned.has(block) || !kept.has(block)),
  );
}

/** Says whether a plan destroys all that it takes as deployed. */
export function keepsNothing(changes: Change[]): boolean {
  const deployed = changes.filter(exists);
  return deployed.length > 0 && deployed.every(({ action, possible }) => action === "delete" && !possible);
}

export function assumesWorkspace({ assumptions }: Result): boolean {
  return assumptions.some(({ kind }) => kind === "workspace");
}

/**
 * Names a file of a root that only one side has, of a kind that is often kept out of git. A copy of one side may then
 * lack it although the real run had it.
 */
export function onOneSide(workspace: Workspace, root: string, result?: Result): string | undefined {
  const readUnasked = pathsOf(workspace).filter(
    (path) => folderOf(path) === root && (isAutomaticVariablesFile(path) || isOverrideFile(path)),
  );
  for (const path of [...readUnasked, ...givenByTerragrunt(root, result)]) {
    const status = fileStatus(workspace, path);
    if (status === "added" || status === "removed")
      return `${status === "added" ? "Before" : "After"} has no ${nameOf(path)}, and is planned without it`;
  }
  return undefined;
}

export function doubtOfDeployed(workspace: Workspace, planned?: LivePlan): string | undefined {
  const { before, state, plan, log, rollouts, options } = workspace;
  const changes = planned?.result.changes ?? [];
  const ofOtherRoot = documentOfOtherRoot(workspace);
  if (ofOtherRoot) return `the ${ofOtherRoot} may be of another root`;
  // What exists is then the outcome of an apply, and no longer what the user gave.
  if (log || rollouts.length > 0) return undefined;
  if (options.destroy && !(before || state || plan)) return "-destroy needs Before or a state, to know what exists";
  const missing = state && !plan && missingFromState(workspace, changes);
  if (missing) return `the state counts in place of Before, and lacks ${missing}`;
  const isOfEverything = !plan && !options.destroy && !isTargeted(options);
  if (isOfEverything && keepsNothing(changes)) return `everything in ${state ? "the state" : "Before"} is destroyed`;
  const [previous, named] = [selectedIn(workspace, workspace.root, "before"), options.workspace.trim()];
  if (!state && previous && named && previous !== named) return `Before's folder is in the workspace ${previous}`;
  return plan ? undefined : onOneSide(workspace, workspace.root, planned?.result);
}
