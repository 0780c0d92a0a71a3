import type { ErrorCode } from "./error.js";
import type { Bytes } from "./protocol.js";

/** To the worker: the module first, then one call at a time. */
export type ToWorker =
  { module: WebAssembly.Module; maxMemoryMiB: number | undefined; asksForPacks: boolean } | { call: Bytes };

/** From the worker: one for each call. */
export type FromWorker = { reply: Bytes } | { code: ErrorCode; message: string };
