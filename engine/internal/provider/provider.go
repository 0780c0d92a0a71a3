// Package provider answers questions about resource types without running their providers.
//
// A [Resolver] gives each resource a [Type], chosen by its provider's source address and version. There are four
// implementations, and each falls back on the next for what it does not know:
//
//   - the built-in provider's types, which are modelled exactly (builtin.go);
//   - types that the fact tables or a user's facts files describe (table.go, package facts);
//   - types that a generated pack, or a schema from the user, describes (packed.go, packages pack and schemafile);
//   - any other type, for which the answers are guessed from names (guessed.go, package heuristic).
//
// No other package draws a conclusion from the name of an attribute or a type. It asks the Type.
//
// An argument is a top-level name, such as "version". A path is dotted and has no indexes, such as
// "version.instance_template". Slices and maps that a Type returns are shared, and must not be changed.
package provider

import (
	"encoding/json"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider/heuristic"
)

// Type is what is known about one resource or data source type.
type Type interface {
	Description
	Contents
	Changes
	Planning
	Identities
	Links
	Lookups
}

// Description says which type it is, and how well it is known.
type Description interface {
	// Name is the type as it is written: "aws_alb".
	Name() string
	// Kind is the main name of a type that has several: "aws_lb" for "aws_alb". Links, prerequisites and lookups name kinds.
	Kind() string
	// Family is the kind without its API version. "kubernetes_secret" and "kubernetes_secret_v1" are one family.
	Family() string
	// Noun is the type's name without its provider and version, for use in generated code: "config_map".
	Noun() string
	// ValueName suggests a name for an output or a variable that holds the attribute at path: "resource_group_name".
	ValueName(path string) string
	// ProviderName is the part of the type's name that stands for its provider: "google", for google-beta too.
	ProviderName() string
	// Provider returns the facts about the provider's own settings. They are zero when there are none.
	Provider() Settings
	// Listed reports whether the facts have an entry for this very type. What such an entry leaves out is
	// taken as absent, so fewer answers are guessed.
	Listed() bool
	// StandsIn reports whether people use the type in place of a real resource, as they do terraform_data.
	// It has no API, but hazards between two such objects are still reported.
	StandsIn() bool
	// HoldsData reports whether destroying an object loses data that a new one would not have, as with a database or a key.
	HoldsData() bool
}

// Contents says which arguments and attributes a type has.
type Contents interface {
	// Pack returns the pack that was chosen for the type's provider, whether or not it has this type. It may be nil.
	Pack() *Choice
	// Block returns the contents of the nested block at path, or for "" of the type itself. It is nil when they are not known.
	Block(path string) *Block
	// Conceal marks as sensitive those of an object's top-level attributes that are, or hold, one that the provider marks.
	Conceal(object *value.Value) *value.Value
	// MayConceal reports whether Conceal may mark an attribute, or for "" any attribute.
	MayConceal(attribute string) bool
}

// Changes says what it does to an object when an argument is edited.
type Changes interface {
	// Replaces says whether a change at path replaces the object. For a block, it is the effect of adding or removing one.
	Replaces(path string) Effect
	// ReplacesIn settles an effect of Sometimes for one edit. It stays Sometimes where the conditions or the values are not known.
	ReplacesIn(path string, edit Edit) Effect
	// LikelyReplaces guesses that an argument cannot be changed in place, as a parent, a name or an image seldom can.
	LikelyReplaces(argument string) bool
	// LikelyUpdates guesses that an argument can be changed in place, as tags, descriptions and policies can.
	LikelyUpdates(argument string) bool
	// Settable reports whether path may be an argument, and is not an attribute that only the provider sets.
	Settable(path string) bool
	// WriteOnly reports whether the argument of this name is never stored, and so never causes a change.
	WriteOnly(name string) bool
	// Cleared reports whether leaving path out of the configuration empties it.
	Cleared(path string) bool
	// KeepsOldValue reports whether path stays as it is when the configuration no longer sets it.
	KeepsOldValue(path string) bool
	// FillsIn reports whether the provider chooses a value when path is not set, which may be the very one that is set later.
	FillsIn(path string) bool
	// IsSet reports whether path is known to be a set, in which a new order is no change.
	IsSet(path string) bool
	// Lenient reports whether the provider takes some different values at path as equal, and Normalize does not know which.
	Lenient(path string) bool
	// Ordered reports whether path is a list in which a new order is a change.
	Ordered(path string) bool
	// Opaque reports whether state may hold something other than what was configured at path, such as a hash.
	Opaque(path string) bool
	// Normalizes reports whether the provider takes several spellings at path as equal.
	Normalizes(path string) bool
	// Normalize returns a form of s that is the same for all such spellings. It is for comparing, and not for display.
	Normalize(path, s string) string
	// Default returns the JSON value that an argument has when it is not set.
	Default(argument string) (json.RawMessage, bool)
	// Defaults returns every default, by argument.
	Defaults() map[string]json.RawMessage
}

