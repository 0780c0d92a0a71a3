package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// maxTargets bounds the -target flags of one command.
const maxTargets = 40

// maxInstanceTargets is how many instances are named one by one, when they are not all those of their resource.
const maxInstanceTargets = 8

// TargetsFor returns the targets that select some changes, or nil if it would take too many.
func (s *Session) TargetsFor(changes []*change.Change) []addr.Target {
	chosen := map[*refgraph.Node]int{}
	for _, c := range changes {
		chosen[c.Node]++
	}
	var targets []addr.Target
	for _, c := range changes {
		target := c.Addr.Target()
		if n := chosen[c.Node]; n == len(s.ByNode[c.Node]) || n > maxInstanceTargets || c.Addr.Key.Kind == addr.AnyKey {
			target.Key = addr.Key{}
		}
		if len(targets) == maxTargets || target.Instance().HasWildcard() {
			return nil
		}
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// ApplyFirst returns the rollout that applies some changes with -target, and then the rest. It is nil if that takes too many targets.
func (t *Task) ApplyFirst(changes []*change.Change, note string) *Candidate {
	targets := t.TargetsFor(changes)
	if targets == nil {
		return nil
	}
	verb := "Apply "
	if !slices.ContainsFunc(changes, ExistsAfter) {
		verb = "Delete "
	}
	stages := []Stage{{Title: verb + Names(changes), Mode: t.Targeted(targets)}}
	return t.Rollout(verb+Names(changes)+" first, with -target", note, stages, "Apply the rest")
}

// aroundMoves returns the forms of a candidate that the real tools accept. They refuse targets that leave out either end
// of a pending move. So one form adds the moves to the targets, and another makes the moves in a stage of their own.
func (t *Task) aroundMoves(c *Candidate) []*Candidate {
	first := c.Stages[0]
	if len(t.moved) == 0 || slices.Equal(first.Mode.Targets, t.Mode.Targets) {
		return One(c)
	}
	apart := *c
	apart.Stages = append([]Stage{{Title: "Record the pending moves", Mode: change.Mode{RefreshOnly: true}}}, c.Stages...)
	first.Mode.Targets = slices.Clone(first.Mode.Targets)
	for _, object := range t.moved {
		for _, end := range []addr.Instance{object.Previous, object.Addr} {
			if !first.Mode.TargetsInstance(end) {
				end.Key = addr.Key{}
				first.Mode.Targets = append(first.Mode.Targets, end.Target())
			}
		}
		if len(first.Mode.Targets) > maxTargets {
			return One(&apart)
		}
	}
	c.Stages[0] = first
	return []*Candidate{c, &apart}
}
