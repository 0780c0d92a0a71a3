package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/wire"
)

// unseenAndWarned lists the texts of the causes of what is unseen, and then the ids of the diagnostics.
func unseenAndWarned(result *wire.Result) []string {
	var all []string
	for _, unseen := range result.Unseen {
		for _, cause := range unseen.Causes {
			all = append(all, cause.Text)
		}
	}
	for _, d := range result.Diagnostics {
		all = append(all, d.ID)
	}
	return all
}

func TestHowTerragruntRunsTheToolIsCompared(t *testing.T) {
	unit := func(text string) string {
		return "resource \"terraform_data\" \"a\" {}\n-- terragrunt.hcl --\n" + strings.ReplaceAll(text, ";", "\n") + "\n"
	}
	extra := func(command, settings string) string {
		return unit(`terraform {;extra_arguments "x" {;commands = ["` + command + `"];` + settings + ";};}")
	}
	hook := func(command string) string {
		return unit(`terraform {;before_hook "h" {;commands = ["plan"];execute = ` + command + ";};}")
	}
	after := func(command, execute string) string {
		return unit(`terraform {;after_hook "h" {;commands = ["` + command + `"];execute = ` + execute + ";};}")
	}
	copying := func(setting string) string { return unit("terraform {;" + setting + ";}") }
	file := func(name, text string) string { return "-- " + name + " --\n" + text + "\n" }
	const ignored, refused, uncopied = "terragrunt-flag-ignored", "terragrunt-flag-invalid", "terragrunt-file-not-copied"
	const script = "The unit changes the script a.sh of the before_hook h."
	for name, c := range map[string]struct {
		before, now string
		want        []string
	}{
		"a new -replace":          {extra("plan", ""), extra("plan", `arguments = ["-replace=terraform_data.a"]`), list("The unit adds the flag -replace of x.", ignored)},
		"the same -target":        {extra("apply", `arguments = ["-target", "a.b"]`), extra("apply", `arguments = ["-target", "a.b"]`), list(ignored)},
		"a harmless flag":         {extra("plan", `arguments = ["-lock-timeout=1m"]`), extra("plan", `arguments = ["-lock-timeout=2m"]`), nil},
		"the same -state":         {extra("plan", `arguments = ["-state=a"]`), extra("plan", `arguments = ["-state=a"]`), list(ignored)},
		"a flag with a space":     {extra("plan", ""), extra("plan", `arguments = ["-var v=2"]`), list(refused)},
		"a misspelt flag":         {extra("plan", ""), extra("plan", `arguments = ["-vars=v=2"]`), list(refused)},
		"a duration with no unit": {extra("plan", ""), extra("plan", `arguments = ["-lock-timeout", "20"]`), list(refused)},
		"another command":         {extra("output", ""), extra("output", `env_vars = { A = "b" }`), nil},
		"the first of two -backend-config": {
			extra("init", `arguments = ["-backend-config", "key=a", "-backend-config=bucket=b"]`),
			extra("init", `arguments = ["-backend-config", "key=c", "-backend-config=bucket=b"]`), list("The unit changes the flag -backend-config of x."),
		},
		"a region": {
			extra("plan", `env_vars = { AWS_REGION = "a", TF_LOG = "a" }`), extra("plan", `env_vars = { AWS_REGION = "b", TF_LOG = "b" }`),
			list("The unit changes the environment variable AWS_REGION."),
		},
		"flags in the environment": {extra("plan", `env_vars = { TF_CLI_ARGS = "-var=v=a" }`), extra("plan", `env_vars = { TF_CLI_ARGS = "-var=v=a" }`), list(ignored)},
		"a role":                   {unit(`iam_role = "a"`), unit(""), list("The unit drops iam_role.")},
		"a hook":                   {hook(`["a"]`), hook(`["b"]`), list("The unit changes the before_hook h.")},
		"a hook's spacing":         {hook(`["a", "b"]`), hook(`[ "a","b" ]`), nil},
		"a hook's script":          {hook(`["sh", "a.sh"]`) + file("a.sh", "1"), hook(`["sh", "a.sh"]`) + file("a.sh", "2"), list(script)},
		"a script in a line for the shell": {
			hook(`["sh", "-c", "${get_terragrunt_dir()}/a.sh x"]`) + file("a.sh", "1"),
			hook(`["sh", "-c", "${get_terragrunt_dir()}/a.sh x"]`) + file("a.sh", "2"), list(script),
		},
		"a linter's settings":           {hook(`["lint", "a.yml"]`) + file("a.yml", "1"), hook(`["lint", "a.yml"]`) + file("a.yml", "2"), nil},
		"a hook with an error":          {hook(`local.none`), hook(`local.none`), nil},
		"a hook after init":             {unit(""), after("init", `["a"]`), list("The unit adds the after_hook h.")},
		"a hook after apply":            {unit(""), after("apply", `["a"]`), nil},
		"the binary":                    {unit(`terraform_binary = "terraform"`), unit(`terraform_binary = "tofu"`), list("The unit changes terraform_binary.")},
		"the engine":                    {unit(""), unit(`engine { source = "a" }`), list("The unit adds the engine block.")},
		"the working folder":            {unit(""), unit(`download_dir = "/a"`), list("The unit adds download_dir.")},
		"a new exclusion":               {unit(""), copying(`exclude_from_copy = ["docs"]`), list("The unit adds exclude_from_copy.")},
		"excluded configuration":        {copying(`exclude_from_copy = ["./*.tf"]`), copying(`exclude_from_copy = ["./*.tf"]`), list(uncopied)},
		"hidden values":                 {unit(""), unit("") + file(".auto.tfvars", ""), list(uncopied)},
		"hidden values that are copied": {copying(`include_in_copy = [".*"]`), copying(`include_in_copy = [".*"]`) + file(".auto.tfvars", ""), nil},
	} {
		if got := unseenAndWarned(example{before: c.before, config: c.now}.plan()); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAHookThatMayWriteIsAnAssumption(t *testing.T) {
	for _, c := range []struct {
		kind, command, execute string
		want                   bool
	}{
		{"before_hook", "plan", `["cp", "prod.vars", "prod.auto.tfvars"]`, true},
		{"before_hook", "apply", `["sh", "-c", "echo n = 5 > a.auto.tfvars"]`, true},
		{"before_hook", "plan", `[get_env("PROGRAM", "")]`, true},
		{"after_hook", "init", `["terraform", "state", "rm", "a.b"]`, true},
		{"after_hook", "apply", `["rm", "a.auto.tfvars"]`, false},
		{"before_hook", "plan", `["tflint"]`, false},
	} {
		unit := "resource \"terraform_data\" \"a\" {}\n-- terragrunt.hcl --\nterraform {\n" +
			c.kind + " \"h\" {\ncommands = [\"" + c.command + "\"]\nexecute = " + c.execute + "\n}\n}\n"
		assumptions := example{before: unit, config: unit}.plan().Assumptions
		if got := slices.ContainsFunc(assumptions, func(a wire.Assumption) bool { return slices.Contains(a.Addresses, "terraform.hooks") }); got != c.want {
			t.Errorf("%+v: got the assumptions %+v", c, assumptions)
		}
	}
}

func TestVariablesForOneCommandAreAnAssumption(t *testing.T) {
	for _, c := range []struct {
		commands, settings string
		want               bool
	}{
		{`["plan"]`, `arguments = ["-var", "x=1"]`, true},
		{`["apply"]`, `env_vars = { TF_VAR_x = "1" }`, true},
		{`["plan", "apply"]`, `arguments = ["-var", "x=1"]`, false},
		{`["apply"]`, `arguments = ["-auto-approve"]`, false},
		{`["plan"]`, `env_vars = { TF_LOG = "info" }`, false},
	} {
		unit := "variable \"x\" { default = 0 }\n-- terragrunt.hcl --\nterraform {\nextra_arguments \"e\" {\ncommands = " + c.commands + "\n" + c.settings + "\n}\n}\n"
		assumptions := example{config: unit}.plan().Assumptions
		if got := slices.ContainsFunc(assumptions, func(a wire.Assumption) bool { return slices.Contains(a.Addresses, "terraform.extra_arguments") }); got != c.want {
			t.Errorf("%+v: got the assumptions %+v", c, assumptions)
		}
	}
}

func TestAResultListsTheVariablesFilesThatAUnitGives(t *testing.T) {
	result := example{config: `variable "x" {}
-- terragrunt.hcl --
terraform {
  extra_arguments "e" {
    commands           = ["plan", "apply"]
    arguments          = ["-var-file=first.tfvars", "-var", "x=1"]
    required_var_files = ["${get_terragrunt_dir()}/env/prod.tfvars"]
    optional_var_files = ["absent.tfvars"]
  }
}
-- first.tfvars --
x = 2
-- env/prod.tfvars --
x = 3
-- other.tfvars --
x = 4
`}.plan()
	if want := list("first.tfvars", "env/prod.tfvars"); !slices.Equal(result.TerragruntVarFiles, want) {
		t.Errorf("got %q, want %q", result.TerragruntVarFiles, want)
	}
}

func TestAUnitsVersionConstraintChoosesTheRelease(t *testing.T) {
	result := example{config: "resource \"terraform_data\" \"a\" {}\n-- terragrunt.hcl --\nterraform_version_constraint = \"< 1.4\"\n"}.plan()
	if got := unseenAndWarned(result); result.EngineVersion != "1.3.10" || !slices.Equal(got, list("newer-release")) {
		t.Errorf("got %s, with %q", result.EngineVersion, got)
	}
}

func TestAnEditedScriptOfADataSourceIsUnseen(t *testing.T) {
	running := func(program, script string) string {
		return "data \"external\" \"e\" { program = " + program + " }\n-- bin/a.py --\n" + script + "\n"
	}
	for program, isUnseen := range map[string]bool{
		`["python3", "${path.module}/bin/a.py"]`: true,
		`["bin/a.py"]`:                           true,
		`["curl", "example.com"]`:                false,
	} {
		result := example{before: running(program, "1"), config: running(program, "2")}.plan()
		if len(result.Unseen) > 0 != isUnseen || len(result.Needs) > 0 {
			t.Errorf("%s: unseen %+v, needs %+v", program, result.Unseen, result.Needs)
		}
	}
}

func TestAStateWithoutTypesHidesNoChangeOfType(t *testing.T) {
	const state = `{"format_version": "1.0", "terraform_version": "1.15.5", "values": {"root_module": {"resources": [{
		"address": "terraform_data.a", "mode": "managed", "type": "terraform_data", "name": "a",
		"provider_name": "terraform.io/builtin/terraform", "values": {"id": "1", "input": null, "output": null, "triggers_replace": ["a"]}}]}}}`
	with := func(trigger string) map[string]wire.Content {
		return files(`resource "terraform_data" "a" { triggers_replace = ` + trigger + " }")
	}
	for _, c := range []struct {
		before map[string]wire.Content
		now    string
		want   wire.Action
	}{
		{with(`["a"]`), `toset(["a"])`, wire.Replace},
		{with(`["a"]`), `tolist(["a"])`, wire.Replace},
		{with(`toset(["a"])`), `toset(["a"])`, wire.NoOp},
		{with(`["older"]`), `tolist(["a"])`, wire.NoOp},
		{nil, `toset(["a"])`, wire.NoOp},
	} {
		result := pipeline.Run(&wire.Request{Before: c.before, Files: with(c.now), State: []byte(state)}, new(pipeline.Cache))
		isAssumed := slices.ContainsFunc(result.Assumptions, func(a wire.Assumption) bool { return a.Kind == wire.AssumedNotStored })
		if got := result.Changes[0].Action; got != c.want || isAssumed != (c.before == nil) {
			t.Errorf("from %s to %s: got %s, with the assumptions %+v", c.before, c.now, got, result.Assumptions)
		}
	}
}

func TestAnEditedEncryptionBlockIsUnseen(t *testing.T) {
	const plain = "resource \"terraform_data\" \"a\" {}\n"
	encrypted := func(name, passphrase string) string {
		return plain + "terraform {\nencryption {\nkey_provider \"pbkdf2\" \"" + name + "\" { passphrase = \"" + passphrase + "\" }\n}\n}"
	}
	differs := list("The encryption block differs, so the existing state may not be readable.")
	for name, c := range map[string]struct {
		before, now string
		want        []string
	}{
		"added":          {plain, encrypted("k", "a"), differs},
		"removed":        {encrypted("k", "a"), plain, differs},
		"new passphrase": {encrypted("k", "a"), encrypted("k", "b"), differs},
		"renamed":        {encrypted("k", "a"), encrypted("main", "a"), differs},
		"the same":       {encrypted("k", "a"), encrypted("k", "a"), nil},
	} {
		result := example{before: c.before, config: c.now, options: wire.Options{Engine: wire.OpenTofu}}.plan()
		if got := unseenAndWarned(result); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAValueThatTheBackendOrEncryptionReadsIsCompared(t *testing.T) {
	side := func(block, env, size string) string {
		return "resource \"terraform_data\" \"a\" {}\nvariable \"env\" { default = \"" + env + "\" }\n" +
			"locals { all = { env = var.env, size = " + size + " } }\nterraform {\n" + block + "\n}"
	}
	for _, block := range []string{
		`backend "s3" { key = "${var.env}/state" }`, `backend "s3" { key = local.all.env }`,
		"encryption {\nkey_provider \"pbkdf2\" \"k\" { passphrase = var.env }\n}",
	} {
		for env, want := range map[string]int{"dev": 0, "prod": 1} {
			result := example{before: side(block, "dev", "1"), config: side(block, env, "2"), options: wire.Options{Engine: wire.OpenTofu}}.plan()
			if got := unseenAndWarned(result); len(got) != want {
				t.Errorf("%s, from dev to %s: got %q, want %d", block, env, got, want)
			}
		}
	}
}

func TestANewSourceLeavesACachedStateBehind(t *testing.T) {
	side := func(folder, settings string) string {
		return "-- terragrunt.hcl --\nterraform { source = \"./" + folder + "\" }\n-- " + folder + "/main.tf --\nresource \"terraform_data\" \"a\" {}\n" + settings
	}
	const backend = "terraform {\nbackend \"s3\" {}\n}"
	run(t, []example{
		{name: "no backend", before: side("old", ""), config: side("new", ""), problems: list("terragrunt-backend")},
		{name: "a backend", before: side("old", backend), config: side("new", backend)},
		{name: "the same source", before: side("old", ""), config: side("old", "")},
	})
}
