import { inflateSync } from "node:zlib";
import { App, chain, expectSteps, testdata } from "./app.ts";
import { expect, test } from "./fixtures.ts";

test("a link carries the configuration and options, and names what it left out", async ({
  app,
  page,
  browser,
  site,
}) => {
  await app.open({
    after: { "main.tf": `# 日本語\nvariable "token" {}\n${chain}` },
    options: { targets: ["terraform_data.second"] },
  });
  await app.drop({
    "terraform.tfstate": testdata("terraform.tfstate"),
    "secret.tfvars": 'token = "planted-variable"',
    "terraform.tfvars": 'token = "planted-file"',
  });
  await expect(page.locator(".toast")).toContainText("a state");
  await app.button("Share").click();
  await expect(page.locator(".bullets li")).toHaveText(["the state", "variable values", "terraform.tfvars"]);
  const { hash } = new URL(await page.getByRole("textbox", { name: "Link" }).inputValue());
  const payload = inflateSync(Buffer.from(hash.slice("#v1=".length), "base64url")).toString();
  expect(payload).toContain("日本語");
  expect(payload).not.toContain("planted");

  const reader = new App(await browser.newPage(), site);
  await reader.visit(hash);
  await expect(reader.page.locator(".toast")).toContainText(
    "It left out the state, variable values, and terraform.tfvars",
  );
  await expectSteps(reader.page, ["create terraform_data.first", "create terraform_data.second"]);
  await reader.page.close();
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
