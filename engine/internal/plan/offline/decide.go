package offline

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// outcome is one thing that may happen to an instance, with the condition under which it does.
type outcome struct {
	*change.Change
	when *value.Value
}

// Managed decides a configured instance. Where values not known offline decide, several things may happen to it.
// The most destructive of them becomes c, and the others its alternatives.
func (p *planner) Managed(r *attrs.Resource, s *walk.Scope, c *change.Change) {
	configured, existed := c.Presence.Condition(), s.Existed()
	if c.Prior != nil {
		existed = c.Prior.Presence.Condition()
	}
	outcomes := p.asLogged(c, p.outcomes(r, s, c, configured, existed))
	// A value points to the address in its change, and so keeps that change in memory. Most instances need no second one.
	if len(outcomes) == 1 && (outcomes[0].Action != wire.NoOp || outcomes[0].Prior != nil) {
		*c, outcomes[0].Change = *outcomes[0].Change, c
	}
	planned := p.plannedValue(r, c, outcomes)
	var changes []*change.Change
	for _, o := range outcomes {
		// Beside other outcomes, a no-op is listed only if none of them shows that the object moves.
		if o.Action == wire.NoOp && (o.Prior == nil || len(changes) > 0 && (o.Prior.Previous == o.Addr || slices.ContainsFunc(changes, hasPrior))) {
			continue
		}
		if o.Value = planned; o.Action != wire.NoOp {
			p.plan.SetCondition(o.Change, o.when, value.Or(configured, existed))
			explainCondition(o.Change)
		}
		if o.Action != wire.Delete {
			p.setDeps(o.Change)
		}
		if o.Replaces() {
			skipDestroy(p.plan.Dialect, o.Change, false)
		}
		notePreventDestroy(p.w, s, o.Change)
		changes = append(changes, o.Change)
	}
	if len(changes) == 0 { // It can only be one that the [*] instance already stands for.
		c.Value = planned
		return
	}
	*c = *changes[0]
	// A part of the list, even an empty one, would keep its first change in memory.
	c.Alternatives = append([]*change.Change(nil), changes[1:]...)
	p.plan.Add(c)
}

// outcomes returns all that can happen to an instance, the most destructive first. Their conditions exclude each other.
func (p *planner) outcomes(r *attrs.Resource, s *walk.Scope, c *change.Change, configured, existed *value.Value) []outcome {
	survives := value.And(configured, existed)
	if c.Prior != nil && !sameKindOfKeys(c.Prior.Presence, c.Presence) {
		survives = value.Bool(false)
	}
	var kept []outcome
	switch {
	case c.Prior != nil && p.plan.Prover.CanHold(survives):
		kept = p.survivorOutcomes(r, s, c, survives)
	case c.Prior == nil:
		p.causes.Triggers(s, c) // An entry that names no instance is an error for a new object too.
		if p.plan.Prover.CanHold(survives) {
			kept = []outcome{{with(c, wire.NoOp), survives}}
		}
	}
	var others []outcome
	if when := value.And(existed, value.Not(survives)); c.Prior != nil && p.plan.Prover.CanHold(when) {
		others = append(others, outcome{p.orphans.remove(c.Node, c.Prior), when})
	}
	if when := value.And(configured, value.Not(survives)); p.plan.Prover.CanHold(when) || len(kept)+len(others) == 0 {
		created := with(c, wire.Create)
		created.Prior, created.Causes = nil, []change.Cause{{Kind: wire.CauseNew, Text: "It does not exist yet."}}
		others = append(others, outcome{created, when})
	}
	if len(kept) > 0 && kept[0].Replaces() {
		return slices.Concat(kept[:1], others, kept[1:])
	}
	return append(others, kept...)
}

// sameKindOfKeys reports whether each [*] stands for indexes on both sides, or for names on both.
func sameKindOfKeys(before, after change.Presence) bool {
	return len(before.Keys) != len(after.Keys) || slices.EqualFunc(before.Keys, after.Keys, value.Same)
}

func hasPrior(c *change.Change) bool { return c.Prior != nil }

func with(c *change.Change, action wire.Action) *change.Change {
	copied := *c
	copied.Action = action
	return &copied
}

