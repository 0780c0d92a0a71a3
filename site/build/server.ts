import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

/** Serves a folder on loopback under a path that ends in "/". Port 0 picks a free one. */
export async function serve(folder: string, port: number, base = "/"): Promise<{ url: string; server: Server }> {
  const files = sirv(folder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(base)) return void response.writeHead(404).end();
    request.url = request.url.slice(base.length - 1);
    // Lets a page of another origin load embed.js.
    response.setHeader("Access-Control-Allow-Origin", "*");
    files(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`, server };
}
