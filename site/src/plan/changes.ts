/** Sorts a result's changes for display. */
import type { Action, Change } from "plangraph";
import { actionLooks } from "../graph/actions.ts";

const actions = Object.keys(actionLooks) as Action[];

/** Says whether the apply deletes or replaces the object, or may do so. */
export function mayDestroy({ action, may_replace, not_applied }: Change): boolean {
  return !not_applied && (action === "delete" || action.startsWith("replace") || may_replace === true);
}

/** Puts objects that hold data first, then what is certain, and among equals the most harmful action. */
export function worstFirst(changes: Change[]): Change[] {
  const rank = ({ action, holds_data, possible, may_replace }: Change) =>
    ((holds_data ? 0 : 2) + (possible || may_replace ? 1 : 0)) * actions.length + actions.indexOf(action);
  return changes.toSorted((a, b) => rank(a) - rank(b));
}

export interface Count {
  action: Action;
  possible: boolean;
  count: number;
}

/** Counts the objects that change, the certain ones first. An object with several possible actions counts once, by its first. */
export function countChanges(changes: Change[]): Count[] {
  const objects = changes.filter(
    ({ address, deposed }, index) => address !== changes[index - 1]?.address || deposed !== changes[index - 1]?.deposed,
  );
  return [false, true]
    .flatMap((possible) =>
      actions.map((action) => ({
        action,
        possible,
        count: objects.filter((change) => change.action === action && Boolean(change.possible) === possible).length,
      })),
    )
    .filter(({ action, count }) => count > 0 && action !== "no-op");
}
