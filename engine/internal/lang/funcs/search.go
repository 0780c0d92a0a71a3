package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// memberIndex finds the elements of a sequence that may equal a value, without comparing each.
type memberIndex struct {
	// known holds the positions of the wholly known elements, by hash.
	known map[uint64][]int
	// others are the positions of the rest.
	others []int
}

func (c *call) indexOf(list *value.Value) (*memberIndex, error) {
	key := []*value.Value{list}
	if index, ok := c.indexes.get("", key); ok {
		return index, nil
	}
	if err := c.spendOn(list); err != nil {
		return nil, err
	}
	index := &memberIndex{known: make(map[uint64][]int, list.Len())}
	for i, elem := range list.Elements() {
		if elem.IsWhollyKnown() {
			index.known[elem.Hash()] = append(index.known[elem.Hash()], i)
		} else {
			index.others = append(index.others, i)
		}
	}
	c.indexes.put("", key, index)
	return index, nil
}

// candidates returns, in order, the positions at which a sequence may hold wanted.
func (c *call) candidates(list, wanted *value.Value) ([]int, error) {
	const shortList = 16
	if list.Len() <= shortList || !wanted.IsWhollyKnown() {
		positions := make([]int, list.Len())
		for i := range positions {
			positions[i] = i
		}
		return positions, nil
	}
	index, err := c.indexOf(list)
	if err != nil {
		return nil, err
	}
	if len(index.others) == 0 {
		return index.known[wanted.Hash()], nil
	}
	positions := slices.Concat(index.known[wanted.Hash()], index.others)
	slices.Sort(positions)
	return positions, nil
}

// search returns the position of the first element that equals wanted, or -1,
// and the comparisons before that position whose answers are unknown.
func (c *call) search(list, wanted *value.Value) (position int, undecided []*value.Value, err error) {
	positions, err := c.candidates(list, wanted)
	if err != nil {
		return 0, nil, err
	}
	for _, i := range positions {
		if err := c.spendOn(wanted); err != nil {
			return 0, nil, err
		}
		if answer := value.Equal(list.At(i), wanted); !answer.IsKnown() {
			undecided = append(undecided, answer)
		} else if answer.True() {
			return i, undecided, nil
		}
	}
	return -1, undecided, nil
}

// sensitiveIfAnyPart marks a result as sensitive if any part of an argument is.
func (c *call) sensitiveIfAnyPart(result *value.Value) *value.Value {
	if slices.ContainsFunc(c.args, (*value.Value).HasSensitive) {
		return result.Sensitive()
	}
	return result
}

func contains(c *call) (*value.Value, error) {
	list, wanted := c.args[0], c.args[1]
	if list.IsKnown() && !list.IsSequence() {
		return nil, c.wrongKind(0, aSequence)
	}
	if !list.IsKnown() || wanted.IsAfterApply() {
		return c.sensitiveIfAnyPart(c.unknownFromArgs(cty.Bool)), nil
	}
	position, undecided, err := c.search(list, wanted)
	if err != nil {
		return nil, err
	}
	if position >= 0 {
		return c.sensitiveIfAnyPart(value.Bool(true)), nil
	}
	return c.sensitiveIfAnyPart(c.anyOf(undecided)), nil
}

func index(c *call) (*value.Value, error) {
	list, wanted := c.args[0], c.args[1]
	if list.IsKnown() && !isIndexed(list) {
		return nil, c.wrongKind(0, aList)
	}
	if !list.IsKnown() || wanted.IsAfterApply() {
		return c.sensitiveIfAnyPart(c.unknownFromArgs(cty.Number)), nil
	}
	switch position, undecided, err := c.search(list, wanted); {
	case err != nil:
		return nil, err
	case len(undecided) > 0:
		return c.sensitiveIfAnyPart(c.unknownFrom(cty.Number, undecided[0])), nil
	case position < 0:
		return nil, argErrorf(1, "the list has no such element")
	default:
		return c.sensitiveIfAnyPart(value.Int(int64(position))), nil
	}
}

func matchKeys(c *call) (*value.Value, error) {
	values := c.args[0]
	if !allKnown(c.args) {
		return c.unknownFromArgs(values.Type()), nil
	}
	lists, err := unifyAll(c.args[1:])
	if err != nil {
		return nil, errors.New("the keys and the search set must have the same type")
	}
	keys, searched := lists[0], lists[1]
	switch {
	case keys.Len() != values.Len():
		return nil, errors.New("there must be as many keys as values")
	case searched.Len() == 0:
		return sequenceLike(values, nil), nil
	case values.HasAfterApply() || keys.HasAfterApply():
		return c.unknownFrom(values.Type(), values, keys), nil
	}
	var matched []*value.Value
	for i, key := range keys.Elements() {
		switch position, undecided, err := c.search(searched, key); {
		case err != nil:
			return nil, err
		case len(undecided) > 0 && undecided[0].IsAfterApply():
			return sequenceLike(values, nil), nil // Terraform and OpenTofu return an empty list here, and not an unknown.
		case position >= 0:
			matched = append(matched, values.At(i))
		case len(undecided) > 0:
			return c.unknownFrom(values.Type(), undecided[0]), nil
		}
	}
	return sequenceLike(values, matched), nil
}

var errNoCommonType = errors.New("the elements must all have the same type")

// unifyAll converts collections of one kind to their common type. An empty collection with no element type does not
// affect that type.
func unifyAll(collections []*value.Value) ([]*value.Value, error) {
	var types []cty.Type
	for _, v := range collections {
		if !v.IsKnown() || v.Len() > 0 || elementType(v) != cty.DynamicPseudoType {
			types = append(types, v.Type())
		}
	}
	if len(types) == 0 {
		return collections, nil
	}
	ty := value.Unify(types)
	if ty == cty.NilType {
		if slices.ContainsFunc(collections, (*value.Value).HasInexactType) {
			return collections, nil
		}
		return nil, errNoCommonType
	}
	converted := make([]*value.Value, len(collections))
	for i, v := range collections {
		var err error
		if converted[i], err = value.Widen(v, ty); err != nil {
			return nil, &ArgError{i, err}
		}
	}
	return converted, nil
}
