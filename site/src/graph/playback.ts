/** Plays the engine's order in rounds, as if every step took equally long. */
import type { Graph, Order } from "plangraph";

export type StepState = "running" | "done" | "failed";

/** One moment of a playback. A step that has no state has not started. */
export interface Frame {
  order: Order;
  states: Map<string, StepState>;
  waiting: string[];
}

/**
 * Gives the steps of each round, up to the first round that holds a failing step.
 * Among the steps that are ready, failing ones start first: that is the race being lost.
 */
export function schedule(graph: Graph, parallelism: number, failing: ReadonlySet<string>): string[][] {
  const steps = new Set(graph.steps.map(({ id }) => id));
  const blockers = new Map([...graph.steps, ...graph.joins].map(({ id }) => [id, 0]));
  const next = new Map<string, string[]>();
  for (const { before, after } of graph.edges) {
    blockers.set(after, (blockers.get(after) ?? 0) + 1);
    next.get(before)?.push(after) ?? next.set(before, [after]);
  }

  const [ready, doomed]: [string[], string[]] = [[], []];
  const release = (ids: string[]) => {
    for (const id of ids) {
      if (steps.has(id)) (failing.has(id) ? doomed : ready).push(id);
      else finish(id, ids);
    }
  };
  const finish = (id: string, freed: string[]) => {
    for (const after of next.get(id) ?? []) {
      const left = (blockers.get(after) ?? 0) - 1;
      blockers.set(after, left);
      if (left === 0) freed.push(after);
    }
  };
  release([...blockers].filter(([, count]) => count === 0).map(([id]) => id));

  const rounds: string[][] = [];
  for (let started = 0; doomed.length > 0 || started < ready.length; ) {
    const round = [...doomed, ...ready.slice(started, started + parallelism)].slice(0, parallelism);
    rounds.push(round);
    if (doomed.length > 0) break;
    started += round.length;
    const freed: string[] = [];
    for (const id of round) finish(id, freed);
    release(freed);
  }
  return rounds;
}

/** Gives the states while round `at` runs. One past the last round, everything is done. */
export function statesAt(rounds: string[][], at: number, failing: ReadonlySet<string>): Map<string, StepState> {
  const states = new Map<string, StepState>();
  for (const id of rounds.slice(0, at).flat()) states.set(id, "done");
  for (const id of rounds[at] ?? []) states.set(id, failing.has(id) ? "failed" : "running");
  return states;
}
