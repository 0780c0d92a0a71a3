import type { RawCall } from "../protocol.js";
import type { Format, Operation } from "../wire.js";
import { Refusal } from "./response.js";

/** An oversized body is read to its end up to this size, so that the client gets an error response, not a reset. */
const MAX_DRAINED_BYTES = 64 << 20;

export interface Route {
  method: "GET" | "POST";
  /** Absent for a route that does not need the engine. */
  op?: Operation;
  parameters: readonly string[];
}

export const ROUTES = new Map<string, Route>([
  ["/healthz", { method: "GET", parameters: [] }],
  ["/v1/version", { method: "GET", op: "version", parameters: [] }],
  ["/v1/plan", { method: "POST", op: "plan", parameters: ["format", "focus", "collapse", "graph", "assumptions"] }],
  ["/v1/check", { method: "POST", op: "check", parameters: ["format", "assumptions"] }],
  ["/v1/why", { method: "POST", op: "why", parameters: ["format", "a", "b", "graph"] }],
]);

/** Turns a query into a call. The engine checks the values. */
export function callFor(op: Operation, parameters: readonly string[], query: URLSearchParams): RawCall {
  const unknown = [...query.keys()].sort().find((name) => !parameters.includes(name));
  if (unknown !== undefined) throw new Refusal("bad_request", `unknown query parameter ${JSON.stringify(unknown)}`);
  const graph = query.get("graph") || "apply";
  if (graph !== "apply" && graph !== "refresh") {
    throw new Refusal("bad_request", 'the query parameter "graph" must be apply or refresh');
  }
  const assumptions = query.get("assumptions");
  if (assumptions && assumptions !== "all") {
    throw new Refusal("bad_request", 'the query parameter "assumptions" must be all');
  }
  const refresh = graph === "refresh";
  const format = (query.get("format") || "json") as Format;
  if (op === "why") return { op, format, question: { a: query.get("a") ?? "", b: query.get("b") ?? "", refresh } };
  const view = { focus: query.get("focus") ?? "", collapse: query.getAll("collapse"), refresh };
  return { op, format, view, all_assumptions: assumptions === "all" };
}

/** Gives a body that is one JSON value, as written: parsing and printing it would round large numbers. */
export async function readJson(request: Request, limit: number): Promise<string> {
  const bytes = await readBytes(request, limit);
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    throw new Refusal("bad_request", "the body is not UTF-8");
  }
  try {
    JSON.parse(text);
  } catch (error) {
    throw new Refusal("bad_request", `the body is not JSON: ${(error as Error).message}`);
  }
  return text;
}

/** Reads and drops the body of a request that was refused unread. */
export async function drain(request: Request): Promise<void> {
  if (!request.bodyUsed) await readBytes(request, 0).catch(() => {});
}

async function readBytes(request: Request, limit: number): Promise<ArrayBuffer> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const isWanted = Number(request.headers.get("Content-Length")) <= limit;
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (isWanted && size <= limit) chunks.push(chunk);
    else if (size > MAX_DRAINED_BYTES) break;
  }
  if (size > limit || !isWanted) throw new Refusal("too_large", `the body is over the limit of ${limit} bytes`);
  return new Blob(chunks).arrayBuffer();
}
