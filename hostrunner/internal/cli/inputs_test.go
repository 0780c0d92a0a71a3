package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// named has one instance, whose key shows the value of an expression.
func named(expression string) string {
	return fmt.Sprintf("variable \"v\" { default = \"default\" }\nresource \"terraform_data\" \"a\" { for_each = toset([%s]) }\n", expression)
}

func creates(key string) string { return fmt.Sprintf("create terraform_data.a[%q]", key) }

const oneObject = `{"version": 4, "terraform_version": "1.9.0", "resources": [{"mode": "managed", "type": "terraform_data", "name": "old",
"provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "1"}}]}]}
`

func TestSourcesOfVariables(t *testing.T) {
	folder(t, map[string]string{
		"env/main.tf": named("var.v"), "env/inside.tfvars": `v = "inside"`, "env/both.tfvars": `v = "inside"`,
		"both.tfvars": `v = "working"`, "values.json": `{"v": "json"}`,
		"auto/main.tf": named("var.v"), "auto/terraform.tfvars": `v = "tfvars"`, "auto/x.auto.tfvars": `v = "auto"`,
	})
	for line, want := range map[string]string{
		"plan env":                                       "default",
		"TF_VAR_v=a=b plan env":                          "a=b",
		"TF_VAR_v=env plan auto":                         "auto",
		"plan env -var-file inside.tfvars":               "inside",
		"plan env -var-file both.tfvars":                 "working",
		"plan env -var v=flag -var-file values.json":     "json",
		"plan env -var-file values.json -var v=-a,b":     "-a,b",
		"plan env -var-file -":                           "stdin",
		"TF_VAR_undeclared=1 plan auto -var=v=overrides": "overrides",
	} {
		same(t, run(t, line+" --format json", `v = "stdin"`).steps(), creates(want))
	}
}

func TestAVariablesFileThatOneSideLacksIsNamed(t *testing.T) {
	folder(t, map[string]string{
		"old/main.tf": named("var.v"), "old/both.auto.tfvars": "", "old/gone.auto.tfvars": "",
		"new/main.tf": named("var.v"), "new/both.auto.tfvars": "", "new/terraform.tfvars": `v = "b"`, "new/unread.tfvars": "",
	})
	const rest = ", and is planned without it; if git ignores that file, copy it there\n"
	same(t, run(t, "plan new --before old").stderr,
		"plangraph: the previous configuration has no terraform.tfvars"+rest+"plangraph: the current configuration has no gone.auto.tfvars"+rest)
}

func TestAUnitInJSONIsNotPassedOverInSilence(t *testing.T) {
	folder(t, map[string]string{"main.tf": named("var.v"), "terragrunt.hcl.json": `{"inputs": {"v": "b"}}`})
	contains(t, run(t, "plan").stderr, "terragrunt.hcl.json is not read")
}

func TestWorkspace(t *testing.T) {
	folder(t, map[string]string{"main.tf": named("terraform.workspace")})
	same(t, run(t, "plan --format json").steps(), creates("default"))
	write(t, map[string]string{".terraform/environment": "selected\n"})
	same(t, run(t, "plan --format json").steps(), creates("selected"))
	same(t, run(t, "TF_WORKSPACE=env plan --format json").steps(), creates("env"))
	same(t, run(t, "TF_WORKSPACE=env plan --format json --workspace flag").steps(), creates("flag"))
}

func TestState(t *testing.T) {
	folder(t, nil)
	same(t, run(t, "plan --format json --state -", oneObject).steps(), "destroy terraform_data.old")
	write(t, map[string]string{"main.tf": named("var.v"), "terraform.tfstate": oneObject})
	unasked := run(t, "plan --format json")
	same(t, unasked.steps(), creates("default"))
	contains(t, unasked.stderr, "--state terraform.tfstate")
	contains(t, run(t, "plan --state -").exits(exitOK).stderr, "the state is empty")
	same(t, run(t, "plan --state terraform.tfstate").exits(exitOK).stderr, "")
}

