package provider

import (
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

func (t *packedType) Conceal(object *value.Value) *value.Value {
	if object == nil || !t.hasSensitive(t.entry.Block) {
		return object
	}
	return object.WithSensitiveEntries(func(name string, v *value.Value) bool {
		return t.holdsSensitive(t.entry.Block.Attribute(name), v)
	})
}

func (t *packedType) MayConceal(attribute string) bool {
	if attribute == "" {
		return t.hasSensitive(t.entry.Block)
	}
	at := t.locate(attribute)
	return at.Attribute != nil && (at.Flags.Has(pack.Sensitive) || t.hasSensitive(at.Nested))
}

// holdsSensitive reports whether an attribute's value is, or has inside it, a sensitive attribute that is set.
func (t *packedType) holdsSensitive(attribute *Attribute, v *value.Value) bool {
	switch {
	case attribute == nil || v.IsNull() || v.Kind() == value.StringKind && v.Str() == "":
		return false
	case attribute.Flags.Has(pack.Sensitive):
		return true
	case !t.hasSensitive(attribute.Nested):
		return false
	}
	for i := range v.Len() {
		inner := attribute
		switch {
		case attribute.Kind == pack.Map && v.IsMapping():
			inner = &Attribute{Nested: attribute.Nested}
		case v.IsMapping():
			inner = attribute.Nested.Attribute(v.Keys()[i])
		}
		if t.holdsSensitive(inner, v.At(i)) {
			return true
		}
	}
	return false
}

// hasSensitive reports whether a block, which may be nil, has a sensitive attribute at any depth.
func (t *packedType) hasSensitive(block *Block) bool {
	has, done := t.sensitive[block]
	if done || block == nil {
		return has
	}
	for _, attribute := range block.Attributes {
		has = has || attribute.Flags.Has(pack.Sensitive) || t.hasSensitive(attribute.Nested)
	}
	t.sensitive[block] = has
	return has
}
