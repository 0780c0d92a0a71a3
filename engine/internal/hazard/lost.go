package hazard

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// upstream is a resource with steps that a node waits for, with no other such resource in between.
type upstream struct {
	writer *change.Change
	// empty is a resource with no steps on the way, and module the Expand node of a module that is waited for as a whole.
	empty, module *refgraph.Node
}

// maxUpstream bounds the resources that are followed through one node.
const maxUpstream = 64

// lostOrder returns the pairs of resources that the configuration orders and the apply does not, but would under another release.
// through gives the node that a pair's order is lost in, or nil to leave the pair out.
func (s *search) lostOrder(keeps dialect.Dialect, through func(upstream) *refgraph.Node) []*Match {
	writers := map[*refgraph.Node]*change.Change{}
	for _, c := range slices.Backward(s.Plan.Changes) {
		if writes(c) || c.Action == wire.Read && !c.NotApplied {
			writers[c.Node] = c
		}
	}
	if len(writers) < 2 {
		return nil
	}
	var matches []*Match
	behind := make([][]upstream, len(s.Plan.Graph.Nodes))
	for _, node := range s.Plan.Graph.Order {
		found, c := s.upstreamOf(node, writers, behind), writers[node]
		if c == nil {
			behind[node.ID] = found
			continue
		}
		first := true
		for _, u := range found {
			at := through(u)
			if at != nil && s.mayAdmit(u.writer, first) && !s.order().Precedes(WriteStep(u.writer), WriteStep(c)) && s.admits(u.writer, first) {
				// What passes through a data source is a value that the plan has already, and seldom an order that someone meant.
				m := &Match{Subject: c, Target: u.writer, Node: at, names: []string{at.Name}, harmless: at.Addr.Mode != addr.Managed}
				matches, first = append(matches, m), false
			}
		}
	}
	return s.orderedUnder(keeps, matches, true)
}

// upstreamOf returns what a node waits for, given what is behind the nodes before it.
func (s *search) upstreamOf(node *refgraph.Node, writers map[*refgraph.Node]*change.Change, behind [][]upstream) []upstream {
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

// orderedUnder keeps the matches whose two ends another release orders, or else those that it does not.
func (s *search) orderedUnder(d dialect.Dialect, matches []*Match, want bool) []*Match {
	if len(matches) == 0 {
		return nil
	}
	paths := order.NewPaths(&order.OfApply(s.Plan, d, s.Inputs.Place).Graph)
	return slices.DeleteFunc(matches, func(m *Match) bool { return paths.Precedes(WriteStep(m.Target), WriteStep(m.Subject)) != want })
}

// withInstances makes the matches name every instance of their two resources that has a step.
func (s *search) withInstances(matches []*Match) []*Match {
	named, listed := map[[2]*refgraph.Node]bool{}, 0
	for _, m := range matches {
		for _, node := range []*refgraph.Node{m.Subject.Node, m.Target.Node} {
			if key := [2]*refgraph.Node{m.Node, node}; !named[key] && listed < len(s.objects)+maxPairs {
				named[key], listed = true, listed+len(s.byNode[node])
				m.others = append(m.others, slices.DeleteFunc(slices.Clone(s.byNode[node]), func(c *change.Change) bool { return !writes(c) })...)
			}
		}
	}
	return matches
}

// tellLostOrder words a match of lostOrder. why says what the release does with its Node.
func (s *search) tellLostOrder(m *Match, why string) account {
	after, before := m.Subject.Node.Name, m.Target.Node.Name
	release := either(s.Plan.Dialect.Engine == wire.OpenTofu, "OpenTofu ", "Terraform ") + s.Plan.Dialect.Version
	return account{
		summary: after + " does not wait for " + before + ", because the order is lost in " + m.Node.Name,
		detail:  after + " depends on " + before + " only through " + m.Node.Name + ". " + release + " " + why + ", so the two run at the same time.",
		steps:   []string{WriteStep(m.Target), WriteStep(m.Subject)},
		failsAt: []string{WriteStep(m.Subject)},
		related: []wire.Note{s.noteNode(m.Node, "The order runs through "+m.Node.Name+"."), s.note(m.Target, "", before+" should come first.")},
	}
}
