/** One moment of the engine's playback. */
import type { Order, Playback, Step } from "plangraph";

export type StepState = "running" | "done" | "failed";

export interface Frame {
  order: Order;
  /** The state of each step that has started, by id. */
  states: Map<string, StepState>;
  /** The ids of the steps that have not. */
  waiting: string[];
}

/** Gives the frame in which round `at` runs. One past the last round, all that ran is done. */
export function frameAt(order: Order, steps: Step[], { rounds, failed }: Playback, at: number): Frame {
  const byIndex = new Map<number, StepState>(
    rounds
      .slice(0, at)
      .flat()
      .map((index) => [index, "done"]),
  );
  for (const index of rounds[at] ?? []) byIndex.set(index, "running");
  if (at === rounds.length - 1) for (const index of failed) byIndex.set(index, "failed");

  const frame: Frame = { order, states: new Map(), waiting: [] };
  for (const [index, { id }] of steps.entries()) {
    const state = byIndex.get(index);
    if (state) frame.states.set(id, state);
    else frame.waiting.push(id);
  }
  return frame;
}
