import assert from "node:assert/strict";
import { test } from "node:test";
import type { View } from "plangraph";
import { enclosing, nodeFinder, parseSubject } from "./addresses.ts";

test("a step id is split, and an address with a space in its key is not", () => {
  assert.deepEqual(parseSubject("destroy a.b (deposed 00ff)"), { op: "destroy", address: "a.b" });
  assert.deepEqual(parseSubject('a.b["x y"]'), { address: 'a.b["x y"]' });
});

test("dots, brackets and quotes in a key do not make groups", () => {
  assert.deepEqual(enclosing('t.n["a.b[\\".c"]'), ['t.n["a.b[\\".c"]', "t", "t.n"]);
});

test("a step, a resource and a module each find their nodes", () => {
  const view: View = {
    nodes: [
      { id: "1", label: "m", collapsed: "module.m", counts: { destroy: 2 }, wave: 0 },
      { id: "2", label: "m", collapsed: "module.m", counts: { create: 2 }, wave: 1 },
      { id: "create module.mm.t.n[0]", label: "", counts: { create: 1 }, wave: 0 },
    ],
    groups: [],
    links: [],
  };
  const find = (subject: string) => nodeFinder(view)(subject).map(({ id }) => id);
  assert.deepEqual(find('create module.m["k"].t.n'), ["2"]);
  assert.deepEqual(find("module.m.t.n"), ["1", "2"]);
  assert.deepEqual(find("module.mm.t.n"), ["create module.mm.t.n[0]"]);
  assert.deepEqual(find("t.n"), []);
});
