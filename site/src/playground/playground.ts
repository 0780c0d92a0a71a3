/** What the playground does around the workbench: opening things, keeping work, and telling the user about both. */
import { signal } from "@preact/signals";
import { showView, viewOf } from "../editor/view.ts";
import { Workbench } from "../editor/workbench.ts";
import type { Engine } from "../plan/engine.ts";
import { Repository } from "../roots/repository.ts";
import { plural } from "../ui/plural.ts";
import { messageOf } from "../ui/use-task.ts";
import { alignWithAfter } from "../workspace/align.ts";
import { type Intake, looseNames, readIntake, type Tree } from "../workspace/intake.ts";
import { type MissingModule, missingModules, withOpenedModule } from "../workspace/modules.ts";
import { folderOf, homeOf, isSkippedFolder, nameOf } from "../workspace/paths.ts";
import type { Picked } from "../workspace/picked.ts";
import {
  foldersFor,
  keptBeside,
  namesakesOf,
  place,
  startsOver,
  withLinksOf,
  withNewVersion,
} from "../workspace/place.ts";
import { withGivenFor } from "../workspace/root.ts";
import { ownInputsAndFiles } from "../workspace/start-over.ts";
import { unreadPaths } from "../workspace/unread.ts";
import { fileText, newWorkspace, type Side, type Workspace, withFile } from "../workspace/workspace.ts";
import { exampleNamed, examples, replacesExample } from "./examples.ts";
import { type FirstGraph, preparedPlan } from "./first-graph.ts";
import { type Link, takeLink } from "./links.ts";
import { isWorthKeeping, SavedWork } from "./saved-work.ts";

export interface Notice {
  text: string;
  failed?: boolean;
  undo?(): void;
}

/** An opened folder that need not be a new configuration: it may be a module that the plan lacks, or replace one of `folders`. */
export interface UnplacedFolder {
  intake: Intake;
  tree: Tree;
  modules: MissingModule[];
  folders: string[];
}

/** Single files that may be meant for any of several folders. */
export interface UnplacedFiles {
  intake: Intake;
  side: Side;
  folders: string[];
}

/** Names the folder's files that stay beside new ones: the user may have meant to replace them all. */
function describeKept(workspace: Workspace, intake: Intake, side: Side): string | undefined {
  const kept = keptBeside(workspace, intake, side).map(nameOf);
  if (kept.length === 0) return undefined;
  return `Kept ${kept.length > 3 ? `${kept.length} other files` : kept.join(", ")}.`;
}

/** `folder` is where the files went. */
function describeIntake({ tree, loose, unread: digests, documents }: Intake, side: Side, folder = "."): string {
  const count = Object.keys({ ...tree?.files, ...loose, ...digests }).length;
  const where = `${side === "before" ? " as Before" : ""}${folder === "." ? "" : ` in ${folder}`}`;
  const files = count > 0 ? [plural(count, "file") + where] : [];
  const others = [...Map.groupBy(documents, ({ kind }) => kind)].map(([kind, { length }]) =>
    length > 1 ? plural(length, kind) : `a ${kind}`,
  );
  const opened = new Intl.ListFormat("en").format([...files, ...others]);
  const unread = Object.keys(tree?.unread ?? {}).filter((path) => !isSkippedFolder(path)).length;
  return `Opened ${opened}.${unread > 0 ? ` Skipped ${plural(unread, "binary or large file")}.` : ""}`;
}

export class Playground {
  readonly workbench: Workbench;
  readonly repository: Repository;
  readonly saved: SavedWork;
  readonly notice = signal<Notice | undefined>(undefined);
  readonly unplaced = signal<UnplacedFolder | undefined>(undefined);
  readonly unplacedFiles = signal<UnplacedFiles | undefined>(undefined);
  readonly storyHidden = signal(false);

