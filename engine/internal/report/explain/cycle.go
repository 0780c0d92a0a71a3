package explain

import (
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// cycleView draws a cycle, with a node for each hop.
func (o *order) cycleView(cycle wire.Cycle, details bool) *wire.View {
	view := &wire.View{Nodes: []wire.ViewNode{}, Groups: []wire.ViewGroup{}, Links: []wire.Link{}}
	for i, hop := range cycle.Hops {
		node := wire.ViewNode{ID: hop.Before, Label: hop.Before, Counts: map[wire.Op]int{}, Wave: i, Fails: true}
		at, isStep := o.byID[hop.Before]
		if isStep = isStep && at < len(o.graph.Steps); isStep {
			node.Op, node.Label, node.Counts[o.steps[at].Op] = o.steps[at].Op, o.steps[at].Address, 1
		}
		if details {
			node.Subject, node.Addresses = node.ID, slices.Compact(o.enclosing(node.Label))
			if isStep {
				node.Steps = []string{node.ID}
			}
		}
		view.Nodes = append(view.Nodes, node)
		view.Links = append(view.Links, wire.Link{
			Before: hop.Before, After: hop.After, Reasons: append([]wire.Reason{hop.Reason}, hop.Via...), Hazard: details,
		})
	}
	return view
}

// cycleThrough returns a cycle of the result that every subject is on, as a chain of links, or nil.
// It reads Result.Cycles, because the graph has no cycles: an edge of each was removed to order the other steps.
func (o *order) cycleThrough(subjects ...subject) []wire.Link {
	if len(o.Result.Cycles) == 0 {
		return nil
	}
	names := make([]map[string]bool, len(subjects))
	for i, s := range subjects {
		names[i] = o.namesOf(s)
	}
	for _, cycle := range o.Result.Cycles {
		misses := func(names map[string]bool) bool {
			return !slices.ContainsFunc(cycle.Addresses, func(address string) bool { return names[address] })
		}
		if slices.ContainsFunc(names, misses) || o.isRefresh() && cycle.Graph != wire.CycleInPlan {
			continue
		}
		var chain []wire.Link
		for i, hop := range cycle.Hops {
			chain = append(chain, newLink(hop.Before, hop.After, []*wire.Edge{&cycle.Hops[i]}, 1))
		}
		return chain
	}
	return nil
}

// namesOf returns the instances and resources that a subject stands for, as a cycle names them.
func (o *order) namesOf(s subject) map[string]bool {
	names := map[string]bool{}
	for _, i := range s.changes {
		address := o.Result.Changes[i].Address
		names[address] = true
		if instance, ok := o.instanceAt(address); ok {
			names[instance.Resource().String()] = true
		}
	}
	return names
}
