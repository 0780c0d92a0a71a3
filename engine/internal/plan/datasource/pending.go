package datasource

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Pending finds the planned changes that defer a read until the apply.
type Pending struct {
	plan *change.Draft
	// after caches readAfter. first caches the first pending change in each set of resources, and firstCertain the first certain one.
	after               map[*refgraph.Node]*refgraph.Deps
	first, firstCertain map[*refgraph.Deps]*change.Change
}

// NewPending returns a Pending for a draft.
func NewPending(plan *change.Draft) *Pending {
	return &Pending{
		plan: plan, after: map[*refgraph.Node]*refgraph.Deps{},
		first: map[*refgraph.Deps]*change.Change{}, firstCertain: map[*refgraph.Deps]*change.Change{},
	}
}

// Before returns a change that must be applied before a data source is read, or nil, and the condition under which there is one.
// A change in another instance of the data source's own module does not count.
func (p *Pending) Before(read *change.Change) (*change.Change, *value.Value) {
	first := p.find(read, p.first, func(*change.Change) bool { return true })
	if first == nil || first.IsCertain() {
		return first, value.Bool(first != nil)
	}
	if certain := p.find(read, p.firstCertain, (*change.Change).IsCertain); certain != nil {
		return certain, value.Bool(true)
	}
	// Other changes may be pending when this one is not.
	return first, value.Or(first.ForSomeInstance(read.Presence), value.Derive("pending", cty.Bool, first.When).NotNull())
}

// find returns the first pending change that passes a test. cache must go with the test.
func (p *Pending) find(read *change.Change, cache map[*refgraph.Deps]*change.Change, test func(*change.Change) bool) *change.Change {
	r := read.Node
	after, cached := p.after[r]
	if !cached {
		after = p.readAfter(r)
		p.after[r] = after
	}
	pending := func(changes []*change.Change) *change.Change {
		counts := func(c *change.Change) bool {
			return c.Action != wire.NoOp && c.Addr.Mode == addr.Managed && c.Deposed == "" && test(c)
		}
		if i := slices.IndexFunc(changes, counts); i >= 0 {
			return changes[i]
		}
		return nil
	}
	first := refgraph.Fold(after, cache, func(set *refgraph.Deps) *change.Change {
		for _, member := range set.Members {
			if c := pending(p.plan.ChangesOf(p.plan.Graph.Resource(member))); c != nil {
				return c
			}
		}
		for _, part := range set.Parts {
			if c := cache[part]; c != nil {
				return c
			}
		}
		return nil
	})
	if first == nil || first.Node.Module != r.Module || first.Addr.Module == read.Addr.Module {
		return first
	}
	for _, member := range after.AllWithin(p.plan.Budget) {
		node := p.plan.Graph.Resource(member)
		changes := p.plan.ChangesOf(node)
		if member.Module == r.Addr.Module {
			changes = p.plan.ChangesIn(node, read.Addr.Module).All
		}
		if c := pending(changes); c != nil {
			return c
		}
	}
	return nil
}

// readAfter returns the resources whose changes defer a data source: those that it refers to directly, and all
// that its depends_on, or that of a module call around it, reaches. With conditions, all its dependencies count.
func (p *Pending) readAfter(node *refgraph.Node) *refgraph.Deps {
	if len(node.Resource.Preconditions)+len(node.Resource.Postconditions) > 0 {
		return node.Deps
	}
	// OpenTofu does not follow a depends_on of one instance here.
	follows := func(edge *refgraph.Edge) bool {
		return edge.Rule == refgraph.DependsOn && (edge.Key.Kind == addr.NoKey || p.plan.Dialect.Engine != wire.OpenTofu)
	}
	var direct []addr.Resource
	var parts []*refgraph.Deps
	for _, arc := range p.plan.Graph.Waits[node.ID] {
		if edge := arc.Label; edge.Before.Kind == refgraph.Resource {
			direct = append(direct, edge.Before.Addr)
		} else if follows(edge) {
			parts = append(parts, edge.Before.WithDeps())
		}
	}
	for m := node.Module; m.Expand != nil; m = m.Parent {
		for _, arc := range p.plan.Graph.Waits[m.Expand.ID] {
			if edge := arc.Label; follows(edge) {
				parts = append(parts, edge.Before.WithDeps())
			}
		}
	}
	return refgraph.Union(append(parts, refgraph.List(direct))...)
}
