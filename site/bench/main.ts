/**
 * Measures the built site in Chromium, and prints each figure beside its target. An argument picks measures by name.
 * With --threads it also prints where the CPU time of an edit or a large plan goes, which makes the times longer.
 * With --release COMMIT, the two largest inputs are measured in turn with that commit's site.
 */
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium, type Page } from "@playwright/test";
import { outDir } from "../build/paths.ts";
import { serve } from "../build/server.ts";
import type { Workspace } from "../src/workspace/workspace.ts";
import { App } from "../tests/app.ts";
import { launchOptions } from "../tests/chromium.ts";
import { fiveThousandInstances, largePlan, publicRoot, twentyResources, withRootAsBefore } from "./inputs.ts";
import { downloadEnd, installProbe, longestTask, painted, sinceInput } from "./probe.ts";
import { buildRelease } from "./release.ts";
import { cpuByThread } from "./threads.ts";

const { values: flags, positionals: chosen } = parseArgs({
  options: { threads: { type: "boolean" }, release: { type: "string" } },
  allowPositionals: true,
});
const edits = 15;
/** Today's site and the release's take this many turns each. Today's is to be this many times faster. */
const besideRelease = { turns: 5, leastGain: 3 };
/** A new window is still drawing the browser's own interface for a while, which is no part of any figure. */
const windowStartMs = 2000;
const folder = mkdtempSync(join(tmpdir(), "plangraph-bench-"));
const { url, server } = await serve(outDir, 0);
const release = flags.release ? await serve(buildRelease(flags.release, folder), 0) : undefined;
const browser = await chromium.launch(launchOptions);

/** Measures several times, each in a new profile, so that nothing is cached. */
async function sample(runs: number, measure: (app: App) => Promise<number | number[]>, site = url): Promise<number[]> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await installProbe(page);
    await page.waitForTimeout(windowStartMs);
    times.push(...[await measure(new App(page, site)).finally(() => page.close())].flat());
  }
  return times;
}

function medianOf(times: number[]): number {
  return Math.round(times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN);
}

function report(what: string, times: number[], targetMs?: number): void {
  const [median, worst] = [medianOf(times), Math.round(Math.max(...times))];
  const verdict = targetMs ? `; target ${targetMs} ms ${median <= targetMs ? "met" : "MISSED"}` : "";
  console.log(`${what}: median ${median} ms, worst ${worst} ms of ${times.length}${verdict}`);
}

/** Reports a measure of today's site. With a release, the two take turns, so that a busy spell slows both. */
async function compare(what: string, measure: (site: string) => Promise<number[]>): Promise<void> {
  if (!release) return report(what, await measure(url));
  const [then, now]: [number[], number[]] = [[], []];
  for (let turn = 0; turn < besideRelease.turns; turn++) {
    then.push(...(await measure(release.url)));
    now.push(...(await measure(url)));
  }
  report(`${what}, at ${flags.release}`, then);
  report(what, now, Math.round(medianOf(then) / besideRelease.leastGain));
}

/** Times something several times in a row. */
async function repeat(page: Page, count: number, time: (run: number) => Promise<number>): Promise<number[]> {
  const times: number[] = [];
  const work = async () => {
    while (times.length < count) times.push(await time(times.length));
  };
  if (!flags.threads) return work().then(() => times);
  const threads = (await cpuByThread(browser, page, work)).map(([name, ms]) => [name, Math.round(ms / count)] as const);
  console.log(`CPU time of each: ${threads.flatMap(([name, ms]) => (ms > 0 ? `${name} ${ms} ms` : [])).join(", ")}`);
  return times;
}

async function open(app: App, workspace: Workspace): Promise<void> {
  await app.store({ version: 1, workspace });
  await app.page.goto(app.url);
}

/** Each edit lengthens a name, so each needs a new plan and a new layout. */
function redraws(workspace: Workspace, site = url): Promise<number[]> {
  const measure = async (app: App) => {
    const { page } = app;
    await open(app, workspace);
    await painted(page, "create terraform_data.x");
    await app.editor.press("Control+End");
    for (const _ of '" {}') await page.keyboard.press("ArrowLeft");
    return repeat(page, edits, async (run) => {
      await page.keyboard.insertText("x");
      return sinceInput(page, `create terraform_data.${"x".repeat(run + 2)}`);
    });
  };
  return sample(1, measure, site);
}

const measures: Record<string, () => Promise<void>> = {
  async first() {
    const step = "destroy fastly_configstore.flags";
    const prepared = await sample(5, async ({ page }) => {
      await page.route("**/*.wasm", () => undefined);
      await page.goto(url);
      return painted(page, step);
    });
    report("First graph of a first visit, with the engine's download held back", prepared, 1000);
    // A link gets no prepared graph.
    const planned = await sample(5, async ({ page }) => {
      await page.goto(`${url}#example=unlink-and-delete`);
      return (await painted(page, step)) - (await downloadEnd(page));
    });
    report("First graph from the engine, after the download ends", planned, 1500);
  },
  async edit() {
    report("A 20-resource edit, redrawn", await redraws(twentyResources), 150);
  },
  async large() {
    const times = await sample(3, async (app) => {
      await open(app, fiveThousandInstances);
      await painted(app.page, "terraform_data.b");
      await app.choose("Timeline");
      await app.page.locator(".timeline").waitFor();
      return longestTask(app.page);
    });
    report("Longest main-thread task, 5,000 instances", times, 200);
  },
  async eks() {
    const workspace = publicRoot(folder);
    if (!workspace) return console.log("The VPC and EKS root is left out: set PLANGRAPH_CLONES.");
    await compare("An edit of the VPC and EKS root, redrawn", (site) => redraws(workspace, site));
    await compare("The same with the root as Before", (site) => redraws(withRootAsBefore(workspace), site));
  },
  async plan() {
    const path = largePlan(folder);
    const measure = async (app: App) => {
      await app.visit();
      return repeat(app.page, 1, async () => {
        await app.dropFromDisk(path);
        return sinceInput(app.page, "terraform_data.b");
      });
    };
    const size = `${(statSync(path).size / 1e6).toFixed(1)} MB`;
    await compare(`${size} of plan JSON, from the drop to the graph`, (site) => sample(1, measure, site));
  },
};

try {
  const machine = `${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`;
  console.log(`Chromium ${browser.version()}, ${machine}`);
  for (const name of chosen.length > 0 ? chosen : Object.keys(measures)) {
    const measure = measures[name];
    if (!measure) throw new Error(`There is no measure "${name}". There are: ${Object.keys(measures).join(", ")}.`);
    await measure();
  }
} finally {
  await browser.close();
  server.close();
  release?.server.close();
  rmSync(folder, { recursive: true });
}
