import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expectEdges, expectSteps, testdata, writeFiles, zip } from "./app.ts";
import { expect, test } from "./fixtures.ts";

const project = {
  "project/envs/prod/main.tf":
    'module "app" {\n  source = "../../modules/app"\n}\nmodule "dns" {\n  source = "acme/dns/aws"\n}\n',
  "project/envs/prod/.terraform/modules/modules.json": JSON.stringify({
    Modules: [{ Key: "dns", Source: "registry.terraform.io/acme/dns/aws", Dir: ".terraform/modules/dns" }],
  }),
  "project/envs/prod/.terraform/modules/dns/main.tf": 'resource "terraform_data" "zone" {}',
  "project/envs/staging/main.tf": "not reached {",
  "project/envs/prod/.terraform/providers/unwanted.tf": "not configuration",
  "project/modules/app/main.tf":
    'resource "terraform_data" "page" {\n  for_each = fileset(path.module, "pages/*.txt")\n}\n',
  "project/modules/app/pages/home.txt": "home",
  "project/.git/config": "[core]",
};
const projectSteps = [
  'create module.app.terraform_data.page["pages/home.txt"]',
  "create module.dns.terraform_data.zone",
];
const unlinking = "destroy terraform_data.store -> update terraform_data.service";

function writeProject(folder: string): string {
  return join(writeFiles(folder, project), "project");
}

/** The project has two roots, so it opens as a map. */
async function expectProject(page: Page): Promise<void> {
  await page.locator('[data-root="envs/prod"]').click();
  await expectSteps(page, projectSteps);
}

test.beforeEach(({ app }) => app.visit());

test("a dropped folder", async ({ app, page }, { outputDir }) => {
  await app.dropFromDisk(writeProject(outputDir));
  await expect(page.locator(".toast")).toContainText("Opened 6 files");
  await expectProject(page);
});

test("a picked folder", async ({ app, page }, { outputDir }) => {
  await app.button("Open").click();
  await app.pickFolder("Folder…", writeProject(outputDir));
  await expectProject(page);
});

test("a zip", async ({ app, page }) => {
  await app.drop({
    "project.zip": zip(project),
  });
  await expectProject(page);
});

test("each root module of a repository is planned against its own state", async ({ app, page }) => {
  const main = 'resource "terraform_data" "service" {\n  input = "alone"\n}\n';
  await app.drop({
    "repository.zip": zip({
      "a/main.tf": main,
      "a/terraform.tfstate": testdata("terraform.tfstate"),
      "b/main.tf": main,
    }),
  });
  await expectEdges(page, [unlinking]);
  await page.getByLabel("Root module").selectOption("b");
  await expectSteps(page, ["create terraform_data.service"]);
  await expect(page.locator(".path")).toHaveText("b/main.tf");
  await page.getByLabel("Root module").selectOption("a");
  await expectEdges(page, [unlinking]);
});

test("a state alone, and then its configuration", async ({ app, page }) => {
  await app.drop({ "terraform.tfstate": testdata("terraform.tfstate") });
  await expectEdges(page, ["destroy terraform_data.service -> destroy terraform_data.store"]);
  await app.drop({ "main.tf": 'resource "terraform_data" "service" {\n  input = "alone"\n}\n' });
  await expectEdges(page, [unlinking]);
});

for (const name of ["plan.json", "saved.tfplan"]) {
  test(name, async ({ app, page }) => {
    await app.drop({ [name]: testdata(name) });
    await expectEdges(page, [unlinking]);
  });
}

test("files as Windows saves them, with variable values", async ({ app, page }) => {
  await app.drop({
    "main.tf": '\ufeffvariable "name" {}\r\nresource "terraform_data" "a" {\r\n  for_each = toset([var.name])\r\n}\r\n',
    "prod.tfvars": Buffer.from('\ufeffname = "é"\r\n', "utf16le"),
  });
  await expectSteps(page, ['create terraform_data.a["é"]']);
});

test("a heredoc keeps its file's line ends, through an edit too", async ({ app, page }) => {
  const lf = 'resource "terraform_data" "a" {\n  triggers_replace = <<EOT\ntext\nEOT\n}\n';
  const crlf = lf.replaceAll("\n", "\r\n");
  await app.drop({ "main.tf": crlf });
  await app.choose("Before");
  await app.drop({ "main.tf": lf });
  await expectSteps(page, ["create terraform_data.a", "destroy terraform_data.a"]);
  await app.drop({ "main.tf": crlf });
  await app.choose("After");
  await app.append('resource "terraform_data" "b" {}\n');
  await expectSteps(page, ["create terraform_data.b"]);
});

test("a file dropped on Before is the previous configuration", async ({ app, page }) => {
  await app.drop({ "main.tf": 'resource "terraform_data" "new" {}' });
  await expectSteps(page, ["create terraform_data.new"]);
  await app.choose("Before");
  await app.drop({ "main.tf": 'resource "terraform_data" "old" {}' });
  await expectSteps(page, ["create terraform_data.new", "destroy terraform_data.old"]);
});

test("a drop in the same instant as choosing Before leaves After alone", async ({ app, page }) => {
  await app.drop({ "main.tf": 'resource "terraform_data" "new" {}' });
  await expectSteps(page, ["create terraform_data.new"]);
  // Both happen in one task, so the page cannot render between them.
  await page.getByRole("radio", { name: /^Before/ }).evaluate((tab: HTMLInputElement) => {
    tab.click();
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['resource "terraform_data" "old" {}'], "main.tf"));
    tab.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await expectSteps(page, ["create terraform_data.new", "destroy terraform_data.old"]);
});

test("files that cannot be used are refused by name, and nothing is lost", async ({ app, page }) => {
  await app.drop({ "photo.png": new Uint8Array([137, 80, 78, 71, 0, 0]) });
  await expect(page.getByRole("alert")).toContainText("photo.png is not a configuration");
  await app.drop({ "cut.zip": testdata("saved.tfplan").subarray(0, 200) });
  await expect(page.getByRole("alert")).toContainText("cut.zip could not be opened");
  await expect(app.editor).toContainText("fastly_service_compute");
});
