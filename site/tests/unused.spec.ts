import { unpack } from "../src/workspace/share.ts";
import { type App, block, type Contents, expectSteps, testdata, zip } from "./app.ts";
import { expect, test } from "./fixtures.ts";

const stateOf = (...names: string[]) =>
  JSON.stringify({
    version: 4,
    lineage: "a",
    resources: names.map((name) => ({
      mode: "managed",
      type: "terraform_data",
      name,
      provider: 'provider["terraform.io/builtin/terraform"]',
      instances: [{ attributes: { id: name } }],
    })),
  });

const emptyPlan = JSON.stringify({ format_version: "1.2", planned_values: {}, resource_changes: [] });
const kept = block("kept");
const swapped = ["create terraform_data.new", "destroy terraform_data.old"];

function expectCaveat(app: App, text: string): Promise<void> {
  return expect(app.headline.locator("h2.warning")).toContainText(text);
}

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

test("a warning denies the all-clear", async ({ app }) => {
  await app.open({ after: { "main.tf": block("a") }, options: { targets: ["terraform_data.b"] } });
  await expectCaveat(app, "there is a warning");
});

test("values that count for both sides say so", async ({ app, page }) => {
  const files = { "main.tf": `variable "n" { default = 2 }\n${block("a", "count = var.n")}` };
  await app.open({ before: files, after: files });
  await app.drop({ "prod.tfvars": "n = 1" });
  await expectCaveat(app, "Before has no prod.tfvars");
  await app.choose("Before");
  await app.drop({ "prod.tfvars": "n = 2" });
  await expectSteps(page, ["destroy terraform_data.a[1]"]);
  await expect(app.headline.locator("h2.good")).toBeVisible();

  await app.open({ before: files, after: { ...files, "new.tf": block("new") } });
  await expectSteps(page, ["create terraform_data.new"]);
  await app.choose("Values");
  await app.append("n = 1");
  await expectCaveat(app, "Values count for Before too");
});

test("a new file that the plan does not read denies the all-clear", async ({ app }) => {
  const files = { "main.tf": block("a", 'input = templatefile("read.tftpl", {})'), "read.tftpl": "one" };
  await app.open({ before: files, after: files });
  await app.drop({ "read.tftpl": "two", "README.md": "Notes" });
  await expect(app.node("update terraform_data.a")).toBeAttached();
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.drop({ "other.tftpl": "text" });
  await expectCaveat(app, "the plan does not read other.tftpl");
  await app.drop({ "main.tofu": block("b") });
  await expectCaveat(app, "only OpenTofu reads main.tofu");
});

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

