package value

import "github.com/zclconf/go-cty/cty"

// FromCty returns a cty value, without its marks. An unknown becomes known after apply.
func FromCty(v cty.Value) *Value {
	v, _ = v.Unmark()
	ty := v.Type()
	switch {
	case !v.IsKnown():
		return AfterApply(Source{}).Typed(ty)
	case v.IsNull():
		return Null(ty)
	case ty == cty.Bool:
		return Bool(v.True())
	case ty == cty.Number:
		return Number(v.AsBigFloat())
	case ty == cty.String:
		return &Value{kind: StringKind, str: v.AsString()}
	case !v.CanIterateElements():
		return Failure()
	}
	var keys []string
	elems := make([]*Value, 0, v.LengthInt())
	for key, elem := range v.Elements() {
		if ty.IsMapType() || ty.IsObjectType() {
			keys = append(keys, key.AsString())
		}
		elems = append(elems, FromCty(elem))
	}
	switch {
	case ty.IsListType():
		return List(ty.ElementType(), elems)
	case ty.IsSetType():
		return Set(ty.ElementType(), elems)
	case ty.IsMapType():
		return SortedMap(ty.ElementType(), keys, elems)
	case ty.IsObjectType():
		return SortedObject(keys, elems)
	default:
		return Tuple(elems)
	}
}

// Cty returns the value without marks or terms. An open object gives the attributes that it holds.
// A list, set or map whose elements differ in type, for want of a schema, gives a tuple or an object.
func (v *Value) Cty() cty.Value {
	switch v.kind {
	case NullKind:
		return cty.NullVal(v.body.ty)
	case UnknownKind:
		return cty.UnknownVal(v.body.ty)
	case BoolKind:
		return cty.BoolVal(v.True())
	case NumberKind:
		return cty.NumberVal(v.Float())
	case StringKind:
		return cty.StringVal(v.str)
	case ObjectKind, MapKind:
		return v.ctyMapping()
	default:
		return v.ctySequence()
	}
}

func (v *Value) ctyMapping() cty.Value {
	entries := make(map[string]cty.Value, v.Len())
	for i, elem := range v.body.elems {
		entries[v.body.keys[i]] = elem.Cty()
	}
	switch {
	case v.kind == ObjectKind || !cty.CanMapVal(entries):
		return cty.ObjectVal(entries)
	case len(entries) == 0:
		return cty.MapValEmpty(v.body.ty.ElementType())
	default:
		return cty.MapVal(entries)
	}
}

func (v *Value) ctySequence() cty.Value {
	elems := make([]cty.Value, v.Len())
	for i, elem := range v.body.elems {
		elems[i] = elem.Cty()
	}
	switch {
	case v.kind == TupleKind || !cty.CanListVal(elems):
		return cty.TupleVal(elems)
	case v.kind == SetKind && len(elems) == 0:
		return cty.SetValEmpty(v.body.ty.ElementType())
	case v.kind == SetKind:
		return cty.SetVal(elems)
	case len(elems) == 0:
		return cty.ListValEmpty(v.body.ty.ElementType())
	default:
		return cty.ListVal(elems)
	}
}
