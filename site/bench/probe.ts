/** Watches a page from inside, so that times are on its own clock. */
import type { Page } from "@playwright/test";

interface Probe {
  /** When each node was first painted, and when the last input or drop came. */
  painted: Record<string, number>;
  lastInput: number;
  longestTask: number;
}
declare const probe: Probe;

const script = `
  const probe = (window.probe = { painted: {}, lastInput: 0, longestTask: 0 });
  for (const type of ["beforeinput", "drop"]) addEventListener(type, () => (probe.lastInput = performance.now()), true);
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) probe.longestTask = Math.max(probe.longestTask, task.duration);
  }).observe({ type: "longtask", buffered: true });
  new MutationObserver(() => {
    const fresh = [...document.querySelectorAll("[data-node]")].filter((node) => !(node.dataset.node in probe.painted));
    if (fresh.length > 0) requestAnimationFrame(() => setTimeout(() => {
      for (const node of fresh) probe.painted[node.dataset.node] ??= performance.now();
    }));
  }).observe(document, { childList: true, subtree: true });`;

export async function installProbe(page: Page): Promise<void> {
  await page.addInitScript(script);
}

/** Waits for a node, and gives the time at which it was painted. */
export async function painted(page: Page, id: string): Promise<number> {
  const time = await page.waitForFunction((id) => probe.painted[id], id, { polling: 200, timeout: 120_000 });
  return (await time.jsonValue()) ?? Number.NaN;
}

/** Waits for a node, and gives the time from the last input to its painting. */
export async function sinceInput(page: Page, id: string): Promise<number> {
  return (await painted(page, id)) - (await page.evaluate(() => probe.lastInput));
}

export function longestTask(page: Page): Promise<number> {
  return page.evaluate(() => probe.longestTask);
}

export function downloadEnd(page: Page): Promise<number> {
  return page.evaluate(() => {
    const entries = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
    return entries.find(({ name }) => name.endsWith(".wasm"))?.responseEnd ?? Number.NaN;
  });
}
