import assert from "node:assert/strict";
import { test } from "node:test";
import type { Fix } from "plangraph";
import { startRollout } from "../workspace/rollout.ts";
import { newWorkspace, withDocument, withFile } from "../workspace/workspace.ts";
import { caveatOf } from "./caveat.ts";

const given = { name: "given.json", content: "{}" };

test("a plan gives no all-clear for files that were edited after it", () => {
  const planned = newWorkspace({ after: { "main.tf": "" }, plan: given });
  const edited = withFile(planned, "after", "main.tf", "locals {}");
  const caveats = [planned, edited, withDocument(edited, "plan", given)].map((each) => caveatOf(each));
  assert.deepEqual(caveats, [
    undefined,
    "the plan is older than your edits",
    "the changes are those of given.json, which may be older than the files",
  ]);
});

test("what a link left out counts until the reader has supplied all of it", () => {
  const withState = withDocument(newWorkspace({ leftOut: ["the state", "prod.tfvars"] }), "state", given);
  assert.equal(caveatOf(withState), "some inputs were left out");
  const supplied = withFile(withState, "after", "prod.tfvars", "");
  assert.equal(caveatOf(supplied), "prod.tfvars is not used");
  assert.equal(caveatOf({ ...supplied, variableFiles: ["prod.tfvars"] }), undefined);
});

test("what was unseen before a rollout counts in its stages", () => {
  const fix: Fix = { kind: "rollout", title: "", verified: true, stages: [] };
  const caveats = [0, 1].map((unseen) => caveatOf(startRollout(newWorkspace({}), fix, unseen)));
  assert.deepEqual(caveats, [undefined, "not all of this rollout could be checked"]);
});
