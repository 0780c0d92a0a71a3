package attrs

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

var null = value.Null(cty.DynamicPseudoType)

// IsSet reports whether an argument has a value. A null argument, or an empty list of blocks, is left for the provider to compute.
func IsSet(arg *value.Value) bool {
	return arg != nil && !arg.IsNull() && (!arg.IsBlocks() || arg.Len() > 0)
}

// Unchanged returns the stored attributes that none of the differences affects.
func Unchanged(stored *value.Value, differences []diff.Difference) *value.Value {
	if stored == nil || len(differences) == 0 {
		return stored
	}
	edits := map[string]*value.Value{}
	for _, d := range differences {
		if edits[d.Top()] = nil; d.Top() == "input" {
			edits["output"] = nil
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
