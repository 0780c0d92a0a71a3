/** Puts what was picked into a workspace. */
import { type Alignment, aligned, alignWithAfter, readsOldName } from "./align.ts";
import { type Intake, looseNames, type Tree } from "./intake.ts";
import { ownPaths, withSuppliedModules } from "./modules.ts";
import {
  folderOf,
  foldersAround,
  isConfiguration,
  join,
  likelyRoot,
  likelyRoots,
  localState,
  moduleFolders,
  nameOf,
} from "./paths.ts";
import { withoutRollouts } from "./rollout.ts";
import { withGivenFor, withRootDocuments } from "./root.ts";
import { withEarlierStateOffered, withLaterStateOffered, withRival } from "./root-state.ts";
import { oldFolderName } from "./share.ts";
import { leftBehind, ownInputs, ownInputsAndFiles } from "./start-over.ts";
import { unreadPaths } from "./unread.ts";
import { unusedVariableFiles } from "./variables.ts";
import {
  type Files,
  type FoundDocument,
  fileText,
  filterFiles,
  hasConfiguration,
  moveFiles,
  newWorkspace,
  pathsOf,
  type Side,
  type Workspace,
  withDigest,
  withDocument,
  withDocumentSetAside,
  withFile,
  withoutFile,
  withSide,
} from "./workspace.ts";

const takenForBefore = "has the same name, and was taken for Before";

/** Takes a previous configuration, with the digests of its unread files. */
function withBefore(workspace: Workspace, files: Files, unread: Files, align: Alignment): Workspace {
  const [taken, ...others] = align.namesakes;
  const passedOver = others.length > 0 ? [`${others.join(", ")} (${taken} ${takenForBefore})`] : [];
  return {
    ...workspace,
    leftOut: [...workspace.leftOut.filter((entry) => !entry.includes(takenForBefore)), ...passedOver],
    before: withSuppliedModules(workspace, aligned(files, align)),
    notGivenForBefore: undefined,
    unread: { ...workspace.unread, before: aligned(unread, align) },
  };
}

/** Takes a folder as Before, and offers its states. None is put in use: it may be older than what is deployed. */
function withBeforeTree(current: Workspace, tree: Tree): Workspace {
  const align = alignWithAfter(current, tree.files, tree.name);
  const leftOut = current.leftOut.filter((entry) => entry !== oldFolderName);
  if (readsOldName(current, tree.files, tree.name, align)) leftOut.push(oldFolderName);
  const workspace = withLinksOf(withBefore({ ...current, leftOut }, tree.files, tree.unread, align), tree);
  const { before = {}, root, state, spare } = workspace;
  const local = fileText(before, localState(root));
  const rootOf = (folder = ".") => folderOf(align.move(join(folder, "main.tf")) ?? "../main.tf");
  const found = [
    ...(local?.trim() ? [{ name: nameOf(localState(root)), content: local, root }] : []),
    ...tree.documents
      .filter(({ kind }) => kind === "state")
      .map(({ attachment }) => ({ ...attachment, root: rootOf(attachment.root) })),
  ];
  const known = new Set([state, ...spare.map(({ attachment }) => attachment)].map((each) => each?.content));
  const offered = found
    .filter(({ content }) => !known.has(content))
    .map(
      (each): FoundDocument => ({
        kind: "state",
        attachment: { ...each, name: `${each.name} of Before`, outdated: true },
      }),
    );
  const next = {
    ...workspace,
    before: filterFiles(before, (path) => path !== localState(root)),
    spare: [...spare, ...offered],
  };
  return withRival(
    next,
    offered.filter(({ attachment }) => attachment.root === root),
  );
}

/** Notes the symbolic links that did not come with a folder or a zip. */
export function withLinksOf(workspace: Workspace, { brokenLinks, zipped }: Tree): Workspace {
  const broken = brokenLinks.map((path) => `${path}, a link to a file that was not opened`);
  return { ...workspace, leftOut: [...workspace.leftOut, ...broken], mayLackLinks: !zipped || workspace.mayLackLinks };
}

/** A plan says what happens to the files that it was made from. New files may be others, so the user must ask for it again. */
function withPlanSetAside(workspace: Workspace): Workspace {
  const { plan } = workspace;
  return plan ? withDocumentSetAside({ ...workspace, plan: { ...plan, outdated: true } }, "plan") : workspace;
}

