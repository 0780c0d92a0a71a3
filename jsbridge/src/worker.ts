// The script of the worker that `loadInWorker` talks to.

import { asEngineError } from "./error.js";
import { Reactor } from "./reactor.js";
import type { FromWorker, ToWorker } from "./worker-messages.js";

let reactor: Reactor;

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    reactor = new Reactor(data.module, data.maxMemoryMiB, data.asksForPacks);
    return;
  }
  try {
    const reply = reactor.sendSync(data.call);
    postMessage({ reply } satisfies FromWorker, { transfer: [reply.buffer] });
  } catch (error) {
    const { code, message } = asEngineError(error, "internal", "the engine stopped");
    postMessage({ code, message } satisfies FromWorker);
  }
});
