/** A workspace is everything that a user has given the playground. It is plain data, replaced on each edit. */
import * as v from "valibot";
import { localState } from "./paths.ts";

const files = v.record(v.string(), v.string());
const text = v.optional(v.string(), "");
const addresses = v.optional(v.array(v.string()), () => []);

const attachment = v.object({
  name: v.string(),
  content: v.union([v.string(), v.object({ base64: v.string() })]),
});

const settings = v.object({
  engine: v.optional(v.picklist(["terraform", "opentofu"]), "terraform"),
  engineVersion: text,
  workspace: text,
  destroy: v.optional(v.boolean(), false),
  refresh: v.optional(v.boolean(), true),
  targets: addresses,
  excludes: addresses,
  replace: addresses,
  modules: v.optional(files, () => ({})),
});

/** Links and saved work are read with this schema, so a new field needs a default. */
export const workspaceSchema = v.object({
  after: v.optional(files, () => ({})),
  before: v.optional(files),
  root: v.optional(v.string(), "."),
  state: v.optional(attachment),
  plan: v.optional(attachment),
  variables: text,
  data: text,
  facts: text,
  options: v.optional(settings, () => ({})),
  /** The id of the gallery example that this started from. */
  example: v.optional(v.string()),
});

export type Workspace = v.InferOutput<typeof workspaceSchema>;
export type Settings = Workspace["options"];
export type Attachment = v.InferOutput<typeof attachment>;
export type Files = Record<string, string>;
export type Side = "before" | "after";

/** Fills in the defaults. */
export function newWorkspace(parts: v.InferInput<typeof workspaceSchema>): Workspace {
  return v.parse(workspaceSchema, parts);
}

export function fileText(files: Files | undefined, path: string): string | undefined {
  return files && Object.hasOwn(files, path) ? files[path] : undefined;
}

export function withFile(workspace: Workspace, side: Side, path: string, content: string): Workspace {
  return { ...workspace, [side]: { ...workspace[side], [path]: content } };
}

export function withoutFile(workspace: Workspace, side: Side, path: string): Workspace {
  const kept = Object.entries(workspace[side] ?? {}).filter(([name]) => name !== path);
  return { ...workspace, [side]: Object.fromEntries(kept) };
}

export function withSettings(workspace: Workspace, change: Partial<Settings>): Workspace {
  return { ...workspace, options: { ...workspace.options, ...change } };
}

/**
 * Changes the root module. A state that came from the old root's folder goes back among the files,
 * and the new root's state file becomes the state. A state from anywhere else is kept.
 */
export function withRoot(workspace: Workspace, root: string): Workspace {
  const { state } = workspace;
  if (state && (state.name !== localState(workspace.root) || typeof state.content !== "string"))
    return { ...workspace, root };
  const putBack =
    typeof state?.content === "string" ? withFile(workspace, "after", state.name, state.content) : workspace;
  const name = localState(root);
  const content = fileText(putBack.after, name);
  return { ...withoutFile(putBack, "after", name), root, state: content ? { name, content } : undefined };
}

/** Says how a file differs between the sides. With no previous configuration, none does. */
export function fileStatus(workspace: Workspace, path: string): "added" | "removed" | "changed" | undefined {
  const before = fileText(workspace.before, path);
  const after = fileText(workspace.after, path);
  if (!workspace.before || before === after) return undefined;
  if (before === undefined) return "added";
  return after === undefined ? "removed" : "changed";
}
