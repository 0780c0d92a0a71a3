import { chain, expectEdges, expectSteps } from "./app.ts";
import { expect, test } from "./fixtures.ts";

const chainSteps = ["create terraform_data.first", "create terraform_data.second", "create terraform_data.apart"];

test("a typed configuration is drawn, and survives a reload", async ({ app, page }) => {
  await app.visit();
  await app.button("Open").click();
  await app.button("Empty workspace").click();
  await app.editor.pressSequentially(
    'resource "terraform_data" "a" {}\nresource "terraform_data" "b" { input = terraform_data.a.id }',
  );
  await expectSteps(page, ["create terraform_data.a", "create terraform_data.b"]);
  await expectEdges(page, ["create terraform_data.a -> create terraform_data.b"]);

  await page.reload();
  await expectEdges(page, ["create terraform_data.a -> create terraform_data.b"]);
});

test("a half-typed edit keeps the last good graph, which still answers", async ({ app, page }) => {
  await app.open({ after: { "main.tf": chain } });
  await app.editor.press("Control+Home");
  await page.keyboard.insertText('resource "terraform_');
  await expect(page.getByText("This is the last good graph")).toBeVisible();
  await expectSteps(page, chainSteps);
  await app.node("create terraform_data.second").click();
  await expect(app.panel.getByRole("button", { name: "create terraform_data.first" }).first()).toBeVisible();

  await app.editor.press("Control+z");
  await expect(page.getByText("This is the last good graph")).toBeHidden();
});

test("a diagnostic is at the right columns after non-ASCII text", async ({ app, page }) => {
  await app.open({
    after: { "main.tf": '# 日本語\nresource "terraform_data" "a" {\n  input = ["é🌍👩‍👩‍👧", var.missing]\n}\n' },
  });
  await expect
    .poll(async () => (await page.locator(".cm-lintRange-error").allTextContents()).join(""))
    .toBe("var.missing");
  await app.editor.press("F8");
  await expect(page.locator(".cm-diagnostic-error")).toContainText("missing");
});

test("addresses complete, lead to their definitions, and text is formatted", async ({ app, page }) => {
  await app.open({ after: { "main.tf": chain, "variables.tf": 'variable "region" {\ndefault="eu"\n}\n' } });
  await app.append('output "o" {\n  value = ');
  await app.editor.pressSequentially("var.re");
  await page.getByRole("option", { name: /var\.region/ }).click();
  await expect(app.editor).toContainText("value = var.region");

  await app.editor.press("F12");
  await expect(page.locator(".path")).toHaveText("variables.tf");
  await app.editor.press("Shift+Alt+F");
  await expect(app.editor).toContainText('default = "eu"');
});

test("an assumption is settled by typing the value", async ({ app, page }) => {
  const main = `variable "names" {}
data "aws_availability_zones" "all" {}
resource "terraform_data" "named" { for_each = toset(var.names) }
resource "terraform_data" "zoned" { count = length(data.aws_availability_zones.all.names) }
`;
  await app.open({ after: { "main.tf": main } });
  await app.button("2 assumptions").click();
  for (const [name, value] of [
    ["var.names", '["x"]'],
    ["data.aws_availability_zones.all.names", '["a", "b"]'],
  ] as const) {
    await page.getByLabel(`Value of ${name}`).fill(value);
    await page.keyboard.press("Enter");
    await expect(page.getByLabel(`Value of ${name}`)).toHaveCount(0);
  }
  await expectSteps(page, [
    'create terraform_data.named["x"]',
    "create terraform_data.zoned[0]",
    "create terraform_data.zoned[1]",
  ]);
});

test("a missing module is drawn, and settled by choosing its folder", async ({ app, page }) => {
  await app.open({
    after: {
      "main.tf": 'module "m" {\n  source = "acme/thing/aws"\n}\n',
      "vendor/thing/main.tf": 'resource "terraform_data" "a" {}',
    },
  });
  await page.locator(".node", { hasText: "missing module" }).click();
  await expect(app.button("Focus")).toBeVisible();
  await expect(page.locator(".headline")).toContainText("1 unseen change");
  await app.choose("Assumptions");
  await page.getByLabel("Value of acme/thing/aws").selectOption("vendor/thing");
  await app.button("Set").click();
  await expectSteps(page, ["create module.m.terraform_data.a"]);
});

test("options change the plan", async ({ app, page }) => {
  await app.open({ after: { "main.tf": chain }, before: { "main.tf": chain } });
  await expect(page.locator(".placeholder")).toContainText("No changes");
  await app.choose("Options");
  await page.getByRole("textbox", { name: "Replace" }).fill("terraform_data.apart");
  await expectSteps(page, ["destroy terraform_data.apart", "create terraform_data.apart"]);
  await page.getByRole("textbox", { name: "Replace" }).fill("");
  await page.getByLabel("Destroy everything").check();
  await page.getByLabel("Targets").fill("terraform_data.first");
  await expectSteps(page, ["destroy terraform_data.second", "destroy terraform_data.first"]);
  await app.choose("OpenTofu");
  await expect(page.locator(".panels .tab-bar")).toContainText("OpenTofu");
});

test("files are added, renamed and deleted, and a deletion can be undone", async ({ app, page }) => {
  await app.open({ after: { "main.tf": 'module "m" {\n  source = "./m"\n}\n' } });
  await app.button("New file").click();
  await page.keyboard.type("other/main.tf");
  await app.button("Create").click();
  await app.append('resource "terraform_data" "a" {}');
  await app.button("Rename the file").click();
  await page.getByLabel("Path").fill("m/main.tf");
  await app.button("Rename").click();
  await expectSteps(page, ["create module.m.terraform_data.a"]);

  await app.button("Delete the file").click();
  await expect(page.locator(".headline")).toContainText("unseen");
  await app.button("Undo").click();
  await expectSteps(page, ["create module.m.terraform_data.a"]);
});

test("a renamed file keeps its undo history", async ({ app, page }) => {
  await app.open({ after: { "main.tf": 'resource "terraform_data" "a" {}\n' } });
  await app.editor.click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await expect(app.editor).not.toContainText("terraform_data");
  await app.button("Rename the file").click();
  await page.getByLabel("Path").fill("other.tf");
  await app.button("Rename").click();
  await expect(app.editor).toHaveAttribute("aria-label", "other.tf");

  await app.editor.click();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.editor).toContainText('resource "terraform_data" "a" {}');
  await expectSteps(page, ["create terraform_data.a"]);
});

test("leaving a file while its completions are pending is no error", async ({ app, page }) => {
  await page.clock.install();
  await app.open({ before: { "main.tf": "" }, after: { "main.tf": "" } });
  await page.clock.pauseAt(Date.now() + 600_000);
  await app.append("locals { a = v");
  await app.choose("Before");
  await expect(app.editor).not.toContainText("locals");
  // A paused clock throws what a timer throws.
  await expect(page.clock.runFor(1000)).resolves.toBeUndefined();
});
