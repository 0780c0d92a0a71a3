package walk_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/wire"
)

const callsValidatedModule = `
variable "n" { default = 1 }
module "m" {
  source = "./m"
  n      = var.n
}
-- m/main.tf --
variable "n" {}
module "missing" { source = "a/b/c" }
resource "terraform_data" "idle" {
  count = 0
  input = [{ default = 1 }[terraform.workspace], urldecode("a"), range(200)]
}
resource "terraform_data" "optional" {
  count = var.n
  input = count.index == 0 ? 1 : 2
}
`

func TestAModuleIsValidatedAgainOnlyIfTheVerdictOrItsFuelCouldDiffer(t *testing.T) {
	for name, test := range map[string]struct {
		edit     func(*change.Input)
		problems []string
		kept     bool
	}{
		"nothing":           {edit: func(*change.Input) {}, kept: true},
		"more instances":    {edit: withVariable(2), kept: true},
		"no instances":      {edit: withVariable(0)},
		"another workspace": {edit: func(in *change.Input) { in.Workspace = "prod" }, problems: []string{"invalid-index"}},
		"another engine":    {edit: func(in *change.Input) { in.Dialect = dialect.Of(wire.Terraform, "") }, problems: []string{"unknown-function"}},
		"a lower limit": {
			edit:     func(in *change.Input) { in.Budget = limit.NewBudget(wire.Limits{ExpressionSteps: 100}) },
			problems: []string{"limit-expression-steps"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := testplan.Input(t, callsValidatedModule)
			in.Dialect, in.Validated = dialect.Of(wire.OpenTofu, ""), &change.Validated{}
			plan := func(in change.Input) *change.Plan {
				in.Budget = new(in.Budget.Unspent())
				return offline.Plan(in)
			}
			testplan.Expect(t, testplan.IDs(plan(in).Diagnostics))
			first := slices.Collect(maps.Values(*in.Validated))

			test.edit(&in)
			second := plan(in)
			testplan.Expect(t, testplan.IDs(second.Diagnostics), test.problems...)
			if kept := len(first) == 1 && slices.Equal(first, slices.Collect(maps.Values(*in.Validated))); kept != test.kept {
				t.Errorf("the validation was kept: %v", kept)
			}
			// A module with a mistake is never kept, so a third plan reports it too.
			testplan.Expect(t, testplan.IDs(plan(in).Diagnostics), test.problems...)
			in.Validated = nil
			if got, want := second.Budget.Spent(), plan(in).Budget.Spent(); got != want {
				t.Errorf("it spent %d, and %d with nothing kept", got, want)
			}
		})
	}
}

func withVariable(n int64) func(*change.Input) {
	return func(in *change.Input) { in.Variables = map[string]vars.Given{"n": {Value: value.Int(n)}} }
}
