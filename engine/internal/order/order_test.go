package order_test

import (
	"fmt"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/wire"
)

func applyOf(before, after string, targets ...string) *order.Apply {
	return analysisOf(before, after, targets...).Apply
}

func analysisOf(before, after string, targets ...string) *analysis.Analysis {
	a, _ := new(analysis.Cache).Plan(&wire.Request{
		Before: map[string]wire.Content{"main.tf": wire.Content(before)}, Files: map[string]wire.Content{"main.tf": wire.Content(after)},
		Options: wire.Options{Targets: targets},
	}, nil, false)
	return a
}

func resource(name, body string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n%s\n}\n", name, body)
}

func steps(apply *order.Apply) string {
	var text string
	for _, node := range apply.Steps() {
		text += fmt.Sprintf("%d %s %s; ", node.Wave, node.Op, node.Addr.Name)
	}
	return text
}

func TestAReplacementIsOrderedAroundItsDependent(t *testing.T) {
	user := resource("user", "input = terraform_data.store.id")
	for lifecycle, want := range map[string]string{
		"": "0 destroy store; 1 create store; 2 update user; ",
		"lifecycle { create_before_destroy = true }": "0 create store; 1 update user; 2 destroy store; ",
	} {
		apply := applyOf(resource("store", "triggers_replace = 1")+user, resource("store", "triggers_replace = 2\n"+lifecycle)+user)
		if got := steps(apply); got != want {
			t.Errorf("with %q the steps are %q, want %q", lifecycle, got, want)
		}
	}
}

func TestManyWaitForManyThroughOneJoin(t *testing.T) {
	apply := applyOf("", resource("a", "count = 50")+resource("b", "count = 50\ninput = terraform_data.a[*].id"))
	if len(apply.Steps()) != 100 || len(apply.Edges) > 101 || len(apply.CriticalPath) != 2 {
		t.Errorf("%d steps, %d edges and %d waves, want 100, about 100 and 2", len(apply.Steps()), len(apply.Edges), len(apply.CriticalPath))
	}
}

func TestATargetKeepsOnlyWhatItWaitsFor(t *testing.T) {
	apply := applyOf("", resource("a", "")+resource("b", "input = terraform_data.a.id")+resource("c", ""), "terraform_data.b")
	if got, want := steps(apply), "0 create a; 1 create b; "; got != want {
		t.Errorf("the steps are %q, want %q", got, want)
	}
}

func TestATargetLeavesOutPlannedInstancesThatItDoesNotReferTo(t *testing.T) {
	plan := analysisOf("", resource("a", "count = 2")+resource("b", "input = terraform_data.a[0].id"), "terraform_data.b").Plan
	leftOut := order.LeftOut(plan)
	if len(leftOut) != 1 || leftOut[0].Addr.String() != "terraform_data.a[1]" || !leftOut[0].NotApplied {
		t.Errorf("%d changes are left out, want only terraform_data.a[1], marked as not applied", len(leftOut))
	}
}

func TestAReversedDependencyBetweenReplacementsIsALoop(t *testing.T) {
	apply := applyOf(
		resource("a", "triggers_replace = 1")+resource("b", "triggers_replace = terraform_data.a.id"),
		resource("a", "triggers_replace = terraform_data.b.id")+resource("b", "triggers_replace = 2"))
	if len(apply.Loops) != 1 {
		t.Fatalf("there are %d loops, want 1", len(apply.Loops))
	}
	hops := apply.Loops[0].Hops
	for i, hop := range hops {
		if next := hops[(i+1)%len(hops)]; hop.After != next.Before {
			t.Errorf("hop %d ends at %s, and the next starts at %s", i, hop.After.ID(), next.Before.ID())
		}
	}
}
