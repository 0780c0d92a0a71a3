package order

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// crossesProviders reports whether rule 31 can drop an edge.
func (b *builder) crossesProviders() bool {
	providers, destroys := map[*refgraph.Node]bool{}, false
	for id, n := range b.nodes {
		if b.isStep(id) {
			providers[n.change.Node.Provider], destroys = true, destroys || n.change.Destroys()
		}
	}
	return len(providers) > 1 && destroys && !b.plan.Destroy
}

// loopsAcrossProviders finds the edges of rules 17 and 18 between two providers that would close a loop (rule 31).
// It returns the steps that each group of destroys is then not ordered before, and one change of each such group.
// The steps are given by node number, which is the same in every builder of one plan.
func loopsAcrossProviders(plan *change.Plan, d dialect.Dialect) (map[groupKey]map[int]bool, []*change.Change) {
	probe := newApply(plan, d)
	probe.orderDestroys(false)
	sorting := probe.Sort()
	if len(sorting.SCCs) == 0 {
		return nil, nil
	}
	b := newApply(plan, d)
	b.withheld = map[groupKey]bool{}
	for _, g := range probe.dependents {
		if g.class == plainDestroys && slices.ContainsFunc(g.members, func(id int) bool { return sorting.SCC[id] >= 0 }) {
			b.withheld[g.groupKey] = true
		}
	}
	b.orderDestroys(false)
	// The edges within a provider go in first, so that the outcome is the one in which the apply can run.
	b.eachWithheld(func(g *group, r dependencyRule, dependency *group) {
		if dependency.resource.Provider == g.resource.Provider {
			b.connect(g, r, b.anchorOf(r, dependency))
		}
	})
	skipped := map[groupKey]map[int]bool{}
	var unordered []*change.Change
	var last *group
	var earlier []bool
	b.eachWithheld(func(g *group, r dependencyRule, dependency *group) {
		if dependency.resource.Provider == g.resource.Provider || plan.Budget.SpendOutside(1) != nil {
			return
		}
		if g != last {
			last, earlier = g, b.Upstream(g.members)
			_ = plan.Budget.SpendOutside(int64(b.Len())) // An exhausted budget is reported by the caller.
		}
		b.connectSome(g, r, dependency, func(id int) bool {
			if earlier[id] {
				if skipped[g.groupKey] == nil {
					skipped[g.groupKey], unordered = map[int]bool{}, append(unordered, b.nodes[g.members[0]].change)
				}
				skipped[g.groupKey][id] = true
			}
			return !earlier[id]
		})
	})
	return skipped, unordered
}

func (b *builder) eachWithheld(visit func(g *group, r dependencyRule, dependency *group)) {
	for _, g := range b.dependents {
		for _, r := range dependencyRules {
			if r.dependent == g.class && b.withheld[g.groupKey] {
				for _, dependency := range b.dependencyGroups(g, r) {
					visit(g, r, dependency)
				}
			}
		}
	}
}
