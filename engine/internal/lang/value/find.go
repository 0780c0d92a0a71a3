package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Has returns the condition under which a list, tuple, map or object has a key. Either may be not known offline.
func Has(coll, key *Value) *Value {
	switch {
	case coll.IsFailure() || key.IsFailure():
		return Failure()
	case coll.IsNull() || coll.kind.isPrimitive():
		return falseValue
	case coll.IsMapping() && key.IsKnown():
		return Bool(coll.entry(key.Text()) != nil)
	case coll.IsPartial():
		return coll.body.term.partial.Has(key)
	case coll.IsMapping() && coll.Rest() == nil && coll.Len() <= maxCandidates:
		return knownParts(coll).Has(key)
	case coll.IsSequence() || key.Type() == cty.Number && !coll.IsMapping() && kindOf(coll.Type()) < ObjectKind:
		return inRange(key, Length(coll))
	case coll.IsMapping() && coll.Rest() == nil:
		coll = Tuple(keyValues(coll))
	}
	return asCondition(deriveBy(OpHas, cty.Bool, func(o []*Value) *Value { return isKeyOf(o[0], o[1]) }, coll, key).NotNull().Unmarked())
}

func keyValues(v *Value) []*Value {
	keys := make([]*Value, v.Len())
	for i := range keys {
		keys[i] = v.KeyAt(i)
	}
	return keys
}

// isKeyOf is Has for a key that may be a variable over coll, or an element that was picked for one.
// For those its term does not depend on the type of coll, which a module's variable may or may not declare.
func isKeyOf(coll, key *Value) *Value {
	if !coll.IsOffline() || coll.IsPartial() || key.Operands(opVariable) == nil && key.Operands(opPick) == nil {
		return Has(coll, key)
	}
	if picked := key.Operands(opPick); picked != nil && Equal(picked[0].elementOrSelf(), picked[1]).IsFalse() {
		return falseValue
	}
	if key.Type() == cty.Number && key.Operands(opVariable) != nil && !Same(key.Operands(opVariable)[0], coll) {
		return Has(coll, key)
	}
	return deriveBy(OpHas, cty.Bool, func(o []*Value) *Value { return isKeyOf(o[0], o[1]) }, coll, key).NotNull().Unmarked()
}

func inRange(index, length *Value) *Value {
	number, err := Convert(index, cty.Number)
	if err != nil || index.IsNull() {
		return falseValue
	}
	return And(Not(Less(number, Int(0))), Less(number, length))
}

// Has returns the condition under which the collection has a key, or for a set an element.
func (p *Partial) Has(key *Value) *Value {
	if isIndexed(p.Kind) {
		return inRange(key, p.Length)
	}
	when, _ := p.Find(key)
	return when
}

// Find returns the condition under which the collection has a key, and the element that it then has.
// The element is Failure() if the condition is false.
func (p *Partial) Find(key *Value) (when, elem *Value) {
	keyType := cty.DynamicPseudoType
	if isIndexed(p.Kind) {
		keyType = cty.Number
	} else if p.Kind >= ObjectKind {
		keyType = cty.String
	}
	key, err := Convert(key, keyType)
	if err != nil {
		return falseValue, Failure()
	}
	return p.find(key, true)
}

// maxCandidates bounds the parts among which an unknown key chooses one by one.
const maxCandidates = 32

// find looks for a key from the last part to the first. If the parts are disjoint, one that is sure
// to have the key is the only one.
func (p *Partial) find(key *Value, disjoint bool) (when, elem *Value) {
	var found []Part
	for _, i := range slices.Backward(p.candidates(key)) {
		part := p.Parts[i].at(key)
		if part.When.IsTrue() && disjoint {
			found = nil
		}
		if !part.When.IsFalse() {
			found = append(found, part)
		}
		if len(found) > maxCandidates {
			return p.findOpaque(key)
		}
		if part.When.IsTrue() {
			break
		}
	}
	if len(found) == 0 {
		return falseValue, Failure()
	}
	// The element matters only if the key is there, so the last candidate needs no condition. But if a
	// known key is what is left, the others must stay errors: an entry may be added for them.
	last := found[len(found)-1]
	conditions, elem := []*Value{last.When}, last.Elem
	if len(found) > 1 && len(last.Over) == 0 && !key.IsKnown() {
		elem = If(last.When, last.Elem, Failure())
	}
	for _, part := range slices.Backward(found[:len(found)-1]) {
		conditions, elem = append(conditions, part.When), If(part.When, part.Elem, elem)
	}
	if p.Kind == SetKind {
		return Or(conditions...), key.DerivedFrom(elem)
	}
	return Or(conditions...), withSoleOrigin(elem, found)
}

