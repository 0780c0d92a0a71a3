package change

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Unseen is something that is new, differs or goes, and could not be looked into. See wire.Unseen.
type Unseen struct {
	Address string
	Action  wire.Action
	// Range is the block's header in the current configuration, and PreviousRange in the previous one. Either may be zero.
	Range, PreviousRange hcl.Range
	Causes               []Cause
	Remedy               string
}

// OpaqueInstance is an instance of a module whose source is not at hand, which the apply makes or destroys.
type OpaqueInstance struct {
	Addr addr.ModuleInstance
	// Action is Create or Delete.
	Action wire.Action
	// Evaluated is the instance in the configuration that has it. It is nil for a deleted one that only a state shows.
	Evaluated *ModuleInstance
}

// Arguments returns the evaluated arguments of the call of a module whose source is not at hand. It is nil for any other instance.
func (m *ModuleInstance) Arguments() *value.Value {
	if m == nil || m.Module.Opaque == nil {
		return nil
	}
	return m.Values[m.Module.Opaque.Slot]
}

// OpaqueAround returns the module whose source is not at hand, and its instance, that is or holds a module instance. The module is nil if there is none.
func (p *Plan) OpaqueAround(inner addr.ModuleInstance) (addr.ModuleInstance, *refgraph.Module) {
	var instance addr.ModuleInstance
	module := p.Graph.Root
	for _, call := range inner.Calls() {
		if instance, module = instance.Child(call.Name, call.Key), module.Calls[call.Name]; module == nil || module.Opaque != nil {
			return instance, module
		}
	}
	return "", nil
}

// MayHaveModule is HasModule, but also holds when the instance may be one of those that a [*] stands for.
func (p *Plan) MayHaveModule(instance addr.ModuleInstance) bool {
	var at addr.ModuleInstance
	module := p.Graph.Root
	for _, call := range instance.Calls() {
		if module = module.Calls[call.Name]; module == nil {
			return false
		}
		exact, wildcard := at.Child(call.Name, call.Key), at.Child(call.Name, addr.Key{Kind: addr.AnyKey})
		keyFits := call.Key.Kind == addr.IntKey && module.Call.Count != nil || call.Key.Kind == addr.StringKey && module.Call.ForEach != nil
		switch {
		case p.HasModule(exact):
			at = exact
		case p.HasModule(wildcard) && keyFits:
			at = wildcard
		default:
			return false
		}
	}
	return true
}
