// The scripts here each start one JavaScript host for the Go tests in tests/hosts. Each prints its
// loopback address as {"url": ...}, and runs until its standard input ends.

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const MODULE_PATH = fileURLToPath(new URL("../../dist/plangraph.wasm", import.meta.url));
export const PACKS_PATH = fileURLToPath(new URL("../../engine/packs/data", import.meta.url));

export async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

export async function announceAndWait(url: string): Promise<void> {
  console.log(JSON.stringify({ url }));
  await once(process.stdin.resume(), "end");
}

/** Answers each request with the body that `plan` gives for it. */
export async function servePlans(plan: (requestJson: string) => Promise<Uint8Array | string>): Promise<void> {
  const url = await listen(async (request, response) => {
    response.setHeader("Connection", "close");
    try {
      response.end(await plan(await text(request)));
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  await announceAndWait(url);
}
