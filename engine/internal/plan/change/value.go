package change

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/wire"
)

var null = value.Null(cty.DynamicPseudoType)

func afterApply(c *Change) *value.Value {
	return value.AfterApply(value.Source{Kind: "state", Instance: &c.Addr})
}

// plannedValue returns what references to a managed instance read during the plan.
func (p *planner) plannedValue(r *resource, c *Change) *value.Value {
	if r.isBuiltin() && c.Action != wire.NoOp {
		return plannedBuiltin(c)
	}
	if c.Creates() {
		return with(r.value(c, c.Args, nil, afterApply(c)), p.plannedAttributes(r, c)).OwnedBy(&c.Addr)
	}
	v := p.withData(c, r.value(c, c.Args, unchanged(c.Prior.Stored, c.Differences), c.Prior.rest))
	if c.Action == wire.NoOp || len(r.facts.Volatile()) == 0 {
		return v
	}
	volatile := map[string]*value.Value{}
	for _, name := range r.facts.Volatile() {
		if !isSet(c.Args.Get(name)) {
			volatile[name] = afterApply(c).Attr(name)
		}
	}
	return with(v, volatile).OwnedBy(&c.Addr)
}

// plannedAttributes returns the unset attributes that the provider fills in while it plans a new object.
// The real tool knows them then, so they must not break a count.
func (p *planner) plannedAttributes(r *resource, c *Change) map[string]*value.Value {
	var planned map[string]*value.Value
	var old *value.Value
	if c.Prior != nil {
		old = r.value(c, c.Prior.Args, unchanged(c.Prior.Stored, c.Differences), c.Prior.rest)
	}
	fill := func(name string, lasts bool) {
		if isSet(c.Args.Get(name)) {
			return
		}
		if planned == nil {
			planned = map[string]*value.Value{}
		}
		planned[name] = value.Offline(value.Source{Kind: "other", Instance: &c.Addr}, afterApply(c)).Attr(name)
		if lasts && old != nil && (c.Prior.Args == nil || !isSet(c.Prior.Args.Get(name))) {
			planned[name] = old.Get(name)
		}
	}
	// A default, or a setting of the provider, is the same for a replacement as for the object that it replaces.
	prefix, _, _ := strings.Cut(c.Addr.Type, "_")
	for _, name := range r.facts.Planned() {
		fill(name, slices.Contains(p.Facts.Provider(prefix).Scope, name))
	}
	for name := range r.facts.Defaults() {
		fill(name, true)
	}
	return planned
}

// value returns an instance's value: what state holds, then its arguments, then an unknown for anything else.
func (r *resource) value(c *Change, args, stored, rest *value.Value) *value.Value {
	if args == nil {
		args = value.Object(nil)
	}
	if r.isBuiltin() {
		return existingBuiltin(args, stored, rest).OwnedBy(&c.Addr)
	}
	return r.overlay(args, stored, rest).OwnedBy(&c.Addr)
}

// overlay returns the open object of one block. A stored attribute wins, because it holds what the provider
// added inside it, so the caller leaves out the stored attributes that change.
func (r *resource) overlay(args, stored, rest *value.Value) *value.Value {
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
		case !isSet(arg):
		case isSet(v):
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

// openBlocks copies nested blocks for one instance, even those that all instances share, so it counts them.
func (r *resource) openBlocks(blocks, rest *value.Value) *value.Value {
	const stepsPerBlock = 80
	if r.budget.SpendOutside(stepsPerBlock*int64(blocks.Len())) != nil {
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

// isSet reports whether an argument has a value. One that is null, or has no blocks, reads as computed.
func isSet(arg *value.Value) bool {
	return arg != nil && !arg.IsNull() && (!arg.IsBlocks() || arg.Len() > 0)
}

// unchanged returns the stored attributes that no difference touches.
func unchanged(stored *value.Value, differences []diff.Difference) *value.Value {
	if stored == nil || len(differences) == 0 {
		return stored
	}
	edits := map[string]*value.Value{}
	for _, d := range differences {
		if edits[d.Top()] = nil; d.Top() == "input" {
			edits["output"] = nil
		}
	}
	return with(stored, edits)
}

// with returns an object or map with some entries replaced, or removed where the edit is nil.
func with(object *value.Value, edits map[string]*value.Value) *value.Value {
	if len(edits) == 0 {
		return object
	}
	entries := make(map[string]*value.Value, object.Len()+len(edits))
	for i, name := range object.Keys() {
		entries[name] = object.At(i)
	}
	for name, v := range edits {
		if entries[name] = v; v == nil {
			delete(entries, name)
		}
	}
	if object.Kind() == value.MapKind {
		return value.Map(object.Type().ElementType(), entries)
	}
	if rest := object.Rest(); rest != nil {
		return value.Object(entries).Open(rest)
	}
	return value.Object(entries)
}

// withData adds the attributes that the user supplied for an instance, or for all those of its resource.
func (p *planner) withData(c *Change, v *value.Value) *value.Value {
	if len(p.Data) == 0 {
		return v
	}
	edits := map[string]*value.Value{}
	for _, key := range []string{c.Node.Addr.String(), c.Addr.Module.Qualify(c.Addr.Block.String()), c.Addr.String()} {
		if given := p.Data[key]; given != nil {
			p.usedData[key] = true
			for i, name := range given.Keys() {
				edits[name] = given.At(i)
			}
		}
	}
	return with(v, edits).OwnedBy(&c.Addr)
}
