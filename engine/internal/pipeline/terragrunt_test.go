package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestOnlyTheDataOfAnUndeclaredDependencyMatchesNothing(t *testing.T) {
	const unit = `-- main.tf --
variable "n" { type = number }
resource "terraform_data" "a" { count = var.n }
-- terragrunt.hcl --
dependency "net" { config_path = "../net" }
inputs = { n = dependency.net.outputs.n }
`
	given := func(data string) wire.Options { return wire.Options{Data: []byte(data)} }
	run(t, []example{
		{name: "declared", config: unit, options: given(`{"dependency.net": {"n": 1}}`), changes: list("create terraform_data.a[0]")},
		{
			name: "misspelt", config: unit, options: given(`{"dependency.net": {"n": 0}, "dependency.nte": {"n": 1}}`),
			problems: list("option-unmatched"), says: list("dependency.nte names no instance"),
		},
	})
}

func TestFixCommandsKeepFeatureFlags(t *testing.T) {
	const unit = "-- terragrunt.hcl --\ninputs = {}\n"
	for start, features := range map[string]map[string]string{
		"terragrunt ": nil,
		"TG_FEATURE='a=b c,big=true' terragrunt ": {"big": "true", "a": "b c"},
		"terragrunt apply":                        {"password": "planted"},
	} {
		result := example{
			before:  "resource \"x_store\" \"s\" {}\nresource \"x_service\" \"v\" { store_id = x_store.s.id }\n" + unit,
			config:  "resource \"x_service\" \"v\" {}\n" + unit,
			options: wire.Options{Terragrunt: wire.Terragrunt{Features: features}},
		}.plan()
		for _, stage := range result.Findings[0].Fixes[0].Stages {
			if command := stage.Commands[0]; !strings.HasPrefix(command, start) || strings.Contains(command, "planted") {
				t.Errorf("with %v: got %q", features, command)
			}
		}
	}
}

// unitProblems plans the unit in live, whose source is in modules, and lists the ids of the diagnostics. A ";" is a line break.
func unitProblems(unit, module string) []string {
	text := "-- live/terragrunt.hcl --;" + unit + ";-- modules/common/main.tf --;;-- modules/p.json --;;-- modules/app/.hidden/p.json --;;-- modules/app/main.tf --;;" + module
	request := &wire.Request{Root: "live", Files: files(strings.ReplaceAll(text, ";", "\n"))}
	return unseenAndWarned(pipeline.Run(request, new(pipeline.Cache)))
}

func TestWhatTerragruntWouldNotCopyOrWouldRefuseIsWarnedOf(t *testing.T) {
	from := func(source, more string) string { return `terraform {;source = "` + source + `";` + more + ";};" }
	narrow, wide := from("../modules/app", ""), from("../modules//app", "")
	const call, backend = `module "c" { source = "../common" }`, `terraform {;backend "local" {};}`
	reads := func(call string) string { return `output "o" { value = ` + call + " }" }
	state := func(more string) string { return wide + `remote_state {;backend = "local";config = {};` + more + ";}" }
	generating := func(file string) string {
		return state(`generate = { path = "` + file + `", if_exists = "overwrite" }`)
	}
	generate := func(label string) string {
		return `generate "` + label + `" {;path = "x.tf";if_exists = "error";contents = "";};`
	}
	uncopied, misfit, unknown := list("terragrunt-file-not-copied"), list("terragrunt-backend"), list("terragrunt-unknown-name")
	for name, c := range map[string]struct {
		unit, module string
		want         []string
	}{
		"a module beside the source":  {narrow, call, uncopied},
		"a module below the //":       {wide, call, nil},
		"a file beside the source":    {narrow, reads(`file("../p.json")`), uncopied},
		"a file below the //":         {wide, reads(`file("${path.module}/../p.json")`), nil},
		"a hidden file":               {wide, reads(`file(".hidden/p.json")`), uncopied},
		"a listing of hidden files":   {wide, reads(`fileset(".", "*/p.json")`), uncopied},
		"an included folder":          {from("../modules//app", `include_in_copy = ["app/.hidden"]`), reads(`file(".hidden/p.json")`), nil},
		"a pattern starts at the top": {from("../modules//app", `include_in_copy = [".hidden"]`), reads(`file(".hidden/p.json")`), uncopied},
		"an absolute path":            {narrow + `inputs = { p = "${get_terragrunt_dir()}/../modules/p.json" }`, `variable "p" {};` + reads("file(var.p)"), nil},
		"no backend block":            {state(""), "", misfit},
		"an empty backend block":      {state(""), backend, nil},
		"a generated backend block":   {generating("backend.tf"), "", nil},
		"two backend blocks":          {generating("backend.tf"), backend, misfit},
		"a generated override":        {generating("backend_override.tf"), backend, nil},
		"a setting that is gone":      {wide + "retry_max_attempts = 3", "", unknown},
		"a misspelt argument":         {from("../modules//app", "include_in_cpy = []"), "", unknown},
		"one file generated twice":    {wide + generate("a") + generate("b"), "", list("terragrunt-generate")},
		"inputs as a block":           {wide + "inputs {;a = 1;}", "", unknown},
		"a misspelt block":            {from("../modules//app", `extra_argument "x" {}`), "", unknown},
		"a hook with no commands":     {from("../modules//app", `after_hook "x" { execute = ["true"] }`), "", list("terragrunt-missing-argument")},
		"a state with no config":      {wide + `remote_state { backend = "local" }`, backend, list("terragrunt-missing-argument")},
		"a flag for no variable": {
			from("../modules//app", `extra_arguments "x" {;commands = ["plan", "apply"];arguments = ["-var", "zz=1"];}`), "", list("undeclared-variable-value"),
		},
	} {
		if got := unitProblems(c.unit, c.module); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnEnvironmentVariableWithNoDefaultIsAnAssumption(t *testing.T) {
	unit := func(call string) string { return "locals {}\n-- terragrunt.hcl --\ninputs = { a = " + call + " }" }
	given := wire.Options{Terragrunt: wire.Terragrunt{Env: map[string]string{"A": "a"}}}
	run(t, []example{
		{name: "required", config: unit(`get_env("A")`), assumed: list("terragrunt"), says: list("in the real run: A.")},
		{name: "given", config: unit(`get_env("A")`), options: given},
		{name: "with a default", config: unit(`get_env("A", "")`)},
	})
}
