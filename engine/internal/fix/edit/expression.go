package edit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// Literal returns the text of a quoted string with nothing interpolated.
func Literal(expr config.Expr) (string, bool) {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		if v := template.Parts[0].(*hclsyntax.LiteralValueExpr).Val; v.Type() == cty.String {
			return v.AsString(), true
		}
	}
	return "", false
}

// Traversal spells a dotted path as a reference to a resource must, with an index after each nested block: ".metadata[0].name".
func Traversal(node *refgraph.Node, path string) string {
	var spelled strings.Builder
	body := node.Resource.Body
	for name := range strings.SplitSeq(path, ".") {
		spelled.WriteString("." + name)
		if i := slices.IndexFunc(body.Blocks, func(b *config.Block) bool { return b.Type == name }); i >= 0 {
			spelled.WriteString("[0]")
			body = body.Blocks[i].Body
		}
	}
	return spelled.String()
}

// InstanceExpressions lists the expressions that are evaluated for each instance of a resource or a module call.
// Destroy-time provisioners are not among them.
func InstanceExpressions(node *refgraph.Node) []config.Expr {
	if node.Resource != nil {
		return resourceExpressions(node.Resource)
	}
	return config.Expressions(config.Body{Attributes: node.Module.Call.Arguments})
}

func resourceExpressions(r *config.Resource) []config.Expr {
	return slices.Concat(config.Expressions(r.Body), config.Expressions(r.Provisioners), conditionExpressions(r.Preconditions), conditionExpressions(r.Postconditions))
}

func conditionExpressions(conditions []config.Condition) []config.Expr {
	var exprs []config.Expr
	for _, c := range conditions {
		exprs = append(exprs, c.Condition, c.Message)
	}
	return exprs
}

// Visit calls each for every syntax node in some expressions, which may be nil.
func Visit(exprs []config.Expr, each func(hclsyntax.Node)) {
	for _, expr := range exprs {
		if expr != nil {
			_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
				each(node)
				return nil
			})
		}
	}
}

// References lists the references in some expressions, which may be nil.
func References(exprs ...config.Expr) []eval.Ref {
	var all []eval.Ref
	for _, expr := range exprs {
		refs, _ := eval.Refs(expr) // The plan has reported any that is malformed.
		all = append(all, refs...)
	}
	return all
}

// Uses lists the references in a module that pass keep. It may miss one in a rare place; an edit that breaks it then fails verification.
func Uses(m *refgraph.Module, keep func(*eval.Ref) bool) []eval.Ref {
	var exprs []config.Expr
	for _, r := range m.Tree.Resources {
		exprs = append(append(exprs, r.Count, r.ForEach), resourceExpressions(r)...)
	}
	for _, check := range m.Checks {
		exprs = append(exprs, conditionExpressions(check.Asserts)...)
	}
	for _, variable := range m.Tree.Variables {
		exprs = append(exprs, conditionExpressions(variable.Validations)...)
	}
	for _, call := range m.Tree.Calls {
		exprs = append(append(exprs, call.Count, call.ForEach), config.Expressions(config.Body{Attributes: call.Arguments})...)
	}
	for _, provider := range m.Providers {
		exprs = append(exprs, config.Expressions(provider.Body)...)
	}
	for _, output := range m.Tree.Outputs {
		exprs = append(append(exprs, output.Value), conditionExpressions(output.Preconditions)...)
	}
	exprs = append(exprs, config.Expressions(config.Body{Attributes: m.Tree.Locals})...)
	return slices.DeleteFunc(References(exprs...), func(ref eval.Ref) bool { return !keep(&ref) })
}

// UsesOf lists the references in a module to one of its resources or calls, such as "module.network".
func UsesOf(m *refgraph.Module, name string) []eval.Ref {
	return Uses(m, func(ref *eval.Ref) bool { return refersTo(ref, name) })
}

func refersTo(ref *eval.Ref, name string) bool {
	return ref.Kind == eval.Resource && ref.Block.String() == name || ref.Kind == eval.Module && "module."+ref.Name == name
}

// Reads reports whether an expression of a module refers to one of the marked nodes.
func Reads(m *refgraph.Module, expr config.Expr, marked []bool) bool {
	return slices.ContainsFunc(References(expr), func(ref eval.Ref) bool {
		target := m.Target(&ref)
		return target != nil && marked[target.ID]
	})
}

// QuotedList writes strings as an HCL list.
func QuotedList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = addr.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// AttributeNames returns the attributes that a reference reads, without its indexes.
func AttributeNames(ref eval.Ref) []string {
	var names []string
	for _, part := range ref.Rest {
		if attribute, ok := part.(hcl.TraverseAttr); ok {
			names = append(names, attribute.Name)
		}
	}
	return names
}

// LastName returns the end of a dotted path.
func LastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
