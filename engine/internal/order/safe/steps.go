package safe

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// Surviving returns those of some changes that leave an existing object in place.
func Surviving(changes ...*change.Change) []*change.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *change.Change) bool { return c.Action != wire.Update && c.Action != wire.NoOp })
}

// Steps returns the step that does op to each object, whether or not the real apply has it.
func Steps(op wire.Op, changes ...*change.Change) []order.Step {
	var steps []order.Step
	for _, c := range changes {
		steps = append(steps, order.StepOf(op, c))
	}
	return steps
}

// Destroys returns the destroy steps that the real apply has for some changes.
func Destroys(changes ...*change.Change) []order.Step {
	return applied(changes, func(step order.Step) bool { return step.Op == wire.OpDestroy })
}

// Writers returns the create, update and read steps that the real apply has for some changes.
func Writers(changes ...*change.Change) []order.Step { return applied(changes, isWriter) }

func isWriter(step order.Step) bool { return !step.Removes() }

// applied returns those steps of the real apply that carry out some changes, and pass keep.
func applied(changes []*change.Change, keep func(order.Step) bool) []order.Step {
	var steps []order.Step
	for _, c := range changes {
		for _, op := range order.Ops(c) {
			if step := order.StepOf(op, c); keep(step) && !c.NotApplied {
				steps = append(steps, step)
			}
		}
	}
	return steps
}
