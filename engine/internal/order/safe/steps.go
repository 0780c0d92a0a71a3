package safe

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// stay returns the objects that the apply neither destroys nor forgets.
func stay(changes []*change.Change) []*change.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *change.Change) bool { return c.Action != wire.Update && c.Action != wire.NoOp })
}

func stepsOf(op wire.Op, changes []*change.Change) []wire.Step {
	var steps []wire.Step
	for _, c := range changes {
		steps = append(steps, stepOf(op, c))
	}
	return steps
}

func stepOf(op wire.Op, c *change.Change) wire.Step {
	return wire.Step{ID: order.StepID(op, c), Op: op, Address: c.Addr.String(), Deposed: c.Deposed}
}

func destroys(changes []*change.Change) []wire.Step {
	return planned(changes, func(step *wire.Step) bool { return step.Op == wire.OpDestroy })
}

func writers(changes []*change.Change) []wire.Step { return planned(changes, writes) }

// planned returns those steps of the real apply that carry out some changes, and pass keep.
func planned(changes []*change.Change, keep func(*wire.Step) bool) []wire.Step {
	var steps []wire.Step
	for _, c := range changes {
		for _, op := range order.Ops(c.Action) {
			if step := stepOf(op, c); keep(&step) && !c.NotApplied {
				steps = append(steps, step)
			}
		}
	}
	return steps
}
