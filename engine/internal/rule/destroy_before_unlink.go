package rule

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

var destroyBeforeUnlink = &Rule{
	ID: "destroy-before-unlink",
	Doc: Doc{
		Brief:   "An object is deleted before its user lets go",
		Problem: "An object is deleted before the update that stops using it, and the API refuses.",
		Signal:  "X is deleted. Y stays, held the id, ARN or name of X before, and is not updated first.",
		NotWhen: "Y is deleted or replaced too; Y had only a `depends_on` or a copy of a plain value; X has `create_before_destroy` " +
			"in the prior state; a force-delete flag is already applied; or the facts say that the delete is allowed.",
		Severity: "`error` when the facts say that the delete is refused or takes Y with it, and otherwise `warning`.",
		Remedy: "Unlink in one apply and delete in the next, or apply `create_before_destroy` on X first. " +
			"Adding the setting in the change that removes X does nothing.",
		Example: destroyBeforeUnlinkExample,
	},
	Requires: hazard.WholeOrder,
	Find:     findDestroyBeforeUnlink,
	GroupBy:  hazard.BySubjectAndTarget,
	Describe: describeDestroyBeforeUnlink,
	Order:    eachPairing(unlinkBeforeDestroy),
	Remedy: fix.Remedy{
		Strategies: []fix.Strategy{
			{Propose: fix.FixCause},
			{Propose: keepBlocks, Joint: true},
			{Propose: updateHoldersFirst, Joint: true},
			{Propose: storeCreateFirst, Joint: true},
			{Propose: moveAside, Joint: true, LastResort: true},
		},
		Advise:         adviseUnlinkingFirst,
		FollowsDestroy: true,
	},
}

// findDestroyBeforeUnlink matches each surviving Subject whose old Path held a Target that is deleted.
// Subject has no step when -target leaves it out, or when it does not change and so never lets go.
func findDestroyBeforeUnlink(s *hazard.Search) []*hazard.Match {
	if !slices.ContainsFunc(s.Objects, deletes) {
		return nil
	}
	var matches []*hazard.Match
	w := s.Before.Walker()
	for _, c := range s.Managed(survives) {
		first := true
		for _, h := range w.OwnHolds(c, deletes) {
			m := matchOf(h, c)
			m.Certain = failsWhileHeld(m)
			switch {
			case updates(c) && s.Order.Precedes(order.WriteStep(c), order.DestroyStep(h.Object)):
			// A holder that is not updated at all is reported only if the facts refuse the delete, or if -target leaves it out
			// and the link is more than a guess.
			case !updates(c) && onDelete(m) != provider.Refused && (!c.NotApplied || h.Guessed):
			case s.RecordPair(h.Object, first):
				matches, first = append(matches, m), false
			}
		}
	}
	return matches
}

func describeDestroyBeforeUnlink(s *hazard.Search, m *hazard.Match) hazard.Description {
	holder, held := m.Subject.Name(), m.Target.Name()
	d := hazard.Description{
		Summary: held + " is deleted while " + holder + " still uses it",
		Detail:  holder + " holds " + held + " in " + m.Path + ". ",
		Steps:   []order.Step{order.DestroyStep(m.Target), order.WriteStep(m.Subject)},
		FailsAt: failingStep(m),
		Related: []wire.Note{s.NoteBefore(m.Subject, m.Path, "It held "+held+" here."), s.NoteDeleted(m.Target)},
	}
	switch {
	case m.Subject.NotApplied:
		d.Detail += "-target leaves it out of this apply, so it never lets go. "
	case !updates(m.Subject):
		d.Detail += "This apply does not update it, so it never lets go. "
	case s.Order.Precedes(d.Steps[0], d.Steps[1]):
		d.Detail += "Its update waits for the delete, because a dependency is destroyed before its dependent is updated. "
	default:
		d.Detail += "Nothing makes the delete wait for its update. "
	}
	d.Detail += consequence(m)
	if r := m.Target.Node.Resource; r != nil && r.CreateBeforeDestroy != nil && !m.Target.CreateFirst {
		d.Detail += " The create_before_destroy on " + held + " does not help: a delete goes by the flag in state, which is not set."
	}
	return d
}

func adviseUnlinkingFirst(t *fix.Task) fix.Advice {
	holder, held := blockNames(t)
	if m := t.First(); m.Subject.Action == wire.NoOp {
		return fix.Advice{
			Title: "Take " + held + " out of the " + m.Path + " of " + holder + " first",
			How:   "Nothing in this change makes it let go. Apply that edit while the object is still configured, and delete it in the next apply.",
		}
	}
	return fix.Advice{
		Title: "Update " + holder + " in one apply, and delete " + held + " in the next",
		How:   "Keep it in the configuration for the first apply. Neither depends_on, nor create_before_destroy in the same apply, changes the order.",
	}
}

var destroyBeforeUnlinkExample = Example{
	Before: `
resource "aws_security_group" "old" {
  name = "old"
}

resource "aws_security_group" "web" {
  name = "web"
}

resource "aws_instance" "web" {
  ami                    = "ami-1"
  vpc_security_group_ids = [aws_security_group.web.id, aws_security_group.old.id]
}
`,
	After: `
resource "aws_security_group" "web" {
  name = "web"
}

resource "aws_instance" "web" {
  ami                    = "ami-1"
  vpc_security_group_ids = [aws_security_group.web.id]
}
`,
}
