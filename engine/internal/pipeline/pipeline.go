// Package pipeline runs the stages of the engine in order, and gathers what they find into a result.
package pipeline

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/config"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/wire"
)

// Cache keeps parsed files between runs. The zero value is ready to use.
type Cache struct{ files config.Cache }

// Run plans a well-formed request.
func Run(req *wire.Request, cache *Cache) *wire.Result {
	defer cache.files.Sweep()
	in := analysis.Read(req, &cache.files)
	a := in.Run(in.Stage)
	result := &wire.Result{
		FormatVersion: wire.FormatVersion,
		Outcome:       a.Outcome,
		Engine:        a.Plan.Dialect.Engine,
		EngineVersion: a.Plan.Dialect.Version,
		Order:         wire.RealOrder,
		Changes:       changes(a),
		Graph:         a.Apply.Graph,
		Refresh:       order.OfRefresh(a.Plan, in.Place),
		Cycles:        list(a.Cycles),
		Findings:      []wire.Finding{},
		Assumptions:   assumptions(a),
		Diagnostics:   diagnostics(a),
		Needs:         in.Files.Needs(),
	}
	if in.Before != nil {
		result.Needs = slices.Concat(result.Needs, in.Before.Needs())
	}
	result.Needs = list(result.Needs)
	return result
}

// list returns a slice that JSON writes as a list even when it is empty.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