/** Starts a workspace from a folder. What was opened while there was no configuration stays, such as a state. */
function fromTree(current: Workspace, tree: Tree): Workspace {
  const isWaiting = !hasConfiguration(current.after);
  const waiting = isWaiting ? withPlanSetAside(withoutRollouts(current)) : newWorkspace({});
  const started = {
    ...waiting,
    name: tree.name,
    after: tree.files,
    root: likelyRoot(Object.keys(tree.files)),
    spare: [...waiting.spare, ...tree.documents],
    variableFiles: [],
    touched: undefined,
    leftOut: leftBehind(current, tree.files),
    unread: { after: tree.unread },
    misencoded: tree.misencoded,
    symlinks: tree.symlinks,
  };
  const loose = filterFiles(waiting.after, (path) => !isConfiguration(path));
  const joined = withLooseFiles(withLinksOf(started, tree), loose, "after");
  const { before } = joined;
  if (before)
    return withRootDocuments(withBefore(joined, before, waiting.unread?.before ?? {}, alignWithAfter(joined, before)));
  const opened = withRootDocuments(joined);
  return started.leftOut.includes("the state") ? withEarlierStateOffered(opened, current.state) : opened;
}

/**
 * Adds single files to a folder. A variables file of the root module that the real tools do not read unasked is given as
 * the last -var-file.
 */
function withLooseFiles(workspace: Workspace, loose: Files, side: Side, folder = workspace.root): Workspace {
  const added = Object.entries(moveFiles(loose, (path) => join(folder, nameOf(path))));
  const next = added
    .filter(([path, text]) => fileText(workspace[side], path) !== text)
    .reduce((filled, [path, text]) => withFile(filled, side, path, text), workspace);
  const available = [...next.variableFiles, ...unusedVariableFiles(next)];
  const given = added.map(([path]) => path).filter((path) => available.includes(path));
  if (given.length === 0) return next;
  return { ...next, variableFiles: [...next.variableFiles.filter((path) => !given.includes(path)), ...given] };
}

/** Takes single files that are not text, each in place of any text of that name. */
function withUnreadFiles(
  workspace: Workspace,
  { unread = {}, folder = workspace.root }: Intake,
  side: Side,
): Workspace {
  return Object.entries(moveFiles(unread, (name) => join(folder, name))).reduce(
    (next, [path, digest]) => withDigest(withoutFile(next, side, path), side, path, digest),
    workspace,
  );
}

/** Lists the folders of After that an opened folder may be a new version of. */
export function namesakesOf(workspace: Workspace, { name }: Tree): string[] {
  if (workspace.example || name === workspace.name) return [];
  const folders = new Set(moduleFolders(ownPaths(workspace)).flatMap(foldersAround));
  return [...folders].filter((folder) => nameOf(folder) === name);
}

/** Puts an opened folder in the place of one folder of After. A terraform.tfstate that it lacks stays. */
export function withNewVersion(current: Workspace, folder: string, tree: Tree): Workspace {
  const move = (path: string) => join(folder, path);
  const stays = (path: string) => !path.startsWith(`${folder}/`) || nameOf(path) === "terraform.tfstate";
  const replaced = (old: Files = {}, files: Files) => ({ ...filterFiles(old, stays), ...moveFiles(files, move) });
  const documents = tree.documents.map(({ kind, attachment }) => ({
    kind,
    attachment: { ...attachment, name: move(attachment.name), root: attachment.root && move(attachment.root) },
  }));
  const base = withPlanSetAside(withoutRollouts(current));
  const isReplaced = ({ attachment }: FoundDocument) =>
    documents.some((each) => each.attachment.name === attachment.name);
  const next = {
    ...withSide(base, "after", replaced(base.after, tree.files)),
    unread: { ...base.unread, after: replaced(base.unread?.after, tree.unread) },
    misencoded: [...(base.misencoded ?? []).filter(stays), ...tree.misencoded.map(move)],
    spare: [...base.spare.filter((found) => !isReplaced(found)), ...documents],
  };
  const states = documents.filter(({ kind, attachment }) => kind === "state" && attachment.root === current.root);
  return withRootDocuments(withRival(withLinksOf(next, tree), states));
}

/** Lists the configuration files that stay in a folder beside new ones. */
export function keptBeside(workspace: Workspace, { loose, folder = workspace.root }: Intake, side: Side): string[] {
  const names = Object.keys(loose).filter(isConfiguration);
  const isKept = (path: string) => folderOf(path) === folder && isConfiguration(path) && !names.includes(nameOf(path));
  return names.length > 0 ? Object.keys(workspace[side] ?? {}).filter(isKept) : [];
}

/** Single files that start a folder of Before may be only those that changed. This notes which others After has there. */
function withGapsOfBefore(workspace: Workspace, intake: Intake): Workspace {
  const { before = {}, root, notGivenForBefore = [] } = workspace;
  const isStarted = Object.keys(before).some(
    (path) => isConfiguration(path) && folderOf(path) === (intake.folder ?? root),
  );
  const gaps = isStarted ? [] : keptBeside(workspace, intake, "after").filter((path) => workspace.after[path]?.trim());
  return gaps.length > 0
    ? { ...workspace, notGivenForBefore: [...new Set([...notGivenForBefore, ...gaps])] }
    : workspace;
}

