import assert from "node:assert/strict";
import { test } from "node:test";
import type { Fix, Stage } from "plangraph";
import { place } from "./place.ts";
import { appliedSoFar, atStage, beforeFix, canApply, startRollout, withoutRollouts } from "./rollout.ts";
import { newWorkspace, type Workspace, withFile } from "./workspace.ts";

const original = newWorkspace({ before: { "main.tf": "old\n" }, after: { "main.tf": "né\nend\n" } });
const stage = (flags: Stage["flags"], ...edits: Stage["edits"]): Stage => ({
  title: "",
  diff: "",
  commands: [],
  flags,
  edits,
});
const rollout = (...stages: Stage[]): Fix => ({ kind: "rollout", title: "", verified: true, stages });
const keep = { filename: "main.tf", start: 4, end: 4, text: "old\n" };
const twoApplies = rollout(stage({ targets: ["a.b"] }, keep), stage({ skip_refresh: true }));
const first = startRollout(original, twoApplies, 0);
const typed = (workspace: Workspace, text: string) => withFile(workspace, "after", "main.tf", text);

test("a later stage is planned after the earlier ones, each with its own flags", () => {
  const { workspace } = atStage(first, 1);
  assert.deepEqual(workspace.after, original.after);
  assert.deepEqual(appliedSoFar(workspace), {
    before: original.before,
    rollout: {
      applied: [{ files: { "main.tf": "né\nold\nend\n" }, flags: { targets: ["a.b"] } }],
      flags: { skip_refresh: true },
    },
  });
  assert.deepEqual(atStage(workspace, beforeFix).workspace, original);
});

test("an edit is carried to the other stages, unless a stage changes its lines", () => {
  const carried = atStage(typed(first, "mine\nné\nold\nend\nmore\n"), 1);
  assert.deepEqual([carried.workspace.after, carried.overwritten], [{ "main.tf": "mine\nné\nend\nmore\n" }, []]);
  assert.deepEqual(withoutRollouts(carried.workspace).after, carried.workspace.after);
  const dropped = atStage(typed(first, "né\nolder\nend\nmore\n"), 1);
  assert.deepEqual([dropped.workspace.after, dropped.overwritten], [{ "main.tf": "né\nend\nmore\n" }, ["main.tf"]]);
});

test("a second rollout starts only at the last stage of the first, and goes on from it", () => {
  assert.equal(canApply(first, twoApplies), false);
  const last = atStage(first, 1).workspace;
  assert.equal(canApply(last, twoApplies), true);
  const { workspace } = atStage(startRollout(last, twoApplies, 0), 1);
  const { before, rollout } = appliedSoFar(workspace);
  assert.deepEqual([before, rollout?.applied?.length], [original.before, 2]);
  assert.deepEqual(withoutRollouts(workspace), original);
});

test("an edit may create a file, but not change one that the workspace lacks", () => {
  const inOther = (end: number) => rollout(stage({}, { filename: "b.tf", start: 0, end, text: "b" }));
  const started = startRollout(original, inOther(0), 0);
  assert.equal(started.after["b.tf"], "b");
  assert.deepEqual(withoutRollouts(started), original);
  assert.equal(canApply(original, inOther(1)), false);
});

test("a plan that is opened during a rollout ends it, so that its changes are the ones shown", () => {
  const attachment = { name: "plan.json", content: "{}" };
  const workspace = place(
    atStage(first, 1).workspace,
    { loose: {}, documents: [{ kind: "plan", attachment }] },
    "after",
  );
  assert.deepEqual(workspace, { ...original, plan: attachment });
});
