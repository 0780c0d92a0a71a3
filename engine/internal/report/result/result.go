// Package result turns what the stages found into a wire.Result. Typed steps, changes and findings become strings here.
package result

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/redact"
	"github.com/plangraph/plangraph/engine/internal/report/blame"
	"github.com/plangraph/plangraph/engine/internal/report/gate"
	"github.com/plangraph/plangraph/engine/wire"
)

// Found is what the stages have found in one request.
type Found struct {
	Analysis *analysis.Analysis
	// Apply and Refresh are in the order that the request asks for: the real one or the safe one.
	Apply, Refresh *order.Graph
	Findings       []*hazard.Finding
	// Fixes searches for the fixes of each finding. It is called only if the budget holds.
	Fixes func() [][]wire.Fix
	// CommentWarnings are about ignore comments that have no effect.
	CommentWarnings hcl.Diagnostics
	// LoggedChanges are the changes that the request's log has, and its plan lacks.
	LoggedChanges []wire.Change
}

// Build returns the result, and charges the request's budget for its size.
func Build(found Found) *wire.Result {
	out := BuildWithoutFixes(found)
	AddFixes(out, found)
	return out
}

// AddFixes completes a result from BuildWithoutFixes. Nothing else in a result depends on its fixes.
func AddFixes(out *wire.Result, found Found) {
	if len(out.Findings) > 0 {
		for i, fixes := range found.Fixes() {
			out.Findings[i].Fixes = fixes
		}
	}
}

// BuildWithoutFixes is Build, but leaves each finding's list of fixes empty.
func BuildWithoutFixes(found Found) *wire.Result {
	a, withinBudget := found.Analysis.Charge(0)
	edits := blame.NewEdits(a)
	out := &wire.Result{
		FormatVersion: wire.FormatVersion,
		Engine:        a.Plan.Dialect.Engine,
		EngineVersion: a.Plan.Dialect.Version,
		Order:         cmp.Or(a.Inputs.Options.Order, wire.RealOrder),
		Findings:      []wire.Finding{},
		Packs:         packs(a.Plan),
		Needs:         needs(a),
	}
	if unit := a.Inputs.Unit; unit != nil {
		out.TerragruntVarFiles = unit.VariableFiles
	}
	warnings, isLarge := found.CommentWarnings, len(a.Plan.Changes) > change.MaxChangesAfterHalt
	if withinBudget || !isLarge {
		out.Changes, out.Unseen, out.Assumptions = changes(a, edits), unseen(a, edits), assumptions(a, edits)
		out.Graph, out.Refresh, out.Cycles = found.Apply.Wire(), found.Refresh.Wire(), list(a.Cycles)
		markUnrelated(out, a.Plan)
		out.Changes = append(out.Changes, found.LoggedChanges...)
		warnings = slices.Concat(warnings, gate.Allow(out, a))
	}
	fuel := fuelToWrite(out)
	a, withinBudget = a.Charge(fuel + gate.Fuel(out, a.Inputs.Options))
	switch {
	case withinBudget:
		// Past the budget a search may have stopped short, so findings are given only within it.
		for i, finding := range found.Findings {
			out.Findings = append(out.Findings, finding.Wire([]wire.Fix{}))
			out.Findings[i].EditedAt = edits.Finding(finding)
		}
	case isLarge || a.Inputs.Budget.TotalFuel.Check(fuel) != nil:
		// The result is too large to be of use, so it holds only the error.
		empty := new(order.Graph).Wire()
		out.Changes, out.Graph, out.Refresh = []wire.Change{}, empty, empty
		out.Cycles, out.Assumptions, out.Unseen = []wire.Cycle{}, []wire.Assumption{}, []wire.Unseen{}
	}
	if out.Order == wire.SafeOrder {
		out.Unavoided = unavoided(out)
	}
	out.Outcome, out.Diagnostics = a.Outcome, diagnostics(a, edits, warnings, out.Cycles)
	if withinBudget {
		linkFindings(out.Diagnostics, found.Findings)
	}
	out.Gate = gate.Decide(out, a.Inputs.Options, withinBudget)
	return out
}

// list returns a slice that JSON writes as a list even when it is empty.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// needs lists what the request lacked, with the credentials in each remote source masked.
func needs(a *analysis.Analysis) []wire.Need {
	lacked := list(a.Inputs.Needs())
	for i := range lacked {
		lacked[i].Source = redact.URLs(lacked[i].Source)
	}
	return lacked
}
