/** Changes which folder of a workspace is the root module. */
import { type DocumentKind, documentKinds } from "./documents.ts";
import { folderOf, join, localState, relative } from "./paths.ts";
import { withoutRollouts } from "./rollout.ts";
import {
  fileText,
  filterFiles,
  type Workspace,
  withDocumentSetAside,
  withSettings,
  withSpareInUse,
} from "./workspace.ts";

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

/** Stops using what came from the root module's folder. A document that was opened by itself stays in use. */
function withoutRootInputs(workspace: Workspace): Workspace {
  let next: Workspace = { ...workspace, variableFiles: [] };
  const { state, root } = workspace;
  if (state?.name === localState(root) && typeof state.content === "string")
    next = { ...next, state: undefined, after: { ...next.after, [state.name]: state.content } };
  for (const kind of documentKinds) if (next[kind]?.root === root) next = withDocumentSetAside(next, kind);
  return next;
}

/**
 * Uses the documents in the root module's own folder, for each kind that has none in use: its terraform.tfstate, or else
 * the first of the kind. The line of inputs offers the others, and every log: one that lies in a folder may be of any apply.
 */
export function withRootDocuments(workspace: Workspace): Workspace {
  let next = workspace;
  const name = localState(workspace.root);
  const content = fileText(workspace.after, name);
  if (content?.trim() && !workspace.state)
    next = { ...next, state: { name, content }, after: filterFiles(next.after, (path) => path !== name) };
  for (const found of workspace.spare) {
    const { root, name, outdated } = found.attachment;
    if (root === workspace.root && folderOf(name) === root && !outdated && !next[found.kind] && found.kind !== "log")
      next = withSpareInUse(next, found);
  }
  return next;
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
  return withRootDocuments(withSettings({ ...left, root }, { modules: Object.fromEntries(modules) }));
}
