import assert from "node:assert/strict";
import { test } from "node:test";
import type { Graph } from "plangraph";
import { schedule, statesAt } from "./playback.ts";
import { stageView } from "./stage-view.ts";

/** a and b come before c and d, through two joins. e is free. */
const graph: Graph = {
  steps: ["a", "b", "e", "c", "d"].map((id) => ({ id, op: "create", address: id, wave: 0 })),
  joins: ["J", "K"].map((id) => ({ id, label: id })),
  edges: ["aJ", "bJ", "JK", "Kc", "Kd"].map((text) => ({
    before: text.charAt(0),
    after: text.charAt(1),
    reason: { rule: "reference", text },
  })),
  critical_path: [],
};

const played = (parallelism: number, failing: string[] = []) =>
  schedule(graph, parallelism, new Set(failing)).map((round) => round.join(""));

test("rounds keep to the order and the parallelism, and joins take no time", () => {
  assert.deepEqual(played(10), ["abe", "cd"]);
  assert.deepEqual(played(2), ["ab", "ec", "d"]);
  assert.deepEqual(played(1), ["a", "b", "e", "c", "d"]);
});

test("a failing step starts as soon as it may, and ends the run", () => {
  assert.deepEqual(played(1, ["d"]), ["a", "b", "d"]);
  assert.deepEqual(played(2, ["e"]), ["ea"]);
});

test("a race is lost, whichever of its two steps then fails", () => {
  const raced = (parallelism: number, failing: string, ...races: string[]) =>
    schedule(
      graph,
      parallelism,
      new Set(failing),
      races.map((text) => ({ before: text.charAt(0), after: text.charAt(1) })),
    ).map((round) => round.join(""));
  assert.deepEqual(raced(10, "c", "ec"), ["ab", "cde"]);
  assert.deepEqual(raced(1, "e", "eb"), ["a", "b", "e"]);
  assert.deepEqual(raced(1, "ae", "ae", "ea"), ["a"]);
});

test("a frame has what is done, running and failed", () => {
  const states = statesAt([["a"], ["b", "c"], ["d"]], 1, new Set(["c"]));
  assert.deepEqual(Object.fromEntries(states), { a: "done", b: "running", c: "failed" });
});

test("a stage's view follows edges through joins, and keeps their reasons", () => {
  const links = stageView(graph).links.map(
    ({ before, after, reasons }) => `${before}${after}: ${reasons.map(({ text }) => text)}`,
  );
  assert.deepEqual(links, ["ac: Kc,JK,aJ", "ad: Kd,JK,aJ", "bc: Kc,JK,bJ", "bd: Kd,JK,bJ"]);
});
