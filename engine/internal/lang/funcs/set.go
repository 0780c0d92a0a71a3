package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// setOperation makes a body that works on known sets of one type.
func setOperation(operate func(c *call, sets []*value.Value) (*value.Value, error)) body {
	return func(c *call) (*value.Value, error) {
		sets, err := unifyAll(c.args)
		if err != nil {
			return nil, err
		}
		if !allKnown(sets) {
			return c.unknownFromArgs(sets[0].Type()), nil
		}
		if err := c.spendOn(sets...); err != nil {
			return nil, err
		}
		return operate(c, sets)
	}
}

func setUnion(_ *call, sets []*value.Value) (*value.Value, error) {
	var elems []*value.Value
	for _, set := range sets {
		elems = append(elems, set.Elements()...)
	}
	return value.Set(elementType(sets[0]), elems), nil
}

func setIntersection(c *call, sets []*value.Value) (*value.Value, error) {
	return c.filterSet(sets, true)
}

func setSubtract(c *call, sets []*value.Value) (*value.Value, error) { return c.filterSet(sets, false) }

// filterSet keeps the elements of the first set that are in all of the others, or in none of them.
func (c *call) filterSet(sets []*value.Value, inOthers bool) (*value.Value, error) {
	first := sets[0]
	if slices.ContainsFunc(sets, (*value.Value).HasAfterApply) {
		return c.unknownFrom(first.Type(), sets...), nil
	}
	elems := first.Elements()
	for _, other := range sets[1:] {
		var kept []*value.Value
		for _, elem := range elems {
			switch position, undecided, err := c.search(other, elem); {
			case err != nil:
				return nil, err
			case position < 0 && len(undecided) > 0:
				return c.unknownFrom(first.Type(), sets...), nil
			case position >= 0 == inOthers:
				kept = append(kept, elem)
			}
		}
		elems = kept
	}
	return value.Set(elementType(first), elems), nil
}

func setProduct(c *call) (*value.Value, error) {
	var unknowns []*value.Value
	types := make([]cty.Type, len(c.args))
	factors := make([][]*value.Value, len(c.args))
	total, collect, collection := int64(1), value.List, cty.List
	for i, arg := range c.args {
		if arg.IsKnown() && !arg.IsSequence() {
			return nil, c.wrongKind(i, aSequence)
		}
		if arg.Kind() == value.TupleKind {
			var err error
			if arg, err = c.convert(arg, anyList.ty); err != nil {
				return nil, &ArgError{i, err}
			}
		}
		if arg.Type().IsSetType() {
			collect, collection = value.Set, cty.Set
		}
		if !arg.IsKnown() || !arg.LengthKnown() {
			unknowns = append(unknowns, arg)
		} else {
			total = product(total, int64(arg.Len()))
		}
		types[i], factors[i] = elementType(arg), arg.Elements()
	}
	ty := cty.Tuple(types)
	if len(unknowns) > 0 && (total > 0 || value.Tuple(unknowns).HasAfterApply()) {
		return c.unknownFrom(collection(ty), unknowns...), nil
	}
	if err := c.spendOnProduct(total); err != nil {
		return nil, err
	}
	return collect(ty, combinations(factors, int(total))), nil
}

// spendOnProduct spends the fuel for total tuples. A set of them costs more, because sorting reads each in full.
func (c *call) spendOnProduct(total int64) error {
	const fuelPerTuple = 4
	fuel := int64(fuelPerTuple)
	for _, arg := range c.args {
		fuel++
		if slices.ContainsFunc(c.args, func(v *value.Value) bool { return v.Kind() == value.SetKind }) {
			fuel += (arg.Count() + arg.Size()/bytesPerFuel) / int64(max(arg.Len(), 1))
		}
	}
	return c.Budget.Spend(product(total, fuel))
}

// combinations returns the tuples that take one element from each factor. The last varies fastest.
func combinations(factors [][]*value.Value, total int) []*value.Value {
	tuples := make([]*value.Value, total)
	for i := range tuples {
		elems, rest := make([]*value.Value, len(factors)), i
		for j, factor := range slices.Backward(factors) {
			elems[j], rest = factor[rest%len(factor)], rest/len(factor)
		}
		tuples[i] = value.Tuple(elems)
	}
	return tuples
}
