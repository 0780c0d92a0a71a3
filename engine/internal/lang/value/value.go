// Package value holds the values of the configuration language, with what cty cannot carry:
// two kinds of unknown, symbolic terms, open objects and provenance.
//
// A Value is immutable and shared freely. Reading an element costs constant time,
// and hands down the container's sensitivity and origin. A collection computes its type, hash and
// conversions on demand, so it must not be shared between goroutines.
package value

import (
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Kind is the shape of a value.
type Kind uint8

// The kinds.
const (
	NullKind Kind = iota
	UnknownKind
	BoolKind
	NumberKind
	StringKind
	TupleKind
	ListKind
	SetKind
	ObjectKind
	MapKind
)

type flags uint16

const (
	// These hold for a value when they hold for anything in it.
	hasAfterApply flags = 1 << iota
	hasOffline
	hasOpen
	hasSensitive
	hasOrigin
	// These are the value's own.
	sensitive
	notNull
	nonEmpty
	blocks
	secretKeys

	deepFlags = hasAfterApply | hasOffline | hasOpen | hasSensitive | hasOrigin
)

// Value is a value of the configuration language.
type Value struct {
	kind  Kind
	flags flags
	// num is a bool, or a number when big is nil.
	num int64
	// str is a string, or the known prefix of an unknown string.
	str     string
	big     *big.Float
	body    *body
	origins *rope[Origin]
}

// body is the part of a null, unknown or collection that copies with other marks share.
type body struct {
	// ty is computed on demand for a tuple or an object.
	ty    cty.Type
	keys  []string
	elems []*Value
	// rest is the unknown behind an open object, or the sample element of an unknown collection.
	rest *Value
	// causes are what an unknown is waiting for.
	causes *rope[Source]
	// hash is an unknown's term, and is computed on demand for a collection.
	hash        uint64
	size, count int64
	depth       int
	origins     *rope[Origin]
	extra       *extra
	// untyped, once checked, says that an unknown in a collection is not known offline and lacks a type.
	untyped, checked bool
}

// extra holds what few values need. Copies of a body share it, so change it with editExtras.
type extra struct {
	// least and most bound an unknown number, or the length of an unknown collection.
	least, most int64
	bounded     bool
	// salt is added to a term. It tells apart the elements that one sample stands for.
	salt uint64
	// span is the weight of a concatenation's term. See Concat.
	span      uint64
	selection *selection
	// These remember the latest results of Convert, ApplyDefaults and project for a collection.
	projections map[string]projection
	conversions [2]*conversion
	filled      *filling
}

func (b *body) extras() extra {
	if b.extra == nil {
		return extra{}
	}
	return *b.extra
}

func (b *body) editExtras(edit func(*extra)) {
	edited := b.extras()
	edit(&edited)
	b.extra = &edited
}

var (
	trueValue  = &Value{kind: BoolKind, num: 1}
	falseValue = &Value{kind: BoolKind}
)

// Null returns the null of a type. cty.DynamicPseudoType gives the literal null.
func Null(ty cty.Type) *Value { return &Value{kind: NullKind, body: &body{ty: ty, size: 1}} }

// Bool returns a boolean.
func Bool(b bool) *Value {
	if b {
		return trueValue
	}
	return falseValue
}

// Int returns a whole number.
func Int(i int64) *Value { return &Value{kind: NumberKind, num: i} }

// Number returns any number. The caller must not change n afterwards.
func Number(n *big.Float) *Value {
	if i, accuracy := n.Int64(); accuracy == big.Exact {
		return Int(i)
	}
	return &Value{kind: NumberKind, big: n}
}

// String returns a string in Unicode normal form C, as cty does.
func String(s string) *Value { return &Value{kind: StringKind, str: cty.NormalizeString(s)} }

// Tuple returns a tuple that owns elems.
func Tuple(elems []*Value) *Value { return collection(TupleKind, cty.NilType, nil, elems) }

// List returns a list that owns elems, which must already have the element type.
func List(elem cty.Type, elems []*Value) *Value {
	return collection(ListKind, cty.List(elem), nil, elems)
}

// Object returns an object.
func Object(attrs map[string]*Value) *Value {
	keys, elems := sorted(attrs)
	return SortedObject(keys, elems)
}

// SortedObject returns an object from distinct keys in byte order. It owns both slices, and keys may be shared.
func SortedObject(keys []string, elems []*Value) *Value {
	return collection(ObjectKind, cty.NilType, keys, elems)
}

// Map returns a map whose values must already have the element type.
func Map(elem cty.Type, entries map[string]*Value) *Value {
	keys, elems := sorted(entries)
	return SortedMap(elem, keys, elems)
}

// SortedMap is SortedObject for a map.
func SortedMap(elem cty.Type, keys []string, elems []*Value) *Value {
	return collection(MapKind, cty.Map(elem), keys, elems)
}

// Blocks returns the tuple of a resource's nested blocks of one type. With no schema it may really be
// a list, a set or a single block, so reading an attribute of it reads that of its only element.
func Blocks(elems []*Value) *Value {
	v := Tuple(elems)
	v.flags |= blocks
	return v
}

func sorted(entries map[string]*Value) ([]string, []*Value) {
	keys := make([]string, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	elems := make([]*Value, len(keys))
	for i, key := range keys {
		elems[i] = entries[key]
	}
	return keys, elems
}

const hugeSize = 1 << 60

func collection(kind Kind, ty cty.Type, keys []string, elems []*Value) *Value {
	both := &struct {
		Value
		body
	}{Value{kind: kind}, body{ty: ty, keys: keys, elems: elems, size: 1, depth: 1}}
	v, b := &both.Value, &both.body
	v.body = b
	for i, elem := range elems {
		v.flags |= elem.flags & deepFlags
		b.size = min(b.size+elem.Size(), hugeSize)
		b.count = min(b.count+elem.Count(), hugeSize)
		b.depth = max(b.depth, elem.Depth()+1)
		if keys != nil {
			b.size += int64(len(keys[i]))
		}
	}
	return v
}

// Kind returns the value's shape.
func (v *Value) Kind() Kind { return v.kind }

// IsNull reports whether the value is known to be null.
func (v *Value) IsNull() bool { return v.kind == NullKind }

// IsKnown reports whether the value itself is known. Its elements may not be.
func (v *Value) IsKnown() bool { return v.kind != UnknownKind }

// IsWhollyKnown reports whether nothing in the value is unknown or open.
func (v *Value) IsWhollyKnown() bool { return v.flags&(hasAfterApply|hasOffline|hasOpen) == 0 }

// HasOpen reports whether any part of the value is an open object.
func (v *Value) HasOpen() bool { return v.flags&hasOpen != 0 }

// IsSequence reports whether the value is a tuple, list or set.
func (v *Value) IsSequence() bool { return v.kind >= TupleKind && v.kind <= SetKind }

// IsMapping reports whether the value is an object or a map.
func (v *Value) IsMapping() bool { return v.kind >= ObjectKind }

// IsBlocks reports whether the value was made by Blocks.
func (v *Value) IsBlocks() bool { return v.flags&blocks != 0 }

// True returns a known boolean.
func (v *Value) True() bool { return v.num != 0 }

// Str returns a known string, or the known prefix of an unknown one.
func (v *Value) Str() string { return v.str }

// Int64 returns a known number, if it is whole and fits.
func (v *Value) Int64() (int64, bool) { return v.num, v.kind == NumberKind && v.big == nil }

// Float returns a known number. The caller must not change it.
func (v *Value) Float() *big.Float {
	if v.big != nil {
		return v.big
	}
	return new(big.Float).SetPrec(precision).SetInt64(v.num)
}

// Len returns the number of elements of a known collection.
func (v *Value) Len() int {
	if v.body == nil {
		return 0
	}
	return len(v.body.elems)
}

// Keys returns the keys of an object or map, in byte order. The caller must not change them.
func (v *Value) Keys() []string { return v.body.keys }

// At returns element i of any known collection. For an object or map, that is the value of Keys()[i].
func (v *Value) At(i int) *Value {
	key := ""
	if v.IsMapping() {
		key = v.body.keys[i]
	}
	return v.handDown(v.body.elems[i], key)
}

// KeyAt returns the key that goes with At(i) in a for expression: a name, an index or, for a set, the element.
func (v *Value) KeyAt(i int) *Value {
	switch {
	case v.kind == SetKind:
		return v.At(i)
	case v.IsSequence():
		return Int(int64(i))
	}
	key := &Value{kind: StringKind, str: v.body.keys[i]}
	if v.origins != nil || v.flags&secretKeys != 0 {
		key.flags, key.origins = hasOrigin, v.allOrigins().branch()
	}
	return key.SensitiveLike(v)
}

// Get returns an entry of an object or map, or nil. An open object has every attribute.
func (v *Value) Get(key string) *Value {
	if entry := v.entry(key); entry != nil {
		return v.handDown(entry, key)
	}
	return nil
}

// entry is Get without the marks of v.
func (v *Value) entry(key string) *Value {
	if !v.IsMapping() {
		return nil
	}
	if i, found := slices.BinarySearch(v.body.keys, key); found {
		return v.body.elems[i]
	}
	if v.body.rest != nil {
		return v.body.rest.Attr(key)
	}
	return nil
}

// Size counts the elements and string bytes that the value would have if nothing in it were shared.
func (v *Value) Size() int64 {
	if v.body != nil {
		return v.body.size
	}
	return 1 + int64(len(v.str))
}

// Count is Size without the bytes: the work of visiting every part of the value.
func (v *Value) Count() int64 {
	if v.body == nil {
		return 1
	}
	return 1 + v.body.count
}

// Depth counts the levels of collections in the value.
func (v *Value) Depth() int {
	if v.body == nil {
		return 0
	}
	return v.body.depth
}

// Type returns the value's type. An open object's type has only the attributes that it holds.
func (v *Value) Type() cty.Type {
	switch v.kind {
	case BoolKind:
		return cty.Bool
	case NumberKind:
		return cty.Number
	case StringKind:
		return cty.String
	default:
	}
	b := v.body
	if b.ty == cty.NilType && v.kind == TupleKind {
		types := make([]cty.Type, len(b.elems))
		for i, elem := range b.elems {
			types[i] = elem.Type()
		}
		b.ty = cty.Tuple(types)
	} else if b.ty == cty.NilType {
		types := make(map[string]cty.Type, len(b.elems))
		for i, elem := range b.elems {
			types[b.keys[i]] = elem.Type()
		}
		b.ty = cty.Object(types)
	}
	return b.ty
}

func (v *Value) with(add flags) *Value {
	if v.flags&add == add {
		return v
	}
	clone := *v
	clone.flags |= add
	return &clone
}
