package prove

import (
	"math"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// differences is a system of inequalities of the form x - y <= limit. It has a solution unless the graph with
// an edge from y to x for each of them has a cycle of negative weight.
type differences struct {
	// nodes numbers the unknowns by their hash. Node 0 is the number zero.
	nodes map[uint64]int
	edges []edge
}

type edge struct {
	from, to int
	weight   int64
}

// scale multiplies each limit, so that subtracting 1 from it turns <= into < for numbers that may be fractions.
const scale = 1 << 12

// numbersFit reports whether some numbers satisfy all the assumed atoms of the form a < b.
func (s *search) numbersFit() bool {
	d := &differences{nodes: map[uint64]int{0: 0}}
	for _, atom := range s.assumed {
		if sides := atom.atom.Operands(value.OpLess); sides != nil {
			a, b := value.SumOf(sides[0]), value.SumOf(sides[1])
			if atom.truth == yes {
				d.add(a.Plus(-1, b), true)
			} else {
				d.add(b.Plus(-1, a), false)
			}
		}
	}
	return !s.spend(4*len(d.edges)+len(d.edges)*len(d.nodes)/16) || d.solvable()
}

// add records sum < 0 if strict, and otherwise sum <= 0.
func (d *differences) add(sum value.Sum, strict bool) {
	limit := -sum.Constant * scale
	if strict && slices.ContainsFunc(sum.Terms, func(m value.Multiple) bool { return !m.Of.IsWhole() }) {
		limit--
	} else if strict {
		limit -= scale
	}
	var plus, minus int
	for _, term := range sum.Terms {
		switch {
		case term.Factor == 1 && plus == 0:
			plus = d.node(term.Of)
		case term.Factor == -1 && minus == 0:
			minus = d.node(term.Of)
		default:
			d.addCombination(sum.Terms, limit)
			return
		}
	}
	d.edges = append(d.edges, edge{minus, plus, limit})
}

// addCombination records terms <= limit where the terms are no plain difference. Together they count as one unknown.
func (d *differences) addCombination(terms []value.Multiple, limit int64) {
	hash := uint64(0)
	for _, term := range terms {
		hash += uint64(term.Factor) * term.Of.Hash()
	}
	if negated, known := d.nodes[-hash]; known {
		d.edges = append(d.edges, edge{negated, 0, limit})
		return
	}
	if _, known := d.nodes[hash]; !known {
		d.nodes[hash] = len(d.nodes)
	}
	d.edges = append(d.edges, edge{0, d.nodes[hash], limit})
}

// node returns the number of an unknown, and records its bounds.
func (d *differences) node(v *value.Value) int {
	const maxBound = math.MaxInt32
	n, known := d.nodes[v.Hash()]
	if known {
		return n
	}
	n = len(d.nodes)
	d.nodes[v.Hash()] = n
	least, most := v.Bounds()
	if least > -maxBound && least < maxBound {
		d.edges = append(d.edges, edge{n, 0, -least * scale})
	}
	if most > -maxBound && most < maxBound {
		d.edges = append(d.edges, edge{0, n, most * scale})
	}
	return n
}

// solvable is the Bellman-Ford test for a cycle of negative weight.
func (d *differences) solvable() bool {
	distance := make([]int64, len(d.nodes))
	for range len(d.nodes) + 1 {
		settled := true
		for _, e := range d.edges {
			if shorter := distance[e.from] + e.weight; shorter < distance[e.to] {
				distance[e.to], settled = shorter, false
			}
		}
		if settled {
			return true
		}
	}
	return false
}