test("a variables file that only Before has is not made up for After", async ({ app, page }) => {
  const files = { "main.tf": `variable "n" { default = 1 }\n${block("a", "count = var.n")}` };
  await app.open({ before: files, after: files });
  await app.choose("Before");
  await app.drop({ "prod.tfvars": "n = 2" });
  await expectSteps(page, ["destroy terraform_data.a[1]"]);
  await expectCaveat(app, "After has no prod.tfvars");
  await app.button(/Remove Before/).click();
  await expectSteps(page, ["create terraform_data.a[0]"]);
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

test("Before beside a plan denies the all-clear", async ({ app }) => {
  await app.open({ before: { "main.tf": block("old") }, after: { "main.tf": "locals {}" } });
  await app.drop({ "plan.json": emptyPlan });
  await expectCaveat(app, "Before does not change the given plan");
});

test("a blank state is no state", async ({ app, page }) => {
  await app.open({ after: { "main.tf": block("a") }, leftOut: ["the state"] });
  await app.choose("State");
  await app.append(" \n");
  await app.drop({ "terraform.tfstate": "\n" });
  await expect(page.getByText("terraform.tfstate is empty")).toBeVisible();
  await expectCaveat(app, "some inputs were left out");
});

test("a change outside the root is named, in the headline, an export and a link", async ({ app }) => {
  const files = { "main.tf": block("a"), "db/main.tf": block("db") };
  await app.open({ before: files, after: { ...files, "db/main.tf": "" } });
  await expectCaveat(app, "the plan does not read db/main.tf");
  expect(String(await app.export("Markdown"))).toMatch(/^> \*\*Not the whole answer:\*\* the plan does not read db/);
  await app.visit(new URL(await app.shareLink()).hash);
  await expectCaveat(app, "some inputs were left out");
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

test("a variable with no value denies the all-clear, and a draft of it is kept", async ({ app, page }) => {
  await app.open({ after: { "main.tf": `variable "n" {}\n${block("a", "count = var.n")}` } });
  await expectCaveat(app, "var.n has no value");
  await app.choose("Assumptions");
  await page.getByLabel("Value of var.n").fill("3");
  await app.choose("Summary");
  await page.reload();
  await app.choose("Assumptions");
  await expect(page.getByLabel("Value of var.n")).toHaveValue("3");
  await app.button("Set").click();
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

test("a file that was dropped or edited beside a state, and is not read, is named", async ({ app, page }) => {
  await app.open({ after: { "main.tf": block("a"), "modules/idle/main.tf": "" } });
  await app.drop({ "a.tfstate": stateOf("a") });
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.drop({ "vars.json": '{"keep": false}' });
  await expectCaveat(app, "the plan does not read vars.json");
  await app.button("Undo").click();
  await page.locator('.tree [title="modules/idle/main.tf"]').click();
  await app.append(block("idle"));
  await expectCaveat(app, "the plan does not read modules/idle/main.tf");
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

test("the variables file that was dropped last wins, and one with no effect is named", async ({ app, page }) => {
  await app.open({ after: { "main.tf": `variable "n" {}\n${block("a", "count = var.n")}` } });
  await app.drop({ "prod.tfvars": "n = 2" });
  await app.drop({ "dev.tfvars.json": '{"n": 1}' });
  await expectCaveat(app, "every value in prod.tfvars is overridden");
  await app.drop({ "prod.tfvars": "n = 2" });
  await expectSteps(page, ["create terraform_data.a[0]", "create terraform_data.a[1]"]);
  await expectCaveat(app, "every value in dev.tfvars.json is overridden");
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

test("a root that is merged into the open one denies the all-clear", async ({ app }) => {
  await app.visit();
  await app.drop({ "new.zip": zip({ "repo/a/main.tf": kept + block("moved") }) });
  await app.choose("Before");
  await app.drop({ "old.zip": zip({ "repo/a/main.tf": kept, "repo/b/main.tf": block("moved") }) });
  await expectCaveat(app, "b is gone, and no apply destroys its objects");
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

test("a repository with one Terragrunt unit opens on the unit", async ({ app, page }) => {
  await app.visit();
  const files = {
    "mod/main.tf": `variable "n" {}\n${block("a", "count = var.n")}`,
    "live/db/terragrunt.hcl": 'terraform {\n  source = "../../mod"\n}\ninputs = { n = 1 }\n',
  };
  await app.drop({ "repo.zip": zip(files) });
  await expectSteps(page, ["create terraform_data.a[0]"]);
});

for (const path of ["repo/infra/env/prod.json", "repo/backends/prod.tfbackend", "repo/infra/files/upload.txt"])
  test(`a change to ${path}, which the real run may read, denies the all-clear`, async ({ app }) => {
    await app.visit();
    await app.drop({
      "new.zip": zip({ "repo/infra/main.tf": kept + block("new"), "repo/README.md": "", [path]: "new" }),
    });
    await app.choose("Before");
    await app.drop({ "old.zip": zip({ "repo/infra/main.tf": kept, "repo/README.md": "", [path]: "old" }) });
    await expectCaveat(app, path.split("/").slice(-2).join("/"));
  });

test("instances that are only taken to stay deny the all-clear", async ({ app }) => {
  const content = stateOf("a").replace('"instances":[{', '"instances":[{"index_key":"x",');
  const main = `data "acme_list" "l" {}\n${block("a", "for_each = toset(data.acme_list.l.ids)")}`;
  await app.open({ after: { "main.tf": main } });
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.drop({ "prod.tfstate": content });
  await expectCaveat(app, "terraform_data.a is taken to keep its instances");
});

test("a file that is read and is not there denies the all-clear", async ({ app }) => {
  const main = { "main.tf": block("a", 'input = templatefile("init.tftpl", {})') };
  const whole = { ...main, "init.tftpl": "text" };
  await app.open({ before: whole, after: whole });
  await expect(app.headline.locator("h2.good")).toBeVisible();
  for (const before of [whole, undefined]) {
    await app.open({ before, after: main });
    await expectCaveat(app, "init.tftpl is read, and is not among the files");
  }
  const searching = unit('inputs = { n = find_in_parent_folders("optional.yaml", "none") }');
  await app.open({ before: searching, after: searching });
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("the workspace is not taken to be default in silence", async ({ app, page }) => {
  const files = (count: number) => ({ "main.tf": block("a", `count = terraform.workspace == "prod" ? ${count} : 1`) });
  await app.open({ before: files(2), after: files(1) });
  await expectCaveat(app, "the workspace is taken to be default");
  await app.choose("Options");
  await page.getByPlaceholder("default").fill("prod");
  await expectSteps(page, ["destroy terraform_data.a[1]"]);
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("a file that a link left out on both sides must be supplied on both", async ({ app, page }) => {
  const main = { "main.tf": `variable "n" { default = 1 }\n${block("a", "count = var.n")}` };
  await app.open({ before: main, after: main });
  await app.drop({ "terraform.tfvars": "n = 1" });
  await app.choose("Before");
  await app.drop({ "terraform.tfvars": "n = 2" });
  await expectSteps(page, ["destroy terraform_data.a[1]"]);
  const link = await app.shareLink();
  await page.goto("about:blank");
  await page.goto(link);
  await app.choose("After");
  await app.drop({ "terraform.tfvars": "n = 1" });
  await expect(app.inputs).toContainText("Left outterraform.tfvars of Before");
  await expectCaveat(app, "some inputs were left out");
  await app.choose("Before");
  await app.drop({ "terraform.tfvars": "n = 2" });
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("a variable that only Before's count needs is asked for", async ({ app, page }) => {
  const files = (count: string) => ({ "main.tf": `variable "n" {}\n${kept}${block("a", `count = ${count}`)}` });
  await app.open({ before: files("var.n"), after: files("1") });
  await expectCaveat(app, "var.n has no value");
  await app.choose("Assumptions");
  await page.getByLabel("Value of var.n").fill("2");
  await app.button("Set").click();
  await expectSteps(page, ["destroy terraform_data.a[1]"]);
});

test("a Before of only a variables file is no Before", async ({ app }) => {
  await app.open({ after: { "main.tf": `variable "n" { default = 1 }\n${block("a", "count = var.n")}` } });
  await app.choose("Before");
  await app.drop({ "terraform.tfvars": "n = 2" });
  await expectCaveat(app, "Before has no files in this root");
});

test("a saved plan may be older than a variables file beside it", async ({ app }) => {
  const project = { "main.tf": block("a"), tfplan: testdata("one-create.tfplan") };
  await app.visit();
  await app.drop({ "project.zip": zip(project) });
  await expect(app.headline.locator("h2.good")).toContainText("in the given plan");
  await app.drop({ "project.zip": zip({ ...project, "terraform.tfvars": "" }) });
  await expectCaveat(app, "tfplan, which may be older than the files");
});

const unit = (text: string) => ({
  "terragrunt.hcl": text,
  "main.tf": `variable "n" {}\n${block("a", "triggers_replace = var.n")}`,
});

async function setAssumed(app: App, name: string, value: string): Promise<void> {
  await app.choose("Assumptions");
  await app.page.getByLabel(`Value of ${name}`).first().fill(value);
  await app.button("Set").first().click();
}

test("an environment variable counts for Before too, and stays out of a link", async ({ app, page }) => {
  const withDefault = (name: string) => unit(`inputs = { n = get_env("NAME", "${name}") }`);
  await app.open({ before: withDefault("a"), after: withDefault("b") });
  await setAssumed(app, "NAME", "planted");
  await expectCaveat(app, "the environment variables count for Before too");
  const shared = await unpack(new URL(await app.shareLink()).hash.replace(/&.*/, ""));
  await expect(page.locator(".left-out")).toHaveText("environment variables");
  expect(shared?.workspace.after).toEqual(withDefault("b"));
  expect(JSON.stringify(shared)).not.toContain("planted");
});

test("a missing file that is typed once counts for Before too", async ({ app }) => {
  const files = (count: string) => ({ "main.tf": block("a", `count = ${count}`) });
  await app.open({ before: files('length(file("n.txt"))'), after: files('max(1, length(file("n.txt")))') });
  await setAssumed(app, "n.txt", "ab");
  await expectCaveat(app, "what you typed for n.txt counts for Before too");
});

test("a unit that Terragrunt skips gets no all-clear", async ({ app }) => {
  const skipped = 'exclude {\n  if = true\n  no_run = true\n  actions = ["all"]\n}\n';
  await app.open({ before: unit('inputs = { n = "a" }'), after: unit(`${skipped}inputs = { n = "b" }`) });
  await expectCaveat(app, "Terragrunt may skip this unit");
});

test("a required variable with no value denies the all-clear, even if no change depends on it", async ({ app }) => {
  const before = { "main.tf": kept };
  const after = { "main.tf": `variable "name" {}\n${kept}${block("new", "input = var.name")}` };
  await app.open({ before, after });
  await expectCaveat(app, "var.name has no value");
  await app.open({ before: after, after });
  await expect(app.headline.locator("h2.info")).toContainText("var.name has no value");
  await app.open({ after });
  await setAssumed(app, "var.name", "a");
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("a variable that a workflow sets is named", async ({ app }) => {
  const repository = (count: number) => ({
    "infra/main.tf": `variable "n" { default = 1 }\n${block("a", "count = var.n")}`,
    ".github/workflows/apply.yml": `env:\n  TF_VAR_other: 1\n  TF_VAR_n: ${count}\n`,
  });
  await app.visit();
  await app.drop({ "new.zip": zip(repository(2)) });
  await expectCaveat(app, ".github/workflows/apply.yml sets var.n, and is not used");
  await app.drop({ "prod.tfvars": "n = 2" });
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.choose("Before");
  await app.drop({ "old.zip": zip({ ...repository(3), "infra/prod.tfvars": "n = 2" }) });
  await expectCaveat(app, "apply.yml sets var.n");
});

test("roots that name one state get no all-clear, on the map or alone", async ({ app, page }) => {
  const backend = 'terraform {\n  backend "s3" {\n    bucket = "b"\n    key = "k"\n  }\n}\n';
  await app.visit();
  await app.drop({ "repo.zip": zip({ "a/main.tf": backend + block("a"), "b/main.tf": backend + block("b") }) });
  await expect(page.locator(".root-box .said")).toHaveText([/names the same state/, /names the same state/]);
  await page.locator('[data-root="b"]').click();
  await expectCaveat(app, "another root names the same state");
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

test("the same file again leaves a plan in use", async ({ app, page }) => {
  await app.visit();
  await app.drop({ "project.zip": zip({ "main.tf": block("a"), tfplan: testdata("one-create.tfplan") }) });
  await expect(app.headline).toContainText("in the given plan");
  await app.drop({ "main.tf": block("a") });
  await expect(page.getByText("Opened 1 file.")).toBeVisible();
  await expect(app.inputs).toContainText("Plantfplan");
  await expect(app.headline.locator("h2.good")).toContainText("in the given plan");
});

async function dropBoth(app: App, before: Contents, after: Contents): Promise<void> {
  await app.visit();
  await app.drop({ "new.zip": zip({ ...before, ...after }) });
  await app.choose("Before");
  await app.drop({ "old.zip": zip(before) });
}

const replacedBy = (expression: string) =>
  `resource "terraform_data" "a" { triggers_replace = ${expression} }\n${kept}`;
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

test("a function gets a file's byte order mark", async ({ app, page }) => {
  await dropBoth(app, { "main.tf": replacedBy('filemd5("a.ps1")'), "a.ps1": "echo" }, { "a.ps1": "\ufeffecho" });
  await expectSteps(page, ["create terraform_data.a", "destroy terraform_data.a"]);
  await app.choose("After");
  await app.drop({ "a.ps1": "echo" });
  await expect(app.headline).toContainText("No changes");
  await app.drop({ "a.ps1": utf16("echo") });
  await expect(page.getByText("a.ps1 is saved as UTF-16")).toBeVisible();
});

test("a UTF-16 file does not pass for its text in UTF-8", async ({ app }) => {
  await dropBoth(app, { "main.tf": replacedBy('filemd5("a.ps1")'), "a.ps1": "echo" }, { "a.ps1": utf16("echo") });
  await expect(app.headline.locator("h2.warning")).toBeVisible();
});

test("a source in an encoding that the real tools refuse is named, until it is saved again", async ({ app }) => {
  const before = { "main.tf": `variable "v" {}\n${kept}`, "terraform.tfvars.json": '{"v": 1}' };
  await dropBoth(app, before, { "main.tf": utf16(before["main.tf"]) });
  await expectCaveat(app, "refuse the encoding of main.tf");
  await app.choose("After");
  await app.drop({ "main.tf": `\ufeff${before["main.tf"]}` });
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.drop({ "terraform.tfvars.json": '\ufeff{"v": 1}' });
  await expectCaveat(app, "refuse the encoding of terraform.tfvars.json");
});

for (const [listing, caveat] of [
  ['"src", "**/*.js"', "src/node_modules may have changed"],
  ['".", "*/*/x/*"', "src/node_modules may have changed"],
  ['"../elsewhere", "*"', "a change to ../elsewhere would not be seen"],
  ['"absent", "*"', "absent is read"],
  ['"src", "*"', undefined],
  ['".", "lib/**"', undefined],
]) {
  test(`fileset(${listing}) gets an all-clear only if all that it lists was read`, async ({ app }) => {
    const files = { "main.tf": replacedBy(`fileset(${listing})`), "src/a.js": "", "src/node_modules/x/a.js": "" };
    await dropBoth(app, files, { "src/node_modules/x/b.js": "" });
    if (caveat) await expect(app.headline.locator("h2")).toContainText(caveat);
    else await expect(app.headline.locator("h2.good")).toBeVisible();
  });
}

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

test("a value that was given or changed, and is overridden, is named", async ({ app }) => {
  const main = `variable "name" {}\nvariable "team" {}\nvariable "zone" {}\n${replacedBy("var.name")}`;
  const [prod, shared] = ['name = "a"\nzone = "z"\n', 'name = "a"\n\n# Who pays\nteam = "t"\n'];
  await dropBoth(app, { "main.tf": main, "prod.tfvars": prod, "shared.tfvars": shared }, {});
  await app.choose("After");
  await app.drop({ "prod.tfvars": prod, "shared.tfvars": shared });
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.drop({ "prod.tfvars": prod.replace('"a"', '"b"'), "shared.tfvars": shared });
  await expectCaveat(app, "var.name is taken from shared.tfvars, and not from prod.tfvars");
});

test("a value that was typed in does not override a later file in silence", async ({ app, page }) => {
  await app.open({ after: { "main.tf": `variable "name" {}\nvariable "zone" { default = "" }\n${kept}` } });
  await app.drop({ "state.json": stateOf("kept") });
  await app.choose("Assumptions");
  await page.getByRole("textbox", { name: "Value of var.name" }).fill("a");
  await page.keyboard.press("Enter");
  await app.drop({ "prod.tfvars": 'name = "b"\nzone = "z"\n' });
  await expectCaveat(app, "var.name is taken from Values, and not from prod.tfvars");
});

test("a folder's name that the configuration reads is not taken to be the same on both sides", async ({ app }) => {
  const files = { "main.tf": replacedBy("basename(abspath(path.root))") };
  await dropBoth(app, files, {});
  await expectCaveat(app, "some inputs were left out");
  await expect(app.inputs).toContainText("the name of Before's folder");
  await app.drop({ "new.zip": zip(files) });
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

for (const [files, caveat] of [
  [{ Makefile: "terraform apply -var-file=env/prod.json", "env/prod.json": "{}" }, "gives -var-file=env/prod.json"],
  [{ ".envrc": 'export TF_CLI_ARGS_apply="-replace=terraform_data.kept"' }, ".envrc gives -replace"],
  [{ "main.tofu": block("other") }, "only OpenTofu reads main.tofu"],
] as const) {
  test(`an unchanged file that the real run uses is named: ${caveat}`, async ({ app }) => {
    await dropBoth(app, { "main.tf": kept, ...files }, {});
    await expect(app.headline).toContainText("No changes");
    await expectCaveat(app, caveat);
  });
}
