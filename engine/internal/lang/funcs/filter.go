package funcs

import (
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func isEmptyString(v *value.Value) bool { return v.Kind() == value.StringKind && v.Str() == "" }

// isNonEmptyOffline reports whether a value is not known offline, but is known to be neither null nor "".
func isNonEmptyOffline(v *value.Value) bool {
	ty := v.Type()
	return v.IsOffline() && !v.MayBeNull() && (v.IsNonEmpty() || ty != cty.String && ty != cty.DynamicPseudoType)
}

func coalesce(c *call) (*value.Value, error) {
	types := make([]cty.Type, len(c.args))
	for i, arg := range c.args {
		types[i] = arg.Type()
	}
	ty := value.Unify(types)
	if ty == cty.NilType {
		if !slices.ContainsFunc(c.args, (*value.Value).HasInexactType) {
			return nil, errors.New("all the arguments must have the same type")
		}
		ty = cty.DynamicPseudoType
	}
	for i, arg := range c.args {
		v, err := value.Widen(arg, ty)
		switch {
		case err != nil:
			return nil, &ArgError{i, err}
		case v.IsNull() || ty == cty.String && isEmptyString(v):
		case v.IsKnown() || isNonEmptyOffline(v):
			return v, nil
		case v.IsOffline():
			return c.firstOffline(v, c.args[i+1:])
		default:
			return refined(value.Derive(c.name, v.Type(), c.args[i:]...)), nil
		}
	}
	return nil, errors.New("every argument is null or an empty string")
}

// firstOffline returns the result of coalesce when its first candidate, v, is not known offline.
func (c *call) firstOffline(v *value.Value, others []*value.Value) (*value.Value, error) {
	if !slices.ContainsFunc(others, func(other *value.Value) bool { return !other.IsNull() && !isEmptyString(other) }) {
		return v.NotNull(), nil // It is v, or else the real tool fails.
	}
	c.args = others
	next, err := coalesce(c)
	if err != nil {
		return nil, err
	}
	if next, err = value.Widen(next, v.Type()); err != nil {
		return nil, err
	}
	filled := v.NotNull()
	if v.Type() == cty.String {
		filled = v.NonEmpty()
	}
	return value.If(nonEmpty(v), filled, next), nil
}

func coalesceList(c *call) (*value.Value, error) {
	for i, arg := range c.args {
		if !arg.IsKnown() {
			break
		}
		if !isIndexed(arg) && (!arg.IsNull() || !arg.Type().IsListType() && !arg.Type().IsTupleType()) {
			return nil, c.wrongKind(i, aList)
		}
	}
	for _, arg := range c.args {
		switch least, _ := arg.Bounds(); {
		case arg.Len() > 0 || arg.IsOffline() && least > 0:
			return arg, nil
		case !arg.IsKnown():
			return c.unknownFrom(cty.DynamicPseudoType, arg), nil
		}
	}
	return nil, errors.New("every argument is null or empty")
}

func compact(c *call) (*value.Value, error) {
	list := c.args[0]
	if !list.IsKnown() {
		return c.derived(), nil
	}
	elems := slices.DeleteFunc(list.Elements(), func(v *value.Value) bool { return v.IsNull() || isEmptyString(v) })
	if slices.ContainsFunc(elems, func(v *value.Value) bool { return !v.IsKnown() && !isNonEmptyOffline(v) }) {
		return c.someOf(elems), nil
	}
	return value.List(cty.String, elems), nil
}

// someOf returns an unknown list that holds some of elems.
func (c *call) someOf(elems []*value.Value) *value.Value {
	list := value.List(elementType(c.args[0]), elems)
	return value.Derive(c.name, list.Type(), list).NotNull()
}

func distinct(c *call) (*value.Value, error) {
	list := c.args[0]
	if !list.IsKnown() || list.HasAfterApply() {
		return value.Derive(c.name, list.Type(), list).NotNull(), nil
	}
	if err := c.spendOn(list); err != nil {
		return nil, err
	}
	seen := make(map[uint64]bool, list.Len())
	elems := slices.DeleteFunc(list.Elements(), func(v *value.Value) bool {
		repeated := seen[v.Hash()]
		seen[v.Hash()] = true
		return repeated
	})
	if len(elems) > 1 && !list.IsWhollyKnown() {
		return c.someOf(elems), nil
	}
	return sequenceLike(list, elems), nil
}

func sortStrings(c *call) (*value.Value, error) {
	list := c.args[0]
	switch {
	case list.Len() == 1 && list.HasOffline():
		return list, nil
	case !list.IsWhollyKnown():
		return c.derived().WithBounds(list.Bounds()).Settled(), nil
	}
	if err := c.spendOn(list); err != nil {
		return nil, err
	}
	elems := list.Elements()
	if slices.ContainsFunc(elems, (*value.Value).IsNull) {
		return nil, argErrorf(0, "a null element cannot be sorted")
	}
	slices.SortStableFunc(elems, func(a, b *value.Value) int { return strings.Compare(a.Str(), b.Str()) })
	return value.List(cty.String, elems), nil
}

func allTrue(c *call) (*value.Value, error) {
	list := c.args[0]
	if !list.IsKnown() {
		return c.derived(), nil
	}
	var offline *value.Value
	for _, v := range list.Elements() {
		switch {
		case v.IsAfterApply() && offline == nil:
			return c.unknownFrom(cty.Bool, v), nil
		case v.IsAfterApply():
			return c.unknownFrom(cty.Bool, offline), nil
		case v.IsOffline() && offline == nil:
			offline = v
		case v.IsKnown() && !v.True():
			return value.Bool(false), nil
		}
	}
	if offline != nil {
		return c.derived(), nil
	}
	return value.Bool(true), nil
}

func anyTrue(c *call) (*value.Value, error) {
	if !c.args[0].IsKnown() {
		return c.derived(), nil
	}
	return c.anyOf(c.args[0].Elements()), nil
}

// anyOf returns whether any of the bools is true. If one is not known offline then so is the result, because Terraform
// may know it to be true, even if another is known after apply.
func (c *call) anyOf(answers []*value.Value) *value.Value {
	var offline, afterApply []*value.Value
	for _, answer := range answers {
		switch {
		case answer.IsOffline():
			offline = append(offline, answer)
		case answer.IsAfterApply():
			afterApply = append(afterApply, answer)
		case answer.True():
			return value.Bool(true)
		}
	}
	switch {
	case offline != nil && afterApply == nil:
		return value.Or(offline...)
	case offline != nil:
		return c.unknownFrom(cty.Bool, offline...)
	case afterApply != nil:
		return c.unknownFrom(cty.Bool, afterApply...)
	default:
		return value.Bool(false)
	}
}
