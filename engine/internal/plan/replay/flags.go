package replay

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// storeCreateFirst sets on each written object the create_before_destroy flag that the apply stores in state.
//
// The apply spreads the flag to dependencies again, over its own graph (docs/reference/ordering.md, rule 22). That differs
// from the plan in two ways: a resource passes its flag on only if one of its instances is in the apply graph,
// and a reference with a literal key, such as a.b[0], flags only that instance.
func storeCreateFirst(plan *change.Plan, written map[addr.Instance]*change.Object) {
	type instances struct {
		node *refgraph.Node
		key  addr.Key
	}
	g := plan.Graph
	inApply, flagged := map[instances]bool{}, map[instances]bool{}
	passes := make([]bool, len(g.Nodes))
	setsFlag := func(c *change.Change) bool {
		return c.Node.Resource.CreateBeforeDestroy != nil || c.Action == wire.ReplaceCreateFirst
	}
	for _, c := range plan.Changes {
		if written[c.Addr] != nil && c.HasApplyNode() {
			inApply[instances{c.Node, c.Addr.Key}] = true
			passes[c.Node.ID] = passes[c.Node.ID] || setsFlag(c)
		}
	}
	for i := len(g.Order) - 1; i >= 0; i-- {
		for _, arc := range g.Waits[g.Order[i].ID] {
			if edge := arc.Label; passes[edge.After.ID] && !edge.PlanOnly {
				named := instances{edge.Before, edge.Key}
				if !inApply[named] {
					named.key = addr.Key{}
				}
				passes[arc.On], flagged[named] = true, true
			}
		}
	}
	for _, c := range plan.Changes {
		if object := written[c.Addr]; object != nil && c.Action != wire.NoOp {
			object.CreateFirst = setsFlag(c) || flagged[instances{node: c.Node}] || flagged[instances{c.Node, c.Addr.Key}]
		}
	}
}
