package value

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
)

// Origin says that a value was read from an attribute of a resource or data source.
type Origin struct {
	Instance *addr.Instance
	// Attribute is a dotted path with no indexes. It is empty for the whole instance.
	Attribute string
	// Schema describes the instance's type. It is never nil.
	Schema Schema
	// through holds the origins that the attribute's own value had.
	through *rope[Origin]
}

// Through lists the origins of the attribute's own value, up to maxItems. If b.x is set to a.id, a value read from b.x
// has the origin b.x, through a.id.
func (o Origin) Through(maxItems int) []Origin { return o.through.items(maxItems) }

// OwnedBy marks a value as the whole value of an instance. Whatever is read from it has that origin.
func (v *Value) OwnedBy(instance *addr.Instance, schema Schema) *Value {
	clone := *v
	clone.flags |= hasOrigin
	clone.origins = leaf(Origin{Instance: instance, Schema: schema})
	return &clone
}

// Origins lists the attributes that any part of the value was read or computed from, up to maxItems.
func (v *Value) Origins(maxItems int) []Origin { return v.allOrigins().items(maxItems) }

// Copied returns the attribute that the value is an unchanged copy of.
func (v *Value) Copied() (Origin, bool) {
	if v.origins == nil || !v.origins.isLeaf() {
		return Origin{}, false
	}
	return v.origins.item, true
}

// HasOrigin reports whether any part of the value comes from a resource or data source.
// Such a value may come from state, so no message may show it.
func (v *Value) HasOrigin() bool { return v.flags&hasOrigin != 0 }

// Ephemeral marks the value of an ephemeral variable. The mark is an origin in ephemeral mode, as for an ephemeral
// resource.
func (v *Value) Ephemeral(variable string, schema Schema) *Value {
	return v.OwnedBy(&addr.Instance{Block: addr.Block{Mode: addr.Ephemeral, Type: "var", Name: variable}}, schema)
}

// IsEphemeral reports whether the value itself comes from an ephemeral variable or resource.
func (v *Value) IsEphemeral() bool { return v.origins != nil && v.HasEphemeral() }

// HasEphemeral reports whether any part of the value comes from an ephemeral variable or resource. It looks at a
// bounded number of origins.
func (v *Value) HasEphemeral() bool {
	const maxOrigins = 64
	return slices.ContainsFunc(v.Origins(maxOrigins), func(o Origin) bool { return o.Instance.Mode == addr.Ephemeral })
}

// EphemeralLike makes the value ephemeral if any of the others is. Their elements do not count, and only
// the first origin of each does.
func (v *Value) EphemeralLike(others ...*Value) *Value {
	for _, other := range others {
		if other.origins == nil || !other.origins.isLeaf() && (other.IsOffline() || !other.Type().IsPrimitiveType()) {
			continue // What it is made from need not be what it holds.
		}
		if origins := other.origins.items(1); origins[0].Instance.Mode == addr.Ephemeral {
			return v.OwnedBy(origins[0].Instance, origins[0].Schema)
		}
	}
	return v
}

// Unmarked returns an unknown with no sensitivity and no origin. Use it only for one that never becomes
// an argument or a key, such as the condition under which a change happens.
func (v *Value) Unmarked() *Value {
	if !v.IsSecret() {
		return v
	}
	clone := *v
	clone.flags, clone.origins = v.flags&^(sensitive|hasSensitive|hasOrigin), nil
	return &clone
}

// IsSecret reports whether no message may show the value, or a part of it.
func (v *Value) IsSecret() bool { return v.flags&(hasSensitive|hasOrigin) != 0 }

// DerivedFrom marks a value as computed from the whole of the operands:
// it is sensitive if any part of them is, and has all their origins.
func (v *Value) DerivedFrom(operands ...*Value) *Value {
	var seen flags
	for _, operand := range operands {
		seen |= operand.flags
	}
	if seen&(hasSensitive|hasOrigin) == 0 {
		return v
	}
	clone := *v
	if seen&hasSensitive != 0 {
		clone.flags |= sensitive | hasSensitive
	}
	for _, operand := range operands {
		clone.origins = union(clone.origins, operand.allOrigins())
	}
	if clone.origins != nil {
		clone.flags |= hasOrigin
		clone.origins = clone.origins.branch()
	}
	return &clone
}

// KeyedBy gives an object the marks of the values that its keys were made from.
// Their origins count among those of the object, but not of its elements.
func (v *Value) KeyedBy(keys []*Value) *Value {
	var origins *rope[Origin]
	for _, key := range keys {
		origins = union(origins, key.origins)
	}
	return v.keyedFrom(origins).SensitiveLike(keys...)
}

func (v *Value) keyedFrom(origins *rope[Origin]) *Value {
	if origins == nil {
		return v
	}
	keyed := v.withBody(func(b *body) { b.origins = union(origins, v.allOrigins()) })
	keyed.flags |= hasOrigin | secretKeys
	return keyed
}

// hidesKeys reports whether no message may show the keys or the length of a collection.
func (v *Value) hidesKeys() bool { return v.flags&(sensitive|secretKeys) != 0 || v.origins != nil }

// MarkedLike copies the sensitivity and origin of old, but not those of its elements, to the value that replaces it.
func (v *Value) MarkedLike(old *Value) *Value {
	if old.origins == nil && !old.IsSensitive() {
		return v
	}
	clone := *v
	if old.IsSensitive() {
		clone.flags |= sensitive | hasSensitive
	}
	if old.origins != nil {
		clone.flags |= hasOrigin
		clone.origins = old.origins
	}
	return &clone
}

// passMarksTo returns elem, an element of v, with the sensitivity and origin that it inherits from v. The key is its
// name in an object or map, and empty in a sequence.
func (v *Value) passMarksTo(elem *Value, key string) *Value {
	if v.origins == nil {
		if v.IsSensitive() {
			return elem.Sensitive()
		}
		return elem
	}
	clone := *elem
	clone.flags |= hasOrigin
	if v.IsSensitive() {
		clone.flags |= sensitive | hasSensitive
	}
	origin, copied := v.Copied()
	if !copied {
		clone.origins = union(v.origins, elem.origins)
		return &clone
	}
	origin.Attribute = joinPath(origin.Attribute, key)
	if elem.origins != nil {
		origin.through = elem.origins
	}
	clone.origins = leaf(origin)
	return &clone
}

func (v *Value) allOrigins() *rope[Origin] {
	if v.origins != nil || !v.HasOrigin() {
		return v.origins
	}
	b := v.body
	if b.origins == nil {
		for _, elem := range b.elems {
			b.origins = union(b.origins, elem.allOrigins())
		}
	}
	return b.origins
}

func joinPath(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}
