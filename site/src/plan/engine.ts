/** The page's one engine, in a worker, shared by every plan on the page. */
import { signal } from "@preact/signals";
import {
  EngineError,
  type Symbol as EngineSymbol,
  type Format,
  loadInWorker,
  type Order,
  type Planner,
  type RenderOptions,
  type Request,
  type Result,
} from "plangraph";
import { nextTask } from "../ui/next-task.ts";
import type { Gatherer } from "../workspace/gather.ts";
import type { Plan } from "./plan.ts";
import { startWorker } from "./worker.ts";

/** The engine counts its own steps, so this is only for a fault. It leaves a slow machine time for a very large plan. */
const timeoutMs = 120_000;

export interface LivePlan extends Plan {
  render(order: Order, format: Format, options: RenderOptions): Promise<string>;
  symbols(): Promise<EngineSymbol[]>;
}

export class Engine {
  /** How much of the module has arrived, from 0 to 1. Undefined when it is not loading. */
  readonly progress = signal<number | undefined>(undefined);
  readonly #site: URL;
  #planner: Promise<Planner> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** The request whose result the worker holds, for each order. */
  readonly #kept = new Map<Order, Request>();

  /** `site` is the URL of the site's top folder. */
  constructor(site: URL) {
    this.#site = site;
  }

  /** Starts the download, if it has not started. After a failure the next call tries again. */
  load(): Promise<Planner> {
    this.#planner ??= this.#download();
    return this.#planner;
  }

  /** Plans the part of a request that the gatherer keeps, again for as long as the engine reaches more of it. */
  async plan(whole: Request, gatherer: Gatherer, signal?: AbortSignal): Promise<LivePlan> {
    if (gatherer.hasYetToLearn(whole)) await this.#gather(whole, gatherer, signal);
    const request = gatherer.narrow(whole);
    const result = await this.#exclusively((planner) => this.#keep(planner, request, "real", signal));
    if (gatherer.learn(whole, result.needs)) return this.plan(whole, gatherer, signal);

    const about = <T>(order: Order, ask: (planner: Planner) => Promise<T>) =>
      this.#exclusively(async (planner) => {
        if (this.#kept.get(order) !== request) await this.#keep(planner, request, order);
        return ask(planner);
      });
    let safe: Promise<Result> | undefined;
    let symbols: Promise<EngineSymbol[]> | undefined;
    return {
      result,
      live: true,
      canToggle: () => true,
      inOrder: async (order) => {
        if (order === "real") return result;
        safe ??= this.#exclusively((planner) => this.#keep(planner, request, order));
        return safe;
      },
      view: (order, options) => about(order, (planner) => planner.view(order, options)),
      why: (order, question) => about(order, (planner) => planner.why(order, question)),
      render: (order, format, options) => about(order, (planner) => planner.render(order, format, options)),
      symbols: () => {
        symbols ??= this.#exclusively((planner) => {
          this.#kept.clear();
          return planner.symbols({ files: request.files ?? {}, root: request.root }, { keep: true });
        });
        return symbols;
      },
    };
  }

  format(text: string): Promise<string> {
    return this.#exclusively((planner) => planner.format(text));
  }

  async #download(): Promise<Planner> {
    this.progress.value = 0;
    try {
      return await loadInWorker(new URL(ASSETS.module, this.#site), {
        createWorker: () => startWorker(new URL(ASSETS.engineWorker, this.#site)),
        timeoutMs,
        onProgress: ({ loaded }) => {
          this.progress.value = Math.min(1, loaded / ASSETS.moduleBytes);
        },
      });
    } catch (error) {
      this.#planner = undefined;
      throw error;
    } finally {
      this.progress.value = undefined;
    }
  }

  /** Finds what a new workspace needs, through calls that stop as soon as they lack something. */
  #gather(whole: Request, gatherer: Gatherer, signal?: AbortSignal): Promise<void> {
    return this.#exclusively(async (planner) => {
      this.#kept.clear();
      for (let more = true; more; ) {
        const request = gatherer.narrow(whole);
        const reply = await planner.call({ op: "check", format: "text", request, keep: true, gather: true }, signal);
        more = gatherer.learn(whole, reply.needs ?? []);
      }
    });
  }

  async #keep(planner: Planner, request: Request, order: Order, signal?: AbortSignal): Promise<Result> {
    for (const [other, kept] of this.#kept) if (kept !== request) this.#kept.delete(other);
    const result = await planner.plan({ ...request, options: { ...request.options, order } }, { keep: true, signal });
    this.#kept.set(order, request);
    // Parsing a large result is one long task, and showing it is another.
    await nextTask();
    return result;
  }

  /** Runs several calls with none of another plan's between them. */
  #exclusively<T>(task: (planner: Planner) => Promise<T>): Promise<T> {
    const done = this.#queue.then(async () => task(await this.load()));
    this.#queue = done.catch((error: unknown) => {
      if (!(error instanceof EngineError && error.code === "bad_request")) this.#kept.clear();
    });
    return done;
  }
}
