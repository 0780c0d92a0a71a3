package eval

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// splat is source[*] followed by each.
type splat struct {
	source *operand
	each   node
}

var (
	errNullSplat  = errors.New("[*] cannot be applied to a list, set or tuple that is null")
	errMixedSplat = errors.New("the results of this splat differ in type, so they do not make a list; use a for expression")
)

func isSequenceType(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() || ty.IsTupleType() }

func (n *splat) eval(f *frame) *value.Value {
	before := len(f.problems)
	source := f.eval(n.source.node)
	switch {
	case len(f.problems) > before:
		return failure
	case source.IsSequence():
		return n.known(f, source)
	case source.IsNull() && isSequenceType(source.Type()):
		return f.fail(badLoop, &n.source.rng, errNullSplat)
	case source.IsNull():
		return value.Tuple(nil).SensitiveLike(source)
	case source.IsKnown():
		return n.single(f, source)
	case source.IsAfterApply() && (source.Type() == cty.DynamicPseudoType || isSequenceType(source.Type())):
		return n.afterApply(f, source)
	case source.IsOffline() && mayBeSequence(source):
		return n.overParts(f, source)
	case !source.MayBeNull():
		return n.single(f, source)
	default: // It has no element if it turns out to be null.
		isNull := value.EqualsNull(source)
		return value.If(isNull, value.Tuple(nil), n.single(f, source.NotNull()))
	}
}

func (n *splat) apply(f *frame, item *value.Value) *value.Value {
	f.bind(item)
	result := f.eval(n.each)
	f.unbind(1)
	return result
}

// single applies the splat to a value that is not a sequence, as to a tuple of it.
func (n *splat) single(f *frame, source *value.Value) *value.Value {
	return n.known(f, value.Tuple([]*value.Value{source}).SensitiveLike(source))
}

func (n *splat) known(f *frame, source *value.Value) *value.Value {
	before := len(f.problems)
	elems := make([]*value.Value, 0, source.Len())
	f.each(source, func(source *value.Value, i int) { elems = append(elems, n.apply(f, source.At(i))) })
	switch {
	case f.exceeded != nil:
		return failure
	case len(f.problems) > before:
		failed := len(f.problems)
		ty := n.resultType(f, source.Type())
		f.problems = f.problems[:failed]
		return failure.Typed(ty)
	case source.Kind() == value.TupleKind:
		return f.bounded(value.Tuple(elems)).SensitiveLike(source)
	case len(elems) == 0:
		return value.List(n.probe(f, source.Type().ElementType()), nil).SensitiveLike(source)
	}
	list, uniform := value.ListOf(elems)
	if !uniform && !list.HasInexactType() {
		return f.fail(badLoop, &n.source.rng, errMixedSplat)
	}
	return f.bounded(list).SensitiveLike(source)
}

// resultType returns the type of the splat over a sequence of a type.
func (n *splat) resultType(f *frame, sequence cty.Type) cty.Type {
	if !sequence.IsTupleType() {
		return cty.List(n.probe(f, sequence.ElementType()))
	}
	types := make([]cty.Type, sequence.Length())
	for i := range types {
		types[i] = n.probe(f, sequence.TupleElementType(i))
	}
	return cty.Tuple(types)
}

// probe returns the type that the splat gives for an element of type elem. It reports an error if that type has no
// such attribute.
func (n *splat) probe(f *frame, elem cty.Type) cty.Type {
	failsIf := f.failsIf
	ty := n.apply(f, failure.Typed(elem)).Type()
	f.failsIf = failsIf
	return ty
}

// afterApply applies the splat to a value that is known after apply.
func (n *splat) afterApply(f *frame, source *value.Value) *value.Value {
	var each *value.Value
	f.eachAfterApply(source, func(_, elem *value.Value) { each = n.apply(f, elem) })
	result := value.Choose("for", cty.DynamicPseudoType, source, each)
	if ty := source.Type(); ty != cty.DynamicPseudoType {
		return result.Typed(n.resultType(f, ty)).NotNull().WithBounds(source.Bounds()).Settled()
	}
	return result
}

// mayBeSequence reports whether nothing shows a value that is not known offline to be other than a sequence.
func mayBeSequence(v *value.Value) bool {
	if v.Type() != cty.DynamicPseudoType {
		return isSequenceType(v.Type())
	}
	p := value.PartsOf(v, value.UnknownKind)
	return p != nil && p.Kind < value.ObjectKind
}

// overParts applies the splat to a sequence that is not known offline.
// x[*].id gets the same term as [for e in x : e.id].
func (n *splat) overParts(f *frame, source *value.Value) *value.Value {
	before := len(f.problems)
	f.mayBeNull(source)
	p := f.eachPart(source, value.UnknownKind, func(_, elem *value.Value) *value.Value { return n.apply(f, elem) })
	if len(f.problems) > before {
		return failure
	}
	ty, kind := cty.DynamicPseudoType, value.TupleKind
	if source.Type().IsCollectionType() && len(p.Parts) > 0 && !p.Parts[0].Elem.HasOpen() {
		ty, kind = cty.List(p.Parts[0].Elem.Type()), value.ListKind
	}
	return f.partial(p.Parts, func() *value.Value { return p.AsSequence(kind).Value(ty) }).SensitiveLike(source)
}
