/** Keeps a plan up to date with a workspace that is being edited. */
import { batch, computed, signal } from "@preact/signals";
import { type Diagnostic, EngineError, type Fix, type Result } from "plangraph";
import { Gatherer } from "../workspace/gather.ts";
import { toRequest } from "../workspace/request.ts";
import { atStage } from "../workspace/stages.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Engine, LivePlan } from "./engine.ts";
import { isReportedByFinding } from "./verdict.ts";

/** An edit stops a plan that has run this long. A shorter one may finish, because stopping means a new worker. */
const stopAfterMs = 3000;

export interface Planned {
  plan: LivePlan;
  /** What was planned. The plan's ranges and edits are about this text. */
  workspace: Workspace;
}

export interface AppliedFix {
  fix: Fix;
  stage: number;
  /** The workspace that the fix was made for, and the one that the stage gave. */
  original: Workspace;
  edited: Workspace;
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
  /** Counts the workspaces opened, as opposed to edits of one. */
  readonly opened = signal(0);
  readonly #applied = signal<AppliedFix | undefined>(undefined);
  /** The fix that can still be undone without losing a later edit. */
  readonly applied = computed(() =>
    this.#applied.value?.edited === this.workspace.value ? this.#applied.value : undefined,
  );
  #gatherer = new Gatherer();
  #behind = false;
  #running: { since: number; stop: AbortController } | undefined;

  constructor(engine: Engine, workspace: Workspace) {
    this.engine = engine;
    this.workspace = signal(workspace);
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
      this.edit(workspace);
    });
  }

  edit(workspace: Workspace): void {
    this.workspace.value = workspace;
    const notStarted = this.engine.progress.peek() !== undefined;
    if (this.#running && (notStarted || performance.now() - this.#running.since > stopAfterMs))
      this.#running.stop.abort();
    void this.replan();
  }

  /** Opens one stage of a fix that was offered for `original`. */
  applyStage(fix: Fix, stage: number, original: Workspace): void {
    const edited = atStage(original, fix, stage);
    if (!edited) return;
    batch(() => {
      this.#applied.value = { fix, stage, original, edited };
      this.edit(edited);
    });
  }

  undoFix(): void {
    const applied = this.applied.value;
    if (applied) this.edit(applied.original);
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
    }
    this.#running = undefined;
    this.busy.value = false;
  }

  async #planOnce(workspace: Workspace): Promise<void> {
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
        if (!shown || !breaks(shown.plan.result, plan.result)) this.showLatest();
      });
    } catch (error) {
      if (!stop.signal.aborted) this.failure.value = describeFailure(error);
    }
  }
}

/** Lists the errors in the input, but not those that a finding explains: such a result is worth drawing. */
export function inputErrors({ diagnostics, findings, outcome }: Result): Diagnostic[] {
  if (outcome !== "error") return [];
  return diagnostics.filter(
    (diagnostic) => diagnostic.severity === "error" && !isReportedByFinding(diagnostic, findings),
  );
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
