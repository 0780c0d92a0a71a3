package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/change"
	"github.com/plangraph/plangraph/engine/internal/diff"
	"github.com/plangraph/plangraph/engine/internal/facts"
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

// supplier is an object that may meet a need, with what its argument holds.
type supplier struct {
	entry
	tie
}

// suppliers finds the objects that may meet a need by what they hold.
type suppliers struct {
	byObject map[*change.Change][]*supplier
	byValue  map[uint64][]*supplier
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

func (n *needSearch) tieOrSetting(c *change.Change, path string, need *facts.Need) tie {
	t := n.tieAt(c, path)
	if args, _ := n.bodies(c); need.OrUnset && (t.isEmpty() || args != nil && !isSet(valueAt(args, path))) {
		if setting := n.setting(c, path); setting != nil {
			t.add(setting...)
		} else {
			t.values = append(t.values, 0) // It comes from the environment.
		}
	}
	return t
}

func (n *needSearch) suppliersOf(need *facts.Need) *suppliers {
	if all := n.suppliers[need]; all != nil {
		return all
	}
	all := &suppliers{map[*change.Change][]*supplier{}, map[uint64][]*supplier{}}
	for _, from := range need.From {
		for _, c := range n.ofKind(from.Type) {
			if !n.hasValues(c, need.Where) {
				continue
			}
			p := &supplier{entry{c, from.Path}, n.tieOrSetting(c, from.Path, need)}
			for _, object := range p.objects {
				all.byObject[object] = append(all.byObject[object], p)
			}
			for _, key := range p.values {
				all.byValue[key] = append(all.byValue[key], p)
			}
		}
	}
	n.suppliers[need] = all
	return all
}

func (sd *side) hasValues(c *change.Change, want map[string]string) bool {
	for path, written := range want {
		if !sd.read(c, path).is(written) {
			return false
		}
	}
	return true
}

// meeting returns the first few suppliers that hold the same thing as an argument.
func (all *suppliers) meeting(own tie) []*supplier {
	var found []*supplier
	take := func(candidates []*supplier) {
		for _, p := range candidates[:min(len(candidates), mostNamesakes)] {
			if len(found) < mostNamesakes && own.meets(p.tie) && !slices.ContainsFunc(found, func(q *supplier) bool { return q.object == p.object }) {
				found = append(found, p)
			}
		}
	}
	for _, object := range own.objects {
		take(all.byObject[object])
	}
	for _, key := range own.values {
		take(all.byValue[key])
	}
	return found
}

// serves reports whether nothing shows that a tied prerequisite is meant for another object.
func (n *needSearch) serves(p *supplier, c *change.Change, need *facts.Need) bool {
	for theirs, ours := range need.Agree {
		if a, b := n.tieAt(p.object, theirs), n.tieAt(c, ours); !a.isEmpty() && !b.isEmpty() && !a.meets(b) {
			return false
		}
	}
	return p.object != c && (need.OrUnset || len(p.objects) > 0 || !apart(n.side, p.object, n.side, c))
}

// forCaller keeps the grants to whoever runs the apply. When there is none it keeps those that may be, and sure is false.
func (n *needSearch) forCaller(need *facts.Need, tied []*supplier) (kept []*supplier, sure bool) {
	if len(need.Caller) == 0 {
		return tied, true
	}
	var perhaps []*supplier
	for _, p := range tied {
		caller, managed := false, false
		for path, lookup := range need.Caller {
			for _, v := range slices.Concat(n.read(p.object, path), n.future.read(p.object, path)) {
				for _, origin := range v.Origins(fewOrigins) {
					caller = caller || origin.Instance.Type == lookup
					managed = managed || origin.Instance.Mode == addr.Managed && *origin.Instance != p.object.Addr
				}
			}
		}
		if caller {
			kept = append(kept, p)
		} else if !managed {
			perhaps = append(perhaps, p)
		}
	}
	if kept == nil {
		return perhaps, false
	}
	return kept, true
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
