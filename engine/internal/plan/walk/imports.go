package walk

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/assume"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// imports evaluates import blocks.
type imports struct {
	plan   *change.Draft
	assume *assume.Log
	// ids holds the id that each instance is imported with, and targets the same instances in order.
	ids     map[addr.Instance]*value.Value
	targets []importTarget
}

// importTarget is one instance that an import block names.
type importTarget struct {
	instance addr.Instance
	block    *config.Import
}

// evaluate evaluates the import blocks of a resource. s is a scope in the root module.
func (im *imports) evaluate(node *refgraph.Node, s *Scope) {
	if im.ids == nil {
		im.ids = map[addr.Instance]*value.Value{}
	}
	for _, imp := range node.Imports {
		for _, s.member = range im.members(s, imp) {
			traversal, known := s.Traversal(imp.To)
			target, err := addr.FromTraversal(traversal)
			if !known || err != nil {
				continue
			}
			id := value.Failure()
			if imp.ID != nil {
				id = s.Expr(imp.ID)
			}
			if id.HasAfterApply() || id.IsNull() {
				im.plan.Report(diag.Errorf("import-id", imp.ID.Range(), "Invalid import id", "The id must be a string that is known when planning."))
				id = value.Failure()
			}
			im.ids[target.Instance()] = id
			im.targets = append(im.targets, importTarget{target.Instance(), imp})
		}
	}
}

// members evaluates an import block's for_each, which unlike a resource's may be a list.
func (im *imports) members(s *Scope, imp *config.Import) []member {
	if imp.ForEach == nil {
		return []member{{}}
	}
	s.member = member{}
	each := s.Expr(imp.ForEach)
	if each.IsAfterApply() {
		im.plan.Report(diag.Errorf("import-id", imp.ForEach.Range(), "Invalid for_each", "The for_each of an import must be known when planning."))
	} else if !each.IsKnown() {
		im.assume.NoImports(imp, each)
	}
	members := make([]member, each.Len())
	for i := range members {
		members[i] = member{eachKey: value.Int(int64(i)), eachValue: each.At(i)}
		if each.IsMapping() {
			members[i].eachKey = value.String(each.Keys()[i])
		} else if each.Kind() == value.SetKind {
			members[i].eachKey = each.At(i)
		}
	}
	return members
}

// CheckImports reports each import to an instance that the configuration does not make. Call it after Walk.
func (w *Walker) CheckImports() {
	for _, to := range w.imports.targets {
		anyKey := to.instance
		anyKey.Key = addr.Key{Kind: addr.AnyKey}
		if c := w.plan.Current(to.instance); (c == nil || c.Args == nil) && w.plan.Current(anyKey) == nil && len(w.plan.Targets) == 0 {
			w.plan.Report(diag.Errorf("import-target", to.block.To.Range(), "Import to an instance that is not declared",
				"The configuration makes no instance %s.", to.instance))
		}
	}
}
