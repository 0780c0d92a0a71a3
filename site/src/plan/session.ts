/** Keeps a plan up to date with a workspace that is being edited. */
import { batch, computed, effect, signal } from "@preact/signals";
import { type Diagnostic, EngineError, type Fix, type Result } from "plangraph";
import { nextTask } from "../ui/next-task.ts";
import { Gatherer } from "../workspace/gather.ts";
import { toRequest } from "../workspace/request.ts";
import {
  atNextStage,
  atStage,
  currentRollout,
  isPlainEdit,
  type Moved,
  stageFiles,
  stageOf,
  startRollout,
} from "../workspace/rollout.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Engine, LivePlan } from "./engine.ts";

/** An edit stops a plan that has run this long. A shorter one may finish, because stopping means a new worker. */
const stopAfterMs = 3000;
/** A plan that follows a change within this time is not announced as late, so that typing does not make the page flicker. */
const lateAfterMs = 600;

export interface Planned {
  plan: LivePlan;
  /** What was planned. The plan's ranges and edits are about this text. */
  workspace: Workspace;
  /** Marks a plan that was made ahead of time, and stands in until the engine has made its own. */
  prepared?: boolean;
}

/**
 * How a workspace came to be: by typing or the like, by pasting over all of a text, by a change that may remove whole inputs,
 * or by opening another.
 */
export type Change = "edit" | "paste" | "replace" | "open";

/** A change that one button can take back. */
interface Undoable {
  kind: "replace" | "fix";
  /** What was replaced, or the fix's title. */
  text: string;
  original: Workspace;
  changed: Workspace;
}

export class Session {
  readonly engine: Engine;
  readonly workspace;
  /** The newest plan, and the one on screen, which is older while an edit has errors. */
  readonly latest = signal<Planned | undefined>(undefined);
  readonly shown = signal<Planned | undefined>(undefined);
  /** Why the engine gave no plan for the workspace. */
  readonly failure = signal<string | undefined>(undefined);
  readonly busy = signal(false);
  /** True while a change has waited noticeably long for its plan. */
  readonly isLate = signal(false);
  /** Counts the workspaces opened, as opposed to edits of one. */
  readonly opened = signal(0);
  /** What is typed beside an assumption and not yet set, by the name of the value. */
  readonly drafts = new Map<string, string>();
  readonly #undoable = signal<Undoable | undefined>(undefined);
  /** The last replacement or fix, for as long as undoing it would lose no later edit. */
  readonly undoable = computed(() =>
    this.#undoable.value?.changed === this.workspace.value ? this.#undoable.value : undefined,
  );
  /** Set anew each time that a fix is applied or moves to another stage, with the first file that it edits. */
  readonly fixMove = signal<{ file?: string } | undefined>(undefined);
  readonly #onChange: ((workspace: Workspace, change: Change) => void) | undefined;
  #gatherer = new Gatherer();
  #behind = false;
  #lateTimer: ReturnType<typeof setTimeout> | undefined;
  /** True while a replacement waits for its plan. That plan is shown even if it has errors: the last good one is of other inputs. */
  #replaced = false;
  #running: { since: number; stop: AbortController } | undefined;

  constructor(engine: Engine, workspace: Workspace, onChange?: (workspace: Workspace, change: Change) => void) {
    this.engine = engine;
    this.workspace = signal(workspace);
    this.#onChange = onChange;
    void this.replan();
  }

  /** Replaces the workspace with an unrelated one, and clears the graph on screen. */
  open(workspace: Workspace): void {
    // The old workspace's plan would not be shown, and might download packs that the new one does not use.
    this.#running?.stop.abort();
    this.#gatherer = new Gatherer();
    batch(() => {
      this.opened.value++;
      this.latest.value = undefined;
      this.shown.value = undefined;
      this.fixMove.value = undefined;
      this.#undoable.value = undefined;
      this.#change(workspace, "open");
    });
  }

  edit(workspace: Workspace, pastedOver = false): void {
    this.#change(workspace, pastedOver ? "paste" : "edit");
  }

