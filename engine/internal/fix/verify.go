package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// baseline is what the request's own apply does, and what is wrong with it.
type baseline struct {
	*analysis.Analysis
	findings map[string]wire.Severity
	errors   map[string]int
	needs    map[wire.Need]bool
	goal     *goal
}

func newBaseline(a *analysis.Analysis, findings []*hazard.Finding) *baseline {
	b := &baseline{Analysis: a, findings: map[string]wire.Severity{}, errors: countErrors(a), needs: map[wire.Need]bool{}, goal: newGoal(a.Plan)}
	for _, f := range findings {
		b.findings[f.ID] = f.Severity
		for _, m := range f.Matches {
			if f.Rule == hazard.RenameWithoutMove && m.Path != "" && m.Via == nil {
				b.goal.namesakes[m.Subject.Addr] = m.Target.Addr
			}
		}
	}
	for _, need := range a.Stage.Files.Needs() {
		b.needs[need] = true
	}
	return b
}

// countErrors counts a plan's errors by kind, which an edit that moves them leaves as it is.
func countErrors(a *analysis.Analysis) map[string]int {
	counts := map[string]int{"cycle": len(a.Cycles)}
	for _, d := range a.Diagnostics {
		if d.Severity == hcl.DiagError {
			counts[diag.Of(d).ID]++
		}
	}
	return counts
}

// The largest graph that a stage carries.
const (
	maxShownSteps = 40
	maxShownEdges = 120
)

// offer is a verified fix, with what its stages still have wrong.
type offer struct {
	wire.Fix
	// warning describes a new one.
	warning string
	// othersRemain says that other error findings of the request's own plan are still there, and stops that planning still fails.
	othersRemain, stops bool
}

// verify plans a candidate stage by stage. It returns nil unless the findings are gone,
// nothing new fails, and the end state is the one asked for.
func (t *task) verify(c *candidate) *offer {
	fix := &offer{Fix: wire.Fix{Kind: wire.FixRollout, Title: c.title, Verified: true}}
	if len(c.stages) == 1 && c.stages[0].edits != nil && slices.Equal(c.stages[0].mode.Targets, t.Stage.Targets) {
		fix.Kind = wire.FixEdit
	}
	prior, done := t.Stage.Prior, newLedger(t.base.goal, c)
	requested := version{secrets: t.Plan.Config.Secrets()}
	previous := requested
	for i, st := range c.stages {
		var texts map[string][]byte
		if st.edits != nil {
			if texts = st.edits.Texts(); st.edits.Spoiled() || len(texts) == 0 {
				return nil
			}
		}
		mode := st.mode
		mode.Replace = done.pending(mode, mode.Replace)
		planned := mode
		planned.Replace = slices.Concat(mode.Replace, done.pending(mode, t.forced))
		a := t.plan(texts, prior, planned)
		if a == nil || !done.enter(a) || !t.judge(a, fix) {
			return nil
		}
		current := version{texts: texts, secrets: a.Plan.Config.Secrets()}
		edits, editsShown := t.edits(requested, current)
		diff, diffShown := t.diff(previous, current)
		if !editsShown || !diffShown {
			return nil
		}
		// A -replace that this stage does not carry out would only draw a warning.
		mode.Replace = slices.DeleteFunc(mode.Replace, func(target addr.Target) bool { return !done.created[target.Instance()] })
		fix.Stages = append(fix.Stages, wire.Stage{
			Title: st.title, Edits: edits, Diff: diff, Commands: t.commands.of(mode, st.installs), Graph: shown(a),
		})
		previous = current
		if i < len(c.stages)-1 {
			prior = a.Plan.Applied()
		} else if !done.reaches(a.Plan, st.edits != nil) {
			return nil
		}
	}
	fix.Note = sentences(c.note, fix.warning)
	if fix.Kind == wire.FixRollout {
		if fix.othersRemain || fix.stops {
			fix.Note = sentences(fix.Note, "Other errors in this result affect these stages too: fix them first.")
		}
		fix.Note = sentences(fix.Note, t.commands.note)
	} else if fix.stops {
		fix.Note = sentences(fix.Note, "The plan still stops on another error.")
	}
	return fix
}

// judge reports whether a stage is free of the task's findings and of new errors, and notes what else is wrong with it.
func (t *task) judge(a *analysis.Analysis, o *offer) bool {
	for id, n := range countErrors(a) {
		if n > t.base.errors[id] {
			return false
		}
	}
	// What rests on a file that is not at hand was not verified.
	if slices.ContainsFunc(a.Stage.Files.Needs(), func(need wire.Need) bool { return !t.base.needs[need] }) {
		return false
	}
	o.stops = o.stops || a.Outcome != wire.OutcomeOK
	for _, f := range hazard.Find(a) {
		was := t.base.findings[f.ID]
		switch {
		case t.mustClear(f.ID), f.Severity == wire.Error && was != wire.Error:
			return false
		case f.Severity == wire.Error:
			o.othersRemain = true
		case f.Severity != wire.Warning || was != "":
		// A warning is a fair price for an error of another kind, and for nothing less.
		case f.Rule == t.rule || t.findings[0].Severity != wire.Error:
			return false
		case o.warning == "":
			o.warning = "It leaves a warning: " + f.Summary + "."
		}
	}
	// A search that ran out of steps finds nothing.
	return t.spend(0)
}

// pending returns the requested replacements that no earlier stage has made, if the mode can make any.
func (l *ledger) pending(mode change.Mode, replace []addr.Target) []addr.Target {
	if mode.RefreshOnly || mode.Destroy {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(replace), func(target addr.Target) bool { return l.created[target.Instance()] })
}

func shown(a *analysis.Analysis) *wire.Graph {
	if g := a.Apply.Graph; len(g.Steps) <= maxShownSteps && len(g.Edges) <= maxShownEdges {
		return &g
	}
	return nil
}
