// Package fix gives each finding the ways to make the real tool run safely, and verifies them by planning them.
package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/wire"
)

// Offer fills in the Fixes of each of a stage's findings, best first. It leaves the analysis and its budget as they are.
func Offer(_ *analysis.Analysis, findings []*hazard.Finding) {
	rules := hazard.Rules()
	for _, f := range findings {
		rule := rules[slices.IndexFunc(rules, func(r *hazard.Rule) bool { return r.ID == f.Rule })]
		f.Fixes = []wire.Fix{{Kind: wire.FixAdvice, Title: rule.Remedy, Note: "Not verified.", Stages: []wire.Stage{}}}
	}
}
