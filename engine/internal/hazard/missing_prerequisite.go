package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var missingPrerequisite = &Rule{
	ID: MissingPrerequisite,
	Doc: "An object needs a third resource that it has no reason to mention: a role's policy, an enabled API, a permission, a listener. " +
		"It fails on create, or hangs on destroy.",
	Signal:  "The facts know the pair of types, the two are tied to the same role, project, vault or target, and no path orders them.",
	NotWhen: "A path exists; the prerequisite exists already or is not in the configuration; or it serves another object or refers to Y itself.",
	Remedy:  "Add `depends_on` to Y, or to the module output that Y reads.",
	Severity: "`error` when the facts say that it always fails. `warning` when it fails only in some set-ups. " +
		"`info` when Y already waits for another policy of the same role, or plan JSON hides a local value that may give the order.",
	find:  findMissingPrerequisite,
	tell:  tellMissingPrerequisite,
	needs: wholeOrder,
}

// needSearch looks for unmet needs among the creates, or on the past side among the destroys.
type needSearch struct {
	*side
	suppliers map[*facts.Need]*suppliers
}

func findMissingPrerequisite(s *search) []*Match {
	var matches []*Match
	for _, sd := range []*side{s.future, s.past} {
		n := &needSearch{sd, map[*facts.Need]*suppliers{}}
		for _, c := range s.managed(n.acts) {
			needs := s.factsOf(c).Needs()
			for i := range needs {
				for _, path := range needs[i].Through {
					if n.applies(c, &needs[i], path) {
						matches = append(matches, n.unmet(c, &needs[i], path)...)
					}
				}
			}
		}
	}
	return matches
}

func (n *needSearch) acts(c *change.Change) bool {
	if n.isPast {
		return deletes(c)
	}
	return writes(c)
}

func (n *needSearch) applies(c *change.Change, need *facts.Need, path string) bool {
	unset := func(when string) bool { return len(n.read(c, when)) == 0 }
	return (n.isPast && need.OnDestroy || !n.isPast && sets(c, path)) && !slices.ContainsFunc(need.When, unset)
}

// unmet returns the prerequisites that race with an object.
func (n *needSearch) unmet(c *change.Change, need *facts.Need, path string) []*Match {
	all := n.suppliersOf(need)
	if len(all.byValue)+len(all.byObject) == 0 {
		return nil
	}
	own := n.tieOrSetting(c, path, need)
	var via *change.Change
	if len(own.objects) > 0 {
		via = own.objects[0]
	}
	if need.Then != "" {
		var next tie
		for _, object := range own.objects {
			next.join(n.tieAt(object, need.Then))
		}
		own = next
	}
	tied, sure := n.forCaller(need, slices.DeleteFunc(all.meeting(own), func(p *supplier) bool { return !n.serves(p, c, need) }))
	var matches []*Match
	met, waits := false, false
	for _, p := range tied {
		switch {
		case n.inTime(p.object, c):
			met, waits = true, waits || n.ordered(n.step(p.object), n.step(c))
		case n.mayAdmit(p.object, matches == nil) && !n.ordered(n.step(p.object), n.step(c)):
			matches = append(matches, &Match{Subject: c, Target: p.object, Via: via, Path: path, Attribute: p.attribute, Need: need})
		}
	}
	// With several targets in one argument, a prerequisite of one says nothing about the others.
	if met && need.Any && len(own.objects) <= 1 {
		return nil
	}
	var kept []*Match
	for _, m := range matches {
		// Whoever ordered it after some of them has most likely picked those that matter.
		m.Certain, m.harmless = sure && !met && !need.Possible, waits && !need.Any
		if n.admits(m.Target, kept == nil) {
			kept = append(kept, n.weighOrder(m))
		}
	}
	return kept
}

func (n *needSearch) step(c *change.Change) string {
	if n.isPast {
		return DestroyStep(c)
	}
	return WriteStep(c)
}

// inTime reports whether a prerequisite is there for as long as an object's step needs it.
func (n *needSearch) inTime(p, c *change.Change) bool {
	if n.isPast {
		return !deletes(p) || n.order().Precedes(DestroyStep(c), DestroyStep(p))
	}
	pending := creates(p) || updates(p) && slices.ContainsFunc(p.Differences, func(d diff.Difference) bool { return d.Want != nil && d.Want.HasAfterApply() })
	return !pending || n.order().Precedes(WriteStep(p), WriteStep(c))
}

func tellMissingPrerequisite(s *search, m *Match) account {
	user, needed := m.Subject.Name(), m.Target.Name()
	outcome := either(m.Certain, "fails", "may fail")
	told := account{
		summary: user + " does not wait for " + needed + ", which it " + either(m.Certain, "needs", "may need"),
		detail: user + " needs " + m.Need.Name + ", and " + needed + " is tied to it through " + m.Path +
			". Nothing orders the two, so it " + outcome + " if it starts first." + s.orderCaveat(m),
		steps:   []string{WriteStep(m.Target), WriteStep(m.Subject)},
		failsAt: []string{WriteStep(m.Subject)},
		related: []wire.Note{s.note(m.Target, m.Attribute, needed+" is the prerequisite.")},
	}
	if deletes(m.Subject) {
		told.summary = needed + " may be deleted while " + user + " still needs it"
		told.detail = user + " needs " + m.Need.Name + " until it is gone, and " + needed + " is tied to it through " + m.Path +
			". Nothing orders the two deletes, so its own " + outcome + " or hangs if it comes last." + s.orderCaveat(m)
		told.steps, told.failsAt = []string{DestroyStep(m.Subject), DestroyStep(m.Target)}, []string{DestroyStep(m.Subject)}
	}
	if m.harmless && !s.hidesOrder(m.Subject) {
		told.detail += " It is ordered against another of them, which may be all that it needs."
	}
	return told
}
