package result

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// sameOnBothSides are the kinds of assumption that can hide no change in a block that is the same as before.
// Any other kind, such as an argument that is taken as unchanged, bears on a change even if its object does nothing.
var sameOnBothSides = []string{wire.AssumedCount, wire.AssumedForEach, wire.AssumedPreviousInstances, wire.AssumedModule}

// markUnrelated marks the assumptions that the change does not touch. Without a previous configuration there are none.
func markUnrelated(result *wire.Result, plan *change.Plan) {
	previous := plan.Prior.Previous
	if previous == nil || len(result.Assumptions) == 0 {
		return
	}
	// touched holds the addresses of what changes, and of the resources, calls and modules around it.
	touched := map[string]bool{}
	for _, c := range plan.Changes {
		if c.Action != wire.NoOp {
			touch(touched, addr.Target{Module: c.Addr.Module, Block: c.Addr.Block})
		}
	}
	for _, u := range plan.Unseen {
		if target, err := addr.ParseTarget(u.Address); err == nil {
			touch(touched, target)
		}
	}
	for block, keys := range plan.UnknownKeys {
		if was := previous.UnknownKeys[block]; was == nil || !value.Same(was, keys) {
			touched[block.String()] = true
		}
	}
	for block := range previous.UnknownKeys {
		if plan.UnknownKeys[block] == nil {
			touched[block.String()] = true
		}
	}
	for i, a := range result.Assumptions {
		if !slices.Contains(sameOnBothSides, a.Kind) {
			continue
		}
		result.Assumptions[i].Unrelated = !slices.ContainsFunc(a.Addresses, func(address string) bool {
			if instance, err := addr.ParseInstance(address); err == nil {
				address = instance.Module.Qualify(instance.Block.String())
			}
			return touched[address]
		})
	}
}

func touch(touched map[string]bool, target addr.Target) {
	if !target.IsModule() {
		touched[target.Module.Qualify(target.Block.String())] = true
	}
	var module addr.ModuleInstance
	for _, call := range target.Module.Calls() {
		touched[string(module.Child(call.Name, addr.Key{}))] = true
		module = module.Child(call.Name, call.Key)
		touched[string(module)] = true
	}
}
