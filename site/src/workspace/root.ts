/** Changes which folder of a workspace is the root module. */
import { type DocumentKind, documentKinds } from "./documents.ts";
import { folderOf, join, localState, relative } from "./paths.ts";
import { withoutRollouts } from "./rollout.ts";
import {
  type Attachment,
  type FoundDocument,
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
  if (next.options.workspace === selectedIn(workspace, root)) next = withSettings(next, { workspace: "" });
  for (const kind of documentKinds) if (next[kind]?.root === root) next = withDocumentSetAside(next, kind);
  return next;
}

/** Gives the Terraform workspace that a root's folder has selected, or "" if it does not say. */
export function selectedIn({ after }: Workspace, root: string): string {
  return fileText(after, join(root, ".terraform/environment"))?.trim() ?? "";
}

/** Gives the Terraform workspace that a state is of, if its place says so. */
export function workspaceOfState({ name }: Attachment, root: string): string | undefined {
  return name === localState(root) ? "default" : /terraform\.tfstate\.d\/([^/]+)\/terraform\.tfstate$/.exec(name)?.[1];
}

/** Notes beside the state in use the first of some others that differs from it. */
export function withRival(workspace: Workspace, others: FoundDocument[]): Workspace {
  const { state } = workspace;
  const rival = others.find(({ attachment }) => attachment.content !== state?.content)?.attachment.name;
  return state && rival ? { ...workspace, state: { ...state, rival } } : workspace;
}

/** Offers the root's terraform.tfstate while another state is in use. Otherwise it would only be a file. */
function withLocalStateOffered(workspace: Workspace): Workspace {
  const { root, after, state, spare } = workspace;
  const content = fileText(after, localState(root));
  if (!content?.trim() || content === state?.content) return workspace;
  const local: FoundDocument = { kind: "state", attachment: { name: `${localState(root)} of After`, content, root } };
  const others = spare.filter(({ attachment }) => attachment.name !== local.attachment.name);
  return withRival({ ...workspace, spare: [...others, local] }, [local]);
}

/** Uses the state in the root's folder: that of the selected workspace, or else the first. It notes any other that may be meant. */
function withRootState(workspace: Workspace): Workspace {
  const { root, after, spare } = workspace;
  const selected = selectedIn(workspace, root);
  const name = localState(root);
  const content = fileText(after, name);
  const local: FoundDocument[] = content?.trim() ? [{ kind: "state", attachment: { name, content } }] : [];
  const candidates = [...local, ...spare].filter(
    ({ kind, attachment }) =>
      kind === "state" &&
      !attachment.outdated &&
      (attachment.root ?? root) === root &&
      (!selected || (workspaceOfState(attachment, root) ?? selected) === selected),
  );
  const used =
    candidates.find(({ attachment }) => workspaceOfState(attachment, root) === (selected || "default")) ??
    candidates.find(({ attachment }) => attachment.root === root && folderOf(attachment.name) === root);
  if (!used) return workspace;
  const next = {
    ...workspace,
    state: { ...used.attachment, rival: undefined },
    after: local.includes(used) ? filterFiles(after, (path) => path !== name) : after,
    spare: spare.filter((other) => other !== used),
  };
  return withRival(next, candidates);
}

/**
 * Uses what the root module's own folder has, for each kind that has none in use: its workspace, its state and its first plan.
 * The line of inputs offers the others, and every log: one that lies in a folder may be of any apply.
 */
export function withRootDocuments(workspace: Workspace): Workspace {
  const { root, state, plan, options } = workspace;
  let next = state ? withLocalStateOffered(workspace) : withRootState(workspace);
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
  return withRootDocuments(withSettings({ ...left, root }, { modules: Object.fromEntries(modules) }));
}
