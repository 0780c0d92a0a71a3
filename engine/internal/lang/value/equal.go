package value

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/wire"
)

// Equal is the == operator. The result is a bool, or an unknown whose term does not depend on the order of a and b.
func Equal(a, b *Value) *Value {
	answer := equal(a, b, false)
	if answer == undecided {
		// Hashes differ between runs, so they may order the term but not the sources and origins.
		result := deriveBy(OpEqual, cty.Bool, func(o []*Value) *Value { return Equal(o[0], o[1]) }, a, b).NotNull()
		result.body.hash = hashUnordered(OpEqual, []*Value{a, b})
		return result
	}
	if a.IsNull() != b.IsNull() {
		return Bool(false).SensitiveLike(a, b).EphemeralLike(a, b)
	}
	return Bool(answer == yes).DerivedFrom(a, b)
}

// EqualsNull is v == null.
func EqualsNull(v *Value) *Value { return Equal(v, Null(cty.DynamicPseudoType)) }

type verdict uint8

const (
	no verdict = iota
	yes
	undecided
)

func verdictOf(b bool) verdict {
	if b {
		return yes
	}
	return no
}

// equal compares two values. Inside a resource it is loose, because the schema converts what is
// configured: a tuple there may really be a list, an object a map, and "80" a number.
func equal(a, b *Value, loose bool) verdict {
	loose = loose || a.lacksSchema() || b.lacksSchema()
	switch {
	case (a.IsOffline() || b.IsOffline()) && offlineDiffer(a, b):
		return no
	case !a.IsKnown() && !b.IsKnown():
		return equalUnknowns(a, b)
	case !a.IsKnown():
		return a.equalKnown(b)
	case !b.IsKnown():
		return b.equalKnown(a)
	case a.IsNull() || b.IsNull():
		return verdictOf(a.kind == b.kind)
	case a.kind == StringKind && b.kind == StringKind:
		return verdictOf(a.str == b.str)
	case loose && a.kind != b.kind && a.kind.isPrimitive() && b.kind.isPrimitive():
		return verdictOf(a.Text() == b.Text())
	case a.kind.isPrimitive() || b.kind.isPrimitive():
		return verdictOf(a.kind == b.kind && Same(a, b))
	}
	switch {
	case a.IsMapping() != b.IsMapping() || a.kind != b.kind && !loose:
		return no
	case a.Rest() != nil || b.Rest() != nil || !a.LengthKnown() || !b.LengthKnown():
		return equalOpaque(a, b)
	case a.Len() != b.Len() || !loose && a.IsWhollyKnown() && b.IsWhollyKnown() && !Same(a, b):
		return no
	case !loose && !a.HasInexactType() && !b.HasInexactType() && !SameType(a.Type(), b.Type()):
		return no
	case !slices.Equal(a.body.keys, b.body.keys):
		return no
	}
	answer, afterApply := yes, false
	for i, elem := range a.body.elems {
		other := b.body.elems[i]
		switch equal(elem, other, loose) {
		case no:
			// The real tools stop at the first element of a sequence that they cannot compare.
			if afterApply && a.IsSequence() {
				return undecided
			}
			return no
		case undecided:
			answer, afterApply = undecided, afterApply || elem.HasAfterApply() || other.HasAfterApply()
		case yes:
		}
	}
	return answer
}

func equalUnknowns(a, b *Value) verdict {
	untyped := a.body.ty == cty.DynamicPseudoType || b.body.ty == cty.DynamicPseudoType
	if a.IsFailure() || !untyped && !SameType(a.body.ty, b.body.ty) {
		return undecided
	}
	return equalOpaque(a, b)
}

// equalOpaque compares two values by their terms alone. Equal terms prove equality, and different terms prove nothing.
func equalOpaque(a, b *Value) verdict {
	if !a.MayBeAfterApply() && !b.MayBeAfterApply() && Same(a, b) {
		return yes
	}
	return undecided
}

// equalKnown compares the unknown v with a known value. The answer is no if the type, prefix or bounds of v rule that
// value out, and otherwise undecided.
func (v *Value) equalKnown(known *Value) verdict {
	ty := v.body.ty
	switch {
	case known.IsNull():
		if v.MayBeNull() {
			return undecided
		}
		return no
	case v.excludes(known):
		return no
	case known.kind == StringKind && (!strings.HasPrefix(known.str, v.str) || known.str == "" && v.IsNonEmpty()):
		return no
	case ty == cty.DynamicPseudoType:
		return undecided
	case known.kind.isPrimitive() || kindOf(ty).isPrimitive():
		if known.kind != kindOf(ty) {
			return no
		}
	case known.HasInexactType():
	case known.kind != kindOf(ty) || !ty.HasDynamicTypes() && !SameType(ty, known.Type()):
		return no
	}
	least, most := v.Bounds()
	knownLeast, knownMost := known.Bounds()
	if known.Rest() == nil && (knownMost < least || knownLeast > most) {
		return no
	}
	return undecided
}

// offlineDiffer reports whether two numbers, or two texts, differ whatever the values not known offline are.
func offlineDiffer(a, b *Value) bool {
	if a.kind >= TupleKind || b.kind >= TupleKind || a.HasAfterApply() || b.HasAfterApply() || a.IsNull() || b.IsNull() {
		return false
	}
	if distinct(a, b) {
		return true
	}
	if a.Operands(opSum) != nil || b.Operands(opSum) != nil {
		return a.kind != StringKind && b.kind != StringKind && numbersDiffer(a, b)
	}
	isText := func(v *Value) bool { return v.kind == StringKind || v.kind == UnknownKind }
	return (a.Operands(OpText) != nil || b.Operands(OpText) != nil) && isText(a) && isText(b) && textsDiffer(a, b)
}

// distinct reports whether two unknowns with different terms are sure to have different values. That holds for
// the same identifying attribute of two existing objects of one type, and for the times of two plans.
func distinct(a, b *Value) bool {
	x, y := a.soleSource(), b.soleSource()
	switch {
	case x == nil || y == nil || Same(a, b):
		return false
	case x.Instance == nil || y.Instance == nil:
		return x.Name == PlanTime && y.Name == PlanTime
	default:
		return x.Kind == wire.InputState && y.Kind == wire.InputState && x.Attribute == y.Attribute && x.Instance.Type == y.Instance.Type && *x.Instance != *y.Instance
	}
}

// PlanTime is the name of the source of plantimestamp().
const PlanTime = "plantimestamp()"

// soleSource returns the source of an unknown that is never empty, and that is that source's own value.
func (v *Value) soleSource() *Source {
	if !v.IsOffline() || !v.IsNonEmpty() || v.body.term != nil || v.body.causes == nil || !v.body.causes.isLeaf() {
		return nil
	}
	return &v.body.causes.item
}
