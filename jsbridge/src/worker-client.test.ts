import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compile, loadInWorker } from "./index.js";
import type { ToWorker } from "./worker-messages.js";

// These tests need a worker that misbehaves on request. tests/hosts runs the real one in Chromium.

const module = await compile(readFileSync(new URL("../../dist/plangraph.wasm", import.meta.url)));

/** Echoes the text of a call, unless that is "hang" or "crash". */
class FakeWorker {
  onmessage?: (event: unknown) => void;
  onerror?: (event: unknown) => void;
  terminated = false;

  postMessage(message: ToWorker): void {
    if (!("call" in message)) return;
    const { text } = JSON.parse(new TextDecoder().decode(message.call));
    const reply = new TextEncoder().encode(`{"status":"ok"}\n${text}`);
    if (text === "crash") setTimeout(() => this.onerror?.({ message: "boom" }));
    else if (text !== "hang") setTimeout(() => this.onmessage?.({ data: { reply } }));
  }

  terminate(): void {
    this.terminated = true;
  }
}

async function start(timeoutMs = 60_000) {
  const workers: FakeWorker[] = [];
  const createWorker = () => workers[workers.push(new FakeWorker()) - 1] as unknown as Worker;
  const planner = await loadInWorker(module, { createWorker, timeoutMs });
  return { planner, terminated: () => workers.map((worker) => worker.terminated) };
}

for (const [text, code] of [
  ["hang", "timeout"],
  ["crash", "internal"],
] as const) {
  test(`after a ${text}, waiting calls go to a new worker`, async () => {
    const { planner, terminated } = await start(200);
    const [first, failing, last] = [planner.format("one"), planner.format(text), planner.format("two")];
    await assert.rejects(failing, { code });
    assert.deepEqual([await first, await last], ["one", "two"]);
    assert.deepEqual(terminated(), [true, false]);
  });
}

test("an abort stops the running call, and drops a waiting one", async () => {
  const { planner, terminated } = await start();
  const controller = new AbortController();
  const calls = ["hang", "hang"].map((text) => planner.call({ op: "format", text }, controller.signal));
  setTimeout(() => controller.abort());
  await Promise.all(calls.map((call) => assert.rejects(call, { name: "AbortError" })));
  assert.equal(await planner.format("next"), "next");
  assert.deepEqual(terminated(), [true, false]);
});

test("closing fails every call, and starts no other worker", async () => {
  const { planner, terminated } = await start();
  const calls = [planner.format("hang"), planner.format("waiting")];
  setTimeout(() => planner.close());
  await Promise.all(calls.map((call) => assert.rejects(call, { code: "closed" })));
  assert.deepEqual(terminated(), [true]);
});
