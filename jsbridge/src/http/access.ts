import { GATE_HEADER } from "./response.js";

/** Compares digests, so that the time taken reveals nothing about the token. */
export async function authorized(request: Request, token: string | undefined): Promise<boolean> {
  if (!token) return true;
  const given = /^Bearer (.*)$/i.exec(request.headers.get("Authorization") ?? "")?.[1];
  return given !== undefined && (await digest(given)) === (await digest(token));
}

async function digest(text: string): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).join();
}

/** Adds the CORS headers for a request from one of `origins`, where "*" stands for any. */
export function allowOrigin(headers: Headers, request: Request, origins: readonly string[]): void {
  if (origins.length === 0) return;
  headers.append("Vary", "Origin");
  const origin = request.headers.get("Origin");
  if (!origin || !(origins.includes(origin) || origins.includes("*"))) return;
  headers.set("Access-Control-Allow-Origin", origin);
  headers.set("Access-Control-Expose-Headers", GATE_HEADER);
  if (request.method === "OPTIONS") {
    headers.set("Access-Control-Allow-Methods", "GET, POST");
    headers.set("Access-Control-Allow-Headers", "Authorization, Content-Type");
    headers.set("Access-Control-Max-Age", "86400");
  }
}
