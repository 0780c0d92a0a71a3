package hazard

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

var unorderedRefresh = &Rule{
	ID:       UnorderedRefresh,
	Doc:      "Resources that have left the configuration are refreshed in no order. That is by design, and matters only to a provider that caches between reads.",
	Signal:   "Two removed resources have a dependency recorded in state.",
	NotWhen:  "They are unrelated, or refresh is off.",
	Remedy:   "The real tools have none. If a refresh fails, skip it once with `-refresh=false`.",
	Severity: "Always `info`.",
	find:     findUnorderedRefresh,
	tell:     tellUnorderedRefresh,
	blocks:   func(*Match) string { return "" },
	needs:    allChanges,
}

func findUnorderedRefresh(s *search) []*Match {
	// With a state alone, the blocks are not gone but only not given.
	if s.Plan.SkipRefresh || len(s.Plan.Config.Files) == 0 && !s.Plan.IsImported() && s.Inputs.Before == nil {
		return nil
	}
	orphans := s.managed(func(c *change.Change) bool {
		return c.Node.Kind == refgraph.Orphan && c.Node.ID >= 0 && c.Prior != nil && !c.NotApplied
	})
	removed := map[addr.Resource]*change.Change{}
	for _, c := range slices.Backward(orphans) {
		removed[c.Node.Addr] = c
	}
	var matches []*Match
	named, paired := map[*refgraph.Node]bool{}, map[[2]*refgraph.Node]bool{}
	pair := func(c, target *change.Change) {
		if target == nil || target.Node == c.Node || paired[[2]*refgraph.Node{c.Node, target.Node}] {
			return
		}
		m := &Match{Subject: c, Target: target, harmless: true}
		for _, node := range []*refgraph.Node{c.Node, target.Node} {
			if !named[node] {
				named[node], m.others = true, append(m.others, s.byNode[node]...)
			}
		}
		paired[[2]*refgraph.Node{c.Node, target.Node}], matches = true, append(matches, m)
	}
	// Lists share their parts. Once the work passes maxPairs each part is read only once, and gives later readers one resource.
	memo, work := map[*refgraph.Deps]*change.Change{}, 0
	for i, c := range orphans {
		if work < maxPairs && (i == 0 || orphans[i-1].Node != c.Node) {
			clear(memo)
		}
		pair(c, refgraph.Fold(c.Prior.Deps, memo, func(set *refgraph.Deps) (one *change.Change) {
			work += len(set.Members) + len(set.Parts)
			for _, member := range set.Members {
				pair(c, removed[member])
				one = cmp.Or(one, removed[member])
			}
			for _, part := range set.Parts {
				one = cmp.Or(one, memo[part])
			}
			return one
		}))
	}
	return matches
}

func tellUnorderedRefresh(s *search, m *Match) account {
	child, parent := m.Subject.Node.Name, m.Target.Node.Name
	return account{
		summary: child + " is refreshed without waiting for " + parent,
		detail: "Both have left the configuration. State records that the first depends on the second, but refresh follows only the configuration, " +
			"so they are read at the same time. Their deletes keep their order. This matters only if the provider caches between reads.",
		steps:   []string{order.StepID(wire.OpRefresh, m.Target), order.StepID(wire.OpRefresh, m.Subject)},
		related: []wire.Note{s.note(m.Target, "", parent+" is removed too.")},
	}
}
