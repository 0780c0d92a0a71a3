package rule

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/order/safe"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// keepRealOrder is the Order of a rule whose mistake no order of steps avoids.
func keepRealOrder(*safe.Builder, *hazard.Finding) {}

// pairing is a group of a finding's subjects and targets. The safe order puts each of the subjects before, or after, all of the targets.
type pairing struct {
	// match is the first of the matches that the pairing stands for.
	match             *hazard.Match
	source            safe.Source
	subjects, targets []*change.Change
}

func sourceOf(f *hazard.Finding, m *hazard.Match) safe.Source {
	return safe.Source{Finding: f.ID, Range: m.Range, Object: m.Subject}
}

// pairings returns a pairing for each match of a finding. Where many subjects hold many targets it returns one for them all,
// because the matches may not list every pair.
func pairings(f *hazard.Finding) []pairing {
	var single []pairing
	first := f.Matches[0]
	merged, seen := pairing{match: first, source: sourceOf(f, first)}, map[*change.Change]bool{}
	for _, m := range f.Matches {
		if m.Subject == nil {
			return nil // The finding is about blocks that have no steps.
		}
		single = append(single, pairing{m, sourceOf(f, m), []*change.Change{m.Subject}, []*change.Change{m.Target}})
		if !seen[m.Subject] {
			seen[m.Subject], merged.subjects = true, append(merged.subjects, m.Subject)
		}
		if !seen[m.Target] {
			seen[m.Target], merged.targets = true, append(merged.targets, m.Target)
		}
	}
	cannotMerge := func(m *hazard.Match) bool {
		return m.Subject.Node == m.Target.Node || targetKeepsName(m) != targetKeepsName(first) ||
			(m.Subject.Action == wire.Delete) != (first.Subject.Action == wire.Delete)
	}
	if len(single) <= max(len(merged.subjects), len(merged.targets)) || slices.ContainsFunc(f.Matches, cannotMerge) {
		return single
	}
	return []pairing{merged}
}

// names returns what a reason calls the two ends: their addresses, or their blocks when there are several.
func (p pairing) names() (subject, target string) {
	if len(p.subjects)+len(p.targets) > 2 {
		return p.match.Subject.Node.Name, p.match.Target.Node.Name
	}
	return p.match.Subject.Name(), p.match.Target.Name()
}

// require asks for one constraint, which puts the steps in before ahead of those in after.
func (p pairing) require(b *safe.Builder, kind safe.Kind, before, after []order.Step, text string) {
	b.Require([]*safe.Constraint{b.Constraint(p.source, kind, before, after, text)})
}

// eachPairing returns the Order that treats each pairing of a finding in one way.
func eachPairing(orderOne func(*safe.Builder, pairing)) func(*safe.Builder, *hazard.Finding) {
	return func(b *safe.Builder, f *hazard.Finding) {
		for _, p := range pairings(f) {
			orderOne(b, p)
		}
	}
}

// waitForTargets creates or updates the subjects after the targets.
func waitForTargets(b *safe.Builder, p pairing) {
	subject, target := p.names()
	p.require(b, safe.Dependency, safe.Writers(p.targets...), safe.Writers(p.subjects...), subject+" needs "+target+", so it waits for it.")
}

// destroySubjectsFirst destroys the subjects before the targets.
func destroySubjectsFirst(b *safe.Builder, p pairing) {
	subject, target := p.names()
	p.require(b, safe.Dependency, safe.Destroys(p.subjects...), safe.Destroys(p.targets...), subject+" needs "+target+", so it is destroyed first.")
}

// freeNameFirst destroys the targets, or else renames them, before the subjects take their names.
func freeNameFirst(b *safe.Builder, p pairing) {
	subject, target := p.names()
	frees := safe.Destroys(p.targets...)
	if len(frees) == 0 {
		frees = safe.Writers(p.targets...)
	}
	p.require(b, safe.FreeName, frees, safe.Writers(p.subjects...), target+" gives up the name before "+subject+" takes it.")
}
