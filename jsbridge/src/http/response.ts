import type { RawReply } from "../protocol.js";

const JSON_TYPE = "application/json";

const STATUSES = {
  bad_request: 400,
  unauthorized: 401,
  not_found: 404,
  method_not_allowed: 405,
  too_large: 413,
  limit: 422,
  internal: 500,
};

/** A request that gets an error, with the cause that its body names. */
export class Refusal extends Error {
  readonly code: keyof typeof STATUSES;
  readonly headers: Record<string, string>;

  constructor(code: keyof typeof STATUSES, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.code = code;
    this.headers = headers;
  }

  /** The members of `partial`, a JSON object, go beside "error". */
  response(partial?: Uint8Array<ArrayBuffer>): Response {
    const head = `{"error":${JSON.stringify({ code: this.code, message: this.message })}`;
    const body = partial ? new Blob([`${head},`, partial.subarray(1)]) : `${head}}\n`;
    const headers = { ...this.headers, "Content-Type": JSON_TYPE };
    return new Response(body, { status: STATUSES[this.code], headers });
  }
}

export function healthy(): Response {
  return new Response('{"status":"ok"}\n', { headers: { "Content-Type": JSON_TYPE } });
}

export function fromReply({ status, message = status, media_type = JSON_TYPE, body }: RawReply): Response {
  if (status === "ok") return new Response(body, { headers: { "Content-Type": media_type } });
  return new Refusal(status, message).response(media_type === JSON_TYPE && body.length > 0 ? body : undefined);
}
