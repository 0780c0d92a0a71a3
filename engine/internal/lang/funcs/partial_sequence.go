package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func concatOffline(c *call) *value.Value {
	all := c.allParts(value.ListKind)
	if allKnown(c.args) || all == nil || slices.ContainsFunc(all, func(p *value.Partial) bool { return p.Kind == value.SetKind }) {
		return nil
	}
	ty := concatType(c.args)
	return value.Concatenate(sequenceKind(ty), all...).Value(ty)
}

// nonEmpty returns the condition that a string is neither null nor "".
func nonEmpty(v *value.Value) *value.Value {
	return value.Not(value.Or(value.EqualsNull(v), value.Equal(v, value.String("")))).Unmarked()
}

func compactOffline(c *call) *value.Value {
	p := c.partsOf(c.args[0], value.ListKind)
	if p == nil || c.args[0].HasAfterApply() {
		return nil
	}
	kept := make([]value.Part, len(p.Parts))
	for i, part := range p.Parts {
		kept[i] = part.Only(nonEmpty(part.Elem))
	}
	return p.Filter(value.ListKind, kept).Value(c.result)
}

// rearranged returns the list of the parts' elements in an order that is not known. op and the list decide it.
func rearranged(op string, list *value.Partial, parts []value.Part, ty cty.Type) *value.Value {
	described := make([]*value.Value, len(list.Parts))
	for i, part := range list.Parts {
		described[i] = part.Describe(part.When, part.Key)
	}
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].Key = value.Derive(op, cty.DynamicPseudoType, value.Tuple(described), parts[i].Key)
	}
	return value.Arrange(sequenceKind(ty), parts).Value(ty)
}

func distinctOffline(c *call) *value.Value {
	list := c.args[0]
	p := c.partsOf(list, value.ListKind)
	if p == nil || list.HasAfterApply() || list.IsKnown() && allSame(list) {
		return nil
	}
	set := c.keyed(value.SetKind, cty.Set(elementType(list)), p.Parts)
	if set == nil {
		return nil
	}
	return rearranged(c.name, p, value.PartsOf(set, value.SetKind).Parts, list.Type())
}

func allSame(list *value.Value) bool {
	return !slices.ContainsFunc(list.Elements(), func(elem *value.Value) bool { return !value.Same(elem, list.At(0)) })
}

func sortOffline(c *call) *value.Value {
	p := c.offlineParts(value.ListKind)
	if p == nil {
		return nil
	}
	parts := slices.Clone(p.Parts)
	for i, part := range parts {
		parts[i].Key = value.Derive(c.name, cty.DynamicPseudoType, part.Elem)
	}
	sorted := value.Arrange(value.ListKind, parts)
	sorted.Length = p.Length
	return sorted.Value(c.result)
}

func reverseOffline(c *call) *value.Value {
	p := c.offlineParts(value.ListKind)
	if p == nil {
		return nil
	}
	ty := typeOr(c.args[0], cty.Type.IsListType, cty.DynamicPseudoType)
	return rearranged(c.name, p, p.Parts, ty)
}

func containsOffline(c *call) *value.Value {
	p := c.offlineParts(value.ListKind)
	if p == nil || c.args[1].HasAfterApply() {
		return nil
	}
	set := &value.Partial{Kind: value.SetKind, Parts: slices.Clone(p.Parts)}
	for i, part := range set.Parts {
		set.Parts[i].Key = part.Elem
	}
	return c.sensitiveIfAnyPart(set.Has(c.args[1]).DerivedFrom(c.args[1]))
}

func elementOffline(c *call) *value.Value {
	list, index := c.args[0], c.args[1]
	if list.IsKnown() && (index.IsKnown() || !isIndexed(list) || list.Len() < 2) {
		return nil
	}
	// An index past the end wraps round. In a list of which nothing is known, that makes no difference to the term.
	if length := value.Length(list); (list.IsKnown() || list.IsPartial()) && !value.Same(index, value.Int(0)) {
		wrapped := value.Derive("wrap", cty.Number, index, length).NotNull()
		index = value.If(value.And(value.Not(value.Less(index, value.Int(0))), value.Less(index, length)), index, wrapped)
	}
	elem, err := value.Index(list, index)
	if err != nil {
		return nil
	}
	return elem
}

func oneOffline(c *call) *value.Value {
	list := c.args[0]
	p := c.offlineParts(value.ListKind)
	if p == nil {
		return nil
	}
	_, first := p.AsSequence(value.ListKind).Find(value.Int(0))
	return value.If(value.Less(value.Int(0), p.Length), first, value.Null(elementType(list))).MarkedLike(first)
}

func coalesceListOffline(c *call) *value.Value {
	result := value.Failure()
	for _, arg := range slices.Backward(c.args) {
		switch {
		case arg.IsKnown() && !isIndexed(arg):
			return nil
		case arg.Len() > 0, arg.IsOffline() && result.IsFailure():
			result = arg
		case arg.IsOffline():
			result = value.If(value.Less(value.Int(0), value.Length(arg)), arg, result)
		}
	}
	return result
}

// someElement returns the condition that test holds for an element of the first argument, a list of bools.
func (c *call) someElement(test func(*value.Value) *value.Value) *value.Value {
	p := c.partsOf(c.args[0], value.ListKind)
	if p == nil || c.args[0].HasAfterApply() {
		return nil
	}
	answers := make([]*value.Value, len(p.Parts))
	for i, part := range p.Parts {
		if answers[i] = value.And(part.When, test(part.Elem)); len(part.Over) > 0 && !answers[i].IsFalse() {
			answers[i] = value.Derive("for some", cty.Bool, part.Describe(answers[i])).NotNull()
		}
	}
	return value.Or(answers...)
}

func anyTrueOffline(c *call) *value.Value {
	return c.someElement(func(v *value.Value) *value.Value { return v })
}

func allTrueOffline(c *call) *value.Value {
	if some := c.someElement(value.Not); some != nil {
		return value.Not(some)
	}
	return nil
}

// extremeOffline returns the body of max for sign 1, and of min for -1.
func extremeOffline(sign int) offlineBody {
	return func(c *call) *value.Value {
		best := c.args[0]
		for _, n := range c.args[1:] {
			if sign > 0 {
				best = value.If(value.Less(best, n), n, best)
			} else {
				best = value.If(value.Less(n, best), n, best)
			}
		}
		return best
	}
}

func rangeOffline(c *call) *value.Value {
	n := c.args[0]
	if least, _ := n.Bounds(); len(c.args) > 1 || least < 0 || !n.IsWhole() {
		return nil
	}
	i := value.Variable(cty.Number, value.String(c.name), value.Int(0)).DependingOn(n)
	part := value.Part{Over: []*value.Value{i}, When: value.Bool(true), Key: i, Elem: i}
	if n.Uses(i) {
		return nil
	}
	return value.Partial{Kind: value.ListKind, Parts: []value.Part{part.Only(value.Less(i, n))}, Length: n, Ordered: true}.Value(c.result)
}
