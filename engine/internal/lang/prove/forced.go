package prove

import "github.com/plangraph/plangraph/engine/internal/lang/value"

// forced holds the truth that a conjunction forces on its parts, each of which is taken whole.
//
// A block that was not edited asks whether one large condition can be both true and false. A search over
// the atoms of that condition takes exponential time to say no, and this takes one pass.
type forced struct {
	*Prover
	truths map[uint64]truth
	// undecided are the parts that force nothing on their own operands: a false "and", or a true "or".
	undecided []*value.Value
}

// contradictsItself reports whether a condition is false, whatever its parts mean.
func (p *Prover) contradictsItself(condition *value.Value) bool {
	f := &forced{Prover: p, truths: map[uint64]truth{}}
	if !f.force(condition, yes, 0) {
		return true
	}
	for _, part := range f.undecided {
		if f.ofOperands(part, 0) == -f.truths[part.Hash()] {
			return true
		}
	}
	return false
}

// force records the truth of a condition, and what follows for its operands. It is false if that cannot be.
func (f *forced) force(condition *value.Value, t truth, depth int) bool {
	if earlier, found := f.truths[condition.Hash()]; found {
		return earlier == t
	}
	if depth >= maxDepth || !f.spend(1) {
		return true
	}
	f.truths[condition.Hash()] = t
	if negated := condition.Operands(value.OpNot); negated != nil {
		return f.force(negated[0], -t, depth+1)
	}
	operands, decisive := junction(condition)
	if operands != nil && t == decisive {
		f.undecided = append(f.undecided, condition)
		return true
	}
	for _, operand := range operands {
		if !f.force(operand, t, depth+1) {
			return false
		}
	}
	return true
}

// ofOperands returns the truth that a condition gets from what is forced on its operands.
func (f *forced) ofOperands(condition *value.Value, depth int) truth {
	of := func(operand *value.Value) truth {
		t, found := f.truths[operand.Hash()]
		if !found && depth < maxDepth && f.spend(1) {
			t = f.ofOperands(operand, depth+1)
			f.truths[operand.Hash()] = t
		}
		return t
	}
	if negated := condition.Operands(value.OpNot); negated != nil {
		return -of(negated[0])
	}
	operands, decisive := junction(condition)
	result := -decisive
	for _, operand := range operands {
		switch of(operand) {
		case decisive:
			return decisive
		case open:
			result = open
		}
	}
	return result
}

// junction returns the operands of an "and" or an "or", and the truth by which one of them decides it.
func junction(condition *value.Value) (operands []*value.Value, decisive truth) {
	if operands = condition.Operands(value.OpAnd); operands != nil {
		return operands, no
	}
	if operands = condition.Operands(value.OpOr); operands != nil {
		return operands, yes
	}
	return nil, open
}
