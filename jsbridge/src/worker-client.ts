import { asEngineError, EngineError } from "./error.js";
import { compile, type LoadOptions, type ModuleSource, packLoader } from "./load.js";
import { PackSupplier } from "./packs.js";
import { Planner } from "./planner.js";
import type { Bytes, Transport } from "./protocol.js";
import type { FromWorker, ToWorker } from "./worker-messages.js";

const DEFAULT_TIMEOUT_MS = 30_000;

export interface WorkerOptions extends LoadOptions {
  /** Starts a worker that runs `plangraph/worker`. It is called again for each replacement. */
  createWorker: () => Worker;
  /** How long one call may run, not counting its wait. The default is 30 seconds. */
  timeoutMs?: number;
}

/**
 * Loads the engine in a web worker. When the worker crashes or overruns, the running call fails,
 * and the calls after it go to a new worker. The module is fetched and compiled once.
 */
export async function loadInWorker(source: ModuleSource, options: WorkerOptions): Promise<Planner> {
  const module = await compile(source, options);
  const loader = packLoader(source, options);
  const transport = new WorkerTransport(module, options, loader !== undefined);
  return new Planner(loader ? new PackSupplier(transport, loader) : transport);
}

class WorkerTransport implements Transport {
  readonly #module: WebAssembly.Module;
  readonly #options: WorkerOptions;
  readonly #asksForPacks: boolean;
  #worker: Worker | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #running: PromiseSettlers | undefined;
  #closed = false;

  constructor(module: WebAssembly.Module, options: WorkerOptions, asksForPacks: boolean) {
    this.#module = module;
    this.#options = options;
    this.#asksForPacks = asksForPacks;
  }

  send(message: Bytes, signal?: AbortSignal): Promise<Bytes> {
    const reply = this.#last.then(() => this.#run(message, signal));
    this.#last = reply.catch(() => {});
    return reply;
  }

  close(): void {
    this.#closed = true;
    this.#stop(new EngineError("closed", "the engine is closed"));
  }

  async #run(call: Bytes, signal?: AbortSignal): Promise<Bytes> {
    if (this.#closed) throw new EngineError("closed", "the engine is closed");
    signal?.throwIfAborted();
    this.#worker ??= this.#start();
    this.#worker.postMessage({ call } satisfies ToWorker, [call.buffer]);

    const { timeoutMs = DEFAULT_TIMEOUT_MS } = this.#options;
    const overrun = () => this.#stop(new EngineError("timeout", `the call took more than ${timeoutMs / 1000} s`));
    const abort = () => this.#stop(signal?.reason);
    const timer = setTimeout(overrun, timeoutMs);
    signal?.addEventListener("abort", abort);
    try {
      return await new Promise((resolve, reject) => {
        this.#running = { resolve, reject };
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      this.#running = undefined;
    }
  }

  #start(): Worker {
    try {
      const worker = this.#options.createWorker();
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) =>
        "reply" in data
          ? this.#running?.resolve(data.reply)
          : this.#running?.reject(new EngineError(data.code, data.message));
      worker.onerror = ({ message = "its script did not load" }) =>
        this.#stop(new EngineError("internal", `the worker failed: ${message}`));
      worker.postMessage({
        module: this.#module,
        maxMemoryMiB: this.#options.maxMemoryMiB,
        asksForPacks: this.#asksForPacks,
      } satisfies ToWorker);
      return worker;
    } catch (error) {
      throw asEngineError(error, "internal", "cannot start the worker");
    }
  }

  /** Ends the worker, and fails the running call with `reason`. */
  #stop(reason: unknown): void {
    if (this.#worker) {
      this.#worker.onmessage = null;
      this.#worker.onerror = null;
      this.#worker.terminate();
      this.#worker = undefined;
    }
    this.#running?.reject(reason);
  }
}

interface PromiseSettlers {
  resolve(reply: Bytes): void;
  reject(reason: unknown): void;
}
