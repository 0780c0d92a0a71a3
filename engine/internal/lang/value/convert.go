package value

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Convert returns v as a value of type ty by cty's rules, or v itself when nothing changes.
// It keeps terms, origins and sensitivity. An error names a path, and never shows a value.
//
// The types of unknowns and of a resource's attributes are inexact, for want of a schema. Where such
// elements have no common type they stay as they are, in a collection of "any".
func Convert(v *Value, ty cty.Type) (*Value, error) { return converter{}.convert(v, ty) }

// Widen converts v to a type that Unify chose. It differs from Convert in one way: an unknown with no type does not
// become a number or a bool, because it may really be a string, and Unify would then have chosen string.
func Widen(v *Value, ty cty.Type) (*Value, error) { return converter{inferred: true}.convert(v, ty) }

// converter is the context of the value that is being converted.
type converter struct {
	// inferred says that the type comes from other values, and not from a declaration.
	inferred bool
	// secret says that the value is inside one whose keys no message may show.
	secret bool
	// schemaless says that the value is inside a resource.
	schemaless bool
}

// conversion is a cached result of Convert. Each instance of a resource may convert the same large value.
type conversion struct {
	context converter
	ty      cty.Type
	result  *Value
	err     error
}

// minCachedCount is the smallest Count of a value whose conversions are cached.
const minCachedCount = 32

var (
	errNotBool  = errors.New(`a bool is required, and only the strings "true" and "false" convert to one`)
	errNoCommon = errors.New("all the elements must have the same type")
)

func (c converter) convert(v *Value, ty cty.Type) (*Value, error) {
	to := kindOf(ty)
	switch {
	case to == UnknownKind || to == v.kind && to.isPrimitive():
		return v, nil
	case v.kind == UnknownKind:
		return c.unknown(v, ty)
	case v.kind == NullKind:
		if SameType(v.body.ty, ty) {
			return v, nil
		}
		if !convertible(v.body.ty, ty) {
			return nil, typeMismatch(v.body.ty, ty)
		}
		return Null(resolveType(v.body.ty, ty)).MarkedLike(v), nil
	case v.IsBlocks() && to == ObjectKind && v.Len() == 1:
		return c.convert(v.At(0), ty)
	case !kindConverts(v.kind, to):
		return nil, kindMismatch(v.kind, to)
	case to.isPrimitive():
		return primitive(v, to)
	case v.Rest() != nil && to == MapKind:
		if c.inferred || ty.ElementType() == cty.DynamicPseudoType {
			return v, nil
		}
		return c.unknown(v.Opaque(), ty)
	}
	c.secret = c.secret || v.hidesKeys()
	c.schemaless = c.schemaless || v.lacksSchema()
	result, err := c.cached(v, ty)
	if err != nil {
		return nil, err
	}
	if result.body == v.body {
		return v, nil
	}
	return result.MarkedLike(v), nil
}

// cached converts a collection, or returns the cached result. The result lacks the marks of v itself.
func (c converter) cached(v *Value, ty cty.Type) (*Value, error) {
	if v.Count() < minCachedCount {
		return c.collection(v, ty)
	}
	for _, old := range v.body.extras().conversions {
		if old != nil && old.context == c && SameType(old.ty, ty) {
			return old.result, old.err
		}
	}
	bare := &Value{kind: v.kind, flags: v.flags &^ sensitive, body: v.body}
	result, err := c.collection(bare, ty)
	v.body.editExtras(func(e *extra) { e.conversions = [2]*conversion{{c, ty, result, err}, e.conversions[0]} })
	return result, err
}

func primitive(v *Value, to Kind) (*Value, error) {
	switch {
	case to == StringKind:
		return (&Value{kind: StringKind, str: v.Text()}).MarkedLike(v), nil
	case to == NumberKind:
		number, err := ParseNumber(v.str, defaultExponent)
		if err != nil {
			return nil, err
		}
		return number.MarkedLike(v), nil
	case v.str == "true" || v.str == "1":
		return trueValue.MarkedLike(v), nil
	case v.str == "false" || v.str == "0":
		return falseValue.MarkedLike(v), nil
	default:
		return nil, errNotBool
	}
}

