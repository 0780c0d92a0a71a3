import assert from "node:assert/strict";
import { test } from "node:test";
import type { Result } from "plangraph";
import { type Files, newWorkspace } from "../workspace/workspace.ts";
import { doubtOfScripts } from "./scripted.ts";

function doubt(files: Files, options = {}): string | undefined {
  const workspace = newWorkspace({ after: { "app/main.tf": "", "other/main.tf": "", ...files }, options });
  const found = doubtOfScripts(workspace, "app", { engine: "terraform", engine_version: "1.15.5" } as Result);
  return found && `${found.path} ${found.says}`.split(/[:,]/)[0];
}

test("a pin to another series of releases is named", () => {
  for (const [path, text] of [
    [".terraform-version", "v1.5.7\r\n"],
    ["app/.tool-versions", "nodejs 1.2.3\nterraform 1.5.7"],
    ["mise.toml", '[tools]\nterraform = "1.5.7"'],
    [".github/workflows/ci.yml", "uses: hashicorp/setup-terraform@v3\nwith:\n  terraform_version: '1.5.7'"],
    [".gitlab-ci.yml", "image: hashicorp/terraform:1.5.7"],
    ["Makefile", "TF_VERSION ?= 1.5.7"],
  ] as const) {
    assert.equal(doubt({ [path]: text }), `${path} names version 1.5.7`);
    assert.equal(doubt({ [path]: text }, { engineVersion: "1.9.0" }), undefined);
    assert.equal(doubt({ [path]: text.replace("1.5.7", "1.15.1") }), undefined);
  }
});

test("only the nearest version file counts, and only for its own tool", () => {
  assert.equal(doubt({ ".terraform-version": "1.5.7", "app/.terraform-version": "1.15.0" }), undefined);
  assert.equal(doubt({ "other/.terraform-version": "1.5.7" }), undefined);
  assert.equal(doubt({ "main.tf": "", ".terraform-version": "1.5" }), ".terraform-version names version 1.5");
  assert.equal(doubt({ ".opentofu-version": "1.8.0" }, { engine: "terraform" }), undefined);
  assert.equal(doubt({ "run.sh": "# needs terraform 1.3 or later" }), undefined);
});

test("a flag that every plan or every apply has is named", () => {
  const makefile = (...commands: string[]) => doubt({ Makefile: commands.map((each) => `x:\n\t${each}\n`).join("") });
  assert.equal(makefile("terraform plan -target=module.a -out p", "terraform apply p"), "Makefile gives -target");
  assert.equal(makefile("terraform plan", "terraform -chdir=app apply \\\n --destroy"), "Makefile gives -destroy");
  assert.equal(makefile("terraform plan", "terraform plan -destroy", "terraform apply"), undefined);
  assert.equal(makefile("terraform plan -destroy=false"), undefined);
});

test("a script that writes a file which the root lacks is named", () => {
  for (const [script, name] of [
    ['echo "n = 5" > terraform.tfvars', "terraform.tfvars"],
    ['cp -f "$ENV.conf" "app/env.auto.tfvars" && make', "env.auto.tfvars"],
    ["cat >backend.tf <<EOF", "backend.tf"],
    ["ln -s ../shared/x override.tf\r\n", "override.tf"],
    ["cp main.tf.in main.tf", undefined],
    ["cp terraform.tfvars backup/", undefined],
    ["echo > other.tfvars", undefined],
  ] as const)
    assert.equal(doubt({ "run.sh": script }), name && `run.sh writes ${name}`, script);
});
