/**
 * Keeps workspaces in the browser's IndexedDB. Nothing here leaves the machine.
 * Each has a key for its label too, so that a list of them all reads only those, and one for any drafts.
 */
import { createStore, delMany, get, getMany, keys, promisifyRequest, update } from "idb-keyval";
import * as v from "valibot";
import { type Workspace, workspaceSchema } from "./workspace.ts";

const store = createStore("plangraph", "workspaces");
const [labelPrefix, workPrefix, draftsPrefix] = ["label:", "work:", "drafts:"];

const labelSchema = v.object({
  id: v.string(),
  title: v.string(),
  detail: v.string(),
  savedAt: v.number(),
  /** Nothing was typed into it, so the files or the link that it came from have all of it. */
  onlyOpened: v.optional(v.boolean()),
});
const workSchema = v.object({ version: v.literal(1), workspace: workspaceSchema });

/** What was typed beside assumptions and not yet set, by the name of the value. */
export const draftsSchema = v.optional(v.array(v.tuple([v.string(), v.string()])), () => []);
type Drafts = v.InferOutput<typeof draftsSchema>;
const savedDraftsSchema = v.optional(v.object({ version: v.literal(1), drafts: draftsSchema }));

/** What tells one saved workspace from the others. `savedAt` is 0 where the time is not known. */
export type Label = v.InferOutput<typeof labelSchema>;

// Release 0.1 had two keys for all tabs. They are read where they are, so that they open even when the store is full,
// and so that a tab which still runs that release keeps its work.
const sharedKeys = { current: "current", earlier: "earlier" };
const earlierSchema = v.object({ version: v.literal(1), workspaces: v.array(workspaceSchema) });

async function loadShared(): Promise<Map<string, Workspace>> {
  const [current, earlier] = await getMany(Object.values(sharedKeys), store);
  const found = new Map<string, Workspace>();
  if (current) found.set(sharedKeys.current, v.parse(workSchema, current).workspace);
  for (const [index, workspace] of (earlier ? v.parse(earlierSchema, earlier).workspaces : []).entries())
    found.set(`${sharedKeys.earlier}:${index}`, workspace);
  return found;
}

/** Lists the saved workspaces, newest first. `describe` labels those that were saved without a label. */
export async function listSaved(describe: (workspace: Workspace) => Pick<Label, "title" | "detail">): Promise<Label[]> {
  const labelKeys = (await keys<string>(store)).filter((key) => key.startsWith(labelPrefix));
  const labels = v.parse(v.array(labelSchema), await getMany(labelKeys, store));
  const shared = [...(await loadShared())].map(([id, workspace]) => ({ id, savedAt: 0, ...describe(workspace) }));
  return [...labels.sort((a, b) => b.savedAt - a.savedAt), ...shared];
}

/** Gives undefined for a workspace that has been deleted, and throws for one that cannot be read. */
export async function loadSaved(id: string): Promise<Workspace | undefined> {
  const saved = v.parse(v.optional(workSchema), await get(workPrefix + id, store));
  return saved?.workspace ?? (await loadShared()).get(id);
}

export function save(label: Label, workspace: Workspace): Promise<void> {
  const work = { version: 1, workspace } satisfies v.InferInput<typeof workSchema>;
  return put({ [workPrefix + label.id]: work, [labelPrefix + label.id]: label });
}

export function saveDrafts(id: string, drafts: Drafts): Promise<void> {
  return put({ [draftsPrefix + id]: { version: 1, drafts } satisfies v.InferInput<typeof savedDraftsSchema> });
}

export async function loadDrafts(id: string): Promise<Drafts> {
  return v.parse(savedDraftsSchema, await get(draftsPrefix + id, store))?.drafts ?? [];
}

function put(values: Record<string, unknown>): Promise<void> {
  return store("readwrite", (saved) => {
    for (const [key, value] of Object.entries(values)) saved.put(value, key);
    // Left to itself, a transaction commits in a later task, which a page that is being closed does not get.
    saved.transaction.commit();
    return promisifyRequest(saved.transaction);
  });
}

export function deleteSaved(id: string): Promise<void> {
  const [key, index] = id.split(":");
  if (key !== sharedKeys.earlier) return delMany([labelPrefix + id, workPrefix + id, draftsPrefix + id, id], store);
  const without = (saved: unknown) => {
    const { version, workspaces } = v.parse(earlierSchema, saved);
    return { version, workspaces: workspaces.toSpliced(Number(index), 1) };
  };
  return update(key, without, store);
}
