package move

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// Existing collects the moves of a draft's configuration, and returns them with the prior objects at their new addresses.
// It reports problems to the draft. If the moved blocks contradict each other, no object moves.
func Existing(plan *change.Draft) (*Set, *change.Inventory) {
	moves, diags := Collect(plan.Config, plan.Dialect.MovesModules)
	plan.Report(diags...)
	objects := plan.Prior.Objects
	if diags.HasErrors() {
		return moves, change.NewInventory(objects)
	}
	addresses := make([]addr.Instance, len(objects))
	for i, object := range objects {
		addresses[i] = object.Addr
	}
	moved, diags := moves.Apply(slices.Compact(addresses))
	plan.Report(diags...)
	if len(moved) > 0 {
		objects = slices.Clone(objects)
		for i, object := range objects {
			if to, ok := moved[object.Addr]; ok {
				arrived := *object
				arrived.Addr = to
				objects[i] = new(attrs.Retyped(arrived))
			}
		}
		change.SortObjects(objects)
	}
	return moves, change.NewInventory(objects)
}
