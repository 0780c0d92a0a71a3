import { block, expectEdges, expectSteps } from "./app.ts";
import { expect, test } from "./fixtures.ts";

const [store, service] = ["destroy fastly_configstore.flags", "update fastly_service_compute.edge"];
const newStore = "create fastly_kvstore.flags";

test("the first visit shows the edit and the hazard, and one click fixes it", async ({ app, page }) => {
  await app.visit();
  await expect(page.locator(".cm-deletedChunk").last()).toContainText("fastly_configstore");
  await expect(app.node(store)).toContainText("fails here");
  await expectEdges(page, [`${store} -> ${service}`], ".hazard");

  await page.locator(".fix .primary").click();
  await expect(page.locator(".headline")).toContainText("No hazards found");
  await expectEdges(page, [`${newStore} -> ${service}`]);

  await app.button("Next stage").click();
  await expectSteps(page, [store]);
  await expect(page.locator(".headline")).toContainText("No hazards found");
  await app.button("Undo").click();
  await expect(page.locator("[data-rule=destroy-before-unlink]")).toBeVisible();
  await expectSteps(page, [newStore, store, service]);
});

test("edit, hazard, fix, hazard gone", async ({ app, page }) => {
  await app.open({ after: { "main.tf": '# Zoné 日本 🌍\nresource "ns1_zone" "main" {\n  zone = "example.com"\n}\n' } });
  await expect(page.locator(".headline")).toContainText("No hazards found");

  await app.append(
    '\nresource "ns1_record" "www" {\n  zone   = "example.com"\n  domain = "www.example.com"\n  type   = "A"\n}\n',
  );
  await expect(page.locator("[data-rule=hidden-dependency]")).toBeVisible();
  await expect(page.locator(".cm-lintRange").first()).toContainText('"example.com"');
  await expectEdges(page, ["create ns1_zone.main -> create ns1_record.www"], ".race");
  expect((await app.export("SVG")).toString()).toContain("Dotted: should wait");

  await app.button("Show diff").first().click();
  await expect(page.locator(".diff .added")).toContainText("ns1_zone.main");
  await page.getByRole("dialog").getByRole("button", { name: "Apply fix" }).click();
  await expect(app.editor).toContainText("= ns1_zone.main.zone");
  await expect(page.locator(".finding")).toHaveCount(0);
  await expectEdges(page, ["create ns1_zone.main -> create ns1_record.www"], ":not(.race)");
});

test("a large plan gets its fixes after it is drawn, and they are of the edited text", async ({ app, page }) => {
  const zone = `${block("many", "count = 5000")}resource "ns1_zone" "main" {\n  zone = "example.com"\n}\n`;
  await app.open({ after: { "main.tf": zone } });
  await page.evaluate(`new MutationObserver(() => {
    window.sawPending ||= document.querySelector(".fixes")?.textContent === "Looking for fixes…";
  }).observe(document.body, { childList: true, subtree: true })`);
  await app.append('resource "ns1_record" "www" {\n  zone = "example.com"\n  domain = "www"\n  type = "A"\n}\n');
  await page.locator(".fix .primary").click();
  expect(await page.evaluate("window.sawPending")).toBe(true);
  await expect(page.locator(".finding")).toHaveCount(0);
  await expect(app.editor).toContainText("= ns1_zone.main.zone");
});

test("a rollout shows each stage's commands and graph", async ({ app, page }) => {
  await app.visit();
  await app.button("Show 2 stages").first().click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator(".commands")).toContainText("terraform apply");
  await expect(dialog.locator(`[data-node="${service}"]`)).toBeVisible();
  await expect(dialog.locator(`[data-node="${store}"]`)).toHaveCount(0);
  await app.choose("Stage 2");
  await expect(dialog.locator(`[data-node="${store}"]`)).toBeVisible();
});

test("the two orders stand side by side with their differences marked", async ({ app, page }) => {
  await app.visit();
  await app.choose("Compare");
  await expectEdges(page, [`${store} -> ${service}`], ".dropped");
  await expectEdges(page, [`${service} -> ${store}`], ".added");
});

