import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { createHandler } from "./cloudflare.js";
import { compile, load, type Request as PlanRequest, type Result } from "./index.js";

const module = await compile(await readFile(new URL("../../dist/plangraph.wasm", import.meta.url)));
const readPack = (name: string) => readFile(new URL(`../../engine/packs/data/${name}`, import.meta.url));

const request: PlanRequest = { files: { "main.tf": 'resource "random_pet" "a" { lenght = 2 }' } };
const usedPack = ({ diagnostics }: Result) => diagnostics.some(({ id }) => id === "schema-argument");
const lackedPack = ({ assumptions }: Result) => assumptions.some(({ kind }) => kind === "provider-release");

test("only the pack in use is loaded, and once, even for a new instance", async () => {
  const names: string[] = [];
  const packs = (name: string) => {
    names.push(name);
    return readPack(name);
  };
  const planner = await load(module, { packs, maxMemoryMiB: 48 });
  // The second call has no request, so it must wait until the first has been sent again.
  const results = await Promise.all([planner.plan(request, { keep: true }), planner.plan("safe")]);
  await assert.rejects(planner.format("#".repeat(30 << 20)), { code: "limit" });
  assert.deepEqual([...results, await planner.plan(request)].map(usedPack), [true, true, true]);
  assert.match(names.join(), /^hashicorp-random-[\d.]+pack$/);
});

test("a pack that is missing or damaged is left out, and the result says so", async () => {
  for (const packs of [() => readPack("absent"), async () => Buffer.from("<html>")]) {
    const result = await (await load(module, { packs })).plan(request);
    assert.deepEqual([usedPack(result), lackedPack(result)], [false, true]);
  }
});

test("a planner with no source of packs plans as with no_packs", async () => {
  const without = await (await load(module, { packs: readPack })).plan({ ...request, options: { no_packs: true } });
  assert.deepEqual(await (await load(module)).plan(request), without);
});

test("an abort does not wait for a pack", async () => {
  const controller = new AbortController();
  const packs = () => new Promise<never>(() => controller.abort());
  const planner = await load(module, { packs });
  await assert.rejects(planner.plan(request, { signal: controller.signal }), { name: "AbortError" });
  assert.equal(await planner.format("a=1"), "a = 1");
});

test("the Worker fails a request whose pack it cannot read, and tries again for the next", async () => {
  const handler = createHandler(module);
  const plan = (fetch: (url: string) => Promise<Response>) =>
    handler.fetch(
      new Request("http://127.0.0.1/v1/plan", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(request),
      }),
      { PLANGRAPH_ASSETS: { fetch } },
    );
  assert.equal((await plan(async () => new Response("", { status: 404 }))).status, 500);
  assert.equal((await plan(async () => new Response("<html>"))).status, 500);
  const response = await plan(async (url) => new Response(await readPack(url.replace(/.*\/packs\//, ""))));
  assert.ok(usedPack(await response.json()));
});
