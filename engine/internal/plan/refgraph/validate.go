package refgraph

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
)

// Validate returns the error in a reference, or nil. target is the node that it refers to, or nil if there is none.
func (m *Module) Validate(ref *eval.Ref, target *Node) *hcl.Diagnostic {
	if target != nil {
		return target.CheckKey(ref)
	}
	where := "the root module"
	if m.Parent != nil {
		where = string(m.Path)
	}
	undeclared := func(what, name string, in *Module, suggestion string) *hcl.Diagnostic {
		if in.Incomplete {
			return nil
		}
		return diag.Errorf("undeclared-reference", ref.Range, "Reference to an undeclared "+what,
			"There is no %s %q in %s.%s", what, name, where, suggestion)
	}
	switch ref.Kind {
	case eval.Var:
		return undeclared("variable", ref.Name, m, suggest(ref.Name, m.Variables))
	case eval.Local:
		return undeclared("local value", ref.Name, m, suggest(ref.Name, m.Locals))
	case eval.Resource:
		what := [...]string{"resource", "data source", "ephemeral resource"}[ref.Block.Mode]
		return undeclared(what, ref.Block.String(), m, m.suggestResource(ref.Block))
	case eval.Module:
		child := m.Calls[ref.Name]
		if child == nil {
			return undeclared("module", ref.Name, m, suggest(ref.Name, m.Calls))
		}
		where = string(child.Path)
		return undeclared("output", ref.Output, child, suggest(ref.Output, child.Outputs))
	default:
		return nil
	}
}

func suggest[T any](given string, declared map[string]T) string {
	if len(declared) > diag.MaxSuggestNames {
		return ""
	}
	return diag.Suggest(given, slices.Collect(maps.Keys(declared)))
}

// suggestResource offers the same name in the other mode, with or without "data.", or else a similar name.
func (m *Module) suggestResource(given addr.Block) string {
	other := given
	if other.Mode = addr.Data; given.Mode == addr.Data {
		other.Mode = addr.Managed
	}
	if m.Resources[other] != nil {
		return ` Did you mean "` + other.String() + `"?`
	}
	if len(m.Resources) > diag.MaxSuggestNames {
		return ""
	}
	names := make([]string, 0, len(m.Resources))
	for block := range m.Resources {
		names = append(names, block.String())
	}
	return diag.Suggest(given.String(), names)
}

// namesInstance reports whether a reference to a Resource is to one instance, and not to the collection of them.
func (n *Node) namesInstance(ref *eval.Ref) bool {
	return (n.Resource.Count != nil || n.Resource.ForEach != nil) == (ref.Key.Kind != addr.NoKey)
}

// CheckKey reports an attribute read from a repeated resource without a key, and a key on a single one.
func (n *Node) CheckKey(ref *eval.Ref) *hcl.Diagnostic {
	r := n.Resource
	if r == nil {
		return nil
	}
	repeated := r.Count != nil || r.ForEach != nil
	if !repeated && ref.Key.Kind == addr.IntKey {
		return diag.Errorf("unexpected-key", ref.Range, "Unexpected instance key",
			"%s has no count or for_each, so it is one object. Remove %s.", ref.Block, ref.Key)
	}
	if r.Count == nil || ref.Key.Kind != addr.NoKey || len(ref.Rest) == 0 {
		return nil
	}
	if attribute, ok := ref.Rest[0].(hcl.TraverseAttr); ok {
		return diag.Errorf("missing-key", ref.Range, "Missing instance key",
			"%s has count, so it is a list. Read one instance, as in %[1]s[0].%[2]s, or all of them, as in %[1]s[*].%[2]s.",
			ref.Block, attribute.Name)
	}
	return nil
}

// assignImports gives each import block to the resource that it imports to.
func (b *builder) assignImports(m *Module) {
	if m.Parent != nil {
		return
	}
	for _, imp := range m.Imports {
		if target := b.resources[imp.Resource]; target != nil {
			target.Imports = append(target.Imports, imp)
		} else if !b.Hides(imp.Resource.Module) {
			b.diags = append(b.diags, diag.Errorf("import-target", imp.To.Range(), "Import to a resource that is not declared",
				"There is no block for %s. Write one, or let the real tool write it with -generate-config-out.", imp.Resource))
		}
	}
}

// KeyExprs returns the expressions of the instance keys in an address such as module.m[each.key].a.b[count.index].
func KeyExprs(address config.Expr) []config.Expr {
	var keys []config.Expr
	for {
		switch expr := address.(type) {
		case *hclsyntax.IndexExpr:
			keys, address = append(keys, expr.Key), expr.Collection
		case *hclsyntax.RelativeTraversalExpr:
			address = expr.Source
		default:
			return keys
		}
	}
}
