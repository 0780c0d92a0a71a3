/** Every test gets the built site under a sub-path, and fails on an outside request, a script error or a policy violation. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test as base, expect, type Page } from "@playwright/test";
import type { AxeResults } from "axe-core";
import { outDir } from "../build/paths.ts";
import { serve } from "../build/server.ts";
import { App } from "./app.ts";

export { expect };

export const test = base.extend<{ app: App; guard: undefined }, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const { url, server } = await serve(outDir, 0, "/some/sub-path/");
      await use(url);
      server.close();
    },
    { scope: "worker" },
  ],
  app: ({ page, site }, use) => use(new App(page, site)),
  guard: [
    async ({ context }, use) => {
      const problems: string[] = [];
      context.on("request", (request) => {
        const { protocol, hostname } = new URL(request.url());
        if (protocol.startsWith("http") && hostname !== "127.0.0.1") problems.push(`request to ${request.url()}`);
      });
      context.on("weberror", (error) => problems.push(String(error.error())));
      context.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`));
      context.on(
        "console",
        (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()),
      );
      await use(undefined);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
});

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe);
  const { violations } = await page.evaluate<AxeResults>("axe.run({ preload: false, resultTypes: ['violations'] })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id}: ${target}: ${failureSummary}`),
    ),
  ).toEqual([]);
}
