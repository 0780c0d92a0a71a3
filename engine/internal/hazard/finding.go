package hazard

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// The ids of the rules. Each comment says which fields of a Match the rule sets.
const (
	// DestroyBeforeUnlink: Subject is updated, and its old Path held the Attribute of Target, which is deleted. Link may be set.
	// Subject has no step when -target leaves it out, or when it does not change and so never lets go.
	DestroyBeforeUnlink = "destroy-before-unlink"
	// ReplaceWhileLinked: Subject stays, and its Path holds the Attribute of Target, which is replaced destroy-first.
	// Link may be set. KeepsName says that creating Target first would collide. Via is the change that sets off the replacement, if another does.
	ReplaceWhileLinked = "replace-while-linked"
	// NameCollision: Subject is replaced create-first, and Path is its unique name. Node is the resource whose
	// create_before_destroy gives the flag, if that is known. There is no Target.
	NameCollision = "name-collision"
	// HiddenDependency: the Path of Subject equals the Attribute of Target, which is created, and nothing orders them. Link may be set.
	HiddenDependency = "hidden-dependency"
	// MissingPrerequisite: Subject needs Target, as Need says. Path is the argument of Subject that ties them,
	// and Via is the object that it holds, if that is in the plan. Both are written, or else both are deleted.
	MissingPrerequisite = "missing-prerequisite"
	// PrematureRead: Subject is a lookup that is read during the plan. Its Path equals the Attribute of Target, which is created.
	PrematureRead = "premature-read"
	// DeferredRead: the Path of Subject, an existing object, reads the Attribute of Target, a lookup that waits for the change Via.
	// Edge is the depends_on that makes it wait: its After is the lookup, or the Expand node of a module around it. Edge may be nil.
	DeferredRead = "deferred-read"
	// RenameWithoutMove: Subject is created and Target is deleted. They are one object, which Path names.
	// Path is empty when the type has no name, and all their arguments are equal. Via is a renamed object that Subject belongs to, or nil.
	RenameWithoutMove = "rename-without-move"
	// IndexShift: Subject gets, in Path, the name that Target has now. They differ only in an index of the resource or of a module.
	IndexShift = "index-shift"
	// ProviderDependsOnResource: the setting Path of the provider Node waits for Target, which is created or replaced.
	// Via is the deferred lookup in between, if there is one. Subject is an object of the provider.
	ProviderDependsOnResource = "provider-depends-on-resource"
	// UnknownExpansion: Block cannot be expanded until the Attribute of Target is known. Node is the block. There is no Subject,
	// and no Target when the value comes from a function such as timestamp.
	UnknownExpansion = "unknown-expansion"
	// Cycle: there is one Match, with Cycle, and with Loop when the loop is among references. It has no Subject or Target.
	Cycle = "cycle"
	// MissingStateDependency: both are destroyed, in no order, and the stored Path of Subject holds the Attribute of Target. Link may be set.
	MissingStateDependency = "missing-state-dependency"
	// UnorderedRefresh: both have left the configuration, and the stored dependencies of Subject list the resource of Target.
	// Subject and Target each stand for all the instances of their resource.
	UnorderedRefresh = "unordered-refresh"
	// EmptyResourceGap: Subject should wait for Target, but the order runs through Node, a resource with no steps.
	// Subject and Target each stand for all the instances of their resource.
	EmptyResourceGap = "empty-resource-gap"
	// LostModuleDependency: as EmptyResourceGap, but Node is the Expand node of a module with no steps. Node may be nil.
	LostModuleDependency = "lost-module-dependency"
)

// Finding is one mistake.
//
// Its ID is made of the rule and the blocks at fault, with no instance keys and no source positions,
// so an edit elsewhere leaves it as it is. Its Fixes are empty.
type Finding struct {
	wire.Finding
	// Matches are the instances of the mistake. There is at least one, and the certain ones come first.
	// They all have the same Subject and Target blocks, or the same Node for a rule that sets one. All unordered refreshes are one finding.
	// Where many objects each hold many, every object is in a match, but not every pair.
	Matches []*Match
}

// Match is one instance of a mistake. The comment on each rule's id says what the fields mean there.
type Match struct {
	// Subject is the object that holds, needs or reads Target. Via is a third object that takes part.
	Subject, Target, Via *change.Change
	// Path is an argument of Subject, and Attribute one of Target. Both are dotted and have no indexes.
	Path, Attribute string
	// Range is where the current configuration sets Path, or else the block's header. It is zero when the block is gone.
	Range hcl.Range
	// Certain says that the facts, and not only the general signal, say that it fails.
	Certain bool
	// KeepsName says that the new object of a replacement has the unique name of the old one.
	KeepsName bool
	// IfReplaced says that the object is planned as an update, for want of facts, and the hazard holds only if it is replaced.
	IfReplaced bool

	Link *facts.Link
	Need *facts.Need
	Node *refgraph.Node
	Edge *refgraph.Edge

	Block *change.Unexpanded
	Cycle *wire.Cycle
	// Loop goes once round a loop of references.
	Loop []*refgraph.Edge
	// Holders are the objects that stay, and hold the Subject of a name collision.
	Holders []*change.Change

	// others and names are further objects and blocks that the finding names.
	others []*change.Change
	names  []string
	// harmless says that nothing is expected to fail in this apply.
	harmless bool
}
