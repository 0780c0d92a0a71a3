import { chain, expectEdges, expectSteps } from "./app.ts";
import { expect, test } from "./fixtures.ts";

const [first, second, apart] = [
  "create terraform_data.first",
  "create terraform_data.second",
  "create terraform_data.apart",
];

test.beforeEach(({ app }) => app.open({ after: { "main.tf": chain } }));

test("the graph and the source select each other", async ({ app, page }) => {
  await app.node(apart).click();
  await expect(page.locator(".cm-revealed").first()).toContainText('"apart"');
  await page.locator(".cm-line", { hasText: "input" }).click();
  await expect(app.node(second)).toHaveClass(/marked/);
  await expect(app.node(first)).not.toHaveClass(/marked/);
});

test("an edge shows its reason and jumps to its line", async ({ app, page }) => {
  await page.locator(".link .head").click();
  await expect(app.panel.locator(".reasons")).toContainText("main.tf:4");
  await expect(page.locator(".cm-revealed").first()).toContainText("terraform_data.first");
});

test("two steps are explained, ordered or not", async ({ app }) => {
  await app.node(first).click();
  await app.node(second).click({ modifiers: ["Shift"] });
  await expect(app.panel.locator(".chain .subject")).toHaveText([/first/, /second/]);
  await app.node(first).click();
  await app.button("Compare with another step").click();
  await app.node(apart).click();
  await expect(app.panel.locator(".answer")).toContainText(/nothing orders/i);
});

test("search selects, and focus narrows", async ({ app, page }) => {
  await page.getByLabel("Find a step").fill("SECOND");
  await expect(app.node(apart)).toHaveClass(/faded/);
  await page.keyboard.press("Enter");
  await app.button("Only what it waits for").click();
  await expectSteps(page, [first, second]);
  await app.button("Show the whole plan").click();
  await expectSteps(page, [first, second, apart]);
});

test("the graph pans, zooms and fits", async ({ app, page }) => {
  const fitted = await app.node(first).boundingBox();
  await app.button("Zoom in").click();
  const zoomed = await app.node(first).boundingBox();
  expect(zoomed?.width).toBeGreaterThan(fitted?.width ?? Number.NaN);
  const drawing = page.locator(".drawing");
  await drawing.dragTo(drawing, { sourcePosition: { x: 5, y: 5 }, targetPosition: { x: 65, y: 5 } });
  expect((await app.node(first).boundingBox())?.x).toBeCloseTo((zoomed?.x ?? 0) + 60);
  await app.button("Fit the graph").click();
  expect(await app.node(first).boundingBox()).toEqual(fitted);
});

test("the timeline shows waves and the critical path", async ({ app }) => {
  await app.choose("Timeline");
  await expect(app.panel.locator(".timeline h3")).toHaveText([/2 steps/, /1 step/]);
  await expect(app.panel.locator(".step.critical code")).toHaveText(["terraform_data.first", "terraform_data.second"]);
});

test("the refresh view shows the order of reads", async ({ app, page }) => {
  await app.choose("Before");
  await app.button("Take After as applied").click();
  await app.choose("Refresh");
  await expectEdges(page, ["refresh terraform_data.first -> refresh terraform_data.second"]);
});

test("a big plan opens collapsed with its counts, and groups open and close", async ({ app, page }) => {
  await app.append(
    'resource "terraform_data" "many" { count = 5000 }\nresource "terraform_data" "few" { count = 2 }\n',
  );
  await expect(app.node("terraform_data.many")).toContainText("5,000 create");
  await app.button("Collapse terraform_data.few").click();
  await expect(app.node("terraform_data.few")).toContainText("2 create");
  await app.button("Expand terraform_data.few").click();
  await expect(app.node("create terraform_data.few[1]")).toBeVisible();

  await app.button("Expand terraform_data.many").click();
  await expect(page.locator(".placeholder")).toContainText("slow to draw");
  await app.button("Collapse again").click();
  await expect(app.node("terraform_data.many")).toBeVisible();
  await app.button("Collapse all groups").click();
  await expect(app.node("terraform_data.few")).toContainText("2 create");
});

test("the graph works by keyboard alone", async ({ app, page }) => {
  await expect(app.node(first)).toBeVisible();
  await page.getByRole("button", { name: "Full screen" }).focus();
  for (const key of ["Tab", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(app.node(second)).toHaveClass(/selected/);
  await page.keyboard.press("Escape");
  await expect(page.locator(".node.selected")).toHaveCount(0);
});
