package provider

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// packedType is a type that a provider pack, or a schema that the user gave, describes. The user's facts and the built-in
// tables come before the pack, and the guesses after it.
//
// A pack says nothing about how an API behaves, so it does not make a type Listed. Its links and unique names only
// sharpen the guesses, and so give warnings at most.
type packedType struct {
	// Type answers from the facts and the guesses alone.
	Type
	entry *pack.Type
	fit   Fit
	// facts is the built-in tables under the user's files, and users is those files alone. Either may be nil.
	facts, users *facts.Type
	// tableIsStale says that the built-in table was checked against other major releases than the pack's.
	tableIsStale bool

	defaults  map[string]json.RawMessage
	namePaths []string
	// sensitive caches hasSensitive.
	sensitive map[*Block]bool
}

func newPackedType(base Type, entry *pack.Type, all, users *facts.Type, tableReleases string) *packedType {
	choice := base.Pack()
	t := &packedType{Type: base, entry: entry, fit: choice.Fit, facts: all, users: users, namePaths: base.NamePaths()}
	if own, ok := parseRelease(choice.Release); ok && tableReleases != "" {
		t.tableIsStale = !slices.ContainsFunc(strings.Split(tableReleases, ","), func(text string) bool {
			checked, _ := parseRelease(text)
			return checked[0] == own[0]
		})
	}
	t.defaults, t.sensitive = map[string]json.RawMessage{}, map[*Block]bool{}
	maps.Copy(t.defaults, base.Defaults())
	for _, attribute := range entry.Block.Attributes {
		if delete(t.defaults, attribute.Name); attribute.Settable() {
			if value, ok := t.Default(attribute.Name); ok {
				t.defaults[attribute.Name] = value
			}
		}
	}
	if unique := t.likelyUnique(); unique != nil {
		others := slices.DeleteFunc(slices.Clone(t.namePaths), func(path string) bool { return path == unique.Name })
		t.namePaths = append([]string{unique.Name}, others...)
	}
	return t
}

// located is the attribute that a path leads to.
type located struct {
	// Attribute is nil when the pack does not have it.
	*Attribute
	// inside says that the path goes on into the attribute's value, as "tags.Name" does.
	inside bool
	// inSet says that an enclosing block is an element of a set.
	inSet bool
}

func (t *packedType) locate(path string) (at located) {
	for block := t.entry.Block; ; block = at.Nested {
		name, rest, more := strings.Cut(path, ".")
		if at.Attribute = block.Attribute(name); at.Attribute == nil || !more {
			return at
		}
		if at.Nested != nil && at.Kind == pack.Map {
			_, rest, more = strings.Cut(rest, ".")
		}
		if at.Nested == nil || !more {
			at.inside = true
			return at
		}
		path, at.inSet = rest, at.inSet || at.Kind == pack.Set
	}
}

func (t *packedType) Block(path string) *Block {
	if path == "" {
		return t.entry.Block
	}
	if at := t.locate(path); at.Attribute != nil && !at.inside {
		return at.Nested
	}
	return nil
}

var effects = [...]Effect{pack.UnknownEffect: Unknown, pack.Updates: Never, pack.Depends: Sometimes, pack.Replaces: Always}

func (t *packedType) Replaces(path string) Effect {
	table, at := t.Type.Replaces(path), t.locate(path)
	if at.Attribute == nil || at.Effect == pack.UnknownEffect || t.users.StatesEffect(path) || table == Always && t.facts.AlwaysBefore(path) != "" {
		return table
	}
	switch own := effects[at.Effect]; {
	case table == Unknown:
		return own
	case table == Sometimes && !t.facts.ListsEffect(path) && !at.inside:
		return own // The table speaks only of a block around the argument, or of an argument inside it.
	case table == Always && own == Sometimes && !at.Flags.Has(pack.AllConditions):
		return table // The generator could not read all the code, which is no sign that the releases differ.
	case t.tableIsStale && !at.Flags.Has(pack.EffectInferred) && (table != Sometimes || own != Never):
		return own // A table's "sometimes" stays, since it may stand for code that the generator could not read.
	}
	return table
}

// compared returns the attribute at a path, if the pack is to say how its values compare. That takes a pack of the right
// major release, and an attribute that was read from the provider's code: a schema shows no defaults and no normalisation.
// A type's own table entry is taken as complete at the top level.
func (t *packedType) compared(path string) (located, bool) {
	at := t.locate(path)
	switch {
	case at.Attribute == nil || at.Effect == pack.UnknownEffect || t.fit == OtherMajor || t.users.Mentions(path):
		return at, false
	case t.tableIsStale && !at.Flags.Has(pack.EffectInferred), !t.inTable():
		return at, true
	}
	return at, strings.Contains(path, ".") && !at.inside && !t.facts.Mentions(path)
}

