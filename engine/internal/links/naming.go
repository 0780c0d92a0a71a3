package links

import (
	"cmp"
	"slices"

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
