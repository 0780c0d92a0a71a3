package provider

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/internal/provider/heuristic"
)

// guessedType is a type that no facts describe. Package heuristic gives most of its answers.
// The methods here add what may still be known about its provider and about neighbouring types.
type guessedType struct {
	heuristic.Type
	key      Key
	resolver *Resolver
	settings Settings
}

func (t *guessedType) ProviderName() string { return facts.ProviderOf(t.key.Type) }

func (t *guessedType) Provider() Settings { return t.settings }

func (t *guessedType) Pack() *Choice { return t.resolver.Choose(t.key.Source, t.key.Version) }

// Only a pack answers the following.

func (t *guessedType) Block(string) *Block                      { return nil }
func (t *guessedType) Conceal(object *value.Value) *value.Value { return object }
func (t *guessedType) MayConceal(string) bool                   { return false }
func (t *guessedType) ReplacesIn(string, Edit) Effect           { return Sometimes }
func (t *guessedType) KeepsOldValue(string) bool                { return false }
func (t *guessedType) FillsIn(string) bool                      { return false }
func (t *guessedType) IsSet(string) bool                        { return false }
func (t *guessedType) Lenient(string) bool                      { return false }
func (t *guessedType) LikelyLink(string) (Link, bool)           { return Link{}, false }

func (t *guessedType) Model() Model { return nil }

func (t *guessedType) LocalState(*value.Value) (LocalState, bool) { return LocalState{}, false }

func (t *guessedType) Related(kind string) Type { return t.neighbour(addr.Managed, kind) }

func (t *guessedType) ResourceFor(argument string) Type { return t.Related(t.PartType(argument)) }

// Lookup guesses that a data source with a plural name finds its objects as the singular one does,
// and that any other looks for a resource of its own type.
func (t *guessedType) Lookup() (Lookup, bool) {
	if t.Plural() {
		if lookup, known := t.neighbour(addr.Data, t.SingularName()).Lookup(); known {
			return lookup, false
		}
	}
	return Lookup{Of: t.resolver.Resolve(t.key).Kind()}, false
}

// neighbour resolves another type with this type's provider, or with the provider that its name implies if that is another.
func (t *guessedType) neighbour(mode addr.Mode, name string) Type {
	key := Key{Mode: mode, Type: name}
	if facts.ProviderOf(name) == t.ProviderName() {
		key.Source, key.Version = t.key.Source, t.key.Version
	}
	return t.resolver.Resolve(key)
}
