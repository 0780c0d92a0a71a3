import type { Call, Reply } from "./wire.js";

/** The version of the module's protocol that this package speaks. */
const PROTOCOL = 1;
const NEWLINE = 0x0a;
const BASE64_CHUNK = 0x8000;

export type Bytes = Uint8Array<ArrayBuffer>;

/** A call without the protocol version, which this package adds. */
export type RawCall = Omit<Call, "protocol">;

/** A reply with its body, which is the same bytes in every host. */
export interface RawReply extends Reply {
  body: Bytes;
}

/** Carries encoded calls to an instance of the module, one at a time and in order. */
export interface Transport {
  /** May transfer the message's buffer to a worker, so the caller must not use it again. */
  send(message: Bytes, signal?: AbortSignal): Promise<Bytes>;
  close(): void;
}

/** Encodes a call. `requestJson`, when given, must be one valid JSON value: it is sent as written. */
export function encodeCall(call: RawCall, requestJson?: string): Bytes {
  const json = JSON.stringify({ protocol: PROTOCOL, ...call }, bytesAsBase64);
  return new TextEncoder().encode(requestJson ? `${json.slice(0, -1)},"request":${requestJson}}` : json);
}

export function decodeReply(message: Bytes): RawReply {
  const end = message.indexOf(NEWLINE);
  const reply: Reply = JSON.parse(new TextDecoder().decode(message.subarray(0, end)));
  return { ...reply, body: message.subarray(end + 1) };
}

export function sizeOf(pieces: Bytes[]): number {
  return pieces.reduce((size, piece) => size + piece.length, 0);
}

export function join(pieces: Bytes[]): Bytes {
  const whole = new Uint8Array(sizeOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

function bytesAsBase64(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // A Node Buffer arrives in `value` already changed by its toJSON.
  const original = this[key];
  if (!(original instanceof Uint8Array)) return value;
  let binary = "";
  for (let start = 0; start < original.length; start += BASE64_CHUNK) {
    binary += String.fromCharCode(...original.subarray(start, start + BASE64_CHUNK));
  }
  return { base64: btoa(binary) };
}
