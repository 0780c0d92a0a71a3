import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Request } from "plangraph";
import { load } from "../../jsbridge/src/node.ts";
import { modulePath, outDir } from "../build/paths.ts";
import { expectEdges, testdata } from "./app.ts";
import { expect, expectAccessible, test } from "./fixtures.ts";

/** Fills the template as the command line does, and gives the file's URL. */
async function writeReport(folder: string, request: Request): Promise<string> {
  const planner = await load(modulePath);
  const result = await planner.plan(request, { keep: true });
  const views = {
    apply: await planner.view("real"),
    refresh: await planner.view("real", { refresh: true }),
    collapsed: await planner.view("real", { max_nodes: 1 }),
  };
  const parts = readFileSync(join(outDir, "report.html"), "utf8").split("__PLANGRAPH_DATA__");
  expect(parts).toHaveLength(2);
  mkdirSync(folder, { recursive: true });
  const path = join(folder, "report.html");
  writeFileSync(path, parts.join(JSON.stringify({ result, views }).replaceAll("<", "\\u003c")));
  return pathToFileURL(path).href;
}

test("the report works from disk, with no request and no state value", async ({ app, page }, { outputDir }) => {
  const key = "</script><img src=x>";
  const main = `resource "terraform_data" "service" { input = "alone" }\nresource "terraform_data" "keyed" { for_each = toset(["${key}", "b"]) }`;
  const url = await writeReport(outputDir, { files: { "main.tf": main }, state: testdata("terraform.tfstate") });
  expect(readFileSync(new URL(url), "utf8")).not.toContain("planted-state-value");
  const requests: string[] = [];
  page.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
  await page.goto(url);

  await expectEdges(page, ["destroy terraform_data.store -> update terraform_data.service"]);
  await app.button("Expand terraform_data.keyed").click();
  await expect(app.node(`create terraform_data.keyed["${key}"]`)).toBeVisible();
  await expectAccessible(page);
  await app.node("update terraform_data.service").click();
  await app.node("destroy terraform_data.store").click({ modifiers: ["Shift"] });
  await expect(app.panel).toContainText("update terraform_data.service waits for destroy terraform_data.store");
  await app.button("Collapse terraform_data.keyed").click();
  await expect(app.node("terraform_data.keyed")).toContainText("2 create");
  await app.choose("Refresh");
  await expect(app.node("refresh terraform_data.store")).toBeVisible();
  expect(requests).toEqual([url]);
});
