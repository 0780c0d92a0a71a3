package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Plan JSON has no expressions, so its unknown values have no provenance. This file makes do with the references that it lists.

// outlined reports whether the only configuration is that of plan JSON.
func (s *search) outlined() bool { return s.Plan.IsOutline() }

// hidesOrder reports whether an object may wait for more than the order shows, because plan JSON leaves out local values.
func (s *search) hidesOrder(c *change.Change) bool {
	if !s.Plan.HidesLocals() || c.Node.ID < 0 {
		return false
	}
	if s.usesLocals == nil {
		g := s.Plan.Graph
		s.usesLocals = make([]bool, len(g.Nodes))
		for _, node := range g.Order {
			uses := s.Plan.UsesHiddenLocal(node)
			for _, arc := range g.Waits[node.ID] {
				uses = uses || s.usesLocals[arc.On]
			}
			s.usesLocals[node.ID] = uses
		}
	}
	return s.usesLocals[c.Node.ID]
}

// referredBy returns the instances that an argument refers to, through variables and outputs.
// Where a reference has no literal key, it is taken to name the only instance, or the one with the object's own key.
func (s *search) referredBy(c *change.Change, path string) []*change.Change {
	if !s.outlined() || c.Node.ID < 0 {
		return nil
	}
	var edges []*refgraph.Edge
	follow := func(node *refgraph.Node) {
		for _, arc := range s.Plan.Graph.Waits[node.ID] {
			if edge := arc.Label; edge.Rule == refgraph.Reference && (node != c.Node || edge.Argument == topOf(path)) && len(edges) < maxSources {
				edges = append(edges, edge)
			}
		}
	}
	follow(c.Node)
	var found []*change.Change
	for i := 0; i < len(edges); i++ {
		before := edges[i].Before
		if before.Kind != refgraph.Resource {
			follow(before)
		} else if one := s.instanceFor(c, edges[i]); one != nil {
			found = append(found, one)
		}
	}
	return found
}

func (s *search) instanceFor(c *change.Change, edge *refgraph.Edge) *change.Change {
	all := s.byNode[edge.Before]
	if len(all) == 0 {
		return nil
	}
	address := addr.Instance{Module: all[0].Addr.Module, Block: all[0].Addr.Block, Key: edge.Key}
	if edge.Before.Module == c.Node.Module {
		address.Module = c.Addr.Module
	} else if address.Module != all[len(all)-1].Addr.Module {
		return nil
	}
	if one := s.Plan.Current(address); one != nil || edge.Key.Kind != addr.NoKey {
		return one
	}
	if len(all) == 1 {
		return all[0]
	}
	address.Key = c.Addr.Key
	return s.Plan.Current(address)
}

// awaitedAt returns the pending changes that keep an argument unknown, going by its references.
func (s *search) awaitedAt(c *change.Change, path string) []awaited {
	if v := valueAt(c.Value, topOf(path)); v == nil || !v.HasAfterApply() {
		return nil
	}
	var all []awaited
	for _, other := range s.referredBy(c, path) {
		if other.Creates() || other.Action == wire.Read {
			all = append(all, awaited{on: other})
		}
	}
	return all
}

// awaitedByLookup returns the pending changes that keep any argument of a data source unknown.
func (s *search) awaitedByLookup(c *change.Change) []awaited {
	if !s.outlined() || !c.Value.IsMapping() {
		return s.awaitedBy(c.Args)
	}
	var all []awaited
	for _, name := range c.Value.Keys() {
		all = append(all, s.awaitedAt(c, name)...)
	}
	return all
}

// waitsOn returns a pending change that delays a lookup, or nil.
func (s *search) waitsOn(lookup *change.Change) *change.Change {
	if !s.outlined() {
		return lookup.WaitsOn
	}
	return refgraph.Fold(lookup.Node.Deps, s.pending, func(set *refgraph.Deps) *change.Change {
		for _, member := range set.Members {
			changes := s.byNode[s.Plan.Graph.Resource(member)]
			if i := slices.IndexFunc(changes, func(c *change.Change) bool { return c.Action != wire.NoOp && c.Action != wire.Read }); i >= 0 {
				return changes[i]
			}
		}
		for _, part := range set.Parts {
			if c := s.pending[part]; c != nil {
				return c
			}
		}
		return nil
	})
}
