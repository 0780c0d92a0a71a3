package offline

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/wire"
)

// destroyAll replaces the changes of the plan that refreshed with a delete of every object (docs/reference/ordering.md, rule 26).
func destroyAll(plan *change.Draft, objects *change.Inventory, w *walk.Walker) {
	changes := make([]*change.Change, 0, len(objects.All))
	for _, object := range objects.All {
		exists := object.Presence.Condition()
		if !plan.Prover.CanHold(exists) {
			continue
		}
		c := objects.Deletion(plan.Plan, plan.NodeFor(object.Addr), object)
		plan.SetCondition(c, exists, exists)
		if refreshed := plan.Current(object.Addr); refreshed != nil && object.Deposed == "" {
			c.Deps, c.CreateFirst, c.Args = refreshed.Deps, refreshed.CreateFirst, refreshed.Args
		}
		c.Causes = []change.Cause{{Kind: wire.CauseDestroyMode, Text: "A destroy removes every object."}}
		// Refreshing a configured instance writes its block's setting over the one in state.
		skipDestroy(plan.Dialect, c, object.SkipDestroy && c.Args == nil)
		notePreventDestroy(w, nil, c)
		changes = append(changes, c)
	}
	plan.Report(plan.Protected()...)
	plan.ReplaceChanges(changes)
	// What is destroyed depends on a guess only if the objects come from a configuration whose keys are not known.
	plan.Assumptions = slices.DeleteFunc(plan.Assumptions, func(a *change.Assumption) bool {
		return a.Kind != wire.AssumedCount && a.Kind != wire.AssumedForEach || plan.Prior.FromState
	})
}
