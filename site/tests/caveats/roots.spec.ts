/** What other roots and Terragrunt do to the open root is named. */
import { unpack } from "../../src/workspace/share.ts";
import { moveFiles } from "../../src/workspace/workspace.ts";
import { block, expectSteps, zip } from "../app.ts";
import { expect, test } from "../fixtures.ts";
import { dropBoth, expectCaveat, kept, setAssumed, unit } from "./inputs.ts";

test("a root that is merged into the open one denies the all-clear", async ({ app }) => {
  await app.visit();
  await app.drop({ "new.zip": zip({ "repo/a/main.tf": kept + block("moved") }) });
  await app.choose("Before");
  await app.drop({ "old.zip": zip({ "repo/a/main.tf": kept, "repo/b/main.tf": block("moved") }) });
  await expectCaveat(app, "b is gone, and no apply destroys its objects");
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

test("a feature flag that a script gives is named, can be set, and stays out of a link", async ({ app, page }) => {
  const files = (size: string) => ({
    ...unit(`feature "big" { default = false }\ninputs = { n = feature.big.value ? "${size}" : "small" }`),
    "deploy.sh": "terragrunt apply --feature big=true",
  });
  await dropBoth(app, files("a"), files("b"));
  await expectCaveat(app, "deploy.sh gives --feature");
  await app.choose("Options");
  await page.getByLabel("Feature flags").fill("big");
  await expectCaveat(app, "a feature flag is not written as NAME=VALUE");
  await page.getByLabel("Feature flags").fill("big=true\nother=planted");
  await expectSteps(page, ["create terraform_data.a", "destroy terraform_data.a"]);
  await expectCaveat(app, "the feature flags count for Before too");
  const shared = await unpack(new URL(await app.shareLink()).hash.replace(/&.*/, ""));
  expect(shared?.leftOut).toContain("feature flags");
  expect(JSON.stringify(shared)).not.toContain("planted");
});

test("a unit that Terragrunt skips gets no all-clear", async ({ app }) => {
  const skipped = 'exclude {\n  if = true\n  no_run = true\n  actions = ["all"]\n}\n';
  await app.open({ before: unit('inputs = { n = "a" }'), after: unit(`${skipped}inputs = { n = "b" }`) });
  await expectCaveat(app, "Terragrunt may skip this unit");
});

for (const [setting, text] of [
  ["terraform_binary", 'terraform_binary = "tofu"'],
  ["exclude_from_copy", 'terraform {\n  exclude_from_copy = ["main.tf"]\n}'],
] as const)
  test(`an edit to a unit's ${setting} is unseen`, async ({ app, page }) => {
    const inputs = '\ninputs = { n = "a" }';
    await app.open({ before: unit(inputs), after: unit(text + inputs) });
    await expect(page.getByRole("heading", { name: "Not all of this change could be checked" })).toBeVisible();
    await expect(page.getByText(`The unit adds ${setting}.`)).toBeVisible();
  });

test("roots that name one state get no all-clear, on the map or alone", async ({ app, page }) => {
  const backend = 'terraform {\n  backend "s3" {\n    bucket = "b"\n    key = "k"\n  }\n}\n';
  await app.visit();
  await app.drop({ "repo.zip": zip({ "a/main.tf": backend + block("a"), "b/main.tf": backend + block("b") }) });
  await expect(page.locator(".root-box .said")).toHaveText([/names the same state/, /names the same state/]);
  await page.locator('[data-root="b"]').click();
  await expectCaveat(app, "another root names the same state");
});

test("the map names a changed workflow that runs the tool, and no other", async ({ app, page }) => {
  const files = (deploy: string, lint: string, added = "") => ({
    "a/main.tf": kept + added,
    "b/main.tf": kept,
    ".github/workflows/deploy.yml": `run: terraform init ${deploy}`,
    ".github/workflows/lint.yml": `run: eslint ${lint}`,
  });
  const said = page.locator('[data-root="a"] .said');
  await dropBoth(app, files("", ""), files("-backend-config=key=b", "--fix", block("new")));
  await expect(said).toContainText("the map does not use .github/workflows/deploy.yml");
  await app.drop({ "old.zip": zip(files("-backend-config=key=b", "")) });
  await expect(said).toHaveText("No hazards found");
});

for (const [name, settings, caveat] of [
  ["atlantis.yaml", "version: 3\nprojects:\n- dir: .\n  terraform_version: v1.5.7\n", "no environment of this root"],
  [".plangraph.hcl", 'version = 1\nengine_version = "1.5.7"\n', "the settings give this root version 1.5.7"],
] as const)
  test(`a version that ${name} gives without an engine comes along from the map`, async ({ app, page }) => {
    const removed = "removed {\n  from = terraform_data.z\n  lifecycle { destroy = false }\n}\n";
    await dropBoth(app, { "main.tf": kept, [name]: settings }, { "main.tf": kept + removed });
    await expectCaveat(app, caveat);
    await app.button("Map of roots").click();
    await page.locator('[data-root="."]').click();
    await expectCaveat(app, "Not supported by this release");
  });

test("a flag of an Atlantis workflow that changes the plan is named, alone and on the map", async ({ app, page }) => {
  const workflow = 'workflows:\n  w:\n    plan:\n      steps:\n      - plan:\n          extra_args: ["-destroy"]\n';
  const settings = `version: 3\nprojects:\n- dir: .\n  workflow: w\n${workflow}`;
  await dropBoth(app, { "main.tf": kept, "atlantis.yaml": settings }, { "main.tf": kept + block("new") });
  await expectCaveat(app, "atlantis.yaml gives -destroy");
  await app.button("Map of roots").click();
  await expect(page.locator('[data-root="."] .said')).toContainText("the map does not use atlantis.yaml");
});

const withVariablesFiles = {
  "terragrunt.hcl": `terraform {
  extra_arguments "files" {
    commands           = ["plan", "apply"]
    optional_var_files = ["common.tfvars", "prod.tfvars"]
  }
}\n`,
  "main.tf": `variable "n" { default = 0 }\n${block("a", "count = var.n")}${kept}`,
  "common.tfvars": "n = 1",
};

test("the variables files that a unit gives are shown as used, and a link names them", async ({ app, page }) => {
  await dropBoth(app, { ...withVariablesFiles, "prod.tfvars": "n = 2" }, { "prod.tfvars": "n = 3" });
  await expectSteps(page, ["create terraform_data.a[2]"]);
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await expect(app.inputs).toContainText(/From Terragrunt.*common\.tfvars.*From Terragrunt.*prod\.tfvars/);
  await expect(app.inputs).not.toContainText("Not used");
  const link = await app.shareLink();
  await expect(page.locator(".left-out")).toContainText("prod.tfvars");
  await app.visit(new URL(link).hash);
  await expectCaveat(app, "some inputs were left out");
});

test("a unit's variables file is doubted if Before lacks it, or if it is given again", async ({ app }) => {
  await dropBoth(app, withVariablesFiles, { "prod.tfvars": "n = 2" });
  await expectCaveat(app, "Before has no prod.tfvars, and is planned without it");
  await app.choose("After");
  await app.drop({ "common.tfvars": "n = 5" });
  await expectCaveat(app, "common.tfvars is given by Terragrunt, and again after all its other values");
});

test("the map does not call a unit's variables file unused", async ({ app, page }) => {
  const inFolder = (folder: string) => moveFiles(withVariablesFiles, (path) => `${folder}/${path}`);
  await app.visit();
  await app.drop({ "new.zip": zip({ ...inFolder("a"), ...inFolder("b"), "b/other.tfvars": "n = 2" }) });
  await expect(page.locator('[data-root="b"] .said')).toContainText("other.tfvars");
  await expect(page.locator('[data-root="a"] .said')).not.toContainText("tfvars");
});
