package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var missingStateDependency = &Rule{
	ID:       MissingStateDependency,
	Doc:      "A parent and its child are deleted at once, because the state records no dependency between them, as after an import.",
	Signal:   "Both are destroyed, one holds the id or name of the other, and the `dependencies` in state give no path between them.",
	NotWhen:  "The dependency is recorded; or the blocks are still there, refer to each other, and a refresh runs, which repairs the state even under `-destroy`.",
	Remedy:   "Refresh or apply once with the blocks present and a reference between them. Then remove or destroy.",
	Severity: "`error` when the facts say that one of the deletes fails, and otherwise `warning`.",
	find:     findMissingStateDependency,
	tell:     tellMissingStateDependency,
	needs:    wholeOrder,
}

func findMissingStateDependency(s *search) []*Match {
	destroyed := s.managed(destroys)
	if len(destroyed) < 2 {
		return nil
	}
	w := s.past.walker()
	holds, holders := map[*change.Change][]hold{}, map[*change.Change][]*change.Change{}
	for _, c := range destroyed {
		holds[c] = w.blocking(c, destroys)
		for _, h := range holds[c] {
			if len(holders[h.object]) < maxNamesakes {
				holders[h.object] = append(holders[h.object], c)
			}
		}
	}
	holdOn := func(c, object *change.Change) *hold {
		few := holds[c][:min(len(holds[c]), maxNamesakes)]
		if i := slices.IndexFunc(few, func(h hold) bool { return h.object == object }); i >= 0 {
			return &few[i]
		}
		return nil
	}
	var matches []*Match
	for _, c := range destroyed {
		first := true
		for _, h := range holds[c] {
			if s.ordered(DestroyStep(c), DestroyStep(h.object)) {
				continue
			}
			// The state of a parent may list its children, and that of either end a link that a third resource makes and removes.
			back := holdOn(h.object, c)
			attaches := func(third *change.Change) bool {
				return holdOn(third, h.object) != nil && s.order().Precedes(DestroyStep(third), DestroyStep(h.object))
			}
			if back != nil && back.link != nil && h.link == nil || mirrors(c, h, slices.ContainsFunc(holders[c], attaches)) {
				continue
			}
			if s.admits(h.object, first) {
				m := h.match(c)
				m.Certain = onDelete(m) == facts.Refused || onDelete(m) == facts.Cascades && s.providerFacts(c).StrictDeletes
				matches, first = append(matches, m), false
			}
		}
	}
	return matches
}

// mirrors reports whether a hold is only something that state reports, and not an argument of the user's.
// attached says that a third resource holds both ends.
func mirrors(c *change.Change, h hold, attached bool) bool {
	if wasConfigured(c, h.path) {
		return false
	}
	if h.link == nil {
		return attached || c.Node.Resource != nil || c.Prior.Args != nil
	}
	return attached && h.link.Optional
}

func tellMissingStateDependency(s *search, m *Match) account {
	child, parent := m.Subject.Name(), m.Target.Name()
	told := account{
		summary: parent + " is destroyed without waiting for " + child + ", which uses it",
		detail:  child + " holds " + parent + " in " + m.Path + ", but the dependencies in state do not order the two, so both deletes start at once. ",
		steps:   []string{DestroyStep(m.Subject), DestroyStep(m.Target)},
		failsAt: []string{DestroyStep(m.Target)},
		related: []wire.Note{s.noteDeleted(m.Target)},
	}
	if onDelete(m) == facts.Cascades {
		told.detail += "If " + parent + " goes first it takes " + child + " with it, whose own delete then " + either(m.Certain, "fails.", "may fail.")
		told.failsAt = told.steps[:1]
	} else {
		told.detail += consequence(m)
	}
	if s.Plan.SkipRefresh && s.lists(m.Subject.Node.Deps, m.Target.Node.Addr) {
		told.detail += " The configuration has the dependency, but with -refresh=false it does not reach the state."
	}
	return told
}
