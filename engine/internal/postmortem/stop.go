package postmortem

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/replay"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// stop is where an apply stopped.
type stop struct {
	*run
	// next is the plan of a second apply from there, and remaining are its findings. next is nil if there is nothing to plan it from.
	next      *analysis.Analysis
	remaining []*hazard.Finding
	// second is how that apply is expected to end. It is nil if the first did not fail.
	second *wire.SecondApply
}

// whereItStopped plans the second apply.
func (r *run) whereItStopped() *stop {
	s := &stop{run: r}
	switch {
	case r.alone || r.foreign || r.Plan.IsOutline() || len(r.findings) == 0 && r.log.Status != wire.ApplyFailed:
	case r.Outcome != wire.OutcomeOK || r.log.PlanFailed || r.log.Status == wire.ApplyPlanned && r.Stage.Logged == nil:
		s.next, s.remaining = r.Analysis, r.findings
	default:
		prior, mode := r.objectsLeft()
		next := r.Replan(analysis.Variant{Prior: prior, Mode: mode, Budget: new(*r.Inputs.Budget)})
		if next.Outcome != wire.OutcomeError {
			s.next, s.remaining = next, rule.Find(next)
		}
	}
	s.second = s.judgeSecondApply()
	return s
}

// objectsLeft returns what exists after the steps that were done, and the options with which a second apply does the rest.
func (r *run) objectsLeft() (*change.Prior, change.Mode) {
	isDone := func(op wire.Op, c *change.Change) bool {
		f, _ := r.fateOf(order.StepOf(op, c))
		return f.isDone()
	}
	var undone []*change.Change
	mode, tainted := r.Stage.Mode, map[addr.Instance]bool{}
	mode.Logged, mode.Replace = nil, nil
	pending := map[change.ObjectKey]*change.Change{}
	for _, c := range r.Plan.Changes {
		if i, found := r.graph.Index(order.StepOf(wire.OpCreate, c)); found {
			tainted[c.Addr], _ = r.taints(i)
		}
		isUndone := slices.ContainsFunc(order.Ops(c), func(op wire.Op) bool { return !isDone(op, c) })
		if !isUndone || c.Creates() && (isDone(wire.OpCreate, c) || tainted[c.Addr]) {
			continue
		}
		undone, pending[c.Key()] = append(undone, c), c
		isAskedFor := slices.ContainsFunc(c.Causes, func(cause change.Cause) bool {
			return cause.Kind == wire.CauseRequested || cause.Kind == wire.CauseLog
		})
		if c.Replaces() && !isDone(wire.OpDestroy, c) && (isAskedFor || r.Plan.IsImported()) {
			mode.Replace = append(mode.Replace, c.Addr.Target())
		}
	}
	applied := r.Plan.WithLeftOut(undone)
	applied.Budget = new(*r.Inputs.Budget)
	prior := replay.Plan(applied)
	// The objects of replay.Plan are its own copies.
	prior.Objects = slices.DeleteFunc(prior.Objects, func(o *change.Object) bool {
		c := pending[o.Key()]
		if o.Tainted = o.Tainted || o.Deposed == "" && tainted[o.Addr]; c != nil && !c.Destroys() {
			o.Deps = c.Deps // The refresh has stored them.
		}
		return c != nil && c.Action == wire.Replace && isDone(wire.OpDestroy, c)
	})
	for _, c := range r.Plan.Changes {
		if c.Action == wire.ReplaceCreateFirst && c.Prior != nil && pending[c.Key()] == nil && !isDone(wire.OpDestroy, c) {
			old := *c.Prior
			old.Previous, old.Deposed = old.Addr, r.deposedKey(c)
			prior.Objects = append(prior.Objects, &old)
		}
	}
	change.SortObjects(prior.Objects)
	return prior, mode
}

// deposedKey returns the key that the old object of a create-first replacement has. Output with -json does not give it.
func (r *run) deposedKey(c *change.Change) string {
	if f, _ := r.fateOf(order.DestroyStep(c)); f.logged != nil && f.logged.Key != "" {
		return f.logged.Key
	}
	return "old"
}

// remains returns the index in remaining of a finding that the second apply still has, or -1.
func (s *stop) remains(id string) int {
	return slices.IndexFunc(s.remaining, func(f *hazard.Finding) bool { return f.ID == id })
}
