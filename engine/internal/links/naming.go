package links

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Naming says which arguments tell one real object of a type from another.
type Naming struct {
	Name  string
	Scope []string
	// Known says that this is a fact, and not a guess from the names of the arguments.
	Known bool
}

// NameOf returns the argument that holds an object's name, or "" when it sets none.
func (sd *Side) NameOf(c *change.Change) string {
	for _, path := range c.Node.Type.NamePaths() {
		if r := sd.Read(c, path); len(r) > 0 && !r[0].IsSequence() && !r[0].IsMapping() {
			return path
		}
	}
	return ""
}

// UniqueOf returns the facts' unique name of an object, in the spelling of the release that its block is written for.
// A block that lacks the facts' argument may set one that is called after its type, as "compute_environment_name" once stood for "name".
func UniqueOf(c *change.Change) (provider.Unique, bool) {
	t, args := c.Node.Type, c.Args
	unique, known := t.Unique()
	if args == nil && c.Prior != nil {
		args = cmp.Or(c.Prior.Args, c.Prior.Stored)
	}
	if !known || args == nil || !args.IsMapping() || IsSet(ValueAt(args, unique.Name)) {
		return unique, known
	}
	for _, argument := range args.Keys() {
		if t.SpellsOwnName(argument) && !t.BorrowsName(argument) && IsSet(args.Get(argument)) {
			if unique.Name = argument; unique.Prefix != "" {
				unique.Prefix = argument + "_prefix"
			}
		}
	}
	return unique, true
}

// CanCoexist reports whether the facts show that the old and the new object of a replacement can exist at once, unless
// their names or other exclusive values collide. That takes a name to compare, a name that is known to be generated, or a fact that says so.
func CanCoexist(c *change.Change) bool {
	unique, known := UniqueOf(c)
	isNamed := known && IsSet(ValueAt(c.Args, unique.Name))
	return c.Node.Type.Listed() && (isNamed || unique.Prefix != "" && !keepsUnlistedName(c)) || !isNamed && c.Node.Type.Coexists()
}

// keepsUnlistedName reports whether a replacement keeps a name in an argument that the facts lack. It may be another release's unique name.
func keepsUnlistedName(c *change.Change) bool {
	t := c.Node.Type
	return slices.ContainsFunc(c.Args.Keys(), func(argument string) bool {
		return t.Renamable(argument) && t.Replaces(argument) == provider.Unknown && KeepsPartOf(c, argument)
	})
}

// UniqueNaming returns the name that two objects of a type cannot share. A type that the facts list without one has none.
func (ix *Index) UniqueNaming(c *change.Change) (Naming, bool) {
	if unique, known := UniqueOf(c); known {
		return Naming{unique.Name, ix.After.scopeOfName(c, unique.Name, unique.Scope), true}, true
	}
	if c.Node.Type.Listed() {
		return Naming{}, false
	}
	args, attributes := ix.After.Bodies(c)
	if args == nil {
		args = attributes
	}
	name := ix.After.NameOf(c)
	if name == "" {
		return Naming{}, false
	}
	return Naming{Name: name, Scope: c.Node.Type.GuessNameScope(name, args.Keys())}, true
}

// scopeOfName returns the arguments within which an object's name is unique. Those are the ones that the facts list, unless
// its block leaves one out that is named like a parent. It may then be written for another release, which names the parent
// by other arguments, so the likely ones count too.
func (sd *Side) scopeOfName(c *change.Change, name string, listed []string) []string {
	args, _ := sd.Bodies(c)
	lacks := func(path string) bool { return c.Node.Type.NamedLikeParent(path) && !IsSet(ValueAt(args, path)) }
	if args == nil || !args.IsMapping() || !slices.ContainsFunc(listed, lacks) {
		return listed
	}
	scope := slices.Clone(listed)
	for _, argument := range args.Keys() {
		if argument != name && c.Node.Type.NamedLikeParent(argument) && c.Node.Type.Replaces(argument) != provider.Never && !slices.Contains(scope, argument) {
			scope = append(scope, argument)
		}
	}
	return scope
}

// IdentityNaming returns the arguments that say which real object an instance manages.
func (ix *Index) IdentityNaming(c *change.Change) (Naming, bool) {
	unique, _ := c.Node.Type.Unique()
	if identity := c.Node.Type.Identity(); len(identity) > 0 && (identity[0] != unique.Name || !slices.Equal(identity[1:], unique.Scope)) {
		return Naming{identity[0], ix.After.scopeOfName(c, identity[0], identity[1:]), true}, true
	}
	return ix.UniqueNaming(c)
}

// Comparer compares existing objects with planned ones.
type Comparer struct {
	*Index
	// Renamed holds, for each new object that is taken to be an existing one at another address, that existing one. It may be nil.
	Renamed map[*change.Change]*change.Change
}

