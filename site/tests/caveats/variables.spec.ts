import { block, expectSteps, zip } from "../app.ts";
import { expect, test } from "../fixtures.ts";
import { dropBoth, expectCaveat, kept, replacedBy, setAssumed, stateOf } from "./inputs.ts";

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

test("a state does not make up for values that count for both sides", async ({ app }) => {
  const files = { "main.tf": `variable "f" { default = "a" }\n${replacedBy("abspath(var.f)")}` };
  await app.open({ before: files, after: files });
  const stored = JSON.parse(stateOf("a", "kept"));
  stored.resources[0].instances[0].attributes.triggers_replace = { value: "/work/a", type: "string" };
  await app.drop({ "terraform.tfstate": JSON.stringify(stored) });
  await app.drop({ "prod.tfvars": 'f = "b"' });
  await expectCaveat(app, "Before has no prod.tfvars");

  await app.open({ before: files, after: files });
  await app.drop({ "terraform.tfstate": JSON.stringify(stored) });
  await app.choose("Values");
  await app.append('f = "b"');
  await expectCaveat(app, "Values count for Before too");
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

test("the variables file that was dropped last wins, and one with no effect is named", async ({ app, page }) => {
  await app.open({ after: { "main.tf": `variable "n" {}\n${block("a", "count = var.n")}` } });
  await app.drop({ "prod.tfvars": "n = 2" });
  await app.drop({ "dev.tfvars.json": '{"n": 1}' });
  await expectCaveat(app, "every value in prod.tfvars is overridden");
  await app.drop({ "prod.tfvars": "n = 2" });
  await expectSteps(page, ["create terraform_data.a[0]", "create terraform_data.a[1]"]);
  await expectCaveat(app, "every value in dev.tfvars.json is overridden");
});

test("instances that are only taken to stay deny the all-clear", async ({ app }) => {
  const content = stateOf("a").replace('"instances":[{', '"instances":[{"index_key":"x",');
  const main = `data "acme_list" "l" {}\n${block("a", "for_each = toset(data.acme_list.l.ids)")}`;
  await app.open({ after: { "main.tf": main } });
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.drop({ "prod.tfstate": content });
  await expectCaveat(app, "terraform_data.a is taken to keep its instances");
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
  await expectCaveat(app, ".github/workflows/apply.yml may set var.n, and is not used");
  await app.drop({ "prod.tfvars": "n = 2" });
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await app.choose("Before");
  await app.drop({ "old.zip": zip({ ...repository(3), "infra/prod.tfvars": "n = 2" }) });
  await expectCaveat(app, "apply.yml may set var.n");
});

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

for (const [other, isNamed] of [
  ['name = "e"\nteam = "a"', false],
  ['name = "d"\nteam = "b"', true],
] as const) {
  test(`an unused file that changes ${isNamed ? "more than" : "only what"} the given one sets`, async ({
    app,
    page,
  }) => {
    const main = `variable "name" {}\nvariable "team" { default = "a" }\n${replacedBy("[var.name, var.team]")}`;
    const before = { "main.tf": main, "prod.tfvars": 'name = "p"', "other.tfvars": 'name = "d"\nteam = "a"' };
    await dropBoth(app, before, { "other.tfvars": other });
    await page.getByRole("combobox", { name: "Use a file" }).selectOption("prod.tfvars");
    if (isNamed) await expectCaveat(app, "other.tfvars changes, and is not used");
    else await expect(app.headline.locator("h2.good")).toBeVisible();
  });
}

test("Values that go along to another root say which one they were given for", async ({ app, page }) => {
  const main = `variable "n" {}\n${block("a", "count = var.n")}`;
  await app.open({ after: { "dev/main.tf": main, "prod/main.tf": main }, root: "dev" });
  await setAssumed(app, "var.n", "2");
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await page.getByRole("combobox", { name: "Root module" }).selectOption("prod");
  await expectCaveat(app, "Values were given for dev");
  await app.button(/^Remove Check: Values/).click();
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

for (const [name, text] of [
  ["terraform.tfvars", 'v = "b"'],
  ["secret.auto.tfvars", 'v = "b"'],
  ["override.tf", 'variable "v" { default = "b" }'],
] as const) {
  test(`a ${name} that Before lacks is not taken to be new in silence`, async ({ app }) => {
    const variable = 'variable "v" { default = "a" }\n';
    const after = { "main.tf": variable + replacedBy('"a"'), [name]: text };
    await dropBoth(app, { "main.tf": variable + replacedBy("var.v") }, after);
    await expectCaveat(app, `Before has no ${name}, and is planned without it`);
    await app.drop({ [name]: text });
    await expect(app.headline).toContainText("1 replace");
    await expect(app.headline).not.toContainText("Before has no");
  });
}

test("the map names a variables file that only Before has", async ({ app, page }) => {
  const files = { "a/main.tf": `variable "v" { default = "a" }\n${replacedBy("var.v")}`, "b/main.tf": kept };
  await app.visit();
  await app.drop({ "new.zip": zip(files) });
  await app.choose("Before");
  await app.drop({ "old.zip": zip({ ...files, "a/terraform.tfvars": 'v = "b"' }) });
  await expect(page.locator('[data-root="a"] .said')).toContainText("After has no terraform.tfvars");
});

test("a data source that is given values twice denies the all-clear", async ({ app }) => {
  await app.open({
    after: { "main.tf": `data "acme_zones" "all" {}\n${block("a", "count = data.acme_zones.all.size")}` },
  });
  await app.choose("Values");
  await app.choose("Data sources");
  await app.append('{"data.acme_zones.all": {"size": 2}, "data.acme_zones.all": {"size": 1}}');
  await expectCaveat(app, "Data source values given twice");
});
