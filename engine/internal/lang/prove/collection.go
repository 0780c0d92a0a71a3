package prove

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// collections compares two values of which one is a collection, and one is not known or has an unknown length.
func (c comparer) collections(a, b *value.Value) *value.Value {
	x, y := c.partsOf(a, b), c.partsOf(b, a)
	switch {
	case x == nil || y == nil:
		if c.Loose && a.IsMapping() == b.IsMapping() && !a.IsNull() && !b.IsNull() {
			return undecided(a, b)
		}
		return value.Not(value.Equal(a, b))
	case (x.Kind >= value.ObjectKind) != (y.Kind >= value.ObjectKind):
		return undecided(a, b) // A provider takes one block for a list of one.
	case c.Loose && x.Kind < value.ObjectKind && (x.Kind == value.SetKind || y.Kind == value.SetKind || c.Unordered && !hasBlocks(x) && !hasBlocks(y)):
		return c.keyed(x.AsSet(), y.AsSet())
	case !value.SameFamily(x.Kind, y.Kind):
		return value.Or(c.keyed(x.AsSet(), y.AsSet()), undecided(a, b))
	}
	var differ *value.Value
	if x.Kind < value.SetKind {
		differ = c.sequences(x, y)
	} else {
		differ = c.keyed(x, y)
	}
	if c.Types && x.Kind != y.Kind {
		return value.Or(differ, undecided(a, b))
	}
	return differ
}

// partsOf returns the parts of v. If v has no type, it is taken to be of the same kind as other.
func (c comparer) partsOf(v, other *value.Value) *value.Partial {
	kind := value.TupleKind
	if isCollection(other) {
		if kind = other.Kind(); other.IsPartial() {
			kind = value.PartsOf(other, kind).Kind
		}
	}
	if v.IsNull() && c.Loose {
		return &value.Partial{Kind: kind, Length: value.Int(0)}
	}
	p := value.PartsOf(v, kind)
	if p != nil {
		c.spend(len(p.Parts))
	}
	return p
}

func hasBlocks(p *value.Partial) bool {
	return slices.ContainsFunc(p.Parts, func(part value.Part) bool { return part.Elem.IsMapping() })
}

func isRest(part value.Part) bool { return len(part.Over) > 0 }

// memberKeys returns, once each, the keys of the parts that are one element.
func memberKeys(x, y *value.Partial) []*value.Value {
	var keys []*value.Value
	seen := map[uint64]bool{}
	for _, part := range slices.Concat(x.Parts, y.Parts) {
		if hash := part.Key.Hash(); !isRest(part) && !seen[hash] {
			seen[hash], keys = true, append(keys, part.Key)
		}
	}
	return keys
}

// sequences compares two lists: their lengths, then the elements at the indexes that both have.
func (c comparer) sequences(x, y *value.Partial) *value.Value {
	conditions := []*value.Value{orFalse(c.exactly().differ(x.Length, y.Length))}
	c = c.assuming(value.Not(conditions[0]))
	if c.InList = true; !c.CanHold(c.given) {
		return value.Bool(true)
	}
	for _, key := range memberKeys(x, y) {
		_, elements := c.at(x, y, key)
		conditions = append(conditions, elements)
	}
	rests := func(p *value.Partial) *value.Partial {
		return &value.Partial{Kind: p.Kind, Length: p.Length, Parts: slices.DeleteFunc(slices.Clone(p.Parts), func(part value.Part) bool { return !isRest(part) })}
	}
	_, elements := c.at(rests(x), rests(y), c.anyKey(cty.Number, x, y))
	return value.Or(append(conditions, c.forSomeKey(elements))...)
}

// keyed compares two maps or two sets, key by key.
func (c comparer) keyed(x, y *value.Partial) *value.Value {
	c.InList = false
	var conditions, known []*value.Value
	for _, key := range memberKeys(x, y) {
		presence, elements := c.at(x, y, key)
		if conditions = append(conditions, presence, elements); key.IsWhollyKnown() {
			known = append(known, key)
		}
	}
	if slices.ContainsFunc(x.Parts, isRest) || slices.ContainsFunc(y.Parts, isRest) {
		presence, elements := c.at(x, y, c.anyKey(cty.DynamicPseudoType, x, y).Excluding(value.Set(cty.DynamicPseudoType, known)))
		conditions = append(conditions, c.forSomeKey(value.Or(presence, elements)))
	}
	return value.Or(conditions...)
}

// at returns the conditions that only one of two collections has a key, and that both do, with different elements.
func (c comparer) at(x, y *value.Partial, key *value.Value) (presence, elements *value.Value) {
	if !c.spend(int(x.FindFuel(key) + y.FindFuel(key))) {
		return undecided(key, x.Length, y.Length), undecided(key, x.Length, y.Length)
	}
	inX, a := x.Find(key)
	inY, b := y.Find(key)
	both := value.And(inX, inY)
	if both.IsFalse() || x.Kind == value.SetKind && !a.MayBeAfterApply() {
		return exactlyOne(inX, inY), value.Bool(false)
	}
	return exactlyOne(inX, inY), value.And(both, orFalse(c.assuming(both).differ(a, b)))
}

// anyKey returns a variable that stands for any key of two collections.
func (c comparer) anyKey(ty cty.Type, x, y *value.Partial) *value.Value {
	return value.Variable(ty, value.String("any key"), value.Int(int64(c.depth))).DependingOn(value.Tuple([]*value.Value{x.Length, y.Length}))
}

// forSomeKey returns the condition that a condition on the variable of anyKey holds for some key.
func (c comparer) forSomeKey(condition *value.Value) *value.Value {
	if !c.CanHold(c.given, condition) {
		return value.Bool(false)
	}
	return undecided(condition)
}
