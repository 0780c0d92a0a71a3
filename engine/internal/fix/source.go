package fix

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// text returns the source at a range of the current configuration.
func (s *session) text(rng hcl.Range) string { return draft.Source(s.Stage.Files, rng) }

// blockOf returns the block of a resource or module call for editing. Any other node spoils the draft.
func blockOf(d *draft.Draft, node *refgraph.Node) *draft.Block {
	switch {
	case node.Resource != nil:
		return d.Block(node.Resource.Whole)
	case node.Kind == refgraph.Expand:
		return d.Block(node.Module.Call.Whole)
	case node.Kind == refgraph.Output:
		return d.Block(node.Output.Whole)
	default:
		return d.Block(hcl.Range{})
	}
}

// argument is an argument of a resource, with the nested block that it is in, if any.
type argument struct {
	*config.Attribute
	block *config.Block
}

// argumentsAt returns where a resource sets a dotted path. If an argument holds the rest of the path, it is that argument.
func argumentsAt(node *refgraph.Node, path string) []argument {
	if node.Resource == nil {
		return nil
	}
	return argumentsIn(node.Resource.Body, nil, path)
}

func argumentsIn(body config.Body, within *config.Block, path string) []argument {
	name, rest, _ := strings.Cut(path, ".")
	var found []argument
	for _, attribute := range body.Attributes {
		if attribute.Name == name {
			found = append(found, argument{attribute, within})
		}
	}
	for _, block := range body.Blocks {
		if block.Type == name {
			found = append(found, argumentsIn(block.Body, block, rest)...)
		}
	}
	return found
}

// valueAt follows a dotted path through single blocks. It returns nil where there is nothing.
func valueAt(v *value.Value, path string) *value.Value {
	for name := range strings.SplitSeq(path, ".") {
		if v != nil && v.IsSequence() && v.Len() == 1 {
			v = v.At(0)
		}
		if v == nil || !v.IsMapping() {
			return nil
		}
		v = v.Get(name)
	}
	return v
}

// stringAt returns the known string at a path, or "".
func stringAt(v *value.Value, path string) string {
	if v = valueAt(v, path); v != nil && v.Kind() == value.StringKind {
		return v.Str()
	}
	return ""
}

// literal returns the text of a quoted string with nothing interpolated.
func literal(expr config.Expr) (string, bool) {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		if v := template.Parts[0].(*hclsyntax.LiteralValueExpr).Val; v.Type() == cty.String {
			return v.AsString(), true
		}
	}
	return "", false
}

// traversal spells a dotted path as a reference to a resource has it, with an index after each nested block.
func traversal(node *refgraph.Node, path string) string {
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

// expressions lists those of a body, at any depth.
func expressions(body config.Body) []config.Expr {
	var all []config.Expr
	for _, attribute := range body.Attributes {
		all = append(all, attribute.Expr)
	}
	for _, block := range body.Blocks {
		all = append(append(all, block.ForEach), expressions(block.Body)...)
	}
	return all
}

// references lists those in some expressions, which may be nil.
func references(exprs ...config.Expr) []eval.Ref {
	var all []eval.Ref
	for _, expr := range exprs {
		refs, _ := eval.Refs(expr) // The plan has reported any that is malformed.
		all = append(all, refs...)
	}
	return all
}

// uses lists the references in a module that pass keep. An edit that rests on one that it misses fails when it is planned.
func uses(m *refgraph.Module, keep func(*eval.Ref) bool) []eval.Ref {
	var exprs []config.Expr
	for _, r := range m.Tree.Resources {
		exprs = append(append(append(exprs, r.Count, r.ForEach), expressions(r.Body)...), expressions(r.Provisioners)...)
	}
	for _, call := range m.Tree.Calls {
		exprs = append(append(exprs, call.Count, call.ForEach), expressions(config.Body{Attributes: call.Arguments})...)
	}
	for _, provider := range m.Providers {
		exprs = append(exprs, expressions(provider.Body)...)
	}
	for _, output := range m.Tree.Outputs {
		exprs = append(exprs, output.Value)
	}
	exprs = append(exprs, expressions(config.Body{Attributes: m.Tree.Locals})...)
	return slices.DeleteFunc(references(exprs...), func(ref eval.Ref) bool { return !keep(&ref) })
}

// usesOf lists the references in a module to one of its resources or calls, such as "module.network".
func usesOf(m *refgraph.Module, name string) []eval.Ref {
	return uses(m, func(ref *eval.Ref) bool { return refersTo(ref, name) })
}

func refersTo(ref *eval.Ref, name string) bool {
	return ref.Kind == eval.Resource && ref.Block.String() == name || ref.Kind == eval.Module && "module."+ref.Name == name
}

// downstream marks a node and all that wait for it.
func (s *session) downstream(node *refgraph.Node) []bool {
	g := s.Plan.Graph
	marked := make([]bool, len(g.Nodes))
	for _, n := range g.Order {
		marked[n.ID] = n == node
		for _, arc := range g.Waits[n.ID] {
			marked[n.ID] = marked[n.ID] || marked[arc.On]
		}
	}
	return marked
}

// reads reports whether an expression of a module refers to one of the marked nodes.
func reads(m *refgraph.Module, expr config.Expr, marked []bool) bool {
	return slices.ContainsFunc(references(expr), func(ref eval.Ref) bool {
		target := m.Target(&ref)
		return target != nil && marked[target.ID]
	})
}

// fileIn returns the file of a module that new blocks go to: the one with a customary name, or else the first that can be edited.
func fileIn(d *draft.Draft, m *config.Module, customary string) string {
	if m == nil {
		return ""
	}
	for _, name := range []string{path.Join(m.Dir, customary), path.Join(m.Dir, "main.tf")} {
		if slices.Contains(m.Files, name) {
			return name
		}
	}
	if i := slices.IndexFunc(m.Files, func(name string) bool { return d.CanEdit(name) && !strings.Contains(name, "override.") }); i >= 0 {
		return m.Files[i]
	}
	return path.Join(m.Dir, customary)
}

// freeName returns name, with a number after it if it is taken.
func freeName(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	return free
}

// quotedList writes strings as a list.
func quotedList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = addr.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// stepNames returns the attributes that a reference reads, without its indexes.
func stepNames(ref eval.Ref) []string {
	var names []string
	for _, step := range ref.Rest {
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			names = append(names, attribute.Name)
		}
	}
	return names
}

// lastName returns the end of a dotted path.
func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
