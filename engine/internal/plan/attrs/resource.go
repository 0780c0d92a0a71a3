// Package attrs builds the value that a reference to a resource instance reads, without a provider schema.
//
// The value has the attributes in state, then the configured arguments, then an unknown for any other attribute.
package attrs

import (
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Resource is a resource block, with what all its instances share.
type Resource struct {
	*refgraph.Node
	// Compared caches the comparisons of values that many instances share.
	Compared *diff.Shared

	input *change.Input
}

// NewResource returns the Resource for a node of a plan with the given input.
func NewResource(node *refgraph.Node, in *change.Input) *Resource {
	return &Resource{Node: node, Compared: diff.NewShared(in.Budget), input: in}
}

// AfterApply returns a value that is known only once the change is applied.
func AfterApply(c *change.Change) *value.Value {
	return value.AfterApply(value.Source{Kind: wire.InputState, Instance: &c.Addr})
}

// Value returns an instance's value from its arguments and stored attributes, either of which may be nil.
// Any other attribute is read from rest.
func (r *Resource) Value(c *change.Change, args, stored, rest *value.Value) *value.Value {
	if args == nil {
		args = value.Object(nil)
	}
	rest = rest.WithSchema(r.Type)
	if model := r.Type.Model(); model != nil {
		return model.Existing(args, stored, rest).OwnedBy(&c.Addr, r.Type)
	}
	return r.Type.Conceal(r.overlay(args, stored, rest)).OwnedBy(&c.Addr, r.Type)
}

// Existing returns the value of an instance's object as it is before the plan.
func (r *Resource) Existing(c *change.Change, object *change.Object) *value.Value {
	return r.Value(c, object.Args, object.Stored, object.Rest)
}

// Planned returns the value of a managed instance whose action has been decided.
func (r *Resource) Planned(c *change.Change, supplied *Supplied) *value.Value {
	if model := r.Type.Model(); model != nil && c.Action != wire.NoOp {
		return plannedByModel(model, c).OwnedBy(&c.Addr, r.Type)
	}
	if c.Creates() {
		return With(r.Value(c, c.Args, nil, AfterApply(c)), r.plannedAttributes(c)).OwnedBy(&c.Addr, r.Type)
	}
	v := supplied.Apply(c, r.Value(c, c.Args, Unchanged(c, c.Differences), c.Prior.Rest))
	if c.Action == wire.NoOp || len(r.Type.Volatile()) == 0 {
		return v
	}
	volatile := map[string]*value.Value{}
	for _, name := range r.Type.Volatile() {
		if !IsSet(c.Args.Get(name)) {
			volatile[name] = AfterApply(c).Attr(name)
		}
	}
	return With(v, volatile).OwnedBy(&c.Addr, r.Type)
}

// plannedAttributes returns the unset attributes that the provider fills in while it plans a new object.
// Terraform knows them during the plan, so a count may use them.
func (r *Resource) plannedAttributes(c *change.Change) map[string]*value.Value {
	var planned map[string]*value.Value
	var old *value.Value
	if c.Prior != nil {
		old = r.Value(c, c.Prior.Args, Unchanged(c, c.Differences), c.Prior.Rest)
	}
	fill := func(name string, survivesReplacement bool) {
		if IsSet(c.Args.Get(name)) {
			return
		}
		if planned == nil {
			planned = map[string]*value.Value{}
		}
		planned[name] = value.Offline(value.Source{Kind: wire.InputOther, Instance: &c.Addr}, AfterApply(c)).WithSchema(r.Type).Attr(name)
		if survivesReplacement && old != nil && (c.Prior.Args == nil || !IsSet(c.Prior.Args.Get(name))) {
			planned[name] = old.Get(name)
		}
	}
	// A default, or a setting of the provider, is the same for a replacement as for the object that it replaces.
	for _, name := range r.Type.Planned() {
		fill(name, slices.Contains(r.Type.Provider().Scope, name))
	}
	for name := range r.Type.Defaults() {
		fill(name, true)
	}
	return planned
}

// overlay merges the arguments of one block with its stored attributes. A stored attribute wins, because it includes
// what the provider added to the argument. The caller must therefore remove those that change, with Unchanged.
func (r *Resource) overlay(args, stored, rest *value.Value) *value.Value {
	if stored == nil || !stored.IsMapping() {
		stored = value.Object(nil)
	}
	keys := args.Keys()
	if stored.Len() > 0 {
		keys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(keys, stored.Keys()))))
	}
	names, elems := make([]string, 0, len(keys)), make([]*value.Value, 0, len(keys))
	for _, name := range keys {
		arg, v := args.Get(name), stored.Get(name)
		switch {
		case !IsSet(arg):
		case IsSet(v):
			v = v.MarkedLike(arg)
			if arg.HasSensitive() && !v.HasSensitive() {
				v = v.Sensitive()
			}
		case arg.IsBlocks():
			v = r.openBlocks(arg, rest.Attr(name))
		default:
			v = arg
		}
		if v != nil {
			names, elems = append(names, name), append(elems, v)
		}
	}
	return value.SortedObject(names, elems).Open(rest)
}

// openBlocks copies nested blocks so that each reads its unset attributes from rest.
// It spends fuel, because every instance gets its own copy of blocks that were evaluated only once.
func (r *Resource) openBlocks(blocks, rest *value.Value) *value.Value {
	const fuelPerBlock = 80
	if r.input.Budget.SpendOutside(fuelPerBlock*int64(blocks.Len())) != nil {
		return blocks
	}
	elems := make([]*value.Value, blocks.Len())
	for i := range elems {
		if elems[i] = blocks.At(i); elems[i].Kind() == value.ObjectKind {
			elems[i] = r.overlay(elems[i], nil, rest.Attr(strconv.Itoa(i)))
		}
	}
	return value.Blocks(elems).MarkedLike(blocks)
}
