package offline

import (
	"iter"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/assume"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/plan/targeting"
	"github.com/plangraph/plangraph/engine/wire"
)

// orphans plans the objects that no configured instance has, deposed objects included.
type orphans struct {
	plan    *change.Draft
	objects *change.Inventory
	targets *targeting.Selection
	removed refgraph.RemovedBlocks
	assume  *assume.Log
}

// of yields a delete or a forget for each such object of a resource.
// An orphan keeps its stored dependencies and create_before_destroy flag (docs/reference/ordering.md, rules 4 and 22).
func (o *orphans) of(node *refgraph.Node) iter.Seq[*change.Change] {
	return func(yield func(*change.Change) bool) {
		if o.plan.Halted() {
			return
		}
		for _, object := range o.objects.Of(node.Addr) {
			leaves := o.objects.Leaves(object)
			if object.Deposed == "" && o.plan.Current(object.Addr) != nil || !o.targeted(node, object) || !o.plan.Prover.CanHold(leaves) {
				continue
			}
			if object.Deposed == "" && leaves.IsTrue() {
				leaves = keysAreAsAssumed(o.plan, node)
			}
			c := o.remove(node, object)
			o.plan.SetCondition(c, leaves, object.Presence.Condition())
			if object.Addr.HasWildcard() {
				o.assume.PreviousInstances(c)
			}
			if explainCondition(c); !yield(c) {
				return
			}
		}
	}
}

// targeted reports whether -target or -exclude leaves an object of a selected resource in the plan.
func (o *orphans) targeted(node *refgraph.Node, object *change.Object) bool {
	switch {
	case object.Deposed != "":
		return o.targets.HasDeposed(object.Addr)
	case !o.targets.HasNode(node):
		return false
	case o.targets.HasInstance(node, object.Addr):
		return true
	case node.Kind == refgraph.Orphan:
		return o.targets.HasWholeModule(node)
	default:
		// Once a resource is in the plan, so are all its objects in module instances that are gone.
		return !o.plan.HasModule(object.Addr.Module)
	}
}

func (o *orphans) remove(node *refgraph.Node, object *change.Object) *change.Change {
	c := o.objects.Deletion(o.plan.Plan, node, object)
	if !o.forget(c) && object.Deposed == "" {
		c.Causes = []change.Cause{{Kind: wire.CauseOrphan, Text: o.why(node, object)}}
	}
	o.skipDestroy(c)
	return c
}

// skipDestroy applies destroy = false to a delete, unless a removed block overrides that.
func (o *orphans) skipDestroy(c *change.Change) {
	if o.removed.Covering(c.Addr.Resource()) == nil {
		skipDestroy(o.plan.Dialect, c, c.Prior.SkipDestroy)
	}
}

// forget turns a delete into a forget if a removed block asks for that, and reports whether it did.
func (o *orphans) forget(c *change.Change) bool {
	removed := o.removed.Covering(c.Node.Addr)
	if removed == nil || removed.Destroy {
		return false
	}
	c.Action = wire.Forget
	c.Causes = []change.Cause{{Kind: wire.CauseRemovedBlock, Text: "A removed block takes it out of state without destroying it.", Range: removed.Header}}
	return true
}

func (o *orphans) why(node *refgraph.Node, object *change.Object) string {
	switch {
	case o.plan.Graph.Modules[node.Addr.Module] == nil:
		return "Its module is no longer called."
	case node.Kind == refgraph.Orphan:
		return "Its block is no longer in the configuration."
	case o.plan.Modules[object.Addr.Module] == nil:
		return "Its module no longer has the instance " + string(object.Addr.Module) + "."
	case node.Resource.Count != nil && keyKind(object) == addr.IntKey:
		return "Its index is no longer below count."
	case node.Resource.ForEach != nil && keyKind(object) == addr.StringKey:
		return "Its key is no longer in for_each."
	case node.Resource.Enabled != nil && object.Addr.Key.Kind == addr.NoKey:
		return "Its block is no longer enabled."
	default:
		return "Its block now keys its instances in another way."
	}
}

// keyKind returns the kind of an object's key, and for [*] that of the keys that it stands for.
func keyKind(object *change.Object) addr.KeyKind {
	keys := object.Presence.Keys
	switch {
	case object.Addr.Key.Kind != addr.AnyKey || len(keys) == 0:
		return object.Addr.Key.Kind
	case keys[len(keys)-1].Type() == cty.Number:
		return addr.IntKey
	default:
		return addr.StringKey
	}
}

// deleteFromVanishedModules plans the objects of module instances that are gone, when their module's source is not at hand.
// The walk does not reach those objects, but the call alone shows that nothing configures them any more.
func deleteFromVanishedModules(plan *change.Draft, objects *change.Inventory, removed refgraph.RemovedBlocks) {
	o := &orphans{plan: plan, objects: objects, removed: removed}
	for _, object := range objects.All {
		instance, module := plan.OpaqueAround(object.Addr.Module)
		if module == nil || module.Broken || plan.RefreshOnly || plan.MayHaveModule(instance) || len(plan.Targets) > 0 && !plan.TargetsInstance(object.Addr) ||
			plan.ExcludesInstance(object.Addr) {
			continue
		}
		c := objects.Deletion(plan.Plan, plan.NodeFor(object.Addr), object)
		if !o.forget(c) && object.Deposed == "" {
			c.Causes = []change.Cause{{Kind: wire.CauseOrphan, Text: "Its module no longer has the instance " + string(instance) + "."}}
		}
		o.skipDestroy(c)
		plan.Add(c)
	}
}
