package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// The order of precedence and the quoting are those of Terraform 1.15.5 and OpenTofu 1.11.5.
func TestFlagsFromTheEnvironment(t *testing.T) {
	folder(t, map[string]string{"env/main.tf": named("var.v"), "env/v.tfvars": `v = "inside"`, "v.tfvars": `v = "working"`, "pair/main.tf": pair})
	for _, c := range []struct{ forPlan, forAll, typed, want string }{
		{"-var v=plan", "", "env", creates("plan")},
		{"-var v=plan", "--var=v=all", "env", creates("all")},
		{"-var v=plan", "-var v=all", "env -var v=typed", creates("typed")},
		{`-var "v=$HOME a\ b"`, "", "env", creates("$HOME a b")},
		{"-var v=a;b -var v=c", "", "env", creates("a")},
		{"-var-file=v.tfvars", "", "env", creates("inside")},
		{"-lock=false -parallelism 2 -out=x -compact-warnings -var v=last", "-no-color -input=false", "env", creates("last")},
		{"-target terraform_data.a", "", "pair", "create terraform_data.a"},
		{"-destroy", "", "env --before env", `destroy terraform_data.a["default"]`},
		{"-destroy", "-destroy=false", "env --before env", ""},
		{"-destroy", "", "env --before env -destroy=false", ""},
		{`-replace='terraform_data.a["default"]'`, "", "env --before env", `destroy terraform_data.a["default"], ` + creates("default")},
	} {
		environment := []string{"TF_CLI_ARGS_plan=" + c.forPlan, "TF_CLI_ARGS=" + c.forAll, "TF_CLI_ARGS_apply=-auto-approve"}
		got := runWith(t, environment, "plan --format json "+c.typed)
		same(t, got.steps(), c.want)
		same(t, strings.Contains(got.stderr, "from TF_CLI_ARGS"), !strings.Contains(c.typed, "-destroy"))
	}
}

func TestNoFlagFromTheEnvironmentIsDroppedSilently(t *testing.T) {
	folder(t, map[string]string{"main.tf": pair})
	for flags, want := range map[string]string{
		"-refresh-only": "cannot follow -refresh-only", "-generate-config-out=hunter2": "cannot follow -generate-config-out", "-state hunter2": "cannot follow -state",
		"-since=HEAD": "cannot follow -since", "-var a=1 hunter2": "argument 3 is not a flag", "-var 'a=hunter2": "check its quotes",
		"-var": "needs a value", "-refresh=hunter2": "not valid",
	} {
		got := runWith(t, []string{"TF_CLI_ARGS_plan=" + flags}, "check").exits(exitUsage)
		contains(t, got.stderr, "TF_CLI_ARGS_plan", want)
		same(t, strings.Contains(got.stderr, "hunter2"), false)
	}
}

func TestARealPlanAlreadyHasTheEnvironmentsFlags(t *testing.T) {
	folder(t, map[string]string{"plan.json": `{"format_version": "1.2", "planned_values": {}, "resource_changes": []}`})
	runWith(t, []string{"TF_CLI_ARGS_plan=-refresh-only -var-file=absent"}, "plan --plan plan.json").exits(exitOK)
}

func TestDataDir(t *testing.T) {
	const source = "git::https://example.com/m.git"
	for _, dataDir := range []string{"data", "../../outside", filepath.ToSlash(t.TempDir())} {
		dir := folder(t, map[string]string{"repo/env/main.tf": fmt.Sprintf("module \"m\" { source = %q }", source)})
		t.Chdir(filepath.Join(dir, "repo"))
		commit(t, nil)
		t.Chdir("env")
		write(t, map[string]string{
			".terraform/environment": "stale", dataDir + "/environment": "selected", dataDir + "/terraform.tfstate": "backend settings",
			dataDir + "/modules/m/main.tf":    named("terraform.workspace") + racing,
			dataDir + "/modules/modules.json": fmt.Sprintf(`{"Modules": [{"Key": "m", "Source": %q, "Dir": %q}]}`, source, dataDir+"/modules/m"),
		})
		t.Chdir("..")
		setting := "TF_DATA_DIR=" + dataDir
		contains(t, run(t, setting+" plan env --format json").steps(), `create module.m.terraform_data.a["selected"]`)
		same(t, run(t, setting+" plan env --format json --since HEAD").steps(), "")
		contains(t, run(t, setting+" fix env --write").stderr, "nothing was written")
	}
	got := run(t, "TF_DATA_DIR="+t.TempDir()+" plan env").exits(exitOK)
	contains(t, got.stdout, "--module")
}
