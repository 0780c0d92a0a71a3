import { inflateSync } from "node:zlib";
import { App, block, chain, expectSteps, testdata, zip } from "./app.ts";
import { expect, test } from "./fixtures.ts";

test("a link carries the configuration and options, and names what it left out", async ({
  app,
  page,
  browser,
  site,
}) => {
  await app.open({
    after: { "main.tf": `# 日本語\nvariable "token" { default = null }\n${chain}` },
    options: { targets: ["terraform_data.second"] },
  });
  await app.drop({
    "terraform.tfstate": testdata("terraform.tfstate"),
    "secret.tfvars": 'token = "planted-variable"',
    "terraform.tfvars": 'token = "planted-file"',
  });
  await expect(page.locator(".toast")).toContainText("a state");
  await app.button("Share").click();
  await expect(page.locator(".left-out li")).toHaveText(["the state", "secret.tfvars", "terraform.tfvars"]);
  const { hash } = new URL(await page.getByRole("textbox", { name: "Link" }).inputValue());
  const payload = inflateSync(Buffer.from(hash.replace(/^#v1=|&.*/g, ""), "base64url")).toString();
  expect(payload).toContain("日本語");
  expect(payload).not.toContain("planted");

  const reader = new App(await browser.newPage(), site);
  await reader.visit(hash);
  await expectSteps(reader.page, ["create terraform_data.first", "create terraform_data.second"]);
  await reader.page.reload();
  await expect(reader.inputs).toContainText("Left outthe state, secret.tfvars, terraform.tfvars");
  await expect(reader.headline.locator(".warning")).toContainText("some inputs were left out");
  await reader.button(/^Remove Left out/).click();
  await expect(reader.headline.locator(".good")).toBeVisible();
  await reader.page.close();
});

test("a link to one root of a repository has only the files that its plan reads, and keeps the view", async ({
  app,
  page,
}) => {
  await app.visit();
  await app.drop({
    "repository.zip": zip({
      "app/main.tf": `module "m" {\n  source = "../modules/m"\n}\n${block("page", 'input = templatefile("page.tftpl", {})')}`,
      "app/page.tftpl": "Hello",
      "app/.env.tpl": "TOKEN=planted",
      "app/test.tfvars": "",
      "billing/main.tf": block("planted"),
      "modules/m/main.tf": block("inner"),
      "modules/unused/main.tf": block("planted"),
    }),
  });
  await page.locator('[data-root^="app"]').click();
  await app.node("create module.m.terraform_data.inner").click();
  await app.choose("Safe order");
  await app.choose("Timeline");
  const link = await app.shareLink();
  await expect(page.locator(".shared li")).toHaveText(["app/main.tf", "app/page.tftpl", "modules/m/main.tf"]);
  await expect(page.locator(".left-out li")).toHaveText(["files that the plan did not use"]);
  expect(String(inflateSync(Buffer.from(link.replace(/.*#v1=|&.*/g, ""), "base64url")))).not.toContain("planted");

  await page.goto("about:blank");
  await page.goto(link);
  await expectSteps(page, ["create module.m.terraform_data.inner", "create terraform_data.page"]);
  await expect(page.getByRole("radio", { name: "Safe order" })).toBeChecked();
  await expect(page.getByRole("radio", { name: "Timeline" })).toBeChecked();
  await expect(page.locator(".path")).toHaveText("modules/m/main.tf");
});

test("an example is shared by name, with its state", async ({ app, page }) => {
  await app.visit("#example=lost-dependencies");
  await app.button("Share").click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(`${app.url}#example=lost-dependencies`);
});

test("a damaged link says so, and the work stays", async ({ app, page }) => {
  await app.open({ after: { "main.tf": chain } });
  await app.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.goto("about:blank");
  await page.goto(link.slice(0, -9));
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
  await expect(app.node("create terraform_data.apart")).toBeVisible();
  for (const mangled of [link.replace("#v1=", "#v1%3D"), link.replace("#v1=", "#"), `${app.url}#example=`]) {
    await app.button("Dismiss").click();
    await page.goto(mangled);
    await expect(page.getByRole("alert")).toContainText("was not opened");
  }
});

test("work saved in format 1 opens", async ({ app, page }) => {
  await app.store(JSON.parse(testdata("saved-work-v1.json").toString()));
  await app.visit();
  await expectSteps(page, ['create terraform_data.new["kept"]', "destroy terraform_data.old"]);
});

test("each export is the plan in its format", async ({ app }) => {
  await app.open({ after: { "main.tf": chain } });
  await expect(app.node("create terraform_data.first")).toBeVisible();
  for (const [format, sign] of Object.entries({
    SVG: /^<svg /,
    DOT: /digraph/,
    Mermaid: /flowchart|graph/,
    Markdown: /^#/m,
  })) {
    const text = (await app.export(format)).toString();
    expect(text).toMatch(sign);
    expect(text).toContain("second");
  }
  expect(JSON.parse((await app.export("JSON")).toString()).steps).toHaveLength(3);
  const png = await app.export("PNG");
  expect(png.subarray(1, 4).toString()).toBe("PNG");
  expect(png.readUInt32BE(16)).toBeGreaterThan(400);
});

test("markup in names and keys stays text", async ({ app, page }) => {
  const key = "<img src=x onerror=alert(1)>&amp;";
  await app.open({
    after: { "<img src=x>.tf": `resource "terraform_data" "a" {\n  for_each = toset(["${key}", "]]></svg>"])\n}\n` },
  });
  await app.node(`create terraform_data.a["${key}"]`).click();
  await expect(app.panel).toContainText(key);
  await app.choose("Timeline");
  await expect(app.panel).toContainText(key);
  await expect(page.locator("main img")).toHaveCount(0);

  const svg = (await app.export("SVG")).toString();
  const parsed = await page.evaluate((svg) => {
    const { documentElement } = new DOMParser().parseFromString(svg, "image/svg+xml");
    return { text: documentElement.textContent, strays: documentElement.querySelectorAll("img, parsererror").length };
  }, svg);
  expect(parsed).toEqual({ text: expect.stringContaining(key), strays: 0 });
});
