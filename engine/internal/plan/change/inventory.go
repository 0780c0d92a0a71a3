package change

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Inventory indexes the existing objects by the addresses that they have after this plan's moves.
type Inventory struct {
	// All is sorted by key.
	All []*Object

	byResource map[addr.Resource][]*Object
	current    map[addr.Instance]*Object
}

// NewInventory indexes sorted objects.
func NewInventory(objects []*Object) *Inventory {
	inv := &Inventory{All: objects, byResource: map[addr.Resource][]*Object{}, current: make(map[addr.Instance]*Object, len(objects))}
	for _, object := range objects {
		resource := object.Addr.Resource()
		inv.byResource[resource] = append(inv.byResource[resource], object)
		if object.Deposed == "" {
			inv.current[object.Addr] = object
		}
	}
	return inv
}

// Current returns the object at an address that is not deposed, or nil.
func (inv *Inventory) Current(address addr.Instance) *Object { return inv.current[address] }

// Of returns a resource's objects in all instances of its module, deposed ones included.
func (inv *Inventory) Of(resource addr.Resource) []*Object { return inv.byResource[resource] }

// Resources lists each resource that has an object, for the reference graph.
func (inv *Inventory) Resources() []refgraph.Stored {
	var stored []refgraph.Stored
	for _, object := range inv.All {
		if resource := object.Addr.Resource(); inv.byResource[resource][0] == object {
			stored = append(stored, refgraph.Stored{Addr: resource, Provider: object.Provider})
		}
	}
	return stored
}

// Deletion returns the change that deletes one of the objects in a plan.
func (inv *Inventory) Deletion(plan *Plan, node *refgraph.Node, object *Object) *Change {
	c := &Change{
		Addr: object.Addr, Deposed: object.Deposed, Action: wire.Delete, Node: node, Prior: object,
		Deps: object.Deps, CreateFirst: object.CreateFirst,
	}
	if object.Deposed == "" {
		return c
	}
	// A deposed object is ordered by the dependencies of the current object (rule 20).
	c.CreateFirst, c.Deps = true, nil
	c.Causes = []Cause{{Kind: "deposed", Text: "It is left over from a replacement that did not finish."}}
	if current := inv.current[object.Addr]; current != nil {
		c.Deps = current.Deps
		if planned := plan.current[object.Addr]; planned != nil {
			c.Deps = planned.Deps
		}
	} else if node.Provider != nil {
		c.Deps = node.Provider.ApplyDeps
	}
	return c
}
