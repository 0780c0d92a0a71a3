package value

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/wire"
)

var (
	errIndexNull  = errors.New("this value is null, so it has no elements")
	errNullKey    = errors.New("the key is null")
	errIndexSet   = errors.New("the elements of a set have no index or key; convert it with tolist, or use a for expression")
	errFraction   = errors.New("an index must be a whole number that is not negative")
	errAttrOfNull = errors.New("this value is null, so it has no attributes")
	errAttrOfList = errors.New("a list has no attributes; pick one element with [0], or all of them with [*]")
)

// missingError is a key or index that a collection lacks.
// Its text is made only on demand, because try discards most of them.
type missingError struct{ coll, key *Value }

func (e *missingError) Error() string {
	hidden := e.key.IsSecret()
	secret := e.coll.hidesKeys()
	noun, part := "object", "attribute"
	if kindOf(e.coll.Type()) == MapKind {
		noun, part = "map", "key"
	}
	switch length, _ := e.coll.Bounds(); {
	case e.key.kind == NumberKind && (hidden || secret):
		return "the index is past the end of the collection"
	case e.key.kind == NumberKind && length == 0:
		return "the collection is empty"
	case e.key.kind == NumberKind:
		return fmt.Sprintf("there is no index %s: the last one is %d", e.key.Text(), length-1)
	case hidden:
		return fmt.Sprintf("this %s has no such %s", noun, part)
	}
	text := fmt.Sprintf("this %s has no %s %.80q", noun, part, e.key.str)
	if suggestion := diag.Suggest(e.key.str, e.coll.body.keys); suggestion != "" && !secret {
		text += "." + suggestion
	}
	return text
}

// Index is coll[key].
func Index(coll, key *Value) (*Value, error) {
	kind := coll.kind
	if kind == UnknownKind {
		kind = kindOf(coll.body.ty)
	}
	keyType := cty.String
	switch {
	case coll.IsNull():
		return nil, errIndexNull
	case key.IsNull():
		return nil, errNullKey
	case coll.IsUnknownString():
		return nil, fmt.Errorf("%s has no elements", StringKind.describe())
	case coll.IsPartial():
		return unknownElement(coll, key), nil
	case kind == UnknownKind || key.kind == UnknownKind && key.body.ty == cty.DynamicPseudoType:
		return unknownElement(coll, key), nil
	case kind == SetKind && !coll.IsOffline():
		return nil, errIndexSet
	case kind.isPrimitive() && !coll.IsOffline():
		return nil, fmt.Errorf("%s has no elements", kind.describe())
	case kind == TupleKind || kind == ListKind:
		keyType = cty.Number
	}
	converted, err := Convert(key, keyType)
	switch {
	case err != nil && coll.IsBlocks() && key.kind == StringKind:
		return GetAttr(coll, key.str)
	case err != nil && coll.IsOffline():
		return unknownElement(coll, key), nil
	case err != nil:
		return nil, fmt.Errorf("the key does not suit %s: %w", kind.describe(), err)
	case !converted.IsKnown():
		return unknownElement(coll, converted), nil
	}
	elem, err := element(coll, converted)
	if err != nil || kind == ObjectKind {
		return elem, err
	}
	return elem.SensitiveLike(key), nil
}

// element returns coll[key] for a known key that already has the right type.
func element(coll, key *Value) (*Value, error) {
	if coll.IsMapping() {
		if elem := coll.Get(key.str); elem != nil {
			return elem, nil
		}
		return nil, &missingError{coll, key}
	}
	i, isWhole := key.Int64()
	if coll.IsSequence() || coll.IsAfterApply() && coll.body.ty.IsTupleType() {
		if length, _ := coll.Bounds(); !isWhole || i < 0 {
			return nil, errFraction
		} else if i >= length {
			return nil, &missingError{coll, key}
		}
	}
	if coll.IsSequence() {
		return coll.At(int(i)), nil
	}
	if ty := coll.body.ty; coll.IsAfterApply() && ty.IsObjectType() && !ty.HasAttribute(key.str) && !coll.lacksSchema() {
		return nil, &missingError{coll, key}
	}
	return unknownElement(coll, key), nil
}

