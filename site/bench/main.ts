/** Measures the built site in Chromium, and prints each figure beside its target. */
import { cpus } from "node:os";
import { type Browser, chromium, type Page } from "@playwright/test";
import { outDir } from "../build/paths.ts";
import { serve } from "../build/server.ts";
import { pack } from "../src/workspace/share.ts";
import { newWorkspace } from "../src/workspace/workspace.ts";
import { launchOptions } from "../tests/chromium.ts";

const runs = 5;
const edits = 15;

interface Probe {
  /** When each node was first painted, and when the last input came, on the page's clock. */
  painted: Record<string, number>;
  lastInput: number;
  longestTask: number;
}
declare const probe: Probe;

const installProbe = `
  const probe = (window.probe = { painted: {}, lastInput: 0, longestTask: 0 });
  addEventListener("beforeinput", () => (probe.lastInput = performance.now()), true);
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) probe.longestTask = Math.max(probe.longestTask, task.duration);
  }).observe({ type: "longtask", buffered: true });
  new MutationObserver(() => {
    const fresh = [...document.querySelectorAll("[data-node]")].filter((node) => !(node.dataset.node in probe.painted));
    if (fresh.length > 0) requestAnimationFrame(() => setTimeout(() => {
      for (const node of fresh) probe.painted[node.dataset.node] ??= performance.now();
    }));
  }).observe(document, { childList: true, subtree: true });`;

async function painted(page: Page, id: string): Promise<number> {
  const time = await page.waitForFunction((id) => probe.painted[id], id, { polling: 200, timeout: 120_000 });
  return (await time.jsonValue()) ?? Number.NaN;
}

/** Measures in a new profile, so that nothing is cached. */
async function inNewPage(browser: Browser, url: string, measure: (page: Page) => Promise<number[]>): Promise<number[]> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(installProbe);
  await page.goto(url);
  return measure(page).finally(() => page.close());
}

async function firstGraph(page: Page): Promise<number[]> {
  const drawn = await painted(page, "destroy fastly_configstore.flags");
  const downloaded = await page.evaluate(() => {
    const entries = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
    return entries.find(({ name }) => name.endsWith(".wasm"))?.responseEnd ?? Number.NaN;
  });
  return [drawn - downloaded];
}

/** Each edit lengthens a name, so each needs a new plan and a new layout. */
async function redraws(page: Page): Promise<number[]> {
  await painted(page, "create terraform_data.x");
  await page.locator(".cm-content").press("Control+End");
  for (const _ of '" {}') await page.keyboard.press("ArrowLeft");
  const times = [];
  for (let name = "xx"; times.length < edits; name += "x") {
    await page.keyboard.insertText("x");
    times.push((await painted(page, `create terraform_data.${name}`)) - (await page.evaluate(() => probe.lastInput)));
  }
  return times;
}

async function longestTask(page: Page): Promise<number[]> {
  await painted(page, "terraform_data.b");
  await page.getByRole("radio", { name: "Timeline" }).check();
  await page.locator(".timeline").waitFor();
  return [await page.evaluate(() => probe.longestTask)];
}

const tree = Array.from({ length: 19 }, (_, n) => {
  const input = n === 0 ? '"root"' : `terraform_data.r${(n - 1) >> 1}.id`;
  return `resource "terraform_data" "r${n}" {\n  input = ${input}\n}\n`;
});
const twenty = `${tree.join("\n")}\nresource "terraform_data" "x" {}`;
const fiveThousand = `resource "terraform_data" "a" {\n  count = 2500\n}
resource "terraform_data" "b" {\n  count = 2500\n  input = terraform_data.a[count.index].id\n}\n`;
const link = (text: string) => pack(newWorkspace({ after: { "main.tf": text } })).fragment;

const measures = [
  { name: "First graph, after the download ends", targetMs: 1500, fragment: "", measure: firstGraph, runs },
  { name: "A 20-resource edit, redrawn", targetMs: 150, fragment: link(twenty), measure: redraws, runs: 1 },
  {
    name: "Longest main-thread task, 5,000 instances",
    targetMs: 200,
    fragment: link(fiveThousand),
    measure: longestTask,
    runs,
  },
];

const { url, server } = await serve(outDir, 0);
const browser = await chromium.launch(launchOptions);
console.log(`Chromium ${browser.version()}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const { name, targetMs, fragment, measure, runs } of measures) {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(...(await inNewPage(browser, url + fragment, measure)));
  times.sort((a, b) => a - b);
  const [median = Number.NaN, worst = Number.NaN] = [times[times.length >> 1], times.at(-1)];
  const verdict = median <= targetMs ? "met" : "MISSED";
  console.log(
    `${name}: median ${Math.round(median)} ms, worst ${Math.round(worst)} ms of ${times.length}; target ${targetMs} ms ${verdict}`,
  );
}
await browser.close();
server.close();
