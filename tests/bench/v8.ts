// Prints the cost of one warm plan in V8: `v8.ts MODULE REQUEST RUNS`.

import { readFile } from "node:fs/promises";
import { load, type Request } from "../../jsbridge/src/node.js";

const [module, requestFile, runs] = process.argv.slice(2);
if (!module || !requestFile || !runs) throw new Error("usage: v8.ts MODULE REQUEST RUNS");

const request: Request = JSON.parse(await readFile(requestFile, "utf8"));
const idle = process.memoryUsage().external;
const planner = await load(module);

async function plan(): Promise<number> {
  const start = process.cpuUsage();
  const reply = await planner.call({ op: "plan", request });
  const { user, system } = process.cpuUsage(start);
  if (reply.outcome !== "ok") throw new Error(`status ${reply.status}, outcome ${reply.outcome}`);
  return (user + system) * 1000;
}

// V8 optimises hot functions in the background, so warm up for some seconds of CPU, and not for a number of calls.
for (let spent = 0; spent < 4e9; ) spent += await plan();

let least = Number.POSITIVE_INFINITY;
for (let run = 0; run < Number(runs); run++) least = Math.min(least, await plan());

// The module's memory never shrinks, and is what remains outside the heap once the replies are collected.
globalThis.gc?.();
console.log(JSON.stringify({ CPU: least, Peak: process.memoryUsage().external - idle }));
