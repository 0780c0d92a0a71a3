/** What the page plans is what the user gave it, and the line of inputs says so. */
import { join } from "node:path";
import { unzipSync } from "fflate";
import { block, chain, expectSteps, testdata, writeFiles, zip } from "./app.ts";
import { expect, test } from "./fixtures.ts";

const savedPlan = testdata("saved.tfplan");
const plannedText = Buffer.from(unzipSync(savedPlan)["tfconfig/m-/main.tf"] ?? []);
const plannedSteps = ["destroy terraform_data.store", "update terraform_data.service"];
const named = (...variables: string[]) =>
  variables.map((name) => `variable "${name}" {}\n${block(name, `for_each = toset([var.${name}])`)}`).join("");

test("a root module's old folder is its Before, dropped or opened", async ({ app, page }, { outputDir }) => {
  await app.visit();
  await app.drop({
    "repository.zip": zip({ "apps/main.tf": block("app"), "network/main.tf": block("kept") + block("new") }),
  });
  await page.getByLabel("Root module").selectOption("network");
  await app.choose("Before");
  const folder = writeFiles(join(outputDir, "old"), { "main.tf": block("kept") + block("old") });
  await app.dropFromDisk(folder);
  await expectSteps(page, ["create terraform_data.new", "destroy terraform_data.old"]);

  await app.button("Remove Before: 1 file").click();
  await expectSteps(page, ["create terraform_data.kept", "create terraform_data.new"]);
  await app.button("Open").click();
  await app.pickFolder(/^Folder… as Before/, folder);
  await expectSteps(page, ["create terraform_data.new", "destroy terraform_data.old"]);

  await page.getByLabel("Root module").selectOption("apps");
  await expect(app.headline.locator(".warning")).toContainText("Before has no files in this root");
});

test("a plan picks its own tool, and does not outlast other files", async ({ app, page }) => {
  await app.open({ options: { engine: "terraform" } });
  await app.drop({ "saved.tfplan": savedPlan });
  await expect(app.inputs).toContainText(/Plansaved\.tfplan.*EngineOpenTofu 1\.11\.5/);
  await app.drop({ "other.zip": zip({ "main.tf": block("other") }) });
  await expectSteps(page, ["create terraform_data.other"]);
  await expect(app.inputs).toContainText("EngineTerraform");

  await app.button("Use saved.tfplan").click();
  await expectSteps(page, plannedSteps);
  await app.choose("Assumptions");
  await expect(app.panel).toContainText("The saved plan was not made from this main.tf");
});

test("a saved plan in a folder or a zip is used, until the files are edited", async ({ app, page }, { outputDir }) => {
  const project = { "main.tf": plannedText, tfplan: savedPlan };
  await app.visit();
  await app.dropFromDisk(writeFiles(join(outputDir, "project"), project));
  await expectSteps(page, plannedSteps);
  await app.drop({ "project.zip": zip({ ...project, "README.md": "" }) });
  await expect(page.locator(".tree")).toContainText("README.md");
  await expectSteps(page, plannedSteps);

  // A fix is planned from the plan's state, and not with its changes.
  await app.button("Apply stage 1").first().click();
  await expectSteps(page, ["update terraform_data.service"]);
  await app.button("Next stage").click();
  await expectSteps(page, ["destroy terraform_data.store"]);
  await page.locator(".rollout").getByRole("button", { name: "Undo" }).click();

  await app.append(block("typed"));
  await expect(app.inputs).toContainText("older than your edits");
  await app.button(/^Remove Plan: tfplan/).click();
  await expectSteps(page, ["create terraform_data.service", "create terraform_data.typed"]);
});

test("text that a keyboard inserts over an example is the user's own, and a dropped file joins it", async ({
  app,
  page,
}) => {
  await app.visit();
  // Chromium copies the colour of the first selected word in an inline style, which the page's policy refuses.
  await app.editor.press("Control+Home");
  await app.editor.press("Enter");
  await app.editor.press("Control+a");
  await page.keyboard.insertText(block("inserted") + block("too"));
  await expectSteps(page, ["create terraform_data.inserted", "create terraform_data.too"]);
  await app.drop({ "more.tf": block("dropped") });
  await expectSteps(page, [
    "create terraform_data.dropped",
    "create terraform_data.inserted",
    "create terraform_data.too",
  ]);
});

test("a file that replaces an example keeps or names what the user wrote in it", async ({ app, page }) => {
  await app.visit();
  await app.append(block("added"));
  await app.button("New file").click();
  await page.keyboard.type("own.tf");
  await app.button("Create").click();
  await app.append(block("own"));
  await app.drop({ "more.tf": block("dropped") });
  await expectSteps(page, ["create terraform_data.dropped", "create terraform_data.own"]);
  await expect(app.inputs).toContainText("main.tf");
  await expect(app.headline.locator(".warning")).toContainText("some inputs were left out");
});

test("the user's own text in place of an example is planned alone", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.visit();
  await page.evaluate((text) => navigator.clipboard.writeText(text), block("pasted"));
  for (const example of ["unlink-and-delete", "lost-dependencies"]) {
    await app.visit(`#example=${example}`);
    await app.button("Hide the explanation").click();
    await app.editor.press("Control+a");
    await app.editor.press("Control+v");
    await expectSteps(page, ["create terraform_data.pasted"]);
  }
  await app.visit("#example=template-swap");
  await expect(app.editor).toContainText("teamcity");
  await app.editor.press("Control+a");
  await app.editor.press("Delete");
  await app.editor.pressSequentially(block("typed").trim());
  await expectSteps(page, ["create terraform_data.typed"]);
});

