import { EngineError } from "./error.js";
import { decodeReply, encodeCall, type RawCall, type RawReply, type Transport } from "./protocol.js";
import { filesOf, type SentFiles, withoutSameFiles } from "./same-files.js";
import type {
  Explanation,
  Format,
  Graph,
  Limits,
  Order,
  Playback,
  PlaybackOptions,
  Question,
  RepositoryResult,
  Request,
  Result,
  RootID,
  Schema,
  SchemaQuery,
  View,
  ViewOptions,
  Symbol as WireSymbol,
} from "./wire.js";

/** What a call is about: a request, or "real" or "safe" for that order of the kept result. */
export type Subject = Request | Order;

export interface CallOptions {
  /**
   * Keeps parsed files and the result, so that planning an edit is faster and later calls need no
   * request. What is kept is lost when a call fails with `limit`, `timeout` or `internal`, or is
   * aborted while it runs.
   */
  keep?: boolean;
  /** Picks one root of a request that has a `repository`. The call then works as it does on that root alone. */
  root?: RootID;
  /** Lifts the engine's own limits, for a request that you trust. The module still has at most 1 GiB of memory. */
  raisedLimits?: Limits;
  /** Drops the call if it is still waiting. In a worker it also stops a call that is running. */
  signal?: AbortSignal;
}

export interface RenderOptions extends CallOptions {
  /** Renders the plan (the default), its findings or its fixes. */
  op?: "plan" | "check" | "fix";
  /** Chooses what `dot` and `mermaid` show. */
  view?: ViewOptions;
  /** Allows terminal escapes in `text`. */
  color?: boolean;
  /** Gets each warning about the text, such as that Mermaid will refuse a diagram this large. */
  onWarning?(warning: string): void;
  /** Lists every assumption in `text` and `markdown`, and not only those that bear on the change. */
  allAssumptions?: boolean;
}

export interface Version {
  version: string;
  protocol: number;
  format_version: string;
}

/** The engine. Calls run one at a time, in the order they were made, and fail with EngineError. */
export class Planner {
  readonly #transport: Transport;
  #closed = false;
  /** Stands for the last call that had a request to keep. It gets `files` once the engine is known to have kept them. */
  #lastKept: { files?: SentFiles } = {};

  /** Use `load` or `loadInWorker`. */
  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Plans. Mistakes in the configuration, and exhausted limits, are diagnostics in the result. */
  async plan(subject: Subject, options: CallOptions = {}): Promise<Result> {
    return JSON.parse(await this.render(subject, "json", options));
  }

