package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// This file holds the loops whose collection, conditions or keys are not known offline.
// Their results keep the elements that are known. See value.Partial.

// eachPart calls body once for each part of a collection that is not known offline, and returns the parts with
// the elements that body made. An error counts only for an element that is certainly there. Any other part
// with an error gets the element value.Failure().
func (f *frame) eachPart(coll *value.Value, kind value.Kind, body func(key, elem *value.Value) *value.Value) *value.Partial {
	if coll.IsSensitive() {
		f.sensitiveLoops++
		defer func() { f.sensitiveLoops-- }()
		coll = coll.Nonsensitive()
	}
	source := value.PartsOf(coll, kind)
	if source == nil {
		source = value.PartsOf(coll.Unrefined(), kind)
	}
	result := *source
	result.Parts = slices.Clone(source.Parts)
	for i := range result.Parts {
		part := result.Parts[i].Apart(f.variables)
		problems, outer := len(f.problems), f.failsIf
		f.variables, f.failsIf = append(f.variables, part.Over...), nil
		if part.Elem = body(part.Key, part.Elem); len(f.problems) > problems {
			part.Elem = reported
		}
		f.variables = f.variables[:len(f.variables)-len(part.Over)]
		if !part.IsCertain() && len(f.problems) > problems {
			f.problems, f.failsIf = f.problems[:problems], value.Bool(true)
		}
		fails := f.failsIf
		if f.failsIf = outer; fails != nil && len(part.Over) == 0 {
			f.mayFail(value.And(part.When, fails))
		} else if fails != nil {
			f.mayFail(value.Derive("for some", cty.Bool, part.Describe(part.When, fails)).NotNull())
		}
		result.Parts[i] = part
	}
	return &result
}

// partial returns a collection of parts, and spends the fuel for making it.
func (f *frame) partial(parts []value.Part, build func() *value.Value) *value.Value {
	if !f.spend(value.PartsFuel(parts)) {
		return failure
	}
	return f.bounded(build())
}

// item is what the body of a for expression gives for one part of its collection.
type item struct {
	// Part has the key in the collection, the condition with the filter added, and the result as its element.
	value.Part
	// newKey is the key in the result. It is nil if that is a tuple.
	newKey *value.Value
}

// overParts evaluates the loop over a collection that is not known offline.
func (n *loop) overParts(f *frame, coll *value.Value) *value.Value {
	var results []items
	before := len(f.problems)
	source := f.eachPart(coll, value.UnknownKind, func(key, elem *value.Value) *value.Value {
		var out items
		f.bind(key, elem)
		n.item(f, &out)
		f.unbind(2)
		if results = append(results, out); len(out.elems) == 0 {
			return reported
		}
		return out.elems[0]
	})
	if len(f.problems) > before || f.exceeded != nil {
		return failure
	}
	var kept []item
	filtered, sensitive := false, coll.IsSensitive()
	for i, out := range results {
		sensitive, filtered = sensitive || out.sensitive, filtered || len(out.elems) == 0 || len(out.filters) > 0
		if len(out.elems) > 0 {
			kept = append(kept, out.itemAt(0, source.Parts[i]))
		}
	}
	var result *value.Value
	if n.key == nil && !filtered {
		result = f.partial(source.Parts, func() *value.Value { return source.AsSequence(value.TupleKind).Value(cty.DynamicPseudoType) })
	} else {
		result = n.collectItems(f, source, kept)
	}
	if sensitive {
		return result.Sensitive()
	}
	return result
}

// itemAt returns result i as an item of the part that it was made from, which already has it as its element.
func (out *items) itemAt(i int, part value.Part) item {
	result := item{Part: part}
	if condition := out.filters[i]; condition != nil {
		result.Part = part.Only(condition)
	}
	if out.keys != nil {
		if result.newKey = out.keys[i]; result.newKey.IsNull() || result.newKey.IsFailure() {
			result.When = value.Bool(false) // With this element the plan fails.
		}
	}
	return result
}

// collectDoubtful returns the result of a loop over a known collection, of which a condition or a key is not known offline.
func (n *loop) collectDoubtful(f *frame, out *items) *value.Value {
	kept := make([]item, len(out.elems))
	for i, elem := range out.elems {
		kept[i] = out.itemAt(i, value.Part{When: value.Bool(true), Key: value.Int(int64(i)), Elem: elem})
	}
	return n.collectItems(f, &value.Partial{Kind: value.TupleKind, Ordered: true}, kept)
}

func (n *loop) collectItems(f *frame, source *value.Partial, kept []item) *value.Value {
	parts := make([]value.Part, len(kept))
	for i, item := range kept {
		parts[i] = item.Part
	}
	if n.key == nil {
		return f.partial(parts, func() *value.Value { return source.Filter(value.TupleKind, parts).Value(cty.DynamicPseudoType) })
	}
	for i, item := range kept {
		if parts[i].Key = item.newKey; n.group {
			parts[i].Elem = f.groupOf(item, source, kept)
		}
	}
	// Two elements cannot have one key, so a known key is not also among the unknown ones. Those go first, and lose.
	slices.SortStableFunc(parts, func(a, b value.Part) int { return rank(a) - rank(b) })
	return f.partial(parts, func() *value.Value { return value.Keyed(value.ObjectKind, cty.DynamicPseudoType, parts) })
}

func rank(part value.Part) int {
	if part.HasKnownKey() {
		return 1
	}
	return 0
}

// groupOf returns the tuple of the items that have the same new key as one of them.
func (f *frame) groupOf(one item, source *value.Partial, all []item) *value.Value {
	if !f.spend(int64(len(all))) {
		return reported
	}
	var group []value.Part
	for _, other := range all {
		part := other.Part
		if len(part.Over) == 0 {
			part = part.Only(value.Equal(other.newKey, one.newKey))
		} else {
			part.Elem = value.Tuple([]*value.Value{other.newKey, part.Elem})
			part = part.Apart(slices.Concat(f.variables, one.Over))
			part.Elem, part.When = partOfPair(part.Elem, 1), value.And(part.When, value.Equal(partOfPair(part.Elem, 0), one.newKey))
		}
		if !part.When.IsFalse() {
			group = append(group, part)
		}
	}
	return f.partial(group, func() *value.Value { return source.Filter(value.TupleKind, group).Value(cty.DynamicPseudoType) })
}

func partOfPair(pair *value.Value, i int64) *value.Value {
	elem, _ := value.Index(pair, value.Int(i)) // A pair has both, and an unknown has any.
	return elem
}
