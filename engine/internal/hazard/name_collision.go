package hazard

import (
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

var nameCollision = &Rule{
	ID:      NameCollision,
	Doc:     "A create-first replacement asks for a unique name that the old object still has.",
	Signal:  "X is replaced create-first, and its unique name does not change. The setting spreads from a resource to everything that it depends on.",
	NotWhen: "The name is generated, changes or need not be unique; the new object is in another parent, region or account; or nothing is replaced.",
	Remedy:  "Use a name prefix, derive the name from what changed, or drop `create_before_destroy` where it is set.",
	Severity: "`error` when the facts say that the name is unique and it is known to stay, and otherwise `warning`. " +
		"It is also a `warning` when no fact settles whether the edit replaces X.",
	find:   findNameCollision,
	tell:   tellNameCollision,
	blocks: subjectBlock,
	needs:  allChanges,
}

func findNameCollision(s *search) []*Match {
	var matches []*Match
	bySubject := map[*change.Change]*Match{}
	createdFirst := func(c *change.Change) bool {
		return c.Action == wire.ReplaceCreateFirst && !c.NotApplied || c.CreateFirst && suspectedCause(c, setsOwnFlag(c)) != ""
	}
	for _, c := range s.managed(createdFirst) {
		n, name := s.keepsName(c)
		if name == different {
			continue
		}
		m := &Match{Subject: c, Path: n.name, Node: c.FlaggedBy, KeepsName: true, IfReplaced: !c.Replaces()}
		m.Certain = n.known && name == same && !m.IfReplaced
		s.traceReplacement(m, c)
		if m.Node != nil && m.Node != c.Node {
			if flagged := s.byNode[m.Node]; len(flagged) > 0 {
				m.others = append(m.others, flagged[0])
			}
		}
		matches, bySubject[c] = append(matches, m), m
	}
	if len(matches) == 0 {
		return nil
	}
	w := s.past.walker()
	for _, c := range s.managed(stays) {
		for i, h := range w.ownHolds(c, func(held *change.Change) bool { return bySubject[held] != nil }) {
			if s.admits(h.object, i == 0) {
				m := bySubject[h.object]
				m.Holders, m.others = append(m.Holders, c), append(m.others, c)
			}
		}
	}
	return matches
}

// setsOwnFlag reports whether a block asks for create_before_destroy itself, and so expects to be replaced.
func setsOwnFlag(c *change.Change) bool { return c.FlaggedBy == c.Node }

func tellNameCollision(s *search, m *Match) account {
	c := m.Subject
	told := account{
		summary: "The new " + c.Name() + " asks for the name that the old one still has",
		detail:  c.Name() + " is replaced create-first, and its " + m.Path + " does not change. ",
		steps:   []string{WriteStep(c), DestroyStep(c)},
		failsAt: []string{WriteStep(c)},
		related: []wire.Note{s.noteCause(c)},
	}
	switch unique, known := s.factsOf(c).Unique(); {
	case m.IfReplaced:
		told.summary = c.Name() + " may be replaced under the name that it still has"
		told.detail = doubtOfReplacing(c, setsOwnFlag(c)) + " It is create-first and its " + m.Path +
			" does not change, so the create would fail" + either(known, ".", " if that name must be unique.")
	case !known:
		told.detail += "No fact says whether that name must be unique. If it must, the create fails."
	case unique.Overwrites:
		told.detail += "The create takes over the existing object, and the delete that follows removes it."
		told.failsAt = []string{DestroyStep(c)}
	case !m.Certain:
		told.detail += "That rests on a value that is not known offline. The name must be unique, so the create fails if it stays."
	default:
		told.detail += "The name must be unique, so the create fails."
	}
	if m.Node != nil && m.Node.Resource != nil && m.Node.Resource.CreateBeforeDestroy != nil {
		told.related = append(told.related, wire.Note{
			Text: m.Node.Name + " sets create_before_destroy.", Range: s.Inputs.Place(*m.Node.Resource.CreateBeforeDestroy),
		})
	}
	if m.Node != nil && m.Node != c.Node {
		told.detail += " It inherits create_before_destroy from " + m.Node.Name + ", which depends on it."
	}
	return told
}
