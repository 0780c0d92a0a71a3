package order_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/wire"
)

func create(name string) order.Step {
	return order.Step{Op: wire.OpCreate, Addr: addr.Instance{Block: addr.Block{Type: "t", Name: name}}}
}

func edge(before, after int, text string) order.Edge {
	return order.Edge{Before: before, After: after, Why: order.Worded{{Rule: "reference", Text: text}}}
}

// diamond is a -> join -> b -> c -> d, beside a -> slow -> d. Its nodes are given out of order.
func diamond(slow time.Duration) *order.Graph {
	return order.NewGraph([]order.Node{
		{Join: &order.Join{Label: "local.x"}},
		{Step: create("d")}, {Step: create("c")}, {Step: create("slow"), Weight: slow}, {Step: create("b")}, {Step: create("a")},
	}, []order.Edge{edge(5, 0, "x reads a"), edge(0, 4, "b reads x"), edge(4, 2, "c"), edge(2, 1, "d"), edge(5, 3, "slow"), edge(3, 1, "d")})
}

func TestStepsAreSortedByWaveAndJoinsCountForNothing(t *testing.T) {
	g := diamond(0).Wire()
	var ids []string
	var waves []int
	for _, step := range g.Steps {
		ids, waves = append(ids, step.ID), append(waves, step.Wave)
	}
	if want := []string{"create t.a", "create t.slow", "create t.b", "create t.c", "create t.d"}; !slices.Equal(ids, want) {
		t.Errorf("the steps are %q, want %q", ids, want)
	}
	if want := []int{0, 1, 1, 2, 3}; !slices.Equal(waves, want) {
		t.Errorf("the waves are %v, want %v", waves, want)
	}
	if first := g.Edges[0]; first.Before != "create t.a" || first.After != "join local.x" {
		t.Errorf("the first edge is from %q to %q", first.Before, first.After)
	}
}

func TestTheCriticalPathFollowsWeightsAndThenCountsSteps(t *testing.T) {
	for weight, want := range map[time.Duration][]string{
		0:           {"create t.a", "create t.b", "create t.c", "create t.d"},
		time.Minute: {"create t.a", "create t.slow", "create t.d"},
	} {
		if diff := cmp.Diff(want, diamond(weight).Wire().CriticalPath); diff != "" {
			t.Errorf("with a step of %v (-want +got):\n%s", weight, diff)
		}
	}
}

func TestPathsRunThroughJoins(t *testing.T) {
	g := diamond(0)
	if !g.Precedes(create("a"), create("c")) || g.Precedes(create("c"), create("a")) || g.Ordered(create("slow"), create("c")) {
		t.Error("want a before c, and slow in no order with c")
	}
	hop, _ := g.Path(create("a"), create("b"))
	if got := hop.Wire(); got.Reason.Text != "b reads x" || len(got.Via) != 1 || got.Via[0].Text != "x reads a" {
		t.Errorf("the path from a to b is %+v", got)
	}
}
