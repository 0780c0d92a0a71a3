package value

import (
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// typeIdentity returns the address of the parts of an object or tuple type, or 0.
// Values share their types, so this finds most equal types without walking them.
func typeIdentity(ty cty.Type) uintptr {
	switch {
	case ty.IsObjectType():
		return reflect.ValueOf(ty.AttributeTypes()).Pointer()
	case ty.IsTupleType() && ty.Length() > 0:
		return reflect.ValueOf(&ty.TupleElementTypes()[0]).Pointer()
	default:
		return 0
	}
}

// SameType is cty.Type.Equals, but takes constant time for the parts that two types share.
func SameType(a, b cty.Type) bool {
	switch kind := kindOf(a); {
	case kind != kindOf(b):
		return false
	case a.IsCollectionType():
		return SameType(a.ElementType(), b.ElementType())
	case kind == TupleKind:
		return a.Length() == b.Length() &&
			(typeIdentity(a) == typeIdentity(b) || slices.EqualFunc(a.TupleElementTypes(), b.TupleElementTypes(), SameType))
	case kind != ObjectKind || typeIdentity(a) == typeIdentity(b):
		return true
	}
	others := b.AttributeTypes()
	if len(a.AttributeTypes()) != len(others) {
		return false
	}
	for name, attr := range a.AttributeTypes() {
		if other, has := others[name]; !has || a.AttributeOptional(name) != b.AttributeOptional(name) || !SameType(attr, other) {
			return false
		}
	}
	return true
}

// kindOf returns the kind of a type's known values: UnknownKind for "any", and NullKind for no type.
func kindOf(ty cty.Type) Kind {
	switch {
	case ty == cty.String:
		return StringKind
	case ty == cty.Number:
		return NumberKind
	case ty == cty.Bool:
		return BoolKind
	case ty == cty.DynamicPseudoType:
		return UnknownKind
	case ty.IsObjectType():
		return ObjectKind
	case ty.IsTupleType():
		return TupleKind
	case ty.IsListType():
		return ListKind
	case ty.IsMapType():
		return MapKind
	case ty.IsSetType():
		return SetKind
	default:
		return NullKind
	}
}

func (k Kind) isPrimitive() bool { return k >= BoolKind && k <= StringKind }

// collectionType returns the list, set or map type of elem.
func collectionType(kind Kind, elem cty.Type) cty.Type {
	switch kind {
	case SetKind:
		return cty.Set(elem)
	case MapKind:
		return cty.Map(elem)
	default:
		return cty.List(elem)
	}
}

// partTypes returns the types of the elements or attributes of a type, in a fixed order.
func partTypes(ty cty.Type) []cty.Type {
	switch {
	case ty.IsTupleType():
		return ty.TupleElementTypes()
	case ty.IsCollectionType():
		return []cty.Type{ty.ElementType()}
	case !ty.IsObjectType():
		return nil
	}
	names := attributeNames(ty)
	parts := make([]cty.Type, len(names))
	for i, name := range names {
		parts[i] = ty.AttributeTypes()[name]
	}
	return parts
}

func attributeNames(ty cty.Type) []string {
	names := make([]string, 0, len(ty.AttributeTypes()))
	for name := range ty.AttributeTypes() {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// kindConverts reports whether some value of one kind converts to the other.
func kindConverts(from, to Kind) bool {
	switch {
	case from == to || from == UnknownKind || to == UnknownKind:
		return true
	case to.isPrimitive():
		return from.isPrimitive() && (from == StringKind || to == StringKind)
	case to == ListKind || to == SetKind:
		return from >= TupleKind && from <= SetKind
	default:
		return to >= ObjectKind && from >= ObjectKind
	}
}

// convertible reports whether cty has a conversion between two types, which may still fail for a value.
func convertible(from, to cty.Type) bool {
	fromKind, toKind := kindOf(from), kindOf(to)
	switch {
	case !kindConverts(fromKind, toKind):
		return false
	case fromKind < TupleKind || toKind < TupleKind || SameType(from, to):
		return true
	case toKind == TupleKind:
		return slices.EqualFunc(from.TupleElementTypes(), to.TupleElementTypes(), convertible)
	case toKind == ObjectKind:
		return convertibleToObject(from, to)
	}
	parts, elem := partTypes(from), to.ElementType()
	if elem == cty.DynamicPseudoType && !from.IsCollectionType() && len(parts) > 0 {
		if elem = commonElementType(parts, toKind); elem == cty.NilType {
			return false
		}
	}
	return !slices.ContainsFunc(parts, func(part cty.Type) bool { return !convertible(part, elem) })
}

func convertibleToObject(from, to cty.Type) bool {
	for name, want := range to.AttributeTypes() {
		if from.IsMapType() {
			if !to.AttributeOptional(name) && !convertible(from.ElementType(), want) {
				return false
			}
		} else if have, has := from.AttributeTypes()[name]; has && !convertible(have, want) || !has && !to.AttributeOptional(name) {
			return false
		}
	}
	return true
}

// commonElementType returns what "any" stands for in a collection made from parts, or cty.NilType.
func commonElementType(parts []cty.Type, kind Kind) cty.Type {
	elem := Unify(parts)
	typed := func(ty cty.Type) bool { return ty != cty.DynamicPseudoType }
	if elem == cty.DynamicPseudoType && kind != MapKind && slices.ContainsFunc(parts, typed) {
		return cty.NilType
	}
	return elem
}

// resolveType returns the type that a null or unknown of type from has after a conversion:
// to, with no optional attributes, and with each "any" filled in from from.
func resolveType(from, to cty.Type) cty.Type {
	fromKind, toKind := kindOf(from), kindOf(to)
	switch {
	case toKind == UnknownKind && fromKind != NullKind:
		return from
	case toKind < TupleKind:
		return to
	case fromKind < TupleKind || !kindConverts(fromKind, toKind):
		return to.WithoutOptionalAttributesDeep()
	case toKind == TupleKind:
		parts := slices.Clone(to.TupleElementTypes())
		for i := range min(len(parts), from.Length()) {
			parts[i] = resolveType(from.TupleElementType(i), parts[i])
		}
		return cty.Tuple(parts)
	case toKind == ObjectKind:
		attrs := make(map[string]cty.Type, len(to.AttributeTypes()))
		for name, want := range to.AttributeTypes() {
			if fromKind == MapKind {
				attrs[name] = resolveType(from.ElementType(), want)
			} else {
				attrs[name] = resolveType(from.AttributeTypes()[name], want)
			}
		}
		return cty.Object(attrs)
	default:
		return collectionType(toKind, resolveType(Unify(partTypes(from)), to.ElementType()))
	}
}

// SharedType is a cheap test that two types are the same. It may answer false for large equal types that were built
// separately.
func SharedType(a, b cty.Type) bool {
	work := 64
	return sharedType(a, b, &work)
}

func sharedType(a, b cty.Type, work *int) bool {
	*work--
	switch kind := kindOf(a); {
	case kind != kindOf(b) || *work < 0:
		return false
	case a.IsCollectionType():
		return sharedType(a.ElementType(), b.ElementType(), work)
	case kind == TupleKind && typeIdentity(a) != typeIdentity(b):
		return slices.EqualFunc(a.TupleElementTypes(), b.TupleElementTypes(), func(a, b cty.Type) bool { return sharedType(a, b, work) })
	case kind != ObjectKind || typeIdentity(a) == typeIdentity(b):
		return true
	}
	for name, attr := range a.AttributeTypes() {
		if !sharedType(attr, b.AttributeTypes()[name], work) {
			return false
		}
	}
	return len(a.AttributeTypes()) == len(b.AttributeTypes())
}

// HasInexactType reports whether the real tool may give the value a more exact type than Type does.
func (v *Value) HasInexactType() bool {
	switch b := v.body; {
	case v.flags&(hasOpen|hasOrigin) != 0:
		return true
	case !v.HasOffline():
		return false
	case v.kind == UnknownKind:
		return b.ty.HasDynamicTypes()
	case !b.checked:
		b.untyped, b.checked = slices.ContainsFunc(b.elems, (*Value).HasInexactType), true
	}
	return v.body.untyped
}

// TypeSize counts the parts of a type. It stops counting soon after maxParts.
func TypeSize(ty cty.Type, maxParts int64) int64 {
	size := int64(1)
	for _, part := range partTypes(ty) {
		if size > maxParts {
			break
		}
		size += TypeSize(part, maxParts-size)
	}
	return size
}

func typesOf(elems []*Value) []cty.Type {
	types := make([]cty.Type, len(elems))
	for i, elem := range elems {
		types[i] = elem.Type()
	}
	return types
}

// soleType returns the type of the elements, and whether they all have the same one. Elements with no type are
// ignored.
func soleType(elems []*Value) (cty.Type, bool) {
	sole := cty.DynamicPseudoType
	for _, elem := range elems {
		if ty := elem.Type(); sole == cty.DynamicPseudoType {
			sole = ty
		} else if ty != cty.DynamicPseudoType && !SameType(sole, ty) {
			return cty.DynamicPseudoType, false
		}
	}
	return sole, true
}

// ListOf returns a list of one or more elements, and whether they all have its element type.
func ListOf(elems []*Value) (*Value, bool) {
	if slices.ContainsFunc(elems, (*Value).HasOpen) {
		return List(cty.DynamicPseudoType, elems), false
	}
	elem, same := soleType(elems)
	return List(elem, elems), same
}