// unknownElement is coll[key] when either is unknown.
func unknownElement(coll, key *Value) *Value {
	ty := cty.DynamicPseudoType
	if coll.kind == ListKind || coll.kind == MapKind || coll.kind == UnknownKind && coll.body.ty.IsCollectionType() {
		ty = coll.body.ty.ElementType()
	}
	if key.IsAfterApply() && key.body.ty == cty.DynamicPseudoType && !key.HasOrigin() {
		ty = cty.DynamicPseudoType
	}
	if elem := partialElement(coll, key); elem != nil {
		return elem
	}
	if o := coll.Operands(OpIf); o != nil && key.kind == NumberKind && choiceDepth(coll) <= maxSplitDepth {
		return If(o[0], orFailure(Index(coll.branch(o[1]), key)), orFailure(Index(coll.branch(o[2]), key)))
	}
	switch {
	case coll.IsFailure():
		return coll
	case coll.IsKnown():
		return Select("index", ty, key, coll)
	case !key.IsWhollyKnown():
		return deriveBy("index", ty, recomputeElement, coll, key)
	case key.kind == StringKind && !key.IsSecret():
		return coll.Attr(key.str)
	}
	if i, isWhole := key.Int64(); isWhole && coll.body.ty.IsTupleType() && i >= 0 && i < int64(coll.body.ty.Length()) {
		ty = coll.body.ty.TupleElementType(int(i))
	}
	term := mix(coll.body.hash, key.Hash())
	if key.kind == StringKind {
		term = mix(coll.body.hash, hashText(".", key.str))
	}
	elem := unknown(coll.flags&(hasAfterApply|hasOffline), ty, term, coll.body.causes)
	if coll.flags&termFlags != 0 || coll.IsPartial() {
		elem.setTerm("index", []*Value{coll, key}, recomputeElement)
	}
	return coll.passMarksTo(elem, "").SensitiveLike(key)
}

// GetAttr is v.name. Inside a resource, an attribute that an object does not hold is not known offline.
func GetAttr(v *Value, name string) (*Value, error) {
	if attr := v.Get(name); attr != nil {
		return attr, nil
	}
	if attr := v.selectedAttr(name); attr != nil {
		return attr, nil
	}
	key := &Value{kind: StringKind, str: name}
	kind := v.kind
	if kind == UnknownKind {
		kind = kindOf(v.body.ty)
	}
	switch {
	case v.IsNull():
		return nil, errAttrOfNull
	case v.IsUnknownString():
		return nil, fmt.Errorf("%s has no attributes", StringKind.describe())
	case v.IsBlocks() && v.Len() == 1:
		return GetAttr(v.At(0), name)
	case v.lacksSchema() && (v.kind == ObjectKind || v.IsBlocks() && v.Len() == 0):
		return v.passMarksTo(v.providerAttribute(name), name), nil
	case v.IsOffline() || kind == UnknownKind || kind >= ObjectKind:
		return element(v, key)
	case slices.Contains([]Kind{TupleKind, ListKind, SetKind}, kind):
		return nil, errAttrOfList
	default:
		return nil, fmt.Errorf("%s has no attributes", kind.describe())
	}
}

// lacksSchema reports whether the value is a part of a resource whose type we do not model exactly.
func (v *Value) lacksSchema() bool {
	origin, copied := v.Copied()
	return copied && !origin.Schema.Closed()
}

// providerAttribute returns the unknown for an attribute that an object inside a resource is not configured with, but
// that its provider may add.
func (v *Value) providerAttribute(name string) *Value {
	source, owner := Source{Kind: wire.InputOther, Name: name}, ""
	if origin, copied := v.Copied(); copied {
		source = Source{Kind: wire.InputState, Instance: origin.Instance, Attribute: joinPath(origin.Attribute, name)}
		if origin.Instance.Mode == addr.Data {
			source.Kind = "data"
		}
		owner = origin.Instance.String()
	}
	return Offline(source, String(owner), v, String(name))
}
