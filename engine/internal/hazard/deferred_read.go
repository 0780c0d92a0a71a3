package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var deferredRead = &Rule{
	ID:       DeferredRead,
	Doc:      "`depends_on` delays a lookup, its results become unknown, and resources are replaced for nothing.",
	Signal:   "A data source, or its module, waits for something with a pending change, and its result reaches an argument that forces the replacement of an existing object.",
	NotWhen:  "Nothing that it waits for changes; the consumer is new, or is replaced anyway; or the argument changes in place.",
	Remedy:   "Remove the module's `depends_on`, narrow it to one resource, or pass the value in.",
	Severity: "Always `warning`: the apply succeeds, but destroys more than it has to.",
	find:     findDeferredRead,
	tell:     tellDeferredRead,
	needs:    allChanges,
}

func findDeferredRead(s *search) []*Match {
	var matches []*Match
	edges := map[[2]*refgraph.Node]*refgraph.Edge{}
	for _, c := range s.managed(func(c *change.Change) bool { return c.Prior != nil && writes(c) && !replacedAnyway(c) }) {
		found := map[*change.Change]bool{}
		for _, d := range c.Differences {
			if d.Effect != facts.Always && (d.Effect != facts.Unknown || s.factsOf(c).Listed() || describes(d.Top())) {
				continue
			}
			sources := s.awaitedBy(d.Want)
			if s.outlined() {
				sources = s.awaitedAt(c, d.Path)
			}
			for _, source := range sources {
				lookup := s.delayed(source.on)
				if lookup == nil || found[lookup] {
					continue
				}
				key := [2]*refgraph.Node{lookup.Node, s.waitsOn(lookup).Node}
				if _, known := edges[key]; !known {
					edges[key] = s.delayingEdge(lookup)
				}
				found[lookup], matches = true, append(matches, &Match{
					Subject: c, Target: lookup, Via: s.waitsOn(lookup), Path: d.Path, Attribute: source.attribute, Edge: edges[key],
					others: []*change.Change{source.on},
				})
			}
		}
	}
	return matches
}

// replacedAnyway reports whether something that is known already replaces an object.
func replacedAnyway(c *change.Change) bool {
	return slices.ContainsFunc(c.Causes, func(cause change.Cause) bool {
		if d := cause.Difference; d != nil {
			return d.Effect == facts.Always && (d.Want == nil || !d.Want.HasAfterApply())
		}
		return cause.Kind == "tainted" || cause.Kind == "requested"
	})
}

// delayed returns the lookup that keeps a data source unread although its own arguments are known: itself, or one that it reads.
// It is nil when the result really has to wait.
func (s *search) delayed(c *change.Change) *change.Change {
	for range longestChain {
		if c.Action != wire.Read {
			return nil
		}
		if unknown := s.awaitedByLookup(c); len(unknown) > 0 {
			if slices.ContainsFunc(unknown, func(a awaited) bool { return a.on.Action != wire.Read }) {
				return nil
			}
			c = unknown[0].on
			continue
		}
		if s.waitsOn(c) == nil || c.Args != nil && c.Args.HasAfterApply() || s.findsNewObject(c) {
			return nil
		}
		return c
	}
	return nil
}

// findsNewObject reports whether a data source looks for an object that the apply creates.
func (s *search) findsNewObject(c *change.Change) bool {
	lookup, _ := s.lookupOf(c)
	for path := range lookup.By {
		if slices.ContainsFunc(s.future.foundBy(c, lookup, path), creates) {
			return true
		}
	}
	return false
}

// delayingEdge returns the depends_on that makes a lookup wait, on its own block or on a module around it.
func (s *search) delayingEdge(lookup *change.Change) *refgraph.Edge {
	if lookup.Node.ID < 0 {
		return nil
	}
	nodes := []*refgraph.Node{lookup.Node}
	for m := lookup.Node.Module; m.Expand != nil; m = m.Parent {
		nodes = append(nodes, m.Expand)
	}
	for _, node := range nodes {
		for _, arc := range s.Plan.Graph.Waits[node.ID] {
			if edge := arc.Label; edge.Rule == refgraph.DependsOn && s.lists(edge.Before.WithDeps(), s.waitsOn(lookup).Node.Addr) {
				return edge
			}
		}
	}
	return nil
}

func tellDeferredRead(s *search, m *Match) account {
	consumer, lookup := m.Subject.Name(), m.Target.Name()
	told := account{
		summary: consumer + either(m.Subject.Replaces(), " is", " may be") + " replaced only because " + lookup + " is read late",
		detail: lookup + " waits for the change to " + m.Via.Name() + ", so it is read during the apply and the plan does not know its result. " +
			"That makes the " + m.Path + " of " + consumer + " unknown, which " + either(m.Subject.Replaces(), "forces", "may force") +
			" a replacement even if the value turns out to be the same.",
		steps:   []string{WriteStep(m.Via), WriteStep(m.Target), WriteStep(m.Subject), DestroyStep(m.Subject)},
		related: []wire.Note{s.note(m.Target, "", lookup+" is read during the apply."), s.noteCause(m.Via)},
	}
	if m.Edge != nil {
		told.related = slices.Insert(told.related, 0, wire.Note{Text: m.Edge.Text(), Range: s.Inputs.Place(m.Edge.Range)})
	}
	return told
}