  /**
   * Plans and keeps, for an editor that draws first. If the fixes would take long to verify, the findings have none yet
   * and `fixesDeferred` is true. `plan("real")` then gives the result with them, and plans nothing else again.
   * Of the files, only those that differ from the last such call's are sent.
   */
  async planDeferringFixes(
    request: Request,
    { signal }: Pick<CallOptions, "signal"> = {},
  ): Promise<{ result: Result; fixesDeferred: boolean }> {
    const call = { op: "plan", request, keep: true, defer_fixes: true } as const;
    const [files, kept] = [filesOf(request), this.#lastKept.files];
    const replying = this.call({ ...call, ...(kept && withoutSameFiles(request, kept)) }, signal);
    const thisCall = this.#lastKept;
    let reply = await replying;
    // An instance that has replaced another has kept nothing.
    if (kept && reply.status === "bad_request") reply = await this.call(call, signal);
    else if (reply.status === "ok") thisCall.files = files;
    return { result: JSON.parse(resultText(reply)), fixesDeferred: reply.fixes_deferred === true };
  }

  /**
   * Plans the root modules in and below the request's `root`: every one, or with `before` those that the change reaches.
   * After a call with `keep`, `render` reports on them all, and any call with the option `root` is about one.
   */
  async planRepository(subject: Subject, options: Omit<CallOptions, "root"> = {}): Promise<RepositoryResult> {
    const request = typeof subject === "string" ? subject : { repository: {}, ...subject };
    return JSON.parse(await this.render(request, "json", options));
  }

  /** Drafts a `.plangraph.hcl` from the variables files among the request's files. */
  async draftSettings(request: Request, options: Pick<CallOptions, "signal"> = {}): Promise<string> {
    return okText(await this.call({ op: "init", request }, options.signal));
  }

  /** Plans, and gives the result as the command line prints it. */
  async render(subject: Subject, format: Format, options: RenderOptions = {}): Promise<string> {
    const { op = "plan", view = {}, color = false, allAssumptions: all_assumptions = false } = options;
    const call = { op, format, view, color, all_assumptions, ...about(subject, options) };
    const reply = await this.call(call, options.signal);
    for (const warning of reply.warnings ?? []) options.onWarning?.(warning);
    return resultText(reply);
  }

  /** Says why `a` changes or, with `b`, what orders the two. */
  why(subject: Subject, question: Question, options: CallOptions = {}): Promise<Explanation> {
    return this.#json({ op: "why", question, ...about(subject, options) }, options);
  }

  /** Gives the graph ready to draw. */
  view(subject: Subject, view: ViewOptions = {}, options: CallOptions = {}): Promise<View> {
    return this.#json({ op: "view", view, ...about(subject, options) }, options);
  }

  /** Gives a graph from a result, such as that of a fix's stage, ready to draw. It plans nothing. */
  viewGraph(graph: Graph, view: ViewOptions = {}, options: CallOptions = {}): Promise<View> {
    return this.#json({ op: "view-graph", graph, view }, options);
  }

  /** Runs the order in rounds, up to the first step that is expected to fail. */
  playback(subject: Subject, playback: PlaybackOptions = {}, options: CallOptions = {}): Promise<Playback> {
    return this.#json({ op: "playback", playback, ...about(subject, options) }, options);
  }

  /** Lists the names that the request's files declare. */
  symbols(request: Request, options: CallOptions = {}): Promise<WireSymbol[]> {
    return this.#json({ op: "symbols", ...about(request, options) }, options);
  }

  /** Lists providers, types or arguments, from the provider packs that a plan of the request would use. */
  schema(request: Request, schema: SchemaQuery = {}, options: CallOptions = {}): Promise<Schema> {
    return this.#json({ op: "schema", schema, ...about(request, options) }, options);
  }

  /** Gives configuration text in the canonical layout. */
  async format(text: string): Promise<string> {
    return okText(await this.call({ op: "format", text }));
  }

  version(): Promise<Version> {
    return this.#json({ op: "version" }, {});
  }

  /** Sends any call of the module's protocol, and gives the reply whatever its status. */
  async call(call: RawCall, signal?: AbortSignal): Promise<RawReply> {
    if (this.#closed) throw new EngineError("closed", "the engine is closed");
    if (call.request && call.keep) this.#lastKept = {};
    return decodeReply(await this.#transport.send(encodeCall(call), signal));
  }

  /** Frees the instance, and stops the worker if there is one. */
  close(): void {
    this.#closed = true;
    this.#transport.close();
  }

  async #json<T>(call: RawCall, { signal }: CallOptions): Promise<T> {
    return JSON.parse(okText(await this.call(call, signal)));
  }
}

function about(
  subject: Subject,
  { keep = false, root, raisedLimits: raised_limits = {} }: CallOptions,
): Partial<RawCall> {
  const call = typeof subject === "string" ? { order: subject, keep: true } : { request: subject, keep, raised_limits };
  return root ? { ...call, root: { path: root.path, environment: root.environment } } : call;
}

function bodyText(reply: RawReply): string {
  return new TextDecoder().decode(reply.body);
}

/** A plan that reached a limit has a body too, whose diagnostics say so. */
function resultText(reply: RawReply): string {
  return reply.status === "limit" && reply.body.length > 0 ? bodyText(reply) : okText(reply);
}

function okText(reply: RawReply): string {
  if (reply.status !== "ok") throw new EngineError(reply.status, reply.message ?? reply.status);
  return bodyText(reply);
}
