package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// findCauses gives each finding about a delete or a replacement the rename or index shift that brings that about, if there is one.
// Any other order of the same steps would still hand one name to two objects.
func findCauses(tasks []*task) {
	causes := map[*change.Change]*task{}
	for _, t := range tasks {
		if t.rule == hazard.RenameWithoutMove || t.rule == hazard.IndexShift {
			for _, m := range t.matches {
				causes[m.Subject], causes[m.Target] = t, t
			}
		}
	}
	for _, t := range tasks {
		if t.rule != hazard.DestroyBeforeUnlink && t.rule != hazard.ReplaceWhileLinked {
			continue
		}
		if i := slices.IndexFunc(t.matches, func(m *hazard.Match) bool { return causes[m.Target] != nil }); i >= 0 {
			t.cause = causes[t.matches[i].Target]
		}
	}
}

// mendCause lets the object stay as it is, so that nothing has to let go of it.
func mendCause(t *task) []*candidate {
	switch {
	case t.cause == nil:
		return nil
	case t.cause.rule == hazard.IndexShift:
		return keyByName(t.cause)
	default:
		return slices.Concat(addMoved(t.cause), forgetAndImport(t.cause))
	}
}

// mustClear reports whether a finding is one that the task's fixes have to be rid of.
func (t *task) mustClear(id string) bool {
	return slices.ContainsFunc(t.findings, func(own *hazard.Finding) bool { return own.ID == id }) || t.cause != nil && t.cause.mustClear(id)
}
