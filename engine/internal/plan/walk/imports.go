package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/assume"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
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
	seen := map[addr.Instance]bool{}
	for _, imp := range node.Imports {
		for _, s.member = range im.members(s, imp) {
			instance, known := im.target(s, imp)
			if !known {
				continue
			}
			if seen[instance] && im.isOpenTofu() { // Terraform keeps one of them.
				im.plan.Report(diag.Errorf("import-target", imp.To.Range(), "Duplicate import", "%s is imported more than once.", instance))
			}
			seen[instance] = true
			if id := im.id(s, imp); id != nil {
				im.ids[instance] = id
			}
			im.keys.add(instance)
			im.targets = append(im.targets, importTarget{instance, imp})
		}
	}
}

func (im *imports) isOpenTofu() bool { return im.plan.Dialect.Engine == wire.OpenTofu }

// target evaluates the keys in an import block's address.
func (im *imports) target(s *Scope, imp *config.Import) (addr.Instance, bool) {
	for _, expr := range refgraph.KeyExprs(imp.To) {
		key := s.Expr(expr)
		if !key.IsOffline() && (key.IsSensitive() || isEphemeral(key) || key.Kind() != value.StringKind && key.Kind() != value.NumberKind) {
			im.plan.Report(diag.Errorf("import-target", expr.Range(), "Invalid key in an import address",
				"A key must be a string or a number that is known when planning, and is neither sensitive nor ephemeral."))
			return addr.Instance{}, false
		}
	}
	traversal, known := s.Traversal(imp.To)
	target, err := addr.FromTraversal(traversal)
	return target.Instance(), known && err == nil
}

// id evaluates an import block's id. It returns nil if the tool then imports nothing.
func (im *imports) id(s *Scope, imp *config.Import) *value.Value {
	if imp.ID == nil {
		return value.Failure()
	}
	id := s.Expr(imp.ID)
	var problem string
	switch _, err := value.Convert(id, cty.String); {
	case id.HasAfterApply() || id.IsNull() || err != nil:
		problem = "The id must be a string that is known when planning."
	case im.isOpenTofu() && (isSensitive(id) || isEphemeral(id)):
		problem = "OpenTofu shows the id in its plan, so it cannot be sensitive or ephemeral."
	case id.Kind() != value.StringKind || id.Str() != "":
		return id
	case im.isOpenTofu():
		return nil
	default:
		problem = "The id is empty."
	}
	im.plan.Report(diag.Errorf("import-id", imp.ID.Range(), "Invalid import id", "%s", problem))
	return value.Failure()
}

// forEachProblem says why the tool refuses the for_each of an import block, or returns "".
func (im *imports) forEachProblem(each *value.Value) string {
	switch {
	case each.IsAfterApply() || !im.isOpenTofu() && each.HasAfterApply():
		return "must be known when planning"
	case hasEphemeralKeys(each):
		return "cannot be ephemeral"
	case each.IsKnown() && !each.IsNull() && !each.IsMapping() && !each.IsSequence():
		return "must be a collection"
	case !im.isOpenTofu():
		return ""
	case isSensitive(each):
		return "cannot be sensitive in OpenTofu"
	case each.IsNull(), each.Kind() == value.ListKind && !each.HasInexactType(),
		each.Kind() == value.SetKind && each.Len() > 0 && each.At(0).Kind() == value.NumberKind:
		return "must be a map, a tuple or a set of strings in OpenTofu"
	}
	return ""
}

// members evaluates an import block's for_each, which unlike a resource's may be a tuple, and in Terraform a list.
func (im *imports) members(s *Scope, imp *config.Import) []member {
	if imp.ForEach == nil {
		return []member{{}}
	}
	s.member = member{}
	each := s.Expr(imp.ForEach)
	if problem := im.forEachProblem(each); problem != "" {
		im.plan.Report(diag.Errorf("import-id", imp.ForEach.Range(), "Invalid for_each", "The for_each of an import %s.", problem))
		return nil
	} else if !each.IsKnown() {
		im.assume.NoImports(imp, each)
	}
	each = each.Nonsensitive() // Terraform drops the mark of the collection itself.
	members := make([]member, each.Len())
	for i := range members {
		members[i] = member{eachKey: value.Int(int64(i)), eachValue: each.At(i)}
		if each.IsMapping() {
			members[i].eachKey = value.String(each.Keys()[i])
		} else if each.Kind() == value.SetKind {
			members[i].eachKey = each.At(i).Nonsensitive()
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
		if c := w.plan.Current(to.instance); (c == nil || c.Args == nil) && !unknown && !w.plan.IsPartial() {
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
