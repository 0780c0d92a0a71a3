import { posix } from "node:path";
import { block, expectSteps, zip } from "../app.ts";
import { expect, test } from "../fixtures.ts";
import { dropBoth, expectCaveat, kept, replacedBy, setAssumed, stateOf, unit, utf16 } from "./inputs.ts";

test("a warning denies the all-clear", async ({ app }) => {
  await app.open({ after: { "main.tf": block("a") }, options: { targets: ["terraform_data.b"] } });
  await expectCaveat(app, "there is a warning");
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

test("a change outside the root is named, in the headline, an export and a link", async ({ app }) => {
  const files = { "main.tf": block("a"), "db/main.tf": block("db") };
  await app.open({ before: files, after: { ...files, "db/main.tf": "" } });
  await expectCaveat(app, "the plan does not read db/main.tf");
  expect(String(await app.export("Markdown"))).toMatch(/^> \*\*Not the whole answer:\*\* the plan does not read db/);
  await app.visit(new URL(await app.shareLink()).hash);
  await expectCaveat(app, "some inputs were left out");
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

for (const path of [
  "repo/infra/env/prod.json",
  "repo/backends/prod.tfbackend",
  "repo/infra/files/upload.txt",
  "repo/.github/workflows/deploy.yml",
  "repo/infra/.gitlab-ci.yml",
])
  test(`a change to ${path}, which the real run may read, denies the all-clear`, async ({ app }) => {
    await app.visit();
    await app.drop({
      "new.zip": zip({ "repo/infra/main.tf": kept + block("new"), "repo/README.md": "", [path]: "new" }),
    });
    await app.choose("Before");
    await app.drop({ "old.zip": zip({ "repo/infra/main.tf": kept, "repo/README.md": "", [path]: "old" }) });
    await expectCaveat(app, posix.relative("repo/infra", path));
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

test("a missing file that is typed once counts for Before too", async ({ app }) => {
  const files = (count: string) => ({ "main.tf": block("a", `count = ${count}`) });
  await app.open({ before: files('length(file("n.txt"))'), after: files('max(1, length(file("n.txt")))') });
  await setAssumed(app, "n.txt", "ab");
  await expectCaveat(app, "what you typed for n.txt counts for Before too");
});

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

test("a source in Latin-1 is named", async ({ app }) => {
  await dropBoth(app, { "main.tf": kept }, { "main.tf": Buffer.from(kept + block("a", 'input = "café"'), "latin1") });
  await expectCaveat(app, "refuse the encoding of main.tf");
});

test("a local state that a terraform_remote_state reads, and that is not there, is named", async ({ app }) => {
  const reader = 'data "terraform_remote_state" "net" {\nbackend = "local"\nconfig = { path = "net.tfstate" }\n}\n';
  await dropBoth(app, { "main.tf": kept }, { "main.tf": kept + reader });
  await expectCaveat(app, "net.tfstate is read, and is not among the files");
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

for (const [files, caveat] of [
  [{ Makefile: "terraform apply -var-file=env/prod.json", "env/prod.json": "{}" }, "gives -var-file=env/prod.json"],
  [{ Makefile: "terraform apply -var-file=$(ENV).tfvars" }, "gives -var-file=$(ENV).tfvars"],
  [{ "terragrunt.hcl.json": '{"inputs": {"v": 2}}' }, "does not read terragrunt.hcl.json"],
  [{ "prod.json": '{"v": 2}' }, "does not read prod.json"],
  [{ "vars/prod.hcl": "# Production\r\nv = 2" }, "does not read vars/prod.hcl"],
  [{ "terraform.tfvars.example": "v = 2" }, "does not read terraform.tfvars.example"],
  [{ ".opentofu-version": "1.11.5" }, ".opentofu-version is for OpenTofu"],
  [{ ".terraform-version": "1.5.7" }, ".terraform-version names version 1.5.7"],
  [{ "deploy.sh": "tofu -chdir=. apply" }, "deploy.sh is for OpenTofu"],
  [{ ".envrc": 'export TF_CLI_ARGS_apply="-replace=terraform_data.kept"' }, ".envrc gives -replace"],
  [{ "main.tofu": block("other") }, "only OpenTofu reads main.tofu"],
] as const) {
  test(`an unchanged file that the real run uses is named: ${caveat}`, async ({ app }) => {
    await dropBoth(app, { "main.tf": `variable "v" { default = 1 }\n${kept}`, ...files }, {});
    await expect(app.headline).toContainText("No changes");
    await expectCaveat(app, caveat);
  });
}

for (const [name, version] of [
  ["logo.png", (n: number) => Uint8Array.of(0, 255, n)],
  ["lambda.zip", (n: number) => zip({ "index.js": String(n) })],
  ["large.txt", (n: number) => String(n).repeat(300_000)],
] as const) {
  test(`a new version of ${name} can be dropped by itself`, async ({ app }) => {
    await dropBoth(app, { "main.tf": replacedBy(`filemd5("${name}")`), [name]: version(1) }, {});
    await expect(app.headline.locator("h2.good")).toBeVisible();
    await app.choose("After");
    await app.drop({ [name]: version(2) });
    await expect(app.headline.locator("h2.warning")).toBeVisible();
  });
}

test("two files of one name are refused, and neither is taken", async ({ app, page }) => {
  await app.open({ after: { "main.tf": kept } });
  await app.drop({ "main.tf": block("a") }, { "main.tf": block("b") });
  await expect(page.getByText("Two of the files are named main.tf")).toBeVisible();
  await expectSteps(page, ["create terraform_data.kept"]);
});

test("a file that sets other names, that the plan reads, or that is only a sample leaves the all-clear", async ({
  app,
}) => {
  const files = {
    "main.tf": `variable "name" {}\n${replacedBy('file("read.json")')}`,
    "package.json": '{"name": "app", "version": "1.0.0"}',
    "read.json": '{"name": "b"}',
    "terraform.tfvars": 'name = "a"',
    "terraform.tfvars.example": 'name = "example"',
  };
  await dropBoth(app, files, {});
  await expect(app.headline).toContainText("No changes");
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("a unit with a hook that may write a file gets no all-clear", async ({ app }) => {
  const hook = 'terraform {\nbefore_hook "h" {\ncommands = ["plan"]\nexecute = ["cp", "a", "a.auto.tfvars"]\n}\n}';
  await dropBoth(app, { "terragrunt.hcl": hook, "main.tf": kept }, {});
  await expect(app.headline).toContainText("No changes");
  await expect(app.headline.locator("h2.info")).toContainText("a hook is not run");
});

test("a unit that gives variables to plan and not to apply gets no all-clear", async ({ app }) => {
  const giving = (commands: string) =>
    unit(`terraform {\nextra_arguments "v" {\ncommands = ${commands}\narguments = ["-var", "n=1"]\n}\n}`);
  await dropBoth(app, giving('["plan", "apply"]'), giving('["plan"]'));
  await expect(app.headline).toContainText("No changes");
  await expect(app.headline.locator("h2.info")).toContainText("plan and apply may get different variables");
});

for (const [use, caveat] of [
  ['resource "acme_release" "a" {\n  chart = "./chart"\n}', "the provider of acme_release.a may read it"],
  ['data "acme_run" "a" {\n  words = ["jq", "chart/Chart.yaml"]\n}', "the provider of data.acme_run.a may read it"],
  [block("a", 'input = ["chart/Chart.yaml", filemd5("chart/Chart.yaml")]'), undefined],
  [block("a", 'input = yamldecode(file("chart/Chart.yaml")).name'), undefined],
]) {
  test(`a file of which a function reads an unchanged part, beside ${use}`, async ({ app }) => {
    const main = `${kept}locals { name = yamldecode(file("chart/Chart.yaml")).name }\n${use}\n`;
    const chart = (version: number) => ({ "chart/Chart.yaml": `name: web\nversion: ${version}\n` });
    await dropBoth(app, { "main.tf": main, ...chart(1) }, chart(2));
    if (caveat) await expectCaveat(app, caveat);
    else await expect(app.headline.locator("h2.good")).toHaveText("No hazards found");
  });
}
