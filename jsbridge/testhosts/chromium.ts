import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { listen, MODULE_PATH, PACKS_PATH, servePlans } from "./serve.js";

const { outputFiles } = await build({
  entryPoints: ["src/index.ts", "src/worker.ts"],
  bundle: true,
  format: "esm",
  outdir: "/",
  write: false,
});
const files = new Map(outputFiles.map(({ path, contents }) => [path, contents]));
files.set("/plangraph.wasm", readFileSync(MODULE_PATH));
for (const name of readdirSync(PACKS_PATH)) files.set(`/packs/${name}`, readFileSync(join(PACKS_PATH, name)));
const url = await listen(({ url = "" }, response) => {
  response.setHeader("Content-Type", files.has(url) ? "text/javascript" : "text/html");
  response.end(files.get(url));
});

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM || execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
const page = await browser.newPage();
await page.goto(url);
const planner = await page.evaluateHandle<import("../src/index.js").Planner>(`import("/index.js").then((bridge) =>
  bridge.loadInWorker("/plangraph.wasm", { createWorker: () => new Worker("/worker.js", { type: "module" }) }))`);
await servePlans((json) => planner.evaluate((inPage, json) => inPage.render(JSON.parse(json), "json"), json));
await browser.close();
