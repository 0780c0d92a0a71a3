/** Prints browser.json for the site in the folder that it is given. `make record-release` runs it. */
import { chromium } from "@playwright/test";
import type { Fix } from "plangraph";
import type { Workspace } from "../../src/workspace/workspace.ts";
import { testdata } from "../app.ts";
import { launchOptions } from "../chromium.ts";
import { type BrowserRecord, loadModules, open, readDatabases } from "./page.ts";

const stage = {
  title: "Apply",
  edits: [],
  diff: "",
  commands: ["tofu apply -refresh=false"],
  flags: { skip_refresh: true },
};
const fix: Fix = { kind: "rollout", title: "Skip the refresh", verified: true, stages: [stage] };

/** No field has its default, so that losing any of them shows. The type makes a new field an error until it is here. */
const workspace: Required<Workspace> = {
  after: {
    "prod/main.tf": '# 日本語\nmodule "app" {\n  source = "acme/app/any"\n}\n',
    "prod/terraform.tfvars": 'size = "large"\n',
    "prod/north.tfvars": 'zone = "a"\n',
    "modules/app/main.tf": 'resource "acme_store" "new" {}\n',
    "modules/app/motd.tftpl": "Hello\n",
  },
  before: { "prod/main.tf": 'resource "acme_store" "old" {}\n' },
  root: "prod",
  state: { name: "terraform.tfstate", content: testdata("terraform.tfstate").toString(), rival: "pulled.json" },
  plan: { name: "saved.tfplan", content: { base64: testdata("saved.tfplan").toString("base64") } },
  log: { name: "apply.log", content: "acme_store.new: Creating...\n", run: 1, givenFor: "test" },
  durations: [{ name: "earlier.log", content: "acme_store.old: Creation complete after 5s\n" }],
  spare: [{ kind: "plan", attachment: { name: "test/plan.json", content: "{}", root: "test", outdated: true } }],
  variableFiles: ["prod/north.tfvars"],
  rollouts: [{ fix, start: { "prod/main.tf": "" }, befores: [], unseen: 1, unsafeStage: 0 }],
  touched: ["prod/main.tf"],
  leftOver: ["prod/main.tf"],
  notGivenForBefore: ["modules/app/main.tf"],
  setOnBothSides: ["prod/key.pub"],
  leftOut: ["prod/key.pem"],
  misencoded: ["prod/north.tfvars"],
  unread: { after: { "function.zip": "" }, before: { "function.zip": "" } },
  symlinks: { "prod/north.tfvars": "north.tfvars" },
  mayLackLinks: true,
  name: "infra",
  variables: 'region = "north"\n',
  data: '{"data.acme_zone.main": {"id": "z1"}}',
  facts: '{"format_version": 1, "types": {"acme_store": {"always": ["name"]}}}',
  valuesGivenFor: "test",
  options: {
    engine: "opentofu",
    engineVersion: "1.9.0",
    workspace: "production",
    destroy: true,
    refresh: false,
    targets: ["module.app"],
    excludes: ["module.other"],
    replace: ["module.app.acme_store.new"],
    parallelism: 4,
    modules: { "acme/app/any": "../modules/app" },
  },
  example: "web-stack",
};

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("usage: record.ts SITE_FOLDER");
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage();
const modules = await loadModules(page, folder);
const link = await modules.evaluate(async (site, parts) => {
  const current = site.newWorkspace(parts);
  await site.save({ id: "2", title: "infra", detail: "", savedAt: 2 }, current);
  await site.save(
    { id: "1", title: "main.tf", detail: "", savedAt: 1 },
    site.newWorkspace({ after: { "main.tf": "# earlier\n" } }),
  );
  return site.pack(current).fragment;
}, workspace);
const record: BrowserRecord = { link, databases: await readDatabases(page), opened: await open(modules, link) };
await browser.close();
console.log(JSON.stringify(record, undefined, 2));
