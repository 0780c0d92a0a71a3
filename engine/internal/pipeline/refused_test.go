package pipeline_test

import (
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func TestAReleaseThatTheConfigurationRefuses(t *testing.T) {
	const config = `terraform { required_version = ">= 1.6" }`
	run(t, []example{
		{name: "refused", config: config, options: wire.Options{EngineVersion: "1.5.7"}, problems: list("version-not-allowed")},
		{name: "allowed", config: config, options: wire.Options{EngineVersion: "1.6.0"}},
		{name: "a release that does not exist", config: `terraform { required_version = ">= 15.0" }`, problems: list("version-not-allowed")},
		{
			name: "a module that contradicts the root", problems: list("version-not-allowed"),
			config: config + "\nmodule \"m\" { source = \"./m\" }\n-- m/main.tf --\n" + `terraform { required_version = "~> 1.5.0" }`,
		},
		{name: "one release with a high patch", config: `terraform { required_version = "1.14.12" }`},
		{name: "between two bounds", config: `terraform { required_version = "> 1.12.0, != 1.12.1, < 1.13" }`},
		{name: "only an upper bound", config: `terraform { required_version = "< 2" }`},
	})
}

func TestAFeatureThatTheReleaseLacks(t *testing.T) {
	const (
		removed = "removed { from = module.a }\nremoved { from = module.b }\n"
		moved   = "moved {\nfrom = module.a\nto = module.b\n}\n"
		forget  = "removed {\nfrom = module.a\nlifecycle { destroy = false }\n}\n"
		regions = "provider \"demo\" {\nalias = \"a\"\nfor_each = toset([\"x\"])\n}\n"
		secret  = "variable \"a\" {\nephemeral = true\ndefault = 1\n}\n"
	)
	release := func(engine wire.Engine, version string) wire.Options {
		return wire.Options{Engine: engine, EngineVersion: version}
	}
	run(t, []example{
		{name: "removed, said once", config: removed, options: release(wire.Terraform, "1.5.7"), problems: list("newer-release"), says: list("A removed block needs Terraform 1.7.0")},
		{name: "removed, in its first release", config: removed, options: release(wire.Terraform, "1.7.0")},
		{name: "by required_version", config: removed + `terraform { required_version = "~> 1.5.0" }`, problems: list("newer-release")},
		{name: "a constraint that allows newer releases", config: removed + `terraform { required_version = "~> 1.5" }`},
		{name: "only in the previous configuration", config: "locals {}", before: removed, options: release(wire.Terraform, "1.5.7")},
		{name: "moved", config: moved, options: release(wire.Terraform, "0.13.7"), problems: list("newer-release")},
		{name: "moved, which OpenTofu always had", config: moved, options: release(wire.OpenTofu, "1.6.0")},
		{name: "removed with lifecycle in Terraform", config: forget, options: release(wire.Terraform, "1.7.0")},
		{name: "removed with lifecycle in OpenTofu", config: forget, options: release(wire.OpenTofu, "1.9.1"), problems: list("newer-release"), says: list("needs OpenTofu 1.10.0")},
		{name: "a provider's for_each", config: regions, options: release(wire.OpenTofu, "1.8.0"), problems: list("newer-release"), says: list("needs OpenTofu 1.9.0")},
		{name: "terraform_data", config: `resource "terraform_data" "a" { count = 0 }`, options: release(wire.Terraform, "1.3.9"), problems: list("newer-release"), says: list("needs Terraform 1.4.0")},
		{name: "ephemeral in Terraform", config: secret, options: release(wire.Terraform, "1.10.0")},
		{name: "ephemeral in OpenTofu", config: secret, options: release(wire.OpenTofu, "1.10.0"), problems: list("newer-release")},
	})
}

func TestALockFileThatTheConstraintsRuleOut(t *testing.T) {
	asking := func(constraint string) string {
		return "-- main.tf --\nterraform {\nrequired_providers {\ndemo = { source = \"acme/demo\", version = \"" + constraint + "\" }\n}\n}\n" +
			"-- .terraform.lock.hcl --\nprovider \"example.com/other/thing\" { version = \"9.0.0\" }\nprovider \"acme/demo\" { version = \"1.2.0\" }\n"
	}
	run(t, []example{
		{name: "ruled out", config: asking("~> 1.3"), problems: list("lock-outdated"), says: list("acme/demo 1.2.0")},
		{name: "allowed", config: asking("~> 1.1")},
		{name: "only in the previous configuration", config: asking("~> 1.1"), before: asking("~> 1.3")},
	})
}

func TestARequiredVariableWithNoValue(t *testing.T) {
	const old, added = `variable "old" {}` + "\n", `variable "new" {}` + "\n"
	for name, c := range map[string]struct {
		example
		want string
	}{
		"that nothing reads":               {example{config: added}, "no-value new;"},
		"that has a value":                 {example{config: added, options: wire.Options{VarFlags: []wire.VarFlag{{Var: "new=1"}}}}, ""},
		"whose default is null":            {example{config: `variable "new" { default = null }`}, ""},
		"whose default is taken away":      {example{config: old, before: `variable "old" { default = 1 }`}, "no-value old;"},
		"beside one that was there":        {example{config: old + added, before: old}, "no-value new;unrelated no-value old;"},
		"that another assumption asks for": {example{config: added + `resource "terraform_data" "a" { count = var.new }`}, "count new;"},
	} {
		var got strings.Builder
		for _, a := range c.plan().Assumptions {
			if a.Unrelated {
				got.WriteString("unrelated ")
			}
			got.WriteString(a.Kind + " " + a.Inputs[0].Name + ";")
		}
		if got.String() != c.want {
			t.Errorf("%s: got %q, want %q", name, got.String(), c.want)
		}
	}
}
