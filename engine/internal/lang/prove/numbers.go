package prove

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// inequality says that a sum is below zero, or if it is not strict, at most zero.
type inequality struct {
	value.Sum
	strict bool
}

// These bound the system of inequalities, so that the work is small and no product overflows.
const (
	maxInequalities = 512
	maxNumber       = 1 << 30
)

// numbersFit reports whether some numbers may satisfy all the assumed atoms of the form a < b.
func (s *search) numbersFit() bool {
	var system []inequality
	bounded := map[uint64]bool{}
	for _, atom := range s.assumed {
		sides := atom.atom.Operands(value.OpLess)
		if sides == nil {
			continue
		}
		a, b := value.SumOf(sides[0]), value.SumOf(sides[1])
		next := inequality{Sum: b.Plus(-1, a)}
		if atom.truth == yes {
			next = inequality{a.Plus(-1, b), true}
		}
		if next.strict && !slices.ContainsFunc(next.Terms, func(m value.Multiple) bool { return !m.Of.IsWhole() }) {
			next.Constant, next.strict = next.Constant+1, false
		}
		system = append(system, next)
		for _, term := range next.Terms {
			if !bounded[term.Of.Hash()] {
				bounded[term.Of.Hash()], system = true, append(system, boundsOf(term.Of)...)
			}
		}
	}
	return s.solvable(system)
}

func boundsOf(v *value.Value) []inequality {
	var bounds []inequality
	least, most := v.Bounds()
	if -maxNumber < least && least < maxNumber {
		bounds = append(bounds, inequality{Sum: value.Sum{Constant: least, Terms: []value.Multiple{{Factor: -1, Of: v}}}})
	}
	if -maxNumber < most && most < maxNumber {
		bounds = append(bounds, inequality{Sum: value.Sum{Constant: -most, Terms: []value.Multiple{{Factor: 1, Of: v}}}})
	}
	return bounds
}

// solvable is Fourier-Motzkin elimination. It removes one unknown at a time, by adding each upper bound of it to each lower bound.
func (s *search) solvable(system []inequality) bool {
	for len(system) <= maxInequalities && s.spend(len(system)) {
		if slices.ContainsFunc(system, inequality.isFalse) {
			return false
		}
		system = slices.DeleteFunc(system, func(q inequality) bool { return len(q.Terms) == 0 || q.isHuge() })
		if len(system) == 0 {
			break
		}
		unknown := system[0].Terms[0].Of
		var upper, lower, others []inequality
		for _, q := range system {
			switch factor := q.factorOf(unknown); {
			case factor > 0:
				upper = append(upper, q)
			case factor < 0:
				lower = append(lower, q)
			default:
				others = append(others, q)
			}
		}
		if !s.spend(len(upper) * len(lower)) {
			break
		}
		for _, u := range upper {
			for _, l := range lower {
				sum := value.Sum{}.Plus(-l.factorOf(unknown), u.Sum).Plus(u.factorOf(unknown), l.Sum)
				others = append(others, inequality{sum, u.strict || l.strict})
			}
		}
		system = others
	}
	return true
}

func (q inequality) isFalse() bool {
	return len(q.Terms) == 0 && (q.Constant > 0 || q.strict && q.Constant == 0)
}

func (q inequality) isHuge() bool {
	huge := func(n int64) bool { return max(n, -n) > maxNumber }
	return huge(q.Constant) || slices.ContainsFunc(q.Terms, func(m value.Multiple) bool { return huge(m.Factor) })
}

func (q inequality) factorOf(unknown *value.Value) int64 {
	for _, term := range q.Terms {
		if value.Same(term.Of, unknown) {
			return term.Factor
		}
	}
	return 0
}
