// Package safe corrects the real order of an apply for its findings.
//
// A rule says what its finding asks for by adding constraints to a Builder. The constraints become edges of the real
// graph, and the edges that the tool draws the other way round are cut. A constraint that would still make a loop gives
// way to the rule's next alternative, or is left out.
package safe

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/order"
)

// maxRounds bounds the tries at an order without loops. The last try takes the last alternative of every goal.
const maxRounds = 4

// Apply returns the safe order of an apply, given its real order. It is the real order when nothing has been required.
func (b *Builder) Apply(real *order.Graph) *order.Graph {
	if len(b.goals) == 0 {
		return real
	}
	for round := 1; ; round++ {
		d := newDraft(real)
		for _, g := range b.goals {
			if round == maxRounds {
				g.alternatives = g.alternatives[len(g.alternatives)-1:]
			}
			d.add(g.alternatives[0])
		}
		d.cutWritersBeforeDestroys()
		d.cutDestroysBeforeWriters()
		if !advance(b.goals, d.looping()) {
			d.add(b.unlinkFromReversed(d.reversed))
			return d.finish()
		}
	}
}

// advance moves each goal with a constraint on a loop to its next alternative, and reports whether any had one left.
func advance(goals []*goal, looping map[*Constraint]bool) bool {
	moved := false
	for _, g := range goals {
		if len(g.alternatives) > 1 && slices.ContainsFunc(g.alternatives[0], func(c *Constraint) bool { return looping[c] }) {
			g.alternatives, moved = g.alternatives[1:], true
		}
	}
	return moved
}
