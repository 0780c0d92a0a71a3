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

test("a module's folder is given from the root module", () => {
  const { options } = settle(newWorkspace({ root: "envs/prod" }), { kind: "module", name: "a/b/c" }, "vendor/c");
  assert.deepEqual(options.modules, { "a/b/c": "../../vendor/c" });
});
