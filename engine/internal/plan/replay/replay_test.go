package replay_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/replay"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
)

const (
	before = `
resource "terraform_data" "a" { triggers_replace = 1 }
resource "terraform_data" "b" { input = terraform_data.a.id }
resource "terraform_data" "gone" {}
`
	after = `
resource "terraform_data" "a" { triggers_replace = 2 }
resource "terraform_data" "b" { input = terraform_data.a.id }
resource "terraform_data" "new" {}
`
)

// planAgain plans the configuration after on top of an applied plan.
func planAgain(t *testing.T, applied *change.Plan) []string {
	t.Helper()
	in := testplan.Input(t, after)
	in.Prior = replay.Plan(applied)
	return testplan.Actions(offline.Plan(in))
}

func TestAppliedPlanLeavesNothingToDo(t *testing.T) {
	plan := offline.Plan(testplan.Edit(t, before, after))
	testplan.Expect(t, planAgain(t, plan), "no-op terraform_data.a", "no-op terraform_data.b", "no-op terraform_data.new")
	testplan.Expect(t, testplan.Addresses(plan.Prior.Objects), "terraform_data.a", "terraform_data.b", "terraform_data.gone")
}

func TestLeftOutChangesRemainToBeDone(t *testing.T) {
	plan := offline.Plan(testplan.Edit(t, before, after))
	// b still holds the id of the object that was replaced.
	testplan.Expect(t, planAgain(t, plan.WithLeftOut(plan.Changes[1:])),
		"no-op terraform_data.a", "update terraform_data.b", "delete terraform_data.gone", "create terraform_data.new")
}

func TestStateSaysWhichObjectsExist(t *testing.T) {
	in := testplan.Input(t, before)
	a := testplan.Instance(t, "terraform_data.a")
	stored := &change.Object{Addr: a, Previous: a, Rest: change.Identity(&a, 0)}
	in.Prior = &change.Prior{FromState: true, Objects: []*change.Object{stored}}
	prior, _ := replay.Configuration(in)
	testplan.Expect(t, testplan.Addresses(prior.Objects), "terraform_data.a")
	if prior.Objects[0].Args == nil || stored.Args != nil {
		t.Error("a copy of the stored object should gain the configuration's arguments")
	}
}

func TestOnlyAnAppliedInstancePassesOnCreateBeforeDestroy(t *testing.T) {
	for count, want := range map[string]bool{"0": false, "1": true} {
		prior, _ := replay.Configuration(testplan.Input(t, `
resource "terraform_data" "a" {}
resource "terraform_data" "b" {
  count      = `+count+`
  depends_on = [terraform_data.a]
  lifecycle { create_before_destroy = true }
}`))
		if got := prior.Objects[0].CreateFirst; got != want {
			t.Errorf("with count = %s, a's stored flag is %v", count, got)
		}
	}
}
