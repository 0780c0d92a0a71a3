// Package refgraph builds the graph of a configuration's references. It has a node for each block and named value,
// and knows nothing of instances. The planner evaluates the nodes in its order, and package order derives
// the graph of the apply from it.
package refgraph

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Kind is what a node stands for.
type Kind uint8

// The kinds.
const (
	Variable Kind = iota
	// Validation is the validation blocks of a variable. Whatever uses the variable waits for them too.
	Validation
	Local
	Output
	Resource
	// Orphan is a resource in state whose block is gone. It takes part in the plan, but not in the apply's references.
	Orphan
	Provider
	Check
	// Expand evaluates a module call's count or for_each, before anything in the module. Close waits for everything in it.
	Expand
	Close
	// Whole is what a reference to a whole module call, such as module.a, waits for: its Close node and all its outputs.
	Whole
	// Opaque stands for everything in a module whose source was not supplied.
	Opaque
)

// Graph is the references of one configuration.
type Graph struct {
	// Graph has no loops. Where the references make one, its edges are left out and it is listed in Loops.
	graph.Graph[*Edge]
	// Nodes are indexed by ID, and Order lists them with each after those it waits for.
	Nodes, Order []*Node
	Root         *Module
	Modules      map[addr.Module]*Module
	// Loops holds one shortest loop from each strongly connected component: a set of nodes that all wait for each other.
	Loops [][]graph.Hop[*Edge]
	// SCCs holds the ids of all the nodes in each of those components.
	SCCs [][]int
	// Reads lists the references to attributes of the resources whose contents are known.
	Reads []Read

	resources map[addr.Resource]*Node
	providers map[state.Provider]*Node
	types     typeResolver
}

// Read is a reference to an attribute of a Resource. Path is what follows the instance.
type Read struct {
	Target *Node
	Path   hcl.Traversal
}

// Module is the nodes of one module.
type Module struct {
	*config.Tree
	Parent *Module
	// Expand, Close and Whole are nil for the root. Opaque is set only when the module's source was not supplied.
	Expand, Close, Whole, Opaque *Node

	Variables, Locals, Outputs map[string]*Node
	Resources                  map[addr.Block]*Node
	Calls                      map[string]*Module
	// Slots is the number of the module's nodes.
	Slots int
}

// Node is a block or a named value.
type Node struct {
	ID   int
	Kind Kind
	// Module is where the node belongs. For Expand, Close and Whole, that is the module being called.
	Module *Module
	// Slot numbers the node within its module, from 0. It indexes the values of one instance of the module.
	Slot int
	// Name is what messages call the node, such as "module.a.local.x".
	Name  string
	Range hcl.Range

	// Variable is set for the kinds Variable and Validation. Validation is set for a Variable that has validation blocks.
	Variable   *config.Variable
	Validation *Node
	// Value is the definition of a Local, or the argument that a module call passes to a Variable.
	Value  *config.Attribute
	Output *config.Output
	Check  *config.Check

	// Addr and Provider are set for Resource and Orphan. Provider, the node of the provider configuration,
	// is nil after an error and for a HiddenResource.
	Addr     addr.Resource
	Resource *config.Resource
	Provider *Node
	// Type is what is known about the type of a Resource or Orphan. It is never nil for those.
	Type provider.Type
	// Imports are the import blocks whose target is the Resource.
	Imports []*config.Import
	// SelfEdges are a Resource's references to its own instances, from provisioners.
	SelfEdges []*Edge

	// ProviderAddr is set for a Provider. Settings is its provider block, or nil if it has none.
	ProviderAddr state.Provider
	Settings     *config.Provider
	// Used says that some resource has, or may have, this Provider. The tools never look into the block of an unused one.
	Used bool
	// ProviderKey picks a Resource's instance of a Provider that has for_each. It is written in the resource's own provider
	// argument, or else in the providers argument of the call of ProviderKeyCall.
	ProviderKey     config.Expr
	ProviderKeyCall *Module

	// Deps are the resources that the node waits for during plan, directly or not.
	// ApplyDeps are those that it waits for during apply, which has no orphans or imports.
	Deps, ApplyDeps *Deps
	// withSelf and applyWithSelf are those two sets plus the node itself, if it is a resource.
	withSelf, applyWithSelf *Deps
}

// Rule is why one node waits for another. Its values are the rule ids of docs/reference/ordering.md.
type Rule string

// The rules.
const (
	Reference    Rule = "reference"
	DependsOn    Rule = "depends-on"
	Repetition   Rule = "repetition"
	UsesProvider Rule = "provider"
	InModule     Rule = "module-expand"
	ClosesModule Rule = "module-close"
	Validates    Rule = "validation"
	// Recorded is a dependency that only state shows. The configuration in plan JSON lacks references through local values.
	Recorded Rule = "recorded-dependency"
)

// Edge says why After waits for Before.
type Edge struct {
	After, Before *Node
	Rule          Rule
	// Argument is the argument or block that holds the reference.
	Argument string
	// Key is the instance key that the reference spells out, as in aws_subnet.a[0]. For a module it is kept only in depends_on.
	Key   addr.Key
	Range hcl.Range
	// PlanOnly marks an edge that the apply graph lacks.
	PlanOnly bool
}

// Resource returns the Resource or Orphan node at an address, or nil.
func (g *Graph) Resource(address addr.Resource) *Node { return g.resources[address] }

// Target returns the node that a reference written in this module refers to, or nil.
func (m *Module) Target(ref *eval.Ref) *Node {
	switch ref.Kind {
	case eval.Var:
		return m.Variables[ref.Name]
	case eval.Local:
		return m.Locals[ref.Name]
	case eval.Resource:
		return m.Resources[ref.Block]
	case eval.Module:
		switch child := m.Calls[ref.Name]; {
		case child == nil:
			return nil
		case ref.Output == "":
			return child.Whole
		case child.Opaque != nil:
			return child.Opaque
		default:
			return child.Outputs[ref.Output]
		}
	default:
		return nil
	}
}

// IsRootOutput reports whether the node is an output of the root module.
func (n *Node) IsRootOutput() bool { return n.Kind == Output && n.Module.Parent == nil }
