package blame

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// reading is what an expression refers to.
type reading struct {
	nodes []*refgraph.Node
	// workspace says that it refers to terraform.workspace.
	workspace bool
}

// add adds references that are written in a module, within the block of owner. owner may be nil.
// A reference to each or count stands for all that the block's for_each or count refers to.
func (r *reading) add(owner *refgraph.Node, scope *refgraph.Module, refs []eval.Ref) {
	for i := range refs {
		switch ref := &refs[i]; {
		case ref.Kind == eval.Terraform:
			r.workspace = r.workspace || ref.Name == "workspace"
		case ref.Kind == eval.Each || ref.Kind == eval.Count:
			repeated, _ := eval.Refs(config.RepeatedBy(repetitionOf(owner)))
			r.add(nil, scope, repeated)
		case scope.Target(ref) != nil:
			r.nodes = append(r.nodes, scope.Target(ref))
		}
	}
}

// readAt returns what the source at a range refers to. Where it refers to nothing, as the key in local.sizes["large"]
// does not, the smallest expression around it that does is taken instead.
func readAt(graph *refgraph.Graph, rng hcl.Range) reading {
	var all reading
	for _, node := range nodesAround(graph, rng) {
		exprs, scope := expressions(node)
		for _, expr := range exprs {
			if expr == nil || !expr.Range().Overlaps(rng) {
				continue
			}
			refs, _ := eval.Refs(expr)
			for _, part := range enclosing(expr, rng) {
				var read reading
				read.add(node, scope, slices.DeleteFunc(slices.Clone(refs), func(ref eval.Ref) bool { return !ref.Range.Overlaps(part) }))
				if len(read.nodes) > 0 || read.workspace {
					all.nodes, all.workspace = append(all.nodes, read.nodes...), all.workspace || read.workspace
					break
				}
			}
		}
	}
	return all
}

// enclosing returns the ranges of the parts of an expression that hold all of rng, innermost first, and then the whole.
func enclosing(expr config.Expr, rng hcl.Range) []hcl.Range {
	parts := []hcl.Range{expr.Range()}
	_ = hclsyntax.VisitAll(expr, func(part hclsyntax.Node) hcl.Diagnostics {
		if _, isScope := part.(hclsyntax.ChildScope); !isScope && contains(part.Range(), rng) {
			parts = append(parts, part.Range())
		}
		return nil
	})
	slices.Reverse(parts)
	return parts
}

func contains(outer, inner hcl.Range) bool {
	return outer.Start.Byte <= inner.Start.Byte && inner.End.Byte <= outer.End.Byte && outer.Filename == inner.Filename && inner.Filename != ""
}

// nodesAround returns the nodes whose source holds a range. A module that is called twice gives two.
func nodesAround(graph *refgraph.Graph, rng hcl.Range) []*refgraph.Node {
	const maxNodes = 8
	var nodes []*refgraph.Node
	for _, node := range graph.Nodes {
		if len(nodes) < maxNodes && contains(extent(node), rng) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// extent returns the block or argument that holds a node's expressions. It is zero for a node that has none.
func extent(node *refgraph.Node) hcl.Range {
	switch {
	case node.Value != nil:
		return node.Value.Range
	case node.Kind == refgraph.Validation:
		return node.Variable.Whole
	case node.Output != nil:
		return node.Output.Whole
	case node.Resource != nil:
		return node.Resource.Whole
	case node.Settings != nil:
		return node.Settings.Whole
	case node.Kind == refgraph.Expand || node.Kind == refgraph.Opaque:
		return node.Module.Call.Whole
	default:
		return hcl.Range{}
	}
}

// expressions returns the expressions that a node evaluates, some of which may be nil, and the module that they are written in.
func expressions(node *refgraph.Node) (exprs []config.Expr, scope *refgraph.Module) {
	module := node.Module
	switch {
	case node.Kind == refgraph.Variable && node.Value != nil:
		return []config.Expr{node.Value.Expr}, module.Parent
	case node.Kind == refgraph.Expand:
		return []config.Expr{config.RepeatedBy(module.Call.Repetition)}, module.Parent
	case node.Kind == refgraph.Opaque:
		return config.Expressions(config.Body{Attributes: module.Call.Arguments}), module.Parent
	case node.Kind == refgraph.Local:
		exprs = []config.Expr{node.Value.Expr}
	case node.Kind == refgraph.Validation:
		exprs = conditions(node.Variable.Validations)
	case node.Output != nil:
		exprs = append(conditions(node.Output.Preconditions), node.Output.Value)
	case node.Settings != nil:
		exprs = append(config.Expressions(node.Settings.Body), node.Settings.ForEach)
	case node.Resource != nil:
		r := node.Resource
		exprs = slices.Concat(config.Expressions(r.Body), conditions(r.Preconditions), conditions(r.Postconditions), []config.Expr{config.RepeatedBy(r.Repetition)})
	}
	return exprs, module
}

func conditions(blocks []config.Condition) []config.Expr {
	exprs := make([]config.Expr, len(blocks))
	for i, block := range blocks {
		exprs[i] = block.Condition
	}
	return exprs
}

// repetitionOf returns the repetition of the resource or module call that a node's expressions are written in. node may be nil.
func repetitionOf(node *refgraph.Node) config.Repetition {
	switch {
	case node == nil:
		return config.Repetition{}
	case node.Resource != nil:
		return node.Resource.Repetition
	case node.Kind == refgraph.Opaque || node.Kind == refgraph.Variable && node.Value != nil:
		return node.Module.Call.Repetition
	default:
		return config.Repetition{}
	}
}
