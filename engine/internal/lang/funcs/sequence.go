package funcs

import (
	"errors"
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// elementsBetween is Value.Elements for a part of a sequence.
func elementsBetween(v *value.Value, start, end int) []*value.Value {
	elems := make([]*value.Value, end-start)
	for i := range elems {
		elems[i] = v.At(start + i)
	}
	return elems
}

// sequenceLike returns elems as a tuple if v is a tuple or an object, and otherwise as a list.
func sequenceLike(v *value.Value, elems []*value.Value) *value.Value {
	if v.Kind() == value.TupleKind || v.Kind() == value.ObjectKind {
		return value.Tuple(elems)
	}
	return value.List(elementType(v), elems)
}

func stringList(texts []string) *value.Value { return value.List(cty.String, stringValues(texts)) }

func stringValues(texts []string) []*value.Value {
	elems := make([]*value.Value, len(texts))
	for i, text := range texts {
		elems[i] = value.String(text)
	}
	return elems
}

func isIndexed(v *value.Value) bool { return v.Kind() == value.ListKind || v.Kind() == value.TupleKind }

const (
	aList     = "a list or a tuple"
	aSequence = "a list, a set or a tuple"
)

func length(c *call) (*value.Value, error) {
	switch v := c.args[0]; {
	case v.Kind() == value.StringKind:
		return stringLength(c)
	case v.IsSequence() || v.IsMapping():
		return value.Length(v), nil
	case v.IsKnown():
		return nil, c.wrongKind(0, "a string or a collection")
	case v.IsOffline() && v.IsNonEmpty():
		return c.derived().WithBounds(1, math.MaxInt64), nil
	default:
		return value.Length(v), nil
	}
}

func element(c *call) (*value.Value, error) {
	list, index := c.args[0], c.args[1]
	switch {
	case list.IsKnown() && !isIndexed(list):
		return nil, c.wrongKind(0, aList)
	case !list.IsKnown() || index.IsAfterApply():
		return value.Derive(c.name, elementType(list), ownUnknown(list), index), nil
	case list.Len() == 1 && index.IsOffline():
		return list.At(0).SensitiveLike(index), nil
	case index.IsOffline():
		return value.Choose(c.name, elementType(list), index, list), nil
	case list.Len() == 0:
		return nil, argErrorf(0, "the list is empty")
	}
	i, err := c.whole(1)
	if err != nil {
		return nil, err
	}
	n := int64(list.Len())
	return list.At(int((i%n + n) % n)).SensitiveLike(index), nil
}

// ownUnknown prepares a collection for Derive, so that the result is sensitive only if the collection itself is, and
// not for one of its elements.
func ownUnknown(v *value.Value) *value.Value {
	if v.IsSensitive() || !v.HasSensitive() {
		return v
	}
	return value.Derive("", cty.DynamicPseudoType, v).Nonsensitive()
}

func one(c *call) (*value.Value, error) {
	switch list := c.args[0]; {
	case !list.IsKnown() || !list.LengthKnown():
		return value.Derive(c.name, elementType(list), list), nil
	case !list.IsSequence():
		return nil, c.wrongKind(0, aSequence)
	case list.Len() == 0:
		return value.Null(elementType(list)), nil
	case list.Len() == 1:
		return list.At(0), nil
	default:
		return nil, argErrorf(0, "it has more than one element")
	}
}

func concat(c *call) (*value.Value, error) {
	total := 0
	for i, arg := range c.args {
		if arg.IsKnown() && !isIndexed(arg) {
			return nil, c.wrongKind(i, aList)
		}
		total += arg.Len()
	}
	if err := c.Budget.Spend(int64(total)); err != nil {
		return nil, err
	}
	ty := concatType(c.args)
	if !allKnown(c.args) {
		return c.unknownFromArgs(ty), nil
	}
	elems := make([]*value.Value, 0, total)
	for i, arg := range c.args {
		converted, err := value.Widen(arg, ty)
		if err != nil {
			return nil, &ArgError{i, err}
		}
		elems = append(elems, converted.Elements()...)
	}
	if ty.IsListType() {
		return value.List(ty.ElementType(), elems), nil
	}
	return value.Tuple(elems), nil
}

// concatType returns the common type of the arguments of concat if they are all lists, and otherwise "any".
func concatType(args []*value.Value) cty.Type {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		if arg.Kind() == value.TupleKind || !arg.Type().IsListType() {
			return cty.DynamicPseudoType
		}
		types[i] = arg.Type()
	}
	if unified := value.Unify(types); unified != cty.NilType {
		return unified
	}
	return cty.DynamicPseudoType
}

