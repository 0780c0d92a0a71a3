// Runs what `wrangler deploy` would upload, with the settings of wrangler.jsonc, in real workerd.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Miniflare } from "miniflare";
import { unstable_getMiniflareWorkerOptions } from "wrangler";
import { announceAndWait } from "./serve.js";

const bundle = mkdtempSync(join(tmpdir(), "plangraph-worker"));
execFileSync("node_modules/.bin/wrangler", ["deploy", "--dry-run", "--outdir", bundle], {
  // The banner would look for updates.
  env: { ...process.env, WRANGLER_HIDE_BANNER: "true", WRANGLER_SEND_METRICS: "false" },
});

const { PLANGRAPH_TOKEN = "", PLANGRAPH_ORIGINS = "" } = process.env;
const miniflare = new Miniflare({
  ...unstable_getMiniflareWorkerOptions("wrangler.jsonc").workerOptions,
  modules: true,
  modulesRoot: bundle,
  scriptPath: join(bundle, "worker.js"),
  bindings: { PLANGRAPH_TOKEN, PLANGRAPH_ORIGINS },
  host: "127.0.0.1",
  port: 0,
  cf: false,
});
try {
  await announceAndWait((await miniflare.ready).href);
} finally {
  await miniflare.dispose();
  rmSync(bundle, { recursive: true });
}
