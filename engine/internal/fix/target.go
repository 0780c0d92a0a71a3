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

// targetsFor returns the targets that select some changes, or nil if it would take too many.
func (s *session) targetsFor(changes []*change.Change) []addr.Target {
	chosen := map[*refgraph.Node]int{}
	for _, c := range changes {
		chosen[c.Node]++
	}
	var targets []addr.Target
	for _, c := range changes {
		target := instanceTarget(c.Addr)
		if n := chosen[c.Node]; n == len(s.byNode[c.Node]) || n > maxInstanceTargets || c.Addr.Key.Kind == addr.AnyKey {
			target.Key = addr.Key{}
		}
		if len(targets) == maxTargets || hasUnknownKey(target.Instance()) {
			return nil
		}
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// aroundMoves returns the forms of a candidate that the tools accept. They refuse targets that leave out
// either end of a pending move, so the targets cover the moves, or a stage before them makes the moves.
func (t *task) aroundMoves(c *candidate) []*candidate {
	first := c.stages[0]
	if len(t.moved) == 0 || slices.Equal(first.mode.Targets, t.Stage.Targets) {
		return one(c)
	}
	apart := *c
	apart.stages = append([]stage{{title: "Record the pending moves", mode: change.Mode{RefreshOnly: true}}}, c.stages...)
	first.mode.Targets = slices.Clone(first.mode.Targets)
	for _, object := range t.moved {
		for _, end := range []addr.Instance{object.Previous, object.Addr} {
			if !first.mode.TargetsInstance(end) {
				end.Key = addr.Key{}
				first.mode.Targets = append(first.mode.Targets, instanceTarget(end))
			}
		}
		if len(first.mode.Targets) > maxTargets {
			return one(&apart)
		}
	}
	c.stages[0] = first
	return []*candidate{c, &apart}
}

// coveringHolders adds to the user's own targets the holders that they leave out, which must be updated too.
func (t *task) coveringHolders(c *candidate) *candidate {
	mode := &c.stages[0].mode
	if len(mode.Targets) > 0 {
		left := slices.DeleteFunc(t.subjects(), func(holder *change.Change) bool { return mode.TargetsInstance(holder.Addr) })
		mode.Targets = slices.Concat(mode.Targets, t.targetsFor(left))
	}
	return c
}

func instanceTarget(instance addr.Instance) addr.Target {
	return addr.Target{Module: instance.Module, Block: instance.Block, Key: instance.Key}
}
