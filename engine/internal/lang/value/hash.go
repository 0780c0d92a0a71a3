package value

import "hash/maphash"

// The seed differs in each process, so no input can be made to collide.
// A hash must therefore never decide the order of anything.
var seed = maphash.MakeSeed()

// Same reports whether two values have the same structure, with unknowns compared by their terms.
// It does not tell a tuple from a list, an object from a map, or one null from another, and it ignores marks.
func Same(a, b *Value) bool { return a == b || a.Hash() == b.Hash() }

// Identical reports, in constant time, that two values cannot be told apart, not even by their marks.
// It may miss equal collections that were built separately.
func Identical(a, b *Value) bool {
	if a == b {
		return true
	}
	if a == nil || b == nil || a.kind != b.kind || a.flags != b.flags || a.body != b.body ||
		a.num != b.num || a.big != b.big || a.str != b.str {
		return false
	}
	originA, copiedA := a.Copied()
	originB, copiedB := b.Copied()
	return a.origins == b.origins || copiedA && copiedB && originA == originB
}

// Hash is equal for values that are the Same.
func (v *Value) Hash() uint64 {
	switch v.kind {
	case NullKind, BoolKind:
		return mix(uint64(v.kind), uint64(v.num))
	case NumberKind:
		if v.big != nil {
			return hashText("number", numberIdentity(v.big))
		}
		return mix(uint64(v.kind), uint64(v.num))
	case StringKind:
		return maphash.String(seed, v.str)
	case UnknownKind:
		return v.body.hash
	default:
	}
	b := v.body
	if b.hash == 0 {
		h := uint64(TupleKind)
		if v.IsMapping() {
			h = uint64(ObjectKind)
		}
		unordered := !v.LengthKnown() // Unknowns have no place in a set's order.
		for i, elem := range b.elems {
			if unordered {
				h += mix(uint64(SetKind), elem.Hash())
				continue
			}
			if b.keys != nil {
				h = mix(h, maphash.String(seed, b.keys[i]))
			}
			h = mix(h, elem.Hash())
		}
		if b.rest != nil {
			h = mix(h, b.rest.Hash())
		}
		b.hash = h
	}
	return b.hash
}

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

func hashText(a, b string) uint64 { return mix(maphash.String(seed, a), maphash.String(seed, b)) }

func hashAll(op string, operands []*Value) uint64 {
	h := hashText("term", op)
	for _, operand := range operands {
		h = mix(h, operand.Hash())
	}
	return h
}

// hashUnordered is hashAll for an operation whose operands can come in any order.
func hashUnordered(op string, operands []*Value) uint64 {
	sum := uint64(0)
	for _, operand := range operands {
		sum += mix(0, operand.Hash())
	}
	return mix(hashText("term", op), sum)
}
