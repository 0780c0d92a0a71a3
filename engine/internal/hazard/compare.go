package hazard

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// likeness is the outcome of a comparison. That of several comparisons is the least of them.
type likeness uint8

const (
	different likeness = iota
	// undecided has a value on one side that is not known offline.
	undecided
	same
)

// compare compares two readings that are set.
func (spell spelling) compare(a, b reading) likeness {
	result := undecided
	for _, x := range a {
		for _, y := range b {
			keyX, okX := spell.key(x)
			keyY, okY := spell.key(y)
			switch {
			case okX && okY && keyX == keyY:
				return same
			// Two terms that differ are taken as different values, as they are when changes are planned.
			case x.HasOffline() == y.HasOffline() || x.HasAfterApply() || y.HasAfterApply():
				result = different
			}
		}
	}
	return result
}

// compareOver compares an argument of an existing object with that of a planned one.
func (s *search) compareOver(old, planned *change.Change, path string) likeness {
	was, will := s.past.read(old, path), s.future.read(planned, path)
	if len(was) > 0 && len(will) > 0 {
		if s.renamedSource(will[0], was...) != nil {
			return same
		}
		return s.spellingAt(planned, path).compare(was, will)
	}
	set := slices.Concat(was, will)
	fallback, hasDefault := s.factsOf(planned).Default(path)
	switch {
	case len(set) == 0 || set.is("false") || set.is("default") || hasDefault && set.is(strings.Trim(string(fallback), `"`)):
		return same
	case hasDefault:
		return different
	case len(will) > 0 && old.Prior.Args == nil && valueAt(old.Prior.Stored, path) == nil:
		return undecided
	case len(will) > 0 || isSet(valueAt(old.Prior.Args, path)) || s.factsOf(planned).Cleared(path):
		return different
	default:
		return same // The provider filled it in, and will again.
	}
}

// configures reports whether an object's block writes the top-level argument of a path.
func configures(c *change.Change, path string) bool {
	if c.Node.Resource == nil {
		return false
	}
	written, _ := change.Locate(c.Node.Resource.Body, topOf(path), c.Node.Range)
	return len(written.Attributes)+len(written.Blocks) > 0
}

// wasConfigured is configures for the current block or the previous one.
func wasConfigured(c *change.Change, path string) bool {
	return configures(c, path) || c.Prior != nil && isSet(valueAt(c.Prior.Args, topOf(path)))
}

// naming says which arguments tell one real object of a type from another.
type naming struct {
	name  string
	scope []string
	// known says that this is a fact, and not a guess from how the arguments are called.
	known bool
}

// uniqueNaming returns the name that two objects cannot share. A type that the facts list without one has none.
func (s *search) uniqueNaming(c *change.Change) (naming, bool) {
	if unique, known := s.factsOf(c).Unique(); known {
		return naming{unique.Name, unique.Scope, true}, true
	}
	if s.factsOf(c).Listed() {
		return naming{}, false
	}
	args, attributes := s.future.bodies(c)
	if args == nil {
		args = attributes
	}
	guess := naming{name: s.future.nameOf(c)}
	if guess.name == "" {
		return naming{}, false
	}
	if guess.name == "metadata.name" {
		guess.scope = []string{"metadata.namespace"}
	}
	for _, key := range args.Keys() {
		// A key or a path often counts only within something else, which any argument may give.
		if key != guess.name && (placesObject(key) || slices.Contains(handles, guess.name) && !describes(key) && !mentions(key)) {
			guess.scope = append(guess.scope, key)
		}
	}
	return guess, true
}

// identityNaming returns the arguments that say which real object an instance manages.
func (s *search) identityNaming(c *change.Change) (naming, bool) {
	if identity := s.factsOf(c).Identity(); len(identity) > 0 {
		return naming{identity[0], identity[1:], true}, true
	}
	return s.uniqueNaming(c)
}

// sameObject compares the name of an existing object, and the place where it counts, with those of a planned one.
func (s *search) sameObject(old, planned *change.Change, n naming) likeness {
	if len(s.past.read(old, n.name)) == 0 || len(s.future.read(planned, n.name)) == 0 {
		return different
	}
	result := s.compareOver(old, planned, n.name)
	for _, path := range n.scope {
		result = min(result, s.compareOver(old, planned, path))
	}
	if unique, _ := s.factsOf(planned).Unique(); !unique.Global && apart(s.past, old, s.future, planned) {
		return different
	}
	return result
}

// keepsName compares the unique name of a replacement's new object with that of the old one.
func (s *search) keepsName(c *change.Change) (naming, likeness) {
	n, named := s.uniqueNaming(c)
	if !named {
		return n, different
	}
	return n, s.sameObject(c, c, n)
}

// setting returns a setting of an object's provider configuration.
func (s *search) setting(c *change.Change, name string) reading {
	if v := valueAt(s.Plan.Settings[c.Node.Provider], name); isSet(v) {
		return reading{v}
	}
	return nil
}

// apart reports whether two objects of one provider are known to be in different accounts, projects or regions.
func apart(sideA *side, a *change.Change, sideB *side, b *change.Change) bool {
	if facts.ProviderOf(a.Addr.Type) != facts.ProviderOf(b.Addr.Type) {
		return false
	}
	scope, twoProviders := sideA.providerFacts(a).Scope, a.Node.Provider != b.Node.Provider
	if len(scope) == 0 && twoProviders {
		scope = []string{""} // Any setting may choose the account.
	}
	return slices.ContainsFunc(scope, func(name string) bool {
		if sideA.factsOf(a).Spans(name) || sideB.factsOf(b).Spans(name) {
			return false
		}
		var x, y reading
		if name != "" {
			x, y = sideA.read(a, name), sideB.read(b, name)
		}
		// A type that lacks the argument may be global, so an argument is held against a setting only within one type.
		if len(x)+len(y) == 0 || sideA.kind(a) == sideA.kind(b) {
			unset := len(x)+len(y) == 0
			if len(x) == 0 {
				x = sideA.setting(a, name)
			}
			if len(y) == 0 {
				y = sideB.setting(b, name)
			}
			if unset && len(x) != len(y) {
				return true
			}
		}
		return conflict(verbatim, x, y)
	})
}

// conflict reports whether two readings are both set, and differ.
func conflict(spell spelling, a, b reading) bool {
	return len(a) > 0 && len(b) > 0 && spell.compare(a, b) == different
}

// differ is conflict for readings that are both known. One that is not may be another way to write the same.
func differ(spell spelling, a, b reading) bool {
	unknown := func(v *value.Value) bool {
		_, known := text(v)
		return !known
	}
	return !slices.ContainsFunc(a, unknown) && !slices.ContainsFunc(b, unknown) && conflict(spell, a, b)
}
