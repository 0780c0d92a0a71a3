package prove

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// Comparison says which values count as equal. In the zero value they are equal only if they have the same content.
type Comparison struct {
	// Types makes a list differ from a tuple, a map from an object, and a number from its text.
	Types bool
	// Loose takes a number for its text and null for an empty collection, as a provider does. Unordered takes lists as sets.
	Loose, Unordered bool
	// InList says that the two values are elements of a sequence. It is only passed on to Known.
	InList bool
	// Known, if it is set, returns the condition under which two known values differ. They may hold unknowns.
	Known func(a, b, given *value.Value, inList bool) *value.Value
}

// Differ returns the condition under which two values differ, in the cases where given holds.
// A value that is known only after apply differs from any other, and one that has an error from none.
func (p *Prover) Differ(a, b, given *value.Value, how Comparison) *value.Value {
	defer p.begin()()
	return p.Decide(given, orFalse(comparer{Prover: p, Comparison: how, given: given}.differ(a, b))).Unmarked()
}

type comparer struct {
	*Prover
	Comparison
	given *value.Value
	depth int
}

func orFalse(condition *value.Value) *value.Value {
	if condition == nil {
		return value.Bool(false)
	}
	return condition
}

// undecided returns a condition of which nothing is known, but that it depends on the values.
func undecided(values ...*value.Value) *value.Value {
	return value.And(value.Derive("undecided", cty.Bool, values...).NotNull())
}

func (c comparer) assuming(condition *value.Value) comparer {
	c.given = value.And(c.given, condition)
	return c
}

// exactly returns the comparer for the operands of a function, which no provider converts.
func (c comparer) exactly() comparer {
	c.Comparison = Comparison{}
	return c
}

// differ returns nil if either value is an error, so that the answer does not matter.
func (c comparer) differ(a, b *value.Value) *value.Value {
	c.depth++
	switch {
	case a.IsFailure() || b.IsFailure():
		return nil
	case a.IsAfterApply() || b.IsAfterApply():
		return value.Bool(true)
	case value.Same(a, b) && !a.MayBeAfterApply() && !c.otherType(a, b):
		return value.Bool(false)
	case c.depth > maxDepth || !c.spend(8):
		return undecided(a, b)
	case a.Operands(value.OpIf) != nil:
		return c.byCases(a, b, false)
	case b.Operands(value.OpIf) != nil:
		return c.byCases(b, a, true)
	case a.IsKnown() && b.IsKnown() && a.LengthKnown() && b.LengthKnown():
		return c.known(a, b)
	case isCollection(a) || isCollection(b):
		return c.collections(a, b)
	default:
		return c.unknown(a, b)
	}
}

// otherType reports whether types count, and two values with the same term have provably different ones.
func (c comparer) otherType(a, b *value.Value) bool {
	return c.Types && a.IsOffline() && a.Type() != cty.DynamicPseudoType && b.Type() != cty.DynamicPseudoType &&
		(a.Type().IsPrimitiveType() && a.Type() != b.Type() || a.Type().IsSetType() != b.Type().IsSetType())
}

func isCollection(v *value.Value) bool {
	return v.IsPartial() || v.IsSequence() || v.IsMapping() && v.Rest() == nil
}

// byCases compares a, which holds a choice, with b in each of its two cases.
// swapped says that the caller has them in the other order.
func (c comparer) byCases(a, b *value.Value, swapped bool) *value.Value {
	condition, ifTrue, ifFalse := value.Cases(a)
	cases := [2][2]*value.Value{{ifTrue, b}, {ifFalse, b}}
	if o := b.Operands(value.OpIf); o != nil && value.Same(o[0], condition) {
		_, cases[0][1], cases[1][1] = value.Cases(b)
	}
	c.spend(fuelPerCase)
	var answers [2]*value.Value
	for i, holds := range [2]*value.Value{condition, value.Not(condition)} {
		if swapped {
			slices.Reverse(cases[i][:])
		}
		if c.CanHold(c.given, holds) {
			answers[i] = c.assuming(holds).differ(cases[i][0], cases[i][1])
		}
	}
	return pick(condition, answers[0], answers[1])
}

func (c comparer) known(a, b *value.Value) *value.Value {
	switch {
	case c.Known != nil:
		return c.Known(a, b, c.given, c.InList)
	case a.IsWhollyKnown() && b.IsWhollyKnown(), a.IsMapping() != b.IsMapping(), a.IsSequence() != b.IsSequence(), a.Len() != b.Len(),
		a.IsMapping() && !slices.Equal(a.Keys(), b.Keys()):
		if a.Rest() == nil && b.Rest() == nil {
			return value.Bool(true)
		}
		return undecided(a, b)
	}
	var conditions []*value.Value
	for i := range a.Len() {
		conditions = append(conditions, orFalse(c.differ(a.At(i), b.At(i))))
	}
	if a.Rest() != nil && b.Rest() != nil {
		conditions = append(conditions, orFalse(c.differ(a.Rest(), b.Rest())))
	} else if a.Rest() != nil || b.Rest() != nil {
		conditions = append(conditions, undecided(a, b))
	}
	return value.Or(conditions...)
}

