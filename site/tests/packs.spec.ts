import { outDir } from "../build/paths.ts";
import { serve } from "../build/server.ts";
import { App, chain } from "./app.ts";
import { expect, test } from "./fixtures.ts";

/** Only the aws pack knows this type's arguments. */
const misspelt = {
  after: { "main.tf": 'resource "aws_athena_workgroup" "a" {\n  name  = "a"\n  stat = "ENABLED"\n}\n' },
};

test("a configuration with only aws downloads only the aws pack, once", async ({ app, page }) => {
  const packs: string[] = [];
  page.on("request", (request) => request.url().includes("/packs/") && packs.push(request.url().replace(app.url, "")));
  await app.open(misspelt);
  await expect(page.locator(".cm-lintRange-warning")).toHaveText('stat = "ENABLED"');
  await app.append('resource "aws_vpc" "b" {}');
  await expect(app.node("create aws_vpc.b")).toBeVisible();
  await expect(app.inputs).toContainText(/Packshashicorp\/aws [\d.]+$/);
  expect(packs).toEqual([expect.stringMatching(/^packs\/hashicorp-aws-[\d.]+pack$/)]);
});

test("types and arguments complete, and a hover says whether an edit replaces", async ({ app, page }) => {
  await app.open({ after: { "main.tf": chain } });
  await app.append('resource "');
  await app.editor.pressSequentially("aws_athena_workg");
  await page.getByRole("option", { name: "aws_athena_workgroup" }).click();
  await page.keyboard.insertText('" "a" {\n  description = "d"\n  \n}');
  await app.editor.press("ArrowUp");
  await app.editor.press("End");
  await app.editor.pressSequentially("na");
  await page.getByRole("option", { name: /^name.*required/ }).click();
  await page.keyboard.insertText('"a"');
  await expect(app.node("create aws_athena_workgroup.a")).toBeVisible();

  for (const [name, effect] of [
    ["name", "replaces the object"],
    ["description", "updates the object in place"],
  ] as const) {
    // On a busy machine one move of the pointer may open no hover, so it is repeated.
    await expect(async () => {
      await page.mouse.move(0, 0);
      // The name has no element of its own, so point just past the line's indent.
      await page.locator(".cm-line", { hasText: `${name} =` }).hover({ position: { x: 44, y: 10 } });
      const text = `Changing this argument ${effect}. (hashicorp/aws `;
      await expect(page.locator(".cm-effect")).toContainText(text, { timeout: 5000 });
    }).toPass();
  }
});

test.describe("offline", () => {
  test.use({ serviceWorkers: "allow" });

  test("the pack that a first visit used is kept, and no other", async ({ page }) => {
    const { url, server } = await serve(outDir, 0, "/offline/");
    await new App(page, url).open(misspelt);
    const kept = () =>
      page.evaluate(async () => {
        const [name] = await caches.keys();
        const requests = name ? await (await caches.open(name)).keys() : [];
        return requests.map((request) => request.url).filter((url) => url.endsWith(".pack"));
      });
    await expect.poll(kept).toEqual([expect.stringContaining("/hashicorp-aws-")]);
    server.close();
    server.closeAllConnections();

    await page.reload();
    await expect(page.locator(".cm-lintRange-warning")).toHaveText('stat = "ENABLED"');
  });
});
