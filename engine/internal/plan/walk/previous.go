package walk

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// This file finds a block's count, for_each or enabled in the previous configuration, where the block may have had another address.

// blockKey is one key of a resource or a module call.
type blockKey struct {
	change.Repeated
	addr.Key
}

func blockKeysOf(instance addr.Instance) []blockKey {
	var keys []blockKey
	for of, key := range change.Keys(instance) {
		keys = append(keys, blockKey{of, key})
	}
	return keys
}

// movedKeys returns, for each key in the address of a moved object, the one that it had before the move.
// The two addresses are paired from their ends. A module call that the object has moved into gets the zero value.
func movedKeys(objects []*change.Object) map[blockKey]blockKey {
	moved := map[blockKey]blockKey{}
	for _, object := range objects {
		if object.Addr == object.Previous {
			continue
		}
		now, before := blockKeysOf(object.Addr), blockKeysOf(object.Previous)
		for i, key := range now {
			if j := i + len(before) - len(now); j < 0 {
				moved[key] = blockKey{}
			} else if before[j] != key {
				moved[key] = before[j]
			}
		}
	}
	return moved
}

// beforeMove returns the block and the key that an existing key had before this plan's moves.
func (g *KeyGuesser) beforeMove(of change.Repeated, key addr.Key) blockKey {
	if g.moved == nil {
		g.moved = movedKeys(g.w.objects.All)
	}
	if before, moved := g.moved[blockKey{of, key}]; moved {
		return before
	}
	return blockKey{of, key}
}

// previous returns the block's count, for_each or enabled in the previous configuration, or nil if it had none or another.
// A block whose instances all moved here with their keys counts as the same block.
func (g *KeyGuesser) previous(r *Repetition, existing []addr.Key) *Repetition {
	of := r.Of
	for _, key := range existing {
		if before := g.beforeMove(r.Of, key); before.Key == key && len(g.w.existing.Keys(before.Repeated, r.Argument)) == 0 {
			of = before.Repeated
			break
		}
	}
	if previous := g.previousAt(of, r.Outer); previous != nil && previous.Argument == r.Argument {
		return previous
	}
	return nil
}

// previousAt returns the count, for_each or enabled at an address of the previous configuration, or nil.
// Where a [*] module instance stood for the one in the address, the value is computed for that instance's key.
func (g *KeyGuesser) previousAt(of change.Repeated, outer change.Presence) *Repetition {
	plan := g.plan.Prior.Previous
	if plan == nil {
		return nil
	}
	at := of
	at.Module = ""
	var variables, keys []*value.Value
	var innermost *change.ModuleInstance
	for _, call := range of.Module.Calls() {
		parent := at.Module
		if at.Module = parent.Child(call.Name, call.Key); plan.Modules[at.Module] != nil {
			continue
		}
		at.Module = parent.Child(call.Name, addr.Key{Kind: addr.AnyKey})
		key := change.KeyValue(call.Key)
		if innermost = plan.Modules[at.Module]; innermost == nil || key == nil || len(innermost.Presence.Keys) == 0 {
			return nil
		}
		variable := innermost.Presence.Keys[len(innermost.Presence.Keys)-1]
		if variable.Type() != key.Type() {
			return nil
		}
		variables, keys = append(variables, variable), append(keys, key)
	}
	block, had := plan.Repetitions[at]
	if !had {
		return nil
	}
	if innermost == nil || g.plan.Budget.SpendOutside(min(block.Value.Count(), value.MaxSubstituted)) != nil {
		return newRepetition(block, of, outer)
	}
	block.Value = value.Substitute(block.Value, variables, keys)
	previous := newRepetition(block, of, outer)
	if !g.hasObjects(of.Module) {
		previous.onlyIf = value.Substitute(innermost.Presence.Condition(), variables, keys)
	}
	return previous
}

// hasObjects reports whether an object is in a module instance, or below it.
func (g *KeyGuesser) hasObjects(module addr.ModuleInstance) bool {
	keys := blockKeysOf(addr.Instance{Module: module})
	call := keys[len(keys)-2]
	g.w.existing.build()
	return slices.Contains(g.w.existing.keys[call.Repeated], call.Key)
}

// madeWhen returns what the previous configuration tells of the values under which an instance in state was made.
// It is nil if that configuration is not at hand, or cannot have made the instance.
func (b *blockKeys) madeWhen(key addr.Key) *value.Value {
	before, previous := b.g.beforeMove(b.Of, key), b.previous
	if previous == nil || before.Repeated != previous.Of {
		previous = b.g.previousAt(before.Repeated, b.Outer)
	}
	switch {
	case previous != nil && before.Kind == keyKinds[previous.Argument]:
		return previous.Has(change.KeyValue(before.Key))
	case b.g.plan.Prior.Previous != nil && before.Kind == addr.NoKey:
		return value.Bool(true)
	default:
		return nil
	}
}
