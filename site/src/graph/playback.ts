/** Plays the engine's order in rounds, as if every step took equally long. */
import type { Graph, Link, Order } from "plangraph";

export type StepState = "running" | "done" | "failed";

/** One moment of a playback. A step that has no state has not started. */
export interface Frame {
  order: Order;
  states: Map<string, StepState>;
  waiting: string[];
}

type Pair = Pick<Link, "before" | "after">;

/** Counts what each id waits for, and frees it at the last. */
class Blockers {
  readonly #left = new Map<string, number>();

  /** Gives, for each `before`, the ids that wait for it. */
  add(pairs: Pair[]): Map<string, string[]> {
    const waiting = new Map<string, string[]>();
    for (const { before, after } of pairs) {
      this.#left.set(after, (this.#left.get(after) ?? 0) + 1);
      waiting.get(before)?.push(after) ?? waiting.set(before, [after]);
    }
    return waiting;
  }

  isFree(id: string): boolean {
    return !this.#left.get(id);
  }

  /** Takes one blocker from each id, and gives those that have none left. */
  lift(ids: string[] = []): string[] {
    return ids.filter((id) => this.#left.set(id, (this.#left.get(id) ?? 0) - 1).get(id) === 0);
  }
}

/**
 * Gives the steps of each round, up to the first round that holds a failing step.
 * Every race is lost: its `before` starts only once its `after` has, and a failing step starts as soon as it can.
 */
export function schedule(
  graph: Graph,
  parallelism: number,
  failing: ReadonlySet<string>,
  races: Pair[] = [],
): string[][] {
  const steps = new Set(graph.steps.map(({ id }) => id));
  const blockers = new Blockers();
  const onFinish = blockers.add(graph.edges);
  const onStart = blockers.add(races.map(({ before, after }) => ({ before: after, after: before })));

  const [ready, doomed]: [string[], string[]] = [[], []];
  const release = (ids: string[]) => {
    for (const id of ids) {
      if (steps.has(id)) (failing.has(id) ? doomed : ready).push(id);
      else for (const freed of blockers.lift(onFinish.get(id))) ids.push(freed);
    }
  };
  release([...graph.steps, ...graph.joins].map(({ id }) => id).filter((id) => blockers.isFree(id)));

  const rounds: string[][] = [];
  for (let started = 0; doomed.length > 0 || started < ready.length; ) {
    const round: string[] = [];
    while (round.length < parallelism && (doomed.length > 0 || started < ready.length)) {
      const id = doomed.shift() ?? (ready[started++] as string);
      round.push(id);
      release(blockers.lift(onStart.get(id)));
    }
    rounds.push(round);
    if (round.some((id) => failing.has(id))) return rounds;
    release(round.flatMap((id) => blockers.lift(onFinish.get(id))));
  }
  // Races that cannot all be lost hold each other up.
  return races.length > 0 && rounds.flat().length < steps.size ? schedule(graph, parallelism, failing) : rounds;
}

/** Gives the states while round `at` runs. One past the last round, everything is done. */
export function statesAt(rounds: string[][], at: number, failing: ReadonlySet<string>): Map<string, StepState> {
  const states = new Map<string, StepState>();
  for (const id of rounds.slice(0, at).flat()) states.set(id, "done");
  for (const id of rounds[at] ?? []) states.set(id, failing.has(id) ? "failed" : "running");
  return states;
}
