package change

import (
	"cmp"
	"iter"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// An object with [*] in its address stands for all the instances of a previous configuration whose keys were not
// known offline. Its values are terms over a variable for that key. This file gives the key a value.

// Wildcard is one [*] in the address of an object.
type Wildcard struct {
	Object *Object
	// level counts the [*] keys before this one.
	level int
}

// Variable returns the variable that stands for the key. It is nil if the previous count or for_each had an error.
func (w Wildcard) Variable() *value.Value {
	if w.level >= len(w.Object.Presence.Keys) {
		return nil
	}
	return w.Object.Presence.Keys[w.level]
}

// Has returns the condition under which the object stands for an instance with that key, among others.
func (w Wildcard) Has(key addr.Key) *value.Value {
	if !w.Fits(KeyValue(key)) {
		return value.Bool(false)
	}
	return w.substitute(w.Object.Presence.Condition(), KeyValue(key))
}

// Fits reports whether a key is of the kind that the previous instances had: an index, or a name.
func (w Wildcard) Fits(key *value.Value) bool {
	return key != nil && (w.Variable() == nil || w.Variable().Type() == key.Type())
}

// KeyValue returns an index or a name as a value, and nil for any other key.
func KeyValue(key addr.Key) *value.Value {
	switch key.Kind {
	case addr.IntKey:
		return value.Int(int64(key.Int))
	case addr.StringKey:
		return value.String(key.Str)
	default:
		return nil
	}
}

func (w Wildcard) substitute(v, key *value.Value) *value.Value {
	if v == nil || w.Variable() == nil {
		return v
	}
	return value.Substitute(v, []*value.Value{w.Variable()}, []*value.Value{key})
}

// Narrow gives the object the variable of the [*] instance that takes it over. That is another variable if an
// outer [*] has become a known key. Otherwise it may be known not to be some keys, which have instances of their own now.
func (w Wildcard) Narrow(variable *value.Value) {
	if w.Variable() == nil || value.Same(w.Variable(), variable) && value.SameExclusions(w.Variable(), variable) {
		return
	}
	args := cmp.Or(w.Object.argsBeforeNarrowing, w.Object.Args)
	*w.Object = *w.with(variable)
	w.Object.argsBeforeNarrowing = args
}

// Against returns the object to compare arguments with. Narrow may have rewritten a term that the arguments still have.
func (o *Object) Against(args *value.Value) *Object {
	if o.argsBeforeNarrowing == nil {
		return o
	}
	elems := make([]*value.Value, o.Args.Len())
	for i, name := range o.Args.Keys() {
		if elems[i] = o.argsBeforeNarrowing.Get(name); args.Get(name) == nil || !value.Same(elems[i], args.Get(name)) {
			elems[i] = o.Args.At(i)
		}
	}
	object := *o
	object.Args = value.SortedObject(o.Args.Keys(), elems)
	return &object
}

// with returns a copy of the object in which key takes the place of the variable.
func (w Wildcard) with(key *value.Value) *Object {
	object := *w.Object
	object.Rest, object.Presence.When = w.substitute(object.Rest, key), w.substitute(object.Presence.When, key)
	if object.Args != nil { // Each argument has its own bound on the work.
		elems := make([]*value.Value, object.Args.Len())
		for i := range elems {
			elems[i] = w.substitute(object.Args.At(i), key)
		}
		object.Args = value.SortedObject(object.Args.Keys(), elems)
	}
	if w.Variable() != nil {
		object.Presence.Keys = slices.Clone(object.Presence.Keys)
		object.Presence.Keys[w.level] = key
	}
	return &object
}

// At returns the object that the wildcard stands for at one key.
func (w Wildcard) At(key addr.Key) *Object {
	object := w.with(KeyValue(key))
	object.argsBeforeNarrowing = nil
	object.Addr, object.Previous = w.In(object.Addr, key), w.In(object.Previous, key)
	if w.Variable() != nil {
		object.Presence.Keys = slices.Delete(object.Presence.Keys, w.level, w.level+1)
	}
	return object
}

// Fuel returns about how much work Narrow and At are.
func (w Wildcard) Fuel() int64 {
	if w.Object.Args == nil {
		return 1
	}
	return min(w.Object.Args.Count(), value.MaxSubstituted)
}

// In puts a key in the place of this [*] in an address that the object has or had.
func (w Wildcard) In(address addr.Instance, key addr.Key) addr.Instance {
	level := w.level
	var module addr.ModuleInstance
	for _, call := range address.Module.Calls() {
		if call.Key.Kind == addr.AnyKey {
			if level--; level == -1 {
				call.Key = key
			}
		}
		module = module.Child(call.Name, call.Key)
	}
	if address.Module = module; level == 0 && address.Key.Kind == addr.AnyKey {
		address.Key = key
	}
	return address
}

// Keys yields each repeated block on the way to an instance, outermost first, with the key that the instance has there.
func Keys(instance addr.Instance) iter.Seq2[Repeated, addr.Key] {
	return func(yield func(Repeated, addr.Key) bool) {
		var module addr.ModuleInstance
		for _, call := range instance.Module.Calls() {
			if !yield(Repeated{Module: module, Call: call.Name}, call.Key) {
				return
			}
			module = module.Child(call.Name, call.Key)
		}
		yield(Repeated{Module: module, Block: instance.Block}, instance.Key)
	}
}

// WildcardsOf yields each [*] in an object's address, with the block that it is the key of.
func WildcardsOf(object *Object) iter.Seq2[Repeated, Wildcard] {
	return func(yield func(Repeated, Wildcard) bool) {
		level := 0
		for of, key := range Keys(object.Addr) {
			if key.Kind == addr.AnyKey {
				if !yield(of, Wildcard{object, level}) {
					return
				}
				level++
			}
		}
	}
}
