import assert from "node:assert/strict";
import { test } from "node:test";
import type { Step } from "plangraph";
import { frameAt } from "./frame.ts";

test("a frame has what is done, running, failed and waiting", () => {
  const steps: Step[] = ["a", "b", "c", "d"].map((id) => ({ id, op: "create", address: id, wave: 0 }));
  const playback = { rounds: [[0], [1, 2]], failed: [2] };
  assert.deepEqual(Object.fromEntries(frameAt("real", steps, playback, 0).states), { a: "running" });
  const { states, waiting } = frameAt("real", steps, playback, 1);
  assert.deepEqual(Object.fromEntries(states), { a: "done", b: "running", c: "failed" });
  assert.deepEqual(waiting, ["d"]);
});
