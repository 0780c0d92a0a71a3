package change

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// Change is the planned action for one object.
type Change struct {
	Addr    addr.Instance
	Deposed string
	Action  wire.Action
	// Node is the resource. It has no block when its Kind is Orphan.
	Node *refgraph.Node
	// Prior is the existing object, or nil.
	Prior *Object
	// Args is an object of the configured arguments, after ignore_changes. It is nil when the instance is not configured.
	Args *value.Value
	// Value is what a reference to the instance reads. Its attributes have the instance as their origin.
	Value *value.Value
	// Differences are the arguments that change in an existing object.
	Differences []diff.Difference
	Causes      []Cause
	// Deps is the dependency list that the plan leaves on the existing object. For a new object it is the configured list.
	Deps *refgraph.Deps
	// CreateFirst is the create_before_destroy flag that the plan leaves on the object.
	CreateFirst bool
	// FlaggedBy is the resource that sets create_before_destroy: this one, or one that depends on it.
	// It is nil when the flag is off or comes from state.
	FlaggedBy *refgraph.Node
	// WaitsOn is set for a data source. It is a change that defers the read until the apply.
	WaitsOn   *Change
	Importing bool
	// ForgetsOld marks a Create that replaces Prior without destroying it: that object is first taken out of state.
	ForgetsOld bool
	// UnknownAction marks an Update that stands for an action in an imported plan that plangraph does not know.
	UnknownAction bool
	// ProviderKey is the instance of a provider with for_each that a configured instance uses. It is AnyKey if that is not known.
	ProviderKey addr.Key
	// PreventDestroy is the place of prevent_destroy = true, when the change destroys an object that has it.
	PreventDestroy *hcl.Range
	// Presence says when the configuration has the instance.
	Presence Presence
	// When is the condition under which the change happens. It is nil if it always does: see IsCertain.
	// DecidedBy lists the inputs that When depends on. Possible is as in wire.Change.
	When      *value.Value
	DecidedBy []wire.Input
	Possible  bool
	// Alternatives are the other changes that may happen at this address, for other values of what is not known offline.
	// They are less destructive than this one. A result lists them, but they are not in Plan.Changes, and are not ordered.
	Alternatives []*Change
	// NotApplied says that -target or -exclude leaves the change out of the apply. See Plan.WithLeftOut.
	NotApplied bool
}

// Cause is one reason for a change. See wire.Cause.
type Cause struct {
	Kind, Text string
	// Difference is set when an argument is the cause.
	Difference *diff.Difference
	Range      hcl.Range
	// From lists the instances whose changes lead to this one.
	From []addr.Instance
	// Edits lists the variables, locals and outputs through which an edit reaches the argument, nearest first.
	Edits []diag.Note
}

// ObjectKey tells a current object and its deposed objects apart.
type ObjectKey struct {
	Addr    addr.Instance
	Deposed string
}

// Compare orders keys by address, with a current object before its deposed ones.
func (k ObjectKey) Compare(other ObjectKey) int {
	return cmp.Or(k.Addr.Compare(other.Addr), strings.Compare(k.Deposed, other.Deposed))
}

// Key identifies the object that the change is for.
func (c *Change) Key() ObjectKey { return ObjectKey{c.Addr, c.Deposed} }

// Name is the object's address, with its deposed key if it has one.
func (c *Change) Name() string { return c.Addr.String() + addr.DeposedSuffix(c.Deposed) }

// Replaces reports whether the change destroys an object and creates another.
func (c *Change) Replaces() bool {
	return c.Action == wire.Replace || c.Action == wire.ReplaceCreateFirst
}

// Creates reports whether the change makes a new object.
func (c *Change) Creates() bool { return c.Action == wire.Create || c.Replaces() }

// Modifies reports whether the change updates or replaces an object, which is what replace_triggered_by looks for.
func (c *Change) Modifies() bool { return c.Action == wire.Update || c.Replaces() }

// Destroys reports whether the change destroys an object.
func (c *Change) Destroys() bool { return c.Action == wire.Delete || c.Replaces() }

// HasApplyNode reports whether the apply graph has a node for the change. A no-op has one only if it has conditions to check.
func (c *Change) HasApplyNode() bool {
	r := c.Node.Resource
	return c.Action != wire.NoOp || c.Deposed == "" && r != nil && len(r.Preconditions)+len(r.Postconditions) > 0
}

// MayReplace reports whether an update changes an argument that might force replacement.
func (c *Change) MayReplace() bool {
	for _, d := range c.Differences {
		if c.Action == wire.Update && d.Effect != provider.Never {
			return true
		}
	}
	return c.UnknownAction
}