// withSoleOrigin marks a choice as a copy of the one candidate that comes from a resource, if there is just one.
// So element(concat(aws_vpc.a[*].id, [""]), 0) still identifies that resource.
func withSoleOrigin(choice *Value, candidates []Part) *Value {
	sourced := slices.DeleteFunc(slices.Clone(candidates), func(part Part) bool { return !part.Elem.HasOrigin() })
	if len(sourced) != 1 || choice.IsKnown() {
		return choice
	}
	return choice.MarkedLike(sourced[0].Elem)
}

// findOpaque is find for a key that too many parts may have.
func (p *Partial) findOpaque(key *Value) (when, elem *Value) {
	shape, elems := make([]*Value, len(p.Parts)), make([]*Value, len(p.Parts))
	for i, part := range p.Parts {
		shape[i], elems[i] = part.Describe(part.When, part.Key), part.Elem
		if len(part.Over) > 0 {
			elems[i], _ = Index(part.Describe(part.Elem), Int(0))
		}
	}
	selector := derive(hasOffline, "find", cty.DynamicPseudoType, []*Value{Tuple(shape), key})
	return Derive("found", cty.Bool, selector).NotNull(), Select("found", cty.DynamicPseudoType, selector, Tuple(elems))
}

// partIndex finds the parts that may have a known key, without comparing it with each.
type partIndex struct {
	// known holds the positions of the parts with known keys, by the key's hash, and others those of the rest.
	known  map[uint64][]int
	others []int
}

// candidates returns, in order, the positions of the parts that may have a key.
func (p *Partial) candidates(key *Value) []int {
	if !key.IsWhollyKnown() {
		all := make([]int, len(p.Parts))
		for i := range all {
			all[i] = i
		}
		return all
	}
	if p.index == nil {
		p.index = &partIndex{known: map[uint64][]int{}}
		for i, part := range p.Parts {
			if part.HasKnownKey() {
				p.index.known[part.Key.Hash()] = append(p.index.known[part.Key.Hash()], i)
			} else {
				p.index.others = append(p.index.others, i)
			}
		}
	}
	return slices.Sorted(slices.Values(slices.Concat(p.index.known[key.Hash()], p.index.others)))
}

// FindFuel returns about how many values Find visits for a key.
func (p *Partial) FindFuel(key *Value) int64 {
	fuel := int64(0)
	for _, i := range p.candidates(key) {
		if fuel += fuelPerPart; len(p.Parts[i].Over) > 0 {
			fuel += min(p.Parts[i].Elem.Count(), MaxSubstituted)
		}
	}
	return fuel
}

const opPick = "pick"

// at returns the element of the part that has a key, with the condition under which there is one.
// Over is kept, but the other fields no longer use those variables.
func (p Part) at(key *Value) Part {
	if len(p.Over) == 0 {
		return p.Only(equalKeys(p.Key, key))
	}
	values, condition := p.solve(key)
	if condition.IsFalse() {
		return Part{When: falseValue}
	}
	found := Part{When: p.When, Key: key, Elem: p.Elem}
	if !p.Key.IsKnown() {
		found = found.substituteBeside(append([]*Value{p.Key}, p.Over...), append([]*Value{key}, values...))
	} else {
		found = found.substituteBeside(p.Over, values)
	}
	found.Over = p.Over
	return found.Only(condition)
}

// substituteBeside replaces variables in the condition and the element, but not in the key.
func (p Part) substituteBeside(from, to []*Value) Part {
	p.When, p.Elem = Substitute(p.When, from, to), Substitute(p.Elem, from, to)
	if p.When.IsFailure() {
		p.When = falseValue
	}
	return p
}