  /** Adds, removes or overwrites whole inputs. With `told`, which tells the user so, or if it ends a rollout, it can be undone. */
  replace(workspace: Workspace, told?: string): void {
    const endsRollout = workspace.rollouts.length < this.workspace.peek().rollouts.length;
    this.#replace(
      workspace,
      endsRollout ? `${told ?? ""} The fix that you were stepping through was undone.`.trim() : told,
    );
  }

  #replace(workspace: Workspace, text?: string): void {
    const original = this.workspace.peek();
    batch(() => {
      this.#undoable.value = text === undefined ? undefined : { kind: "replace", text, original, changed: workspace };
      this.#change(workspace, "replace");
    });
  }

  undo(): void {
    const undoable = this.undoable.peek();
    if (undoable) this.#replace(undoable.original);
  }

  /** Applies a fix of the plan on screen, up to one of its stages. */
  applyFix(fix: Fix, stage: number, { plan, workspace }: Planned): void {
    batch(() => {
      if (isPlainEdit(workspace, fix)) {
        const changed = { ...workspace, after: stageFiles(workspace.after, fix.stages[0]) };
        this.#undoable.value = { kind: "fix", text: fix.title, original: workspace, changed };
        this.edit(changed);
      } else {
        this.replace(startRollout(workspace, fix, plan.result.unseen.length));
      }
      this.fixMove.value = { file: fix.stages[0]?.edits[0]?.filename };
    });
    if (stage > 0) void this.goToStage(stage);
  }

  /** Moves the rollout in progress to another of its stages. Each stage is planned before it is taken as applied. */
  async goToStage(stage: number): Promise<void> {
    const rollout = currentRollout(this.workspace.peek());
    if (!rollout) return;
    if (stage <= stageOf(rollout)) return this.#move(atStage(this.workspace.peek(), stage));
    const overwritten = new Set<string>();
    for (let at = stageOf(rollout); at < stage; at++) {
      const result = await this.#resultOfWorkspace();
      const current = currentRollout(this.workspace.peek());
      if (current?.fix !== rollout.fix || stageOf(current) !== at) return;
      const isSafe = result?.outcome === "ok" && result.findings.every(({ severity }) => severity === "info");
      const moved = atNextStage(this.workspace.peek(), current, isSafe);
      for (const path of moved.overwritten) overwritten.add(path);
      this.#move({ ...moved, overwritten: [...overwritten] });
    }
  }

  /** Shows a plan of the workspace as it is, until the engine gives one or the workspace changes. */
  showPrepared(plan: LivePlan): void {
    if (this.latest.peek()) return;
    this.latest.value = { plan, workspace: this.workspace.peek(), prepared: true };
    this.showLatest();
  }

  showLatest(): void {
    this.shown.value = this.latest.value;
  }

  /** Plans until the plan has caught up with the workspace. Edits made meanwhile cost one more plan in all. */
  async replan(): Promise<void> {
    this.#behind = true;
    if (this.#running) return;
    this.busy.value = true;
    while (this.#behind) {
      this.#behind = false;
      await this.#planOnce(this.workspace.peek());
      // The graph asks for its view now. After another plan, the engine would have to make this one again to answer.
      await nextTask();
      if (!this.#behind) await this.#findFixes();
    }
    this.#running = undefined;
    this.busy.value = false;
  }

  #move({ workspace, overwritten }: Moved): void {
    const rollout = currentRollout(workspace);
    const conflict = `Your edits to the fix's own lines in ${overwritten.join(", ")} were dropped.`;
    batch(() => {
      this.#replace(workspace, overwritten.length > 0 ? conflict : undefined);
      this.fixMove.value = { file: rollout?.fix.stages[stageOf(rollout)]?.edits[0]?.filename };
    });
  }

  /** Waits until the plan has caught up with the workspace. It gives undefined if the engine gives no plan. */
  async #resultOfWorkspace(): Promise<Result | undefined> {
    const { promise, resolve } = Promise.withResolvers<Result | undefined>();
    const stop = effect(() => {
      const latest = this.latest.value;
      if (latest?.workspace === this.workspace.value) resolve(latest.plan.result);
      else if (!this.busy.value) resolve(undefined);
    });
    return promise.finally(stop);
  }

  #change(workspace: Workspace, change: Change): void {
    clearTimeout(this.#lateTimer);
    this.#lateTimer = setTimeout(() => (this.isLate.value = this.latest.peek()?.workspace !== workspace), lateAfterMs);
    if (this.shown.peek()?.prepared) this.shown.value = this.latest.value = undefined;
    this.workspace.value = workspace;
    this.#replaced ||= change === "replace" || change === "open";
    this.#onChange?.(workspace, change);
    const notStarted = this.engine.progress.peek() !== undefined;
    if (this.#running && (notStarted || performance.now() - this.#running.since > stopAfterMs))
      this.#running.stop.abort();
    void this.replan();
  }

  async #planOnce(workspace: Workspace): Promise<void> {
    const replaced = this.#replaced;
    this.#replaced = false;
    const opened = this.opened.peek();
    const stop = new AbortController();
    this.#running = { since: performance.now(), stop };
    try {
      const plan = await this.engine.plan(toRequest(workspace), this.#gatherer, stop.signal);
      if (opened !== this.opened.peek()) return;
      const shown = this.shown.peek();
      batch(() => {
        this.failure.value = undefined;
        this.latest.value = { plan, workspace };
        if (workspace === this.workspace.peek()) this.isLate.value = false;
        if (!shown || replaced || !breaks(shown.plan.result, plan.result)) this.showLatest();
      });
    } catch (error) {
      this.#replaced ||= replaced;
      if (!stop.signal.aborted) this.failure.value = describeFailure(error);
    }
  }

  /** A large plan is drawn before its fixes are verified. They wait until the plan has caught up with the edits. */
  async #findFixes(): Promise<void> {
    if (this.failure.peek()) return;
    const stop = new AbortController();
    this.#running = { since: performance.now(), stop };
    try {
      for (const planned of [this.latest.peek(), this.shown.peek()]) await planned?.plan.findFixes?.(stop.signal);
    } catch (error) {
      if (!stop.signal.aborted) this.failure.value = describeFailure(error);
    }
  }
}

/** Lists the errors in the input, but not those that a finding explains: such a result is worth drawing. */
export function inputErrors({ diagnostics, outcome }: Result): Diagnostic[] {
  return outcome === "error" ? diagnostics.filter(({ severity, finding }) => severity === "error" && !finding) : [];
}

/** Says whether an edit brought a kind of error that the result on screen does not have. */
function breaks(shown: Result, next: Result): boolean {
  const known = new Set(inputErrors(shown).map(({ id }) => id));
  return shown.steps.length > 0 && inputErrors(next).some(({ id }) => !known.has(id));
}

function describeFailure(error: unknown): string {
  if (!(error instanceof EngineError)) return `The plan failed: ${String(error)}`;
  if (error.code === "bad_request") return `This cannot be planned: ${error.message}`;
  if (error.code === "load") return `The engine did not load (${error.message}). Your text is kept.`;
  return `The engine stopped and was replaced (${error.message}). Your text is kept.`;
}
