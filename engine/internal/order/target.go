package order

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// keepTargets keeps what is targeted or not excluded, with all that it waits for. It returns the changes that this leaves out (rule 27).
func (b *builder) keepTargets() []*change.Change {
	if !b.plan.IsPartial() {
		return nil
	}
	seeds := b.targeted()
	if len(b.plan.Excludes) > 0 {
		seeds = b.notExcluded()
	}
	var leftOut []*change.Change
	kept, applied := b.Upstream(seeds), map[*change.Change]bool{}
	for id, n := range b.nodes {
		if kept[id] && n.change != nil {
			applied[n.change] = true
		}
	}
	for id := range b.nodes {
		if kept[id] {
			continue
		}
		if c := b.nodes[id].change; b.isStep(id) && !applied[c] {
			leftOut, applied[c] = append(leftOut, c), true
		}
		b.Waits[id], b.nodes[id].op, b.nodes[id].name = nil, "", ""
	}
	return leftOut
}

// targeted lists the steps, resources and missing modules that -target names.
func (b *builder) targeted() []int {
	var seeds []int
	for id, n := range b.nodes {
		if static := b.static(id); n.change != nil && b.plan.TargetsInstance(n.change.Addr) ||
			static != nil && static.Kind == refgraph.Resource && b.plan.TargetsResource(static.Addr) ||
			b.isOpaque(id) && b.plan.TargetsResource(static.Module.Path.AnyResource()) {
			seeds = append(seeds, id)
		}
	}
	return seeds
}

// notExcluded lists the steps, resources and missing modules that -exclude does not name, and that wait for none that it does.
func (b *builder) notExcluded() []int {
	var named, partlyNamed, candidates []int
	for id, n := range b.nodes {
		var some, all bool
		switch static := b.static(id); {
		case n.change != nil:
			all = b.plan.ExcludesInstance(n.change.Addr)
		case static != nil && static.Kind == refgraph.Resource:
			some, all = b.plan.ExcludesResource(static.Addr)
		case b.isOpaque(id):
			some, all = b.plan.ExcludesResource(static.Module.Path.AnyResource())
		default:
			continue
		}
		if all {
			named = append(named, id)
			continue
		}
		if candidates = append(candidates, id); some {
			partlyNamed = append(partlyNamed, id)
		}
	}
	dependents := b.Dependents()
	excluded := dependents(named...)
	// Excluding one instance excludes all that waits for its resource, except the resource's other instances.
	for _, resource := range partlyNamed {
		if b.plan.Budget.SpendOutside(int64(b.Len()/nodesPerFuel)) != nil {
			break
		}
		for id, waits := range dependents(resource) {
			if c := b.nodes[id].change; waits && (c == nil || c.Node != b.static(resource)) {
				excluded[id] = true
			}
		}
	}
	return slices.DeleteFunc(candidates, func(id int) bool { return excluded[id] })
}

// nodesPerFuel is how many nodes a search of the graph visits for one unit of fuel.
const nodesPerFuel = 8
