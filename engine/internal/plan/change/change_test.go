package change_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestWithLeftOutDerivesANewPlan(t *testing.T) {
	draft := change.NewDraft(change.Input{})
	created := &change.Change{Addr: testplan.Instance(t, "acme_box.a"), Action: wire.Create}
	read := &change.Change{Addr: testplan.Instance(t, "data.acme_box.b"), Action: wire.Read, WaitsOn: created}
	draft.Add(created)
	draft.Add(read)
	plan := draft.Finish()

	marked := plan.WithLeftOut([]*change.Change{created})
	if created.NotApplied || plan.Current(created.Addr) != created {
		t.Error("the original plan was modified")
	}
	if c := marked.Current(created.Addr); !c.NotApplied || marked.Current(read.Addr).WaitsOn != c || !slices.Contains(marked.Changes, c) {
		t.Error("the derived plan does not use its marked change throughout")
	}
	kept := marked.WithoutUnapplied()
	testplan.Expect(t, testplan.Actions(kept), "read data.acme_box.b")
	if kept.Current(created.Addr) != nil || marked.Current(created.Addr) == nil {
		t.Error("the change should be gone from the last plan alone")
	}
}

func TestDeposedObjectsFollowTheCurrentOne(t *testing.T) {
	draft, a := change.NewDraft(change.Input{}), testplan.Instance(t, "acme_box.a")
	draft.Add(&change.Change{Addr: testplan.Instance(t, "acme_box.b"), Action: wire.Create})
	draft.Add(&change.Change{Addr: a, Action: wire.Update})
	draft.Add(&change.Change{Addr: a, Deposed: "01", Action: wire.Delete})
	plan := draft.Finish()
	testplan.Expect(t, testplan.Actions(plan), "update acme_box.a", "delete acme_box.a (deposed 01)", "create acme_box.b")
	if plan.Current(a).Deposed != "" {
		t.Error("Current returned a deposed object")
	}
}

func TestReportKeepsAMistakeOnceAndHaltsAtALimit(t *testing.T) {
	draft, rng := change.NewDraft(change.Input{}), hcl.Range{Filename: "main.tf"}
	draft.Report(diag.Errorf("bad", rng, "Bad", "In instance 0."), diag.Errorf("bad", rng, "Bad", "In instance 1."))
	if draft.Halted() {
		t.Error("an ordinary error halted the draft")
	}
	draft.Report(limit.NewBudget(wire.Limits{}).Instances.Diagnostic(rng))
	testplan.Expect(t, testplan.IDs(draft.Diagnostics), "bad", "limit-instances")
	if !draft.Halted() {
		t.Error("a limit did not halt the draft")
	}
}
