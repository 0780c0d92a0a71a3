/** What only the plan of all roots knows about a Terragrunt unit, or about a gate, denies the all-clear. */
import { type App, block, type Contents, zip } from "../app.ts";
import { expect, test } from "../fixtures.ts";
import { dropBoth, expectCaveat, kept, replacedBy } from "./inputs.ts";

const source = 'terraform { source = "../modules/app" }\n';
const after = (folder: string) => `${source}dependencies { paths = ["../${folder}"] }\n`;
const module = { "modules/app/main.tf": kept };
const edited = { "modules/app/main.tf": kept + block("new") };

/** Drops a repository, waits until the page has found its roots, and drops its previous version. */
function dropRepositories(app: App, before: Contents, changed: Contents, opens?: string): Promise<void> {
  return dropBoth(app, before, changed, () =>
    expect(opens ? app.inputs : app.headline).toContainText(opens ?? "2 roots"),
  );
}

for (const [fault, net, says] of [
  ["a dependency on a folder with no unit", after("nowhere"), "net depends on nowhere, where no unit was found"],
  ["a loop of dependencies", after("app"), "net depends on app in a loop"],
] as const) {
  test(`${fault} is a finding between roots`, async ({ app, page }) => {
    const before = { ...module, "app/terragrunt.hcl": after("net"), "net/terragrunt.hcl": source };
    await dropRepositories(app, before, { "net/terragrunt.hcl": net });
    await expect(page.locator(".card.warning").last()).toContainText(says);
    await page.locator('[data-root="net"].changed').click();
    await expectCaveat(app, "the map of roots has 1 finding about this root");
  });
}

test("a dependency that is typed in a lone unit is checked", async ({ app }) => {
  await dropRepositories(app, { "unit/terragrunt.hcl": source, ...module }, edited, "unit");
  await expect(app.headline).toContainText("No hazards found");
  await app.choose("After");
  await app.page.getByRole("button", { name: /^terragrunt\.hcl/ }).click();
  await app.append('dependencies { paths = ["../nowhere"] }');
  await expectCaveat(app, "the map of roots has 1 finding about this root");
});

test("a unit that a stack no longer has is named", async ({ app }) => {
  const unit = (name: string) => `unit "${name}" {\n  source = "../unit"\n  path = "${name}"\n}\n`;
  const stack = "live/terragrunt.stack.hcl";
  const before = { [stack]: unit("a") + unit("b"), "unit/terragrunt.hcl": "", "unit/main.tf": kept };
  await dropRepositories(app, before, { [stack]: unit("a") }, "live/.terragrunt-stack/a");
  await expectCaveat(app, "live/.terragrunt-stack/b is gone, and no apply destroys its objects");
});

test("a gate that fails is named on the map and in the root", async ({ app, page }) => {
  const gate = 'version = 1\ngate { fail_on_destroy = ["terraform_data.a"] }\n';
  const before = { ".plangraph.hcl": gate, "db/main.tf": replacedBy("1"), "web/main.tf": kept };
  await dropRepositories(app, before, { "db/main.tf": replacedBy("2") });
  await expect(page.locator('[data-root="db"] .said.warning')).toContainText("the gate in .plangraph.hcl fails");
  await page.locator('[data-root="db"]').click();
  await expectCaveat(app, "the gate in .plangraph.hcl fails");
});

test("another unit's run in a log is not taken for this one's", async ({ app, page }) => {
  const unit = 'terraform { source = "../../modules/app" }\n';
  await dropRepositories(app, { ...module, "dev/app/terragrunt.hcl": unit, "prod/app/terragrunt.hcl": unit }, edited);
  await page.locator('[data-root="prod/app"].changed').click();
  const ofDev = [
    "terraform_data.new: Creating...",
    "terraform_data.new: Creation complete after 0s",
    "Apply complete! Resources: 1 added, 0 changed, 0 destroyed.",
  ]
    .map((line) => `10:00:00.000 STDOUT [dev/app] tofu: ${line}\n`)
    .join("");
  await app.drop({ "apply.log": ofDev });
  await expectCaveat(app, "The log may be of another unit");
  await app.drop({
    "apply.log": `${ofDev}10:00:01.000 STDERR [prod/app] tofu: Error: Error acquiring the state lock\n`,
  });
  await expect(app.headline).toContainText("The apply failed");
});

