// Package targeting works out which nodes and instances -target or -exclude leaves in a plan (docs/reference/ordering.md, rule 27).
//
// Package order narrows the apply graph again, which may leave out some of the planned changes.
package targeting

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// Selection is the part of a reference graph that is planned.
type Selection struct {
	mode change.Mode
	// kept marks the nodes that are targeted, or that a target depends on. It is nil when the whole graph is planned.
	kept []bool
}

// Select applies a mode's targets to a graph. An orphan is selected if one of its objects is targeted.
func Select(g *refgraph.Graph, mode change.Mode, objects *change.Inventory) *Selection {
	if len(mode.Excludes) > 0 {
		return &Selection{mode: mode, kept: g.Upstream(notExcluded(g, mode, objects))}
	}
	if len(mode.Targets) == 0 {
		return &Selection{}
	}
	targeted := func(o *change.Object) bool { return mode.TargetsInstance(o.Addr) }
	var seeds []int
	for _, node := range g.Nodes {
		if node.Kind == refgraph.Resource && mode.TargetsResource(node.Addr) ||
			node.Kind == refgraph.Orphan && slices.ContainsFunc(objects.Of(node.Addr), targeted) ||
			node.Kind == refgraph.Opaque && mode.TargetsPartOf(node.Module.Path) {
			seeds = append(seeds, node.ID)
		}
	}
	return &Selection{mode: mode, kept: g.Upstream(seeds)}
}

// notExcluded lists the resources that are neither wholly excluded, nor wait for one that has any instance excluded.
func notExcluded(g *refgraph.Graph, mode change.Mode, objects *change.Inventory) []int {
	var touched, candidates []int
	for _, node := range g.Nodes {
		var some, all bool
		switch node.Kind {
		case refgraph.Resource:
			some, all = mode.ExcludesResource(node.Addr)
		case refgraph.Opaque:
			some, all = mode.ExcludesResource(node.Module.Path.AnyResource())
		case refgraph.Orphan:
			// HasInstance leaves out its objects one by one.
			some = slices.ContainsFunc(objects.Of(node.Addr), func(o *change.Object) bool { return mode.ExcludesInstance(o.Addr) })
		default:
			continue
		}
		if some {
			touched = append(touched, node.ID)
		}
		if !all {
			candidates = append(candidates, node.ID)
		}
	}
	dependent := g.Dependents()(touched...)
	return slices.DeleteFunc(candidates, func(id int) bool { return dependent[id] })
}

// HasNode reports whether a node is evaluated.
func (s *Selection) HasNode(node *refgraph.Node) bool { return s.kept == nil || s.kept[node.ID] }

// HasInstance reports whether an instance of a selected resource is planned.
// Of a resource that a target names, only the targeted instances are. Of one that a target depends on, all are.
func (s *Selection) HasInstance(node *refgraph.Node, instance addr.Instance) bool {
	if len(s.mode.Excludes) > 0 {
		return !s.mode.ExcludesInstance(instance)
	}
	return s.kept == nil || s.mode.TargetsInstance(instance) || node.Kind == refgraph.Resource && !s.mode.TargetsResource(node.Addr)
}

// HasDeposed reports whether the deposed objects at an address are planned. With -target, they are only if they are targeted themselves.
func (s *Selection) HasDeposed(instance addr.Instance) bool {
	return len(s.mode.Targets) == 0 && !s.mode.ExcludesInstance(instance) || s.mode.TargetsInstance(instance)
}

// HasWholeModule reports whether a target depends on the whole module that a node is in.
func (s *Selection) HasWholeModule(node *refgraph.Node) bool {
	return len(s.mode.Targets) > 0 && node.Module.Close != nil && s.HasNode(node.Module.Close)
}
