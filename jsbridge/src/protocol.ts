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
  const json = JSON.stringify(withBase64({ protocol: PROTOCOL, ...call }));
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

/** Copies plain data with its bytes in base64. A replacer would do the same, but keeps JSON.stringify off its fast path. */
function withBase64(value: unknown): unknown {
  if (value instanceof Uint8Array) return { base64: toBase64(value) };
  if (Array.isArray(value)) return value.map(withBase64);
  if (typeof value !== "object" || value === null || typeof (value as { toJSON?: unknown }).toJSON === "function")
    return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withBase64(member)]));
}

function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += BASE64_CHUNK) {
    binary += String.fromCharCode(...bytes.subarray(start, start + BASE64_CHUNK));
  }
  return btoa(binary);
}
