package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

const aMapping = "a map or an object"

func lookup(c *call) (*value.Value, error) {
	m, key := c.args[0], c.args[1]
	switch {
	case len(c.args) > 3:
		return nil, argErrorf(3, "it takes at most 3 arguments")
	case m.IsBlocks() && m.Len() == 1:
		m = m.At(0)
	case m.IsKnown() && !m.IsMapping():
		return nil, c.wrongKind(0, aMapping)
	}
	var fallback *value.Value
	if len(c.args) == 3 {
		var err error
		if fallback, err = c.convert(c.args[2], elementType(m)); err != nil {
			return nil, argErrorf(2, "the default must have the type of the map's elements: %w", err)
		}
	}
	if !m.IsKnown() || !key.IsKnown() {
		return c.lookupUnknown(m, key, fallback)
	}
	if found := m.Get(key.Str()); found != nil {
		return found.SensitiveLike(key), nil
	}
	if fallback == nil {
		return nil, argErrorf(1, "there is no key %s, and no default", c.quote(1))
	}
	return fallback.SensitiveLike(m, key), nil
}

func (c *call) lookupUnknown(m, key, fallback *value.Value) (*value.Value, error) {
	switch {
	case key.IsAfterApply() || m.IsAfterApply():
	case fallback == nil:
		return value.Index(m, key)
	case m.IsKnown() && m.Len() == 0 && m.Rest() == nil:
		return fallback.SensitiveLike(m, key), nil
	}
	unknowns := slices.DeleteFunc([]*value.Value{m, key}, (*value.Value).IsKnown)
	result := value.Choose(c.name, elementType(m), value.Tuple(unknowns), c.args...)
	return result.Nonsensitive().SensitiveLike(m, key), nil
}

func keys(c *call) (*value.Value, error) {
	m := c.args[0]
	switch {
	case m.Rest() != nil:
		return c.unknownFrom(cty.DynamicPseudoType, m.Opaque()), nil
	case m.IsMapping():
	case m.IsKnown():
		return nil, c.wrongKind(0, aMapping)
	case m.Type().IsObjectType():
		names := make(map[string]*value.Value)
		for name := range m.Type().AttributeTypes() {
			names[name] = m
		}
		m = value.Object(names)
	default:
		return sameLength(c.unknownFromArgs(cty.List(cty.String)), m), nil
	}
	if err := c.Budget.Spend(int64(m.Len())); err != nil {
		return nil, err
	}
	if m.Kind() == value.MapKind {
		return stringList(m.Keys()).DerivedFrom(ownMarks(m)), nil
	}
	return value.Tuple(stringValues(m.Keys())).DerivedFrom(ownMarks(m)), nil
}

// sameLength bounds the length of an offline result by that of the collection that it was made from.
func sameLength(result, from *value.Value) *value.Value {
	if least, most := from.Bounds(); result.IsOffline() && least >= 0 {
		return result.WithBounds(least, most)
	}
	return result
}

func values(c *call) (*value.Value, error) {
	m := c.args[0]
	switch {
	case m.Rest() != nil:
		return c.unknownFrom(cty.DynamicPseudoType, m), nil
	case m.IsMapping():
		return sequenceLike(m, m.Elements()), c.Budget.Spend(int64(m.Len()))
	case m.IsKnown():
		return nil, c.wrongKind(0, aMapping)
	case m.Type().IsMapType():
		return sameLength(c.unknownFromArgs(cty.List(elementType(m))), m), nil
	default:
		return c.unknownFromArgs(cty.DynamicPseudoType), nil
	}
}

func merge(c *call) (*value.Value, error) {
	ty, err := c.mergedType()
	if err != nil {
		return nil, err
	}
	if !allKnown(c.args) {
		return c.mergeUnknown(ty), nil
	}
	entries := map[string]*value.Value{}
	var rest *value.Value
	for _, arg := range c.args {
		if arg.Rest() != nil {
			rest = mergedRest(rest, arg.Rest().MarkedLike(arg))
			delete(entries, "id") // Every resource has one.
		}
		for i := range arg.Len() {
			key := arg.Keys()[i]
			if err := c.Budget.Spend(1 + int64(len(key))/bytesPerFuel); err != nil {
				return nil, err
			}
			entries[key] = arg.At(i)
		}
	}
	switch {
	case rest != nil:
		return value.Object(entries).Open(rest), nil
	case ty.IsMapType():
		return value.Map(ty.ElementType(), entries), nil
	default:
		return value.Object(entries), nil
	}
}

