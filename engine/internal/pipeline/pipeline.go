// Package pipeline runs the stages of the engine in order, and gathers what they find into a result.
package pipeline

import (
	"cmp"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/order/safe"
	"github.com/plangraph/plangraph/engine/wire"
)

// Cache keeps parsed files between runs. The zero value is ready to use.
type Cache struct{ files config.Cache }

// Run plans a well-formed request.
func Run(req *wire.Request, cache *Cache) *wire.Result {
	defer cache.files.Sweep()
	in := analysis.Read(req, &cache.files)
	return conclude(in.Run(in.Stage))
}

// Gather is Run for a host that supplies needs. While there are any it returns them, and spends nothing on a result.
func Gather(req *wire.Request, cache *Cache) (*wire.Result, []wire.Need) {
	defer cache.files.Sweep()
	a, needs := analysis.Gather(req, &cache.files)
	if a == nil {
		return nil, needs
	}
	return conclude(a), nil
}

func conclude(a *analysis.Analysis) *wire.Result {
	in, findings := a.Inputs, hazard.Find(a)
	result := &wire.Result{
		FormatVersion: wire.FormatVersion,
		Engine:        a.Plan.Dialect.Engine,
		EngineVersion: a.Plan.Dialect.Version,
		Order:         cmp.Or(in.Options.Order, wire.RealOrder),
		Changes:       changes(a),
		Graph:         a.Apply.Graph,
		Refresh:       order.OfRefresh(a.Plan, in.Place),
		Cycles:        list(a.Cycles),
		Findings:      []wire.Finding{},
		Assumptions:   assumptions(a),
		Needs:         list(in.Needs()),
	}
	if result.Order == wire.SafeOrder {
		result.Graph, result.Refresh = safe.OfApply(a, findings), safe.OfRefresh(a.Plan, result.Refresh, findings)
	}
	// Past the budget a search may have stopped short, and "no findings" would mislead.
	steps := stepsToWrite(result)
	a, withinBudget := a.Charge(steps)
	if withinBudget {
		fix.Offer(a, findings)
		for _, f := range findings {
			result.Findings = append(result.Findings, f.Finding)
		}
	} else if in.Budget.TotalSteps.Check(steps) != nil {
		result.Changes, result.Graph, result.Refresh = []wire.Change{}, order.Empty(), order.Empty()
		result.Cycles, result.Assumptions, a.Cycles = []wire.Cycle{}, []wire.Assumption{}, nil
	}
	result.Outcome, result.Diagnostics = a.Outcome, diagnostics(a)
	return result
}

// list returns a slice that JSON writes as a list even when it is empty.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
