/** Puts what was picked into a workspace. */
import type { Intake, Tree } from "./intake.ts";
import {
  folderOf,
  foldersAround,
  isAutomaticVariablesFile,
  isConfiguration,
  isVariablesFile,
  join,
  likelyRoot,
  likelyRoots,
  localState,
  moduleFolders,
  nameOf,
  relative,
} from "./paths.ts";
import { withoutRollouts } from "./rollout.ts";
import { withGivenFor, withRootDocuments } from "./root.ts";
import { leftBehind, ownInputs } from "./start-over.ts";
import {
  type Files,
  type FoundDocument,
  fileText,
  filterFiles,
  hasConfiguration,
  moveFiles,
  newWorkspace,
  type Side,
  type Workspace,
  withDocument,
  withDocumentSetAside,
  withSide,
} from "./workspace.ts";

/**
 * Gives the files of a previous configuration the paths that they have in After. The user may have picked the whole
 * repository again, or only the root module's old folder, or a folder between the two. `toMove` are files of the same folder.
 */
export function alignedWithAfter({ after, root, name }: Workspace, files: Files, toMove = files): Files {
  const paths = Object.keys(files);
  const folders = moduleFolders(paths);
  const candidates = foldersAround(root).map((folder) => ({
    folder,
    // Files at the top say nothing: nearly every module has a main.tf.
    matches: paths.filter((path) => path.includes("/") && fileText(after, join(folder, path)) !== undefined).length,
    hasRoot: Number(folders.includes(relative(folder, root))),
  }));
  const [best] = candidates.sort((a, b) => b.matches - a.matches || b.hasRoot - a.hasRoot);
  // After may instead be one folder of the repository that Before is.
  const sameFolder = folders.find((folder) => root === "." && nameOf(folder) === name);
  if (!best?.hasRoot && sameFolder) {
    const inside = filterFiles(toMove, (path) => path.startsWith(`${sameFolder}/`));
    return moveFiles(inside, (path) => relative(sameFolder, path));
  }
  return moveFiles(toMove, (path) => join(best?.folder ?? ".", path));
}

/** Takes a previous configuration, with the digests of its unread files. */
function withBefore(workspace: Workspace, files: Files, unread: Files = {}): Workspace {
  return {
    ...workspace,
    before: alignedWithAfter(workspace, files),
    unread: { ...workspace.unread, before: alignedWithAfter(workspace, files, unread) },
  };
}

/** Offers the states that came in Before's folder. None is put in use: it may be older than what is deployed. */
function withStatesOfBefore(workspace: Workspace, tree: Tree): Workspace {
  const { before = {}, root, state, spare } = workspace;
  const local = fileText(before, localState(root));
  const found = [
    ...(local?.trim() ? [{ name: nameOf(localState(root)), content: local, root }] : []),
    ...tree.documents
      .filter(({ kind }) => kind === "state")
      .map(({ attachment }) => ({ ...attachment, root: alignedFolder(workspace, tree, attachment.root) })),
  ];
  const known = new Set([state, ...spare.map(({ attachment }) => attachment)].map((each) => each?.content));
  const offered = found
    .filter(({ content }) => !known.has(content))
    .map((each) => ({
      kind: "state" as const,
      attachment: { ...each, name: `${each.name} of Before`, outdated: true },
    }));
  return {
    ...workspace,
    before: filterFiles(before, (path) => path !== localState(root)),
    spare: [...spare, ...offered],
  };
}

/** Gives the path in After of a folder of Before's tree. */
function alignedFolder(workspace: Workspace, tree: Tree, folder = "."): string | undefined {
  const [path] = Object.keys(alignedWithAfter(workspace, tree.files, { [join(folder, "main.tf")]: "" }));
  return path && folderOf(path);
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
    leftOut: leftBehind(current, tree.files),
    unread: { after: tree.unread },
    symlinks: tree.symlinks,
  };
  const variables = Object.entries(waiting.after).filter(([path]) => isVariablesFile(path));
  const joined = withLooseFiles(withLinksOf(started, tree), Object.fromEntries(variables), "after");
  return withRootDocuments(joined.before ? withBefore(joined, joined.before, waiting.unread?.before) : joined);
}

/** Adds single files to the root module. A variables file that the real tools do not read unasked is given as -var-file. */
function withLooseFiles(workspace: Workspace, loose: Files, side: Side): Workspace {
  const added = moveFiles(loose, (path) => join(workspace.root, nameOf(path)));
  if (Object.keys(added).length === 0) return workspace;
  const given = Object.keys(added).filter((path) => isVariablesFile(path) && !isAutomaticVariablesFile(path));
  const variableFiles = [...new Set([...workspace.variableFiles, ...given])];
  return { ...withSide(workspace, side, { ...workspace[side], ...added }), variableFiles };
}

/** Uses the first document of each kind, and keeps the others as spare ones. Among several states the user must choose. */
function withDocuments(workspace: Workspace, found: FoundDocument[]): Workspace {
  const states = found.filter(({ kind, attachment }) => kind === "state" && !attachment.name.endsWith(".backup"));
  const usable = found.filter(
    (each) => each.kind !== "state" || states.length === 0 || (states.length === 1 && each === states[0]),
  );
  const firsts = usable.filter((document) => document === usable.find(({ kind }) => kind === document.kind));
  const spare = [...workspace.spare, ...found.filter((document) => !firsts.includes(document))];
  return firsts.reduce((next, { kind, attachment }) => withDocument(next, kind, attachment), { ...workspace, spare });
}

/**
 * A folder starts a new workspace, unless it is the previous side. While an example is open, so does anything else that
 * can be planned by itself. `example` is that example as the gallery has it.
 */
export function place(
  current: Workspace,
  intake: Intake,
  side: Side,
  example?: Workspace,
): { workspace: Workspace; startsOver: boolean } {
  const { tree, loose, documents } = intake;
  const addsConfiguration = Object.keys(loose).some(isConfiguration);
  const replacesExample = example !== undefined && (addsConfiguration || documents.length > 0);
  const startsOver = side === "after" && (tree !== undefined || replacesExample);

  // A document or a Before says anew what exists, so no stage of a rollout can still be taken as applied.
  let base = side === "before" || documents.length > 0 ? withoutRollouts(current) : current;
  if (startsOver && example) base = ownInputs(base, example, { ...tree?.files, ...loose });
  if (startsOver && tree) base = fromTree(base, tree);
  else if (side === "after" && addsConfiguration) base = withPlanSetAside(base);
  if (side === "before" && tree)
    base = withLinksOf(withStatesOfBefore(withBefore(base, tree.files, tree.unread), tree), tree);
  const workspace = withDocuments(withLooseFiles(base, loose, side), documents);
  const guessesRoot = startsOver && workspace.root !== "." && likelyRoots(Object.keys(workspace.after)).length > 1;
  return { workspace: guessesRoot ? withGivenFor(workspace, () => "") : workspace, startsOver };
}
