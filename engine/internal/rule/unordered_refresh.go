package rule

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/order/safe"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

var unorderedRefresh = &Rule{
	ID: "unordered-refresh",
	Doc: Doc{
		Brief:    "Removed resources are refreshed in no order",
		Problem:  "Resources that have left the configuration are refreshed in no order. That is by design, and matters only to a provider that caches between reads.",
		Signal:   "Two removed resources have a dependency recorded in state.",
		NotWhen:  "They are unrelated, or refresh is off.",
		Severity: "Always `info`.",
		Remedy:   "The real tools have none. If a refresh fails, skip it once with `-refresh=false`.",
		Example:  unorderedRefreshExample,
	},
	Requires: hazard.AllChanges,
	Find:     findUnorderedRefresh,
	GroupBy:  func(*hazard.Match) string { return "" },
	Describe: describeUnorderedRefresh,
	Order:    func(b *safe.Builder, f *hazard.Finding) { b.RequireOrderedRefresh(f.ID) },
	Remedy: fix.Remedy{
		Strategies: []fix.Strategy{{Propose: func(t *fix.Task) []*fix.Candidate { return skipRefresh(t, onlyIfReadsAreOrdered) }}},
		Advise: func(*fix.Task) fix.Advice {
			return fix.Advice{Title: "Apply once with -refresh=false", How: onlyIfReadsAreOrdered}
		},
	},
}

const onlyIfReadsAreOrdered = "This is needed only if the provider relies on the order of its reads."

// findUnorderedRefresh matches each Subject whose stored dependencies list the resource of a Target, when both have left the configuration.
// Each stands for all the instances of its resource.
func findUnorderedRefresh(s *hazard.Search) []*hazard.Match {
	// With a state alone, the blocks are not gone but only not given.
	if s.Plan.SkipRefresh || len(s.Plan.Config.Files) == 0 && !s.Plan.IsImported() && !s.HasPreviousConfiguration {
		return nil
	}
	orphans := s.Managed(func(c *change.Change) bool {
		return c.Node.Kind == refgraph.Orphan && c.Node.ID >= 0 && c.Prior != nil && !c.NotApplied
	})
	removed := map[addr.Resource]*change.Change{}
	for _, c := range slices.Backward(orphans) {
		removed[c.Node.Addr] = c
	}
	var matches []*hazard.Match
	named, paired := map[*refgraph.Node]bool{}, map[[2]*refgraph.Node]bool{}
	pair := func(c, target *change.Change) {
		if target == nil || target.Node == c.Node || paired[[2]*refgraph.Node{c.Node, target.Node}] {
			return
		}
		m := &hazard.Match{Subject: c, Target: target, Harmless: true}
		for _, node := range []*refgraph.Node{c.Node, target.Node} {
			if !named[node] {
				named[node], m.Others = true, append(m.Others, s.ByNode[node]...)
			}
		}
		paired[[2]*refgraph.Node{c.Node, target.Node}], matches = true, append(matches, m)
	}
	// Dependency lists share their parts. Once the work passes MaxPairs, a part is read only once,
	// and later lists that have it are paired with just one of its resources.
	memo, work := map[*refgraph.Deps]*change.Change{}, 0
	for i, c := range orphans {
		if work < hazard.MaxPairs && (i == 0 || orphans[i-1].Node != c.Node) {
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

func describeUnorderedRefresh(s *hazard.Search, m *hazard.Match) hazard.Description {
	child, parent := m.Subject.Node.Name, m.Target.Node.Name
	return hazard.Description{
		Summary: child + " is refreshed without waiting for " + parent,
		Detail: "Both have left the configuration. State records that the first depends on the second, but refresh follows only the configuration, " +
			"so they are read at the same time. Their deletes keep their order. This matters only if the provider caches between reads.",
		Steps:   []order.Step{order.StepOf(wire.OpRefresh, m.Target), order.StepOf(wire.OpRefresh, m.Subject)},
		Related: []wire.Note{s.Note(m.Target, "", parent+" is removed too.")},
	}
}

var unorderedRefreshExample = Example{
	Before: `
resource "acme_network" "main" {
  name = "net"
}

resource "acme_subnet" "a" {
  network_id = acme_network.main.id
}
`,
	After: `
terraform {}
`,
	Options: "view=refresh",
}