// IsUnknownString reports whether a value is an unknown that is a string whatever any schema says: the id or the arn of one object,
// or the key of an instance.
func (v *Value) IsUnknownString() bool {
	if v.kind != UnknownKind {
		return false
	}
	if v.body.ty == cty.String && v.Operands(opVariable) != nil {
		return true
	}
	origin, copied := v.Copied()
	isSingle := v.IsNonEmpty() || v.body.ty == cty.String || v.IsAfterApply() && v.body.ty == cty.DynamicPseudoType
	return copied && isSingle && !v.IsPartial() && (origin.Attribute == "id" || origin.Attribute == "arn")
}

func (c converter) unknown(v *Value, ty cty.Type) (*Value, error) {
	from := v.body.ty
	if SameType(from, ty) || c.inferred && from == cty.DynamicPseudoType && (ty == cty.Number || ty == cty.Bool) {
		return v, nil
	}
	if v.IsAfterApply() && !convertible(from, ty) {
		return nil, typeMismatch(from, ty)
	}
	if !c.inferred && !ty.IsPrimitiveType() && v.IsUnknownString() {
		return nil, typeMismatch(cty.String, ty)
	}
	if v.IsOffline() {
		if converted := c.convertPartial(v, ty); converted != nil {
			return converted, nil
		}
	}
	result := v.Unrefined()
	result.body.ty = resolveType(from, ty)
	result.flags |= v.flags & notNull
	if v.IsOffline() {
		result.flags |= v.flags & nonEmpty
	}
	if !ty.IsCollectionType() || kindOf(from) < TupleKind {
		return result, nil
	}
	least, most := v.Bounds()
	if ty.IsSetType() {
		least = min(least, 1)
	}
	return result.WithBounds(least, most).Settled(), nil
}

func (c converter) collection(v *Value, ty cty.Type) (*Value, error) {
	switch to := kindOf(ty); {
	case to == ObjectKind:
		return c.object(v, ty)
	case to == TupleKind:
		return c.tuple(v, ty)
	case to == v.kind && SameType(v.body.ty, ty):
		return v, nil
	case to == ListKind && !v.LengthKnown():
		return c.unordered(v, ty)
	}
	elem := ty.ElementType()
	if v.Len() == 0 {
		if v.Type().IsCollectionType() && !convertible(v.body.ty.ElementType(), elem) {
			return nil, typeMismatch(v.body.ty, ty)
		}
		if elem == cty.DynamicPseudoType && v.body.ty.IsCollectionType() {
			elem = v.body.ty.ElementType()
		}
		return rebuild(v, kindOf(ty), elem.WithoutOptionalAttributesDeep(), nil), nil
	}
	elems, err := c.each(v, v.body.elems, elem)
	if err != nil {
		return nil, err
	}
	if !elem.HasDynamicTypes() {
		return rebuild(v, kindOf(ty), elem.WithoutOptionalAttributesDeep(), elems), nil
	}
	if sole, same := soleType(elems); same && elem != cty.DynamicPseudoType && !v.HasOpen() {
		return rebuild(v, kindOf(ty), sole, elems), nil
	}
	// cty gives each element of a set its own type for a nested "any", and does not reconcile them.
	if ty.IsSetType() && elem != cty.DynamicPseudoType && !c.schemaless && !v.HasInexactType() {
		return nil, errNoCommon
	}
	elem, elems, err = c.unifyElements(v, elems, kindOf(ty))
	if err != nil {
		return nil, err
	}
	return rebuild(v, kindOf(ty), elem, elems), nil
}

// unordered converts a set with unknown elements to a list. The list is unknown, because its order and length are.
func (c converter) unordered(set *Value, ty cty.Type) (*Value, error) {
	if _, err := c.each(set, set.body.elems, ty.ElementType()); err != nil {
		return nil, err
	}
	if !set.HasAfterApply() {
		return c.convert(PartsOf(set, SetKind).Value(set.body.ty), ty)
	}
	return Derive("tolist", resolveType(set.body.ty, ty), set), nil
}