// Planning says which of an object's attributes are known during a plan.
type Planning interface {
	value.Schema
	// Model returns the exact behaviour of a built-in resource type. It is nil for any other type.
	Model() Model
	// Planned lists the computed attributes that the provider fills in while it plans a new object.
	Planned() []string
	// Volatile lists the computed attributes that any update in place makes unknown.
	Volatile() []string
	// ComputedFrom lists the attributes whose stored values are out of date once an argument changes.
	ComputedFrom(argument string) []string
	// PlanNeedsAPI reports whether the provider must reach its API even to plan a new object.
	PlanNeedsAPI() bool
}

// Identities says what tells one object from another. heuristic/identity.go compares the several senses of "identity".
type Identities interface {
	// IDAttribute is the attribute that holds the id under which state records an object.
	IDAttribute() string
	// CommonIDs lists the string attributes that the provider assigns, and that other objects commonly refer to.
	CommonIDs() []string
	// AssignedIDs lists every attribute in which a provider may keep an identifier that it assigned.
	AssignedIDs() []string
	// Distinctive reports whether an id is too unusual to equal another value by chance.
	Distinctive(id string) bool
	// Identifies reports whether an attribute stands for its object, as an id or a name does and a port does not.
	Identifies(attribute string) bool
	// IdentifiesIfAssigned reports whether an attribute stands for its object when the provider chose its value, as an email or a slug does.
	IdentifiesIfAssigned(attribute string) bool
	// IsName reports whether an attribute is the object's own name.
	IsName(attribute string) bool
	// BorrowsName reports whether the attribute that tells objects of this type apart is really the name of something else,
	// as a grant's member is. Another object with the same value then names that thing, and not this object.
	BorrowsName(attribute string) bool
	// NamePaths lists the arguments that may hold an object's name, the likeliest first.
	NamePaths() []string
	// Handles lists further arguments by which other objects may know this one, such as "slug".
	Handles() []string
	// KnownBy is the wider guess that others may know an object by the value of one of its arguments, such as an alias or a path.
	KnownBy(argument string) bool
	// NameTag is the path of the tag that labels an object which has no name: "tags.Name".
	NameTag() string

	// Unique returns the name that two objects cannot share, if the facts give one.
	Unique() (Unique, bool)
	// Coexists reports whether two objects that set no unique name are known to be able to exist at once.
	Coexists() bool
	// SpellsOwnName reports whether an argument is called the name of this very type, as "store_name" is for acme_store.
	SpellsOwnName(argument string) bool
	// Exclusives lists the other values that only one object may have at a time.
	Exclusives() []Exclusive
	// GuessNameScope picks, from an object's arguments, those within which the name at namePath is likely to be unique.
	GuessNameScope(namePath string, arguments []string) []string
	// Identity lists the arguments that, by the facts, together say which real object an instance manages. The name is first.
	Identity() []string
	// Spans reports whether objects are the same whatever a setting of the provider says, as a role is in every region.
	Spans(setting string) bool

	// IsCredential guesses that an object is a key, password or certificate. A new one under another address is then a rotation.
	IsCredential() bool
	// LikelyExclusive guesses that two objects cannot have the same value of an argument at once, as with a subnet's range.
	LikelyExclusive(argument string) bool
	// Renamable reports whether a name that is set by this argument is only a label, so that another would do.
	Renamable(argument string) bool
	// ImportID returns the id that imports an object, given its name and the values of its Unique.Scope.
	// storedID, which may be "", only confirms the form of the id.
	ImportID(name string, scope []string, storedID string) (string, bool)
	// NameInID returns the object's name, if id is a value of this attribute that ends in it, as an ARN does.
	NameInID(attribute, id string) (string, bool)
	// PlacesInID returns what an id says about where its object is, by setting: "region", "project" and so on.
	// ownedByVendor reports that the object belongs to the cloud's vendor, and so to no configuration.
	PlacesInID(id string) (places map[string]string, ownedByVendor bool)
	// ParentIDArguments lists the arguments that may hold the id of the object that this one is a part of:
	// "project_id" for acme_project_settings. Such a part often has that same id.
	ParentIDArguments() []string
}

