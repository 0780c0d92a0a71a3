package cause

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/wire"
)

// Triggers evaluates an instance's replace_triggered_by. It returns the cause for the first entry that fires, or nil.
func (x *Finder) Triggers(s *walk.Scope, c *change.Change) []change.Cause {
	for _, expr := range c.Node.Resource.ReplaceTriggeredBy {
		if by := x.triggeredBy(s, expr); by != nil {
			return []change.Cause{{
				Kind: "triggered", Text: "Its replace_triggered_by names " + by.Addr.String() + ", which changes.",
				Range: expr.Range(), From: []addr.Instance{by.Addr},
			}}
		}
	}
	return nil
}

// triggeredBy returns the change that makes one entry of replace_triggered_by fire, or nil.
func (x *Finder) triggeredBy(s *walk.Scope, expr config.Expr) *change.Change {
	traversal, known := s.Traversal(expr)
	if !known {
		return nil
	}
	ref, problem := eval.ParseRef(traversal)
	if problem != nil || ref.Kind != eval.Resource || ref.Block.Mode != addr.Managed {
		x.plan.Report(diag.Errorf("invalid-trigger", expr.Range(), "Invalid replace_triggered_by entry",
			"An entry must be a managed resource, one of its instances, or an attribute of one."))
		return nil
	}
	node := s.Frame.Module.Target(&ref)
	if node == nil || s.Frame.Values[node.Slot] == nil {
		return nil
	}
	changes := x.plan.ChangesIn(node, s.Frame.Addr)
	by, exists := changes.FirstModified, len(changes.All) > 0
	if ref.Key.Kind != addr.NoKey || len(ref.Rest) > 0 {
		by = x.plan.Current(addr.Instance{Module: s.Frame.Addr, Block: ref.Block, Key: ref.Key})
		exists = by != nil || !s.Frame.Values[node.Slot].IsKnown()
	}
	if !exists {
		x.plan.Report(diag.Errorf("invalid-trigger", expr.Range(), "Invalid replace_triggered_by entry",
			"%s%s has no instance in this plan.", ref.Block, ref.Key))
	}
	if by == nil || by.Action != wire.Update && !by.Replaces() || len(ref.Rest) > 0 && !x.attributeChanges(by, ref.Rest) {
		return nil
	}
	return by
}

// attributeChanges reports whether a change alters the attribute at a path, or makes it known only after apply.
func (x *Finder) attributeChanges(c *change.Change, path hcl.Traversal) bool {
	if c.Prior == nil || c.Value == nil {
		return true
	}
	r := attrs.NewResource(c.Node, &x.plan.Input)
	before, after := attrs.Follow(r.Existing(c, c.Prior), path), attrs.Follow(c.Value, path)
	if before == nil || after == nil {
		return before != after
	}
	return after.HasAfterApply() || !value.Same(before, after)
}
