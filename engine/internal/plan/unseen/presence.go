package unseen

import (
	"maps"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// onlyHere returns the condition under which one configuration has a module instance and the other one, whose instances
// are others, does not. twin is the first of others that may be the same instance, as module.db[*] may be module.db[0].
// Both are nil if none may be, if every count and for_each is known, or if a state tells which instances there were.
func (m *modules) onlyHere(address addr.ModuleInstance, own change.Presence, others map[addr.ModuleInstance]*change.ModuleInstance) (when *value.Value, twin *change.ModuleInstance) {
	previous := m.plan.Prior.Previous
	if previous == nil || m.plan.Prior.FromState || len(previous.UnknownKeys)+len(m.plan.UnknownKeys) == 0 {
		return nil, nil
	}
	candidates := []addr.ModuleInstance{address}
	if same := others[address]; same != nil && value.Same(own.Condition(), same.Presence.Condition()) {
		return value.Bool(false), same
	} else if same == nil || address.HasWildcard() {
		if m.plan.Budget.SpendOutside(int64(len(others))) != nil {
			return nil, nil
		}
		candidates = slices.Sorted(maps.Keys(others))
	}
	conditions := []*value.Value{own.Condition()}
	for _, other := range candidates {
		if other.Module() != address.Module() {
			continue
		}
		if has := standsFor(other, others[other].Presence, address, own.Keys); has != nil {
			if conditions = append(conditions, value.Not(has)); twin == nil {
				twin = others[other]
			}
		}
	}
	if twin == nil {
		return nil, nil
	}
	return value.And(conditions...), twin
}

// standsFor returns the condition under which other is there and is the instance at address, or nil if their keys rule that out.
// variables stand for the [*] keys of address.
func standsFor(other addr.ModuleInstance, presence change.Presence, address addr.ModuleInstance, variables []*value.Value) *value.Value {
	var keys, conditions []*value.Value
	otherCalls := other.Calls()
	for i, call := range address.Calls() {
		key, otherKey := change.KeyValue(call.Key), otherCalls[i].Key
		if call.Key.Kind == addr.AnyKey && len(variables) > 0 {
			key, variables = variables[0], variables[1:]
		}
		switch name := change.KeyValue(otherKey); {
		case otherKey.Kind == addr.AnyKey && key != nil && len(keys) < len(presence.Keys) && presence.Keys[len(keys)].Type() == key.Type():
			keys = append(keys, key)
		case call.Key.Kind != addr.AnyKey && call.Key == otherKey:
		case call.Key.Kind != addr.AnyKey || key == nil || name == nil || name.Type() != key.Type():
			return nil
		case otherKey.Kind == addr.IntKey: // The prover reasons about indexes as ranges.
			conditions = append(conditions, value.Not(value.Less(key, name)), value.Less(key, value.Int(int64(otherKey.Int)+1)))
		default:
			conditions = append(conditions, value.OneOf(key, value.Set(name.Type(), []*value.Value{name})))
		}
	}
	return value.And(append(conditions, value.Substitute(presence.Condition(), presence.Keys[:len(keys)], keys))...)
}
