package change

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// settleFlags gives each object that an apply writes the create_before_destroy flag that the apply stores.
//
// Apply spreads the flag again, over its own graph (docs/reference/ordering.md, rule 22). There only a writer passes it on,
// so a dependent with no instances or no change does not, and a literal key leads to one instance.
func (p *planner) settleFlags() {
	type instances struct {
		node *refgraph.Node
		key  addr.Key
	}
	g := p.Graph
	writers, flagged := map[instances]bool{}, map[instances]bool{}
	passes := make([]bool, len(g.Nodes))
	setsFlag := func(c *Change) bool {
		return c.Node.Resource.CreateBeforeDestroy != nil || c.Action == wire.ReplaceCreateFirst
	}
	for _, c := range p.Changes {
		if p.settled[c.Addr] != nil && c.HasApplyNode() {
			writers[instances{c.Node, c.Addr.Key}] = true
			passes[c.Node.ID] = passes[c.Node.ID] || setsFlag(c)
		}
	}
	for i := len(g.Order) - 1; i >= 0; i-- {
		for _, arc := range g.Waits[g.Order[i].ID] {
			if edge := arc.Label; passes[edge.After.ID] && !edge.PlanOnly {
				named := instances{edge.Before, edge.Key}
				if !writers[named] {
					named.key = addr.Key{}
				}
				passes[arc.On], flagged[named] = true, true
			}
		}
	}
	for _, c := range p.Changes {
		if object := p.settled[c.Addr]; object != nil && c.Action != wire.NoOp {
			object.CreateFirst = setsFlag(c) || flagged[instances{node: c.Node}] || flagged[instances{c.Node, c.Addr.Key}]
		}
	}
}

// inferFlags flags the orphans that a flagged destroy lists, for a plan that does not show the flags in state.
// They got the flag from that dependent, and without it the plan would have failed with a cycle (rules 21 and 28).
func (p *planner) inferFlags() {
	listed, visited := map[addr.Resource]bool{}, map[*refgraph.Deps]struct{}{}
	for _, c := range p.Changes {
		if c.Destroys() && c.CreateFirst {
			refgraph.Fold(c.Deps, visited, func(set *refgraph.Deps) struct{} {
				for _, member := range set.Members {
					listed[member] = true
				}
				return struct{}{}
			})
		}
	}
	for _, c := range p.Changes {
		if c.Action == wire.Delete && listed[c.Node.Addr] {
			c.CreateFirst = true
		}
	}
}
