package value

import (
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// maxOverlapping bounds the parts with unknown keys that are compared with each other.
const maxOverlapping = 16

// Keyed returns the map, object or set that has the parts. Of two elements with one key, the later one wins.
func Keyed(kind Kind, ty cty.Type, parts []Part) *Value { return keyed(kind, parts).Value(ty) }

// keyed makes the parts disjoint. Each known key gets one part, and these follow the parts with unknown keys.
func keyed(kind Kind, parts []Part) *Partial {
	given := &Partial{Kind: kind, Parts: slices.DeleteFunc(slices.Clone(parts), func(part Part) bool { return part.When.IsFalse() })}
	var known, others []Part
	var keys []*Value
	seen := map[uint64]bool{}
	for i, part := range given.Parts {
		if kind == SetKind {
			part.Key, given.Parts[i].Key = part.Elem, part.Elem
		}
		if !part.HasKnownKey() {
			others = append(others, part)
		} else if hash := part.Key.Hash(); !seen[hash] {
			seen[hash], keys = true, append(keys, part.Key)
		}
	}
	for _, key := range keys {
		when, elem := given.find(key, false)
		known = append(known, Part{When: when, Key: key, Elem: elem})
	}
	slices.SortStableFunc(known, compareKeys)
	taken := Set(cty.DynamicPseudoType, keys)
	for i, part := range others {
		later := &Partial{Kind: kind, Parts: others[i+1:]}
		overridden := falseValue
		if len(others) <= maxOverlapping {
			overridden, _ = later.find(part.Key, false)
		} else if len(later.Parts) > 0 {
			overridden = asCondition(Derive("overridden", cty.Bool, part.Key, Int(int64(i))).NotNull())
		}
		others[i] = part.Only(And(Not(OneOf(part.Key, taken)), Not(overridden)))
	}
	p := &Partial{Kind: kind, Parts: append(others, known...)}
	p.Length = countAll(p.Parts)
	if least, most := p.Length.Bounds(); least < 1 && p.Length.IsOffline() && slices.ContainsFunc(given.Parts, Part.IsCertain) {
		p.Length = p.Length.WithBounds(1, most)
	}
	return p
}

// count returns the number of elements in a part.
func (p Part) count() *Value {
	if len(p.Over) == 0 {
		return If(p.When, Int(1), Int(0))
	}
	if over := p.Over[0].Operands(opVariable)[0]; len(p.Over) == 1 && Same(p.When, isKeyOf(over, p.Over[0])) && p.keyIsUnique() {
		return Length(over)
	}
	return derive(hasOffline, "count", cty.Number, []*Value{p.Describe(p.When, p.ownKey())}).asIndex()
}

// keyIsUnique reports whether each value of the part's variables is known to give another key.
func (p Part) keyIsUnique() bool {
	return Same(p.ownKey(), p.Over[0]) || p.ownKey().Operands(opPosition) != nil
}

// ownKey returns the key without the offset that the parts before it add to an index.
func (p Part) ownKey() *Value {
	if p.Key.Operands(opSum) == nil {
		return p.Key
	}
	return Sum{Terms: slices.DeleteFunc(SumOf(p.Key).Terms, func(m Multiple) bool { return !m.Of.Uses(p.Over...) })}.value()
}

func countAll(parts []Part) *Value {
	total, certain := Int(0), int64(0)
	for _, part := range parts {
		if part.IsCertain() {
			certain++
		} else {
			total = addLengths(total, part.count())
		}
	}
	return addLengths(total, Int(certain))
}

func addLengths(a, b *Value) *Value {
	sum := AddTimes(a, 1, b)
	if sum.IsKnown() || sum.IsWhole() {
		return sum
	}
	leastA, _ := a.Bounds()
	leastB, _ := b.Bounds()
	return sum.with(whole).WithBounds(max(leastA, 0)+max(leastB, 0), math.MaxInt64)
}

// Concatenate returns the list or tuple that has the elements of the sequences, one after the other.
func Concatenate(kind Kind, sequences ...*Partial) *Partial {
	result := &Partial{Kind: kind, Length: Int(0), Ordered: true}
	for _, p := range sequences {
		for _, part := range p.Parts {
			part.Key = AddTimes(part.Key, 1, result.Length)
			result.Parts = append(result.Parts, part)
		}
		result.Length, result.Ordered = addLengths(result.Length, p.Length), result.Ordered && p.Ordered
	}
	return result
}

// Arrange returns the list or tuple of the parts' elements, in the order of their keys.
// Where the keys are not known, neither is the index of any element.
func Arrange(kind Kind, parts []Part) *Partial {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part Part) bool { return part.When.IsFalse() })
	if len(parts) > 1 && !slices.ContainsFunc(parts, func(part Part) bool { return !part.HasKnownKey() || !part.Key.kind.isPrimitive() }) {
		slices.SortStableFunc(parts, compareKeys)
		return InOrder(kind, parts)
	}
	p := &Partial{Kind: kind, Parts: parts, Length: countAll(parts), Ordered: len(parts) < 2}
	if len(parts) == 1 && len(parts[0].Over) == 0 {
		parts[0].Key = Int(0)
		return p
	}
	described := make([]*Value, len(parts))
	for i, part := range parts {
		if len(parts) == 1 {
			part.Key = part.ownKey()
		}
		described[i] = part.Describe(part.When, part.Key)
	}
	order := derive(hasOffline, "order", cty.DynamicPseudoType, described).Unmarked()
	for i, part := range parts {
		parts[i].Key = derive(hasOffline, opPosition, cty.Number, append([]*Value{order, Int(int64(i))}, part.Over...)).asIndex()
	}
	return p
}

// InOrder returns the list or tuple of the parts' elements, one part after the other.
func InOrder(kind Kind, parts []Part) *Partial {
	sequences := make([]*Partial, len(parts))
	for i := range parts {
		sequences[i] = Arrange(kind, parts[i:i+1])
	}
	return Concatenate(kind, sequences...)
}

// AsSequence returns the list or tuple of p's elements, in the order in which a for expression visits them.
func (p *Partial) AsSequence(kind Kind) *Partial {
	result := *p
	if p.Kind >= SetKind {
		result = *Arrange(kind, p.Parts)
	}
	result.Kind, result.Length = kind, p.Length
	return &result
}

// AsSet returns the set of p's elements.
func (p *Partial) AsSet() *Partial {
	return PartsOf(Keyed(SetKind, cty.Set(cty.DynamicPseudoType), p.Parts), SetKind)
}

// Filter returns the list or tuple of some of p's elements. kept are parts of p, with further conditions.
func (p *Partial) Filter(kind Kind, kept []Part) *Partial {
	if p.Ordered && p.Kind < SetKind {
		return InOrder(kind, kept)
	}
	return Arrange(kind, kept)
}

// Map returns the collection with what f makes of each part as that part's element. Keys stay as they are.
func (p *Partial) Map(f func(Part) *Value) *Partial {
	mapped := *p
	mapped.Parts = slices.Clone(p.Parts)
	for i, part := range p.Parts {
		mapped.Parts[i].Elem = f(part)
	}
	return &mapped
}