// Links says which other objects an object points at, or cannot do without.
type Links interface {
	// Link returns what the facts say about the argument at exactly path.
	Link(path string) (Link, bool)
	// LikelyLink returns what a pack infers that the argument at path holds, where the facts have no Link. It is only a guess.
	LikelyLink(path string) (Link, bool)
	// Relations lists the objects that play one role for this one although nothing refers to them, sorted by name.
	Relations(role Role) []Relation
	// Serials lists the parents that take one write at a time, at the provider releases that the configuration allows.
	Serials() []Serial
	// Related returns the type of a kind that a link, prerequisite or lookup of this type names.
	Related(kind string) Type
	// ForceDeleteArguments lists the boolean arguments that are likely to let an object be deleted while it is in use.
	ForceDeleteArguments() []string

	// Descriptive reports whether the argument of this name only describes an object, as tags do, and links it to nothing.
	Descriptive(name string) bool
	// FreeText reports whether the text at path may mention an object without using it, as a policy or a script may.
	FreeText(path string) bool
	// HoldsCondition guesses that path is a condition, or a value in one, which an API checks against the objects that it names.
	HoldsCondition(path string) bool
	// NamesParent reports whether an argument says what the object is inside, as "project" and "cluster_id" do.
	NamesParent(argument string) bool
	// NamesPlace is the wider guess that an argument says where the object lives: a parent, or a host, backend or group.
	NamesPlace(argument string) bool
	// NamedLikeParent reports whether an argument may name the object's parent by its id or name, as "server_name" does.
	NamedLikeParent(argument string) bool
	// HoldsOtherID reports whether path is named as if it held the id of an object of another type.
	HoldsOtherID(path string) bool
	// SuggestedBy reports whether another object's argument is named after this type, as "store_id" is after acme_store.
	SuggestedBy(path string) bool
	// HintedBy is the wider guess, for a value that equals an object's name: "repo_url" hints at acme_git_repository.
	HintedBy(path string) bool
	// KeyWord is the word of the type's name that says what it is, which an argument or a part of an id must have to hint at it.
	KeyWord() string
	// LastWord is the last word of the type's name, in the singular.
	LastWord() string
	// MaySuggest is a quick test of one of this type's paths against many types, given by their LastWord.
	// When it is false, none of them is SuggestedBy the path.
	MaySuggest(path string, lastWords map[string]bool) bool
	// TooVague reports whether the name of the argument at path is too weak a sign that it points at the target type.
	TooVague(path, targetType string) bool

	// Joins guesses that an object only joins others, as a membership does.
	Joins() bool
	// IsPartOf reports whether the type's name adds words to that of another, as acme_member_role does to acme_member.
	IsPartOf(otherType string) bool
	// HandsOutAddresses guesses that others take their addresses from this object's range, as from a subnet's.
	HandsOutAddresses() bool
	// TakesAddress guesses that the address or range at path must lie in the range of such an object.
	TakesAddress(path string) bool

	// ResourceFor returns the resource type that could take an argument's place, as aws_s3_bucket_policy can that of
	// a bucket's policy. It is known to exist only if it is Listed.
	ResourceFor(argument string) Type
	// OftenSeparate reports whether providers often offer such a resource type for an argument of this name.
	OftenSeparate(argument string) bool
}

// Lookups says how a data source finds what it reads.
type Lookups interface {
	// Lookup returns how the data source finds a managed object. known is false for a guess, whose By may be empty.
	Lookup() (lookup Lookup, known bool)
	// Plural reports whether the data source's name says that it returns a list, which may be empty.
	Plural() bool
	// Filters returns the data source's filter blocks as if they were arguments, or nil if they cannot be read so.
	Filters(args *value.Value) *value.Value
	// InlineArguments returns the arguments in which a parent of some type would list objects of this one, if this is a part of it.
	InlineArguments(parentType string) []string
	// PluralName is the name that a resource type for all such objects of a parent would have.
	PluralName() string
	// Locates reports whether an attribute, such as a URL, says where an object is, so that a copy of it may be a link.
	Locates(attribute string) bool
	// MaySupersede reports whether the type's name suggests that it manages the same real objects as another type.
	MaySupersede(otherType string) bool
	// BuildsDocument reports whether a data source only writes its arguments out as a text, such as a policy.
	BuildsDocument() bool
	// FileArguments lists the arguments that make a data source read local files, as those of archive_file do.
	FileArguments() []heuristic.FileArgument
	// LocalState returns the state file that a terraform_remote_state with these arguments reads, if it is a local one.
	LocalState(args *value.Value) (LocalState, bool)
}
