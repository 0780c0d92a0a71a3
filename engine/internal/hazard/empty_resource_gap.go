package hazard

import (
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

var emptyResourceGap = &Rule{
	ID:  EmptyResourceGap,
	Doc: "Terraform 1.5 and older lose an order that runs only through a resource with no instances, or with no changes.",
	Signal: "Every path between two changing resources crosses such a resource, and `--engine-version`, or else `required_version`, " +
		"selects only affected releases.",
	NotWhen:  "Another path exists, or the release may be 1.6 or later.",
	Remedy:   "Depend on the resource directly, or upgrade.",
	Severity: "`warning`, or `info` when the order runs through a data source.",
	find:     findEmptyResourceGap,
	tell: func(s *search, m *Match) account {
		return s.tellLostOrder(m, "keeps no order through a resource with no "+either(len(s.byNode[m.Node]) == 0, "instances", "steps"))
	},
	blocks: nodeBlock,
	needs:  wholeOrder,
}

func findEmptyResourceGap(s *search) []*Match {
	fixed := s.Plan.Dialect
	if !fixed.EmptyResourceGap {
		return nil
	}
	fixed.EmptyResourceGap = false
	return s.withInstances(s.lostOrder(fixed, func(u upstream) *refgraph.Node { return u.empty }))
}
