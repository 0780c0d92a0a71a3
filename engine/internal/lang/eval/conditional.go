package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

type conditional struct {
	test     *operand
	branches [2]node
	rng      *hcl.Range
	// slot holds the *branchTypes.
	slot int
}

// branchTypes caches the common type of a conditional's two types, and its number of parts. The branches usually have
// the same types in every instance.
type branchTypes struct {
	types   [2]cty.Type
	unified cty.Type
	size    int64
}

func (n *conditional) eval(f *frame) *value.Value {
	test := f.selector(n.test, cty.Bool, badCondition)
	// Both branches give their type, but only the one taken gives its errors.
	var results [2]*value.Value
	var failed [2]bool
	for i, branch := range n.branches {
		if test != nil && test.IsKnown() && test.True() == (i == 0) {
			results[i] = f.eval(branch)
			continue
		}
		failsIf, untaken := f.failsIf, f.untaken
		f.failsIf = nil
		f.untaken = untaken || f.vars != nil && (test == nil || test.IsKnown())
		result, ok := f.attempt(branch)
		if !ok {
			f.failsIf = value.Bool(true)
		}
		fails := f.failsIf
		results[i], failed[i], f.untaken, f.failsIf = result, !ok, untaken, failsIf
		if fails != nil && f.catching > 0 && test != nil && test.IsOffline() {
			f.mayFail(value.And([]*value.Value{test, value.Not(test)}[i], fails))
		}
	}
	yes, no := results[0], results[1]
	types, seen := f.remembered[n.slot].(*branchTypes)
	if !seen {
		types = &branchTypes{}
		f.remembered[n.slot] = types
	}
	ty := types.resultType(f, yes, no)
	switch {
	case ty == cty.NilType:
		return f.fail(badBranches, n.rng, lazyError(func() string { return describeBranches(yes, no) }))
	case test == nil:
		return failure.Typed(types.boundedType(ty, 0))
	case test.IsFailure(): // Its error is another expression's, so nothing here would turn failure into reported.
		return reported.Typed(types.boundedType(ty, 0))
	case test.IsKnown() && test.True():
		return n.result(f, types, yes, ty).SensitiveLike(test, no).EphemeralLike(test, no)
	case test.IsKnown():
		return n.result(f, types, no, ty).SensitiveLike(test, yes).EphemeralLike(test, yes)
	case yes.IsNull() && no.IsNull():
		return value.Null(types.boundedType(ty, 0)).SensitiveLike(test, yes, no)
	case test.IsOffline():
		return types.choice(test, results, failed, ty)
	default:
		return either(test, yes, no, types.boundedType(ty, 0))
	}
}

// choice returns the result of a conditional whose condition is not known offline.
func (t *branchTypes) choice(test *value.Value, branches [2]*value.Value, failed [2]bool, ty cty.Type) *value.Value {
	for i, branch := range branches {
		if failed[i] {
			branches[i] = reported
		} else if converted, err := value.Widen(branch, t.boundedType(ty, branch.Count())); err == nil {
			branches[i] = converted
		}
	}
	result := value.If(test, branches[0], branches[1])
	if ty = t.boundedType(ty, 0); result.Operands(value.OpIf) != nil && ty != cty.DynamicPseudoType {
		return result.Typed(ty).Settled()
	}
	return result
}

// resultType returns the common type of the branches, or cty.NilType.
func (t *branchTypes) resultType(f *frame, yes, no *value.Value) cty.Type {
	if yes.HasOpen() || no.HasOpen() {
		return cty.DynamicPseudoType
	}
	a, b := yes.Type(), no.Type()
	switch {
	case a == cty.DynamicPseudoType && yes.IsNull() && !yes.IsSensitive():
		a = b
	case b == cty.DynamicPseudoType && no.IsNull() && !no.IsSensitive():
		b = a
	case a == cty.DynamicPseudoType || b == cty.DynamicPseudoType:
		return cty.DynamicPseudoType
	}
	if !value.SharedType(a, t.types[0]) || !value.SharedType(b, t.types[1]) {
		if !f.spend(typeFuel(yes) + typeFuel(no)) {
			return cty.DynamicPseudoType
		}
		t.types, t.unified = [2]cty.Type{a, b}, value.Unify([]cty.Type{a, b})
		t.size = value.TypeSize(t.unified, maxBareTypeSize+yes.Count()+no.Count())
		f.spend(t.size / 4)
	}
	if t.unified == cty.NilType && (yes.HasInexactType() || no.HasInexactType()) && !isStringAndCollection(yes, no) && !isStringAndCollection(no, yes) {
		return cty.DynamicPseudoType
	}
	return t.unified
}

// isStringAndCollection reports whether two values have no common type, whatever a schema says about them.
func isStringAndCollection(a, b *value.Value) bool {
	return (a.Kind() == value.StringKind || a.IsUnknownString()) && (b.IsSequence() || b.IsMapping())
}

// maxBareTypeSize bounds the size of the type of a null, an unknown or an empty collection. The limits on values do
// not cover such a type, and each conditional in a chain could double it.
const maxBareTypeSize = 2048

// boundedType returns ty as the type of a result with that many parts, or "any" if ty is far larger than the result.
func (t *branchTypes) boundedType(ty cty.Type, parts int64) cty.Type {
	if t.size > maxBareTypeSize+parts {
		return cty.DynamicPseudoType
	}
	return ty
}

// typeFuel returns the cost of unifying a value's type. For a list, set or map it does not grow with the length.
func typeFuel(v *value.Value) int64 {
	if v.Kind() == value.TupleKind || v.Kind() == value.ObjectKind {
		return v.Count() / 4
	}
	return v.Count() / 4 / int64(max(v.Len(), 1))
}

func (n *conditional) result(f *frame, types *branchTypes, v *value.Value, ty cty.Type) *value.Value {
	converted, err := value.Widen(v, types.boundedType(ty, v.Count()))
	switch {
	case err == nil:
		return converted
	case v.HasInexactType():
		return v
	default:
		return f.fail(badBranches, n.rng, err).Typed(ty)
	}
}

// either returns the result of a conditional whose condition is known after apply. The result keeps what is true of both
// branches, such as not being null.
func either(test, yes, no *value.Value, ty cty.Type) *value.Value {
	result := value.Select("?", ty, test, value.Tuple([]*value.Value{yes, no})).SensitiveLike(yes, no)
	if !yes.MayBeNull() && !no.MayBeNull() {
		result = result.NotNull()
	}
	if (ty == cty.Number || ty.IsCollectionType()) && !yes.IsNull() && !no.IsNull() && value.SameType(yes.Type(), no.Type()) {
		minYes, maxYes := yes.Bounds()
		minNo, maxNo := no.Bounds()
		return result.WithBounds(min(minYes, minNo), max(maxYes, maxNo)).Settled()
	}
	return result
}

func describeBranches(yes, no *value.Value) string {
	a, b := value.Describe(yes), value.Describe(no)
	if a == b {
		return fmt.Sprintf("each result is %s, but their elements do not convert to one type", a)
	}
	return fmt.Sprintf("the result is %s if the condition is true, and %s if it is false, and they do not convert to one type", a, b)
}
