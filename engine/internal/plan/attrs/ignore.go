package attrs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// IgnoreChanges overwrites the parts of c.Args that ignore_changes names with the existing object's values.
// It returns the existing object in the form that c.Args is then compared with.
func (r *Resource) IgnoreChanges(c *change.Change) diff.Object {
	have := diff.Object{Stored: c.Prior.Stored, Previous: c.Prior.Args}
	if r.Resource.IgnoreAll {
		if c.Args = have.Previous; c.Args == nil {
			c.Args = value.Object(nil)
		}
		return have
	}
	for _, path := range r.Resource.IgnoreChanges {
		existing := have.Stored
		if existing == nil || Follow(existing, path[:1]) == nil && have.Previous != nil {
			existing = have.Previous
		}
		if existing == nil {
			continue
		}
		if model := r.Type.Model(); model != nil {
			if path = exactPath(path, model.Arguments(c.Args), model.Arguments(existing)); path == nil {
				continue
			}
		}
		kept := Follow(existing, path)
		if c.Args = replaceAt(c.Args, path, kept); have.Previous != nil {
			have.Previous = replaceAt(have.Previous, path, kept)
		}
	}
	return have
}

// exactPath returns the path that Terraform really ignores in an argument of any type, or nil if it ignores nothing.
// input["a"] ignores one entry if input is a map, but the whole of input if it is an object.
func exactPath(path hcl.Traversal, configured, existing *value.Value) hcl.Traversal {
	whole := path
	if last, ok := path[len(path)-1].(hcl.TraverseIndex); ok && last.Key.Type() == cty.String {
		whole = path[:len(path)-1]
	}
	at := Follow(configured, whole)
	switch {
	case at == nil || Follow(existing, whole) == nil:
		return nil
	case at.Kind() == value.MapKind:
		return path
	default:
		return whole
	}
}

// nameOrIndex returns one part of a path as an attribute name or map key, or else as a list index.
func nameOrIndex(part hcl.Traverser) (name string, index int, isName bool) {
	switch part := part.(type) {
	case hcl.TraverseAttr:
		return part.Name, 0, true
	case hcl.TraverseIndex:
		key := value.FromCty(part.Key)
		if i, whole := key.Int64(); whole {
			return "", int(i), false
		}
		return key.Str(), 0, true
	default:
		return "", -1, false
	}
}

// Follow returns the part of v at a path, or nil. A single nested block matches with or without the index [0].
func Follow(v *value.Value, path hcl.Traversal) *value.Value {
	for _, part := range path {
		name, index, isName := nameOrIndex(part)
		switch {
		case v == nil:
			return nil
		case !v.IsKnown():
			v = v.Attr(name)
		case isName && v.IsSequence() && v.Len() == 1:
			v = v.At(0).Get(name)
		case isName:
			v = v.Get(name)
		case v.IsSequence() && index >= 0 && index < v.Len():
			v = v.At(index)
		case !v.IsMapping() || index != 0:
			return nil
		}
	}
	return v
}

// replaceAt returns v with the part at a path replaced, or removed when part is nil.
func replaceAt(v *value.Value, path hcl.Traversal, part *value.Value) *value.Value {
	if len(path) == 0 {
		return part
	}
	name, index, isName := nameOrIndex(path[0])
	rest := path[1:]
	switch {
	case isName && len(rest) == 0 && part != nil && (v == nil || v.IsNull()):
		return value.Object(map[string]*value.Value{name: part})
	case v == nil:
		return nil
	case isName && v.IsMapping():
		return With(v, map[string]*value.Value{name: replaceAt(v.Get(name), rest, part)}).MarkedLike(v)
	case isName && v.IsSequence() && v.Len() == 1:
		rest = path
	case isName || !v.IsSequence() || v.Kind() == value.SetKind || index < 0 || index >= v.Len():
		return v
	}
	elems := v.Elements()
	if replaced := replaceAt(elems[index], rest, part); replaced != nil {
		elems[index] = replaced
	}
	switch {
	case v.IsBlocks():
		return value.Blocks(elems)
	case v.Kind() == value.ListKind:
		return value.List(v.Type().ElementType(), elems)
	default:
		return value.Tuple(elems)
	}
}
