import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { readDocs } from "./docs.ts";
import { filesBelow, repositoryDir, siteDir } from "./paths.ts";

const { docs, assets } = readDocs();
const names = [...docs.map(({ name }) => name), ...assets.map((path) => posix.basename(path))];
const anchors = docs.flatMap(({ name, html }) =>
  [...html.matchAll(/<\w+ id="([^"]+)"/g)].map(([, id]) => `${name}#${id}`),
);
const addresses = new Set([...names, ...anchors]);

test("every address of the release still works", () => {
  const released = readFileSync(join(siteDir, "build/testdata/released-addresses.txt"), "utf8").trim().split("\n");
  assert.deepEqual(
    released.filter((address) => !addresses.has(address)),
    [],
  );
});

test("every page is listed in its section's README", () => {
  const unlisted = filesBelow(join(repositoryDir, "docs")).filter(
    (file) => file.endsWith(".md") && !docs.some(({ path }) => path === `docs/${file}`),
  );
  assert.deepEqual(unlisted, []);
});

test("no two files are published under one name", () => {
  assert.deepEqual(
    names.filter((name, index) => names.indexOf(name) !== index),
    [],
  );
});

test("every link arrives, on the site", () => {
  const broken = docs.flatMap(({ name, html }) =>
    [...html.matchAll(/<a href="([^":]+)"/g)]
      .filter(([, href = ""]) => !addresses.has(href.startsWith("#") ? name + href : href))
      .map(([, href]) => `${name}: ${href}`),
  );
  assert.deepEqual(broken, []);
});

test("every link arrives, in the repository", () => {
  const broken = docs.flatMap(({ path, markdown }) =>
    [...markdown.matchAll(/\]\(([\w./-]+)[#)]/g)]
      .filter(([, file = ""]) => !existsSync(join(repositoryDir, posix.dirname(path), file)))
      .map(([, file]) => `${path}: ${file}`),
  );
  assert.deepEqual(broken, []);
});
