package provider

import (
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// A Type answers in the terms of the facts format. Package facts documents their fields.
type (
	// Effect says whether changing an argument replaces the object.
	Effect = facts.Effect
	// Settings holds the facts about a provider's own settings.
	Settings = facts.Provider
	// Unique describes a name that two objects of a type cannot have at once.
	Unique = facts.Unique
	// Ref is an argument or attribute of a kind of object.
	Ref = facts.Ref
	// Link is an argument that holds the identity of another object.
	Link = facts.Link
	// OnDelete says what happens when an object is deleted while a link still holds it.
	OnDelete = facts.OnDelete
	// Relation ties an object to another that it has no reason to refer to, such as a prerequisite.
	Relation = facts.Relation
	// Role says what the other object of a Relation is to this one.
	Role = facts.Role
	// Exclusive is a value that only one object may have at a time.
	Exclusive = facts.Exclusive
	// Serial is a parent that takes one write at a time.
	Serial = facts.Serial
	// Condition says which values some arguments must have for a fact to apply.
	Condition = facts.Condition
	// Pattern is a regular expression in a fact.
	Pattern = facts.Pattern
	// Evidence says how a fact is known.
	Evidence = facts.Evidence
	// Lookup says how a data source finds a managed object.
	Lookup = facts.Lookup
)

// A Type describes its contents in the terms of the pack format. Package pack documents their fields.
type (
	// Block is the contents of a resource or of a nested block.
	Block = pack.Block
	// Attribute is an argument, a computed attribute or a nested block.
	Attribute = pack.Attribute
)

// Some of the flags of an Attribute.
const (
	Required  = pack.Required
	Sensitive = pack.Sensitive
	IsBlock   = pack.IsBlock
)

// KindName returns the name of an attribute's outermost type, or "" when that is not known.
func KindName(attribute *Attribute) string {
	return [...]string{
		pack.String: "string", pack.Number: "number", pack.Bool: "bool", pack.List: "list", pack.Set: "set", pack.Map: "map", pack.Object: "object",
	}[attribute.Kind]
}

// The values of Effect.
const (
	Unknown   = facts.Unknown
	Never     = facts.Never
	Sometimes = facts.Sometimes
	Always    = facts.Always
)

// The values of OnDelete.
const (
	Refused  = facts.Refused
	Cascades = facts.Cascades
	Allowed  = facts.Allowed
)

// The values of Role.
const (
	Needs       = facts.Needs
	NeedsToPlan = facts.NeedsToPlan
	ListedBy    = facts.ListedBy
	GuardedBy   = facts.GuardedBy
	WaitsFor    = facts.WaitsFor
)

// The values of Relation.Tie.
const (
	TieRange    = facts.TieRange
	TiePath     = facts.TiePath
	TieAccount  = facts.TieAccount
	TieAwaited  = facts.TieAwaited
	TieAnywhere = facts.TieAnywhere
)
