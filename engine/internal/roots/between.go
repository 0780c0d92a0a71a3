package roots

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file finds the rule cross-root-order. It asks each question by planning the reader again with another version of
// the outputs that it reads, so that try, lookup, count and modules all have their real effect.

// planning is the work of planning one root.
type planning struct {
	*Run
	task  *task
	order wire.Order
	// informed is the root's plan when every root that it reads is applied first.
	informed *analysis.Analysis
	// uninformed is its plan without their outputs. It is made only if informed has errors.
	uninformed *analysis.Analysis
	// withheld are the inputs whose defaults fail, and warnings say so.
	withheld analysis.Withheld
	warnings []wire.Diagnostic
}

// analyzeWithOutputs returns the plan to report, or nil while files are missing. Where the outputs that the root reads
// cause errors, that is the plan without them: the errors are then findings between the roots, and not the root's own.
func (p *planning) analyzeWithOutputs() *analysis.Analysis {
	p.informed, p.uninformed = p.analyze(beforeApply, afterApply), nil
	if p.informed == nil || len(allErrors(p.informed)) == 0 || !slices.ContainsFunc(p.task.links, func(l *link) bool { return l.passesOutputs }) {
		return p.informed
	}
	p.uninformed = p.analyze(noOutputs, noOutputs)
	if p.uninformed == nil || len(beyond(allErrors(p.informed), allErrors(p.uninformed))) > 0 {
		return p.uninformed
	}
	return p.informed
}

func (p *planning) isDisturbed() bool {
	return slices.ContainsFunc(p.task.links, func(l *link) bool { return l.passesOutputs && l.to.outputs.disturbReaders() })
}

// maxLinksExamined bounds the links of one root for which it is planned again.
const maxLinksExamined = 32

// findBetweenRoots returns the findings between the root and those that it reads, and marks the links that it releases.
func (p *planning) findBetweenRoots() []wire.Finding {
	var findings []wire.Finding
	examined := 0
	for l := range p.task.outputLinks() {
		l.release = nil
		if p.informed == nil || p.gathering && len(p.task.needs) > 0 {
			return nil
		}
		if p.uninformed == nil && !l.to.outputs.removeSomething() {
			continue
		}
		if examined++; examined > maxLinksExamined {
			break
		}
		found := p.brokenReads(l)
		if p.task.before != nil && l.to.outputs.removeSomething() {
			found = append(found, p.heldObjects(l, len(found) > 0)...)
		}
		findings = append(findings, found...)
	}
	return findings
}

// only picks one version of the outputs that a link passes, and another version of all the rest.
func (l *link) only(its, others pick) pick {
	return func(from *root) *portable {
		if from == l.to {
			return its(from)
		}
		return others(from)
	}
}

// brokenReads returns a finding for the errors that the reader has once the other root is applied, and did not have before.
func (p *planning) brokenReads(l *link) []wire.Finding {
	if p.uninformed == nil || len(beyond(errorsNow(p.informed), errorsNow(p.uninformed))) == 0 {
		return nil
	}
	a := p.analyze(l.only(beforeApply, noOutputs), l.only(afterApply, noOutputs))
	if a == nil {
		return nil
	}
	broken := beyond(beyond(errorsNow(a), errorsNow(p.uninformed)), a.Inputs.BeforeDiagnostics)
	return p.brokenReadFindings(l, a, broken)
}

// heldObjects returns a finding for each object that the other root destroys while the reader holds it. If there is no
// finding, and the reader stops using something that goes, it marks the link as released.
func (p *planning) heldObjects(l *link, readsAreBroken bool) []wire.Finding {
	destroyed := l.to.outputs.destroyed
	isSilenced := hazard.Silenced(p.informed.Plan, rule.CrossRootOrderID)
	held := slices.DeleteFunc(links.NewIndex(p.informed.Plan).Before.ForeignHolds(destroyed), func(h links.ForeignHold) bool {
		return isSilenced(h.Holder.Node)
	})
	if p.task.reach == unreached {
		return p.heldObjectFindings(l, held, false)
	}
	// first is the reader's plan if it is applied before the other root.
	first := p.analyze(beforeApply, l.only(beforeApply, afterApply))
	if first == nil {
		return nil
	}
	stillHeld := map[holdKey]bool{}
	for _, h := range links.NewIndex(first.Plan).After.ForeignHolds(destroyed) {
		stillHeld[keyOf(h)] = true
	}
	if kept := slices.DeleteFunc(slices.Clone(held), func(h links.ForeignHold) bool { return !stillHeld[keyOf(h)] }); len(kept) > 0 {
		return p.heldObjectFindings(l, kept, false)
	}
	switch canGoFirst := len(beyond(errorsNow(first), errorsNow(p.informed))) == 0 && sameArguments(first, p.informed); {
	case !canGoFirst:
		return p.heldObjectFindings(l, held, true)
	case readsAreBroken:
	case len(held) > 0:
		l.release = p.releaseOfObject(l, held[0])
	case len(l.to.outputs.dropped) > 0:
		if late := p.analyze(l.only(afterApply, beforeApply), afterApply); late != nil {
			if broken := beyond(late.Inputs.BeforeDiagnostics, p.informed.Inputs.BeforeDiagnostics); len(broken) > 0 {
				l.release = p.releaseOfOutput(l, late, broken[0])
			}
		}
	}
	return nil
}

type holdKey struct {
	holder addr.Instance
	object *links.Foreign
}

func keyOf(h links.ForeignHold) holdKey { return holdKey{h.Holder.Addr, h.Object} }

// sameArguments reports whether two plans of one configuration have the same objects, with the same arguments.
func sameArguments(a, b *analysis.Analysis) bool {
	return slices.EqualFunc(a.Plan.Changes, b.Plan.Changes, func(x, y *change.Change) bool {
		return x.Addr == y.Addr && x.Action == y.Action && (x.Args == nil) == (y.Args == nil) && (x.Args == nil || value.Same(x.Args, y.Args))
	})
}

// errorsNow returns the errors of the current configuration, and allErrors those of the previous one too.
func errorsNow(a *analysis.Analysis) hcl.Diagnostics { return diag.Errors(a.Diagnostics) }

func allErrors(a *analysis.Analysis) hcl.Diagnostics {
	return slices.Concat(errorsNow(a), a.Inputs.BeforeDiagnostics)
}

// beyond returns the diagnostics that others lacks. It does not compare lines, which an edit further up changes.
func beyond(diags, others hcl.Diagnostics) hcl.Diagnostics {
	type problem struct{ file, summary, detail string }
	problemOf := func(d *hcl.Diagnostic) problem {
		return problem{cmp.Or(d.Subject, &hcl.Range{}).Filename, d.Summary, d.Detail}
	}
	known := map[problem]int{}
	for _, d := range others {
		known[problemOf(d)]++
	}
	return slices.DeleteFunc(slices.Clone(diags), func(d *hcl.Diagnostic) bool {
		known[problemOf(d)]--
		return known[problemOf(d)] >= 0
	})
}
