import { asEngineError, EngineError } from "./error.js";
import { type PackLoader, type PackSource, PackSupplier } from "./packs.js";
import { Planner } from "./planner.js";
import { Reactor } from "./reactor.js";

const PACK_TIMEOUT_MS = 60_000;

/** plangraph.wasm: its URL, a response for it, its bytes, or the compiled module. */
export type ModuleSource = string | URL | Response | PromiseLike<Response> | BufferSource | WebAssembly.Module;

export interface Progress {
  /** Bytes received so far, after any decompression. */
  loaded: number;
  /** Absent when the server compresses the module or does not give its length. */
  total?: number;
}

export interface LoadOptions {
  onProgress?: (progress: Progress) => void;
  /** Fails a call with `limit` when the instance grows past this. The module's own maximum is 1024. */
  maxMemoryMiB?: number;
  /** The default is the folder `packs/` beside a module that is given by its HTTP URL, and otherwise none. */
  packs?: PackSource;
}

/** Loads the engine on this thread, which each call then blocks. Pages should use `loadInWorker`. */
export async function load(source: ModuleSource, options: LoadOptions = {}): Promise<Planner> {
  const module = await compile(source, options);
  const loader = packLoader(source, options);
  const reactor = new Reactor(module, options.maxMemoryMiB, loader !== undefined);
  return new Planner(loader ? new PackSupplier(reactor, loader) : reactor);
}

/** Gives the function that loads provider packs, or undefined when there are to be none. */
export function packLoader(source: ModuleSource, { packs = packsBeside(source) }: LoadOptions): PackLoader | undefined {
  if (packs === false) return undefined;
  if (typeof packs === "function") return packs;
  return async (name) => {
    const url = `${String(packs).replace(/\/$/, "")}/${name}`;
    // A pack may change between releases of plangraph and keep its name, so a cached copy is checked first.
    const response = await fetch(url, { cache: "no-cache", signal: AbortSignal.timeout(PACK_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`HTTP ${response.status} from ${url}`);
    return response.arrayBuffer();
  };
}

function packsBeside(source: ModuleSource): URL | false {
  if (typeof source !== "string" && !(source instanceof URL)) return false;
  // A Request resolves a relative URL as fetch does.
  const { url } = new Request(source);
  return /^https?:/.test(url) && new URL("packs/", url);
}

/** Fetches and compiles the module, for several engines to share. */
export async function compile(
  source: ModuleSource,
  { onProgress }: Pick<LoadOptions, "onProgress"> = {},
): Promise<WebAssembly.Module> {
  try {
    const found = await (typeof source === "string" || source instanceof URL ? fetch(source) : source);
    const module = await (found instanceof Response
      ? compileResponse(found, onProgress)
      : found instanceof WebAssembly.Module
        ? found
        : WebAssembly.compile(found));
    if (!WebAssembly.Module.exports(module).some(({ name }) => name === "plangraph_call")) {
      throw new Error("it is some other WebAssembly module");
    }
    return module;
  } catch (error) {
    throw asEngineError(error, "load", "cannot load the plangraph module");
  }
}

function compileResponse(response: Response, onProgress: LoadOptions["onProgress"]): Promise<WebAssembly.Module> {
  if (!response.ok || !response.body) {
    throw new EngineError("load", `cannot load the plangraph module: HTTP ${response.status} from ${response.url}`);
  }
  const length = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      loaded += chunk.length;
      onProgress?.(loaded <= length ? { loaded, total: length } : { loaded });
      controller.enqueue(chunk);
    },
  });
  // Setting the type here also makes servers that do not know .wasm work.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}