// injective names the functions that give different results for different arguments. A hash is taken to.
var injective = []string{
	"base64encode", "base64gzip", "base64sha256", "base64sha512", "jsonencode", "md5", "sha1", "sha256", "sha512",
	"strrev", "urlencode", "uuidv5", "yamlencode",
}

// unknown compares two values of which one is an unknown with no parts, and neither is a choice.
func (c comparer) unknown(a, b *value.Value) *value.Value {
	if value.Same(a, b) && !a.MayBeAfterApply() { // They differ in type alone.
		return value.Not(value.EqualsNull(a))
	}
	if c.Loose {
		a, b = likeUnknown(a, b), likeUnknown(b, a)
	}
	if isText(a) && isText(b) && (a.Operands(value.OpText) != nil || b.Operands(value.OpText) != nil) {
		if x, y := value.TrimCommon(a, b); !value.Same(x, a) {
			return c.exactly().differ(x, y)
		}
	}
	unequal := value.Not(value.Equal(a, b))
	if unequal.IsKnown() {
		return unequal
	}
	necessary := value.Bool(true)
	if x, y := a.Term(), b.Term(); x != nil && y != nil && x.Op == y.Op && len(x.Operands) == len(y.Operands) {
		// One operation gives the same result for the same operands.
		conditions := make([]*value.Value, len(x.Operands))
		for i := range conditions {
			conditions[i] = orFalse(c.exactly().differ(x.Operands[i], y.Operands[i]))
		}
		if necessary = value.Or(conditions...); necessary.IsFalse() || slices.Contains(injective, x.Op) {
			return necessary
		}
	}
	switch {
	case value.HasChoice(a):
		return c.byCases(a, b, false)
	case value.HasChoice(b):
		return c.byCases(b, a, true)
	case a.Type() == cty.Bool && b.Type() == cty.Bool && !a.IsNull() && !b.IsNull():
		return boolsDiffer(a, b)
	case c.Loose && (a.IsNull() && !b.IsNonEmpty() || b.IsNull() && !a.IsNonEmpty()):
		return undecided(a, b) // It may be empty, or the provider's default.
	default:
		return value.And(necessary, unequal)
	}
}

// boolsDiffer compares two bools as conditions, so that !(a && b) is the same as !a || !b.
func boolsDiffer(a, b *value.Value) *value.Value {
	null := value.Null(cty.Bool)
	return value.Or(exactlyOne(a, b), exactlyOne(value.Equal(a, null), value.Equal(b, null)))
}

func exactlyOne(a, b *value.Value) *value.Value {
	if value.Same(a, b) {
		return value.Bool(false)
	}
	return value.Or(value.And(a, value.Not(b)), value.And(value.Not(a), b))
}

func isText(v *value.Value) bool {
	return v.Kind() == value.StringKind || v.IsOffline() && v.Type() == cty.String
}

// likeUnknown converts a known number, bool or string to the type of the unknown that it is compared with, as a provider would.
func likeUnknown(v, unknown *value.Value) *value.Value {
	if v.IsKnown() && unknown.IsOffline() && unknown.Type().IsPrimitiveType() {
		if converted, err := value.Convert(v, unknown.Type()); err == nil {
			return converted
		}
	}
	return v
}

// AfterApply returns the condition under which a part of a value is known only after apply.
func (p *Prover) AfterApply(v, given *value.Value) *value.Value {
	defer p.begin()()
	return p.Decide(given, p.afterApply(v, 0)).Unmarked()
}

func (p *Prover) afterApply(v *value.Value, depth int) *value.Value {
	switch {
	case v.HasAfterApply() || !v.MayBeAfterApply():
		return value.Bool(v.HasAfterApply())
	case depth > maxDepth || !p.spend(fuelPerCase):
		return undecided(v)
	case v.IsKnown() && v.Rest() == nil:
		conditions := make([]*value.Value, v.Len())
		for i := range conditions {
			conditions[i] = p.afterApply(v.At(i), depth+1)
		}
		return value.Or(conditions...)
	}
	if condition, ifTrue, ifFalse := value.Cases(v); condition != nil {
		return value.Or(p.afterApply(condition, depth+1), pick(condition, p.afterApply(ifTrue, depth+1), p.afterApply(ifFalse, depth+1)))
	}
	if !v.IsPartial() {
		return undecided(v)
	}
	var conditions []*value.Value
	for _, part := range value.PartsOf(v, value.UnknownKind).Parts {
		waits := value.And(part.When, value.Or(p.afterApply(part.Key, depth+1), p.afterApply(part.Elem, depth+1)))
		if part.When.MayBeAfterApply() || len(part.Over) > 0 && p.CanHold(waits) {
			waits = undecided(part.Describe(waits, part.When))
		} else if len(part.Over) > 0 {
			continue
		}
		conditions = append(conditions, waits)
	}
	return value.Or(conditions...)
}
