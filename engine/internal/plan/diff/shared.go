package diff

import (
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// Shared is what the comparisons of one resource's instances have in common. They often hold the same long list,
// and comparing it anew for each would take time in the square of the plan's size.
type Shared struct {
	budget *limit.Budget
	last   map[sharedKey]compared
}

type sharedKey struct {
	place
	inList bool
}

type compared struct {
	want, have *value.Value
	Result
}

// NewShared returns a Shared that counts its work. Once the budget is spent, nothing more is found to differ.
func NewShared(budget *limit.Budget) *Shared { return &Shared{budget: budget} }

// spend counts the comparison of two values, beside their parts, and reports whether to make it.
func (s *Shared) spend() bool {
	const stepsPerPair = 4
	return s == nil || s.budget.SpendOutside(stepsPerPair) == nil
}

// knownOnce is known, but gives the last result again for the same large values. State's values are never shared.
func (w *walk) knownOnce(at place, want, have *value.Value, inList bool) {
	const large = 32
	if w.Shared == nil || w.stored || want.Count()+have.Count() < large {
		w.known(at, want, have, inList)
		return
	}
	key := sharedKey{at, inList}
	last := w.Shared.last[key]
	if !value.Identical(last.want, want) || !value.Identical(last.have, have) {
		trial := walk{Comparer: w.Comparer}
		trial.known(at, want, have, inList)
		if last = (compared{want, have, trial.Result}); w.Shared.last == nil {
			w.Shared.last = map[sharedKey]compared{}
		}
		w.Shared.last[key] = last
	}
	w.absorb(last.Result)
}