  /** Opens the link in the address bar, or else the saved work, or else the first story. */
  static async start(engine: Engine, firstGraph: FirstGraph): Promise<Playground> {
    const saved = new SavedWork();
    // The link is read first, so that the workspace that it replaces is never planned, and downloads no pack.
    const link = takeLink();
    const [restored, linked] = await Promise.allSettled([saved.restore(), link]);
    const first = { workspace: examples[0]?.workspace ?? newWorkspace({}), view: "" };
    const playground = new Playground(engine, saved, (restored.status === "fulfilled" && restored.value) || first);
    if (restored.status === "rejected")
      playground.#fail(`Your saved work could not be read. ${messageOf(restored.reason)}`);
    addEventListener("hashchange", () => playground.#openLink(takeLink()));
    await playground.#openLink(link);
    if (playground.workspace === examples[0]?.workspace && linked.status === "fulfilled" && !linked.value)
      playground.workbench.session.showPrepared(preparedPlan(firstGraph, engine, playground.workspace));
    // Whatever kept the list from being read is reported when work is next saved or listed.
    saved.prune().catch(() => undefined);
    return playground;
  }

  private constructor(engine: Engine, saved: SavedWork, { workspace, view }: Link) {
    this.saved = saved;
    this.workbench = new Workbench(engine, workspace, (next, change) => saved.follow(next, change));
    this.repository = new Repository(this.workbench);
    this.#show(view);
    const currentView = () => `${viewOf(this.workbench)}${this.repository.isOpen.peek() ? "&map" : ""}`;
    saved.saveOnLeaving(currentView, this.workbench.session.drafts);
    saved.follow(workspace, "open");
    this.#offerUndo();
  }

  get workspace(): Workspace {
    return this.workbench.session.workspace.value;
  }

  /** The side that opened files go to: Before while its tab is open. */
  get side(): Side {
    return this.workbench.tab.value === "before" ? "before" : "after";
  }

  /** Opens another workspace. Work of the user's own stays saved, and one click brings it back. */
  open(workspace: Workspace, text?: string, view = ""): void {
    const replaced = this.workspace;
    this.workbench.open(workspace);
    this.#show(view);
    const said = [text, isWorthKeeping(replaced) && "Your earlier work is kept under Open."].filter(Boolean).join(" ");
    this.notice.value = said ? { text: said, undo: () => this.open(replaced) } : undefined;
  }

  openSaved(id: string): Promise<void> {
    return this.attempt(async () => {
      const workspace = await this.saved.load(id);
      if (!workspace) throw new Error("That work has been deleted in another tab.");
      this.open(workspace);
    });
  }

  openFiles(picking: Picked[] | Promise<Picked[]>, side: Side = this.side): Promise<void> {
    return this.attempt(async () => {
      const intake = await readIntake(await picking, this.#binaryNames());
      const result = this.workbench.session.latest.peek()?.plan.result;
      const missing = result ? missingModules(result, this.workspace.root) : [];
      const modules = missing.filter((module) => side === "after" || module.side === "before");
      const { tree } = intake;
      const folders = tree && side === "after" ? namesakesOf(this.workspace, tree) : this.#foldersFor(intake, side);
      if (tree && modules.length + folders.length > 0) this.unplaced.value = { intake, tree, modules, folders };
      else if (folders.length > 1) this.unplacedFiles.value = { intake, side, folders };
      else this.place(intake, side);
    });
  }

  place(intake: Intake, side: Side): void {
    const current = this.workspace;
    const example = exampleNamed(current.example)?.workspace;
    const workspace = place(current, intake, side, example);
    if (startsOver(intake, side, example)) {
      this.open(workspace, describeIntake(intake, side));
      void this.repository.openIfManyRoots();
      return;
    }
    const { tree, folder: looseFolder = workspace.root } = intake;
    const folder = tree ? folderOf(alignWithAfter(current, tree.files, tree.name).move("main.tf") ?? "") : looseFolder;
    const said = [describeIntake(intake, side, folder), describeKept(workspace, intake, side)];
    // On the map no root is open, so a document that is dropped there may be of any.
    const isOnMap = this.repository.isOpen.peek() && intake.documents.length > 0;
    this.workbench.session.replace(
      isOnMap ? withGivenFor(workspace, () => "") : workspace,
      said.filter(Boolean).join(" "),
    );
  }

  /** Any single files that came with the folder are placed as if dropped after it. */
  placeNewVersion(intake: Intake, tree: Tree, folder: string): void {
    const workspace = place(withNewVersion(this.workspace, folder, tree), { ...intake, tree: undefined }, "after");
    this.workbench.session.replace(workspace, describeIntake(intake, "after", folder));
  }

  placeModule(tree: Tree, module: MissingModule): Promise<void> {
    return this.attempt(() =>
      this.workbench.session.replace(
        withLinksOf(withOpenedModule(this.workspace, module, tree.name, tree.files), tree),
        `Opened ${tree.name} as ${module.label}.`,
      ),
    );
  }

  /** If new text for the open file takes an example's place, this starts a workspace for it and returns true. */
  takeOverExample(text: string, pastedOver: boolean): boolean {
    const path = this.workbench.path.peek();
    const example = exampleNamed(this.workspace.example)?.workspace;
    if (!example || !replacesExample(this.workspace, path, text, pastedOver)) return false;
    const own = withFile(ownInputsAndFiles(this.workspace, example, { [path]: text }), "after", path, text);
    this.workbench.session.replace(own, "This is your own configuration now. The rest of the example was removed.");
    this.workbench.explorer.reset();
    return true;
  }

  format(side: Side): Promise<void> {
    const { session } = this.workbench;
    const path = this.workbench.path.peek();
    return this.attempt(async () => {
      const text = fileText(this.workspace[side], path) ?? "";
      const formatted = await session.engine.format(text);
      if (fileText(this.workspace[side], path) === text) session.edit(withFile(this.workspace, side, path, formatted));
    });
  }

  /** Runs something that may fail, and tells the user if it does. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.#fail(messageOf(error));
    }
  }

  /** Names the files that may be dropped although they are not text: those that a folder had, and those that the plan asks for. */
  #binaryNames(): string[] {
    const needs = this.workbench.session.latest.peek()?.plan.result.needs ?? [];
    const needed = needs.flatMap(({ kind, path }) => (kind === "file" ? path : []));
    return [...unreadPaths(this.workspace), ...needed].map(nameOf);
  }

  /** Lists the folders that single files may go to. On the map no root is open, so that is any of them. */
  #foldersFor(intake: Intake, side: Side): string[] {
    const example = exampleNamed(this.workspace.example)?.workspace;
    if (intake.tree || looseNames(intake).length === 0 || startsOver(intake, side, example)) return [];
    const roots = this.repository.isOpen.peek() ? this.repository.planned.peek()?.result?.roots : undefined;
    const ofOpenFile = folderOf(this.workbench.path.peek());
    return [
      ...new Set([...foldersFor(this.workspace, intake), ofOpenFile, ...(roots ?? []).map(({ path }) => homeOf(path))]),
    ];
  }

