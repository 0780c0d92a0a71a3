package funcs

import (
	"math"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// bytesPerStep is how much text one evaluation step reads or writes.
const bytesPerStep = 16

// spendOn pays for reading the whole of some values.
func (c *call) spendOn(values ...*value.Value) error {
	for _, v := range values {
		if err := c.Budget.Spend(v.Count() + v.Size()/bytesPerStep); err != nil {
			return err
		}
	}
	return nil
}

// spendBytes pays for a result of n bytes, before it is made.
func (c *call) spendBytes(n int64) error {
	if err := c.Budget.ValueSize.Check(n); err != nil {
		return err
	}
	return c.Budget.Spend(n / bytesPerStep)
}

// product multiplies sizes. It stops far above any limit and far below overflow.
func product[T int | int64](a, b T) int64 {
	const ceiling = math.MaxInt64 >> 16
	if b != 0 && int64(a) > ceiling/int64(b) {
		return ceiling
	}
	return int64(a) * int64(b)
}

// worthRemembering reports whether arguments are so large that each of many instances must not walk them again.
func worthRemembering(args []*value.Value) bool {
	const manyElements, manyBytes = 64, 2048
	return slices.ContainsFunc(args, func(v *value.Value) bool { return v.Count() >= manyElements || v.Size() >= manyBytes })
}

// recent remembers what was computed from the latest arguments.
type recent[T any] struct {
	// entries has the most recently used first.
	entries []remembered[T]
}

type remembered[T any] struct {
	name   string
	args   []*value.Value
	result T
}

func (r *recent[T]) get(name string, args []*value.Value) (result T, ok bool) {
	for i, entry := range r.entries {
		if entry.name == name && slices.EqualFunc(entry.args, args, value.Identical) {
			copy(r.entries[1:], r.entries[:i])
			r.entries[0] = entry
			return entry.result, true
		}
	}
	return result, false
}

func (r *recent[T]) put(name string, args []*value.Value, result T) {
	const capacity = 32
	kept := r.entries[:min(len(r.entries), capacity-1)]
	r.entries = slices.Insert(kept, 0, remembered[T]{name, slices.Clone(args), result})
}
