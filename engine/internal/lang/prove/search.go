package prove

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// formula is a condition as a tree of not, and and or. Its leaves are constants and atoms.
type formula struct {
	// op is value.OpNot, OpAnd or OpOr, or empty for a leaf.
	op    string
	parts []*formula
	// atom is a condition that is not taken apart any further. It is nil for a constant.
	atom *value.Value
	// truth is a leaf's value. For other formulas it is the cached value from the evaluation with that number.
	truth      truth
	evaluation int
}

type truth int8

const (
	no truth = iota - 1
	open
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// search looks for truth values of the atoms that satisfy a formula, and that do not contradict each other.
type search struct {
	*Prover
	formulas map[uint64]*formula
	// assumed holds the atoms that have a value so far.
	assumed     []*formula
	evaluations int
}

// maxDepth bounds how deeply a condition or a value is taken apart.
const maxDepth = 128

// fuelPerCase is the cost of making one choice in a value, which computes parts of it again.
const fuelPerCase = 64

func (s *search) formula(condition *value.Value, depth int) *formula {
	if condition.IsKnown() {
		return &formula{truth: truthOf(condition.IsTrue())}
	}
	f := s.formulas[condition.Hash()]
	if f == nil {
		if f = (&formula{atom: condition}); depth < maxDepth && s.spend(4) {
			f = s.expand(f, depth+1)
		}
		s.formulas[condition.Hash()] = f
	}
	return f
}

// expand takes an atom apart, if it can.
func (s *search) expand(leaf *formula, depth int) *formula {
	condition := leaf.atom
	for _, op := range []string{value.OpNot, value.OpAnd, value.OpOr} {
		if operands := condition.Operands(op); operands != nil {
			f := &formula{op: op}
			for _, operand := range operands {
				f.parts = append(f.parts, s.formula(operand, depth))
			}
			return f
		}
	}
	if choice, ifTrue, ifFalse := value.Cases(condition); choice != nil && s.spend(fuelPerCase) {
		if either := pick(choice, unlessFailure(ifTrue), unlessFailure(ifFalse)); either != nil {
			return s.formula(either, depth)
		}
	}
	if sides := condition.Operands(value.OpEqual); sides != nil {
		if spelled := spellEquality(sides[0], sides[1]); spelled != nil {
			return s.formula(spelled, depth)
		}
	}
	if has := condition.Operands(value.OpHas); has != nil {
		// A collection that has a key is not empty, and a list is longer than each of its indexes.
		index := value.Int(0)
		if has[1].IsWhole() && has[1].Type() == cty.Number {
			index = has[1]
		}
		return &formula{op: value.OpAnd, parts: []*formula{leaf, s.formula(value.Less(index, value.Length(has[0])), depth)}}
	}
	return leaf
}

func unlessFailure(v *value.Value) *value.Value {
	if v.IsFailure() {
		return nil
	}
	return v
}

// pick returns the condition that is ifTrue when choice holds, and otherwise ifFalse.
// A nil stands for a case in which the plan fails, so that the answer there does not matter.
func pick(choice, ifTrue, ifFalse *value.Value) *value.Value {
	switch {
	case ifTrue == nil:
		return ifFalse
	case ifFalse == nil || value.Same(ifTrue, ifFalse):
		return ifTrue
	default:
		return value.Or(value.And(choice, ifTrue), value.And(value.Not(choice), ifFalse))
	}
}

// spellEquality writes an equality of numbers with <, and one with true or false as a plain condition. It is nil for others.
func spellEquality(a, b *value.Value) *value.Value {
	if a.IsKnown() {
		a, b = b, a
	}
	switch {
	case !a.IsOffline() || b.IsNull():
		return nil
	case a.Type() == cty.Bool && b.IsTrue():
		return a
	case a.Type() == cty.Bool && b.IsFalse():
		return value.And(value.Not(a), value.Not(value.Equal(a, value.Null(cty.Bool))))
	case a.Type() == cty.Number && (b.Kind() == value.NumberKind || b.IsOffline() && b.Type() == cty.Number):
		return value.And(value.Not(value.Less(a, b)), value.Not(value.Less(b, a)))
	default:
		return nil
	}
}

func (s *search) satisfy(f *formula) bool {
	s.evaluations++
	switch t := s.evaluate(f); {
	case s.fuel < 0:
		return true
	case t != open:
		return t == yes
	case len(s.assumed) > 2*maxDepth:
		return true
	}
	atom, wanted := openAtom(f, yes)
	s.assumed = append(s.assumed, atom)
	defer func() { s.assumed, atom.truth = s.assumed[:len(s.assumed)-1], open }()
	for _, atom.truth = range []truth{wanted, -wanted} {
		if s.consistent() && s.satisfy(f) {
			return true
		}
	}
	return false
}

func (s *search) evaluate(f *formula) truth {
	if f.op == "" || f.evaluation == s.evaluations {
		return f.truth
	}
	s.spend(1 + len(f.parts)/4)
	f.evaluation = s.evaluations
	if f.op == value.OpNot {
		f.truth = -s.evaluate(f.parts[0])
		return f.truth
	}
	decisive := truthOf(f.op == value.OpOr)
	f.truth = -decisive
	for _, part := range f.parts {
		if t := s.evaluate(part); t == decisive {
			f.truth = t
			break
		} else if t == open {
			f.truth = open
		}
	}
	return f.truth
}

// openAtom returns an atom with no value in a formula that has none, and the value that helps to make the formula wanted.
func openAtom(f *formula, wanted truth) (*formula, truth) {
	for f.op != "" {
		if f.op == value.OpNot {
			wanted = -wanted
		}
		f = f.parts[slices.IndexFunc(f.parts, func(part *formula) bool { return part.truth == open })]
	}
	return f, wanted
}

// consistent reports whether the atom that was assumed last agrees with the others.
func (s *search) consistent() bool {
	last := s.assumed[len(s.assumed)-1]
	if last.atom.Operands(value.OpLess) != nil {
		return s.numbersFit()
	}
	if last.truth != yes {
		return true
	}
	return !slices.ContainsFunc(s.assumed[:len(s.assumed)-1], func(other *formula) bool {
		return other.truth == yes && s.spend(1) && exclusive(last.atom, other.atom)
	})
}

// exclusive reports whether two atoms say that one value equals two that differ, as x == "a" and x == "b" do.
func exclusive(a, b *value.Value) bool {
	sidesA, pickedA := sides(a)
	sidesB, pickedB := sides(b)
	for i, x := range sidesA {
		for j, y := range sidesB {
			switch otherA, otherB := sidesA[1-i], sidesB[1-j]; {
			case !value.Same(x, y) || pickedA && i == 0 || pickedB && j == 0:
			case pickedA || pickedB:
				return value.AffixesDiffer(otherA, otherB)
			default:
				return value.Equal(otherA, otherB).IsFalse()
			}
		}
	}
	return false
}

// sides returns the two values that an atom says are equal, or nil.
// picked says that the first stands for the key of some element of a collection.
func sides(atom *value.Value) (both []*value.Value, picked bool) {
	if computed, given := value.PickedKey(atom); computed != nil {
		return []*value.Value{computed, given}, true
	}
	return atom.Operands(value.OpEqual), false
}
