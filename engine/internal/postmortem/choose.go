package postmortem

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/wire"
)

// choose returns the index of the apply to read, for the root module in a folder. It takes the unit that is named after that
// folder, or else the one that fits the plan best, or else one that failed. Of that it takes the last apply, or else the last plan.
func (logs *Logs) choose(a *analysis.Analysis, root string) int {
	applies := logs.log.Applies
	known, mostKnown, failed := make([]int, len(applies)), map[string]int{}, map[string]int{}
	for i, apply := range applies {
		known[i] = knownObjects(a, apply)
		if mostKnown[apply.Unit] = max(mostKnown[apply.Unit], known[i]); apply.Status == wire.ApplyFailed {
			failed[apply.Unit] = 1
		}
	}
	best, bestRank := 0, []int(nil)
	for i, apply := range applies {
		// One log may hold the applies of two roots with no units, of which only one fits.
		fits, ran := min(1, known[i]), min(1, len(apply.Steps)+len(apply.Errors))
		shared, _ := sharedFolders(apply.Unit, root)
		if fits == 0 && len(apply.Objects) > 0 { // A run that fails at once, as on a lock, names no object to fit.
			shared = 0
		}
		rank := []int{shared, mostKnown[apply.Unit], failed[apply.Unit], fits, ran}
		if slices.Compare(rank, bestRank) >= 0 {
			best, bestRank = i, rank
		}
	}
	return best
}

// doubtsOfChoice warns if the chosen apply may not be the one that tells how this root's apply ended.
func (logs *Logs) doubtsOfChoice(a *analysis.Analysis, root string, chosen int) hcl.Diagnostics {
	applies, apply := logs.log.Applies, logs.log.Applies[chosen]
	// A lone name in brackets that is not like the root's may be a CI job's.
	hasUnits := slices.ContainsFunc(applies, func(other *applylog.Apply) bool { return other.Unit != apply.Unit })
	if shared, differ := sharedFolders(apply.Unit, root); differ && a.Inputs.Unit != nil && (shared > 0 || hasUnits) {
		return hcl.Diagnostics{diag.Warningf("log-other-run", hcl.Range{}, "The log may be of another unit",
			"The run from line %d is read, but it is not named after this unit's folder. This unit may not have run.", apply.Line)}
	}
	line := apply.ErrorAfterEnd
	for _, later := range applies[chosen+1:] {
		if later.Status == wire.ApplyFailed && len(later.Objects) == 0 && (later.Unit == apply.Unit || later.Unit == "") {
			line = cmp.Or(line, later.Line)
		}
	}
	if line == 0 || apply.Status == wire.ApplyFailed {
		return nil
	}
	return hcl.Diagnostics{diag.Warningf("log-other-run", hcl.Range{}, "The log has a later error",
		"The run from line %d is read. The error from line %d on may be of a later run for this root.", apply.Line, line)}
}

// sharedFolders counts the folders in which two paths end alike. differ says that each has a folder of its own above those.
func sharedFolders(a, b string) (shared int, differ bool) {
	hasFolder := func(dir string) bool { return !slices.Contains([]string{".", "..", "/"}, path.Base(dir)) }
	for ; hasFolder(a) && path.Base(a) == path.Base(b); shared++ {
		a, b = path.Dir(a), path.Dir(b)
	}
	return shared, hasFolder(a) && hasFolder(b)
}

// knownObjects counts the objects and errors of an apply whose resources the configuration or the state has.
func knownObjects(a *analysis.Analysis, apply *applylog.Apply) int {
	n := 0
	for _, o := range apply.Objects {
		if a.Plan.Graph.Resource(o.Addr.Resource()) != nil {
			n++
		}
	}
	for _, e := range apply.Errors {
		if e.Addr != nil && a.Plan.Graph.Resource(e.Addr.Resource()) != nil {
			n++
		}
	}
	return n
}
