// Package hazard runs detectors over a plan, and gathers what they match into findings.
//
// It holds what all rules share: the Search that they look in, the Match that they report, and the comments that
// silence them. The rules themselves are in package rule.
package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// Detector is the part of a rule that finds its mistakes and describes them.
type Detector struct {
	// Rule is the rule's id.
	Rule     string
	Requires Soundness
	Find     func(*Search) []*Match
	// GroupBy names the blocks at fault. The matches that agree on it are one finding, and it is part of that finding's ID.
	GroupBy  func(*Match) string
	Describe func(*Search, *Match) Description
}

// Soundness says how far a plan with errors can be trusted. A rule runs only on a plan that is as sound as it requires.
type Soundness uint8

// The levels of soundness, the weakest first.
const (
	// SomeBlocks is a configuration that loaded only in part, so that what seems deleted may not be.
	SomeBlocks Soundness = iota + 1
	// AllChanges is a plan with all its changes, whose order has a cycle. One edge of the cycle is left out, so a missing
	// path between two steps proves nothing.
	AllChanges
	// WholeOrder is a plan with all its changes and edges.
	WholeOrder
)

// Find returns what some detectors find in a plan, the most severe first. It leaves out what a comment silences.
func Find(a *analysis.Analysis, detectors []Detector) []*Finding {
	if slices.ContainsFunc(a.Diagnostics, limit.Reported) {
		return nil
	}
	s, silenced, soundness := newSearch(a), readComments(a.Plan, detectors), soundnessOf(a)
	var findings []*Finding
	for _, detector := range detectors {
		if detector.Requires > soundness {
			continue
		}
		s.pairs, s.paired = 0, map[*change.Change]bool{}
		matches := slices.DeleteFunc(detector.Find(s), func(m *Match) bool { return silenced.covers(detector.Rule, m) })
		findings = append(findings, s.findings(detector, matches)...)
	}
	slices.SortStableFunc(findings, func(a, b *Finding) int { return severestFirst(a.Severity, b.Severity) })
	return findings
}

func severestFirst(a, b wire.Severity) int {
	severities := []wire.Severity{wire.Error, wire.Warning, wire.Info}
	return slices.Index(severities, a) - slices.Index(severities, b)
}

func soundnessOf(a *analysis.Analysis) Soundness {
	broken := func(tree *config.Tree) bool { return tree.Broken || tree.Module != nil && tree.Incomplete }
	switch {
	case a.Inputs.BeforeDiagnostics.HasErrors() || slices.ContainsFunc(a.Plan.Config.All(), broken):
		return SomeBlocks
	case len(a.Cycles) > 0:
		return AllChanges
	default:
		return WholeOrder
	}
}
