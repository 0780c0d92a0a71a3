package change

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Inventory indexes the existing objects by the addresses that they have after this plan's moves.
type Inventory struct {
	// All is sorted by key, except for the objects from Add.
	All []*Object

	byResource map[addr.Resource][]*Object
	current    map[addr.Instance]*Object
	wildcards  map[Repeated][]Wildcard
	// staying holds the conditions from MayStay.
	staying map[keyOf]*value.Value
}

type keyOf struct {
	Repeated
	addr.Key
}

// NewInventory indexes sorted objects.
func NewInventory(objects []*Object) *Inventory {
	inv := &Inventory{
		All: make([]*Object, 0, len(objects)), byResource: map[addr.Resource][]*Object{}, current: make(map[addr.Instance]*Object, len(objects)),
		wildcards: map[Repeated][]Wildcard{}, staying: map[keyOf]*value.Value{},
	}
	for _, object := range objects {
		inv.Add(object)
	}
	return inv
}

// Add adds an object. One with a [*] key is copied, so that a plan can narrow it to the keys that it has no other object for.
func (inv *Inventory) Add(object *Object) {
	if object.Stored == nil && object.Addr.HasWildcard() {
		object = new(*object)
		for of, w := range WildcardsOf(object) {
			inv.wildcards[of] = append(inv.wildcards[of], w)
		}
	}
	resource := object.Addr.Resource()
	inv.All, inv.byResource[resource] = append(inv.All, object), append(inv.byResource[resource], object)
	if object.Deposed == "" {
		inv.current[object.Addr] = object
	}
}

// Wildcards returns the objects that stand for a block's instances with unknown keys, or for those inside them.
func (inv *Inventory) Wildcards(of Repeated) []Wildcard { return inv.wildcards[of] }

// MayStay records that a block has no instance of its own with a key, but that its [*] instance has that key if a condition holds.
func (inv *Inventory) MayStay(of Repeated, key addr.Key, when *value.Value) {
	inv.staying[keyOf{of, key}] = when
}

// Leaves returns the condition under which an object that has no configured instance exists, and is not kept by MayStay.
func (inv *Inventory) Leaves(object *Object) *value.Value {
	when := object.Presence.Condition()
	if len(inv.staying) > 0 && object.Deposed == "" {
		for of, key := range Keys(object.Addr) {
			if stays := inv.staying[keyOf{of, key}]; stays != nil {
				when = value.And(when, value.Not(stays))
			}
		}
	}
	return when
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
	c.Causes = []Cause{{Kind: wire.CauseDeposed, Text: "It is left over from a replacement that did not finish."}}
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
