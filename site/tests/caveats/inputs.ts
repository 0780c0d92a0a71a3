/** Inputs and steps that the tests of caveats share. */
import { type App, block, type Contents, zip } from "../app.ts";
import { expect } from "../fixtures.ts";

export const stateOf = (...names: string[]) =>
  JSON.stringify({
    version: 4,
    lineage: "a",
    resources: names.map((name) => ({
      mode: "managed",
      type: "terraform_data",
      name,
      provider: 'provider["terraform.io/builtin/terraform"]',
      instances: [{ attributes: { id: name } }],
    })),
  });

export const emptyPlan = JSON.stringify({ format_version: "1.2", planned_values: {}, resource_changes: [] });
export const kept = block("kept");
export const swapped = ["create terraform_data.new", "destroy terraform_data.old"];

export function expectCaveat(app: App, text: string): Promise<void> {
  return expect(app.headline.locator("h2.warning")).toContainText(text);
}

export async function setAssumed(app: App, name: string, value: string): Promise<void> {
  await app.choose("Assumptions");
  await app.page.getByLabel(`Value of ${name}`).first().fill(value);
  await app.button("Set").first().click();
}

/** Drops a new version and then the previous one. `between` waits for what the first drop should show. */
export async function dropBoth(
  app: App,
  before: Contents,
  after: Contents,
  between?: () => Promise<void>,
): Promise<void> {
  await app.visit();
  await app.drop({ "new.zip": zip({ ...before, ...after }) });
  await between?.();
  await app.choose("Before");
  await app.drop({ "old.zip": zip(before) });
}

export const replacedBy = (expression: string) =>
  `resource "terraform_data" "a" { triggers_replace = ${expression} }\n${kept}`;
export const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

export const unit = (text: string) => ({
  "terragrunt.hcl": text,
  "main.tf": `variable "n" {}\n${block("a", "triggers_replace = var.n")}`,
});
