import assert from "node:assert/strict";
import { test } from "node:test";
import { flagOfScript, setByScript } from "./scripts.ts";
import { newWorkspace } from "./workspace.ts";

const beside = (script: string) => newWorkspace({ after: { "main.tf": 'variable "v" { default = 1 }', run: script } });

test("a variable is found however a script gives it", () => {
  for (const script of [
    "terraform apply -var v=b",
    'export TF_CLI_ARGS_apply="-var=v=b"',
    'ARGS=-var="v=b"',
    'ARGS=(-var "v=b")',
    '{"deploy": "terraform apply -var=\\"v=b\\""}',
    "commandOptions: '-var \"v=b\"'",
    'run(["terraform", "apply", "-var", "v=b"])',
    "tofu apply -var \\\n  v=b",
    'uses: acme/terraform-apply\nwith:\n  variables: |\n    v = "b"',
    "- community.general.terraform:\n    project_path: .\n    variables:\n      v: b",
    "- cloud.terraform.terraform:\n    variables: {v: b}",
    "TF_VAR_v=b",
    "docker run -e TF_VAR_v image",
  ])
    assert.deepEqual(setByScript(beside(script), "."), { path: "run", name: "v" }, script);
});

test("another name, a comparison, or a script with no -var sets no variable", () => {
  for (const script of [
    "terraform apply -var vv=b -v=1 a.v=2",
    "terraform -var a=1; [ $v = 1 ] && [ v == 1 ]",
    "# Managed by Terraform\nv=b",
  ])
    assert.equal(setByScript(beside(script), "."), undefined, script);
});

test("a flag is found only where it gives something", () => {
  for (const [script, flag] of [
    ['run(["tofu", "apply", "-var-file", "prod.json"])', "-var-file=prod.json"],
    ['terraform apply -var "$name=$value"', "-var"],
    ["terraform apply -replace='terraform_data.a[0]'", "-replace"],
    ["TF_CLI_ARGS_plan=-destroy", "-destroy"],
    ['TF_CLI_ARGS_plan="-target=terraform_data.a"', "-target"],
    ["terraform taint -allow-missing terraform_data.a", "taint"],
    ["# atlantis\nworkflows:\n  w:\n    plan:\n      extra_args:\n      - -target=a.b", "-target"],
    ["# atlantis\nworkflows:\n  no-destroy: {}", undefined],
    ["tofu state rm 'module.a'", "state rm"],
    ["terraform untaint terraform_data.a; terraform taint $1", undefined],
    ["replace:\n\tterraform apply -replace=$(ADDRESS)\ndestroy:\n\tterraform plan -destroy", undefined],
  ] as const)
    assert.equal(flagOfScript(beside(script), ".")?.flag, flag, script);
});

test("a flag of Terragrunt counts for a unit alone", () => {
  for (const [script, flag] of [
    ["terragrunt apply --feature big=true", "--feature"],
    ["env:\n  TG_FEATURE: big=true", "TG_FEATURE"],
    ["terragrunt run \\\n  --source ../other -- apply", "--source"],
    ["export TG_CONFIG=prod.hcl", "TG_CONFIG"],
    ["terragrunt apply\ntflint --config a", undefined],
  ] as const) {
    const unit = newWorkspace({ after: { "terragrunt.hcl": "", run: script } });
    assert.equal(flagOfScript(unit, ".")?.flag, flag, script);
    assert.equal(flagOfScript(beside(script), "."), undefined, script);
  }
});
