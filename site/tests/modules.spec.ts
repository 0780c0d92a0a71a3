/** A folder that is given for a remote module stands for one release of it. */
import { join } from "node:path";
import { type App, block, expectSteps, writeFiles, zip } from "./app.ts";
import { expect, test } from "./fixtures.ts";

const call = (version: string, name = "m") =>
  `module "${name}" {\n  source = "acme/m/aws"\n  version = "${version}"\n}\n`;
const root = (version: string) => ({ "main.tf": call(version) });
const release = (name: string) => writeFiles(join(test.info().outputDir, name), { "main.tf": block(name) });
const upgrade = ["create module.m.terraform_data.new", "destroy module.m.terraform_data.old"];

/** Types another version over the one in the open file. */
async function askFor(app: App, version: string): Promise<void> {
  for (const key of ["Control+Home", "ArrowDown", "ArrowDown", "End", "ArrowLeft"]) await app.editor.press(key);
  for (const _ of "1.0.0") await app.editor.press("Backspace");
  await app.page.keyboard.insertText(version);
}

test("each side's release is asked for in turn, and so is a third", async ({ app, page }) => {
  await app.open({ before: root("1.0.0"), after: root("2.0.0") });
  await app.choose("Assumptions");
  await expect(app.panel.locator(".settle code")).toHaveText("acme/m/aws 2.0.0 =");
  await app.pickFolder("Open its folder…", release("new"));
  await expect(app.panel.locator(".settle code")).toHaveText("acme/m/aws 1.0.0 =");
  await app.pickFolder("Open its folder…", release("old"));
  await expectSteps(page, upgrade);
  await expect(app.headline).not.toContainText("unseen");

  await askFor(app, "3.0.0");
  await expect(app.headline).toContainText("1 unseen change");
  await expect(app.panel.locator(".settle code")).toHaveText("acme/m/aws 3.0.0 =");
});

for (const version of ["2.0.0", "~> 1.0"])
  test(`a folder that was given for 1.0.0 does not stand for ${version}`, async ({ app, page }) => {
    await app.open({ before: root("1.0.0"), after: root("1.0.0") });
    await app.choose("Assumptions");
    await app.pickFolder("Open its folder…", release("old"));
    await expect(app.panel.locator(".settle")).toHaveCount(0);
    await askFor(app, version);
    await expect(app.panel.locator(".settle code")).toHaveText(`acme/m/aws ${version} =`);
    await app.pickFolder("Open its folder…", release("new"));
    await expectSteps(page, upgrade);
  });

test("two calls of different releases get a folder each", async ({ app, page }) => {
  await app.open({ after: { "main.tf": call("1.0.0", "a") + call("2.0.0", "b") } });
  await app.dropFromDisk(release("old"));
  await app.button("The missing module acme/m/aws 1.0.0").click();
  await expect(app.headline).toContainText("1 unseen change");
  await app.dropFromDisk(release("new"));
  await app.button("The missing module acme/m/aws 2.0.0").click();
  await expectSteps(page, ["create module.a.terraform_data.old", "create module.b.terraform_data.new"]);
  await expect(page.getByLabel("Root module").or(app.button("Map of roots"))).toHaveCount(0);
});

test("one folder that is chosen for both releases gives no all-clear", async ({ app, page }) => {
  await app.open({ before: root("1.0.0"), after: { ...root("2.0.0"), "vendor/m/main.tf": block("new") } });
  await app.choose("Assumptions");
  for (const version of ["2.0.0", "1.0.0"]) {
    await page.getByLabel(`Value of acme/m/aws ${version}`).selectOption("vendor/m");
    await app.button("Set").click();
  }
  await expect(app.headline).toContainText("vendor/m stands for two versions of a module");
});

test("a Before that comes later has the modules that were supplied, and may be one itself", async ({ app, page }) => {
  await app.open({ after: { "main.tf": call("2.0.0") + call("2.0.0", "same") } });
  await app.choose("Assumptions");
  await app.dropFromDisk(release("new"));
  await app.button("The missing module acme/m/aws 2.0.0").click();
  await app.choose("Before");
  await app.drop({ "old.zip": zip({ "main.tf": call("1.0.0") + call("2.0.0", "same") }) });
  await expect(app.headline).toContainText("1 unseen change");
  await app.dropFromDisk(release("old"));
  await app.button("The missing module acme/m/aws 1.0.0 as it was before").click();
  await expectSteps(page, upgrade);
});

test("a Terragrunt unit's source is asked for at each ref", async ({ app, page }) => {
  const source = (ref: string) => `git::https://example.com/m.git?ref=${ref}`;
  const unit = (ref: string) => ({ "terragrunt.hcl": `terraform {\n  source = "${source(ref)}"\n}\n` });
  await app.open({ before: unit("v1"), after: unit("v2") });
  await app.choose("Assumptions");
  for (const [ref, name] of Object.entries({ v2: "new", v1: "old" })) {
    await expect(app.panel.locator(".settle code")).toHaveText(`${source(ref)} =`);
    await app.pickFolder("Open its folder…", release(name));
  }
  await expectSteps(page, ["create terraform_data.new", "destroy terraform_data.old"]);
});