  #fail(text: string): void {
    this.notice.value = { text, failed: true };
  }

  #show(view: string): void {
    this.storyHidden.value = false;
    this.workbench.explorer.show({ refresh: exampleNamed(this.workspace.example)?.refresh });
    const parameters = new URLSearchParams(view);
    showView(this.workbench, parameters);
    if (parameters.has("map") || (view === "" && exampleNamed(this.workspace.example)?.map)) this.repository.open();
    else void this.repository.findRoots();
  }

  async #openLink(link: Promise<Link | undefined>): Promise<void> {
    try {
      const opened = await link;
      if (opened)
        this.open(opened.workspace, opened.workspace.example ? undefined : "Opened a shared link.", opened.view);
    } catch (error) {
      this.#fail(`${messageOf(error)} What you see is not from the link.`);
    }
  }

  /** Shows each replacement of inputs with a button that takes it back, until the next edit. */
  #offerUndo(): void {
    const { session } = this.workbench;
    let offered: Notice | undefined;
    session.undoable.subscribe((undoable) => {
      if (undoable?.kind === "replace") {
        offered = { text: undoable.text, undo: () => session.undo() };
        this.notice.value = offered;
      } else if (this.notice.peek() === offered) {
        this.notice.value = undefined;
      }
    });
  }
}
