// The entry point for Node.

import { readFile } from "node:fs/promises";
import { asEngineError } from "./error.js";
import { load as loadModule } from "./load.js";
import type { Planner } from "./planner.js";

export * from "./api.js";

export interface LoadOptions {
  /** Fails a call with `limit` when the instance grows past this. The module's own maximum is 1024. */
  maxMemoryMiB?: number;
}

/**
 * Loads the engine on this thread, which each call then blocks.
 * `path` is a plangraph.wasm; the default is the one in this package.
 */
export async function load(
  path: string | URL = new URL("../plangraph.wasm", import.meta.url),
  options: LoadOptions = {},
): Promise<Planner> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw asEngineError(error, "load", "cannot load the plangraph module");
  });
  return loadModule(bytes, options);
}
