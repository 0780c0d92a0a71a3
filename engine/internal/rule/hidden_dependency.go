package rule

import (
	"fmt"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

var hiddenDependency = &Rule{
	ID: "hidden-dependency",
	Doc: Doc{
		Brief:   "An object names another without waiting for it",
		Problem: "One object names another by a literal, a variable or a local value, so both are created at once.",
		Signal:  "An argument of Y that points at objects of the kind of X has the name of X as its value. X is being created, and no path orders the two.",
		NotWhen: "Any path orders them; the match is in tags, a region or a description; the two merely have the same name; or they are in different accounts or regions.",
		Severity: "`error` when the facts say that X must exist first. `warning` when only the argument's name, or the end of a longer id, points at X. " +
			"`info` when plan JSON hides a local value that may give the order.",
		Remedy:  "Refer to the attribute of X, through a module output if need be. Otherwise add `depends_on`.",
		Example: hiddenDependencyExample,
	},
	Requires: hazard.WholeOrder,
	Find:     findHiddenDependency,
	GroupBy:  hazard.BySubjectAndTarget,
	Describe: describeHiddenDependency,
	Order:    eachPairing(waitForTargets),
	Remedy: fix.Remedy{
		Strategies: []fix.Strategy{{Propose: useReference}, {Propose: dependOn}, {Propose: applyTargetsFirst, Joint: true}},
		Advise:     adviseReference,
	},
}

// findHiddenDependency matches each Subject whose Path equals the Attribute of a Target that is created, with nothing to order the two.
func findHiddenDependency(s *hazard.Search) []*hazard.Match {
	if !slices.ContainsFunc(s.Objects, creates) {
		return nil
	}
	var matches []*hazard.Match
	w := s.After.Walker()
	for _, c := range s.Managed(writes) {
		var found map[*change.Change]bool
		w.Walk(c, func(l links.Leaf) bool {
			if !sendsNewValue(c, l.Path) {
				return false
			}
			h, races := racesWith(s, c, s.After.Named(c, l))
			if races && !found[h.Object] && s.RecordPair(h.Object, found == nil) {
				if found == nil {
					found = map[*change.Change]bool{}
				}
				m := matchOf(h, c)
				m.Certain, found[h.Object] = h.Link != nil && !h.Guessed, true
				matches = append(matches, lowerIfUnsure(s, m))
			}
			return races
		})
	}
	return matches
}

// racesWith returns the first of the objects that one value may name, unless one of them exists in time for c.
func racesWith(s *hazard.Search, c *change.Change, named []links.Hold) (links.Hold, bool) {
	inTime := func(h links.Hold) bool {
		return !creates(h.Object) || s.Order.Ordered(order.WriteStep(h.Object), order.WriteStep(c))
	}
	if len(named) == 0 || slices.ContainsFunc(named, inTime) {
		return links.Hold{}, false
	}
	return named[0], true
}

func describeHiddenDependency(s *hazard.Search, m *hazard.Match) hazard.Description {
	user, used := m.Subject.Name(), m.Target.Name()
	detail := "The " + m.Path + " of " + user + " names " + used + " by its value and not by a reference, so nothing orders the two. "
	if m.Link != nil {
		detail += "If " + user + " starts before " + used + " exists, it " + either(m.Certain, "fails.", "may fail.")
	} else {
		detail += "No fact says whether " + used + " must exist first. If it must, " + user + " fails whenever it starts too early."
	}
	return hazard.Description{
		Summary: user + " names " + used + " but does not wait for it",
		Detail:  detail + orderCaveat(s, m),
		Steps:   []order.Step{order.WriteStep(m.Target), order.WriteStep(m.Subject)},
		FailsAt: []order.Step{order.WriteStep(m.Subject)},
		Related: []wire.Note{s.Note(m.Target, m.Attribute, used+" is created in the same apply.")},
	}
}

func adviseReference(t *fix.Task) fix.Advice {
	subject, target := blockNames(t)
	return fix.Advice{
		Title: fmt.Sprintf("Set %s of %s from the %s of %s", t.First().Path, subject, t.First().Attribute, target),
		How:   "Pass it through outputs and variables if they are in different modules.",
	}
}

var hiddenDependencyExample = Example{
	After: `
resource "aws_iam_role" "app" {
  name = "app"
}

resource "aws_iam_role_policy_attachment" "read" {
  role       = "app"
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}
`,
}
