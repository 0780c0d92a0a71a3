package links

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// LookupOf returns how a data source finds its object. Without facts, that is by the name of a resource of its own type.
// A data source that is called by the plural of a type finds its objects as the singular does.
func (ix *Index) LookupOf(c *change.Change) (lookup facts.Lookup, known bool) {
	if lookup, known = ix.FactsOf(c).Lookup(); known {
		return lookup, true
	}
	if one, listed := ix.Plan.Facts.Type(Singular(c.Addr.Type)).Lookup(); listed {
		return one, false
	}
	lookup.Of = ix.Kind(c)
	if n, named := ix.UniqueNaming(c); named {
		lookup.By, lookup.Within = map[string]string{n.Name: n.Name}, n.Scope
	}
	return lookup, false
}

// FoundBy returns the objects that one argument of a data source selects.
func (sd *Side) FoundBy(c *change.Change, lookup facts.Lookup, path string) []*change.Change {
	asked, attribute := ValueAt(c.Args, path), lookup.By[path]
	filters := FiltersOf(c.Args)
	if !IsSet(asked) {
		asked = ValueAt(filters, path)
	}
	if !IsSet(asked) {
		return nil
	}
	var found []*change.Change
	if !asked.IsMapping() {
		found = sd.LookUp(facts.Ref{Type: lookup.Of, Path: attribute}, asked, sd.After, c, path)
	} else {
		found = sd.LookUp(facts.Ref{Type: lookup.Of, Path: attribute + "." + asked.Keys()[0]}, asked.At(0), sd.After, c, path)
		found = slices.DeleteFunc(found, func(object *change.Change) bool { return !hasEntries(sd.Read(object, attribute), asked) })
	}
	return slices.DeleteFunc(found, func(object *change.Change) bool {
		unique, _ := sd.FactsOf(object).Unique()
		return !unique.Global && Apart(sd.After, c, sd, object) || sd.ruledOut(c, lookup, path, object) || slices.ContainsFunc(lookup.Within, func(scope string) bool {
			within := sd.After.Read(c, scope)
			if v := ValueAt(filters, scope); IsSet(v) {
				within = append(within, v)
			}
			return Conflict(sd.SpellingAt(object, scope), within, sd.Read(object, scope))
		})
	})
}

// ruledOut reports whether an argument of a data source, other than the one at path, asks for what an object is not.
func (sd *Side) ruledOut(c *change.Change, lookup facts.Lookup, path string, object *change.Change) bool {
	asks := func(argument string) bool {
		r := sd.After.Read(c, argument)
		return len(r) > 0 && !r.Is("false")
	}
	for own, arguments := range lookup.Together {
		if r := sd.Read(object, own); slices.ContainsFunc(arguments, asks) != (len(r) > 0 && !r.Is("false")) {
			return true
		}
	}
	for argument, attribute := range lookup.By {
		if argument != path && KnownToDiffer(sd.SpellingAt(object, attribute), sd.After.Read(c, argument), sd.Read(object, attribute)) {
			return true
		}
	}
	return false
}

// FiltersOf returns the filter blocks of a data source as if they were arguments, if each asks for one value. A filter "tag:KEY" is an entry of tags.
func FiltersOf(args *value.Value) *value.Value {
	filters := ValueAt(args, "filter")
	if filters == nil || !filters.IsSequence() {
		return nil
	}
	asked, tags := map[string]*value.Value{}, map[string]*value.Value{}
	for i := range filters.Len() {
		name, values := ValueAt(filters.At(i), "name"), ValueAt(filters.At(i), "values")
		if name == nil || name.Kind() != value.StringKind || values == nil || !values.IsSequence() || values.Len() != 1 {
			return nil
		}
		if key, isTag := strings.CutPrefix(name.Str(), "tag:"); isTag {
			tags[key] = values.At(0)
		} else if LastOf(name.Str(), "-") == "name" {
			asked["name"] = values.At(0)
		} else {
			asked[strings.ReplaceAll(name.Str(), "-", "_")] = values.At(0)
		}
	}
	asked["tags"] = value.Object(tags)
	return value.Object(asked)
}

func hasEntries(r Reading, want *value.Value) bool {
	return slices.ContainsFunc(r, func(have *value.Value) bool {
		for i, key := range want.Keys() {
			if !have.IsMapping() || have.Get(key) == nil || Spelling(Verbatim).Compare(Reading{have.Get(key)}, Reading{want.At(i)}) != Same {
				return false
			}
		}
		return true
	})
}
