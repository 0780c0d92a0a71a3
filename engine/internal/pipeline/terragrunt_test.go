package pipeline_test

import (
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
