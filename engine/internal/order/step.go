package order

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// Step is one operation on one object. Two values are the same step exactly when they are equal.
type Step struct {
	Op   wire.Op
	Addr addr.Instance
	// Deposed is the key of an object that is already deposed in state.
	Deposed string
}

// StepOf returns the step that does op to the object of a change.
func StepOf(op wire.Op, c *change.Change) Step {
	return Step{Op: op, Addr: c.Addr, Deposed: c.Deposed}
}

// WriteStep returns the step that creates, updates or reads an object.
// For an object that does not change, it is the update that the object would have.
func WriteStep(c *change.Change) Step {
	switch {
	case c.Creates():
		return StepOf(wire.OpCreate, c)
	case c.Action == wire.Read:
		return StepOf(wire.OpRead, c)
	default:
		return StepOf(wire.OpUpdate, c)
	}
}

// DestroyStep returns the step that destroys an object.
func DestroyStep(c *change.Change) Step { return StepOf(wire.OpDestroy, c) }

// Removes reports whether the step takes its object out of the state.
func (s Step) Removes() bool { return removes(s.Op) }

func removes(op wire.Op) bool { return op == wire.OpDestroy || op == wire.OpForget }

// SameObject reports whether two steps act on one object, as the two halves of a replacement do.
func (s Step) SameObject(other Step) bool {
	other.Op = s.Op
	return s == other
}

// Ops returns the operations that carry out a change.
func Ops(c *change.Change) []wire.Op {
	if c.ForgetsOld {
		return []wire.Op{wire.OpForget, wire.OpCreate}
	}
	return ops[c.Action]
}

// OpsOf returns the operations that carry out an action, in their order.
func OpsOf(action wire.Action) []wire.Op { return ops[action] }

var ops = map[wire.Action][]wire.Op{
	wire.Create:             {wire.OpCreate},
	wire.Update:             {wire.OpUpdate},
	wire.Replace:            {wire.OpDestroy, wire.OpCreate},
	wire.ReplaceCreateFirst: {wire.OpCreate, wire.OpDestroy},
	wire.Delete:             {wire.OpDestroy},
	wire.Read:               {wire.OpRead},
	wire.Forget:             {wire.OpForget},
}
