import { block, expectSteps, zip } from "../app.ts";
import { expect, test } from "../fixtures.ts";
import { dropBoth, emptyPlan, expectCaveat, kept, replacedBy, stateOf, swapped } from "./inputs.ts";

test("a state or a variables file that only Before's folder has denies the all-clear", async ({ app }) => {
  const files = { "main.tf": block("a") };
  await app.open({ after: files });
  await app.choose("Before");
  await app.drop({ "old.zip": zip({ ...files, "terraform.tfstate": stateOf("old") }) });
  await expectCaveat(app, "terraform.tfstate of Before is not used");
  await app.button("Use terraform.tfstate of Before").click();
  await expect(app.node("destroy terraform_data.old")).toBeAttached();
  await app.button(/Remove State/).click();
  await app.drop({ "old.zip": zip({ ...files, "prod.tfvars": "n = 1" }) });
  await expectCaveat(app, "prod.tfvars changes, and is not used");
});

test("the page picks none of several states, and says that none is used", async ({ app, page }) => {
  await app.visit();
  await app.drop({
    "main.tf": kept + block("new"),
    "dev.tfstate": stateOf("other"),
    "prod.tfstate": stateOf("kept", "old"),
  });
  await expectCaveat(app, "dev.tfstate is not used");
  await page.getByLabel("Use a file").selectOption("prod.tfstate");
  await expectSteps(page, swapped);
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("a state that lacks a block of Before does not hide it in silence", async ({ app }) => {
  await app.open({ before: { "main.tf": kept + block("old") }, after: { "main.tf": kept + block("new") } });
  for (const [lacking, name] of [
    [stateOf(), "kept"],
    [stateOf("other"), "kept"],
    [stateOf("kept"), "old"],
  ] as const) {
    await app.drop({ "terraform.tfstate": lacking });
    await expectCaveat(app, `the state counts in place of Before, and lacks terraform_data.${name}`);
    await app.drop({ "terraform.tfstate": stateOf("kept", "old") });
    await expect(app.headline.locator("h2.good")).toBeVisible();
  }
});

test("the headline says when nothing is taken as deployed, or nothing deployed stays", async ({ app }) => {
  await app.open({ after: { "main.tf": block("a") } });
  await expect(app.headline.locator("h2.good")).toContainText("if all is new");
  await app.drop({ "other.tfstate": stateOf("b", "c") });
  await expectCaveat(app, "everything in the state is destroyed");
});

test("a state that was given for another root, or for none, says so", async ({ app, page }) => {
  const repository = { "repo.zip": zip({ "dev/main.tf": block("a"), "prod/main.tf": block("a") }) };
  const state = { "pulled.tfstate": stateOf("a") };
  const root = page.getByLabel("Root module");
  await app.visit();
  await app.drop(repository);
  await expect(app.headline).toContainText("2 roots");
  await app.drop(state);
  await expectCaveat(app, "the state may be of another root");
  await root.selectOption("prod");
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await root.selectOption("dev");
  await expectCaveat(app, "the state may be of another root");
  await app.button(/Remove Check/).click();
  await expect(app.headline.locator("h2.good")).toBeVisible();

  await app.visit("#example=unlink-and-delete");
  await app.drop({ ...repository, ...state });
  await expectCaveat(app, "the state may be of another root");
});

test("a blank state is no state", async ({ app, page }) => {
  await app.open({ after: { "main.tf": block("a") }, leftOut: ["the state"] });
  await app.choose("State");
  await app.append(" \n");
  await app.drop({ "terraform.tfstate": "\n" });
  await expect(page.getByText("terraform.tfstate is empty")).toBeVisible();
  await expectCaveat(app, "some inputs were left out");
});

test("the default workspace's state, or one of two plans, is not taken for the one that is meant", async ({
  app,
  page,
}) => {
  await app.visit();
  const states = { "terraform.tfstate": stateOf("a"), "terraform.tfstate.d/prod/terraform.tfstate": stateOf("a", "b") };
  await app.drop({ "project.zip": zip({ "main.tf": block("a"), ...states }) });
  await expectCaveat(app, "terraform.tfstate.d/prod/terraform.tfstate may be the state that is meant");
  await app.button(/^Remove Check/).click();
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.choose("Options");
  await page.getByPlaceholder("default").fill("prod");
  await expectCaveat(app, "the state is that of the workspace default");

  await app.visit("#example=unlink-and-delete");
  await app.drop({ "dev.json": emptyPlan, "prod.json": emptyPlan });
  await expectCaveat(app, "prod.json is not used");
});

test("a folder's selected workspace and its state are used, for that root alone", async ({ app, page }) => {
  await app.visit();
  await app.drop({
    "project.zip": zip({
      "app/main.tf": block("a"),
      "app/.terraform/environment": "prod\n",
      "app/terraform.tfstate": stateOf("a"),
      "app/terraform.tfstate.d/prod/terraform.tfstate": stateOf("a", "b"),
      "other/main.tf": block("c"),
    }),
  });
  await expectSteps(page, ["destroy terraform_data.b"]);
  await expect(app.inputs).toContainText("Workspaceprod");
  await expect(app.inputs).not.toContainText("is a state too");
  await page.getByLabel("Root module").selectOption("other");
  await expectSteps(page, ["create terraform_data.c"]);
  await expect(app.inputs).not.toContainText("prod");
  await page.getByLabel("Root module").selectOption("app");
  await expectSteps(page, ["destroy terraform_data.b"]);
});

test("no state is taken for granted while another may be meant", async ({ app, page }) => {
  await app.visit();
  const project = { "main.tf": block("a"), "terraform.tfstate": stateOf("a"), "pulled.json": stateOf("a", "b") };
  await app.drop({ "project.zip": zip(project) });
  await expectCaveat(app, "pulled.json may be the state that is meant");
  await app.button("Use pulled.json").click();
  await expectSteps(page, ["destroy terraform_data.b"]);
  await expect(app.headline.locator("h2.good")).toBeVisible();

  await app.drop({ "prod.tfstate": stateOf("a", "c"), "stage.tfstate": stateOf("a", "d") });
  await expect(page.getByText("Opened 2 states.")).toBeVisible();
  await expectCaveat(app, "prod.tfstate is not used");
});

test("a folder's state is named beside another that is in use, on either side", async ({ app, page }) => {
  const folder = (state: string) => ({ "p.zip": zip({ "main.tf": block("a"), "terraform.tfstate": state }) });
  await app.visit();
  await app.drop({ "terraform.tfstate": stateOf("a") });
  await expectSteps(page, ["destroy terraform_data.a"]);
  await app.drop(folder(stateOf("a", "b")));
  await expectCaveat(app, "terraform.tfstate of After may be the state that is meant");
  await app.button("Use terraform.tfstate of After").click();
  await expectSteps(page, ["destroy terraform_data.b"]);
  await app.choose("Before");
  await app.drop(folder(stateOf("a", "c")));
  await expectCaveat(app, "terraform.tfstate of Before may be the state that is meant");
});

test("a state without Before says that it does not show every edit", async ({ app }) => {
  const role = { "main.tf": 'resource "aws_iam_role" "a" {\n  name = "a"\n  assume_role_policy = "{}"\n}\n' };
  const state = (path: string) =>
    stateOf("a")
      .replace("terraform_data", "aws_iam_role")
      .replace("terraform.io/builtin/terraform", "registry.terraform.io/hashicorp/aws")
      .replace('"id":"a"', `"id":"a","name":"a","assume_role_policy":"{}","path":"${path}"`);
  await app.open({ after: role });
  await app.drop({ "prod.tfstate": state("/svc/") });
  await expectCaveat(app, "an argument that could not be compared is taken as unchanged");
  await app.drop({ "prod.tfstate": state("/") });
  await expect(app.headline.locator("h2.info")).toContainText("a state without Before does not show every edit");
  await app.choose("Before");
  await app.drop(role);
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

for (const [serial, isOffered] of [
  [1, true],
  [4, false],
] as const) {
  test(`a folder's state at serial ${serial} takes the place of one at 3 ${isOffered ? "with" : "without"} a warning`, async ({
    app,
  }) => {
    const at = (serial: number, ...names: string[]) => JSON.stringify({ ...JSON.parse(stateOf(...names)), serial });
    await app.open({ after: { "main.tf": kept } });
    await app.drop({ "terraform.tfstate": at(3, "kept", "old") });
    await expect(app.headline).toContainText("1 destroy");
    await app.drop({ "repo.zip": zip({ "main.tf": kept + block("new"), "terraform.tfstate": at(serial, "kept") }) });
    await expect(app.headline).toContainText("1 create");
    if (isOffered) await expectCaveat(app, "terraform.tfstate of your earlier work may be the state that is meant");
    else await expect(app.inputs).not.toContainText("earlier work");
  });
}

for (const [backend, isElsewhere] of [
  ['backend "s3" {}', true],
  ["cloud {}", true],
  ['backend "local" { path = "../live.tfstate" }', true],
  ['backend "local" { path = "terraform.tfstate" }', false],
  ['# backend "s3" {}', false],
] as const) {
  test(`a folder's terraform.tfstate beside ${backend}`, async ({ app }) => {
    await app.visit();
    const main = `terraform {\n  ${backend}\n}\n${kept}`;
    await app.drop({ "repo.zip": zip({ "main.tf": main, "terraform.tfstate": stateOf("kept") }) });
    await expect(app.headline).toContainText("No changes");
    if (isElsewhere) await expectCaveat(app, "the one in the backend may be the state that is meant");
    else await expect(app.inputs).not.toContainText("backend");
  });
}

test("a Before whose folder is in another workspace says so", async ({ app }) => {
  const before = { "main.tf": replacedBy("terraform.workspace"), ".terraform/environment": "prod" };
  await dropBoth(app, before, { ".terraform/environment": "staging" });
  await expectCaveat(app, "Before's folder is in the workspace prod");
});

test("a state that replaces a later version of itself is doubted", async ({ app }) => {
  const version = (serial: number, ...names: string[]) => ({
    "prod.tfstate": JSON.stringify({ ...JSON.parse(stateOf("kept", ...names)), serial }),
  });
  await app.open({ after: { "main.tf": kept } });
  await app.drop(version(1));
  await app.drop(version(3, "old"));
  await expect(app.node("destroy terraform_data.old")).toBeAttached();
  await expect(app.headline).not.toContainText("may be the state");
  await app.drop(version(2));
  await expectCaveat(app, "the later prod.tfstate may be the state that is meant");
  await app.button("Use the later prod.tfstate").click();
  await expect(app.node("destroy terraform_data.old")).toBeAttached();
});

test("a backend that is typed beside a state with no Before is doubted", async ({ app }) => {
  await app.visit();
  await app.drop({ "p.zip": zip({ "main.tf": block("a"), "terraform.tfstate": stateOf("a") }) });
  await app.append(block("b"));
  await expect(app.headline).toContainText("1 create");
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.append('terraform {\nbackend "local" { path = "other.tfstate" }\n}\n');
  await expectCaveat(app, "the one in the edited backend may be the state that is meant");
});

test("a state that is pasted over a later version of itself is doubted", async ({ app, page, context }) => {
  const version = (serial: number) => JSON.stringify({ ...JSON.parse(stateOf("kept")), serial });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.open({ after: { "main.tf": kept } });
  await app.drop({ "prod.tfstate": version(3) });
  await app.choose("State");
  await page.evaluate((text) => navigator.clipboard.writeText(text), version(2));
  await app.editor.press("Control+a");
  await app.editor.press("Control+v");
  await expectCaveat(app, "the later prod.tfstate may be the state that is meant");
});
