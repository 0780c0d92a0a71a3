package hazard

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var hiddenDependency = &Rule{
	ID:      HiddenDependency,
	Doc:     "One object names another by a literal, a variable or a local value, so both are created at once.",
	Signal:  "An argument of Y that points at objects of the kind of X has the name of X as its value. X is being created, and no path orders the two.",
	NotWhen: "Any path orders them; the match is in tags, a region or a description; the two merely have the same name; or they are in different accounts or regions.",
	Remedy:  "Refer to the attribute of X, through a module output if need be. Otherwise add `depends_on`.",
	Severity: "`error` when the facts say that X must exist first. `warning` when only the argument's name, or the end of a longer id, points at X. " +
		"`info` when plan JSON hides a local value that may give the order.",
	find:  findHiddenDependency,
	tell:  tellHiddenDependency,
	needs: wholeOrder,
}

func findHiddenDependency(s *search) []*Match {
	if !slices.ContainsFunc(s.objects, creates) {
		return nil
	}
	var matches []*Match
	w := s.future.walker()
	for _, c := range s.managed(writes) {
		var found map[*change.Change]bool
		w.walk(c, func(l leaf) bool {
			if !sets(c, l.path) {
				return false
			}
			h, races := s.racesWith(c, s.future.named(c, l))
			if races && !found[h.object] && s.admits(h.object, found == nil) {
				if found == nil {
					found = map[*change.Change]bool{}
				}
				m := h.match(c)
				m.Certain, found[h.object] = h.link != nil && !h.guessed, true
				matches = append(matches, s.weighOrder(m))
			}
			return races
		})
	}
	return matches
}

// racesWith returns the first of the objects that one value may name, unless one of them is there in time.
func (s *search) racesWith(c *change.Change, named []hold) (hold, bool) {
	inTime := func(h hold) bool { return !creates(h.object) || s.ordered(WriteStep(h.object), WriteStep(c)) }
	if len(named) == 0 || slices.ContainsFunc(named, inTime) {
		return hold{}, false
	}
	return named[0], true
}

// named returns the objects that a leaf names by its value, and that must exist for it to be accepted.
func (sd *side) named(c *change.Change, l leaf) []hold {
	// A computed attribute of an object names that object, and a reference orders them.
	if origin, copied := l.value.Copied(); copied && slices.Contains(identifiers, origin.Attribute) && l.link != nil {
		if owner := sd.at(*origin.Instance); owner != nil && l.link.Targets(sd.kind(owner)) {
			return nil
		}
	}
	switch {
	case l.link == nil:
		return sd.namedByGuess(c, l)
	case !l.link.MustExist:
		return nil
	}
	if holds := sd.heldByLink(c, l); len(holds) > 0 {
		return holds
	}
	return sd.namedInID(c, l)
}

// namedInID returns the objects whose name ends an id that is spelt out, such as an ARN.
func (sd *side) namedInID(c *change.Change, l leaf) []hold {
	written, known := text(l.value)
	if !known {
		return nil
	}
	var holds []hold
	name := value.String(lastOf(written, "/:"))
	for _, ref := range l.link.To {
		unique, named := sd.Plan.Facts.Type(ref.Type).Unique()
		if !named || !slices.Contains(identifiers, ref.Path) || ref.Path == "arn" && name.Str() == written {
			continue
		}
		for _, object := range sd.lookUp(facts.Ref{Type: ref.Type, Path: unique.Name}, name, sd, c, l.path) {
			if sd.within(c, object) && !sd.spellsOtherPlace(written, object) {
				holds = append(holds, hold{entry: entry{object, ref.Path}, path: l.path, link: l.link, guessed: true})
			}
		}
	}
	return holds
}

