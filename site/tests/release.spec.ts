import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { type BrowserRecord, loadModules, open, writeDatabases } from "./release/page.ts";

const releases = new URL("../../tests/release/testdata/releases/", import.meta.url);

for (const release of readdirSync(releases)) {
  test(`a link and saved work from release ${release} open whole`, async ({ page }) => {
    const record: BrowserRecord = JSON.parse(readFileSync(new URL(`${release}/browser.json`, releases), "utf8"));
    const modules = await loadModules(page, fileURLToPath(new URL("..", import.meta.url)));
    await writeDatabases(page, record.databases);
    expect(await open(modules, record.link)).toMatchObject(record.opened);
  });
}
