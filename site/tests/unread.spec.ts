/** What the page could not read, or was not told to use, never hides a change under an all-clear. */
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { type App, block, type Contents, expectSteps, writeFiles, zip } from "./app.ts";
import { expect, test } from "./fixtures.ts";

const binary = (last: number) => Uint8Array.of(0, 255, last);

async function dropBefore(app: App, files: Contents): Promise<void> {
  await app.choose("Before");
  await app.drop({ "before.zip": zip(files) });
}

async function dropChange(app: App, before: Contents, after: Contents): Promise<void> {
  await app.visit();
  await app.drop({ "after.zip": zip(after) });
  await expect(app.inputs).toContainText("none, so everything is new");
  await dropBefore(app, before);
}

test("a folder gets no all-clear until the user says that it has no links", async ({ app, page }, { outputDir }) => {
  writeFiles(outputDir, { "app/main.tf": block("own"), "shared.tf": block("linked") });
  symlinkSync("../shared.tf", join(outputDir, "app/shared.tf"));
  await app.visit();
  await app.dropFromDisk(join(outputDir, "app"));
  await expectSteps(page, ["create terraform_data.own"]);
  await page.reload();
  await expect(app.headline.locator(".warning")).toContainText("any symbolic links were not read");
  await app.button(/^Remove Symbolic links/).click();
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

const hashing = block("a", 'triggers_replace = filemd5("code.bin")');

test("a binary file that the plan reads denies the all-clear if it differs", async ({ app }) => {
  const files = (code: number, other: number) => ({
    "main.tf": hashing,
    "code.bin": binary(code),
    "other.bin": binary(other),
  });
  await dropChange(app, files(1, 1), files(2, 2));
  await expect(app.headline.locator(".warning")).toContainText("code.bin may have changed");
  await dropBefore(app, files(2, 1));
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("a file outside the folder is named, also after a binary one that is the same", async ({ app }) => {
  const main = 'resource "terraform_data" "a" { input = [filemd5("code.bin"), filemd5("../key")] }';
  const files = { "main.tf": main, "code.bin": binary(0) };
  await dropChange(app, files, files);
  await expect(app.headline).toContainText("a change to ../key would not be seen");
});

test("the map lists a root's files, and warns of a binary one that differs", async ({ app, page }) => {
  const files = (code: number) => ({
    "a/main.tf": hashing,
    "a/code.bin": binary(code),
    "b/main.tf": block("b", 'for_each = fileset("web", "*")'),
    [`b/web/${code}.png`]: binary(1),
  });
  await app.visit();
  await app.drop({ "after.zip": zip(files(2)) });
  await expect(app.headline).toContainText("2 added");
  await dropBefore(app, files(1));
  await expect(page.locator(".banner.warning")).toContainText("a/code.bin may have changed");
  await expect(page.locator('[data-root="b"] .status')).toHaveText("changed");
});

test("fileset finds binary files", async ({ app, page }) => {
  const before = { "main.tf": block("a", 'for_each = fileset("web", "*")'), "web/index.html": "hello" };
  await dropChange(app, before, { ...before, "web/logo.png": binary(1) });
  await expectSteps(page, ['create terraform_data.a["logo.png"]']);
});

test("a variables file that changes and is not used denies the all-clear", async ({ app, page }) => {
  const main = `variable "n" { default = 1 }\n${block("a", "count = var.n")}`;
  await dropChange(app, { "main.tf": main, "prod.tfvars": "n = 3" }, { "main.tf": main, "prod.tfvars": "n = 2" });
  await expect(app.headline.locator(".warning")).toContainText("prod.tfvars changes, and is not used");
  await app.button("Use prod.tfvars").click();
  await expectSteps(page, ["destroy terraform_data.a[2]"]);
});
