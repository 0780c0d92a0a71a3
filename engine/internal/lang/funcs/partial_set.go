package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// hasUnknownSet reports whether an argument is unknown, or is a set whose length is.
func (c *call) hasUnknownSet() bool {
	return slices.ContainsFunc(c.args, func(v *value.Value) bool { return !v.IsKnown() || !v.LengthKnown() })
}

// setArgs converts the arguments of a set operation to their common type, and returns their parts.
func (c *call) setArgs() ([]*value.Partial, cty.Type) {
	sets, err := unifyAll(c.args)
	if err != nil || slices.ContainsFunc(sets, (*value.Value).HasAfterApply) {
		return nil, cty.NilType
	}
	c.args = sets
	return c.allParts(value.SetKind), sets[0].Type()
}

func setUnionOffline(c *call) *value.Value {
	if allKnown(c.args) {
		return nil
	}
	all, ty := c.setArgs()
	if all == nil {
		return nil
	}
	return c.keyed(value.SetKind, ty, joinParts(all))
}

// filterSetOffline keeps the elements of the first set that are in all of the others, or in none of them.
func filterSetOffline(inOthers bool) offlineBody {
	return func(c *call) *value.Value {
		all, ty := c.setArgs()
		if all == nil {
			return nil
		}
		// Of an intersection, the known elements can be named only if they come first.
		if i := slices.IndexFunc(c.args, (*value.Value).IsWhollyKnown); inOthers && i > 0 {
			all[0], all[i] = all[i], all[0]
		}
		parts := slices.Clone(all[0].Parts)
		for i := range parts {
			for _, other := range all[1:] {
				has := other.Has(parts[i].Key)
				if !inOthers {
					has = value.Not(has)
				}
				parts[i] = parts[i].Only(has)
			}
		}
		return c.keyed(value.SetKind, ty, parts)
	}
}

func setProductOffline(c *call) *value.Value {
	all := c.allParts(value.ListKind)
	if !c.hasUnknownSet() || all == nil {
		return nil
	}
	product := []value.Part{{When: value.Bool(true), Key: value.Int(0), Elem: value.Tuple(nil)}}
	for _, factor := range all {
		var longer []value.Part
		for _, outer := range product {
			if !c.afford(factor.Parts) {
				return nil
			}
			for _, inner := range factor.Parts {
				part := outer.Nest(inner)
				part.Elem = value.Tuple(append(outer.Elem.Elements(), part.Elem))
				longer = append(longer, part)
			}
		}
		product = longer
	}
	if slices.ContainsFunc(all, func(p *value.Partial) bool { return p.Kind == value.SetKind }) {
		return c.keyed(value.SetKind, anySet.ty, product)
	}
	return value.Arrange(value.ListKind, product).Value(anyList.ty)
}
