/** Keeps work in the browser's IndexedDB. Nothing here leaves the machine. */
import { createStore, get, set } from "idb-keyval";
import * as v from "valibot";
import { type Workspace, workspaceSchema } from "./workspace.ts";

/** "previous" is the work that an example, a link or a folder last replaced. */
export type Slot = "current" | "previous";

const savedSchema = v.object({ version: v.literal(1), workspace: workspaceSchema });
const store = createStore("plangraph", "workspaces");

/** Gives undefined for an empty slot, and throws for one that cannot be read. */
export async function load(slot: Slot): Promise<Workspace | undefined> {
  const saved: unknown = await get(slot, store);
  return saved === undefined ? undefined : v.parse(savedSchema, saved).workspace;
}

export function save(slot: Slot, workspace: Workspace): Promise<void> {
  return set(slot, { version: 1, workspace } satisfies v.InferInput<typeof savedSchema>, store);
}
