/** What the playground does around the workbench: opening things, and keeping work. */
import sections from "site:gallery";
import { signal } from "@preact/signals";
import { Workbench } from "../editor/workbench.ts";
import type { Engine } from "../plan/engine.ts";
import { plural } from "../ui/plural.ts";
import { messageOf } from "../ui/use-task.ts";
import { place, readIntake } from "../workspace/intake.ts";
import type { Picked } from "../workspace/picked.ts";
import { pack, type Share, unpack } from "../workspace/share.ts";
import { loadCurrent, loadEarlier, saveCurrent, saveEarlier } from "../workspace/storage.ts";
import { fileText, newWorkspace, type Side, type Workspace, withFile } from "../workspace/workspace.ts";
import type { Example } from "./gallery.ts";

const saveAfterMs = 200;
const maxEarlier = 5;

export const examples: Example[] = sections.flatMap((section) => section.examples);
const firstExample = examples[0]?.workspace ?? newWorkspace({});

export interface Notice {
  text: string;
  failed?: boolean;
  undo?(): void;
}

export function exampleOf(workspace: Workspace): Example | undefined {
  return examples.find(({ id }) => id === workspace.example);
}

function isUntouched(workspace: Workspace): boolean {
  const untouched = exampleOf(workspace)?.workspace ?? newWorkspace({});
  return JSON.stringify(workspace) === JSON.stringify(untouched);
}

interface Link {
  workspace: Workspace;
  notice?: string;
}

/** Reads the link in the address bar, and removes it from there. */
async function takeLink(): Promise<Link | undefined> {
  const { hash, pathname, search } = location;
  if (hash === "") return undefined;
  // A reload should bring back later edits, not the link again.
  history.replaceState(null, "", pathname + search);
  const id = new URLSearchParams(hash.slice(1)).get("example");
  const example = examples.find((candidate) => candidate.id === id);
  if (id !== null && !example) throw new Error(`There is no example named "${id}".`);
  if (example) return { workspace: example.workspace };
  const shared = await unpack(hash);
  const leftOut = shared?.leftOut.length ? ` It left out ${new Intl.ListFormat("en").format(shared.leftOut)}.` : "";
  return shared && { workspace: shared.workspace, notice: `Opened a shared link.${leftOut}` };
}

export class Playground {
  readonly workbench: Workbench;
  readonly notice = signal<Notice | undefined>(undefined);
  /** The user's workspaces that were replaced by opening another, newest first. */
  readonly earlier = signal<Workspace[]>([]);

  /** Opens the link in the address bar, or else the saved work, or else the first story. */
  static async start(engine: Engine): Promise<Playground> {
    // The link is read first, so that the workspace that it replaces is never planned, and downloads no pack.
    const link = takeLink();
    const [current, earlier] = await Promise.allSettled([loadCurrent(), loadEarlier(), link]);
    const playground = new Playground(engine, (current.status === "fulfilled" && current.value) || firstExample);
    if (earlier.status === "fulfilled") playground.earlier.value = earlier.value;
    if (current.status === "rejected") playground.#fail("Your saved work could not be read.");
    addEventListener("hashchange", () => playground.#openLink(takeLink()));
    await playground.#openLink(link);
    return playground;
  }

  private constructor(engine: Engine, workspace: Workspace) {
    this.workbench = new Workbench(engine, workspace);
    this.workbench.explorer.show({ refresh: exampleOf(workspace)?.refresh });
    this.#keepSaved(workspace);
  }

  get workspace(): Workspace {
    return this.workbench.session.workspace.value;
  }

  /** Opens another workspace. Work of the user's own is put aside, and one click brings it back. */
  open(workspace: Workspace, text?: string): void {
    const replaced = this.workspace;
    // An example is not worth keeping, even with one of its fixes applied.
    const worthKeeping = !isUntouched(this.workbench.session.applied.peek()?.original ?? replaced);
    const others = this.earlier.peek().filter((other) => other !== workspace);
    const earlier = worthKeeping ? [replaced, ...others].slice(0, maxEarlier) : others;
    if (worthKeeping || others.length < this.earlier.peek().length) {
      this.earlier.value = earlier;
      void this.attempt(() => saveEarlier(earlier));
    }
    this.workbench.open(workspace);
    this.workbench.explorer.show({ refresh: exampleOf(workspace)?.refresh });
    const said = [text, worthKeeping && "Your earlier work is kept under Open."].filter(Boolean).join(" ");
    this.notice.value = said ? { text: said, undo: () => this.open(replaced) } : undefined;
  }

  /** Makes an edit that removes or overwrites something, and offers to take it back. */
  editWithUndo(workspace: Workspace, text: string): void {
    const { session } = this.workbench;
    const original = this.workspace;
    session.edit(workspace);
    const notice = { text, undo: () => session.edit(original) };
    this.notice.value = notice;
    const stop = session.workspace.subscribe((edited) => {
      if (edited === workspace) return;
      if (this.notice.peek() === notice) this.notice.value = undefined;
      stop();
    });
  }

  openFiles(picking: Picked[] | Promise<Picked[]>, side: Side = "after"): Promise<void> {
    return this.attempt(async () => {
      const intake = await readIntake(await picking);
      const { workspace, startsOver } = place(this.workspace, intake, side);
      const count = Object.keys({ ...intake.tree, ...intake.loose }).length;
      const taken = [
        count > 0 && plural(count, "file"),
        intake.state && "a state",
        intake.plan && "a plan",
        intake.variables !== undefined && "variable values",
      ];
      const skipped =
        intake.skipped.length > 0 ? ` Skipped ${plural(intake.skipped.length, "binary or large file")}.` : "";
      const text = `Opened ${new Intl.ListFormat("en").format(taken.filter((part) => typeof part === "string"))}${side === "before" ? " as Before" : ""}.${skipped}`;
      if (startsOver) this.open(workspace, text);
      else this.editWithUndo(workspace, text);
    });
  }

  /** An unedited example is shared by its name, so that the link has even its state. */
  share(): Share {
    const { workspace } = this;
    return exampleOf(workspace) && isUntouched(workspace)
      ? { fragment: `#example=${workspace.example}`, leftOut: [] }
      : pack(workspace);
  }

  /**
   * Starts a new workspace for text pasted over an example, and returns true, unless the two share a block.
   * Otherwise the text would be planned against the example's unrelated Before.
   */
  pasteOverExample(text: string): boolean {
    const path = this.workbench.path.peek();
    const blocks = fileText(exampleOf(this.workspace)?.workspace.after, path)?.match(/^(resource|module) .*/gm);
    if (!blocks || path.includes("/") || blocks.some((header) => text.includes(header))) return false;
    this.open(newWorkspace({ after: { "main.tf": text } }), "Started a new workspace with the pasted configuration.");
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

  #fail(text: string): void {
    this.notice.value = { text, failed: true };
  }

  #openLink(link: Promise<Link | undefined>): Promise<void> {
    return this.attempt(async () => {
      const opened = await link;
      if (opened) this.open(opened.workspace, opened.notice);
    });
  }

  #keepSaved(loaded: Workspace): void {
    let saved = loaded;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const flush = () => {
      if (saved === this.workspace) return;
      saved = this.workspace;
      saveCurrent(saved).catch((error: unknown) =>
        this.#fail(`This browser will not keep your work: ${messageOf(error)}`),
      );
    };
    this.workbench.session.workspace.subscribe(() => {
      clearTimeout(timer);
      timer = setTimeout(flush, saveAfterMs);
    });
    addEventListener("beforeunload", flush);
    document.addEventListener("visibilitychange", flush);
  }
}
