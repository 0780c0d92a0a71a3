package value

import (
	"math"

	"github.com/zclconf/go-cty/cty"
)

// NotNull returns the same unknown, known not to be null.
func (v *Value) NotNull() *Value { return v.with(notNull) }

// WithPrefix returns the same unknown string, known to start with prefix.
func (v *Value) WithPrefix(prefix string) *Value {
	clone := *v.with(notNull)
	if clone.str = prefix; prefix != "" {
		clone.flags |= nonEmpty
	}
	return &clone
}

// MayBeNull reports whether the value is null or an unknown that could be.
func (v *Value) MayBeNull() bool {
	return v.kind == NullKind || v.kind == UnknownKind && v.flags&notNull == 0
}

// IsNonEmpty reports whether an unknown is known not to be the empty string.
func (v *Value) IsNonEmpty() bool { return v.flags&nonEmpty != 0 }

// NonEmpty returns the same unknown, known to be neither null nor the empty string.
func (v *Value) NonEmpty() *Value { return v.with(notNull | nonEmpty) }

// Unrefined returns the same unknown with nothing known about it, not even its type.
func (v *Value) Unrefined() *Value {
	bare := v.withBody(func(b *body) {
		b.ty = cty.DynamicPseudoType
		if b.extra != nil {
			b.editExtras(func(e *extra) { e.bounded = false })
		}
	})
	bare.str = ""
	bare.flags &^= notNull | nonEmpty
	return bare
}

// WithBounds returns the same unknown number, known to lie between least and most inclusive.
// For an unknown collection they bound its length. math.MinInt64 and math.MaxInt64 mean no bound.
func (v *Value) WithBounds(least, most int64) *Value {
	return v.withBody(func(b *body) {
		b.editExtras(func(e *extra) { e.least, e.most, e.bounded = least, most, true })
	})
}

// Bounds returns the least and greatest value of a number, or length of a collection, whether it is known or not.
func (v *Value) Bounds() (least, most int64) {
	switch {
	case v.kind == NumberKind && v.big == nil:
		return v.num, v.num
	case !v.LengthKnown():
		return 1, int64(v.Len())
	case v.IsSequence() || v.IsMapping():
		return int64(v.Len()), int64(v.Len())
	case v.kind != UnknownKind:
		return math.MinInt64, math.MaxInt64
	}
	switch ty, e := v.body.ty, v.body.extras(); {
	case ty.IsTupleType():
		return int64(ty.Length()), int64(ty.Length())
	case ty.IsObjectType():
		return int64(len(ty.AttributeTypes())), int64(len(ty.AttributeTypes()))
	case e.bounded:
		return e.least, e.most
	case ty.IsCollectionType():
		return 0, math.MaxInt64
	default:
		return math.MinInt64, math.MaxInt64
	}
}

// Length returns the number of elements of a collection, known or not.
// An unknown result is bounded, so that length(toset([a.id, b.id])) > 0 is known as in the real tools.
func Length(v *Value) *Value {
	if v.Rest() != nil {
		v = v.Opaque()
	}
	least, most := v.Bounds()
	if least == most {
		return Int(least).SensitiveLike(v)
	}
	if v.IsPartial() {
		return v.body.term.partial.Length.SensitiveLike(v)
	}
	return deriveBy("length", cty.Number, recomputeLength, v).with(notNull|whole).WithBounds(max(least, 0), most)
}

func recomputeLength(operands []*Value) *Value {
	switch v := operands[0]; {
	case v.IsNull():
		return Failure()
	case v.kind.isPrimitive():
		return nil
	default:
		return Length(v)
	}
}

// Settled turns an unknown whose lower and upper bounds are equal into a known value where it can: a number, an empty
// collection, or a list of that many unknown elements. Otherwise it returns v.
func (v *Value) Settled() *Value {
	least, most := v.Bounds()
	if v.kind != UnknownKind || v.MayBeNull() || least != most || v.IsPartial() {
		return v
	}
	ty := v.body.ty
	switch kind := kindOf(ty); {
	case kind == NumberKind:
		return Int(least).MarkedLike(v)
	case !ty.IsCollectionType():
		return v
	case kind == ListKind || least == 0 || kind == SetKind && least == 1:
		elems := make([]*Value, least)
		for i := range elems {
			elems[i] = deriveBy("index", ty.ElementType(), recomputeElement, v, Int(int64(i)))
		}
		return collection(kind, ty, nil, elems).SensitiveLike(v)
	default:
		return v
	}
}

// recomputeElement is Index, but also reads a set at a position.
func recomputeElement(operands []*Value) *Value {
	coll := operands[0]
	if coll.kind == SetKind {
		coll = List(coll.body.ty.ElementType(), coll.body.elems).MarkedLike(coll)
	}
	return orFailure(Index(coll, operands[1]))
}
