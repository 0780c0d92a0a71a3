package value

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Set returns a set of elems, which must already have the element type, in cty's order. Elements that are the Same are
// merged, except those known after apply, which Terraform keeps apart too.
func Set(elem cty.Type, elems []*Value) *Value {
	type member struct {
		*Value
		order []byte
	}
	members := make([]member, 0, len(elems))
	seen := make(map[uint64]int, len(elems))
	var marks flags
	for _, v := range elems {
		marks |= v.flags
		if !v.HasAfterApply() {
			hash := v.Hash()
			if i, repeated := seen[hash]; repeated {
				if v.origins != members[i].origins && v.HasOrigin() {
					members[i].Value = members[i].DerivedFrom(v)
				}
				continue
			}
			seen[hash] = len(members)
		}
		m := member{Value: v}
		if v.kind >= TupleKind {
			m.order = appendOrder(nil, v)
		}
		members = append(members, m)
	}
	slices.SortStableFunc(members, func(a, b member) int {
		switch rank := cmp.Compare(setRank(a.Value), setRank(b.Value)); {
		case rank != 0:
			return rank
		case a.kind == StringKind:
			return strings.Compare(a.str, b.str)
		case a.kind == NumberKind || a.kind == BoolKind:
			return CompareNumbers(a.Value, b.Value)
		default:
			return bytes.Compare(a.order, b.order)
		}
	})
	ordered := make([]*Value, len(members))
	for i, m := range members {
		ordered[i] = m.Value
	}
	set := collection(SetKind, cty.Set(elem), nil, ordered)
	if marks&hasSensitive != 0 {
		set.flags |= sensitive | hasSensitive
	}
	return set
}

// LengthKnown is false for a set whose unknown elements may turn out to be equal to others.
func (v *Value) LengthKnown() bool { return v.kind != SetKind || v.Len() < 2 || v.IsWhollyKnown() }

// setRank puts known elements first, then unknowns, then null.
func setRank(v *Value) Kind {
	switch v.kind {
	case NullKind:
		return MapKind + 2
	case UnknownKind:
		return MapKind + 1
	default:
		return min(v.kind, TupleKind)
	}
}

// appendOrder appends the bytes by which cty orders the collections in a set.
func appendOrder(out []byte, v *Value) []byte {
	brackets := "<>"
	switch v.kind {
	case UnknownKind:
		return append(out, '?')
	case NullKind:
		return append(out, '~')
	case BoolKind:
		return append(out, "FT"[v.num])
	case NumberKind:
		if v.big == nil && -1e10 < v.num && v.num < 1e10 {
			return strconv.AppendInt(out, v.num, 10)
		}
		return v.Float().Append(out, 'g', 10)
	case StringKind:
		return strconv.AppendQuote(out, v.str)
	case ListKind, SetKind:
		brackets = "[]"
	case MapKind:
		brackets = "{}"
	case TupleKind, ObjectKind:
	}
	out = append(out, brackets[0])
	for i, elem := range v.body.elems {
		if v.kind == MapKind {
			out = append(strconv.AppendQuote(out, v.body.keys[i]), ':')
		}
		out = append(appendOrder(out, elem), ';')
	}
	return append(out, brackets[1])
}

// holds reports whether a wholly known set has an element.
func (v *Value) holds(elem *Value) bool {
	elems := v.body.elems
	if elem.kind == StringKind && len(elems) > 0 && elems[0].kind == StringKind && elems[len(elems)-1].kind == StringKind {
		_, found := slices.BinarySearchFunc(elems, elem.str, func(v *Value, s string) int { return strings.Compare(v.str, s) })
		return found
	}
	return slices.ContainsFunc(elems, elem.sameAs)
}