// inTable reports whether the type has an entry of its own in the built-in tables.
func (t *packedType) inTable() bool { return t.facts.InBuiltinTable() }

func (t *packedType) Cleared(path string) bool {
	at, ok := t.compared(path)
	if !ok || !t.inTable() && t.facts.Mentions(path) {
		return t.Type.Cleared(path)
	}
	// The parts of an object are cleared one by one, and the provider may fill in some of them.
	isObject := at.Kind == pack.Object || at.Kind == pack.UnknownKind || at.Kind == pack.Map && at.Nested != nil
	return at.Flags&(pack.Optional|pack.Required) != 0 && !isObject && !t.Opaque(path) &&
		at.Flags&(pack.Computed|pack.HasDefault|pack.Normalized|pack.WriteOnly) == 0
}

func (t *packedType) KeepsOldValue(path string) bool {
	at := t.locate(path)
	if at.Attribute == nil || at.inside || at.inSet || at.Effect == pack.UnknownEffect || t.fit == OtherMajor || t.users.Mentions(path) {
		return false
	}
	_, hasDefault := t.Type.Default(path)
	// Code that the generator could not read may act on the argument being null.
	isUnderstood := at.Effect != pack.Depends || at.Flags.Has(pack.AllConditions)
	return at.Flags&(pack.Optional|pack.Computed|pack.HasDefault) == pack.Optional|pack.Computed && isUnderstood &&
		!hasDefault && !t.Type.Cleared(path) && !slices.Contains(t.Provider().Scope, path)
}

func (t *packedType) FillsIn(path string) bool { return !t.inTable() && t.KeepsOldValue(path) }

func (t *packedType) Default(path string) (json.RawMessage, bool) {
	if at, ok := t.compared(path); ok && !at.inside && (at.Default != nil || t.inTable() && !at.Flags.Has(pack.HasDefault)) {
		return at.Default, at.Default != nil
	}
	return t.Type.Default(path)
}

func (t *packedType) Defaults() map[string]json.RawMessage { return t.defaults }

func (t *packedType) Ordered(path string) bool {
	if at, ok := t.compared(path); ok && !at.inside {
		return at.Kind == pack.List && !at.Flags.Has(pack.Normalized)
	}
	return t.Type.Ordered(path)
}

func (t *packedType) IsSet(path string) bool {
	at := t.locate(path)
	return at.Attribute != nil && !at.inside && at.Kind == pack.Set && !t.Ordered(path)
}

func (t *packedType) Lenient(path string) bool {
	at := t.locate(path)
	if at.Attribute == nil || !at.Flags.Has(pack.Normalized) || t.Normalizes(path) || t.users.Mentions(path) {
		return false
	}
	return !t.inTable()
}

func (t *packedType) Settable(path string) bool {
	at := t.locate(path)
	return t.Type.Settable(path) && (at.Attribute == nil || t.Listed() || at.Settable())
}

func (t *packedType) WriteOnly(name string) bool {
	attribute := t.entry.Block.Attribute(name)
	return t.Type.WriteOnly(name) || attribute != nil && attribute.Flags.Has(pack.WriteOnly)
}

// likelyUnique returns the pack's unique name, unless the facts speak for the type.
func (t *packedType) likelyUnique() *pack.Unique {
	if _, known := t.Unique(); known || t.Listed() {
		return nil
	}
	return t.entry.Unique
}

func (t *packedType) NamePaths() []string { return t.namePaths }

func (t *packedType) GuessNameScope(namePath string, arguments []string) []string {
	if unique := t.likelyUnique(); unique != nil && unique.Name == namePath {
		return unique.Scope
	}
	return t.Type.GuessNameScope(namePath, arguments)
}

func (t *packedType) LikelyLink(path string) (Link, bool) {
	at := t.locate(path)
	if at.Attribute == nil || at.inside || at.Link == nil || t.Listed() || t.facts.Mentions(path) {
		return Link{}, false
	}
	link := Link{Path: path, MustExist: true}
	for _, target := range at.Link.To {
		name, attribute, _ := strings.Cut(target, ".")
		link.To = append(link.To, Ref{Type: t.Related(name).Kind(), Path: attribute})
	}
	return link, true
}

// HoldsData adds the pack's types to the guessed ones. A pack never says that a type holds no data.
func (t *packedType) HoldsData() bool {
	_, known := t.facts.HoldsData()
	return t.Type.HoldsData() || !known && t.entry.HoldsData != pack.NoEvidence
}
