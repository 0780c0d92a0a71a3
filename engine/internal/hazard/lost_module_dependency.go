package hazard

import (
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

var lostModuleDependency = &Rule{
	ID:       LostModuleDependency,
	Doc:      "OpenTofu, and Terraform before 1.8.5, lose an order that runs only through an unchanged or empty module.",
	Signal:   "Y waits for a whole module, and the module waits for X. The part of the module that waits for X has no steps, and no output carries the order.",
	NotWhen:  "Another path exists, or the release keeps the order.",
	Remedy:   "Depend on X directly, or read an output of the module that depends on it.",
	Severity: "Always `warning`.",
	find:     findLostModuleDependency,
	tell: func(s *search, m *Match) account {
		return s.tellLostOrder(m, "drops the parts of a module that have no steps, and the order with them")
	},
	blocks: nodeBlock,
	needs:  wholeOrder,
}

func findLostModuleDependency(s *search) []*Match {
	pruning := s.Plan.Dialect
	if !pruning.PrunesUnused {
		return nil
	}
	pruning.EmptyResourceGap = false
	keeping := pruning
	keeping.PrunesUnused = false
	matches := s.lostOrder(keeping, func(u upstream) *refgraph.Node { return u.module })
	if s.Plan.Dialect.EmptyResourceGap {
		matches = s.orderedUnder(pruning, matches, false) // The others are empty-resource-gap's.
	}
	return s.withInstances(matches)
}
