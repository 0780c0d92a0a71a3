// Package unseen lists what a change does that the planner could not look into: modules whose source is not at hand,
// and edits to providers, to the backend or to the files that a data source reads, whose effect cannot be known offline.
//
// It judges a module by its call alone. A call that is the same on both sides is taken to change nothing.
package unseen

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// Found is what Find returns.
type Found struct {
	// Unseen is sorted by address.
	Unseen          []*change.Unseen
	OpaqueInstances []*change.OpaqueInstance
	// FilesNotCompared are the data sources that read local files which may have been edited, for all that could be told.
	FilesNotCompared []*change.Change
}

// Find looks through a finished plan. objects are the existing objects.
// forgotten reports whether a removed block takes a module out of state without destroying it.
// canHold reports whether conditions may all be true.
func Find(plan *change.Plan, objects *change.Inventory, forgotten func(addr.Module) bool, canHold func(...*value.Value) bool) Found {
	m := &modules{plan: plan, forgotten: forgotten, canHold: canHold, inState: instancesInState(plan, objects)}
	m.findGone()
	if !plan.Destroy {
		m.findNewAndChanged()
	}
	found := Found{Unseen: m.unseen, OpaqueInstances: m.instances}
	// After more than one simulated apply this is a later stage of a fix, which edits no provider and no other file.
	if !plan.Destroy && plan.Prior.Applies <= 1 {
		var files []*change.Unseen
		files, found.FilesNotCompared = editedFiles(plan)
		found.Unseen = slices.Concat(found.Unseen, files, switchedProviders(plan), editedProviders(plan), relocatedProviders(plan),
			majorVersions(plan), editedBackend(plan), editedEncryption(plan))
	}
	found.Unseen = merged(found.Unseen)
	return found
}

// previousWithObjects returns the plan of the previous configuration, or nil if there is none or it left no object.
func previousWithObjects(plan *change.Plan) *change.Plan {
	if plan.Prior.Previous == nil || len(plan.Prior.Objects) == 0 && !keepsOpaqueModule(plan) {
		return nil
	}
	return plan.Prior.Previous
}

// merged sorts entries by address, and makes one of those that share an address.
func merged(entries []*change.Unseen) []*change.Unseen {
	slices.SortStableFunc(entries, func(a, b *change.Unseen) int { return strings.Compare(a.Address, b.Address) })
	var out []*change.Unseen
	for _, entry := range entries {
		if last := len(out) - 1; last >= 0 && out[last].Address == entry.Address && out[last].Action == entry.Action {
			out[last].Causes = append(out[last].Causes, entry.Causes...)
		} else {
			out = append(out, entry)
		}
	}
	return out
}
