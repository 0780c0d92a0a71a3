package value

import (
	"math"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Partial is a collection that is known in part. concat(var.unset, ["a"]) has two parts: the elements of
// var.unset, and "a". As a Value it is not known offline, so code that does not look for parts stays right.
type Partial struct {
	// Kind is that of the collection. It is UnknownKind for the parts of an unknown that has no type.
	Kind Kind
	// Parts hold the elements. No two of them have an element with the same key.
	Parts  []Part
	Length *Value
	// Ordered says, of a list or a tuple, that each part's elements come before those of the next.
	Ordered bool

	// index is built on demand. See candidates.
	index *partIndex
}

// Part is one element of a Partial, or many elements that are all computed in one way.
type Part struct {
	// Over is empty for one element. Otherwise it holds variables, and the part has an element for each of their values.
	Over []*Value
	// When is the condition under which the element is there.
	When *Value
	// Key is the element's key in a map or an object, its index in a list or a tuple, or the element itself in a set.
	Key, Elem *Value
}

// IsCertain reports whether the part is one element that is there whatever the unknown values are.
func (p Part) IsCertain() bool { return len(p.Over) == 0 && p.When.IsTrue() }

// HasKnownKey reports whether the part is one element whose key is known.
func (p Part) HasKnownKey() bool { return len(p.Over) == 0 && p.Key.IsWhollyKnown() }

// Only returns the part with a further condition.
func (p Part) Only(condition *Value) Part {
	p.When = And(p.When, condition)
	return p
}

// Substitute replaces variables in the part. See the function of that name.
func (p Part) Substitute(from, to []*Value) Part {
	all := Substitute(Tuple(append([]*Value{p.When, p.Key, p.Elem}, p.Over...)), from, to)
	if !all.IsKnown() {
		return Part{p.Over, all, all, all}
	}
	elems := all.body.elems
	return Part{elems[3:], elems[0], elems[1], elems[2]}
}

// Apart returns the part with other variables in place of those that are taken, by an enclosing loop for example.
func (p Part) Apart(taken []*Value) Part {
	for i := range p.Over {
		variable := p.Over[i]
		fresh := variable
		for slices.ContainsFunc(taken, fresh.sameAs) || fresh != variable && slices.ContainsFunc(p.Over, fresh.sameAs) {
			o := fresh.Operands(opVariable)
			fresh = Variable(variable.Type(), o[0], Tuple(o[1:])).DependingOn(variable)
		}
		if fresh != variable {
			p = p.Substitute([]*Value{variable}, []*Value{fresh})
		}
	}
	return p
}

// Nest returns inner, a part of an element of p, as a part of the collection that joins all those elements.
func (p Part) Nest(inner Part) Part {
	inner = inner.Apart(p.Over)
	return Part{slices.Concat(p.Over, inner.Over), And(p.When, inner.When), Tuple([]*Value{p.Key, inner.Key}), inner.Elem}
}

// Describe returns a term for what values, which may use the part's variables, are for all its elements.
// The term does not depend on the names of the variables, and does not use them.
func (p Part) Describe(values ...*Value) *Value {
	all := Tuple(values)
	for i, variable := range slices.Backward(p.Over) {
		hole := Derive("hole", variable.Type(), variable.Operands(opVariable)[0], Int(int64(i))).DependingOn(variable)
		all = Substitute(all, []*Value{variable}, []*Value{hole.NotNull()})
	}
	return all
}

func isIndexed(kind Kind) bool { return kind == TupleKind || kind == ListKind }

// IsPartial reports whether the value is a collection that is known in part.
func (v *Value) IsPartial() bool { return v.Operands(OpPartial) != nil }

// maxSplitDepth bounds the choices within each other that PartsOf looks into.
const maxSplitDepth = 4

// PartsOf returns the parts of any collection that is known or not known offline, and nil for other values.
// kind is the kind that an unknown is taken to have if it has no type. The caller must not change the result.
func PartsOf(v *Value, kind Kind) *Partial { return partsOf(v, kind, maxSplitDepth) }

func partsOf(v *Value, kind Kind, depth int) *Partial {
	switch {
	case v.Rest() != nil:
		return unknownParts(v.Opaque(), ObjectKind)
	case v.IsSequence() || v.IsMapping():
		return knownParts(v)
	case !v.IsOffline() || v.body.ty.IsPrimitiveType():
		return nil
	case v.IsPartial():
		return v.markedParts()
	}
	if own := kindOf(v.body.ty); own != UnknownKind {
		kind = own
	}
	if depth > 0 {
		if condition, yes, no := Cases(v); condition != nil {
			if p := eitherParts(condition, yes, no, kind, depth-1); p != nil {
				return p
			}
		}
	}
	return unknownParts(v, kind)
}

func knownParts(v *Value) *Partial {
	p := &Partial{Kind: v.kind, Parts: make([]Part, v.Len()), Length: Int(int64(v.Len())), Ordered: isIndexed(v.kind)}
	for i := range p.Parts {
		p.Parts[i] = Part{When: trueValue, Key: v.KeyAt(i), Elem: v.At(i)}
	}
	if !v.LengthKnown() {
		return keyed(SetKind, p.Parts)
	}
	return p
}

// markedParts returns the parts of a partial collection, with the marks that they inherit from it.
func (v *Value) markedParts() *Partial {
	p := v.body.term.partial
	if v.origins == nil && !v.IsSensitive() {
		return p
	}
	marked := *p
	marked.Parts = slices.Clone(p.Parts)
	for i := range marked.Parts {
		part := &marked.Parts[i]
		part.Key, part.Elem = part.Key.SensitiveLike(v), v.passMarksTo(part.Elem, "")
		if p.Kind == SetKind {
			part.Key = part.Elem
		}
	}
	return &marked
}

// unknownParts returns the one part of a collection of which nothing is known.
func unknownParts(v *Value, kind Kind) *Partial {
	keyType := cty.DynamicPseudoType
	if kind >= ObjectKind {
		keyType = cty.String
	} else if kind != UnknownKind {
		keyType = cty.Number
	}
	key := Variable(keyType, v, Int(0))
	part := Part{Over: []*Value{key}, When: isKeyOf(v, key), Key: key, Elem: unknownElement(v, key)}
	if kind == SetKind {
		part.Key = part.Elem
	}
	return &Partial{Kind: kind, Parts: []Part{part}, Length: Length(v), Ordered: isIndexed(kind) || kind == UnknownKind}
}

// eitherParts returns the parts of a choice between two collections, or nil if they are too unlike.
func eitherParts(condition, yes, no *Value, kind Kind, depth int) *Partial {
	branches, conditions := [2]*Value{yes, no}, [2]*Value{condition, Not(condition)}
	result := &Partial{Kind: UnknownKind, Ordered: true}
	lengths := [2]*Value{Int(0), Int(0)}
	for _, branch := range branches {
		if p := branch.Term(); kind == UnknownKind && branch.Len() > 0 {
			kind = branch.kind
		} else if kind == UnknownKind && p != nil && p.partial != nil {
			kind = p.partial.Kind
		}
	}
	for i, branch := range branches {
		// Whatever reads the parts of a null fails, or takes it as empty.
		if branch.IsFailure() || branch.IsNull() || branch.IsKnown() && branch.Len() == 0 && branch.Rest() == nil {
			continue
		}
		p := partsOf(branch, kind, depth)
		if p == nil || result.Kind != UnknownKind && !SameFamily(result.Kind, p.Kind) {
			return nil
		}
		result.Kind, result.Ordered, lengths[i] = p.Kind, result.Ordered && p.Ordered, p.Length
		for _, part := range p.Parts {
			result.Parts = append(result.Parts, part.Only(conditions[i]))
		}
	}
	if result.Kind == UnknownKind {
		result.Kind = kind
	}
	if result.Kind >= SetKind {
		result = keyed(result.Kind, result.Parts)
	}
	result.Length = If(condition, lengths[0], lengths[1])
	return result
}

// SameFamily reports whether two kinds of collection are keyed alike: by index, by name, or as a set.
func SameFamily(a, b Kind) bool {
	return a == b || isIndexed(a) && isIndexed(b) || a >= ObjectKind && b >= ObjectKind
}

// Value returns the collection. ty is its type, or "any". It is a known one if all its keys are known and certain.
func (p Partial) Value(ty cty.Type) *Value {
	p.Parts, p.index = slices.DeleteFunc(slices.Clone(p.Parts), func(part Part) bool { return part.When.IsFalse() }), nil
	if known := p.known(ty); known != nil {
		return known
	}
	v := unknown(hasOffline|notNull, ty, 0, nil)
	b, t := v.body, &Term{Op: OpPartial, Operands: []*Value{}, partial: &p, variables: p.Length.variables()}
	b.hash, b.term, b.depth = hashText("term", OpPartial), t, 1
	if p.Kind >= SetKind {
		b.hash += uint64(min(p.Kind, ObjectKind))
	}
	for _, part := range p.Parts {
		for _, field := range [...]*Value{part.When, part.Key, part.Elem} {
			b.hash, b.origins = mix(b.hash, field.Hash()), union(b.origins, field.allOrigins())
			v.flags |= field.termFlags()&mayBeAfterApply | field.flags&(hasSensitive|hasOrigin)
			t.variables = addVariables(t.variables, slices.DeleteFunc(slices.Clone(field.variables()), func(hash uint64) bool {
				return slices.ContainsFunc(part.Over, func(bound *Value) bool { return bound.Hash() == hash })
			}))
		}
		if part.When.HasSensitive() || part.Key.HasSensitive() {
			v.flags |= sensitive
		}
		b.causes = union(b.causes, union(part.When.causes(), part.Key.causes()))
		b.size, b.count = min(b.size+part.Elem.Size(), maxSize), min(b.count+part.Elem.Count(), maxSize)
		b.depth = max(b.depth, part.Elem.Depth()+1)
	}
	if len(t.variables) > 0 {
		v.flags |= hasVariable
	}
	least, most := p.Length.Bounds()
	return v.WithBounds(max(least, 0), most)
}

// known returns the collection if every part is one certain element with a known key, and otherwise nil.
func (p *Partial) known(ty cty.Type) *Value {
	if slices.ContainsFunc(p.Parts, func(part Part) bool { return !part.IsCertain() || !part.HasKnownKey() }) {
		return nil
	}
	parts := slices.SortedStableFunc(slices.Values(p.Parts), compareKeys)
	var names []string
	keys, elems := make([]*Value, len(parts)), make([]*Value, len(parts))
	for i, part := range parts {
		if keys[i], elems[i] = part.Key, part.Elem; p.Kind >= ObjectKind {
			names = append(names, part.Key.str)
		}
	}
	elem := cty.DynamicPseudoType
	if ty.IsCollectionType() {
		elem = ty.ElementType()
	}
	switch {
	case p.Kind == SetKind:
		return Set(elem, elems)
	case p.Kind >= ObjectKind && ty.IsMapType():
		return SortedMap(elem, names, elems).KeyedBy(keys)
	case p.Kind >= ObjectKind:
		return SortedObject(names, elems).KeyedBy(keys)
	case ty.IsListType():
		return List(elem, elems)
	default:
		return Tuple(elems)
	}
}

// compareKeys orders parts with known keys as their collection does. Keys that are collections keep their order.
func compareKeys(a, b Part) int {
	if a.Key.kind == NumberKind && b.Key.kind == NumberKind {
		return CompareNumbers(a.Key, b.Key)
	}
	return strings.Compare(a.Key.str, b.Key.str)
}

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

// convertPartial converts a collection that is not known offline to a list, set or map type, part by part.
// It returns nil if there is nothing to keep apart, and only the unknown's type has to change.
func (c converter) convertPartial(v *Value, ty cty.Type) *Value {
	to, from := kindOf(ty), kindOf(v.body.ty)
	if !ty.IsCollectionType() || v.IsFailure() || !v.IsPartial() && (to != SetKind || from == SetKind || v.Operands(OpIf) != nil) {
		return nil
	}
	bare := *v
	bare.flags, bare.origins = v.flags&^sensitive, nil
	p := PartsOf(&bare, ListKind)
	if p == nil || !kindConverts(p.Kind, to) {
		return nil
	}
	ty = resolveType(v.body.ty, ty)
	elem := ty.ElementType()
	if elem == cty.DynamicPseudoType {
		elem = p.primitiveType()
		ty = collectionType(to, elem)
	}
	p = p.Map(func(part Part) *Value { return orFailure(c.convert(part.Elem, elem)) })
	var result *Value
	switch to {
	case SetKind:
		result = Keyed(SetKind, ty, p.Parts)
	case ListKind:
		result = p.AsSequence(ListKind).Value(ty)
	default:
		p.Kind = MapKind
		result = p.Value(ty)
	}
	if result.IsOffline() && v.MayBeNull() {
		result.flags &^= notNull
	}
	return result.MarkedLike(v)
}

// primitiveType returns string if an element is one and the others can become one, and otherwise "any".
func (p *Partial) primitiveType() cty.Type {
	ty := cty.DynamicPseudoType
	for _, part := range p.Parts {
		if part.Elem.kind >= TupleKind || kindOf(part.Elem.Type()) >= TupleKind {
			return cty.DynamicPseudoType
		} else if part.Elem.Type() == cty.String {
			ty = cty.String
		}
	}
	return ty
}

// fuelPerPart is the cost of handling one part, beside its element.
const fuelPerPart = 8

// PartsFuel returns about how much work it is to make a collection of parts. Each known key is looked for in each other part.
func PartsFuel(parts []Part) int64 {
	members, unknown := int64(0), int64(0)
	for _, part := range parts {
		if len(part.Over) == 0 {
			members++
		}
		if len(part.Over) > 0 {
			unknown += min(part.Elem.Count(), MaxSubstituted)
		} else if !part.HasKnownKey() && part.Key.Type() != cty.Number {
			unknown++
		}
	}
	return fuelPerPart*int64(len(parts)) + (1+members)*unknown
}
