package links

import (
	"net/netip"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// KeepsPartOf reports whether the new object of a replacement asks for some of what the old one has in an argument:
// the same value, one element of a list, or an address range that overlaps.
func KeepsPartOf(c *change.Change, argument string) bool {
	was := slices.Concat(leavesAt(c.Prior.Args, argument), leavesAt(c.Prior.Stored, argument))
	return slices.ContainsFunc(leavesAt(c.Args, argument), func(will *value.Value) bool {
		return slices.ContainsFunc(was, func(old *value.Value) bool { return value.Same(old, will) || rangesOverlap(old, will) })
	})
}

func leavesAt(body *value.Value, path string) []*value.Value {
	if v := ValueAt(body, path); v != nil {
		return flatten([]*value.Value{v})
	}
	return nil
}

func rangesOverlap(a, b *value.Value) bool {
	textA, _ := Text(a)
	textB, _ := Text(b)
	rangeA, errA := netip.ParsePrefix(textA)
	rangeB, errB := netip.ParsePrefix(textB)
	return errA == nil && errB == nil && rangeA.Overlaps(rangeB)
}
