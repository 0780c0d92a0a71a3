package offline_test

import (
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/wire"
)

const chain = `
resource "terraform_data" "a" { triggers_replace = 1 }
resource "terraform_data" "b" { input = terraform_data.a.id }
`

// editChain returns the input for chain with one piece of text replaced.
func editChain(t *testing.T, old, replacement string) change.Input {
	t.Helper()
	return testplan.Edit(t, chain, strings.Replace(chain, old, replacement, 1))
}

func TestActions(t *testing.T) {
	const setting = "triggers_replace = 1"
	for name, test := range map[string]struct {
		old, replacement string
		a, b             wire.Action
	}{
		"no edit":                      {"", "", wire.NoOp, wire.NoOp},
		"an update keeps the id":       {setting, "\n" + setting + "\ninput = 1\n", wire.Update, wire.NoOp},
		"a replacement changes the id": {"= 1", "= 2", wire.Replace, wire.Update},
		"create_before_destroy":        {setting, "\ntriggers_replace = 2\nlifecycle { create_before_destroy = true }\n", wire.ReplaceCreateFirst, wire.Update},
		"ignore_changes":               {setting, "\ntriggers_replace = 2\nlifecycle { ignore_changes = [triggers_replace] }\n", wire.NoOp, wire.NoOp},
	} {
		t.Run(name, func(t *testing.T) {
			plan := offline.Plan(editChain(t, test.old, test.replacement))
			testplan.Expect(t, testplan.Actions(plan), string(test.a)+" terraform_data.a", string(test.b)+" terraform_data.b")
			testplan.Expect(t, testplan.IDs(plan.Diagnostics))
		})
	}
}

func TestOrphansAreDeletedUnlessRemovedKeepsThem(t *testing.T) {
	plan := offline.Plan(testplan.Edit(t, chain, `
removed {
  from = terraform_data.a
  lifecycle { destroy = false }
}`))
	testplan.Expect(t, testplan.Actions(plan), "forget terraform_data.a", "delete terraform_data.b")
	if deps := plan.Changes[1].Deps.All(); len(deps) != 1 || deps[0].String() != "terraform_data.a" {
		t.Errorf("the orphan depends on %v, want its stored dependency", deps)
	}
}

func TestRefreshOnlyChangesNothing(t *testing.T) {
	in := testplan.Edit(t, chain, `
resource "terraform_data" "a" { triggers_replace = 2 }
resource "terraform_data" "new" {}`)
	in.RefreshOnly = true
	testplan.Expect(t, testplan.Actions(offline.Plan(in)), "no-op terraform_data.a", "no-op terraform_data.b")
}

func TestDestroyDeletesOnlyWhatExists(t *testing.T) {
	in := testplan.Edit(t, chain, `
resource "terraform_data" "a" {
  triggers_replace = 1
  lifecycle { prevent_destroy = true }
}
resource "terraform_data" "new" {}`)
	in.Destroy = true
	plan := offline.Plan(in)
	testplan.Expect(t, testplan.Actions(plan), "delete terraform_data.a", "delete terraform_data.b")
	testplan.Expect(t, testplan.IDs(plan.Protected()), "prevent-destroy")
}

func TestReplaceOption(t *testing.T) {
	in := editChain(t, "", "")
	in.Replace = testplan.Targets(t, "terraform_data.b", "terraform_data.misspelt")
	plan := offline.Plan(in)
	testplan.Expect(t, testplan.Actions(plan), "no-op terraform_data.a", "replace terraform_data.b")
	testplan.Expect(t, testplan.IDs(plan.Diagnostics), "option-unmatched")
}

func TestSourceOfMoveMustNotBeDeclared(t *testing.T) {
	plan := offline.Plan(testplan.Input(t, chain+"moved {\nfrom = terraform_data.a\nto = terraform_data.b\n}"))
	testplan.Expect(t, testplan.IDs(plan.Diagnostics), "moved-still-declared")
}
