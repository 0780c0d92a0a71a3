// Package unseen lists what a change does that the planner could not look into: modules whose source is not at hand,
// and changes to providers, whose effect only the provider knows.
//
// It judges a module by its call alone. A call that is the same on both sides is taken to change nothing.
package unseen

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// Find returns what is unseen in a finished plan, sorted by address, and the instances of opaque modules that come and go.
// objects are the existing objects. forgotten reports whether a removed block takes a module out of state without destroying it.
func Find(plan *change.Plan, objects *change.Inventory, forgotten func(addr.Module) bool) ([]*change.Unseen, []*change.OpaqueInstance) {
	m := &modules{plan: plan, forgotten: forgotten, inState: instancesInState(plan, objects)}
	m.findGone()
	var providers []*change.Unseen
	if !plan.Destroy {
		m.findNewAndChanged()
	}
	// After more than one simulated apply this is a later stage of a fix, which edits no provider.
	if !plan.Destroy && plan.Prior.Applies <= 1 {
		providers = slices.Concat(switchedProviders(plan), editedProviders(plan), majorVersions(plan))
	}
	return merged(append(m.unseen, providers...)), m.instances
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
