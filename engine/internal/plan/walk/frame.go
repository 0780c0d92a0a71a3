package walk

import (
	"cmp"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Frame is a module instance while it is being evaluated.
type Frame struct {
	*change.ModuleInstance
	parent *Frame
	// member holds the count.index or each values with which the call's arguments are evaluated.
	member member
	// existed is that of the member, or else that of an enclosing module instance.
	existed *value.Value
	// calls holds the module calls that have been expanded here, by name.
	calls map[string]*call
	// validating marks a frame that is no instance, but stands for the module before anything is planned. See ValidateUnevaluated.
	validating bool
}

// call is one module call in one frame.
type call struct {
	expansion
	frames []*Frame
	// values caches callValue by the name of the output. The value with all outputs is under "".
	values map[string]*value.Value
}

func (w *Walker) addFrame(parent *Frame, address addr.ModuleInstance, module *refgraph.Module, m member) *Frame {
	f := &Frame{
		ModuleInstance: &change.ModuleInstance{Addr: address, Origin: address, Module: module, Values: make([]*value.Value, module.Slots)},
		parent:         parent, member: m,
	}
	if previous := w.plan.PreviousModules[address]; previous != nil {
		f.Origin = previous.Origin
	}
	if parent != nil {
		f.Parent, f.Presence, f.existed = parent.ModuleInstance, m.presence.Within(parent.Presence), cmp.Or(m.existed, parent.existed)
	}
	w.plan.Modules[address], w.frames[module] = f.ModuleInstance, append(w.frames[module], f)
	return f
}

// Frames returns the instances of a module, in order.
func (w *Walker) Frames(module *refgraph.Module) []*Frame { return w.frames[module] }

// callValue returns a module call's value. When the reference names one output, the value holds only that one,
// because the others may not be evaluated yet.
func (f *Frame) callValue(ref *eval.Ref) *value.Value {
	c := f.calls[ref.Name]
	if c == nil || f.Module.Target(ref) == nil {
		return value.Failure()
	}
	if v := c.values[ref.Output]; v != nil {
		return v
	}
	instances := make([]*value.Value, len(c.frames))
	for i, child := range c.frames {
		instances[i] = child.outputs(ref.Output)
	}
	if c.values == nil {
		c.values = map[string]*value.Value{}
	}
	c.values[ref.Output] = c.collect(instances)
	return c.values[ref.Output]
}

// outputs returns an object of the frame's outputs: the one named, or all of them for "".
func (f *Frame) outputs(only string) *value.Value {
	m := f.Module
	if m.Broken {
		return value.Failure()
	}
	if m.Opaque != nil {
		identity := append([]*value.Value{value.String(string(f.Origin))}, f.Presence.Keys...)
		return value.Offline(value.Source{Kind: wire.InputModule, Name: m.Call.Source}, identity...).NotNull()
	}
	get := func(node *refgraph.Node) *value.Value {
		if v := f.Values[node.Slot]; v != nil {
			return v
		}
		return value.Failure()
	}
	if only != "" {
		return value.SortedObject([]string{only}, []*value.Value{get(m.Outputs[only])})
	}
	outputs := make(map[string]*value.Value, len(m.Outputs))
	for name, node := range m.Outputs {
		outputs[name] = get(node)
	}
	if m.Incomplete {
		return value.Object(outputs).Open(value.Failure())
	}
	return value.Object(outputs)
}
