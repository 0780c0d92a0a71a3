import { readGallery } from "../build/gallery.ts";
import { expect, test } from "./fixtures.ts";

const examples = readGallery().flatMap((section) => section.examples);

for (const { id, title, rule } of examples) {
  test(`example ${id} shows ${rule ?? "no finding"}`, async ({ app, page }) => {
    await app.visit(`#example=${id}`);
    await expect(page.locator(".story")).toContainText(title);
    const rules = await page
      .locator(".finding")
      .evaluateAll((cards) => cards.map((card) => card.getAttribute("data-rule")));
    if (rule) expect(rules).toContain(rule);
    else expect(rules).toEqual([]);
    await expect(page.locator(".graph .node").first()).toBeVisible();
  });
}

test("the gallery opens an example", async ({ app, page }) => {
  await app.visit();
  await app.button("Examples").click();
  await expect(page.locator(".gallery button")).toHaveCount(examples.length);
  await app.button(/^Hidden dependency/).click();
  await expect(page.locator("[data-rule=hidden-dependency]")).toBeVisible();
});
