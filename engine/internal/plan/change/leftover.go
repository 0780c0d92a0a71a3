package change

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// planLeftovers plans the objects of a resource that no configured instance has: orphans, and deposed objects.
// An orphan keeps its dependencies and its flag as stored (docs/reference/ordering.md, rules 4 and 22).
func (p *planner) planLeftovers(node *refgraph.Node) {
	if p.outcome != nil || p.ImportedPlan != nil || p.halted {
		return
	}
	configured := slices.ContainsFunc(p.byNode[node.ID], func(c *Change) bool { return c.Prior != nil && c.Prior.Addr != c.Addr })
	for _, object := range p.stored[node.Addr] {
		switch {
		case object.Deposed == "" && p.current[object.Addr] != nil, object.Addr.Key.Kind == addr.AnyKey && configured:
			continue
		case object.Deposed == "" && !p.plans(node, object.Addr) && !p.closesOver(node) && !p.lostModule(node, object):
			continue
		case object.Deposed != "" && p.kept != nil && !p.TargetsInstance(object.Addr):
			continue
		}
		c := p.removal(node, object)
		if removed := p.removedBlock(node.Addr); removed != nil && !removed.Destroy {
			c.Action = wire.Forget
			c.Causes = []Cause{{Kind: "removed-block", Text: "A removed block takes it out of state without destroying it.", Range: removed.Header}}
		} else if object.Deposed == "" {
			c.Causes = []Cause{{Kind: "orphan", Text: p.whyOrphaned(node, object)}}
		}
		if p.RefreshOnly {
			c.Action, c.Causes = wire.NoOp, nil
		}
		p.protect(nil, c)
		p.add(c)
	}
}

// closesOver reports whether the targets wait for the whole module that an orphan was in.
func (p *planner) closesOver(node *refgraph.Node) bool {
	return node.Kind == refgraph.Orphan && node.Module.Close != nil && p.selected(node.Module.Close)
}

// lostModule reports whether a configured resource's object is in a module instance that is gone.
// Once the resource is in the plan, targets do not narrow those.
func (p *planner) lostModule(node *refgraph.Node, object *Object) bool {
	return node.Kind == refgraph.Resource && p.frames[object.Addr.Module] == nil
}

// removal returns the change that destroys an object.
func (p *planner) removal(node *refgraph.Node, object *Object) *Change {
	c := &Change{
		Addr: object.Addr, Deposed: object.Deposed, Action: wire.Delete, Node: node, Prior: object,
		Deps: object.Deps, CreateFirst: object.CreateFirst,
	}
	if object.Deposed == "" {
		return c
	}
	// A deposed object is ordered by the current object's list (rule 20).
	c.CreateFirst, c.Deps = true, nil
	c.Causes = []Cause{{Kind: "deposed", Text: "It is left over from a replacement that did not finish."}}
	if current := p.existing[object.Addr]; current != nil {
		c.Deps = current.Deps
		if planned := p.current[object.Addr]; planned != nil {
			c.Deps = planned.Deps
		}
	} else if node.Provider != nil {
		c.Deps = node.Provider.ApplyDeps
	}
	return c
}

func (p *planner) whyOrphaned(node *refgraph.Node, object *Object) string {
	switch {
	case p.Graph.Modules[node.Addr.Module] == nil:
		return "Its module is no longer called."
	case node.Kind == refgraph.Orphan:
		return "Its block is no longer in the configuration."
	case p.frames[object.Addr.Module] == nil:
		return "Its module no longer has the instance " + string(object.Addr.Module) + "."
	case node.Resource.Count != nil && object.Addr.Key.Kind == addr.IntKey:
		return "Its index is no longer below count."
	case node.Resource.ForEach != nil && object.Addr.Key.Kind == addr.StringKey:
		return "Its key is no longer in for_each."
	case node.Resource.Enabled != nil && object.Addr.Key.Kind == addr.NoKey:
		return "Its block is no longer enabled."
	default:
		return "Its block now keys its instances in another way."
	}
}

// destroyAll replaces the changes of the refreshing plan with a destroy of every object (rule 26).
func (p *planner) destroyAll() {
	changes := make([]*Change, 0, len(p.objects))
	for _, object := range p.objects {
		c := p.removal(p.nodeFor(object.Addr), object)
		if refreshed := p.current[object.Addr]; refreshed != nil && object.Deposed == "" {
			c.Deps, c.CreateFirst, c.Args = refreshed.Deps, refreshed.CreateFirst, refreshed.Args
		}
		c.Causes = []Cause{{Kind: "destroy-mode", Text: "A destroy removes every object."}}
		p.protect(nil, c)
		changes = append(changes, c)
	}
	p.report(p.Protected()...)
	p.replaceChanges(changes)
	p.Assumptions = slices.DeleteFunc(p.Assumptions, func(a *Assumption) bool {
		return a.Kind != assumedCount && a.Kind != assumedForEach || p.Prior.FromState
	})
}

func (p *planner) replaceChanges(changes []*Change) {
	for _, c := range p.Changes {
		delete(p.current, c.Addr)
	}
	p.Changes = changes
	for _, c := range changes {
		if c.Deposed == "" {
			p.current[c.Addr] = c
		}
	}
}

// nodeFor returns an instance's resource. One in a module that is not at hand gets a node outside the graph.
func (p *planner) nodeFor(instance addr.Instance) *refgraph.Node {
	resource := instance.Resource()
	if node := p.Graph.Resource(resource); node != nil {
		return node
	}
	if p.hidden[resource] == nil {
		p.hidden[resource] = p.Graph.HiddenResource(resource)
	}
	return p.hidden[resource]
}
