// Package change holds the data that planning takes and gives: the Input, the Prior objects, and the Plan with its Changes.
//
// It decides nothing. Package offline plans a configuration, package imported adopts a plan that Terraform or OpenTofu
// made, and package replay works out what exists after an apply. Each of them fills in a Draft while package walk
// evaluates the configuration. Later stages only read the finished Plan.
package change

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/input/planfile"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Input is everything that decides a plan.
type Input struct {
	Config *config.Tree
	// Files holds the configuration's files. Fallback is set for a previous configuration, and holds the current files:
	// a terraform_remote_state looks there for a state file that Files lacks.
	Files, Fallback *source.Tree
	Variables       map[string]vars.Given
	// Data holds the attribute values of a --data file, by the address of a data source or an existing object.
	Data      map[string]*value.Value
	Workspace string
	// Roots gives the outputs of the other roots in the repository. It is nil for a root that is planned alone.
	Roots OtherRoots
	// AnyWorkspace makes terraform.workspace not known offline, so that the plan speaks of every workspace.
	AnyWorkspace bool
	Prior        *Prior
	// ImportedPlan is a plan that Terraform or OpenTofu made, or nil. Its actions replace our own.
	ImportedPlan *planfile.Plan
	Mode
	Dialect dialect.Dialect
	// Providers gives each resource its provider.Type.
	Providers *provider.Resolver
	Budget    *limit.Budget
	// Programs keeps compiled expressions for later plans. It may be nil, and decides nothing.
	Programs *eval.Programs
	// Validated keeps which modules passed validation, for later plans. It too may be nil, and decides nothing.
	Validated *Validated
}

// Plan is what an apply would do.
type Plan struct {
	Input
	Graph *refgraph.Graph
	// Changes include no-ops. They are sorted by address, with a current object before its deposed ones.
	Changes []*Change
	// PlanTimeReads are the data sources that are read during the plan. Their Action is NoOp.
	PlanTimeReads []*Change
	// Settings holds the arguments of each provider configuration that has a block.
	Settings map[*refgraph.Node]*value.Value
	// Modules holds each module instance that the configuration makes.
	Modules map[addr.ModuleInstance]*ModuleInstance
	// UnknownKeys holds the value of each count, for_each and enabled that is not known, whether offline or until apply.
	UnknownKeys map[Repeated]*value.Value
	// KeysFromState holds such a value for each block whose instances are taken to be those in state.
	KeysFromState map[*refgraph.Node]*value.Value
	// Repetitions holds every count, for_each and enabled, known or not.
	Repetitions map[Repeated]Unexpanded
	// LostProvider holds the objects that are to be destroyed, and whose provider instance is no longer in the configuration.
	LostProvider map[*Object]bool
	// Unexpanded are the blocks whose count or for_each is known only after apply.
	Unexpanded []Unexpanded
	// MayBeUnexpanded are those for which that is so only for some of the values that are not known offline.
	MayBeUnexpanded []Unexpanded
	// PreviousModules holds the module instances of the previous configuration, by the address that this plan's moves give each.
	PreviousModules map[addr.ModuleInstance]*ModuleInstance
	// DefaultWorkspaceAt is the first reference that was given "default" because no workspace is named, or nil.
	DefaultWorkspaceAt *hcl.Range
	// Unseen is what changes and could not be looked into. OpaqueInstances are the module instances, of those whose
	// source is not at hand, that the apply makes or destroys.
	Unseen          []*Unseen
	OpaqueInstances []*OpaqueInstance
	Assumptions     []*Assumption
	Diagnostics     hcl.Diagnostics

	// current indexes PlanTimeReads, and the Changes that are not of deposed objects.
	current map[addr.Instance]*Change
}

// ModuleInstance is one instance of a module, with the values that it was evaluated to.
type ModuleInstance struct {
	Addr   addr.ModuleInstance
	Module *refgraph.Module
	// Parent is the instance that calls this one. It is nil for the root module.
	Parent *ModuleInstance
	// Origin is the address that the instance had before any move. The outputs of a module whose source is not at hand
	// are known by it, so that moving the module changes none of them.
	Origin addr.ModuleInstance
	// Presence says when the configuration has the instance.
	Presence Presence
	// Values holds the value of each variable, local, output and resource at its Node.Slot, or nil if it was not evaluated.
	Values []*value.Value
}

// The arguments that decide which instances a block has.
const (
	ByCount   = "count"
	ByForEach = "for_each"
	ByEnabled = "enabled"
)

// Repeated is the address of a resource or a module call in one module instance, without its own key.
type Repeated struct {
	Module addr.ModuleInstance
	// Block is set for a resource, and Call for a module call.
	Block addr.Block
	Call  string
}

func (r Repeated) String() string {
	if r.Call != "" {
		return r.Module.Qualify("module." + r.Call)
	}
	return r.Module.Qualify(r.Block.String())
}

// Unexpanded is a block whose count, for_each or enabled is not known.
type Unexpanded struct {
	// Address is the resource or module call, in one instance of its module.
	Address string
	Node    *refgraph.Node
	// Argument is ByCount, ByForEach or ByEnabled. Range and Value are its expression's.
	Argument string
	Range    hcl.Range
	Value    *value.Value
}

// Assumption is a guess that the plan rests on, because something is not known offline. See wire.Assumption.
type Assumption struct {
	Kind, Text, Remedy string
	Addresses          []string
	Range              hcl.Range
	Inputs             []wire.Input
}

// Current returns the change or plan-time read at an address, or nil. It never returns the change of a deposed object.
func (p *Plan) Current(address addr.Instance) *Change { return p.current[address] }

// UnsetVariables lists the root module's variables that have neither a default nor a value.
func (p *Plan) UnsetVariables() []*config.Variable {
	return slices.DeleteFunc(slices.Clone(p.Config.Variables), func(v *config.Variable) bool {
		return v.Default != nil || p.Variables[v.Name].Value != nil
	})
}

// HasModule reports whether the configuration makes a module instance.
func (p *Plan) HasModule(instance addr.ModuleInstance) bool { return p.Modules[instance] != nil }

// WasRead reports whether a data source was read successfully, with the same arguments, before this plan.
func (p *Plan) WasRead(c *Change) bool {
	if last := p.Prior.Results[c.Addr]; last != nil {
		comparer := diff.Comparer{Type: c.Node.Type, Lookup: true}
		return len(comparer.Arguments(c.Args, diff.Object{Stored: last}).Changed) == 0
	}
	if p.Prior.Previous == nil || p.Prior.FromState {
		return false
	}
	previous := p.Prior.Previous.current[c.Addr]
	return previous != nil && value.Same(previous.Args, c.Args)
}
