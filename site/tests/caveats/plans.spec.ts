import { block, testdata, zip } from "../app.ts";
import { expect, test } from "../fixtures.ts";
import { emptyPlan, expectCaveat, stateOf } from "./inputs.ts";

test("options beside a plan deny the all-clear", async ({ app }) => {
  await app.open({ options: { destroy: true } });
  await app.drop({ "plan.json": emptyPlan });
  await expectCaveat(app, "Options do not change the given plan");
});

test("what is given after a plan does not change it, and the headline says so", async ({ app }) => {
  await app.open({ after: { "main.tf": 'variable "n" { default = 1 }' } });
  const cases = [
    [{ "newer.tfstate": stateOf("a") }, "a state does not change the given plan"],
    [{ "terraform.tfvars": "n = 2" }, "the plan is older than your edits"],
    [{ "more.tf": block("a") }, "plan.json is not used"],
  ] as const;
  await app.drop({ "plan.json": emptyPlan });
  for (const [files, caveat] of cases) {
    await expectCaveat(app, "may be older than the files");
    await app.drop(files);
    await expectCaveat(app, caveat);
    await app.button("Undo").click();
  }
  await app.choose("Values");
  await app.append("n = 2");
  await expectCaveat(app, "values do not change the given plan");
});

test("plan JSON may be older than the files beside it", async ({ app, page }) => {
  await app.visit();
  await app.drop({ "project.zip": zip({ "main.tf": block("a"), "plan.json": emptyPlan }) });
  await expectCaveat(app, "plan.json, which may be older than the files");
  await app.drop({ "plan.json": emptyPlan });
  await expect(page.getByText("Opened a plan.")).toBeVisible();
  await expectCaveat(app, "plan.json, which may be older than the files");
});

test("Before beside a plan denies the all-clear", async ({ app }) => {
  await app.open({ before: { "main.tf": block("old") }, after: { "main.tf": "locals {}" } });
  await app.drop({ "plan.json": emptyPlan });
  await expectCaveat(app, "Before does not change the given plan");
});

test("a plan that is at hand is named: a folder's second, or one that new files set aside", async ({ app }) => {
  await app.visit();
  await app.drop({ "two.zip": zip({ "main.tf": block("a"), "dev.json": emptyPlan, "prod.json": emptyPlan }) });
  await expectCaveat(app, "prod.json is not used");
  await app.visit("#example=unlink-and-delete");
  await app.drop({ "only.json": emptyPlan });
  await expect(app.inputs).toContainText("only.json");
  await app.drop({ "p.zip": zip({ "main.tf": block("a"), "terraform.tfstate": stateOf("a") }) });
  await expectCaveat(app, "only.json is not used");
});

test("a saved plan may be older than a variables file beside it", async ({ app }) => {
  const project = { "main.tf": block("a"), tfplan: testdata("one-create.tfplan") };
  await app.visit();
  await app.drop({ "project.zip": zip(project) });
  await expect(app.headline.locator("h2.good")).toContainText("in the given plan");
  await app.drop({ "project.zip": zip({ ...project, "terraform.tfvars": "" }) });
  await expectCaveat(app, "tfplan, which may be older than the files");
});

test("the same file again leaves a plan in use", async ({ app, page }) => {
  await app.visit();
  await app.drop({ "project.zip": zip({ "main.tf": block("a"), tfplan: testdata("one-create.tfplan") }) });
  await expect(app.headline).toContainText("in the given plan");
  await app.drop({ "main.tf": block("a") });
  await expect(page.getByText("Opened 1 file.")).toBeVisible();
  await expect(app.inputs).toContainText("Plantfplan");
  await expect(app.headline.locator("h2.good")).toContainText("in the given plan");
});

test("a plan that was made with -target says so", async ({ app }) => {
  await app.visit();
  await app.drop({ "plan.json": JSON.stringify({ ...JSON.parse(emptyPlan), complete: false }) });
  await expect(app.headline.locator("h2")).toContainText("the given plan is not of the whole configuration");
});
