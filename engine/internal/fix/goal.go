package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// goal is the end state that the user asked for, and what their own plan would destroy on the way.
type goal struct {
	changes map[addr.Instance]*change.Change
	// destroys holds the objects that are destroyed, by their addresses before and after any move.
	destroys map[addr.Instance]bool
	// unexpanded holds the resources whose instances are not known.
	unexpanded map[addr.Resource]bool
	// takesNameOf holds, for an object that is created, the deleted one whose name it takes.
	takesNameOf map[addr.Instance]addr.Instance
}

func newGoal(plan *change.Plan) *goal {
	g := &goal{
		changes: map[addr.Instance]*change.Change{}, destroys: map[addr.Instance]bool{}, unexpanded: map[addr.Resource]bool{},
		takesNameOf: map[addr.Instance]addr.Instance{},
	}
	for _, c := range appliedChanges(plan) {
		g.changes[c.Addr] = c
		if c.Destroys() && c.Prior != nil {
			g.destroys[c.Addr], g.destroys[c.Prior.Previous] = true, true
		}
		if c.Addr.HasWildcard() {
			g.unexpanded[c.Node.Addr] = true
		}
	}
	for _, block := range plan.Unexpanded {
		g.unexpanded[block.Node.Addr] = true
	}
	return g
}

// appliedChanges returns what an apply does to the current object at each address.
func appliedChanges(plan *change.Plan) []*change.Change {
	return slices.DeleteFunc(slices.Clone(plan.Changes), func(c *change.Change) bool {
		return c.Addr.Mode != addr.Managed || c.Deposed != "" || c.NotApplied
	})
}

// ExistsAfter reports whether an address has an object in state after a change. That may be a new object.
func ExistsAfter(c *change.Change) bool { return c.Action != wire.Delete && c.Action != wire.Forget }

// progress follows the stages of a candidate, and compares what they do with the goal. It keeps each object under the address
// that the goal has for it, even where the candidate moves it.
type progress struct {
	*goal
	*Candidate
	created, updated, destroyed map[addr.Instance]bool
	// vacated holds the addresses that objects left without being destroyed.
	vacated map[addr.Instance]bool
}

func newProgress(g *goal, c *Candidate) *progress {
	return &progress{
		goal: g, Candidate: c, created: map[addr.Instance]bool{}, updated: map[addr.Instance]bool{},
		destroyed: map[addr.Instance]bool{}, vacated: map[addr.Instance]bool{},
	}
}

func (p *progress) address(instance addr.Instance) addr.Instance {
	if p.OriginalAddress != nil {
		return p.OriginalAddress(instance)
	}
	return instance
}

// record adds a stage's changes to the progress, and reports whether the goal allows all that it does.
func (p *progress) record(a *analysis.Analysis) bool {
	if !p.unlinksInTime(a) {
		return false
	}
	for _, c := range appliedChanges(a.Plan) {
		at := p.address(c.Addr)
		if !p.allows(c, at) {
			return false
		}
		switch {
		case c.Action == wire.Update:
			p.updated[at] = true
		case c.Action == wire.Delete && p.Rekeys != nil && p.Rekeys(c.Addr):
			// After the rekeying, the goal has another object at this address, so that one does not count as destroyed.
			p.vacated[at] = true
			continue
		case c.Destroys():
			p.destroyed[at] = true
		}
		if c.Creates() {
			p.created[at] = true
		}
		if c.Prior != nil && (c.Action == wire.Forget || c.ForgetsOld || c.Prior.Previous != c.Addr && p.address(c.Prior.Previous) != at) {
			p.vacated[c.Prior.Previous] = true
		}
	}
	// A stage that keeps an object cannot give its name to another.
	for taker, giver := range p.takesNameOf {
		if p.created[taker] && !p.destroyed[giver] && !p.vacated[giver] {
			return false
		}
	}
	return true
}

// allows reports whether a change is one that the user asked for, and that no earlier stage has made.
func (p *progress) allows(c *change.Change, at addr.Instance) bool {
	asked := p.changes[at]
	if p.Rekeys != nil && p.Rekeys(c.Addr) && (c.Action == wire.Create || c.Action == wire.Delete) {
		return true
	}
	switch {
	case c.Replaces() && slices.Contains(p.Replaces, c.Node.Addr):
		return !p.created[at]
	case c.Destroys() && (p.destroyed[at] || !p.destroys[at] && !p.destroys[c.Prior.Previous]):
		return false
	case c.Creates():
		return !p.created[at] && (asked != nil && asked.Creates() || p.unexpanded[c.Node.Addr])
	case c.Action == wire.Forget:
		return asked != nil && asked.Action == wire.Forget || slices.Contains(p.Forgets, c.Node.Addr)
	case c.Action == wire.Update:
		// The user's targets may have left out a holder that must let go.
		return asked != nil && ExistsAfter(asked) || asked == nil && slices.ContainsFunc(p.unlinks, func(u unlink) bool { return u.holder == at })
	default:
		return true
	}
}

// unlinksInTime reports whether each holder lets go of an object before the stage destroys it.
func (p *progress) unlinksInTime(a *analysis.Analysis) bool {
	if len(p.unlinks) == 0 {
		return true
	}
	destroys := map[addr.Instance]*change.Change{}
	for _, c := range appliedChanges(a.Plan) {
		if c.Destroys() {
			destroys[p.address(c.Addr)] = c
		}
	}
	return !slices.ContainsFunc(p.unlinks, func(u unlink) bool {
		held, holder := destroys[u.held], a.Plan.Current(u.holder)
		if held == nil || p.destroyed[u.holder] || p.updated[u.holder] && (holder == nil || holder.Action == wire.NoOp || held.Replaces()) {
			return false
		}
		last := order.DestroyStep(held)
		return holder == nil || !a.Apply.Precedes(order.StepOf(wire.OpUpdate, holder), last) && !a.Apply.Precedes(order.DestroyStep(holder), last)
	})
}

// reaches reports whether the last stage leaves the goal's objects. If its files are edited, it compares their arguments too.
func (p *progress) reaches(last *change.Plan, edited bool) bool {
	left := map[addr.Instance]bool{}
	for _, c := range appliedChanges(last) {
		if !ExistsAfter(c) || p.unexpanded[c.Node.Addr] {
			continue
		}
		at := p.address(c.Addr)
		left[at] = true
		if asked := p.changes[at]; asked != nil && (!ExistsAfter(asked) || edited && !p.sameArguments(asked, c)) {
			return false
		}
	}
	for at, asked := range p.changes {
		switch {
		case p.unexpanded[asked.Node.Addr], p.MovesUnseen != nil && p.MovesUnseen(at):
		case ExistsAfter(asked) && !left[at], asked.Action == wire.Delete && !p.destroyed[at] && !p.vacated[asked.Prior.Previous]:
			return false
		}
	}
	return true
}

// pendingReplacements returns the requested replacements that no earlier stage has made, if the mode can make any.
func (p *progress) pendingReplacements(mode change.Mode, replace []addr.Target) []addr.Target {
	if mode.RefreshOnly || mode.Destroy {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(replace), func(target addr.Target) bool { return p.created[target.Instance()] })
}
