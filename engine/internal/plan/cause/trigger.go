package cause

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/prove"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/wire"
)

// Triggers evaluates an instance's replace_triggered_by. It returns the causes for the entries that may fire, up to the first
// that certainly does, and the condition under which one does.
func (x *Finder) Triggers(s *walk.Scope, c *change.Change) (causes []change.Cause, when *value.Value) {
	when = value.Bool(false)
	for _, expr := range c.Node.Resource.ReplaceTriggeredBy {
		by, fires := x.triggeredBy(s, c, expr)
		if fires = x.plan.Prover.Decide(c.Presence.Condition(), fires); fires.IsFalse() {
			continue
		}
		text := "Its replace_triggered_by names " + by.Addr.String() + ", which changes."
		if !fires.IsTrue() {
			text = "Its replace_triggered_by names " + by.Addr.String() + ", which may change."
		}
		causes = append(causes, change.Cause{Kind: wire.CauseTriggered, Text: text, Range: expr.Range(), From: []addr.Instance{by.Addr}})
		if when = value.Or(when, fires); when.IsTrue() {
			break
		}
	}
	return causes, when
}

// triggeredBy returns the condition under which one entry of replace_triggered_by fires, and a change that may make it fire.
func (x *Finder) triggeredBy(s *walk.Scope, c *change.Change, expr config.Expr) (by *change.Change, when *value.Value) {
	when = value.Bool(false)
	traversal, known := s.Traversal(expr)
	var key *value.Value
	if !known {
		if traversal, key = s.UnknownKey(expr); key == nil {
			return nil, when
		}
	}
	ref, problem := eval.ParseRef(traversal)
	if problem != nil || ref.Kind != eval.Resource || ref.Block.Mode != addr.Managed {
		x.plan.Report(diag.Errorf("invalid-trigger", expr.Range(), "Invalid replace_triggered_by entry",
			"An entry must be a managed resource, one of its instances, or an attribute of one."))
		return nil, when
	}
	node := s.Frame.Module.Target(&ref)
	if node == nil || s.Frame.Values[node.Slot] == nil {
		return nil, when
	}
	changes := x.plan.ChangesIn(node, s.Frame.Addr)
	candidates, exists := changes.Modified, len(changes.All) > 0
	if key == nil && (ref.Key.Kind != addr.NoKey || len(ref.Rest) > 0) {
		key, candidates = change.KeyValue(ref.Key), nil
		named := x.plan.Current(addr.Instance{Module: s.Frame.Addr, Block: ref.Block, Key: ref.Key})
		exists = named != nil || !s.Frame.Values[node.Slot].IsKnown()
		if named = cmp.Or(named, x.plan.Current(addr.Instance{Module: s.Frame.Addr, Block: ref.Block, Key: addr.Key{Kind: addr.AnyKey}})); named != nil {
			candidates = named.Outcomes()
		}
	} else if key != nil {
		candidates = nil
		for _, named := range changes.All {
			candidates = append(candidates, named.Outcomes()...)
		}
	}
	if !exists {
		x.plan.Report(diag.Errorf("invalid-trigger", expr.Range(), "Invalid replace_triggered_by entry",
			"%s%s has no instance in this plan.", ref.Block, ref.Key))
	}
	var conditions []*value.Value
	for _, candidate := range candidates {
		if !x.plan.FiresTriggers(candidate) || x.plan.Budget.SpendOutside(1) != nil {
			continue
		}
		if fires := x.fires(candidate, c, key, ref.Rest); !fires.IsFalse() {
			by, conditions = cmp.Or(by, candidate), append(conditions, fires)
		}
	}
	return by, value.Or(conditions...)
}

// fires returns the condition under which a change makes an entry of c fire. The entry has that key, or nil for none,
// and that path to an attribute.
func (x *Finder) fires(by, c *change.Change, key *value.Value, path hcl.Traversal) *value.Value {
	when := by.Condition()
	if len(path) > 0 {
		when = value.And(when, x.attributeChanges(by, path))
	}
	switch own := change.KeyValue(by.Addr.Key); {
	case key == nil && len(path) == 0:
		return by.ForSomeInstance(c.Presence)
	case key != nil && own != nil:
		return value.And(value.Equal(key, own), when)
	case key != nil && by.Addr.Key.Kind == addr.AnyKey:
		keys := by.Presence.Keys
		return value.Substitute(when, keys[len(keys)-1:], []*value.Value{key})
	default:
		return when
	}
}

// attributeChanges returns the condition under which a change alters the attribute at a path, or makes it known only after apply.
func (x *Finder) attributeChanges(c *change.Change, path hcl.Traversal) *value.Value {
	if c.Prior == nil || c.Value == nil {
		return value.Bool(true)
	}
	r := attrs.NewResource(c.Node, &x.plan.Input)
	existing := r.Existing(c, c.Prior)
	untyped := x.plan.Prior.FromState && !x.plan.Prior.Typed
	if r.Type.Model() != nil && misreads(path, c.Value) && (untyped || misreads(path, existing)) {
		return value.Bool(false)
	}
	before, after := attrs.Follow(existing, path), attrs.Follow(c.Value, path)
	if before == nil || after == nil {
		return value.Bool(before != after)
	}
	return x.plan.Prover.Differ(after, before, c.Condition(), prove.Comparison{})
}

// misreads reports whether a path reads an object with ["key"], or a map with .key. An expression may do either, but
// replace_triggered_by then finds no value, and so no change.
func misreads(path hcl.Traversal, v *value.Value) bool {
	for i, part := range path {
		if v == nil {
			return false
		}
		if _, isIndex := part.(hcl.TraverseIndex); i > 0 && (isIndex && v.Kind() == value.ObjectKind || !isIndex && v.Kind() == value.MapKind) {
			return true
		}
		v = attrs.Follow(v, path[i:i+1])
	}
	return false
}
