package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var replaceWhileLinked = &Rule{
	ID:      ReplaceWhileLinked,
	Doc:     "A replacement deletes the old object first, while another object still holds it.",
	Signal:  "X is replaced destroy-first. Y holds its id, ARN or name, perhaps through another resource, and is not replaced itself.",
	NotWhen: "The edit is made in place; Y is replaced or deleted too; X is create-first, by its own setting or an inherited one; or the facts say that the delete is allowed.",
	Remedy: "Set `create_before_destroy` together with a name that changes. Where the name must stay, " +
		"unlink, replace and link again in separate applies.",
	Severity: "`error` when the facts say that the delete is refused or takes Y with it, and otherwise `warning`. " +
		"It is also a `warning` when no fact settles whether an edit to a name, place, image, port or the like replaces X.",
	find:  findReplaceWhileLinked,
	tell:  tellReplaceWhileLinked,
	needs: allChanges,
}

func findReplaceWhileLinked(s *search) []*Match {
	destroyedFirst := func(c *change.Change) bool {
		return c.Action == wire.Replace && !c.NotApplied || !c.CreateFirst && suspectedCause(c, false) != ""
	}
	if !slices.ContainsFunc(s.objects, destroyedFirst) {
		return nil
	}
	var matches []*Match
	// What becomes of the instances of a block that cannot be expanded is not known.
	unexpanded := map[*refgraph.Node]bool{}
	for _, block := range s.Plan.Unexpanded {
		unexpanded[block.Node] = true
	}
	past, future := s.past.walker(), s.future.walker()
	for _, c := range s.managed(func(c *change.Change) bool { return stays(c) && !unexpanded[c.Node] }) {
		holds := past.ownHolds(c, destroyedFirst)
		if len(holds) == 0 {
			holds = future.unstoredHolds(c, destroyedFirst)
		}
		for i, h := range holds {
			m := h.match(c)
			// Where the facts know the type, one doubt is enough: they must say that the delete would fail.
			m.IfReplaced = !h.object.Replaces()
			if m.IfReplaced && (h.guessed || s.factsOf(h.object).Listed() && onDelete(m) != facts.Refused) || !s.admits(h.object, i == 0) {
				continue
			}
			_, name := s.keepsName(h.object)
			m.KeepsName = name != different
			// If the holder turns out to be replaced, it is gone in time.
			m.Certain = failsWhileHeld(m) && !m.IfReplaced && !mayBeReplacedFor(c, h.path)
			s.traceReplacement(m, h.object)
			matches = append(matches, m)
		}
	}
	return matches
}

func mayBeReplacedFor(c *change.Change, path string) bool {
	return slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Top() == topOf(path) && d.Effect == facts.Sometimes })
}

// traceReplacement adds to a match the changes that lead to a replacement. The one that starts them is its Via.
func (s *search) traceReplacement(m *Match, replaced *change.Change) {
	if chain := s.replacedBecauseOf(replaced); len(chain) > 0 {
		m.Via, m.others = chain[len(chain)-1], append(m.others, chain...)
	}
}

func doubtOfReplacing(c *change.Change, everyUnknown bool) string {
	return "The change to the " + suspectedCause(c, everyUnknown) + " of " + c.Name() +
		" is shown as an update, but may replace it; --facts or --plan would settle that."
}

func tellReplaceWhileLinked(s *search, m *Match) account {
	holder, held := m.Subject.Name(), m.Target.Name()
	told := account{
		summary: held + " is destroyed for its replacement while " + holder + " still uses it",
		detail: holder + " holds " + held + " in " + m.Path + ", and " + either(updates(m.Subject), "is updated only afterwards", "does not change") +
			". The replacement deletes the old object before it creates the new one. " + consequence(m),
		steps:   []string{DestroyStep(m.Target), WriteStep(m.Target), WriteStep(m.Subject)},
		failsAt: heldFailure(m),
		related: []wire.Note{s.noteCause(m.Target)},
	}
	if m.IfReplaced {
		told.summary = held + " may be replaced while " + holder + " still uses it"
		told.detail = holder + " holds " + held + " in " + m.Path + ". " + doubtOfReplacing(m.Target, false) +
			" A replacement would delete the old object first, while it is in use."
		told.failsAt = []string{WriteStep(m.Target)}
	}
	if mayBeReplacedFor(m.Subject, m.Path) {
		told.detail += " If the new value replaces " + holder + " too, that is gone in time."
	}
	if m.Via != nil {
		told.detail += " The replacement starts with the change to " + m.Via.Name() + "."
		told.related = append(told.related, s.noteCause(m.Via))
	}
	if _, known := s.factsOf(m.Target).Unique(); m.KeepsName {
		told.detail += " create_before_destroy alone " + either(known, "would", "may") + " not help, because the new object has the name of the old one."
	}
	return told
}
