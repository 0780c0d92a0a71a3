package pipeline_test

import (
	"fmt"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func requires(entry string) string {
	return fmt.Sprintf("terraform {\nrequired_providers {\n%s\n}\n}\n", entry)
}

func TestAModuleThatGivesNoSourceForAProviderIsWarnedOf(t *testing.T) {
	const call, thing = "module \"m\" { source = \"./m\" }\n-- m/main.tf --\n", "resource \"acme_thing\" \"a\" {}\n"
	acme, created, missing := requires(`acme = { source = "acme/acme" }`), list("create module.m.acme_thing.a"), list("provider-source-missing")
	run(t, []example{
		{name: "only in the root", config: acme + call + thing, changes: created, problems: missing, says: list("means hashicorp/acme")},
		{name: "only a version", config: acme + call + requires(`acme = { version = "1.0" }`) + thing, changes: created, problems: missing},
		{name: "only in the module", config: "provider \"acme\" {}\n" + call + acme + thing, changes: created, problems: missing},
		{name: "in both", config: acme + call + acme + thing, changes: created},
		{name: "the implied source", config: requires(`acme = { source = "hashicorp/acme" }`) + call + thing, changes: created},
	})
}

func TestProviderConstraintsThatNoReleaseMeetsAreWarnedOf(t *testing.T) {
	var examples []example
	for inModule, problems := range map[string][]string{
		"~> 5.0": list("version-not-allowed"), "< 6.0": list("version-not-allowed"), "6.0.1": list("version-not-allowed"), ">= 5.0": nil, "6.2.1": nil,
	} {
		examples = append(examples, example{
			name: inModule, problems: problems,
			config: requires(`aws = { version = "~> 6.1" }`) + "module \"m\" { source = \"./m\" }\n-- m/main.tf --\n" + requires(fmt.Sprintf("aws = { version = %q }", inModule)),
		})
	}
	run(t, examples)
}

func TestSettingsThatTheRealToolsRefuse(t *testing.T) {
	settings := func(body string) string { return "terraform {\n" + body + "\n}\n" }
	const call = `output "o" { value = provider::terraform::encode_expr(1) }`
	tofu := wire.Options{Engine: wire.OpenTofu}
	run(t, []example{
		{name: "backend", config: settings(`backend "s4" {}`), problems: list("unknown-backend"), says: list(`Did you mean "s3"?`)},
		{name: "experiments", config: settings("experiments = [module_variable_optional_attrs]"), problems: list("experiments")},
		{name: "provider version", config: requires(`aws = { version = "latest" }`), problems: list("invalid-version-constraint")},
		{name: "function", config: call, problems: list("provider-not-required")},
		{name: "function of a required provider", config: call + "\n" + requires(`terraform = { source = "terraform.io/builtin/terraform" }`)},
		{name: "lock file", config: "locals {}\n-- .terraform.lock.hcl --\n<<<<<<< HEAD\n", problems: list("lock-invalid")},
		{name: "a pin from before OpenTofu", config: settings(`required_version = "1.5.7"`), options: tofu, problems: list("version-not-allowed")},
		{name: "a bound that OpenTofu meets", config: settings(`required_version = ">= 1.5.7"`), options: tofu},
	})
}

func TestTheBuiltInProvidersTypesAreChecked(t *testing.T) {
	state := func(body string) string { return "data \"terraform_remote_state\" \"a\" {\n" + body + "\n}" }
	run(t, []example{
		{name: "resource", config: `resource "terraform_dat" "a" {}`, changes: list("create terraform_dat.a"), problems: list("unknown-type")},
		{name: "data source", config: `data "terraform_data" "a" {}`, problems: list("unknown-type")},
		{name: "another provider of that name", config: requires(`terraform = { source = "acme/terraform" }`) + `data "terraform_thing" "a" {}`},
		{name: "no backend", config: state(""), problems: list("missing-argument")},
		{name: "misspelt backend", config: state(`backend = "locl"`), problems: list("unknown-backend")},
		{name: "misspelt attribute", config: state(`backend = "s3"`) + "\nlocals { a = data.terraform_remote_state.a.output.a }", problems: list("unknown-attribute")},
		{name: "misspelt argument", config: state("backend = \"s3\"\nconfg = {}"), problems: list("unsupported-argument")},
	})
}
