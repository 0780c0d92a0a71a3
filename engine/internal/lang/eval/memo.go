package eval

import "github.com/plangraph/plangraph/engine/internal/lang/value"

// memo remembers the latest result of a costly expression, with the inputs that gave it. Without it,
// element(x[*].id, count.index) would take time quadratic in the number of instances.
type memo struct {
	expr node
	// inputs are the leaves inside expr. The iterators from depth on are its own.
	inputs []input
	depth  int
	last   *remembered
}

type remembered struct {
	inputs        []*value.Value
	symbolic      int
	idle          bool
	result, doubt *value.Value
}

// costly is the number of steps from which a result is worth checking the inputs for.
const costly = 48

// remember wraps a node whose inputs are those from first on.
func (c *compiler) remember(first int, expr node) node {
	if _, trivial := expr.(literal); trivial {
		return expr
	}
	return &memo{expr: expr, inputs: c.inputs[first:], depth: len(c.bindings)}
}

func (n *memo) eval(f *frame) *value.Value {
	if last := n.last; last != nil && n.unchanged(f, last) {
		if last.doubt != nil {
			f.doubt = last.doubt
		}
		return last.result
	}
	outer, problems, spent := f.doubt, len(f.problems), f.budget.Spent()
	f.doubt, n.last = nil, nil
	result := n.expr.eval(f)
	// Checking costs a step for each input, which must stay small beside what it saves.
	worthwhile := len(n.inputs) == 0 || f.budget.Spent()-spent >= costly+4*int64(len(n.inputs))
	if worthwhile && len(f.problems) == problems && len(f.static) == 0 && f.exceeded == nil {
		last := &remembered{make([]*value.Value, len(n.inputs)), len(f.symbolic), f.idle, result, f.doubt}
		for i := range n.inputs {
			last.inputs[i] = n.peek(f, i)
		}
		n.last = last
	}
	if f.doubt == nil {
		f.doubt = outer
	}
	return result
}

func (n *memo) unchanged(f *frame, last *remembered) bool {
	if last.symbolic != len(f.symbolic) || last.idle != f.idle {
		return false
	}
	for i, before := range last.inputs {
		if !f.spend(1) || !value.Identical(before, n.peek(f, i)) {
			return false
		}
	}
	return true
}

func (n *memo) peek(f *frame, i int) *value.Value {
	if place, ok := n.inputs[i].(iterator); ok && int(place) >= n.depth {
		return nil
	}
	return n.inputs[i].peek(f)
}
