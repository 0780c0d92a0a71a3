package move

import (
	"maps"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Existing collects the moves of a draft's configuration, and returns them with the prior objects at their new addresses.
// It reports problems to the draft. If the moved blocks contradict each other, no object moves.
func Existing(plan *change.Draft) (*Set, *change.Inventory) {
	moves, diags := Collect(plan.Config, plan.Dialect.MovesModules)
	plan.Report(diags...)
	objects := plan.Prior.Objects
	if diags.HasErrors() {
		return moves, change.NewInventory(objects)
	}
	plan.PreviousModules = moves.previousModules(plan.Prior.Previous)
	objects = moves.splitWildcards(objects, plan)
	addresses := make([]addr.Instance, len(objects))
	for i, object := range objects {
		addresses[i] = object.Addr
	}
	moved, diags := moves.Apply(slices.Compact(addresses))
	plan.Report(diags...)
	if len(moved) > 0 {
		objects = slices.Clone(objects)
		for i, object := range objects {
			if to, ok := moved[object.Addr]; ok {
				arrived := *object
				arrived.Addr = to
				convertType(&arrived, plan.Providers)
				objects[i] = &arrived
			}
		}
		change.SortObjects(objects)
	}
	return moves, change.NewInventory(objects)
}

// convertType rewrites a moved object's attributes as its new type reads them, if that type has a model.
// Objects move before the graph is built, so the provider is the one that the new type's name implies.
func convertType(object *change.Object, providers *provider.Resolver) {
	if model := providers.Resolve(provider.Key{Mode: object.Addr.Mode, Type: object.Addr.Type}).Model(); model != nil {
		object.Stored, object.Args = model.MovedFrom(object.Previous.Type, object.Stored), model.MovedFrom(object.Previous.Type, object.Args)
	}
}

// previousModules returns the module instances of a previous configuration, which may be nil, by the address that each moves to.
// An instance stays where it is if another has that address.
func (s *Set) previousModules(previous *change.Plan) map[addr.ModuleInstance]*change.ModuleInstance {
	if previous == nil {
		return nil
	}
	// Each module instance is followed as an object in it that no moved block names.
	objectIn := func(module addr.ModuleInstance) addr.Instance {
		return addr.Instance{Module: module, Block: addr.Block{Type: "*"}}
	}
	var objects []addr.Instance
	for _, module := range slices.Sorted(maps.Keys(previous.Modules)) {
		objects = append(objects, objectIn(module))
	}
	moved, _ := s.Apply(objects) // The warnings are about objects that do not exist.
	byAddress := make(map[addr.ModuleInstance]*change.ModuleInstance, len(objects))
	for address, instance := range previous.Modules {
		if to, moves := moved[objectIn(address)]; moves {
			address = to.Module
		}
		byAddress[address] = instance
	}
	return byAddress
}

// splitWildcards gives an object of its own to each instance that a [*] object may stand for, and that moves without the others.
// That is one whose key a moved block names, or instance 0 of a block that loses its count.
func (s *Set) splitWildcards(objects []*change.Object, plan *change.Draft) []*change.Object {
	if !slices.ContainsFunc(objects, func(object *change.Object) bool { return object.Presence.Keys != nil }) {
		return objects
	}
	keys := []addr.Key{addr.Index(0)}
	for _, st := range s.Statements {
		keys = append(keys, st.From.Key)
		for _, call := range st.From.Module.Calls() {
			keys = append(keys, call.Key)
		}
	}
	slices.SortFunc(keys, addr.Key.Compare)
	keys, objects = slices.Compact(keys), slices.Clone(objects)
	taken := map[addr.Instance]bool{}
	for _, object := range objects {
		taken[object.Addr] = true
	}
	for i := 0; i < len(objects); i++ {
		for _, w := range change.WildcardsOf(objects[i]) {
			together := s.follow(w.Object.Addr).to
			for _, key := range keys {
				w.Object = objects[i]
				if w.Variable() == nil || !w.Fits(change.KeyValue(key)) || plan.Budget.SpendOutside(int64(len(w.Object.Addr.Module)+1)) != nil {
					continue
				}
				from := w.In(w.Object.Addr, key)
				if taken[from] || s.follow(from).to == w.In(together, key) || !plan.Prover.CanHold(w.Has(key)) {
					continue
				}
				rest := *w.Object
				rest.Presence.When = value.And(rest.Presence.Condition(), value.Not(value.Equal(w.Variable(), change.KeyValue(key))))
				objects, taken[from] = append(objects, w.At(key)), true
				objects[i] = &rest
			}
		}
	}
	change.SortObjects(objects)
	return objects
}