// solve returns the values of the part's variables at which its key is key, and the condition for there being any.
func (p Part) solve(key *Value) (values []*Value, condition *Value) {
	own := p.ownKey()
	if own != p.Key {
		key = AddTimes(key, -1, AddTimes(p.Key, -1, own))
	}
	if len(p.Over) == 1 && Same(own, p.Over[0]) {
		converted, err := Convert(key, p.Over[0].Type())
		if err != nil {
			return nil, falseValue
		}
		if converted.Type() == cty.Number {
			return []*Value{converted}, Not(Less(converted, Int(0)))
		}
		return []*Value{converted}, trueValue
	}
	if mine, theirs := own.Operands(opPosition), key.Operands(opPosition); mine != nil && theirs != nil && Same(mine[0], theirs[0]) {
		return theirs[2:], Bool(Same(mine[1], theirs[1]))
	}
	if Same(own, key) {
		return p.Over, trueValue
	}
	if Equal(p.Describe(own).elementOrSelf(), key).IsFalse() {
		return nil, falseValue
	}
	// Nothing says which element has that key, so it gets a name: "the one whose key, computed so, is key".
	how := p.Describe(own)
	for i, variable := range p.Over {
		picked := derive(hasOffline, opPick, variable.Type(), []*Value{how, key, Int(int64(i))})
		if picked = picked.NotNull().Unmarked(); variable.Type() == cty.Number {
			picked = picked.asIndex()
		}
		values = append(values, picked)
	}
	return values, trueValue
}

// equalKeys compares two keys. Those of two parts of one list always differ, even where neither is known.
func equalKeys(a, b *Value) *Value {
	if x, y := a.Operands(opPosition), b.Operands(opPosition); x != nil && y != nil && Same(x[0], y[0]) && !Same(x[1], y[1]) {
		return falseValue
	}
	return Equal(a, b)
}

// PickedKey takes apart the condition that a collection has an element whose computed key is a given one.
// It returns how the keys are computed, and the given key, or nil for any other condition.
func PickedKey(condition *Value) (computed, given *Value) {
	if has := condition.Operands(OpHas); has != nil {
		if o := has[1].Operands(opPick); o != nil {
			return o[0].elementOrSelf(), o[1]
		}
	}
	return nil, nil
}

// elementOrSelf returns the one value that Describe was given, or its whole result if that is unknown.
func (v *Value) elementOrSelf() *Value {
	if v.Len() == 1 {
		return v.body.elems[0]
	}
	return v
}

// partialElement is coll[key] for a collection that is known in part, or for a small known one with an offline key.
// It returns nil where it cannot do better than an unknown with no structure.
func partialElement(coll, key *Value) *Value {
	var p *Partial
	switch {
	case key.HasAfterApply():
		return nil
	case coll.IsPartial():
		p = coll.body.term.partial
	case coll.Len() == 0 || coll.Len() > maxCandidates || coll.Rest() != nil || coll.kind == SetKind:
		return nil
	default:
		when, elem := knownParts(coll).Find(key)
		if elem.IsFailure() {
			return nil
		}
		if elem.Operands(OpIf) == nil { // With any other key, it is an error.
			elem = If(when, elem, Failure())
		}
		return elem.SensitiveLike(key)
	}
	if p.Kind == SetKind {
		p = p.AsSequence(ListKind)
	}
	when, elem := p.Find(key)
	if when.IsFalse() {
		return nil
	}
	name := ""
	if key.kind == StringKind && !key.IsSecret() {
		name = key.str
	}
	return coll.passMarksTo(elem, name).SensitiveLike(key)
}

// IndexFuel returns about how many values Index visits, beyond the one that it returns.
func IndexFuel(coll, key *Value) int64 {
	switch {
	case coll.IsPartial():
		return coll.body.term.partial.FindFuel(key)
	case key.IsOffline() && coll.Len() <= maxCandidates:
		return fuelPerPart * int64(coll.Len())
	default:
		return 0
	}
}
