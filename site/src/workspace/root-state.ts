/** Chooses among the states that a root module's folder holds. */
import { configurationIn } from "./describe.ts";
import { folderOf, join, localState } from "./paths.ts";
import { type Attachment, type FoundDocument, fileText, filterFiles, type Side, type Workspace } from "./workspace.ts";

/** Gives the Terraform workspace that a root's folder has selected, or "" if it does not say. */
export function selectedIn(workspace: Workspace, root: string, side: Side = "after"): string {
  return fileText(workspace[side], join(root, ".terraform/environment"))?.trim() ?? "";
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

/** Says whether a state is a later version of another. */
function follows(later: Attachment, earlier: Attachment): boolean {
  const field = ({ content }: Attachment, pattern: RegExp) => pattern.exec(String(content))?.[1];
  const [lineage, serial] = [/"lineage":\s*"([^"]+)"/, /"serial":\s*(\d+)/];
  return (
    field(later, lineage) === field(earlier, lineage) && Number(field(later, serial)) > Number(field(earlier, serial))
  );
}

/** Offers the state of the work that a folder has replaced, unless the folder's own is the same or a later version of it. */
export function withEarlierStateOffered(workspace: Workspace, earlier: Attachment | undefined): Workspace {
  const { state, spare } = workspace;
  if (!state || !earlier || state.content === earlier.content || follows(state, earlier)) return workspace;
  const attachment = { name: `${earlier.name} of your earlier work`, content: earlier.content, outdated: true };
  const offered: FoundDocument = { kind: "state", attachment };
  return withRival({ ...workspace, spare: [...spare, offered] }, [offered]);
}

/** Offers a state that an earlier version of itself has just replaced. */
export function withLaterStateOffered(workspace: Workspace, replaced: Attachment | undefined): Workspace {
  const { state, spare } = workspace;
  if (!state || !replaced || !follows(replaced, state)) return workspace;
  const offered: FoundDocument = { kind: "state", attachment: { ...replaced, name: `the later ${replaced.name}` } };
  return withRival({ ...workspace, spare: [...spare, offered] }, [offered]);
}

/** Gives the root's terraform.tfstate, if After has one that is not blank. */
function localStateText({ after, root }: Workspace): string | undefined {
  const content = fileText(after, localState(root));
  return content?.trim() ? content : undefined;
}

/** Offers the root's terraform.tfstate while another state is in use. Otherwise it would only be a file. */
function withLocalStateOffered(workspace: Workspace): Workspace {
  const { root, state, spare } = workspace;
  const content = localStateText(workspace);
  if (!content || content === state?.content) return workspace;
  const local: FoundDocument = { kind: "state", attachment: { name: `${localState(root)} of After`, content, root } };
  const others = spare.filter(({ attachment }) => attachment.name !== local.attachment.name);
  return withRival({ ...workspace, spare: [...others, local] }, [local]);
}

/** Says whether the root module appears to keep its state in another place than its terraform.tfstate. */
function hasStateElsewhere({ after, root }: Workspace): boolean {
  const elsewhere =
    /^[^#/\n]*\b(backend\s+"(?!local")|cloud\s*\{|backend\s+"local"\s*\{[^}]*\bpath\s*=\s*"(?!(\.\/)?terraform\.tfstate"))/m;
  return configurationIn(after, root).some((text) => elsewhere.test(text));
}

/** Uses the state in the root's folder: that of the selected workspace, or else the first. It notes any other that may be meant. */
function withFolderState(workspace: Workspace): Workspace {
  const { root, after, spare } = workspace;
  const selected = selectedIn(workspace, root);
  const name = localState(root);
  const content = localStateText(workspace);
  const local: FoundDocument[] = content ? [{ kind: "state", attachment: { name, content } }] : [];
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
  // The real tool does not read such a file, so it may be a copy from long ago.
  const isLeftOver = local.includes(used) && hasStateElsewhere(workspace);
  const next = {
    ...workspace,
    state: { ...used.attachment, rival: isLeftOver ? "the one in the backend" : undefined },
    after: local.includes(used) ? filterFiles(after, (path) => path !== name) : after,
    spare: spare.filter((other) => other !== used),
  };
  return withRival(next, candidates);
}

/** Uses the root's own state, or offers it if another is in use. */
export function withRootState(workspace: Workspace): Workspace {
  return workspace.state ? withLocalStateOffered(workspace) : withFolderState(workspace);
}