func TestAPlanAloneMeansNoConfiguration(t *testing.T) {
	folder(t, map[string]string{"main.tf": "not a configuration {"})
	plan := `{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": [
{"address": "a_b.c", "mode": "managed", "type": "a_b", "name": "c", "change": {"actions": ["create"], "after": {}}}]}`
	same(t, run(t, "plan --format json --plan -", plan).steps(), "create a_b.c")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	files := map[string]string{"main.tf": named("var.v"), "v.tfvars": "v = \"é\"\n", "state.json": oneObject}
	folder(t, files)
	const line = "plan --format json -var-file v.tfvars --state state.json"
	clean := run(t, line).exits(exitOK).stdout
	for name, codec := range encodings {
		for file, text := range files {
			write(t, map[string]string{file: saved(text, codec, "\r\n")})
		}
		if got := run(t, line).stdout; got != clean {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, clean)
		}
	}
}

func TestLinesThatEndInCRAloneAreRefused(t *testing.T) {
	folder(t, map[string]string{"main.tf": strings.ReplaceAll("# A comment.\n"+pair, "\n", "\r")})
	contains(t, run(t, "plan").exits(exitFailed).stdout, "main.tf:1", "end in CR alone")
}

func TestSince(t *testing.T) {
	folder(t, map[string]string{
		".gitignore":        "terraform.tfvars\n",
		"env/main.tf":       named("var.v") + "variable \"private\" {}\nmodule \"m\" {\n source = \"../modules/m\"\n in = var.private\n}\n",
		"env/prod.tfvars":   `v = "old"`,
		"modules/m/main.tf": "variable \"in\" {}\nresource \"terraform_data\" \"b\" { input = [var.in, file(\"${path.module}/text\")] }\n",
		"modules/m/text":    "old", "env/terraform.tfvars": `private = "p"`,
	})
	commit(t, nil)
	const line = "plan --format json --since HEAD -var-file prod.tfvars env"
	same(t, run(t, line).steps(), "")
	write(t, map[string]string{"modules/m/text": "new"})
	same(t, run(t, line).steps(), "update module.m.terraform_data.b")
	write(t, map[string]string{"modules/m/text": "old", "env/prod.tfvars": `v = "new"`})
	contains(t, run(t, line).steps(), creates("new"), `destroy terraform_data.a["old"]`)
	same(t, run(t, line+" --before-var v=new").steps(), "")
	contains(t, run(t, "plan --since absent env").exits(exitFailed).stderr, `no commit "absent"`)
}

func TestRemoteModules(t *testing.T) {
	const call = `module "m" { source = "git::https://example.com/m.git?ref=v1" }`
	dir := folder(t, map[string]string{
		"repo/.git/HEAD": "", "repo/main.tf": call, "elsewhere/main.tf": named(`"flag"`), "copy/main.tf": call,
		"ready/main.tf": call, "ready/.terraform/modules/m/main.tf": named(`"init"`),
		"ready/.terraform/modules/modules.json": `{"Modules": [{"Key": "m", "Source": "git::https://example.com/m.git?ref=v1", "Dir": ".terraform/modules/m"}]}`,
	})
	contains(t, run(t, "plan repo").exits(exitOK).stdout, "--module")
	for _, module := range []string{"../elsewhere", filepath.Join(must(filepath.EvalSymlinks(dir)), "elsewhere")} {
		contains(t, run(t, "plan repo --format json --module git::https://example.com/m.git?ref=v1="+module).steps(), `["flag"]`)
	}
	contains(t, run(t, "plan ready --format json").steps(), `["init"]`)
	same(t, run(t, "plan ready --format json --before copy").steps(), "")
}

func TestContainment(t *testing.T) {
	folder(t, map[string]string{"outside/text": "hunter2", "outside/main.tf": named(`"hunter2"`), "repo/.git/HEAD": ""})
	if err := os.Symlink("../outside", "repo/link"); err != nil {
		t.Skip("symbolic links cannot be made here:", err)
	}
	for _, configuration := range []string{
		named(`file("../outside/text")`), named(`file("link/text")`), `module "m" { source = "../outside" }`, `module "m" { source = "./link" }`,
	} {
		write(t, map[string]string{"repo/main.tf": configuration})
		refused := run(t, "plan repo")
		contains(t, refused.stderr, "outside the repository", "--allow-read")
		same(t, strings.Contains(refused.stdout, "hunter2"), false)
		contains(t, run(t, "plan repo --allow-read outside").exits(exitOK).stdout, "hunter2")
	}
}

