package change

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// ignoreChanges puts the existing object's values into c.Args wherever ignore_changes says so.
// It returns what to compare the result with.
func (p *planner) ignoreChanges(r *resource, c *Change) diff.Object {
	have := diff.Object{Stored: c.Prior.Stored, Previous: c.Prior.Args}
	if r.Resource.IgnoreAll {
		if c.Args = have.Previous; c.Args == nil {
			c.Args = value.Object(nil)
		}
		return have
	}
	for _, path := range r.Resource.IgnoreChanges {
		existing := have.Stored
		if existing == nil || follow(existing, path[:1]) == nil && have.Previous != nil {
			existing = have.Previous
		}
		if existing == nil {
			continue
		}
		if r.isBuiltin() {
			if path = exactPath(path, builtinArguments(c.Args), builtinArguments(existing)); path == nil {
				continue
			}
		}
		kept := follow(existing, path)
		if c.Args = graft(c.Args, path, kept); have.Previous != nil {
			have.Previous = graft(have.Previous, path, kept)
		}
	}
	return have
}

// exactPath returns what the real tools ignore for a path into a value of any type, or nil.
// A last string key picks one entry only of a map: for any other value it stands for the whole.
func exactPath(path hcl.Traversal, configured, existing *value.Value) hcl.Traversal {
	whole := path
	if last, ok := path[len(path)-1].(hcl.TraverseIndex); ok && last.Key.Type() == cty.String {
		whole = path[:len(path)-1]
	}
	at := follow(configured, whole)
	switch {
	case at == nil || follow(existing, whole) == nil:
		return nil
	case at.Kind() == value.MapKind:
		return path
	default:
		return whole
	}
}

// stepKey returns a step as a name, or else as an index.
func stepKey(step hcl.Traverser) (name string, index int, isName bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name, 0, true
	case hcl.TraverseIndex:
		key := value.FromCty(step.Key)
		if i, whole := key.Int64(); whole {
			return "", int(i), false
		}
		return key.Str(), 0, true
	default:
		return "", -1, false
	}
}

// follow returns the part of v at a path, or nil. A single block may be a list of one, or not.
func follow(v *value.Value, path hcl.Traversal) *value.Value {
	for _, step := range path {
		name, index, isName := stepKey(step)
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

// graft returns v with the part at a path replaced, or removed when part is nil.
func graft(v *value.Value, path hcl.Traversal, part *value.Value) *value.Value {
	if len(path) == 0 {
		return part
	}
	name, index, isName := stepKey(path[0])
	rest := path[1:]
	switch {
	case isName && len(rest) == 0 && part != nil && (v == nil || v.IsNull()):
		return value.Object(map[string]*value.Value{name: part})
	case v == nil:
		return nil
	case isName && v.IsMapping():
		return with(v, map[string]*value.Value{name: graft(v.Get(name), rest, part)}).MarkedLike(v)
	case isName && v.IsSequence() && v.Len() == 1:
		rest = path
	case isName || !v.IsSequence() || v.Kind() == value.SetKind || index < 0 || index >= v.Len():
		return v
	}
	elems := make([]*value.Value, v.Len())
	for i := range elems {
		elems[i] = v.At(i)
	}
	if grafted := graft(elems[index], rest, part); grafted != nil {
		elems[index] = grafted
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
