package funcs

import (
	"math"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// bytesPerFuel is how many bytes of text one unit of fuel reads or writes.
const bytesPerFuel = 16

// spendOn spends the fuel for reading the whole of some values.
func (c *call) spendOn(values ...*value.Value) error {
	for _, v := range values {
		if err := c.Budget.Spend(v.Count() + v.Size()/bytesPerFuel); err != nil {
			return err
		}
	}
	return nil
}

// spendBytes spends the fuel for a result of n bytes. Call it before building the result.
func (c *call) spendBytes(n int64) error {
	if err := c.Budget.ValueSize.Check(n); err != nil {
		return err
	}
	return c.Budget.Spend(n / bytesPerFuel)
}

// product multiplies sizes. The result is capped, far above any limit, so that it cannot overflow.
func product[T int | int64](a, b T) int64 {
	const ceiling = math.MaxInt64 >> 16
	if b != 0 && int64(a) > ceiling/int64(b) {
		return ceiling
	}
	return int64(a) * int64(b)
}

// worthCaching reports whether arguments are so large that a call should not be repeated for each instance.
func worthCaching(args []*value.Value) bool {
	const manyElements, manyBytes = 64, 2048
	return slices.ContainsFunc(args, func(v *value.Value) bool { return v.Count() >= manyElements || v.Size() >= manyBytes })
}

// recent is a small cache of results, by function name and arguments.
type recent[T any] struct {
	// entries has the most recently used first.
	entries []cacheEntry[T]
}

type cacheEntry[T any] struct {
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
	r.entries = slices.Insert(kept, 0, cacheEntry[T]{name, slices.Clone(args), result})
}
