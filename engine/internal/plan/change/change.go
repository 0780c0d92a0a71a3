// Package change evaluates a configuration and decides what an apply does to each object.
//
// It visits the reference graph in order, and evaluates each node for every instance of its module.
package change

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/input/planfile"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Input is everything that decides a plan.
type Input struct {
	Config *config.Tree
	// Files holds the configuration. Fallback, for a previous one, holds the current files, for a state that it reads.
	Files, Fallback *source.Tree
	Variables       map[string]vars.Given
	// Data holds attribute values by the address of a data source or an existing object.
	Data      map[string]*value.Value
	Workspace string
	Prior     *Prior
	// ImportedPlan is a plan that Terraform or OpenTofu made, or nil. Its actions replace our own.
	ImportedPlan *planfile.Plan
	Mode
	Dialect dialect.Dialect
	Facts   *facts.Set
	// Providers gives each resource its provider.Type.
	Providers *provider.Resolver
	Budget    *limit.Budget
}

// Mode holds the real tools' planning options.
type Mode struct {
	Destroy, SkipRefresh, RefreshOnly bool
	Targets, Replace                  []addr.Target
}

// Plan is what an apply would do.
type Plan struct {
	Input
	Graph *refgraph.Graph
	// Changes include no-ops, and are sorted by address, a current object before its deposed ones.
	Changes []*Change
	// PlanTimeReads are the data sources that are read during the plan. Their Action is NoOp.
	PlanTimeReads []*Change
	// Settings holds the arguments of each provider configuration that has a block.
	Settings map[*refgraph.Node]*value.Value
	// Unexpanded are the blocks whose count or for_each is known only after apply.
	Unexpanded  []Unexpanded
	Assumptions []*Assumption
	Diagnostics hcl.Diagnostics

	// objects are the prior objects at their new addresses, and current the changes of those that are not deposed.
	objects []*Object
	current map[addr.Instance]*Change
	frames  map[addr.ModuleInstance]*frame
	// unknownKeys holds each count and for_each that is not known.
	unknownKeys map[siblings]*value.Value
}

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
	// Value is what a reference to the instance reads. Its parts have the instance as their origin.
	Value *value.Value
	// Differences are the arguments that change in an existing object.
	Differences []diff.Difference
	Causes      []Cause
	// Deps is the object's dependency list after plan's edits, or the configured one when it has no object.
	Deps *refgraph.Deps
	// CreateFirst is the object's create_before_destroy flag after plan's edits.
	// FlaggedBy is the resource whose setting gives it: itself, or a dependent. It is nil when the flag is state's.
	CreateFirst bool
	FlaggedBy   *refgraph.Node
	// WaitsOn is a pending change that defers a read.
	WaitsOn   *Change
	Importing bool
	// NotApplied says that -target leaves the change out of the apply. See Plan.WithLeftOut.
	NotApplied bool

	// protected is the place of a prevent_destroy that holds.
	protected *hcl.Range
}

// Cause is one reason for a change. See wire.Cause.
type Cause struct {
	Kind, Text string
	// Difference is set when an argument is the cause.
	Difference *diff.Difference
	Range      hcl.Range
	From       []addr.Instance
	Edits      []diag.Note
}

// Unexpanded is a count or for_each that stops the real plan.
type Unexpanded struct {
	// Address is the resource or module call, in one instance of its module.
	Address  string
	Node     *refgraph.Node
	Argument string
	Range    hcl.Range
	// Value is the argument's value. Its sources say what it waits for.
	Value *value.Value
}

// Current returns the change of the current object at an address, or its lookup, or nil.
func (p *Plan) Current(address addr.Instance) *Change { return p.current[address] }

// Name is the object's address, with its deposed key if it has one.
func (c *Change) Name() string {
	if c.Deposed != "" {
		return c.Addr.String() + " (deposed " + c.Deposed + ")"
	}
	return c.Addr.String()
}

// Replaces reports whether the change destroys an object and creates another.
func (c *Change) Replaces() bool {
	return c.Action == wire.Replace || c.Action == wire.ReplaceCreateFirst
}

// Creates reports whether the change makes a new object.
func (c *Change) Creates() bool { return c.Action == wire.Create || c.Replaces() }

// Destroys reports whether the change destroys an object.
func (c *Change) Destroys() bool { return c.Action == wire.Delete || c.Replaces() }

// HasApplyNode reports whether the apply graph has a node for the change. A no-op has one only to check its conditions.
func (c *Change) HasApplyNode() bool {
	r := c.Node.Resource
	return c.Action != wire.NoOp || c.Deposed == "" && r != nil && len(r.Preconditions)+len(r.Postconditions) > 0
}

// MayReplace reports whether an update changes an argument that might not change in place.
func (c *Change) MayReplace() bool {
	for _, d := range c.Differences {
		if c.Action == wire.Update && d.Effect != facts.Never {
			return true
		}
	}
	return false
}
