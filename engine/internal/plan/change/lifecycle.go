package change

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// forcedReplacement returns the reasons to replace an existing object whatever its arguments are.
func (p *planner) forcedReplacement(s *scope, c *Change) []Cause {
	var causes []Cause
	if c.Prior.Tainted {
		causes = append(causes, Cause{Kind: "tainted", Text: "Its object is tainted."})
	}
	if slices.ContainsFunc(p.Replace, func(t addr.Target) bool { return t.Instance() == c.Addr }) {
		causes = append(causes, Cause{Kind: "requested", Text: "-replace asks for it."})
	}
	return append(causes, p.triggers(s, c)...)
}

func (p *planner) triggers(s *scope, c *Change) []Cause {
	for _, expr := range c.Node.Resource.ReplaceTriggeredBy {
		if by := p.triggeredBy(s, expr); by != nil {
			return []Cause{{
				Kind: "triggered", Text: "Its replace_triggered_by names " + by.Addr.String() + ", which changes.",
				Range: expr.Range(), From: []addr.Instance{by.Addr},
			}}
		}
	}
	return nil
}

// trigger is the changes of one resource in one module instance.
type trigger struct {
	all []*Change
	// first is the first that updates or replaces an object.
	first *Change
}

// changesIn returns the changes of a resource that has been planned, in one frame of its module.
func (p *planner) changesIn(f *frame, node *refgraph.Node) *trigger {
	if f.changes[node] == nil {
		for _, other := range p.instances[f.module] {
			if other.changes == nil {
				other.changes = map[*refgraph.Node]*trigger{}
			}
			other.changes[node] = &trigger{}
		}
		for _, c := range p.byNode[node.ID] {
			if owner := p.frames[c.Addr.Module]; owner != nil && owner.module == f.module {
				t := owner.changes[node]
				if t.all = append(t.all, c); t.first == nil && (c.Action == wire.Update || c.Replaces()) {
					t.first = c
				}
			}
		}
	}
	return f.changes[node]
}

// triggeredBy returns the change that sets off one entry of replace_triggered_by, or nil.
func (p *planner) triggeredBy(s *scope, expr config.Expr) *Change {
	traversal, known := s.traversal(expr)
	if !known {
		return nil
	}
	ref, problem := eval.ParseRef(traversal)
	if problem != nil || ref.Kind != eval.Resource || ref.Block.Mode != addr.Managed {
		p.report(diag.Errorf("invalid-trigger", expr.Range(), "Invalid replace_triggered_by entry",
			"An entry must be a managed resource, one of its instances, or an attribute of one."))
		return nil
	}
	node := s.frame.module.Target(&ref)
	if node == nil || s.frame.values[node.Slot] == nil {
		return nil
	}
	changes := p.changesIn(s.frame, node)
	by, exists := changes.first, len(changes.all) > 0
	if ref.Key.Kind != addr.NoKey || len(ref.Rest) > 0 {
		by = p.current[addr.Instance{Module: s.frame.addr, Block: ref.Block, Key: ref.Key}]
		exists = by != nil || !s.frame.values[node.Slot].IsKnown()
	}
	if !exists {
		p.report(diag.Errorf("invalid-trigger", expr.Range(), "Invalid replace_triggered_by entry",
			"%s%s has no instance in this plan.", ref.Block, ref.Key))
	}
	if by == nil || by.Action != wire.Update && !by.Replaces() || len(ref.Rest) > 0 && !p.attributeChanges(by, ref.Rest) {
		return nil
	}
	return by
}

func (p *planner) attributeChanges(c *Change, path hcl.Traversal) bool {
	if c.Prior == nil || c.Value == nil {
		return true
	}
	r := &resource{Node: c.Node, budget: p.Budget}
	before, after := follow(r.value(c, c.Prior.Args, c.Prior.Stored, c.Prior.rest), path), follow(c.Value, path)
	if before == nil || after == nil {
		return before != after
	}
	return after.HasAfterApply() || !value.Same(before, after)
}

// traversal evaluates the keys in an address such as a.b[count.index].id. It fails when one is not known.
func (s *scope) traversal(expr config.Expr) (hcl.Traversal, bool) {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal, true
	case *hclsyntax.RelativeTraversalExpr:
		head, known := s.traversal(expr.Source)
		return slices.Concat(head, expr.Traversal), known
	case *hclsyntax.IndexExpr:
		head, known := s.traversal(expr.Collection)
		key := s.expr(expr.Key)
		if !key.IsWhollyKnown() || key.HasSensitive() {
			return nil, false
		}
		return append(slices.Clone(head), hcl.TraverseIndex{Key: key.Cty(), SrcRange: expr.Range()}), known
	default:
		return nil, false
	}
}

// protect notes a prevent_destroy that holds for the change. s may be nil when the module instance is gone.
func (p *planner) protect(s *scope, c *Change) {
	if c.Node.Resource == nil || c.Node.Resource.PreventDestroy == nil || !c.Destroys() || c.Deposed != "" {
		return
	}
	expr := c.Node.Resource.PreventDestroy
	setting, _ := p.eval.Constant(expr)
	if s != nil {
		setting = s.expr(expr)
	}
	if on, err := value.Convert(setting, cty.Bool); err == nil && on.Kind() == value.BoolKind && on.True() {
		c.protected = new(expr.Range())
	}
}

// Protected reports the changes that prevent_destroy refuses. Call it once the plan's changes are final.
func (p *Plan) Protected() hcl.Diagnostics {
	var diags hcl.Diagnostics
	seen := map[*refgraph.Node]bool{}
	for _, c := range p.Changes {
		if c.protected != nil && !seen[c.Node] {
			seen[c.Node] = true
			diags = append(diags, diag.Errorf("prevent-destroy", *c.protected, "A protected object would be destroyed",
				"The plan destroys %s, which has prevent_destroy. Remove the setting, or change what causes the destroy.", c.Addr))
		}
	}
	return diags
}
