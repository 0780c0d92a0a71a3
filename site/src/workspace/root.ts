/** Changes which folder of a workspace is the root module. */
import { type DocumentKind, documentKinds } from "./documents.ts";
import { folderOf, join, localState, relative } from "./paths.ts";
import { withoutRollouts } from "./rollout.ts";
import { selectedIn, withRootState } from "./root-state.ts";
import { hasValues, type Workspace, withDocumentSetAside, withSettings, withSpareInUse } from "./workspace.ts";

/** Notes the root that the documents in use were given for. `change` gets the one that is noted now. */
export function withGivenFor(workspace: Workspace, change: (noted?: string) => string | undefined): Workspace {
  const next = { ...workspace };
  for (const kind of documentKinds) {
    const given = workspace[kind];
    if (given && given.root === undefined && given.name !== localState(workspace.root))
      next[kind] = { ...given, givenFor: change(given.givenFor) };
  }
  return next;
}

/** Finds a document in use that was not given for the open root. */
export function documentOfOtherRoot(workspace: Workspace): DocumentKind | undefined {
  return documentKinds.find((kind) => (workspace[kind]?.givenFor ?? workspace.root) !== workspace.root);
}

/** Names the root that the typed values were given for, if that is not the open one. */
export function rootOfValues(workspace: Workspace): string | undefined {
  const { root, valuesGivenFor = root } = workspace;
  if (valuesGivenFor === root || !hasValues(workspace)) return undefined;
  return valuesGivenFor === "." ? "the top folder" : valuesGivenFor;
}

/** Stops using what came from the root module's folder. A document that was opened by itself stays in use. */
function withoutRootInputs(workspace: Workspace): Workspace {
  let next: Workspace = { ...workspace, variableFiles: [] };
  const { state, root } = workspace;
  if (state?.name === localState(root) && typeof state.content === "string")
    next = { ...next, state: undefined, after: { ...next.after, [state.name]: state.content } };
  if (next.options.workspace === selectedIn(workspace, root)) next = withSettings(next, { workspace: "" });
  for (const kind of documentKinds) if (next[kind]?.root === root) next = withDocumentSetAside(next, kind);
  return next;
}

/**
 * Uses what the root module's own folder has, for each kind that has none in use: its workspace, its state and its first plan.
 * The line of inputs offers the others, and every log: one that lies in a folder may be of any apply.
 */
export function withRootDocuments(workspace: Workspace): Workspace {
  const { root, plan, options } = workspace;
  let next = withRootState(workspace);
  if (!options.workspace.trim()) next = withSettings(next, { workspace: selectedIn(workspace, root) });
  const found = next.spare.find(
    ({ kind, attachment }) =>
      kind === "plan" && attachment.root === root && folderOf(attachment.name) === root && !attachment.outdated,
  );
  return found && !plan ? withSpareInUse(next, found) : next;
}

/** Changes the root module. The old root's state, plan, variable files and rollout do not go with it. */
export function withRoot(workspace: Workspace, root: string): Workspace {
  const modules = Object.entries(workspace.options.modules).map(([source, folder]) => [
    source,
    relative(root, join(workspace.root, folder)),
  ]);
  // To pick a root for a document that had none is to say that it is of that root.
  const noted = withGivenFor(workspace, (givenFor = workspace.root) => givenFor || root);
  const left = withoutRootInputs(withoutRollouts(noted));
  const valuesGivenFor = hasValues(workspace) ? (workspace.valuesGivenFor ?? workspace.root) : undefined;
  return withRootDocuments(withSettings({ ...left, root, valuesGivenFor }, { modules: Object.fromEntries(modules) }));
}
