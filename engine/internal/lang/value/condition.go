package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A condition is a bool that is known, or not known offline. The functions in this file combine conditions,
// and decide only the plainest cases. Package prove decides whether a condition can hold.

// IsTrue reports whether a condition is known to be true.
func (v *Value) IsTrue() bool { return v.kind == BoolKind && v.num != 0 }

// IsFalse reports whether a condition is known to be false.
func (v *Value) IsFalse() bool { return v.kind == BoolKind && v.num == 0 }

// Not negates a bool, known or not.
func Not(v *Value) *Value {
	if v.IsKnown() {
		return Bool(!v.True()).DerivedFrom(v)
	}
	if o := v.Operands(OpNot); o != nil {
		return o[0].NotNull().DerivedFrom(v)
	}
	return deriveBy(OpNot, cty.Bool, func(o []*Value) *Value { return Not(o[0]) }, v).NotNull()
}

// And returns the condition that all the conditions hold.
func And(conditions ...*Value) *Value { return junction(OpAnd, conditions) }

// Or returns the condition that one of the conditions holds.
func Or(conditions ...*Value) *Value { return junction(OpOr, conditions) }

func junction(op string, conditions []*Value) *Value {
	const maxCompared = 8
	decisive := op == OpOr
	var open []*Value
	for _, c := range conditions {
		near := open[max(0, len(open)-maxCompared):]
		switch {
		case c.IsKnown() && c.True() == decisive:
			return Bool(decisive)
		case c.IsKnown() || slices.ContainsFunc(near, c.sameAs):
		case slices.ContainsFunc(near, func(other *Value) bool { return negates(c, other) || negates(other, c) }):
			return Bool(decisive)
		default:
			open = append(open, asCondition(c))
		}
	}
	switch len(open) {
	case 0:
		return Bool(!decisive)
	case 1:
		return open[0]
	}
	result := deriveBy(op, cty.Bool, func(o []*Value) *Value { return junction(op, o) }, open...).NotNull()
	result.body.hash = hashUnordered(op, open)
	return result
}

func negates(a, b *Value) bool {
	o := a.Operands(OpNot)
	return o != nil && Same(o[0], b)
}

// asCondition turns a bool that is known after apply into one that is not known offline: it may be either.
func asCondition(v *Value) *Value {
	if !v.IsAfterApply() {
		return v
	}
	return derive(hasOffline, "after apply", cty.Bool, []*Value{v}).NotNull()
}

// maxChoiceDepth bounds the choices that are nested in each other's branches.
const maxChoiceDepth = 64

// If returns yes if a condition holds, and otherwise no. A branch that has an error is Failure().
// The result keeps what is true of both branches, such as their type, or that they are not null.
func If(condition, yes, no *Value) *Value {
	if o := condition.Operands(OpNot); o != nil {
		return If(o[0], no, yes).SensitiveLike(condition)
	}
	switch {
	case condition.IsFailure():
		return condition.Typed(cty.DynamicPseudoType)
	case condition.IsTrue(), !condition.IsAfterApply() && !condition.IsKnown() && interchangeable(yes, no):
		return yes.SensitiveLike(condition, no)
	case condition.IsKnown():
		return no.SensitiveLike(condition)
	}
	v := Choose(OpIf, cty.DynamicPseudoType, condition, yes, no)
	v.flags &^= sensitive
	if t := v.body.term; t != nil {
		t.recompute = func(o []*Value) *Value { return If(o[0], o[1], o[2]) }
		if t.depth = 1 + max(choiceDepth(yes), choiceDepth(no)); t.depth > maxChoiceDepth {
			t.Op = "deep " + OpIf
		} else {
			v.flags |= hasChoice
		}
	}
	if yes.IsFailure() {
		yes = no
	} else if no.IsFailure() {
		no = yes
	}
	return v.likeBoth(yes, no).SensitiveLike(condition, yes, no)
}

// interchangeable reports whether it makes no difference which of two values a condition picks.
func interchangeable(a, b *Value) bool {
	return Same(a, b) && !a.HasAfterApply() && (a.kind == b.kind || a.kind == UnknownKind)
}

func choiceDepth(v *Value) int {
	if v.Operands(OpIf) == nil {
		return 0
	}
	return v.body.term.depth
}

// likeBoth gives a new unknown what is true of both a and b.
func (v *Value) likeBoth(a, b *Value) *Value {
	if !a.MayBeNull() && !b.MayBeNull() {
		v.flags |= notNull
	}
	if (a.IsNonEmpty() || a.str != "") && (b.IsNonEmpty() || b.str != "") {
		v.flags |= nonEmpty
	}
	if a.kind == TupleKind || a.kind == ObjectKind || b.kind == TupleKind || b.kind == ObjectKind || !SharedType(a.Type(), b.Type()) {
		return v
	}
	if v.body.ty = a.Type(); v.body.ty != cty.Number && !v.body.ty.IsCollectionType() || a.IsNull() || b.IsNull() {
		return v
	}
	if a.IsWhole() && b.IsWhole() {
		v.flags |= whole
	}
	leastA, mostA := a.Bounds()
	leastB, mostB := b.Bounds()
	return v.WithBounds(min(leastA, leastB), max(mostA, mostB))
}

