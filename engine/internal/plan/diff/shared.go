package diff

import (
	"github.com/plangraph/plangraph/engine/internal/lang/prove"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// Shared is what the comparisons of one resource's instances have in common. They often hold the same long list,
// and comparing it anew for each would take time in the square of the plan's size.
type Shared struct {
	budget *limit.Budget
	proofs *prove.Prover
	last   map[sharedKey]compared
}

type sharedKey struct {
	position
	inList bool
}

type compared struct {
	want, have, given *value.Value
	Result
}

// NewShared returns a Shared that spends fuel from a budget. Once the budget is spent, nothing more is found to differ.
func NewShared(budget *limit.Budget) *Shared { return &Shared{budget: budget} }

func (s *Shared) prover() *prove.Prover {
	if s == nil {
		return prove.New(nil)
	}
	if s.proofs == nil {
		s.proofs = prove.New(s.budget)
	}
	return s.proofs
}

// spend pays for comparing two values, not counting their parts. It reports whether the budget allows that.
func (s *Shared) spend() bool {
	const fuelPerPair = 4
	return s == nil || s.budget.SpendOutside(fuelPerPair) == nil
}

// knownCached calls known, but reuses the last result at this position if it was for the same two large values.
// Only configured values are shared between instances, so a comparison with state is never cached.
func (c *comparison) knownCached(at position, want, have *value.Value, inList bool) {
	const large = 32
	if c.Shared == nil || c.againstState || want.Count()+have.Count() < large {
		c.known(at, want, have, inList)
		return
	}
	key := sharedKey{at, inList}
	last := c.Shared.last[key]
	if !value.Identical(last.want, want) || !value.Identical(last.have, have) || !value.Same(last.given, c.given()) {
		trial := comparison{Comparer: c.Comparer}
		trial.known(at, want, have, inList)
		if last = (compared{want, have, c.given(), trial.Result}); c.Shared.last == nil {
			c.Shared.last = map[sharedKey]compared{}
		}
		c.Shared.last[key] = last
	}
	c.merge(last.Result)
}
