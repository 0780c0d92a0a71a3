import assert from "node:assert/strict";
import { test } from "node:test";
import type { Request } from "plangraph";
import { Gatherer } from "./gather.ts";

const files = {
  "prod/main.tf": "",
  "prod/terraform.tfvars": "",
  "prod/README.md": "",
  "prod/.terraform/modules/modules.json": "",
  "modules/app/main.tf": "",
  "modules/app/pages/home.txt": "",
  "modules/app/examples/main.tf": "",
};
const whole: Request = { files, before: files, root: "prod" };
const inRoot = ["prod/main.tf", "prod/terraform.tfvars", "prod/.terraform/modules/modules.json"];

test("a request starts with the root module's own files", () => {
  assert.deepEqual(Object.keys(new Gatherer().narrow(whole).files ?? {}), inRoot);
});

test("a need adds its files to its own side, once", () => {
  const gatherer = new Gatherer();
  const needs = [
    { kind: "module", path: "modules/app" },
    { kind: "file", path: "prod/README.md", side: "before" },
  ] as const;
  assert.equal(gatherer.learn(whole, [...needs]), true);
  assert.equal(gatherer.learn(whole, [...needs]), false);
  const { files, before } = gatherer.narrow(whole);
  assert.deepEqual(new Set(Object.keys(files ?? {})), new Set([...inRoot, "modules/app/main.tf"]));
  assert.deepEqual(new Set(Object.keys(before ?? {})), new Set([...inRoot, "prod/README.md"]));
});

test("a need that cannot be met asks for no second plan", () => {
  assert.equal(new Gatherer().learn(whole, [{ kind: "module", path: "modules/gone" }]), false);
});

test("a listing follows later edits", () => {
  const gatherer = new Gatherer();
  gatherer.learn(whole, [{ kind: "listing", path: "modules/app/pages", pattern: "*" }]);
  const { answers } = gatherer.narrow({ ...whole, files: { ...files, "modules/app/pages/new.txt": "" } });
  assert.deepEqual(answers?.[0]?.entries, ["home.txt", "new.txt"]);
});
