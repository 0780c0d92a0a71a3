package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// This file tells from how an expression is written that it gives a list or a tuple, which for_each refuses.
// Its value may not tell: with no schema, a set that a resource holds looks like a list.

// listFunctions return a list or a tuple, whatever they are given.
var listFunctions = []string{
	"chunklist", "cidrsubnets", "coalescelist", "compact", "concat", "distinct", "flatten", "formatlist", "keys", "matchkeys",
	"range", "regexall", "reverse", "slice", "sort", "split", "tolist", "values",
}

// listSearch counts down the expressions that may still be looked at.
type listSearch int

// isWrittenAsList reports whether an expression in a module is sure to give a list or a tuple.
func isWrittenAsList(m *refgraph.Module, expr config.Expr) bool {
	search := listSearch(64)
	return search.all(m, expr)
}

func (left *listSearch) all(m *refgraph.Module, exprs ...config.Expr) bool {
	return len(exprs) > 0 && !slices.ContainsFunc(exprs, func(expr config.Expr) bool { return !left.one(m, expr) })
}

func (left *listSearch) one(m *refgraph.Module, expr config.Expr) bool {
	if *left--; *left < 0 {
		return false
	}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.SplatExpr:
		return true
	case *hclsyntax.ForExpr:
		return expr.KeyExpr == nil
	case *hclsyntax.ParenthesesExpr:
		return left.one(m, expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return left.one(m, expr.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return left.all(m, expr.TrueResult, expr.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		return slices.Contains(listFunctions, expr.Name) || expr.Name == "try" && !expr.ExpandFinal && left.all(m, expr.Args...)
	case *hclsyntax.ScopeTraversalExpr:
		ref, problem := eval.ParseRef(expr.Traversal)
		return problem == nil && len(ref.Rest) == 0 && left.named(m.Target(&ref))
	default:
		return false
	}
}

// named follows a local value, a variable or a module's output to its type or its definition. node may be nil.
func (left *listSearch) named(node *refgraph.Node) bool {
	isUntyped := func(ty cty.Type) bool { return ty == cty.NilType || ty == cty.DynamicPseudoType }
	switch {
	case node == nil:
		return false
	case node.Kind == refgraph.Local:
		return left.one(node.Module, node.Value.Expr)
	case node.Kind == refgraph.Output:
		return isUntyped(node.Output.Type) && left.one(node.Module, node.Output.Value)
	case node.Kind != refgraph.Variable:
		return false
	case isUntyped(node.Variable.Type):
		return node.Value != nil && left.one(node.Module.Parent, node.Value.Expr)
	default:
		return node.Variable.Type.IsListType() || node.Variable.Type.IsTupleType()
	}
}
