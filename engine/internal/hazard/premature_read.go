package hazard

import (
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var prematureRead = &Rule{
	ID:       PrematureRead,
	Doc:      "A data source is read during the plan, before the same configuration creates what it looks for.",
	Signal:   "Its arguments are known, and match the name or tags of a new resource. A direct reference to that resource delays the read; one that passes through a variable or a local value does not.",
	NotWhen:  "The read is delayed; the object exists already; another argument rules it out; or the two are in different parents, regions or accounts.",
	Remedy:   "Pass the resource's attributes and delete the lookup. Otherwise add `depends_on` to the data source.",
	Severity: "`error` when the facts say how the data source finds its object, and it asks for a name. Otherwise `warning`.",
	find:     findPrematureRead,
	tell:     tellPrematureRead,
	needs:    allChanges,
}

func findPrematureRead(s *search) []*Match {
	if s.planSucceeded() || !slices.ContainsFunc(s.objects, writes) {
		return nil
	}
	var matches []*Match
	for _, c := range s.Plan.PlanTimeReads {
		lookup, known := s.lookupOf(c)
		for _, path := range slices.Sorted(maps.Keys(lookup.By)) {
			found := s.future.foundBy(c, lookup, path)
			if len(found) == 0 {
				continue
			}
			if sets(found[0], lookup.By[path]) && len(s.past.foundBy(c, lookup, path)) == 0 && !s.Plan.WasRead(c) {
				// Objects outside the configuration may well have any tag but a name.
				singled := path != "tags" || valueAt(c.Args, "tags.Name") != nil || valueAt(filtersOf(c.Args), "tags.Name") != nil
				matches = append(matches, &Match{
					Subject: c, Target: found[0], Path: path, Attribute: lookup.By[path], Certain: known && singled && !assumed(c) && !assumed(found[0]),
				})
			}
			break
		}
	}
	return matches
}

// lookupOf returns how a data source finds its object. Without facts, that is by the name of a resource of its own type.
// One that is called by the plural of a type finds its objects as the singular does.
func (s *search) lookupOf(c *change.Change) (lookup facts.Lookup, known bool) {
	if lookup, known = s.factsOf(c).Lookup(); known {
		return lookup, true
	}
	if one, listed := s.Plan.Facts.Type(singular(c.Addr.Type)).Lookup(); listed {
		return one, false
	}
	lookup.Of = s.kind(c)
	if n, named := s.uniqueNaming(c); named {
		lookup.By, lookup.Within = map[string]string{n.name: n.name}, n.scope
	}
	return lookup, false
}

// foundBy returns the objects that one argument of a data source selects.
func (sd *side) foundBy(c *change.Change, lookup facts.Lookup, path string) []*change.Change {
	asked, attribute := valueAt(c.Args, path), lookup.By[path]
	filters := filtersOf(c.Args)
	if !isSet(asked) {
		asked = valueAt(filters, path)
	}
	if !isSet(asked) {
		return nil
	}
	var found []*change.Change
	if !asked.IsMapping() {
		found = sd.lookUp(facts.Ref{Type: lookup.Of, Path: attribute}, asked, sd.future, c, path)
	} else {
		found = sd.lookUp(facts.Ref{Type: lookup.Of, Path: attribute + "." + asked.Keys()[0]}, asked.At(0), sd.future, c, path)
		found = slices.DeleteFunc(found, func(object *change.Change) bool { return !hasEntries(sd.read(object, attribute), asked) })
	}
	return slices.DeleteFunc(found, func(object *change.Change) bool {
		unique, _ := sd.factsOf(object).Unique()
		return !unique.Global && apart(sd.future, c, sd, object) || sd.ruledOut(c, lookup, path, object) || slices.ContainsFunc(lookup.Within, func(scope string) bool {
			within := sd.future.read(c, scope)
			if v := valueAt(filters, scope); isSet(v) {
				within = append(within, v)
			}
			return conflict(sd.spellingAt(object, scope), within, sd.read(object, scope))
		})
	})
}

// ruledOut reports whether an argument of a data source, other than the one at path, asks for what an object is not.
func (sd *side) ruledOut(c *change.Change, lookup facts.Lookup, path string, object *change.Change) bool {
	asks := func(argument string) bool {
		r := sd.future.read(c, argument)
		return len(r) > 0 && !r.is("false")
	}
	for own, arguments := range lookup.Together {
		if r := sd.read(object, own); slices.ContainsFunc(arguments, asks) != (len(r) > 0 && !r.is("false")) {
			return true
		}
	}
	for argument, attribute := range lookup.By {
		if argument != path && differ(sd.spellingAt(object, attribute), sd.future.read(c, argument), sd.read(object, attribute)) {
			return true
		}
	}
	return false
}

// filtersOf returns, as arguments, the filter blocks that each ask for one value. A filter "tag:KEY" is an entry of tags.
func filtersOf(args *value.Value) *value.Value {
	filters := valueAt(args, "filter")
	if filters == nil || !filters.IsSequence() {
		return nil
	}
	asked, tags := map[string]*value.Value{}, map[string]*value.Value{}
	for i := range filters.Len() {
		name, values := valueAt(filters.At(i), "name"), valueAt(filters.At(i), "values")
		if name == nil || name.Kind() != value.StringKind || values == nil || !values.IsSequence() || values.Len() != 1 {
			return nil
		}
		if key, isTag := strings.CutPrefix(name.Str(), "tag:"); isTag {
			tags[key] = values.At(0)
		} else if lastOf(name.Str(), "-") == "name" {
			asked["name"] = values.At(0)
		} else {
			asked[strings.ReplaceAll(name.Str(), "-", "_")] = values.At(0)
		}
	}
	asked["tags"] = value.Object(tags)
	return value.Object(asked)
}

func hasEntries(r reading, want *value.Value) bool {
	return slices.ContainsFunc(r, func(have *value.Value) bool {
		for i, key := range want.Keys() {
			if !have.IsMapping() || have.Get(key) == nil || spelling(verbatim).compare(reading{have.Get(key)}, reading{want.At(i)}) != same {
				return false
			}
		}
		return true
	})
}

func tellPrematureRead(s *search, m *Match) account {
	lookup, object := m.Subject.Name(), m.Target.Name()
	outcome := "If the lookup fails when it finds nothing, so does the plan."
	switch {
	case m.Certain:
		outcome = "The lookup finds nothing, and the plan fails."
	case singular(m.Subject.Addr.Type) != m.Subject.Addr.Type && s.kind(m.Subject) != s.kind(m.Target):
		outcome = "Its result leaves that object out until the next plan."
	}
	return account{
		summary: lookup + " looks for " + object + " before it exists",
		detail: lookup + " is read during the plan, because its arguments are known and it names no resource with a pending change. It selects " +
			object + " by " + m.Path + ", which that object gets only in the apply. " + outcome,
		steps:   []string{WriteStep(m.Target)},
		related: []wire.Note{s.note(m.Target, m.Attribute, object+" is what it looks for.")},
	}
}
