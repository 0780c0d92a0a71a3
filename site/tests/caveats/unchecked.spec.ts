/** What may stop an apply, and is no hazard of order, is named beside the verdict. */
import { block, zip } from "../app.ts";
import { expect, test } from "../fixtures.ts";
import { dropBoth, expectCaveat, kept } from "./inputs.ts";

const sides = (before: string, after: string) => ({
  before: { "main.tf": before + kept },
  after: { "main.tf": after + kept },
});

test("an all-clear says what is never checked", async ({ app, page }) => {
  await app.open(sides("", block("a")));
  await expect(app.headline.locator("h2.good")).toBeVisible();
  await expect(page.locator(".not-checked")).toContainText("Whether a provider or its API accepts these values");
});

test("a destroy of an object with deletion protection denies the all-clear", async ({ app }) => {
  await app.open(sides('resource "aws_lb" "a" {\n  subnets = ["a"]\n  enable_deletion_protection = true\n}\n', ""));
  await expectCaveat(app, "Deletion protection is on");
});

test("a condition that only the apply decides is named", async ({ app }) => {
  const condition = 'postcondition {\ncondition = self.output == "prod"\nerror_message = "No."\n}';
  const checked = (input: string) =>
    `resource "terraform_data" "a" {\ninput = "${input}"\nlifecycle {\n${condition}\n}\n}\n`;
  await app.open(sides(checked("prod"), checked("dev")));
  await expect(app.headline).toContainText("but a condition is decided only during the apply");
});

test("a provisioner's misspelt argument is an error", async ({ app }) => {
  await app.open(sides("", 'resource "terraform_data" "a" {\nprovisioner "local-exec" { comand = "a" }\n}\n'));
  await expect(app.headline).toContainText("The plan stops with an error");
});

test("a provisioner that fails on a variable's value is no all-clear", async ({ app }) => {
  const provisioner = 'provisioner "local-exec" { command = var.v.x }';
  await app.open(sides("", `variable "v" { default = {} }\n${block("a", provisioner)}`));
  await expectCaveat(app, "there is a warning: A provisioner would fail");
});

test("a module with no source for the root's provider is no all-clear", async ({ app }) => {
  const required = 'terraform {\nrequired_providers {\nfastly = { source = "fastly/fastly" }\n}\n}\n';
  const files = {
    "main.tf": `${required}module "m" { source = "./m" }\n`,
    "m/main.tf": 'resource "fastly_kvstore" "a" { name = "a" }\n',
  };
  await app.visit();
  await app.drop({ "new.zip": zip(files) });
  await expectCaveat(app, "there is a warning: A module gives no source for a provider");
});

test("an old repository lines up after its module has moved into a folder of modules", async ({ app }) => {
  const repository = (folder: string) =>
    zip({ "main.tf": `module "m" { source = "./${folder}" }\n`, [`${folder}/main.tf`]: kept });
  await app.visit();
  await app.drop({ "new.zip": repository("modules/m") });
  await app.choose("Before");
  await app.drop({ "old.zip": repository("m") });
  await expect(app.headline).toContainText("No changes");
});

test("a Before of only some files is doubted, in a link too, until the rest follow", async ({ app, page, context }) => {
  await app.visit();
  await app.drop({ "new.zip": zip({ "a.tf": block("a", "input = 2"), "b.tf": kept }) });
  await app.choose("Before");
  await app.drop({ "a.tf": block("a", "input = 1") });
  await expectCaveat(app, "b.tf was not among the files for Before, and is taken as new");

  const reader = await context.newPage();
  await reader.goto(await app.shareLink());
  await expect(reader.getByText("any previous version of b.tf").first()).toBeVisible();
  await reader.close();
  await page.keyboard.press("Escape");

  await app.drop({ "b.tf": kept });
  await expect(app.headline.locator("h2.good")).toBeVisible();
});

test("the log of a destroy does not clear a change", async ({ app }) => {
  const log = [
    "terraform_data.kept: Destroying... [id=1]",
    "terraform_data.kept: Destruction complete after 0s",
    "Destroy complete! Resources: 1 destroyed.",
  ].join("\n");
  await app.visit();
  await app.drop({ "new.zip": zip({ "main.tf": kept + block("a"), "destroy.log": log }) });
  await app.choose("Before");
  await app.drop({ "old.zip": zip({ "main.tf": kept }) });
  await app.button(/^Use .*destroy\.log/).click();
  await expectCaveat(app, "No hazards found, but there is a warning: The log is of a destroy");
});

test("a for_each over a list of existing objects' ids is an error", async ({ app, page }) => {
  const subnets = block("subnet", "count = 2");
  await app.open(sides(subnets, subnets + block("route", "for_each = terraform_data.subnet[*].id")));
  await expect(app.headline).toContainText("The plan stops with an error");
  await expect(page.locator(".diagnostic")).toContainText("toset() makes a set of a list");
});

const archive = (folder: string) =>
  `data "archive_file" "a" {\ntype = "zip"\noutput_path = "a.zip"\nsource_dir = "${folder}"\n}\n`;
const localFile = (name: string) => `data "local_file" "a" { filename = "${name}" }\n`;

for (const [reading, path, isMissing] of [
  [localFile, "keys/a.pub", false],
  [localFile, "key/a.pub", true],
  [archive, "keys", false],
  [archive, "key", true],
] as const) {
  test(`a new data source that reads ${path} is ${isMissing ? "doubted" : "fine"}`, async ({ app }) => {
    await dropBoth(app, { "main.tf": kept, "keys/a.pub": "a" }, { "main.tf": kept + reading(path) + block("new") });
    await expect(app.inputs).toContainText("Before");
    await expect(app.headline).toContainText("1 create");
    if (isMissing) await expectCaveat(app, `${path} is read, and is not among the files`);
    else await expect(app.headline.locator("h2.good")).toBeVisible();
  });
}
