package render

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// A result holds each cycle three times: in Diagnostics, in Cycles and in Findings. A rendering shows it once.

// loops groups the cycles of a result by the finding that reports them.
type loops struct {
	// ofFinding holds the first cycle of each finding, by the finding's ID.
	// Its other cycles go through other instances of the same resources, and are not shown.
	ofFinding map[string]*wire.Cycle
	// unreported are the cycles with no finding: the user silenced it, or the rules did not run.
	unreported []wire.Cycle
}

func loopsOf(result *wire.Result) loops {
	l, findingAt := loops{ofFinding: map[string]*wire.Cycle{}}, map[string]string{}
	for _, f := range result.Findings {
		if f.Rule == rule.Cycle.ID {
			for _, address := range f.Addresses {
				findingAt[address] = f.ID
			}
		}
	}
	for i, cycle := range result.Cycles {
		names := cycle.Addresses
		if len(names) == 0 && len(cycle.Hops) > 0 {
			names = []string{cycle.Hops[0].After}
		}
		id := ""
		if len(names) > 0 {
			id = findingAt[names[0]]
		}
		if id == "" || slices.ContainsFunc(names, func(name string) bool { return findingAt[name] != id }) {
			l.unreported = append(l.unreported, cycle)
		} else if l.ofFinding[id] == nil {
			l.ofFinding[id] = &result.Cycles[i]
		}
	}
	return l
}

func reasonsOf(edge wire.Edge) []wire.Reason { return append([]wire.Reason{edge.Reason}, edge.Via...) }

// diagnosticsBesideCycles leaves out the diagnostic of each cycle, which is shown hop by hop.
func diagnosticsBesideCycles(result *wire.Result) []wire.Diagnostic {
	return slices.DeleteFunc(slices.Clone(result.Diagnostics), func(d wire.Diagnostic) bool { return d.ID == "cycle" && len(result.Cycles) > 0 })
}

func cycleTitle(cycle wire.Cycle) string {
	if len(cycle.Addresses) == 0 {
		return "Cycle among values"
	}
	return "Cycle through " + diag.FirstFew(cycle.Addresses, maxAddresses)
}
