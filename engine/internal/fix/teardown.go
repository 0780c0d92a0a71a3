package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// recordDependencies refreshes once while the blocks are there, which writes their dependencies to state.
func recordDependencies(t *task) []*candidate {
	gone := slices.DeleteFunc(slices.Concat(t.targets(), t.subjects()), func(c *change.Change) bool { return c.Node.Kind != refgraph.Orphan })
	first, title := stage{title: "Record the dependencies"}, "Record the dependencies with -refresh-only first"
	if len(gone) > 0 {
		first, title = t.restore("Put the blocks back, and record the dependencies", gone), "Put the blocks back for one -refresh-only"
	}
	first.mode = change.Mode{RefreshOnly: true}
	return one(t.rollout(title, "", []stage{first}, "Delete in the recorded order").releasing(t.matches))
}

// maxLayers bounds the stages that take a chain of objects down.
const maxLayers = 5

// deleteHoldersFirst deletes each object with -target before the one that it holds.
func deleteHoldersFirst(t *task) []*candidate {
	if slices.ContainsFunc(t.matches, func(m *hazard.Match) bool { return !m.Subject.Destroys() || !m.Target.Destroys() }) {
		return nil
	}
	var stages []stage
	for left := slices.Clone(t.matches); len(left) > 0; {
		held, free := map[*change.Change]bool{}, map[*change.Change]bool{}
		for _, m := range left {
			held[m.Target] = true
		}
		var layer []*change.Change
		for _, m := range left {
			if !held[m.Subject] && !free[m.Subject] {
				free[m.Subject], layer = true, append(layer, m.Subject)
			}
		}
		targets := t.targetsFor(layer)
		if targets == nil || len(stages) == maxLayers {
			return nil
		}
		stages = append(stages, stage{title: "Delete " + names(layer), mode: t.targeted(targets)})
		left = slices.DeleteFunc(left, func(m *hazard.Match) bool { return free[m.Subject] })
	}
	last := "Apply the rest"
	if t.Stage.Destroy {
		last = "Delete the rest"
	}
	return one(t.rollout(stages[0].title+" first, with -target", "", stages, last).releasing(t.matches))
}

// skipRefresh applies once without a refresh.
func skipRefresh(t *task) []*candidate {
	if t.Stage.SkipRefresh || t.first().Loop != nil {
		return nil
	}
	mode := t.Stage.Mode
	mode.SkipRefresh = true
	note := "Changes made outside " + toolName(t.Analysis) + " go unnoticed in that apply."
	if t.rule == hazard.Cycle {
		note = sentences("It is the refresh that adds the new dependencies to those in state.", note)
	} else {
		note = sentences("This is needed only if the provider relies on the order of its reads.", note)
	}
	return one(&candidate{title: "Apply once with -refresh=false", note: note, stages: []stage{{title: "Apply without a refresh", mode: mode}}})
}
