package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/wire"
)

func allWhollyKnown(values []*value.Value) bool {
	return !slices.ContainsFunc(values, func(v *value.Value) bool { return !v.IsWhollyKnown() })
}

func allKnown(values []*value.Value) bool {
	return !slices.ContainsFunc(values, func(v *value.Value) bool { return !v.IsKnown() })
}

// derived is the unknown result of a function that reads the whole of its arguments.
func (c *call) derived() *value.Value {
	return refined(value.Derive(c.name, c.result, c.args...))
}

// refined marks a result as not null when it has a type, as cty does.
func refined(v *value.Value) *value.Value {
	if v.Type() == cty.DynamicPseudoType {
		return v
	}
	return v.NotNull()
}

// unknownFrom returns the result of a function that is unknown because of only some parts of its arguments. Those
// parts decide which kind of unknown it is. The result is not marked as sensitive.
func (c *call) unknownFrom(ty cty.Type, parts ...*value.Value) *value.Value {
	v := value.Choose(c.name, ty, value.Tuple(parts), c.args...).Nonsensitive()
	if v.IsOffline() {
		return v.NotNull()
	}
	return refined(v)
}

// unknownFromArgs calls unknownFrom with the arguments that are themselves unknown.
func (c *call) unknownFromArgs(ty cty.Type) *value.Value {
	return c.unknownFrom(ty, slices.DeleteFunc(slices.Clone(c.args), (*value.Value).IsKnown)...)
}

// offline is a result that the real tool would have, and that no input to plangraph can supply.
func (c *call) offline(identity ...*value.Value) *value.Value {
	source := value.Source{Kind: wire.InputOther, Name: c.name + "()"}
	return value.Offline(source, value.String(c.name), value.Tuple(identity)).Typed(c.result)
}

// typeOr returns the type of an unknown if it passes the test, and otherwise fallback.
func typeOr(v *value.Value, test func(cty.Type) bool, fallback cty.Type) cty.Type {
	if test(v.Type()) {
		return v.Type()
	}
	return fallback
}

// elementType returns the type of the elements of a list, set or map, and "any" for other values.
func elementType(v *value.Value) cty.Type {
	if kind := v.Kind(); kind != value.TupleKind && kind != value.ObjectKind && v.Type().IsCollectionType() {
		return v.Type().ElementType()
	}
	return cty.DynamicPseudoType
}

// isSingle reports whether an unknown is not a list, set or tuple.
// Where it has no type and is a resource's attribute, the resource's schema decides.
func isSingle(v *value.Value) bool {
	if ty := v.Type(); ty != cty.DynamicPseudoType {
		return !ty.IsListType() && !ty.IsSetType() && !ty.IsTupleType()
	}
	if branches := v.Operands(value.OpIf); branches != nil && !slices.ContainsFunc(branches[1:], maybeSequence) {
		return true
	}
	origin, copied := v.Copied()
	if !copied || v.IsPartial() {
		return v.IsNonEmpty()
	}
	return origin.Attribute == "" || origin.Schema.Single(origin.Attribute, v.IsAfterApply())
}

// maybeSequence looks no further than a value's kind and type.
func maybeSequence(v *value.Value) bool {
	return v.IsSequence() || !v.IsKnown() && !v.IsFailure() && !v.Type().IsPrimitiveType() && !v.IsNonEmpty()
}
