import assert from "node:assert/strict";
import { test } from "node:test";
import { settle } from "./settle.ts";
import { newWorkspace } from "./workspace.ts";

test("a typed value is written as HCL that means the same", () => {
  const written = {
    "eu-west-1": '"eu-west-1"',
    "3": "3",
    "1.10": '"1.10"',
    true: "true",
    "{ a = 1 }": "{ a = 1 }",
    "100%{x}": '"100%%{x}"',
  };
  for (const [typed, hcl] of Object.entries(written)) {
    assert.equal(
      settle(newWorkspace({ variables: "a = 1" }), { kind: "variable", name: "b" }, typed).variables,
      `a = 1\nb = ${hcl}\n`,
    );
  }
});

test("a data source's attribute joins the others, and broken JSON is not overwritten", () => {
  const input = { kind: "data", name: "data.t.n", attribute: "names" };
  const { data } = settle(newWorkspace({ data: '{"data.t.n": {"id": "x"}}' }), input, '["a"]');
  assert.deepEqual(JSON.parse(data), { "data.t.n": { id: "x", names: ["a"] } });
  assert.throws(() => settle(newWorkspace({ data: "{" }), input, "1"), /not a JSON object/);
});

test("a variable's new value takes the place of its old one, and of nothing else", () => {
  for (const old of [
    '"x"',
    '["broken',
    '[\n  "x",\n\n  "y",\n]',
    "{\n  b = {\n    c = 1\n  }\n}",
    "<<-EOT\nb = 2\n  EOT",
  ]) {
    const workspace = newWorkspace({ variables: `m = {\n  b = 1\n}\nb = ${old}\n# kept\nbb = 3\n` });
    const { variables } = settle(workspace, { kind: "variable", name: "b" }, "$&");
    assert.equal(variables, 'm = {\n  b = 1\n}\nb = "$&"\n# kept\nbb = 3\n');
  }
});

test("a file is named from the root module, and must be inside the workspace", () => {
  const workspace = newWorkspace({ root: "envs/prod", before: {} });
  const { after, before } = settle(workspace, { kind: "file", name: "../shared/key.pub" }, "key");
  assert.deepEqual([after, before], Array(2).fill({ "envs/shared/key.pub": "key" }));
  for (const name of ["../../../key.pub", "~/.ssh/key.pub", "/etc/hosts"])
    assert.throws(() => settle(workspace, { kind: "file", name }, ""), /outside the folder/);
});

test("a long number among the data source values is not rounded", () => {
  const set = (data: string) =>
    settle(newWorkspace({ data }), { kind: "data", name: "data.t.n", attribute: "id" }, "x");
  assert.throws(() => set('{"data.t.m": {"id": 12345678901234567890}}'), /long number/);
  assert.match(set('{"data.t.m": {"id": "a:12345678901234567890"}}').data, /a:12345678901234567890/);
});

test("a line inside a map or a heredoc is not taken for the variable, even without an indent", () => {
  for (const variables of ['tags = {\nname = "kept"\n}\n', 'text = <<EOT\nname = "kept"\nEOT\n']) {
    const once = settle(newWorkspace({ variables }), { kind: "variable", name: "name" }, "1");
    assert.equal(settle(once, { kind: "variable", name: "name" }, "2").variables, `${variables}name = 2\n`);
  }
});
