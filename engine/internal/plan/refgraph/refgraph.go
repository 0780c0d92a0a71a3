// Package refgraph builds the graph of a configuration's references: a node for each block and
// named value, with no instances. Plan evaluates in its order, and the apply graph grows from it.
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
	// Validation is the validation blocks of a variable. Whoever uses the variable waits for them too.
	Validation
	Local
	Output
	Resource
	// Orphan is a resource in state whose block is gone. Only plan has this node.
	Orphan
	Provider
	Check
	// Expand makes a module call's instances, and Close waits for everything in them.
	Expand
	Close
	// Whole is a module call's value: its Close node and all its outputs.
	Whole
	// Opaque stands for the content of a module that is not at hand.
	Opaque
)

// Graph is the references of one configuration.
type Graph struct {
	// Graph has no loops: an arc that closed one is left out, and the loop is in Loops.
	graph.Graph[*Edge]
	// Nodes are indexed by ID, and Order lists them with each after those it waits for.
	Nodes, Order []*Node
	Root         *Module
	Modules      map[addr.Module]*Module
	// Loops holds a shortest loop of each set of nodes that wait for each other.
	Loops [][]graph.Hop[*Edge]
	// SCCs holds the ids of all the nodes in each of those sets.
	SCCs [][]int

	resources map[addr.Resource]*Node
	providers map[state.Provider]*Node
	types     typeResolver
}

// Module is the nodes of one module.
type Module struct {
	*config.Tree
	Parent *Module
	// Expand, Close and Whole are nil for the root. Opaque is set when the module's content is not at hand.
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
	// Slot numbers the node within its module.
	Slot int
	// Name is how messages call it, such as "module.a.local.x".
	Name  string
	Range hcl.Range

	// Variable is set for Variable and Validation, and Validation for a Variable that has one.
	Variable   *config.Variable
	Validation *Node
	// Value is a Local, or the argument that a call gives to a Variable.
	Value  *config.Attribute
	Output *config.Output
	Check  *config.Check

	// Addr and Provider are set for Resource and Orphan. Provider is nil only after an error.
	Addr     addr.Resource
	Resource *config.Resource
	Provider *Node
	// Type is what is known about the type of a Resource or Orphan. It is never nil for those.
	Type provider.Type
	// Imports are the import blocks whose target is the Resource.
	Imports []*config.Import
	// SelfEdges are a Resource's references to its own instances, from provisioners.
	SelfEdges []*Edge

	// ProviderAddr is set for a Provider, and Settings if it has a block.
	ProviderAddr state.Provider
	Settings     *config.Provider

	// Deps are the resources that the node waits for during plan, directly or not.
	// ApplyDeps are those that it waits for during apply, which has no orphans or imports.
	Deps, ApplyDeps *Deps
	// self and applySelf are the same with the node itself, if it is a resource.
	self, applySelf *Deps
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
	// Recorded is a dependency that state records and the outline of plan JSON does not show.
	Recorded Rule = "recorded-dependency"
)

// Edge says why After waits for Before.
type Edge struct {
	After, Before *Node
	Rule          Rule
	// Argument is the argument or block that holds the reference.
	Argument string
	// Key is the literal instance key of a reference to a resource, or of a module in depends_on.
	Key   addr.Key
	Range hcl.Range
	// PlanOnly marks an edge that the apply graph lacks.
	PlanOnly bool
}

// Resource returns the Resource or Orphan node at an address, or nil.
func (g *Graph) Resource(address addr.Resource) *Node { return g.resources[address] }

// Target returns the node that a reference in the module names, or nil.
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
