package value

import "github.com/zclconf/go-cty/cty"

// selection records the collection that an unknown was picked from, and the unknown that picked it.
type selection struct {
	op                string
	selector, options *Value
}

// Select returns the element that an unknown selector picks from a known collection of options. If the options are
// resources, the result remembers them, so that x[key].id depends only on their ids, and does not change when another
// of their arguments does.
func Select(op string, ty cty.Type, selector, options *Value) *Value {
	v := Choose(op, ty, selector, options)
	if t := v.body.term; t != nil {
		t.recompute = func(o []*Value) *Value {
			if o[0].IsKnown() && op == "index" {
				return orFailure(Index(o[1], o[0]))
			}
			return Select(op, ty, o[0], o[1])
		}
	}
	if options.HasOpen() && options.Rest() == nil {
		v.body.extra = &extra{selection: &selection{op, selector, options}}
		v.flags &^= sensitive
		return v.SensitiveLike(selector, options)
	}
	return v
}

// selectedAttr reads an attribute of a value that Select made. It returns nil for any other value.
func (v *Value) selectedAttr(name string) *Value {
	if v.kind != UnknownKind || v.body.extras().selection == nil {
		return nil
	}
	from := v.body.extra.selection
	return Select(from.op, cty.DynamicPseudoType, from.selector, from.options.project(name)).SensitiveLike(v)
}

// project returns a collection with that attribute of each element, or null where there is none.
func (v *Value) project(name string) *Value {
	known := v.body.extras().projections
	if known == nil {
		known = map[string]projection{}
		v.body.editExtras(func(e *extra) { e.projections = known })
	}
	if old := known[name]; Identical(old.source, v) {
		return old.result
	}
	elems := make([]*Value, v.Len())
	for i := range elems {
		var err error
		if elems[i], err = GetAttr(v.At(i), name); err != nil {
			elems[i] = Null(cty.DynamicPseudoType)
		}
	}
	result := Tuple(elems)
	if v.IsMapping() {
		result = SortedObject(v.body.keys, elems)
	}
	known[name] = projection{v, result}
	return result
}

// projection is a cached result of project.
type projection struct{ source, result *Value }
