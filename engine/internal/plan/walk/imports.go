package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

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
	// keys indexes the instances that import blocks name. A block must have those keys, whatever its for_each is.
	keys *KeyIndex
}

func newImports(plan *change.Draft, log *assume.Log) *imports {
	// An address with no expression in it is known before any module call is expanded.
	literal := func(yield func(addr.Instance) bool) {
		for _, node := range plan.Graph.Nodes {
			for _, imp := range node.Imports {
				if target, literal := literalTarget(imp); literal {
					yield(target)
				}
			}
		}
	}
	return &imports{plan: plan, assume: log, keys: &KeyIndex{instances: literal}}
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
			im.keys.add(target.Instance())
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
		unknown := false
		for of := range change.Keys(to.instance) {
			unknown = unknown || w.plan.UnknownKeys[of] != nil
		}
		if c := w.plan.Current(to.instance); (c == nil || c.Args == nil) && !unknown && len(w.plan.Targets) == 0 {
			w.plan.Report(diag.Errorf("import-target", to.block.To.Range(), "Import to an instance that is not declared",
				"The configuration makes no instance %s.", to.instance))
		}
	}
}

// isNew reports whether an import block names an instance, and none did in the previous configuration.
func (im *imports) isNew(c *change.Change) bool {
	if im.ids[c.Addr] == nil {
		return false
	}
	before := im.plan.Prior.Previous.Graph.Resource(c.Node.Addr)
	return before == nil || !slices.ContainsFunc(before.Imports, func(imp *config.Import) bool {
		target, literal := literalTarget(imp)
		return !literal || target == c.Addr
	})
}

// literalTarget returns the instance that an import block names, if its address holds no expression.
func literalTarget(imp *config.Import) (addr.Instance, bool) {
	traversal, diags := hcl.AbsTraversalForExpr(imp.To)
	target, err := addr.FromTraversal(traversal)
	return target.Instance(), !diags.HasErrors() && err == nil
}
