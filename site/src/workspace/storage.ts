/** Keeps work in the browser's IndexedDB. Nothing here leaves the machine. */
import { createStore, get, set } from "idb-keyval";
import * as v from "valibot";
import { type Workspace, workspaceSchema } from "./workspace.ts";

const savedSchema = v.object({ version: v.literal(1), workspace: workspaceSchema });
const earlierSchema = v.object({ version: v.literal(1), workspaces: v.array(workspaceSchema) });
const store = createStore("plangraph", "workspaces");

/** Gives undefined on a first visit, and throws for work that cannot be read. */
export async function loadCurrent(): Promise<Workspace | undefined> {
  return v.parse(v.optional(savedSchema), await get("current", store))?.workspace;
}

export function saveCurrent(workspace: Workspace): Promise<void> {
  return set("current", { version: 1, workspace } satisfies v.InferInput<typeof savedSchema>, store);
}

/** Gives the work that examples, links and folders have replaced, newest first. */
export async function loadEarlier(): Promise<Workspace[]> {
  return v.parse(v.optional(earlierSchema), await get("earlier", store))?.workspaces ?? [];
}

export function saveEarlier(workspaces: Workspace[]): Promise<void> {
  return set("earlier", { version: 1, workspaces } satisfies v.InferInput<typeof earlierSchema>, store);
}