// each converts elems, the elements of v or replacements for them, to ty. It returns the same slice if none changes.
func (c converter) each(v *Value, elems []*Value, ty cty.Type) ([]*Value, error) {
	converted := elems
	for i, elem := range elems {
		result, err := c.convert(elem, ty)
		if err != nil {
			return nil, c.atElement(v, i, err)
		}
		if result != elem && &converted[0] == &elems[0] {
			converted = slices.Clone(elems)
		}
		if result != elem {
			converted[i] = result
		}
	}
	return converted, nil
}

// unifyElements converts elems, the elements of v or replacements for them, to their common type.
func (c converter) unifyElements(v *Value, elems []*Value, kind Kind) (cty.Type, []*Value, error) {
	if slices.ContainsFunc(elems, (*Value).HasOpen) {
		return cty.DynamicPseudoType, elems, nil
	}
	c.inferred = true
	unified, err := elems, errNoCommon
	// Converting to a type with "any" inside fills that in for each element on its own, so it takes a second round.
	for range 2 {
		types := typesOf(unified)
		elem := commonElementType(types, kind)
		if elem == cty.NilType {
			break
		}
		next, failure := c.each(v, unified, elem)
		if failure != nil {
			err = failure
			break
		}
		if unified = next; !elem.HasDynamicTypes() {
			return elem, unified, nil
		}
		if elem, ok := soleType(unified); ok {
			return elem, unified, nil
		}
	}
	if c.schemaless || slices.ContainsFunc(elems, (*Value).HasInexactType) {
		return cty.DynamicPseudoType, elems, nil
	}
	return cty.NilType, nil, err
}

// rebuild returns a list, set or map of elems, with the keys of v. It returns v itself if nothing would differ.
func rebuild(v *Value, kind Kind, elem cty.Type, elems []*Value) *Value {
	switch {
	case kind == v.kind && slices.Equal(elems, v.body.elems) && SameType(v.body.ty.ElementType(), elem):
		return v
	case kind == SetKind:
		return Set(elem, elems)
	case kind == MapKind:
		if v.flags&secretKeys != 0 {
			return SortedMap(elem, v.body.keys, elems).keyedFrom(v.body.origins)
		}
		return SortedMap(elem, v.body.keys, elems)
	default:
		return List(elem, elems)
	}
}

func (c converter) tuple(v *Value, ty cty.Type) (*Value, error) {
	if v.Len() != ty.Length() {
		return nil, fmt.Errorf("a tuple of length %d is required", ty.Length())
	}
	elems := make([]*Value, v.Len())
	for i, elem := range v.body.elems {
		var err error
		if elems[i], err = c.convert(elem, ty.TupleElementType(i)); err != nil {
			return nil, c.atElement(v, i, err)
		}
	}
	if slices.Equal(elems, v.body.elems) {
		return v, nil
	}
	return Tuple(elems), nil
}

func (c converter) object(v *Value, ty cty.Type) (*Value, error) {
	if c.inferred && v.Rest() != nil {
		return v, nil
	}
	names := attributeNames(ty)
	elems := make([]*Value, len(names))
	for i, name := range names {
		want, attr := ty.AttributeTypes()[name], v.entry(name)
		switch {
		case attr != nil:
		case ty.AttributeOptional(name):
			elems[i] = Null(want.WithoutOptionalAttributesDeep())
			continue
		case c.schemaless && v.kind == ObjectKind:
			attr = v.providerAttribute(name)
		default:
			return nil, fmt.Errorf("the attribute %q is required", name)
		}
		var err error
		if elems[i], err = c.convert(attr, want); err != nil {
			return nil, within("."+name, err)
		}
	}
	if !slices.Equal(names, v.body.keys) {
		return SortedObject(names, elems), nil
	}
	if v.kind == ObjectKind && v.body.rest == nil && slices.Equal(elems, v.body.elems) {
		return v, nil
	}
	return SortedObject(v.body.keys, elems), nil
}
