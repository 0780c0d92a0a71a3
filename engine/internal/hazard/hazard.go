// Package hazard finds the places where the real order of an apply is expected to fail.
//
// Each rule is a value in a file of its own. Rules rest on provenance, which says whose identity an
// argument holds, and on provider facts. Without facts they use a general signal, and only warn.
package hazard

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// Rule is one kind of mistake.
type Rule struct {
	ID string
	// Doc says what goes wrong, Signal when the rule fires, NotWhen when it stays quiet, and Remedy what to do. They are Markdown.
	Doc, Signal, NotWhen, Remedy string
	// Severity says, in Markdown, what decides the severity of a finding.
	Severity string

	find func(*search) []*Match
	tell func(*search, *Match) account
	// blocks names the blocks at fault. Matches that agree on it are one finding. The default is Subject's and Target's.
	blocks func(*Match) string
	// needs is what must be sound for the rule's answers to be.
	needs soundness
}

// soundness says how far a plan with errors can be trusted.
type soundness uint8

const (
	// someBlocks is a configuration that loaded only in part, so that what seems deleted may not be.
	someBlocks soundness = iota
	// allChanges is a whole plan whose order has a loop, and so lacks an edge.
	allChanges
	wholeOrder
)

// Rules returns every rule, in the order of the reference page.
func Rules() []*Rule {
	return []*Rule{
		destroyBeforeUnlink, replaceWhileLinked, nameCollision, hiddenDependency, missingPrerequisite, prematureRead,
		deferredRead, renameWithoutMove, indexShift, providerDependsOnResource, unknownExpansion, cycle,
		missingStateDependency, unorderedRefresh, emptyResourceGap, lostModuleDependency,
	}
}

// Find returns the findings of a stage, the most severe first. It leaves out those that a comment silences.
func Find(a *analysis.Analysis) []*Finding {
	if slices.ContainsFunc(a.Diagnostics, limit.Reported) {
		return nil
	}
	s, silenced, sound := newSearch(a), readComments(a), soundnessOf(a)
	var findings []*Finding
	for _, rule := range Rules() {
		if rule.needs > sound {
			continue
		}
		s.pairs, s.paired = 0, map[*change.Change]bool{}
		matches := slices.DeleteFunc(rule.find(s), func(m *Match) bool { return silenced.covers(rule.ID, m) })
		findings = append(findings, s.report(rule, matches)...)
	}
	rank := func(f *Finding) int {
		return slices.Index([]wire.Severity{wire.Error, wire.Warning, wire.Info}, f.Severity)
	}
	slices.SortStableFunc(findings, func(x, y *Finding) int { return cmp.Compare(rank(x), rank(y)) })
	return findings
}

func soundnessOf(a *analysis.Analysis) soundness {
	broken := func(tree *config.Tree) bool { return tree.Broken || tree.Module != nil && tree.Incomplete }
	switch {
	case a.Inputs.BeforeDiagnostics.HasErrors() || slices.ContainsFunc(a.Plan.Config.All(), broken):
		return someBlocks
	case len(a.Cycles) > 0:
		return allChanges
	default:
		return wholeOrder
	}
}