func flatten(c *call) (*value.Value, error) {
	list := c.args[0]
	if list.IsKnown() && !list.IsSequence() {
		return nil, c.wrongKind(0, aSequence)
	}
	f := flattening{call: c}
	if err := f.add(list); err != nil {
		return nil, err
	}
	result := value.Tuple(f.elems)
	if len(f.unknowns) > 0 {
		result = c.unknownFrom(cty.DynamicPseudoType, f.unknowns...)
	}
	if f.sensitive {
		return result.Sensitive(), nil
	}
	return result, nil
}

type flattening struct {
	*call
	elems []*value.Value
	// unknowns are the unknown values that may be sequences, so that the result's length is unknown.
	unknowns  []*value.Value
	sensitive bool
}

func (f *flattening) add(v *value.Value) error {
	if v.IsKnown() && !v.IsSequence() || !v.IsKnown() && v != f.args[0] && isSingle(v) {
		f.elems = append(f.elems, v)
		return nil
	}
	if v.IsSensitive() {
		f.sensitive, v = true, v.Nonsensitive()
	}
	if !v.IsKnown() || !v.LengthKnown() {
		f.unknowns = append(f.unknowns, v)
		return nil
	}
	if err := f.Budget.Spend(int64(v.Len())); err != nil {
		return err
	}
	for i := range v.Len() {
		if err := f.add(v.At(i)); err != nil {
			return err
		}
	}
	return nil
}

func slice(c *call) (*value.Value, error) {
	list := c.args[0]
	if list.IsKnown() && !isIndexed(list) {
		return nil, c.wrongKind(0, aList)
	}
	if !allKnown(c.args) {
		return c.unknownFromArgs(typeOr(list, cty.Type.IsListType, cty.DynamicPseudoType)), nil
	}
	var bounds [2]int
	for i := range bounds {
		n, err := c.whole(i + 1)
		if err != nil {
			return nil, err
		}
		if n < 0 || n > int64(list.Len()) {
			return nil, argErrorf(i+1, "the index must be between 0 and the length of the list")
		}
		bounds[i] = int(n)
	}
	start, end := bounds[0], bounds[1]
	if start > end {
		return nil, argErrorf(1, "the start must not come after the end")
	}
	if err := c.Budget.Spend(int64(end - start)); err != nil {
		return nil, err
	}
	return sequenceLike(list, elementsBetween(list, start, end)), nil
}

func reverse(c *call) (*value.Value, error) {
	list := c.args[0]
	switch {
	case !list.IsKnown():
		return c.unknownFromArgs(typeOr(list, cty.Type.IsListType, cty.DynamicPseudoType)), nil
	case !list.IsSequence():
		return nil, c.wrongKind(0, aSequence)
	case !list.LengthKnown() && !list.HasAfterApply():
		return c.unknownFrom(cty.List(elementType(list)), list), nil
	}
	elems := list.Elements()
	slices.Reverse(elems)
	return sequenceLike(list, elems), c.Budget.Spend(int64(len(elems)))
}

func chunkList(c *call) (*value.Value, error) {
	list := c.args[0]
	if !allKnown(c.args) {
		return c.unknownFromArgs(cty.List(list.Type())), nil
	}
	size, err := c.whole(1)
	if err != nil {
		return nil, err
	}
	if size < 0 {
		return nil, argErrorf(1, "the size must not be negative")
	}
	if size == 0 || size > int64(list.Len()) {
		size = int64(max(list.Len(), 1))
	}
	var chunks []*value.Value
	for chunk := range slices.Chunk(list.Elements(), int(size)) {
		chunks = append(chunks, sequenceLike(list, chunk))
	}
	return value.List(list.Type(), chunks), nil
}

func numberRange(c *call) (*value.Value, error) {
	const maxValues, fuelPerValue = 1024, 4
	if len(c.args) > 3 {
		return nil, argErrorf(3, "it takes at most 3 arguments")
	}
	start, end, step := value.Int(0), c.args[0], value.Int(1)
	if len(c.args) > 1 {
		start, end = c.args[0], c.args[1]
	}
	if len(c.args) == 3 {
		step = c.args[2]
	} else if value.CompareNumbers(end, start) < 0 {
		step = value.Int(-1)
	}
	direction := 1
	if value.CompareNumbers(step, value.Int(0)) < 0 {
		direction = -1
	}
	if value.CompareNumbers(start, end) == direction {
		return nil, argErrorf(1, "the step leads away from the end")
	}
	var elems []*value.Value
	for n := start; value.CompareNumbers(end, n) == direction; {
		if len(elems) == maxValues {
			return nil, errors.New("a range can have at most 1024 values")
		}
		elems = append(elems, n)
		var err error
		if n, err = add(n, step); err != nil {
			return nil, err
		}
	}
	return value.List(cty.Number, elems), c.Budget.Spend(product(len(elems), fuelPerValue))
}
