import { block, expectSteps, zip } from "../app.ts";
import { expect, test } from "../fixtures.ts";
import { dropBoth, expectCaveat, kept, replacedBy, stateOf, swapped } from "./inputs.ts";

test("a Before or a state that was given beside an example outlasts it", async ({ app, page }) => {
  const [before, after] = [{ "main.tf": block("old") }, { "main.tf": block("new") }];
  for (const [old, current] of [
    [before, after],
    [{ "old.zip": zip(before) }, { "new.zip": zip(after) }],
    [{ "old.tf": block("old") }, after],
  ] as const) {
    await app.visit("#example=unlink-and-delete");
    await expect(app.headline).toContainText("1 hazard");
    await app.choose("Before");
    await app.drop(old);
    await expect(app.node("destroy terraform_data.old")).toBeAttached();
    await expect(app.node("destroy fastly_configstore.flags")).toHaveCount(0);
    await app.choose("After");
    await app.drop(current);
    await expectSteps(page, swapped);
  }

  await app.visit("#example=unlink-and-delete");
  await expect(app.headline).toContainText("1 hazard");
  await app.choose("State");
  await app.append(stateOf("old"));
  await app.choose("After");
  await app.drop(after);
  await expectSteps(page, swapped);
});

test("a new version of the open folder says that its Before was left behind", async ({ app, page }) => {
  const [before, after] = [{ "main.tf": block("kept") + block("old") }, { "main.tf": block("kept") + block("new") }];
  await app.open({ before, after });
  await app.drop({ "again.zip": zip(after) });
  await expect(app.inputs).toContainText("Left outthe Before of your earlier work");
  await app.drop({ "once-more.zip": zip({ ...after, "README.md": "" }) });
  await expect(page.locator(".tree")).toContainText("README.md");
  await expectCaveat(app, "some inputs were left out");
  await app.choose("Before");
  await app.drop(before);
  await expectSteps(page, swapped);
  await expect(app.headline.locator("h2.good")).toBeVisible();

  await app.choose("After");
  await app.drop({ "unrelated.zip": zip({ "main.tf": block("other") }) });
  await expectSteps(page, ["create terraform_data.other"]);
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("a new version of the open folder names the values that were left behind", async ({ app }) => {
  const files = { "main.tf": `variable "n" { default = 2 }\n${block("a", "count = var.n")}` };
  await app.open({ after: files });
  await app.drop({ "prod.tfvars": "n = 1" });
  await app.choose("Values");
  await app.append("n = 3");
  await app.choose("After");
  await app.drop({ "again.zip": zip(files) });
  await expect(app.inputs).toContainText("Left outvariable values, prod.tfvars");
  await app.drop({ "other.zip": zip({ "main.tf": block("other"), "env/test.tfvars": "# none" }) });
  await expectCaveat(app, "env/test.tfvars is not used");
});

test("files that may come from the example are not planned against its Before, and say so", async ({ app, page }) => {
  await app.visit("#example=unlink-and-delete");
  await app.drop({ "main.tf": 'resource "fastly_service_compute" "edge" {\n  name = "mine"\n}\n' });
  await expectSteps(page, ["create fastly_service_compute.edge"]);
  await expect(app.inputs).toContainText("Left outthe example's Before");
});

test("new files say which of the root's old ones stay", async ({ app, page }) => {
  await app.open({ after: { "main.tf": block("a"), "gone.tf": block("gone") } });
  await app.drop({ "main.tf": block("b") });
  await expect(page.getByText("Opened 1 file. Kept gone.tf.")).toBeVisible();
  await app.drop({ "main.tf": block("b"), "more.tf": block("more") });
  await expectCaveat(app, "gone.tf was not among the new files");
  await app.button(/^gone\.tf\. Delete/).click();
  await app.button("Delete the file").click();
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("options outlast an example, and are named when a new folder leaves them behind", async ({ app, page }) => {
  await app.visit("#example=unlink-and-delete");
  await app.choose("Options");
  await page.getByPlaceholder("default").fill("prod");
  await app.drop({ "mine.zip": zip({ "main.tf": block("a") }) });
  await expect(app.node("create terraform_data.a")).toBeAttached();
  await expect(app.inputs).toContainText("Workspaceprod");
  await app.drop({ "again.zip": zip({ "main.tf": block("a") + block("b") }) });
  await expect(app.inputs).toContainText("Left outyour earlier Options");
});

test("the page asks where a file goes when another folder has its name", async ({ app, page }) => {
  const files = {
    "main.tf": `${kept}module "m" { source = "./m" }`,
    "m/main.tf": block("db", "count = local.n"),
    "m/locals.tf": "locals { n = 1 }",
  };
  await app.open({ before: files, after: files });
  await app.drop({ "locals.tf": "locals { n = 0 }" });
  await page.getByRole("dialog").getByRole("button", { name: "m replaces 1 file" }).click();
  await expectSteps(page, ["destroy module.m.terraform_data.db[0]"]);
  await expect(page.getByText("Opened 1 file in m.")).toBeVisible();
});

test("a folder with the name of an open one may be its new version", async ({ app, page }) => {
  const files = {
    "main.tf": 'module "db" { source = "./modules/db" }',
    "modules/db/main.tf": kept,
    "modules/db/old.tf": block("old"),
  };
  await app.open({ before: files, after: files });
  await app.drop({ "db.zip": zip({ "main.tf": kept + block("new") }) });
  await app.button("A new version of modules/db").click();
  await expectSteps(page, ["create module.db.terraform_data.new", "destroy module.db.terraform_data.old"]);
  await app.button("Undo").click();
  await expect(app.headline).toContainText("No changes");
});

test("a guess between folders of one name is stated, until Before is the folder that is meant", async ({ app }) => {
  const [dev, prod] = [replacedBy("2"), replacedBy("1")];
  const repository = zip({ "dev/app/main.tf": dev, "prod/app/main.tf": prod });
  await app.visit();
  await app.drop({ "app.zip": zip({ "main.tf": dev }) });
  await app.choose("Before");
  await app.drop({ "repo.zip": repository });
  await expectCaveat(app, "some inputs were left out");
  await expect(app.inputs).toContainText("prod/app (dev/app has the same name, and was taken for Before)");
  await app.drop({ "app.zip": zip({ "main.tf": prod }) });
  await expect(app.headline).toContainText("1 replace");
  await expect(app.inputs).not.toContainText("Left out");
});

test("a folder's name that the configuration reads is not taken to be the same on both sides", async ({ app }) => {
  const files = { "main.tf": replacedBy("basename(abspath(path.root))") };
  await dropBoth(app, files, {});
  await expectCaveat(app, "some inputs were left out");
  await expect(app.inputs).toContainText("the name of Before's folder");
  await app.drop({ "new.zip": zip(files) });
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("each option that a new version leaves out is named until it is set again", async ({ app, page }) => {
  await app.open({ after: { "main.tf": kept }, options: { engineVersion: "1.5.7", refresh: false } });
  await app.drop({ "again.zip": zip({ "main.tf": kept + block("b") }) });
  await expectCaveat(app, "some inputs were left out");
  await expect(app.inputs).toContainText("your earlier Options (Engine version)");
  await app.choose("Options");
  await page.getByLabel("Engine version", { exact: true }).fill("1.5.7");
  await expect(app.inputs).not.toContainText("(Engine version)");
  await expect(app.inputs).toContainText("your earlier Options (-refresh=false)");
  await page.getByLabel("Skip the refresh").check();
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("-destroy gets no all-clear while nothing says what exists", async ({ app }) => {
  await app.open({ after: { "main.tf": kept }, options: { destroy: true } });
  await expectCaveat(app, "-destroy needs Before or a state");
});