for (const file of [".envrc", "app/.env", "app/backend.hcl", "backends/app.hcl", "ci/deploy.yml"]) {
  test(`the map names a changed ${file}, which no root reads`, async ({ app, page }) => {
    const before = {
      ...module,
      "app/terragrunt.hcl": `${source}inputs = { name = get_env("NAME", ""), read = file("read.txt") }`,
      "app/read.txt": "a",
      "net/terragrunt.hcl": source,
      "modules/app/main.tf": `variable "name" { default = "" }\n${replacedBy("var.name")}`,
      "src/main.go": "a",
      [file]: "NAME=a",
    };
    const changed = { "app/read.txt": "b", "src/main.go": "b" };
    const said = page.locator('[data-root="app"].changed .said');
    await dropRepositories(app, before, { ...changed, [file]: "NAME=b" });
    await expect(said).toContainText(`the map does not use ${file}`);
    await app.drop({ "old.zip": zip({ ...before, [file]: "NAME=b" }) });
    await expect(said).toHaveText("No hazards found");
  });
}

const reads = (expression: string) => ({ "modules/app/main.tf": `${kept}output "o" { value = ${expression} }\n` });
const withArguments = (setting: string) =>
  source.replace("{", "{\n").replace("}", `\nextra_arguments "x" {\ncommands = ["plan", "apply"]\n${setting}\n}\n}`);

for (const [fault, files, says] of [
  ["a missing file", reads('file("nope.json")'), "nope.json is read, and is not among the files"],
  [
    "a missing variables file",
    { "app/terragrunt.hcl": withArguments('required_var_files = ["nope.tfvars"]') },
    "nope.tfvars is read, and is not among the files",
  ],
  [
    "a file outside what Terragrunt copies",
    { ...reads('file("../shared.json")'), "modules/shared.json": "{}" },
    "Terragrunt may not copy ../shared.json",
  ],
] as const) {
  test(`a unit that reads ${fault} is no all-clear`, async ({ app }) => {
    await app.visit();
    await app.drop({ "new.zip": zip({ ...module, "app/terragrunt.hcl": source, ...files }) });
    await expectCaveat(app, says);
  });
}

test("a unit's search for an optional file, or for one of its source, denies no all-clear", async ({ app }) => {
  const files = {
    ...reads('file("policy.json")'),
    "modules/app/policy.json": "{}",
    "app/terragrunt.hcl": withArguments('optional_var_files = ["nope.tfvars"]'),
  };
  await app.visit();
  await app.drop({ "new.zip": zip(files) });
  await expect(app.inputs).toContainText("app");
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("an environment variable with no default is no all-clear, until it is given", async ({ app, page }) => {
  await app.visit();
  await app.drop({ "new.zip": zip({ ...module, "app/terragrunt.hcl": `${source}inputs = { a = get_env("A") }\n` }) });
  await expect(app.headline).toContainText("but the real run fails unless some environment variables are set");
  await app.choose("Assumptions");
  await page.getByLabel(/^Value of .*A$/).fill("a");
  await app.button("Set").click();
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("the dependency of a unit that is the only folder is checked", async ({ app }) => {
  const unit = { "p/app/main.tf": kept, "p/app/terragrunt.hcl": 'dependency "db" { config_path = "../dbb" }\n' };
  await app.visit();
  await app.drop({ "p.zip": zip(unit) });
  await expectCaveat(app, "the map of roots has 1 finding about this root");
});

test("the map counts the roots that fail, and says what is never checked", async ({ app, page }) => {
  const before = { ...module, "app/terragrunt.hcl": source, "net/terragrunt.hcl": source };
  await dropRepositories(app, before, { "net/extra.tf": block("broken", "input = var.undeclared") });
  await expect(app.headline).toContainText("1 expected to fail");
  await expect(page.locator(".not-checked")).toBeVisible();
});

test("a changed output is doubted if a partial backend hides who reads it", async ({ app, page }) => {
  const net = (output: string) => `terraform {\nbackend "s3" {}\n}\n${kept}output "${output}" { value = 1 }\n`;
  const reader = 'data "terraform_remote_state" "net" {\nbackend = "s3"\nconfig = { bucket = "b", key = "net" }\n}\n';
  await dropRepositories(
    app,
    { "net/main.tf": net("id"), "app/main.tf": reader + kept },
    { "net/main.tf": net("vpc") },
  );
  await expect(page.locator('[data-root="net"] .said.warning')).toContainText("may read the outputs that change");
  await page.locator('[data-root="net"].changed').click();
  await expectCaveat(app, "other roots may read the outputs that change");
});

test("the map doubts a root whose provider may read a changed file", async ({ app, page }) => {
  const main = `${kept}locals { name = yamldecode(file("chart/Chart.yaml")).name }\nresource "acme_release" "a" { chart = "./chart" }\n`;
  const chart = (version: number) => ({ "app/chart/Chart.yaml": `name: web\nversion: ${version}\n` });
  await dropRepositories(app, { "net/main.tf": kept, "app/main.tf": main, ...chart(1) }, chart(2));
  await expect(page.locator('[data-root="app"] .said.warning')).toContainText("the provider of acme_release.a");
});
