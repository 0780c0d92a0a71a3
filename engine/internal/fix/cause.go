package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// findCauses sets the cause of each task whose finding exists only because another finding destroys an object, as a rename
// without a moved block does. The cause is what must be fixed: reordering the steps would still destroy an object that could be kept.
func findCauses(tasks []*Task) {
	causes := map[*change.Change]*Task{}
	for _, t := range tasks {
		if t.remedy.SparesObjects {
			for _, m := range t.Matches {
				causes[m.Subject], causes[m.Target] = t, t
			}
		}
	}
	for _, t := range tasks {
		if !t.remedy.FollowsDestroy {
			continue
		}
		if i := slices.IndexFunc(t.Matches, func(m *hazard.Match) bool { return causes[m.Target] != nil }); i >= 0 {
			t.cause = causes[t.Matches[i].Target]
		}
	}
}

// FixCause is a strategy for a rule with FollowsDestroy. It proposes the fixes of the finding that causes the destroy, if there is one.
func FixCause(t *Task) []*Candidate {
	if t.cause == nil {
		return nil
	}
	var candidates []*Candidate
	for _, strategy := range t.cause.remedy.Strategies {
		candidates = append(candidates, strategy.Propose(t.cause)...)
	}
	return candidates
}

// mustClear reports whether a finding is one that the task's fixes have to be rid of.
func (t *Task) mustClear(id string) bool {
	return slices.ContainsFunc(t.Findings, func(own *hazard.Finding) bool { return own.ID == id }) || t.cause != nil && t.cause.mustClear(id)
}