func TestFindingsAndFixesShowNoSecret(t *testing.T) {
	const zone = "variable \"zone\" { sensitive = true }\nresource \"ns1_zone\" \"main\" {\n  zone = var.zone\n}\n"
	const stored = `{"mode": "managed", "type": "%s", "name": "a", "provider": "provider[\"registry.terraform.io/fastly/fastly\"]", "instances": [%s]}`
	dir := folder(t, map[string]string{
		"dist/plangraph.wasm": "", "dist/site/index.html": "", "dist/site/report.html": reportPlaceholder,
		"race/main.tf":          zone + "resource \"ns1_record\" \"www\" {\n  zone = var.zone\n}\n",
		"race/terraform.tfvars": `zone = "hunter2.example.com"`,
		"old/main.tf":           zone,
		"old/terraform.tfvars":  `zone = "hunter2.example.com"`,
		"renamed/main.tf":       strings.Replace(zone, `"main"`, `"primary"`, 1),
		"unlink/main.tf":        `resource "fastly_service_compute" "a" {}`,
		"state.json": `{"version": 4, "resources": [` +
			fmt.Sprintf(stored, "fastly_configstore", `{"attributes": {"id": "hunter2-id", "name": "hunter2-name"}}`) + "," +
			fmt.Sprintf(stored, "fastly_service_compute", `{"dependencies": ["fastly_configstore.a"],
"attributes": {"id": "hunter2-service", "resource_link": [{"name": "hunter2-link", "resource_id": "hunter2-id"}]}}`) + "]}",
	})
	t.Setenv("PLANGRAPH_DIST", filepath.Join(dir, "dist"))
	for _, c := range []struct{ inputs, rule, address string }{
		{"race", "hidden-dependency", "ns1_record.www"},
		{"renamed --before old -var zone=hunter2.example.com", "rename-without-move", "ns1_zone.main"},
		{"unlink --state state.json", "destroy-before-unlink", "fastly_configstore.a"},
	} {
		contains(t, run(t, "fix "+c.inputs).exits(exitOK).stdout, c.rule, "Fix: ")
		for _, command := range everyRendering(c.address) {
			for _, order := range []string{"real", "safe"} {
				if got := run(t, command+" --order "+order+" "+c.inputs).exits(exitOK); strings.Contains(got.stdout+got.stderr, "hunter2") {
					t.Errorf("%s %s shows a secret:\n%s%s", command, c.inputs, got.stdout, got.stderr)
				}
			}
		}
	}
}

func everyRendering(address string) []string {
	commands := []string{"fix", "fix --format markdown", "why " + address, "why --format json " + address}
	for _, format := range append(formatsOf("plan"), formatHTML) {
		commands = append(commands, "plan --format "+format)
	}
	return commands
}

