import assert from "node:assert/strict";
import { test } from "node:test";
import type { Fix, Stage } from "plangraph";
import { atStage } from "./stages.ts";
import { newWorkspace } from "./workspace.ts";

const original = newWorkspace({ before: { "main.tf": "old" }, after: { "main.tf": "né" } });
const stage = (command: string, ...edits: Stage["edits"]): Stage => ({
  title: "",
  diff: "",
  commands: [command],
  edits,
});
const rollout = (...stages: Stage[]): Fix => ({ kind: "rollout", title: "", verified: true, stages });
const keep = { filename: "main.tf", start: 3, end: 3, text: " old" };
const twoApplies = rollout(stage("terraform apply", keep), stage("terraform apply"));

test("a later stage is planned against the one before it", () => {
  const sides = [0, 1].map((index) => atStage(original, twoApplies, index)).map((at) => [at?.before, at?.after]);
  assert.deepEqual(sides, [
    [{ "main.tf": "old" }, { "main.tf": "né old" }],
    [{ "main.tf": "né old" }, { "main.tf": "né" }],
  ]);
});

test("a later stage has no workspace beside a state, or after a partial apply", () => {
  assert.equal(atStage({ ...original, state: { name: "", content: "{}" } }, twoApplies, 1), undefined);
  assert.equal(atStage(original, rollout(stage("tofu apply -target=a.b", keep), stage("tofu apply")), 1), undefined);
});

test("an edit may create a file, but not change one that the workspace lacks", () => {
  const inOther = (end: number) => rollout(stage("terraform apply", { filename: "b.tf", start: 0, end, text: "b" }));
  assert.equal(atStage(original, inOther(0), 0)?.after["b.tf"], "b");
  assert.equal(atStage(original, inOther(1), 0), undefined);
});
