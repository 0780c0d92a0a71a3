package analysis_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/wire"
)

const pair = `
resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
`

func run(options wire.Options) *analysis.Analysis {
	files := map[string]wire.Content{"main.tf": []byte(pair)}
	a, _ := new(analysis.Cache).Plan(&wire.Request{Files: files, Before: files, Options: options}, nil, false)
	return a
}

func TestTargetedDestroyHasOnlyItsTargets(t *testing.T) {
	a := run(wire.Options{Destroy: true, Targets: []string{"terraform_data.a"}})
	testplan.Expect(t, testplan.Actions(a.Plan), "delete terraform_data.a")
	testplan.Expect(t, testplan.Addresses(a.Applied().Objects), "terraform_data.b")
}

func TestReplanLeavesTheRequestAlone(t *testing.T) {
	a := run(wire.Options{})
	spent, budget := a.Inputs.Budget.Spent(), limit.NewBudget(wire.Limits{})
	edited := a.Replan(analysis.Variant{
		Edits: map[string][]byte{"main.tf": []byte(`resource "terraform_data" "a" { input = file("absent.txt") }`)},
		Prior: a.Stage.Prior, Budget: budget,
	})
	testplan.Expect(t, testplan.Actions(edited.Plan), "update terraform_data.a", "delete terraform_data.b")
	if a.Inputs.Budget.Spent() != spent || budget.Spent() == 0 {
		t.Error("the variant was not paid from its own budget")
	}
	if len(a.Inputs.Needs()) != 0 || len(edited.Inputs.Needs()) != 1 {
		t.Errorf("the request needs %v, and the variant %v", a.Inputs.Needs(), edited.Inputs.Needs())
	}
}

func TestChargeFailsACopy(t *testing.T) {
	a := run(wire.Options{})
	if same, ok := a.Charge(1); !ok || same != a {
		t.Fatal("a small charge failed")
	}
	failed, ok := a.Charge(a.Inputs.Budget.TotalFuel.Max)
	if ok || failed.Outcome != wire.OutcomeError || a.Outcome != wire.OutcomeOK {
		t.Errorf("the copy's outcome is %s, and the original's %s", failed.Outcome, a.Outcome)
	}
	testplan.Expect(t, testplan.IDs(failed.Diagnostics), "limit-total-steps")
	testplan.Expect(t, testplan.IDs(a.Diagnostics))
}
