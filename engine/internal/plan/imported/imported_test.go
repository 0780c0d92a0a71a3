package imported_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/internal/input/planfile"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/imported"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/wire"
)

// withPlan returns the input for a configuration and an imported plan that creates some instances.
func withPlan(t *testing.T, text string, created ...string) change.Input {
	t.Helper()
	in := testplan.Input(t, text)
	in.ImportedPlan = &planfile.Plan{}
	for _, address := range created {
		in.ImportedPlan.Changes = append(in.ImportedPlan.Changes,
			&planfile.Change{Addr: testplan.Instance(t, address), Action: wire.Create, After: value.Object(nil)})
	}
	return in
}

func TestImportedActionWins(t *testing.T) {
	const text = `resource "terraform_data" "a" {}`
	in := withPlan(t, text, "terraform_data.a")
	in.Prior = testplan.Edit(t, text, text).Prior
	decided := in.ImportedPlan.Changes[0]
	decided.Action, decided.Reason = wire.ReplaceCreateFirst, "replace_because_tainted"
	if c := imported.Plan(in).Changes[0]; c.Action != wire.ReplaceCreateFirst || !c.CreateFirst || c.Causes[0].Kind != "tainted" {
		t.Errorf("got %s, create first %v, causes %v", c.Action, c.CreateFirst, c.Causes)
	}
}

func TestUnknownKeysComeFromThePlan(t *testing.T) {
	plan := imported.Plan(withPlan(t, `
variable "names" {}
resource "terraform_data" "a" {
  for_each = var.names
  input    = each.key
}`, `terraform_data.a["x"]`))
	testplan.Expect(t, testplan.Actions(plan), `create terraform_data.a["x"]`)
	testplan.Expect(t, []string{plan.Changes[0].Args.Get("input").Str()}, "x")
	testplan.Expect(t, testplan.Assumptions(plan))
	testplan.Expect(t, testplan.IDs(plan.Diagnostics))
}

func TestMismatchIsAWarning(t *testing.T) {
	const a, b = "resource \"terraform_data\" \"a\" {}\n", "resource \"terraform_data\" \"b\" {}\n"
	for name, in := range map[string]change.Input{
		"only in the plan":          withPlan(t, a, "terraform_data.a", "terraform_data.b"),
		"only in the configuration": withPlan(t, a+b, "terraform_data.a"),
	} {
		t.Run(name, func(t *testing.T) {
			plan := imported.Plan(in)
			testplan.Expect(t, testplan.IDs(plan.Diagnostics), "plan-mismatch")
			if plan.Diagnostics.HasErrors() || len(plan.Changes) != len(in.ImportedPlan.Changes) {
				t.Errorf("got %q with %v", testplan.Actions(plan), plan.Diagnostics)
			}
		})
	}
}

func TestErrorsStayOnlyIfThePlanFailed(t *testing.T) {
	for _, errored := range []bool{false, true} {
		in := withPlan(t, `resource "terraform_data" "a" { input = 1 + "x" }`, "terraform_data.a")
		in.ImportedPlan.Errored = errored
		if diags := imported.Plan(in).Diagnostics; len(diags) != 1 || diags.HasErrors() != errored {
			t.Errorf("with errored = %v, got %v", errored, diags)
		}
	}
}

func TestOutlineIsNotEvaluated(t *testing.T) {
	in := withPlan(t, `resource "terraform_data" "a" { input = 1 }`, "terraform_data.a")
	in.ImportedPlan.Outline = in.Config
	plan := imported.Plan(in)
	testplan.Expect(t, testplan.Assumptions(plan), "plan-outline")
	if plan.Changes[0].Args != nil {
		t.Error("the outline's arguments were evaluated")
	}
}
