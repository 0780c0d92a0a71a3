package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// goal is the end state that the user asked for, and what they agreed to lose on the way.
type goal struct {
	changes map[addr.Instance]*change.Change
	// doomed holds the objects that are destroyed, by their addresses before and after any move.
	doomed map[addr.Instance]bool
	// open holds the resources whose instances are not known.
	open map[addr.Resource]bool
	// namesakes holds, for an object that is created, the deleted one whose name it takes.
	namesakes map[addr.Instance]addr.Instance
}

func newGoal(plan *change.Plan) *goal {
	g := &goal{
		changes: map[addr.Instance]*change.Change{}, doomed: map[addr.Instance]bool{}, open: map[addr.Resource]bool{},
		namesakes: map[addr.Instance]addr.Instance{},
	}
	for _, c := range objects(plan) {
		g.changes[c.Addr] = c
		if c.Destroys() && c.Prior != nil {
			g.doomed[c.Addr], g.doomed[c.Prior.Previous] = true, true
		}
		if hasUnknownKey(c.Addr) {
			g.open[c.Node.Addr] = true
		}
	}
	for _, block := range plan.Unexpanded {
		g.open[block.Node.Addr] = true
	}
	return g
}

// objects returns what an apply does to the current object at each address.
func objects(plan *change.Plan) []*change.Change {
	return slices.DeleteFunc(slices.Clone(plan.Changes), func(c *change.Change) bool {
		return c.Addr.Mode != addr.Managed || c.Deposed != "" || c.NotApplied
	})
}

func hasUnknownKey(instance addr.Instance) bool {
	return instance.Key.Kind == addr.AnyKey ||
		slices.ContainsFunc(instance.Module.Calls(), func(call addr.Call) bool { return call.Key.Kind == addr.AnyKey })
}

func stays(c *change.Change) bool { return c.Action != wire.Delete && c.Action != wire.Forget }

// ledger follows a candidate's stages, and compares what they do with the goal. Its addresses are the goal's.
type ledger struct {
	*goal
	*candidate
	created, updated, destroyed map[addr.Instance]bool
	// rehomed holds the addresses that objects left without being destroyed.
	rehomed map[addr.Instance]bool
}

func newLedger(g *goal, c *candidate) *ledger {
	return &ledger{
		goal: g, candidate: c, created: map[addr.Instance]bool{}, updated: map[addr.Instance]bool{},
		destroyed: map[addr.Instance]bool{}, rehomed: map[addr.Instance]bool{},
	}
}

func (l *ledger) address(instance addr.Instance) addr.Instance {
	if l.formerly != nil {
		return l.formerly(instance)
	}
	return instance
}

// enter records a stage, and reports whether the goal allows all that it does.
func (l *ledger) enter(a *analysis.Analysis) bool {
	if !l.releases(a) {
		return false
	}
	for _, c := range objects(a.Plan) {
		at := l.address(c.Addr)
		if !l.allows(c, at) {
			return false
		}
		switch {
		case c.Action == wire.Update:
			l.updated[at] = true
		case c.Action == wire.Delete && l.rekeys != nil && l.rekeys(c.Addr):
			// Its address is another object's in the goal.
			l.rehomed[at] = true
			continue
		case c.Destroys():
			l.destroyed[at] = true
		}
		if c.Creates() {
			l.created[at] = true
		}
		if c.Prior != nil && (c.Action == wire.Forget || c.Prior.Previous != c.Addr && l.address(c.Prior.Previous) != at) {
			l.rehomed[c.Prior.Previous] = true
		}
	}
	// A stage that keeps an object cannot give its name to another.
	for taker, giver := range l.namesakes {
		if l.created[taker] && !l.destroyed[giver] && !l.rehomed[giver] {
			return false
		}
	}
	return true
}

// allows reports whether a change is one that the user asked for, and that no earlier stage has made.
func (l *ledger) allows(c *change.Change, at addr.Instance) bool {
	asked := l.changes[at]
	if l.rekeys != nil && l.rekeys(c.Addr) && (c.Action == wire.Create || c.Action == wire.Delete) {
		return true
	}
	switch {
	case c.Destroys() && (l.destroyed[at] || !l.doomed[at] && !l.doomed[c.Prior.Previous]):
		return false
	case c.Creates():
		return !l.created[at] && (asked != nil && asked.Creates() || l.open[c.Node.Addr])
	case c.Action == wire.Forget:
		return asked != nil && asked.Action == wire.Forget || c.Node.Addr == l.forgets
	case c.Action == wire.Update:
		// The user's targets may have left out a holder that must let go.
		return asked != nil && stays(asked) || asked == nil && slices.ContainsFunc(l.holds, func(h hold) bool { return h.holder == at })
	default:
		return true
	}
}

// releases reports whether each holder lets go of an object before the stage destroys it.
func (l *ledger) releases(a *analysis.Analysis) bool {
	if len(l.holds) == 0 {
		return true
	}
	destroys := map[addr.Instance]*change.Change{}
	for _, c := range objects(a.Plan) {
		if c.Destroys() {
			destroys[l.address(c.Addr)] = c
		}
	}
	paths := order.NewPaths(&a.Apply.Graph)
	return !slices.ContainsFunc(l.holds, func(h hold) bool {
		held, holder := destroys[h.held], a.Plan.Current(h.holder)
		if held == nil || l.destroyed[h.holder] || l.updated[h.holder] && (holder == nil || holder.Action == wire.NoOp || held.Replaces()) {
			return false
		}
		last := hazard.DestroyStep(held)
		return holder == nil || !paths.Precedes(order.StepID(wire.OpUpdate, holder), last) && !paths.Precedes(hazard.DestroyStep(holder), last)
	})
}

// reaches reports whether the last stage leaves the goal's objects. If its files are edited, it compares their arguments too.
func (l *ledger) reaches(last *change.Plan, edited bool) bool {
	left := map[addr.Instance]bool{}
	for _, c := range objects(last) {
		if !stays(c) || l.open[c.Node.Addr] {
			continue
		}
		at := l.address(c.Addr)
		left[at] = true
		if asked := l.changes[at]; asked != nil && (!stays(asked) || edited && !l.sameArguments(asked, c)) {
			return false
		}
	}
	for at, asked := range l.changes {
		switch {
		case l.open[asked.Node.Addr]:
		case stays(asked) && !left[at], asked.Action == wire.Delete && !l.destroyed[at] && !l.rehomed[asked.Prior.Previous]:
			return false
		}
	}
	return true
}