// spellsOtherPlace reports whether an id that ends in an object's name puts it in another project, region or account.
func (sd *side) spellsOtherPlace(id string, c *change.Change) bool {
	spelt := map[string]string{}
	const arnFields = 6
	if fields := strings.SplitN(id, ":", arnFields); len(fields) == arnFields && fields[0] == "arn" {
		// An account is a number. A word in its place stands for the vendor.
		if strings.ContainsFunc(fields[4], unicode.IsLetter) {
			return true
		}
		spelt["region"] = fields[3]
	}
	segments := strings.Split(id, "/")
	for i := 1; i < len(segments)-1; i++ {
		spelt[singular(segments[i-1])] = segments[i]
	}
	return slices.ContainsFunc(sd.providerFacts(c).Scope, func(scope string) bool {
		own := sd.read(c, scope)
		if len(own) == 0 {
			own = sd.setting(c, scope)
		}
		// A project may be given by its number.
		return strings.ContainsFunc(spelt[scope], unicode.IsLetter) && conflict(verbatim, own, reading{value.String(spelt[scope])})
	})
}

// namedByGuess returns the objects of the same provider that have a leaf as their name, and that its argument is called after.
func (sd *side) namedByGuess(c *change.Change, l leaf) []hold {
	if !sd.mayPoint(l.fullPath) || l.path != l.fullPath && mentions(l.path) {
		return nil
	}
	var holds []hold
	for _, e := range sd.identifiedBy(l.value) {
		own, other := c.Addr.Type, e.object.Addr.Type
		if e.object == c || facts.ProviderOf(own) != facts.ProviderOf(other) || !pointsAt(l.fullPath, other) || l.fullPath == sd.nameOf(c) {
			continue
		}
		// The facts list the links between the types that they know, so there a lone word such as "database" is not enough.
		vague := sd.factsOf(c).Listed() && product(own) != product(other) && !strings.Contains(l.fullPath, singular(noun(other)))
		if !vague && sd.shareAPI(c, e.object) && sd.within(c, e.object) && !sd.inOtherParent(c, e.object, l.fullPath) {
			holds = append(holds, hold{entry: e, path: l.path, guessed: true})
		}
	}
	return holds
}

// inOtherParent reports whether two objects both say what they are inside, by an argument other than path, and disagree.
func (sd *side) inOtherParent(c, other *change.Change, path string) bool {
	return c.Args != nil && c.Args.IsMapping() && slices.ContainsFunc(c.Args.Keys(), func(key string) bool {
		return key != path && slices.Contains(parents, stem(key)) && !pointsAt(key, other.Addr.Type) && differ(verbatim, sd.read(c, key), sd.read(other, key))
	})
}

// mayPoint reports whether an argument ends in the same word as the type of some object does. Most do not.
func (sd *side) mayPoint(path string) bool {
	if sd.lastWords == nil {
		sd.lastWords = map[string]bool{}
		for _, objects := range sd.kinds() {
			sd.lastWords[singular(lastOf(noun(objects[0].Addr.Type), "_"))] = true
		}
	}
	return sd.lastWords[lastOf(stem(path), "_")] || sd.lastWords[singular(lastOf(path, "._"))] || roles[stem(path)] != nil
}

func tellHiddenDependency(s *search, m *Match) account {
	user, used := m.Subject.Name(), m.Target.Name()
	detail := "The " + m.Path + " of " + user + " names " + used + " by its value and not by a reference, so nothing orders the two. "
	if m.Link != nil {
		detail += "If " + user + " starts before " + used + " exists, it " + either(m.Certain, "fails.", "may fail.")
	} else {
		detail += "No fact says whether " + used + " must exist first. If it must, " + user + " fails whenever it starts too early."
	}
	return account{
		summary: user + " names " + used + " but does not wait for it",
		detail:  detail + s.orderCaveat(m),
		steps:   []string{WriteStep(m.Target), WriteStep(m.Subject)},
		failsAt: []string{WriteStep(m.Subject)},
		related: []wire.Note{s.note(m.Target, m.Attribute, used+" is created in the same apply.")},
	}
}