test("every dropped variables file is used, and one in a folder is offered", async ({ app, page }) => {
  await app.visit();
  await app.drop({ "project.zip": zip({ "main.tf": named("a", "b", "c"), "env/prod.tfvars": 'c = "offered"' }) });
  await app.button("Use env/prod.tfvars").click();
  await app.drop({ "one.tfvars": 'a = "one"\nb = "one"', "two.tfvars.json": '{"b": "two"}' });
  const steps = (b: string) => ['a["one"]', `b["${b}"]`, 'c["offered"]'].map((name) => `create terraform_data.${name}`);
  await expectSteps(page, steps("two"));
  await app.button("Remove Variables: two.tfvars.json").click();
  await expectSteps(page, steps("one"));
});

test("linked files in a zip are followed, and one that leads out of it is named", async ({ app, page }) => {
  await app.visit();
  await app.drop({
    "repository.zip": zip({
      "app/main.tf": block("own"),
      "app/common.tf": "../shared/common.tf",
      "app/outside.tf": "../../outside.tf",
      "shared/common.tf": block("linked"),
    }),
  });
  await expectSteps(page, ["create terraform_data.own", "create terraform_data.linked"]);
  await expect(app.inputs).toContainText("Left outapp/outside.tf");
  await expect(app.headline.locator(".good")).toHaveCount(0);
});

test("Assumptions corrects a variable, and sets a file for a root in a subfolder", async ({ app, page }) => {
  const main = `variable "names" {\n  type = set(string)\n}\n${block("a", "for_each = var.names")}${block("b", 'for_each = toset([file("name.txt")])')}`;
  await app.open({ after: { "envs/prod/main.tf": main }, root: "envs/prod" });
  await app.choose("Assumptions");
  await page.getByLabel("Value of name.txt").fill("read");
  await app.button("Set").last().click();
  await expect(page.getByLabel("Value of name.txt")).toHaveCount(0);
  await page.getByLabel("Value of var.names").fill("x");
  await page.keyboard.press("Enter");
  await expect(app.headline.locator(".warning")).toContainText("No verdict: your last change is not planned");
  await page.getByLabel("Value of var.names").fill('["x"]');
  await page.keyboard.press("Enter");
  await expectSteps(page, ['create terraform_data.a["x"]', 'create terraform_data.b["read"]']);
});

test("a missing module's folder is chosen, opened or dropped", async ({ app, page }, { outputDir }) => {
  const calls = Object.entries({ chosen: "./chosen", opened: "../modules/opened", dropped: "acme/dropped/aws" });
  const main = calls.map(([name, source]) => `module "${name}" {\n  source = "${source}"\n}\n`).join("");
  await app.open({ after: { "main.tf": main, "elsewhere/main.tf": block("a") } });
  await app.choose("Assumptions");
  await page.getByLabel("Value of ./chosen").selectOption("elsewhere");
  await page.locator(".settle", { hasText: "./chosen =" }).getByRole("button", { name: "Set" }).click();
  await expect(app.headline).toContainText("2 unseen changes");

  await app.dropFromDisk(writeFiles(join(outputDir, "dropped"), { "main.tf": block("b") }));
  await app.button("The missing module acme/dropped/aws").click();
  await expect(app.headline).toContainText("1 unseen change");
  await app.pickFolder("Open its folder…", writeFiles(join(outputDir, "opened"), { "main.tf": block("c") }));
  await expectSteps(
    page,
    ["chosen.terraform_data.a", "dropped.terraform_data.b", "opened.terraform_data.c"].map(
      (name) => `create module.${name}`,
    ),
  );
});

test("the line names the options in use, and removes them", async ({ app, page }) => {
  await app.open({ after: { "main.tf": chain }, options: { targets: ["terraform_data.apart"], engine: "opentofu" } });
  await app.button("Remove Targets: terraform_data.apart").click();
  await app.button(/^Remove Engine: OpenTofu/).click();
  await expect(page.locator(".graph .node")).toHaveCount(3);
  await expect(app.inputs.getByRole("listitem")).toHaveText([
    /^Root/,
    "Beforenone, so everything is new",
    /^EngineTerraform/,
  ]);
});

test("a saved plan in a zip is compared with the modules beside it", async ({ app }) => {
  const tfplan = testdata("../../../engine/internal/input/planfile/testdata/terraform-1.15.5.tfplan");
  const saved = unzipSync(tfplan);
  const root = Object.fromEntries(["main.tf", "extra.tf"].map((name) => [name, saved[`tfconfig/m-/${name}`] ?? ""]));
  await app.visit();
  await app.drop({ "project.zip": zip({ ...root, "m/main.tf": block("edited"), tfplan }) });
  await app.choose("Assumptions");
  await expect(app.panel).toContainText("The saved plan was not made from this m/main.tf");
});

test("plan JSON after a CI job's own lines is still taken as a plan", async ({ app }) => {
  await app.visit();
  await app.drop({ "plan.json": `[command]terraform show -json tfplan\n${testdata("plan.json")}` });
  await expect(app.inputs).toContainText("Planplan.json");
});