func mergedRest(earlier, later *value.Value) *value.Value {
	if earlier == nil {
		return later
	}
	return value.Derive("merge", cty.DynamicPseudoType, earlier, later)
}

// mergedType checks the arguments of merge. It returns their type if they are all maps of one type, and else "any".
func (c *call) mergedType() (cty.Type, error) {
	common, unchecked := cty.DynamicPseudoType, false
	for i, arg := range c.args {
		ty := cty.EmptyObject
		if arg.Kind() != value.ObjectKind {
			ty = arg.Type()
		}
		// The real tools stop checking types at an argument that has none, so an empty list may follow it.
		unchecked = unchecked || ty == cty.DynamicPseudoType
		excused := arg.IsOffline() || unchecked && (!arg.IsKnown() || arg.IsNull() || arg.IsSequence() && arg.Len() == 0)
		switch {
		case !ty.IsMapType() && !ty.IsObjectType() && !excused:
			return cty.NilType, c.wrongKind(i, aMapping)
		case i == 0 && ty.IsMapType():
			common = ty
		case !value.SameType(common, ty):
			common = cty.DynamicPseudoType
		}
	}
	return common, nil
}

func (c *call) mergeUnknown(ty cty.Type) *value.Value {
	filled := slices.DeleteFunc(slices.Clone(c.args), func(v *value.Value) bool {
		return v.IsKnown() && v.Len() == 0 && v.Rest() == nil
	})
	if len(filled) == 1 && filled[0].IsOffline() && !filled[0].MayBeNull() {
		return filled[0]
	}
	// An empty argument changes nothing, so it stays out of the term.
	c.args = filled
	return c.unknownFromArgs(ty)
}

func zipMap(c *call) (*value.Value, error) {
	names, list := c.args[0], c.args[1]
	if list.IsKnown() && !isIndexed(list) {
		return nil, c.wrongKind(1, aList)
	}
	ty := cty.DynamicPseudoType
	if list.Kind() != value.TupleKind && list.Type().IsListType() {
		ty = cty.Map(elementType(list))
	}
	switch {
	case !list.IsKnown():
		return c.unknownFrom(ty, names, list), nil
	case !names.IsWhollyKnown():
		return c.unknownFrom(ty, names), nil
	case names.Len() != list.Len():
		return nil, errors.New("there must be as many keys as values")
	}
	if err := c.spendOn(names); err != nil {
		return nil, err
	}
	entries := make(map[string]*value.Value, names.Len())
	for i, name := range names.Elements() {
		if name.IsNull() {
			return nil, argErrorf(0, "a key must not be null")
		}
		entries[name.Str()] = list.At(i)
	}
	result := value.Object(entries)
	if ty.IsMapType() {
		result = value.SortedMap(ty.ElementType(), result.Keys(), result.Elements())
	}
	if names.HasSensitive() {
		return result.Sensitive(), nil
	}
	return result, nil
}

func transpose(c *call) (*value.Value, error) {
	m := c.args[0]
	owners := map[string][]*value.Value{}
	for i, owner := range stringValues(m.Keys()) {
		list := m.At(i)
		if list.IsNull() {
			return nil, argErrorf(0, "a list must not be null")
		}
		for _, elem := range list.Elements() {
			if elem.IsNull() {
				return nil, argErrorf(0, "a list must not hold a null")
			}
			owners[elem.Str()] = append(owners[elem.Str()], owner)
		}
	}
	entries := make(map[string]*value.Value, len(owners))
	for name, list := range owners {
		entries[name] = value.List(cty.String, list)
	}
	return value.Map(strs.ty, entries), nil
}

// convertTo is the body of tostring, toset and the like.
func convertTo(c *call) (*value.Value, error) {
	if c.result.IsSetType() {
		if err := c.spendOn(c.args[0]); err != nil {
			return nil, err
		}
	}
	converted, err := c.convert(c.args[0], c.result)
	if err != nil {
		return nil, &ArgError{0, err}
	}
	return converted, nil
}