func TestSecretsShowInNoFormat(t *testing.T) {
	dir := folder(t, map[string]string{
		"dist/plangraph.wasm": "", "dist/site/index.html": "", "dist/site/report.html": reportPlaceholder,
		"main.tf": `variable "flag" { sensitive = true }
variable "file" { sensitive = true }
variable "env" { sensitive = true }
resource "terraform_data" "a" { input = [var.flag, var.file, var.env] }
resource "terraform_data" "b" { triggers_replace = terraform_data.a.output }
`,
		"bad/main.tf": `variable "flag" {
  sensitive = true
  type      = number
}
variable "file" {
  sensitive = true
  validation {
    condition     = var.file == "x"
    error_message = "Not ${var.file}."
  }
}
variable "env" { sensitive = true }
resource "terraform_data" "a" { input = [tonumber(var.env), {}[var.env], jsondecode(var.env), cidrhost(var.env, 1), file(var.env)] }
resource "terraform_data" "b" { for_each = toset([var.env]) }
`,
		"secret.tfvars": `file = "hunter2-file"`, "broken.tfvars": `file = "hunter2-file" oops`,
		"state.json": `{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "a",
"provider": "provider[\"terraform.io/builtin/terraform\"]",
"instances": [{"attributes": {"id": "hunter2-id", "input": {"type": "string", "value": "hunter2-state"}}}]}]}`,
		"broken.json": `{"version": 4, "resources": hunter2}`,
		"plan.json": `{"format_version": "1.2", "variables": {"flag": {"value": "hunter2-plan"}}, "planned_values": {}, "resource_changes": [
{"address": "terraform_data.a", "mode": "managed", "type": "terraform_data", "name": "a",
 "change": {"actions": ["update"], "before": {"input": "hunter2-before"}, "after": {"input": "hunter2-after"}}}]}`,
	})
	t.Setenv("PLANGRAPH_DIST", filepath.Join(dir, "dist"))
	for inputs, status := range map[string]int{
		"--state state.json": exitOK, "--plan plan.json .": exitOK, "--before . --before-var flag=hunter2-old": exitOK,
		"bad": exitFailed, "-var-file broken.tfvars": exitFailed, "--state broken.json": exitFailed,
	} {
		for _, command := range everyRendering("terraform_data.a") {
			got := run(t, "TF_VAR_env=hunter2-env "+command+" -var flag=hunter2-flag -var-file secret.tfvars "+inputs).exits(status)
			if strings.Contains(got.stdout+got.stderr, "hunter2") {
				t.Errorf("%s %s shows a secret:\n%s%s", command, inputs, got.stdout, got.stderr)
			}
		}
	}
}

func TestRefusalsPastTheFirstFewAreCounted(t *testing.T) {
	folder(t, map[string]string{
		"repo/.git/HEAD": "",
		"repo/main.tf":   "resource \"terraform_data\" \"a\" {\n count = 7\n input = file(\"../outside/${count.index}\")\n}",
	})
	notes := run(t, "plan repo").exits(exitOK).stderr
	same(t, strings.Count(notes, "is not read"), 5)
	contains(t, notes, "and 2 more")
}

func TestSinceInAFolderWithNoConfigurationFails(t *testing.T) {
	folder(t, map[string]string{"infra/main.tf": pair})
	commit(t, nil)
	failed := run(t, "check --since HEAD").exits(exitFailed)
	contains(t, failed.stdout, "No configuration files")
	contains(t, failed.stderr, "add --recursive")
	run(t, "check --since HEAD infra").exits(exitOK)
}

func TestAVariablesFileThatThePreviousSideLacksIsNamed(t *testing.T) {
	folder(t, map[string]string{"main.tf": "variable \"n\" { default = 2 }\n", "old.tfvars": "n = 2"})
	commit(t, nil)
	write(t, map[string]string{"new.tfvars": "n = 1"})
	contains(t, run(t, "check --since HEAD -var-file new.tfvars").exits(exitOK).stderr, "has no new.tfvars, so both sides get its values")
	same(t, run(t, "check --since HEAD -var-file old.tfvars").exits(exitOK).stderr, "")
	same(t, run(t, "check --since HEAD -var-file new.tfvars --before-var-file old.tfvars").exits(exitOK).stderr, "")
}

func TestTargetsAndExcludes(t *testing.T) {
	folder(t, map[string]string{"main.tf": named(`"x", "y"`), "list.txt": "# One instance.\r\n\r\n  terraform_data.a[\"x\"]\r\n"})
	same(t, run(t, "plan --format json -target-file list.txt").steps(), creates("x"))
	same(t, run(t, "plan --format json -exclude-file list.txt").steps(), creates("y"))
	same(t, run(t, "plan --format json -exclude terraform_data.a").steps(), "")
	contains(t, run(t, "plan -exclude terraform_data.a -target-file list.txt").exits(exitUsage).stderr, "cannot be used with exclude")
}
