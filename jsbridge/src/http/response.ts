import { type Bytes, join, sizeOf } from "../protocol.js";
import type { Reply } from "../wire.js";

/** Gives the status of the gate in any format. */
export const GATE_HEADER = "Plangraph-Gate";
const JSON_TYPE = "application/json";
const MAX_COPIED_BYTES = 1 << 20;

const STATUSES = {
  bad_request: 400,
  unauthorized: 401,
  not_found: 404,
  method_not_allowed: 405,
  too_large: 413,
  limit: 422,
  internal: 500,
};

/** An error response: its HTTP status, and the cause to put in its body. */
export class Refusal extends Error {
  readonly code: keyof typeof STATUSES;
  readonly headers: Record<string, string>;

  constructor(code: keyof typeof STATUSES, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.code = code;
    this.headers = headers;
  }

  /** Makes the response. If the pieces of a JSON object are given, its members are written beside "error". */
  response([first, ...rest]: Bytes[] = []): Response {
    const head = `{"error":${JSON.stringify({ code: this.code, message: this.message })}`;
    const body = first ? bodyOf([new TextEncoder().encode(`${head},`), first.subarray(1), ...rest]) : `${head}}\n`;
    const headers = { ...this.headers, "Content-Type": JSON_TYPE };
    return new Response(body, { status: STATUSES[this.code], headers });
  }
}

export function healthy(): Response {
  return new Response('{"status":"ok"}\n', { headers: { "Content-Type": JSON_TYPE } });
}

export function fromReply({ status, message = status, media_type = JSON_TYPE, gate }: Reply, body: Bytes[]): Response {
  const headers = { "Content-Type": media_type, ...(gate && { [GATE_HEADER]: gate }) };
  if (status === "ok") return new Response(bodyOf(body), { headers });
  return new Refusal(status, message).response(media_type === JSON_TYPE ? body : []);
}

/** Streams a large body, so that each piece is freed once it is sent. A small body is cheaper to copy whole. */
function bodyOf(pieces: Bytes[]): BodyInit {
  if (sizeOf(pieces) <= MAX_COPIED_BYTES) return join(pieces);
  return new ReadableStream({
    pull(controller) {
      const piece = pieces.shift();
      if (piece) controller.enqueue(piece);
      else controller.close();
    },
  });
}
