// Package prove answers questions that must hold for every value of what is not known offline: whether a
// condition can hold at all, and under which condition two values differ.
//
// It is sound, and not complete. Where it cannot decide, or has worked too long, it answers that a condition
// can hold, and gives a condition that may be true or false. So a change is then possible, and never certain or hidden.
package prove

import (
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// Prover caches its answers, because the instances of a resource mostly ask the same questions.
// It is not safe for concurrent use.
type Prover struct {
	budget  *limit.Budget
	answers map[uint64]bool
	// fuel is what the current question may still use, and asking counts the calls that are in progress.
	fuel   int64
	asking int
}

// New returns a Prover that charges its work to a budget, which may be nil.
func New(budget *limit.Budget) *Prover { return &Prover{budget: budget, answers: map[uint64]bool{}} }

// maxFuel bounds the work for one question, with all those that it leads to.
const maxFuel = 200_000

// begin starts a question, and returns the function that ends it.
func (p *Prover) begin() (end func()) {
	if p.asking++; p.asking == 1 {
		p.fuel = maxFuel
	}
	return func() { p.asking-- }
}

// spend reports whether there is fuel for some work.
func (p *Prover) spend(fuel int) bool {
	if p.fuel < 0 {
		return false
	}
	if p.fuel -= int64(fuel); p.budget != nil && p.budget.SpendOutside(int64(fuel)) != nil {
		p.fuel = -1
	}
	return p.fuel >= 0
}

// CanHold reports whether the conditions can all hold at once. It is false only if they provably cannot.
func (p *Prover) CanHold(conditions ...*value.Value) bool {
	all := value.And(conditions...)
	if all.IsKnown() {
		return all.True()
	}
	answer, known := p.answers[all.Hash()]
	if !known {
		defer p.begin()()
		s := &search{Prover: p, formulas: map[uint64]*formula{}}
		if answer = !p.contradictsItself(all) && s.satisfy(s.formula(all, 0)); p.fuel >= 0 {
			p.answers[all.Hash()] = answer
		}
	}
	return answer
}

// Implies reports whether a condition provably holds whenever given does.
func (p *Prover) Implies(given, condition *value.Value) bool {
	return !p.CanHold(given, value.Not(condition))
}

// Decide returns true or false if given settles a condition, and otherwise the condition.
func (p *Prover) Decide(given, condition *value.Value) *value.Value {
	switch {
	case condition.IsKnown():
		return condition
	case !p.CanHold(given, condition):
		return value.Bool(false)
	case p.Implies(given, condition):
		return value.Bool(true)
	default:
		return condition
	}
}