// survivorOutcomes returns what can happen to an object that exists, in the cases where it is still configured.
func (p *planner) survivorOutcomes(r *attrs.Resource, s *walk.Scope, c *change.Change, given *value.Value) []outcome {
	kept := with(c, wire.NoOp)
	forced, replaced := p.forcedReplacement(s, c)
	var differences []diff.Difference
	if !c.Prior.Tainted {
		result := p.comparer.compare(r, kept, given)
		differences = result.Changed
		p.w.Assume.Unchanged(c, result.Doubts)
	}
	var inPlace []diff.Difference
	updated := value.Bool(false)
	for _, d := range differences {
		if d.Effect == provider.Always {
			replaced = value.Or(replaced, d.Condition())
		} else {
			updated, inPlace = value.Or(updated, d.Condition()), append(inPlace, d)
		}
	}
	var outcomes []outcome
	add := func(c *change.Change, forced []change.Cause, differences []diff.Difference, conditions ...*value.Value) {
		if when := value.And(append(conditions, given)...); p.plan.Prover.CanHold(when) {
			c.Differences = differences
			c.Causes = append(forced, p.causes.Arguments(s, c)...)
			if _, isLogged := p.plan.Logged[c.Addr]; !isLogged {
				p.w.Assume.Effects(c)
			}
			outcomes = append(outcomes, outcome{c, when})
		}
	}
	// A new object gets every argument as written, ignored or not.
	if !replaced.IsFalse() {
		add(with(c, replaceAction(c.CreateFirst)), forced, differences, replaced)
	}
	if !updated.IsFalse() {
		add(with(kept, wire.Update), nil, inPlace, value.Not(replaced), updated)
	}
	add(kept, nil, nil, value.Not(replaced), value.Not(updated))
	return outcomes
}

func replaceAction(createFirst bool) wire.Action {
	if createFirst {
		return wire.ReplaceCreateFirst
	}
	return wire.Replace
}

// forcedReplacement returns the reasons to replace an existing object whatever its arguments are, and the condition under which one holds.
func (p *planner) forcedReplacement(s *walk.Scope, c *change.Change) ([]change.Cause, *value.Value) {
	var causes []change.Cause
	if c.Prior.Tainted {
		causes = append(causes, change.Cause{Kind: wire.CauseTainted, Text: "Its object is tainted."})
	}
	if slices.ContainsFunc(p.plan.Replace, func(t addr.Target) bool { return t.Instance() == c.Addr }) {
		causes = append(causes, change.Cause{Kind: wire.CauseRequested, Text: "-replace asks for it."})
	}
	triggered, when := p.causes.Triggers(s, c)
	return append(causes, triggered...), value.Or(value.Bool(len(causes) > 0), when)
}

// plannedValue returns what a reference to the instance reads. An attribute on which the outcomes disagree is a choice
// between them, so that what uses it changes under the same condition.
func (p *planner) plannedValue(r *attrs.Resource, c *change.Change, outcomes []outcome) *value.Value {
	var planned *value.Value
	for _, o := range slices.Backward(outcomes) {
		var v *value.Value
		switch {
		case o.Action == wire.Delete || o.Action == wire.Forget:
			continue
		case o.Action == wire.NoOp && o.Prior == nil:
			v = r.Value(o.Change, o.Args, nil, change.Identity(&c.Addr, p.plan.Prior.Applies, c.Presence.Keys...))
		default:
			v = r.Planned(o.Change, p.w.Supplied)
		}
		if planned != nil {
			v = value.IfEach(o.when, v, planned)
		}
		planned = v
	}
	if planned == nil {
		return value.Failure()
	}
	return planned
}

// explainCondition rewords the cause of a create or a delete that happens only for some values.
func explainCondition(c *change.Change) {
	if !c.Possible || c.When == nil || len(c.Causes) != 1 {
		return
	}
	deciding := change.DescribeSources(c.When) + ", not known offline."
	switch cause := &c.Causes[0]; cause.Kind {
	case wire.CauseNew:
		cause.Text = "Whether it is new depends on " + deciding
	case wire.CauseOrphan:
		cause.Text = "Whether it exists and is no longer configured depends on " + deciding
	}
}
