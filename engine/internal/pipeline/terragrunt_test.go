package pipeline_test

import (
	"strings"
	"testing"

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
