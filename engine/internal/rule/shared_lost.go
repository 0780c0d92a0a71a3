package rule

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/order/safe"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file serves the rules about an order that the configuration has, and that some release of the tool loses.

// upstream is a resource with steps that a block waits for, with no other such resource in between.
type upstream struct {
	writer *change.Change
	// empty is a resource with no steps that lies on the path to writer. module is the call of a module on that path that is
	// waited for as a whole. Either may be nil.
	empty, module *refgraph.Node
}

// maxUpstream bounds the resources that are followed through one node.
const maxUpstream = 64

// lostOrder matches the pairs of resources that the configuration orders but the apply does not. keeps is a dialect without
// the fault, and a pair counts only if it is ordered under that.
// through returns the block in which a pair's order is lost, which becomes the match's Block, or nil to leave the pair out.
// Subject and Target each stand for all the instances of their resource.
func lostOrder(s *hazard.Search, keeps dialect.Dialect, through func(upstream) *refgraph.Node) []*hazard.Match {
	writers := map[*refgraph.Node]*change.Change{}
	for _, c := range slices.Backward(s.Plan.Changes) {
		if writes(c) || c.Action == wire.Read && !c.NotApplied {
			writers[c.Node] = c
		}
	}
	if len(writers) < 2 {
		return nil
	}
	var matches []*hazard.Match
	behind := make([][]upstream, len(s.Plan.Graph.Nodes))
	for _, node := range s.Plan.Graph.Order {
		found, c := upstreamOf(s, node, writers, behind), writers[node]
		if c == nil {
			behind[node.ID] = found
			continue
		}
		first := true
		for _, u := range found {
			at := through(u)
			if at != nil && s.HasRoomFor(u.writer, first) && !s.Order.Precedes(order.WriteStep(u.writer), order.WriteStep(c)) && s.RecordPair(u.writer, first) {
				// An order that runs through a data source is seldom meant as one: the plan already has the value that it carries.
				m := &hazard.Match{Subject: c, Target: u.writer, Block: at, Names: []string{at.Name}, Harmless: at.Addr.Mode != addr.Managed}
				matches, first = append(matches, m), false
			}
		}
	}
	return orderedUnder(s, keeps, matches, true)
}

// upstreamOf returns what a block waits for. behind holds the same for each earlier block that has no steps.
func upstreamOf(s *hazard.Search, node *refgraph.Node, writers map[*refgraph.Node]*change.Change, behind [][]upstream) []upstream {
	var found []upstream
	add := func(u upstream) {
		if len(found) < maxUpstream && !slices.ContainsFunc(found, func(other upstream) bool { return other.writer == u.writer }) {
			found = append(found, u)
		}
	}
	for _, arc := range s.Plan.Graph.Waits[node.ID] {
		before := arc.Label.Before
		if arc.Label.PlanOnly {
			continue
		}
		if c := writers[before]; c != nil {
			if one := s.Plan.Current(addr.Instance{Module: c.Addr.Module, Block: c.Addr.Block, Key: arc.Label.Key}); one != nil && writes(one) {
				c = one
			}
			add(upstream{writer: c})
		}
		for _, u := range behind[before.ID] {
			if before.Kind == refgraph.Resource {
				u.empty = before
			}
			if before.Kind == refgraph.Close {
				u.module = cmp.Or(u.module, before.Module.Expand)
			}
			add(u)
		}
	}
	return found
}

// orderedUnder keeps the matches whose two ends are ordered under another dialect, or with want false those that are not.
func orderedUnder(s *hazard.Search, d dialect.Dialect, matches []*hazard.Match, want bool) []*hazard.Match {
	if len(matches) == 0 {
		return nil
	}
	other := order.OfApply(s.Plan, d, s.Place)
	return slices.DeleteFunc(matches, func(m *hazard.Match) bool {
		return other.Precedes(order.WriteStep(m.Target), order.WriteStep(m.Subject)) != want
	})
}

// withInstances makes the matches name every instance of their two resources that has a step.
func withInstances(s *hazard.Search, matches []*hazard.Match) []*hazard.Match {
	named, listed := map[[2]*refgraph.Node]bool{}, 0
	for _, m := range matches {
		for _, node := range []*refgraph.Node{m.Subject.Node, m.Target.Node} {
			if key := [2]*refgraph.Node{m.Block, node}; !named[key] && listed < len(s.Objects)+hazard.MaxPairs {
				named[key], listed = true, listed+len(s.ByNode[node])
				m.Others = append(m.Others, slices.DeleteFunc(slices.Clone(s.ByNode[node]), func(c *change.Change) bool { return !writes(c) })...)
			}
		}
	}
	return matches
}

// describeLostOrder describes a match of lostOrder. why says what the release does with its Block.
func describeLostOrder(s *hazard.Search, m *hazard.Match, why string) hazard.Description {
	after, before := m.Subject.Node.Name, m.Target.Node.Name
	release := dialect.Name(s.Plan.Dialect.Engine) + " " + s.Plan.Dialect.Version
	return hazard.Description{
		Summary: after + " does not wait for " + before + ", because the order is lost in " + m.Block.Name,
		Detail:  after + " depends on " + before + " only through " + m.Block.Name + ". " + release + " " + why + ", so the two run at the same time.",
		Steps:   []order.Step{order.WriteStep(m.Target), order.WriteStep(m.Subject)},
		FailsAt: []order.Step{order.WriteStep(m.Subject)},
		Related: []wire.Note{s.NoteBlock(m.Block, "The order runs through "+m.Block.Name+"."), s.Note(m.Target, "", before+" should come first.")},
	}
}

// restoreLostOrder makes every instance of the subjects' resource wait for every instance of the targets'.
func restoreLostOrder(b *safe.Builder, p pairing) {
	subject, target := p.match.Subject.Node, p.match.Target.Node
	p.require(b, safe.Dependency, safe.Writers(allInstances(b, p.targets)...), safe.Writers(allInstances(b, p.subjects)...),
		subject.Name+" depends on "+target.Name+" through something that has no steps.")
}

// allInstances returns every instance of the resources of some changes.
func allInstances(b *safe.Builder, changes []*change.Change) []*change.Change {
	var instances []*change.Change
	for _, c := range fix.PerBlock(changes) {
		instances = append(instances, b.Instances(c.Node)...)
	}
	return instances
}
