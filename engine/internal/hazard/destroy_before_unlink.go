package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var destroyBeforeUnlink = &Rule{
	ID:     DestroyBeforeUnlink,
	Doc:    "An object is deleted before the update that stops using it, and the API refuses.",
	Signal: "X is deleted. Y stays, held the id, ARN or name of X before, and is not updated first.",
	NotWhen: "Y is deleted or replaced too; Y had only a `depends_on` or a copy of a plain value; X has `create_before_destroy` " +
		"in the prior state; a force-delete flag is already applied; or the facts say that the delete is allowed.",
	Remedy: "Unlink in one apply and delete in the next, or apply `create_before_destroy` on X first. " +
		"Adding the setting in the change that removes X does nothing.",
	Severity: "`error` when the facts say that the delete is refused or takes Y with it, and otherwise `warning`.",
	find:     findDestroyBeforeUnlink,
	tell:     tellDestroyBeforeUnlink,
	needs:    wholeOrder,
}

func findDestroyBeforeUnlink(s *search) []*Match {
	if !slices.ContainsFunc(s.objects, deletes) {
		return nil
	}
	var matches []*Match
	w := s.past.walker()
	for _, c := range s.managed(stays) {
		first := true
		for _, h := range w.ownHolds(c, deletes) {
			m := h.match(c)
			m.Certain = failsWhileHeld(m)
			switch {
			case updates(c) && s.order().Precedes(WriteStep(c), DestroyStep(h.object)):
			// An object that never lets go is outside the general signal, which is about an update that comes too late.
			case !updates(c) && onDelete(m) != facts.Refused && (!c.NotApplied || h.guessed):
			case s.admits(h.object, first):
				matches, first = append(matches, m), false
			}
		}
	}
	return matches
}

func tellDestroyBeforeUnlink(s *search, m *Match) account {
	holder, held := m.Subject.Name(), m.Target.Name()
	told := account{
		summary: held + " is deleted while " + holder + " still uses it",
		detail:  holder + " holds " + held + " in " + m.Path + ". ",
		steps:   []string{DestroyStep(m.Target), WriteStep(m.Subject)},
		failsAt: heldFailure(m),
		related: []wire.Note{s.noteBefore(m.Subject, m.Path, "It held "+held+" here."), s.noteDeleted(m.Target)},
	}
	switch {
	case m.Subject.NotApplied:
		told.detail += "-target leaves it out of this apply, so it never lets go. "
	case !updates(m.Subject):
		told.detail += "This apply does not update it, so it never lets go. "
	case s.order().Precedes(told.steps[0], told.steps[1]):
		told.detail += "Its update waits for the delete, because a dependency is destroyed before its dependent is updated. "
	default:
		told.detail += "Nothing makes the delete wait for its update. "
	}
	told.detail += consequence(m)
	if r := m.Target.Node.Resource; r != nil && r.CreateBeforeDestroy != nil && !m.Target.CreateFirst {
		told.detail += " The create_before_destroy on " + held + " does not help: a delete goes by the flag in state, which is not set."
	}
	return told
}

// noteDeleted points at the block of an object that is deleted, in the previous configuration if it is gone.
func (s *search) noteDeleted(c *change.Change) wire.Note {
	return s.note(c, "", c.Name()+" is deleted.")
}
