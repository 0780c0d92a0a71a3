import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { onlyWhatIsRead, pack, unpack, withView } from "./share.ts";
import { newWorkspace } from "./workspace.ts";

const link = (json: string) => `#v1=${deflateSync(json).toString("base64url")}`;

test("a link made in format 1 opens", async () => {
  const stored = readFileSync(new URL("../../tests/testdata/link-v1.txt", import.meta.url), "utf8").trim();
  assert.deepEqual(await unpack(stored), {
    workspace: newWorkspace({
      after: { "main.tf": "# é" },
      before: {},
      options: { engine: "opentofu", destroy: true },
    }),
    leftOut: ["variable values"],
  });
});

test("only configuration goes into a link, from either side", async () => {
  const files = {
    "main.tf": "",
    "a.auto.tfvars.json": "secret",
    "terraform.tfstate.backup": "secret",
    "key.pem": "secret",
  };
  const document = { name: "secret", content: "secret" };
  const { fragment, leftOut } = pack(
    newWorkspace({ after: files, before: files, state: document, plan: document, variables: "secret", data: "secret" }),
  );
  assert.doesNotMatch(JSON.stringify(await unpack(fragment)), /secret/);
  assert.equal(leftOut.length, 10);
});

test("a link that is cut, of the wrong shape, too large or too new is refused", async () => {
  const { fragment } = pack(newWorkspace({ after: { "main.tf": "locals {}" } }));
  await assert.rejects(unpack(fragment.slice(0, -8)), /damaged/);
  await assert.rejects(unpack(link('{"workspace": {"after": {"a": 1}}, "leftOut": []}')), /damaged/);
  await assert.rejects(unpack(link(`{"workspace": {}, "leftOut": []}${" ".repeat(9 << 20)}`)), /limit of 8 MB/);
  await assert.rejects(unpack("#v2=abc"), /newer plangraph/);
  assert.equal(await unpack("#heading"), undefined);
});

test("a link that could not be opened is not made", () => {
  assert.throws(() => pack(newWorkspace({ after: { "main.tf": " ".repeat(9 << 20) } })), /too large/);
});

test("a link cannot bring a rollout, a state or the name of an example", async () => {
  const rollouts = [{ fix: { stages: [{ commands: ["planted"] }] }, start: {}, befores: [], unseen: 0 }];
  const workspace = { rollouts, state: { name: "planted", content: "" }, example: "planted" };
  assert.doesNotMatch(JSON.stringify(await unpack(link(JSON.stringify({ workspace, leftOut: [] })))), /planted/);
});

test("a view names no instance key when values are left out", () => {
  const view = new URLSearchParams({ order: "safe", select: 'create a.b["key"]' });
  const share = { fragment: "#v1=x", files: [], leftOut: [] };
  assert.match(withView(share, view).fragment, /key/);
  assert.equal(withView({ ...share, leftOut: ["the state"] }, view).fragment, "#v1=x&order=safe");
});

test("a link says so if a folder's listing would be shorter in it", () => {
  const workspace = newWorkspace({ after: { "main.tf": "", "pages/home.txt": "" } });
  const read = {
    files: { "main.tf": "" },
    answers: [{ kind: "listing" as const, path: "pages", entries: ["home.txt"] }],
  };
  assert.deepEqual(pack(onlyWhatIsRead(workspace, read)).leftOut, ["the list of files in pages"]);
});