/** Lists the folders that single files may be meant for: the root module's, and each that has a file of the same name. */
export function foldersFor(workspace: Workspace, intake: Intake): string[] {
  const names = new Set(looseNames(intake));
  const namesakes = [...pathsOf(workspace), ...unreadPaths(workspace)].filter((path) => names.has(nameOf(path)));
  return [...new Set([workspace.root, ...namesakes.map(folderOf).sort()])].filter(
    (folder) => !folder.includes(".terraform/"),
  );
}

/** Uses the first document of each kind, and keeps the others as spare ones. Among several states the user must choose. */
function withDocuments(workspace: Workspace, found: FoundDocument[]): Workspace {
  const states = found.filter(({ kind, attachment }) => kind === "state" && !attachment.name.endsWith(".backup"));
  const usable = found.filter(
    (each) => each.kind !== "state" || states.length === 0 || (states.length === 1 && each === states[0]),
  );
  const firsts = usable.filter((document) => document === usable.find(({ kind }) => kind === document.kind));
  const base = states.length > 1 ? withDocumentSetAside(workspace, "state") : workspace;
  const spare = [...found.filter((document) => !firsts.includes(document)), ...base.spare];
  return firsts.reduce((next, { kind, attachment }) => withDocument(next, kind, attachment), { ...base, spare });
}

/**
 * A folder starts a new workspace, unless it is the previous side. While an example is open, so does anything else that
 * can be planned by itself. `example` is that example as the gallery has it.
 */
export function startsOver({ tree, loose, documents }: Intake, side: Side, example?: Workspace): boolean {
  const replacesExample = example !== undefined && (Object.keys(loose).some(isConfiguration) || documents.length > 0);
  return side === "after" && (tree !== undefined || replacesExample);
}

function changesConfiguration({ after, root }: Workspace, { loose, folder = root }: Intake): boolean {
  return Object.entries(loose).some(
    ([path, text]) => isConfiguration(path) && fileText(after, join(folder, nameOf(path))) !== text,
  );
}

/** Notes which single files the real tools refuse for their encoding, and forgets that of the files that they replace. */
function withEncodingsOf(workspace: Workspace, { loose, misencoded = [], folder = workspace.root }: Intake): Workspace {
  const placed = (name: string) => join(folder, nameOf(name));
  const replaced = Object.keys(loose).map(placed);
  const paths = [...(workspace.misencoded ?? []).filter((path) => !replaced.includes(path)), ...misencoded.map(placed)];
  return paths.length > 0 || workspace.misencoded ? { ...workspace, misencoded: paths } : workspace;
}

export function place(current: Workspace, intake: Intake, side: Side, example?: Workspace): Workspace {
  const { tree, loose, documents } = intake;
  const addsConfiguration = Object.keys(loose).some(isConfiguration);
  const isNew = startsOver(intake, side, example);

  // A document or a Before says anew what exists, so no stage of a rollout can still be taken as applied.
  let base = side === "before" || documents.length > 0 ? withoutRollouts(current) : current;
  if (isNew && example)
    base = tree ? ownInputs(base, example, { ...tree.files, ...loose }) : ownInputsAndFiles(base, example, loose);
  if (isNew && tree) base = fromTree(base, tree);
  else if (side === "after" && changesConfiguration(base, intake)) base = withPlanSetAside(base);
  // The user's own Before takes the place of the example's, and does not join it.
  if (side === "before" && addsConfiguration && example && base.before)
    base = { ...base, before: filterFiles(base.before, (path) => fileText(example.before, path) === undefined) };
  if (side === "before" && tree) base = withBeforeTree(base, tree);
  // Several files at once may be the whole of a new version, which lacks those that it deletes.
  if (side === "after" && Object.keys(loose).filter(isConfiguration).length > 1)
    base = { ...base, leftOver: keptBeside(base, intake, side).filter((path) => base.after[path]?.trim()) };
  if (side === "before") base = withGapsOfBefore(base, intake);
  if (side === "after") base = withEncodingsOf(base, intake);
  base = withUnreadFiles(withLooseFiles(base, loose, side, intake.folder), intake, side);
  const workspace = withLaterStateOffered(withDocuments(base, documents), base.state);
  const guessesRoot = isNew && workspace.root !== "." && likelyRoots(Object.keys(workspace.after)).length > 1;
  return guessesRoot ? withGivenFor(workspace, () => "") : workspace;
}
