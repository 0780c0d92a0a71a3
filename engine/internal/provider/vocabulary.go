package provider

import "github.com/plangraph/plangraph/engine/internal/provider/facts"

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
	// Prerequisite is an object that must exist first, although nothing refers to it.
	Prerequisite = facts.Prerequisite
	// Lookup says how a data source finds a managed object.
	Lookup = facts.Lookup
)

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