// choiceAttr returns an attribute of a choice as the choice between its branches' attributes, so that
// (c ? a : b).id does not depend on the other arguments of a and b. It returns nil if v is not a choice.
func (v *Value) choiceAttr(name string) *Value {
	o := v.Operands(OpIf)
	if o == nil {
		return nil
	}
	t := v.body.term
	attr := t.attrs[name]
	if attr == nil {
		attr = If(o[0], orFailure(GetAttr(o[1], name)), orFailure(GetAttr(o[2], name)))
		if t.attrs == nil {
			t.attrs = map[string]*Value{}
		}
		t.attrs[name] = attr
	}
	if converted, err := Convert(attr, v.attrType(name)); err == nil && !attr.IsFailure() {
		attr = converted
	}
	if _, copied := v.Copied(); copied {
		return v.passMarksTo(attr, name)
	}
	return attr.SensitiveLike(v)
}

// UnlessFailed returns the other branch of a choice of which one is an error, and any other value as it is.
// With one(x).id, the plan either fails or has x[0].id.
func (v *Value) UnlessFailed() *Value {
	switch o := v.Operands(OpIf); {
	case o != nil && o[1].IsFailure():
		return v.branch(o[2])
	case o != nil && o[2].IsFailure():
		return v.branch(o[1])
	default:
		return v
	}
}

func orFailure(v *Value, err error) *Value {
	if err != nil {
		return Failure()
	}
	return v
}

// OneOf returns the condition that v is in a set, which is wholly known.
func OneOf(v, set *Value) *Value {
	const maxSpelledOut = 4
	if v.IsWhollyKnown() {
		return Bool(set.holds(v))
	}
	var answers []*Value
	for _, elem := range set.body.elems {
		if answer := Equal(v, elem); !answer.IsFalse() {
			answers = append(answers, answer)
		}
		if len(answers) > maxSpelledOut {
			return asCondition(deriveBy("one of", cty.Bool, func(o []*Value) *Value { return OneOf(o[0], o[1]) }, v, set).NotNull())
		}
	}
	return Or(answers...)
}

// Excluding returns the same unknown, known to be none of the elements of a wholly known set.
func (v *Value) Excluding(set *Value) *Value {
	return v.withBody(func(b *body) { b.editExtras(func(e *extra) { e.excluded = set }) })
}

// SameExclusions reports whether Excluding has ruled out the same values for two unknowns.
func SameExclusions(a, b *Value) bool {
	x, y := a.body.extras().excluded, b.body.extras().excluded
	return x == y || x != nil && y != nil && Same(x, y)
}

// excludes reports whether Excluding has ruled out a known value for the unknown v.
func (v *Value) excludes(known *Value) bool {
	excluded := v.body.extras().excluded
	return excluded != nil && excluded.holds(known)
}

// IfEach is If for two values of one shape, such as two planned values of a resource. The choice is made
// for each attribute and element, so those on which the two agree stay known. The result has the marks of yes.
func IfEach(condition, yes, no *Value) *Value {
	switch {
	case yes.body == no.body && yes.body != nil:
		return yes
	case yes.kind != no.kind || yes.kind < TupleKind || yes.kind == SetKind, yes.IsSequence() && yes.Len() != no.Len(),
		(yes.Rest() == nil || no.Rest() == nil) && (yes.Rest() != no.Rest() || !slices.Equal(yes.body.keys, no.body.keys)):
		result := If(condition, yes, no)
		if result.IsOffline() && Identical(ownMarksOf(yes), ownMarksOf(no)) {
			return result.MarkedLike(yes)
		}
		return result
	}
	keys := yes.body.keys
	if yes.Rest() != nil {
		keys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(keys, no.body.keys))))
	}
	elems := make([]*Value, max(len(keys), yes.Len()))
	for i := range elems {
		if keys != nil {
			elems[i] = IfEach(condition, yes.entry(keys[i]), no.entry(keys[i]))
		} else {
			elems[i] = IfEach(condition, yes.body.elems[i], no.body.elems[i])
		}
	}
	result := collection(yes.kind, cty.NilType, keys, elems)
	if yes.kind == ListKind || yes.kind == MapKind {
		result.body.ty = yes.body.ty
	}
	if result.flags |= yes.flags & blocks; yes.Rest() != nil {
		result = result.Open(If(condition, yes.Rest(), no.Rest()))
	}
	return result.MarkedLike(yes)
}

func ownMarksOf(v *Value) *Value { return trueValue.MarkedLike(v) }
