import assert from "node:assert/strict";
import { test } from "node:test";
import { queryAround } from "./schema.ts";

test("the blocks around a half-typed name choose its schema", () => {
  const found = {
    'resource "a_b" "c" {\n|\nx = "y"\n}': "resource a_b",
    'data "a_b" "c" {\nx {\ny {\n|\n}\n}\n}': "data a_b x.y",
    'resource "a_b" "c" {\ndynamic "x" {\ncontent {\n|\n}\n}\n}': "resource a_b x",
    'resource "a_b" "c" {\n|\nprovider = a-beta.west\n}': "resource a_b a-beta",
    'resource "a_b" "c" {\ndynamic "x" {\n|\n}\n}': undefined,
    'resource "a_b" "c" {\ntags = {\n|\n}\n}': undefined,
    'resource "a_b" "c" {\nx = <<END\n|\nEND\n}': undefined,
    'resource "a_b" "c" {}\n|\n': undefined,
    'module "c" {\n|\n}': undefined,
  };
  for (const [text, want] of Object.entries(found)) {
    const from = text.indexOf("|");
    const query = queryAround(text.replace("|", "na"), from, from + 2);
    const got = query && [query.data ? "data" : "resource", query.type, query.path, query.provider];
    assert.equal(got?.filter(Boolean).join(" "), want, text);
  }
});