// Argument compares an argument of an existing object with that of a planned one.
// Where only one of them sets it, the answer depends on its default, and on whether the provider fills it in.
func (s Comparer) Argument(old, planned *change.Change, path string) Likeness {
	was, will := s.Before.Read(old, path), s.After.Read(planned, path)
	if len(was) > 0 && len(will) > 0 {
		if s.RenamedSource(will[0], was...) != nil {
			return Same
		}
		return SpellingAt(planned, path).Compare(was, will)
	}
	set := slices.Concat(was, will)
	fallback, hasDefault := defaultText(planned, path)
	switch {
	case len(set) == 0 || set.Is("false") || set.Is("default") || hasDefault && set.Is(fallback):
		return Same
	case hasDefault:
		return Different
	case len(will) > 0 && old.Prior.Args == nil && ValueAt(old.Prior.Stored, path) == nil:
		return Undecided
	case len(will) > 0 || IsSet(ValueAt(old.Prior.Args, path)) || planned.Node.Type.Cleared(path):
		return Different
	default:
		return Same // The provider filled it in, and will again.
	}
}

// SameObject compares the name of an existing object, and the scope in which that name is unique, with those of a planned one.
func (s Comparer) SameObject(old, planned *change.Change, n Naming) Likeness {
	if len(s.Before.Read(old, n.Name)) == 0 || len(s.After.Read(planned, n.Name)) == 0 {
		return Different
	}
	result := s.Argument(old, planned, n.Name)
	for _, path := range n.Scope {
		result = min(result, s.Argument(old, planned, path))
	}
	if unique, _ := planned.Node.Type.Unique(); !unique.Global && Apart(s.Before, old, s.After, planned) {
		return Different
	}
	return result
}

// SameValues reports whether an existing object and a planned one in the same account have the same values, whatever their
// arguments are called. One may have a single value more. They must share at least two.
func (s Comparer) SameValues(old, planned *change.Change) bool {
	const minShared = 2
	was, will := s.Before.valueKeys(old), s.After.valueKeys(planned)
	shared := 0
	for key := range will {
		if was[key] {
			shared++
		}
	}
	// State has many attributes that no block sets.
	onlyState := old.Prior.Args == nil && shared == len(will)
	return shared >= minShared && (len(was)+len(will)-2*shared <= 1 || onlyState) && !Apart(s.Before, old, s.After, planned)
}

// valueKeys returns a hash of each string, number and unknown in an object's arguments.
func (sd *Side) valueKeys(c *change.Change) map[uint64]bool {
	keys, w := map[uint64]bool{}, sd.Walker()
	args, attributes := sd.Bodies(c)
	if body := cmp.Or(args, attributes); body != nil && body.IsMapping() {
		w.fields(c, Leaf{value: body}, true, 0, func(l Leaf) bool {
			key, _ := Spelling(Verbatim).Key(l.value)
			keys[key] = true
			return true
		})
	}
	return keys
}

// RenamedSource returns the renamed object that an unknown value is copied from, provided that one of
// the old values is the same attribute of that object at its old address. Otherwise it returns nil.
func (s Comparer) RenamedSource(will *value.Value, was ...*value.Value) *change.Change {
	origin, copied := will.Copied()
	if !copied || !will.HasAfterApply() {
		return nil
	}
	source := s.After.At(*origin.Instance)
	old := s.Renamed[source]
	if old == nil {
		return nil
	}
	for _, v := range was {
		if from, ok := v.Copied(); ok && from.Attribute == origin.Attribute && s.Before.At(*from.Instance) == old {
			return source
		}
		if stored := s.Before.Read(old, origin.Attribute); len(stored) > 0 && Spelling(Verbatim).Compare(Reading{v}, stored) == Same {
			return source
		}
	}
	return nil
}

// KeepsName compares the unique name of a replacement's new object with that of the old one.
func (ix *Index) KeepsName(c *change.Change) (Naming, Likeness) {
	n, named := ix.UniqueNaming(c)
	if !named {
		return n, Different
	}
	return n, Comparer{Index: ix}.SameObject(c, c, n)
}

// Apart reports whether two objects of one provider are known to be in different accounts, projects or regions.
func Apart(sideA *Side, a *change.Change, sideB *Side, b *change.Change) bool {
	if !sameProvider(a, b) {
		return false
	}
	scope, twoProviders := a.Node.Type.Provider().Scope, a.Node.Provider != b.Node.Provider
	if len(scope) == 0 && twoProviders {
		scope = []string{""} // Any setting may choose the account.
	}
	return slices.ContainsFunc(scope, func(name string) bool {
		if a.Node.Type.Spans(name) || b.Node.Type.Spans(name) {
			return false
		}
		var x, y Reading
		if name != "" {
			x, y = sideA.Read(a, name), sideB.Read(b, name)
		}
		// A type that lacks the argument may be global, so an argument is held against a setting only within one type.
		if len(x)+len(y) == 0 || a.Node.Type.Kind() == b.Node.Type.Kind() {
			unset := len(x)+len(y) == 0
			if len(x) == 0 {
				x = sideA.Setting(a, name)
			}
			if len(y) == 0 {
				y = sideB.Setting(b, name)
			}
			if unset && len(x) != len(y) {
				return true
			}
		}
		return Conflict(Verbatim, x, y)
	})
}
