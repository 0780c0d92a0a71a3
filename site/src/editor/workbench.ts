/** Ties the editor to the plan: which file is open, and how the source and the graph select each other. */
import type { EditorState } from "@codemirror/state";
import { batch, computed, signal } from "@preact/signals";
import type { Range } from "plangraph";
import type { Engine } from "../plan/engine.ts";
import { Explorer, type Source } from "../plan/explorer.ts";
import { type Change, Session } from "../plan/session.ts";
import { type DocumentKind, documentKinds } from "../workspace/documents.ts";
import { folderOf, isConfiguration, join, mainFile } from "../workspace/paths.ts";
import { variablesFile } from "../workspace/request.ts";
import { withRoot } from "../workspace/root.ts";
import {
  fileStatus,
  fileText,
  pathsOf,
  type Side,
  type Workspace,
  withFile,
  withoutFile,
} from "../workspace/workspace.ts";

export type Tab = Side | DocumentKind | "values" | "options";

export function sideOf(range: Range): Side {
  return range.side === "before" ? "before" : "after";
}

/** Names a file among the editor's states. "applied" is the read-only Before of a rollout. */
export function editorId(side: Side | "applied", path: string): string {
  return `${side}/${path}`;
}

export class Workbench implements Source {
  readonly session: Session;
  readonly explorer: Explorer;
  readonly tab = signal<Tab>("after");
  readonly #chosenPath = signal<string | undefined>(undefined);
  readonly #unsortedPaths = computed(() => pathsOf(this.session.workspace.value));
  /** The paths of both sides, so that an added or removed file can be compared too. */
  readonly paths = computed(() => this.#unsortedPaths.value.toSorted());
  readonly path = computed(() => {
    const chosen = this.#chosenPath.value;
    const { root } = this.session.workspace.value;
    if (chosen !== undefined && this.paths.value.includes(chosen)) return chosen;
    return mainFile(this.paths.value, root) ?? join(root, "main.tf");
  });
  readonly showDiff = signal(true);
  /** A place for the editor to go to. The editor clears it on arrival. */
  readonly destination = signal<{ range: Range; focus: boolean } | undefined>(undefined);
  /** Which half a narrow screen shows. */
  readonly half = signal<"source" | "results">("results");
  /** The undo history and cursor of each text that has been in an editor, for as long as the workspace is open. */
  editorStates = new Map<string, EditorState>();

  constructor(engine: Engine, workspace: Workspace, onChange?: (workspace: Workspace, change: Change) => void) {
    this.session = new Session(engine, workspace, onChange);
    this.explorer = new Explorer(
      computed(() => this.session.shown.value?.plan),
      this,
    );
    this.#showStart(workspace);
    this.session.fixMove.subscribe((move) => {
      if (move) this.explorer.show({});
      if (move?.file) this.openFile(move.file, "after");
    });
  }

  open(workspace: Workspace): void {
    this.editorStates = new Map();
    batch(() => {
      this.session.open(workspace);
      this.explorer.reset();
      this.#showStart(workspace);
    });
  }

  /** Plans another root module, and opens its file. */
  pickRoot(root: string): void {
    this.showRoot(withRoot(this.session.workspace.peek(), root));
  }

  /** Takes the same files with another root module or environment. `text` tells the user what that replaces. */
  showRoot(workspace: Workspace, text?: string): void {
    batch(() => {
      this.session.replace(workspace, text);
      this.explorer.reset();
      this.#showStart(workspace);
    });
  }

  /** Brings a tab into sight, and perhaps a file in it. */
  showInput(tab: Tab, path?: string): void {
    batch(() => {
      this.tab.value = tab;
      this.half.value = "source";
      if (path) this.openFile(path);
    });
  }

  openFile(path: string, side?: Side): void {
    batch(() => {
      this.#chosenPath.value = path;
      if (side) this.tab.value = side;
    });
  }

  /** Moves the open file to another path, with its undo history. */
  renameFile(side: Side, path: string): void {
    const [workspace, oldPath] = [this.session.workspace.peek(), this.path.peek()];
    const text = fileText(workspace[side], oldPath) ?? "";
    const state = this.editorStates.get(editorId(side, oldPath));
    if (state) this.editorStates.set(editorId(side, path), state);
    batch(() => {
      this.session.edit(withFile(withoutFile(workspace, side, oldPath), side, path, text));
      this.openFile(path);
    });
  }

  has(range: Range): boolean {
    const workspace = this.session.workspace.peek();
    return range.filename === variablesFile || fileText(workspace[sideOf(range)], range.filename) !== undefined;
  }

  reveal(range: Range, focus: boolean): void {
    batch(() => {
      if (range.filename === variablesFile) this.tab.value = "values";
      else this.openFile(range.filename, sideOf(range));
      if (focus) this.half.value = "source";
      this.destination.value = { range, focus };
    });
  }

  /** Highlights in the graph the steps of the block on these lines of the open file. */
  markBlock(side: Side, firstLine: number, lastLine: number, header: string): void {
    const path = this.path.peek();
    const inBlock = (range: Range | undefined) =>
      range?.filename === path &&
      sideOf(range) === side &&
      range.start.line >= firstLine &&
      range.start.line <= lastLine;
    const changes = this.explorer.plan.peek()?.result.changes ?? [];
    const declared = changes.filter(({ range }) => inBlock(range)).map(({ address }) => address);
    // A module call, and a block that is being deleted, have no change whose range is in the block.
    const [, kind, labels = ""] = /^(module|resource)\s+([^{]*)/.exec(header) ?? [];
    const name = [...(kind === "module" ? [kind] : []), ...(labels.match(/[\w-]+/g) ?? [])].join(".");
    const inRoot = folderOf(path) === this.session.workspace.peek().root;
    this.explorer.marked.value = declared.length === 0 && kind && inRoot ? [name] : declared;
  }

  /** Opens a changed file of the root module, or else its main file. For the top folder, a changed file below it will do. */
  #showStart(workspace: Workspace): void {
    const { root } = workspace;
    const paths = this.paths.peek();
    const changed = paths.filter((path) => fileStatus(workspace, path) && (root === "." || folderOf(path) === root));
    this.#chosenPath.value = mainFile(changed.filter(isConfiguration), root) ?? mainFile(paths, root);
    this.tab.value = (paths.length === 0 && documentKinds.findLast((kind) => workspace[kind])) || "after";
  }
}