test("playback stops at the failing step, and the safe order finishes", async ({ app, page }) => {
  await app.visit();
  await app.button("Play").click();
  await expect(page.locator(".player output")).toContainText(`${store} is expected to fail`);
  await expect(app.node(service)).toHaveClass(/waiting/);

  await app.choose("Safe order");
  await expect(page.locator(".player output")).toContainText("Finished: 3 steps");
  await page.getByLabel("Parallelism").fill("1");
  await page.getByRole("slider", { name: "Round" }).press("End");
  await expect(page.locator(".player output")).toHaveText("Finished: 3 steps in 3 rounds.");
});

test("playback loses a race in the way that fails", async ({ app, page }) => {
  await app.visit("#example=lost-dependencies");
  await app.button("Play").click();
  await page.getByLabel("Parallelism").fill("1");
  await expect(page.locator(".player output")).toHaveText("Round 1: destroy teamcity_project.shop");
  await app.button("Next round").click();
  await expect(page.locator(".player output")).toContainText("Round 2: destroy teamcity_vcs_root_git.web is expected");
});

test("playback runs no step of a plan that fails", async ({ app, page }) => {
  await app.visit("#example=premature-read");
  await expect(page.locator(".headline")).toContainText("the plan is expected to fail");
  await app.button("Play").click();
  await expect(page.locator(".player output")).toContainText("No step runs");
});

test("a rollout's progress survives closing the story, an edit and a reload", async ({ app, page }) => {
  await app.visit();
  await page.locator(".fix .primary").click();
  await app.button("Hide the explanation").click();
  await app.append(block("mine"));
  await expectSteps(page, [newStore, service, "create terraform_data.mine"]);
  await page.reload();
  await app.button("Next stage").click();
  await expectSteps(page, [store]);
  await page.reload();
  await expect(page.locator(".rollout")).toContainText("Stage 2 of 2");
  await expectSteps(page, [store]);
  await app.button("Undo").click();
  await expectSteps(page, [newStore, store, service, "create terraform_data.mine"]);
});

test("a rollout of commands alone is stepped through from a state", async ({ app, page }) => {
  await app.visit("#example=lost-dependencies");
  await app.button("Apply stage 1").click();
  await expect(page.locator(".rollout")).toContainText("terraform destroy -target=teamcity_vcs_root_git.web");
  await expectSteps(page, ["destroy teamcity_vcs_root_git.web"]);
  await app.button("Next stage").click();
  await expectSteps(page, ["destroy teamcity_project.shop"]);
  await app.button("Previous stage").click();
  await expectSteps(page, ["destroy teamcity_vcs_root_git.web"]);
});

test("a stage with a hazard denies the later stages their all-clear", async ({ app, page }) => {
  await app.visit("#example=unlink-and-delete");
  await page.locator(".fix .primary").click();
  await app.append('\nresource "ns1_zone" "main" { zone = "example.com" }\n');
  await app.append('resource "ns1_record" "www" {\n  zone = "example.com"\n  domain = "www.example.com"\n}\n');
  await app.button("Next stage").click();
  await expect(app.headline.locator("h2.warning")).toContainText("stage 1 is taken as applied, and may fail");
  await app.button("Previous stage").click();
  await expect(page.locator("[data-rule=hidden-dependency]")).toBeVisible();
  await page.locator(".fix .primary").click();
  await app.button("Next stage").click();
  await expectSteps(page, [store]);
  await expect(app.headline).not.toContainText("stage 1");
});

test("an applied stage cannot be typed in, and what ends a rollout says so", async ({ app, page }) => {
  await app.visit("#example=unlink-and-delete");
  await page.locator(".fix .primary").click();
  await app.button("Next stage").click();
  await expect(page.locator(".rollout")).toContainText("Stage 2 of 2");
  await app.choose("Before");
  await app.append("# mine");
  await expect(page.getByText("Applied, so read-only")).toBeVisible();
  await expect(app.editor).not.toContainText("# mine");
  await app.drop({ "old.tf": "locals {}" });
  await expect(page.getByText("The fix that you were stepping through was undone.")).toBeVisible();
});
