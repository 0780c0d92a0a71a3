package assume_test

import (
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestModuleInstancesShareOneAssumptionThatNamesItsInput(t *testing.T) {
	plan := offline.Plan(testplan.Input(t, `
variable "n" {}
module "m" {
  source = "./m"
  count  = 2
  n      = var.n
}
-- m/main.tf --
variable "n" {}
resource "terraform_data" "a" { count = var.n }
`))
	testplan.Expect(t, testplan.Assumptions(plan), wire.AssumedCount)
	a := plan.Assumptions[0]
	testplan.Expect(t, a.Addresses, "module.m[0].terraform_data.a", "module.m[1].terraform_data.a")
	if !slices.Equal(a.Inputs, []wire.Input{{Kind: "variable", Name: "n"}}) {
		t.Errorf("it is settled by %v", a.Inputs)
	}
}

func TestCountKnownAfterApplyIsAnErrorAndNoAssumption(t *testing.T) {
	plan := offline.Plan(testplan.Input(t, `
resource "terraform_data" "a" {}
resource "terraform_data" "b" { count = length(terraform_data.a.id) }
`))
	testplan.Expect(t, testplan.IDs(plan.Diagnostics), "unknown-expansion")
	testplan.Expect(t, testplan.Assumptions(plan))
}
