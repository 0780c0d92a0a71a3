package attrs

import (
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// IsSet reports whether an argument has a value. A null argument, or an empty list of blocks, is left for the provider to compute.
func IsSet(arg *value.Value) bool {
	return arg != nil && !arg.IsNull() && (!arg.IsBlocks() || arg.Len() > 0)
}

// Unchanged returns the stored attributes of a change's prior object that none of the differences affects.
func Unchanged(c *change.Change, differences []diff.Difference) *value.Value {
	stored := c.Prior.Stored
	if stored == nil || len(differences) == 0 {
		return stored
	}
	edits := map[string]*value.Value{}
	for _, d := range differences {
		edits[d.Top()] = nil
		for _, name := range c.Node.Type.ComputedFrom(d.Top()) {
			edits[name] = nil
		}
	}
	return With(stored, edits)
}

// With returns an object or map with some entries replaced. An entry whose edit is nil is removed.
func With(object *value.Value, edits map[string]*value.Value) *value.Value {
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
