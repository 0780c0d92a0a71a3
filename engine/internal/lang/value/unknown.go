package value

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
)

// Source names the input that makes a value unknown, such as a variable with no value or a resource's attribute.
type Source struct {
	// Kind and Name are those of wire.Input. Kind is Failed after an error that was already reported.
	Kind, Name string
	// Instance is set, in place of Name, when the unknown is a resource's or data source's attribute.
	Instance  *addr.Instance
	Attribute string
	// AfterApply is true for a value known after apply, and false for one not known offline.
	AfterApply bool
	// schema is set by WithSchema, for the unknown that stands for a whole existing object.
	schema Schema
}

// Failed is the Kind of the source that stands in for an expression with an error.
const Failed = "failed"

// AfterApply returns a value that the real tool does not know before the apply either.
func AfterApply(source Source) *Value {
	source.AfterApply = true
	return unknown(hasAfterApply, cty.DynamicPseudoType, hashText("after apply", source.identity()), leaf(source))
}

// Offline returns a value that the real tool would have and we lack.
// Two such values are the same when their identities are.
func Offline(source Source, identity ...*Value) *Value {
	return unknown(hasOffline, cty.DynamicPseudoType, hashAll(source.Kind, identity), leaf(source))
}

// Failure stands in for an expression whose error was reported. It causes no further error.
func Failure() *Value { return Offline(Source{Kind: Failed}) }

func (s Source) identity() string {
	if s.Instance != nil {
		return s.Instance.String()
	}
	return s.Name
}

func unknown(kind flags, ty cty.Type, term uint64, causes *rope[Source]) *Value {
	both := &struct {
		Value
		body
	}{Value{kind: UnknownKind, flags: kind}, body{ty: ty, hash: term, causes: causes, size: 1}}
	both.Value.body = &both.body
	return &both.Value
}

// Derive returns the unknown result of an operation, named op, whose operands are not wholly known. The result is
// known after apply if any part of an operand is, and otherwise not known offline. It inherits the operands'
// sensitivity, origins and sources.
//
// For an operation that may ignore some operands, such as a conditional, use Choose.
func Derive(op string, ty cty.Type, operands ...*Value) *Value {
	kind := hasOffline
	for _, operand := range operands {
		if operand.HasAfterApply() {
			kind = hasAfterApply
		}
	}
	return derive(kind, op, ty, operands)
}

// Choose returns the unknown result of picking among operands by an unknown selector, such as a condition or an index.
// Unlike in Derive, the selector alone decides which kind of unknown the result is: if it is not known offline,
// Terraform may well pick an operand that it knows.
func Choose(op string, ty cty.Type, selector *Value, operands ...*Value) *Value {
	kind := hasOffline
	if selector.HasAfterApply() {
		kind = hasAfterApply
	}
	v := derive(kind, op, ty, append([]*Value{selector}, operands...))
	v.body.causes = selector.causes()
	return v
}

func derive(kind flags, op string, ty cty.Type, operands []*Value) *Value {
	var causes *rope[Source]
	for _, operand := range operands {
		if operand.flags&kind != 0 || kind == hasOffline {
			causes = union(causes, operand.causes())
		}
	}
	return unknown(kind, ty, hashAll(op, operands), causes).DerivedFrom(operands...)
}

// WithSchema marks the unknown that stands for an existing object with the schema of its type,
// so that Attr knows which of its attributes are never null or empty. It returns any other unknown as it is.
func (v *Value) WithSchema(schema Schema) *Value {
	if !v.IsOffline() || !v.standsForInstance() {
		return v
	}
	source := v.body.causes.item
	source.schema = schema
	return v.withBody(func(b *body) { b.causes = leaf(source) })
}

// standsForInstance reports whether an unknown's one source is a whole instance, and not one of its attributes.
func (v *Value) standsForInstance() bool {
	causes := v.body.causes
	return causes != nil && causes.isLeaf() && causes.item.Instance != nil && causes.item.Attribute == ""
}

// Attr returns an attribute of an unknown.
func (v *Value) Attr(name string) *Value {
	ty := cty.DynamicPseudoType
	if own := v.body.ty; own.IsObjectType() && own.HasAttribute(name) {
		ty = own.AttributeType(name)
	} else if own.IsMapType() {
		ty = own.ElementType()
	}
	causes, neverEmpty := v.body.causes, false
	if v.standsForInstance() {
		source := causes.item
		neverEmpty = v.IsOffline() && source.schema != nil && source.schema.NeverEmpty(name)
		source.Attribute, source.schema = name, nil
		causes = leaf(source)
	}
	attr := unknown(v.flags&(hasAfterApply|hasOffline), ty, mix(v.body.hash, hashText(".", name)), causes)
	if salt := v.body.extras().salt; salt != 0 {
		attr.body.extra = &extra{salt: salt}
	}
	if neverEmpty {
		attr.flags |= notNull | nonEmpty
	}
	return v.passMarksTo(attr, name)
}

// IsAfterApply reports whether the value itself is known only after apply.
func (v *Value) IsAfterApply() bool { return v.kind == UnknownKind && v.flags&hasAfterApply != 0 }

// IsOffline reports whether the value itself is not known offline.
func (v *Value) IsOffline() bool { return v.kind == UnknownKind && v.flags&hasAfterApply == 0 }

// HasAfterApply reports whether any part of the value is known only after apply.
func (v *Value) HasAfterApply() bool { return v.flags&hasAfterApply != 0 }

// HasOffline reports whether any part of the value is not known offline.
func (v *Value) HasOffline() bool { return v.flags&hasOffline != 0 }

// Typed returns the same unknown with another type. A conversion does not change a term.
func (v *Value) Typed(ty cty.Type) *Value {
	return v.withBody(func(b *body) { b.ty = ty })
}

// WithSample returns the same unknown collection, with one element that stands for all of them.
// A resource whose count is not known offline has such a value.
func (v *Value) WithSample(elem *Value) *Value {
	sampled := v.withBody(func(b *body) { b.rest, b.origins = elem, nil })
	if elem != nil {
		sampled.flags |= elem.flags & (hasOrigin | hasSensitive)
	}
	return sampled
}

// Sample returns the element that stands for all those of an unknown collection, or nil.
func (v *Value) Sample() *Value {
	if v.kind != UnknownKind || v.body.rest == nil {
		return nil
	}
	if v.IsSensitive() {
		return v.body.rest.Sensitive()
	}
	return v.body.rest
}

// Open returns the object as an open one: reading an attribute that it lacks gives that attribute of rest, an unknown.
// A resource's value is an open object, because its schema is not at hand.
func (v *Value) Open(rest *Value) *Value {
	open := v.withBody(func(b *body) { b.rest, b.hash, b.causes, b.extra = rest, 0, nil, nil })
	open.flags |= hasOpen | rest.flags&(hasAfterApply|hasOffline)
	return open
}

// Rest returns the unknown that supplies an open object's other attributes. It returns nil for any other value.
func (v *Value) Rest() *Value {
	if v.kind != ObjectKind {
		return nil
	}
	return v.body.rest
}

func (v *Value) withBody(edit func(*body)) *Value {
	both := &struct {
		Value
		body
	}{*v, *v.body}
	both.Value.body = &both.body
	edit(&both.body)
	return &both.Value
}

// Sources lists the inputs that make parts of the value unknown, without repeats, up to maxItems.
func (v *Value) Sources(maxItems int) []Source { return v.causes().items(maxItems) }

func (v *Value) causes() *rope[Source] {
	if v.IsWhollyKnown() {
		return nil
	}
	b := v.body
	if b.causes == nil && v.kind != UnknownKind {
		for _, elem := range b.elems {
			b.causes = union(b.causes, elem.causes())
		}
		if b.rest != nil {
			b.causes = union(b.causes, b.rest.causes())
		}
	}
	return b.causes
}

// Opaque returns an open object as an unknown with the same term. Which attributes the object has
// is up to its provider's schema, so it is not known offline.
func (v *Value) Opaque() *Value {
	return unknown(hasOffline, cty.DynamicPseudoType, v.Hash(), v.causes()).NotNull().DerivedFrom(v)
}

// MaxSaltedCount is the largest Count of a sample whose elements Salted visits. It bounds the work of each index into
// an unknown collection.
const MaxSaltedCount = 512

// Salted turns the sample of an unknown collection into the element at key, by making the terms of its offline parts
// depend on key. It can be applied before or after reading an attribute, so x[i].id and (x[*].id)[i] are the Same.
func (v *Value) Salted(key *Value) *Value { return v.salted(mix(0, key.Hash())) }

func (v *Value) salted(salt uint64) *Value {
	if !v.HasOffline() {
		return v
	}
	return v.withBody(func(b *body) {
		if b.rest != nil {
			b.rest = b.rest.salted(salt)
		}
		if v.kind == UnknownKind {
			b.editExtras(func(e *extra) { e.salt, e.span = e.salt+salt, 0 })
			return
		}
		b.hash, b.extra = 0, nil
		if b.count <= MaxSaltedCount {
			elems := make([]*Value, len(b.elems))
			for i, elem := range b.elems {
				elems[i] = elem.salted(salt)
			}
			b.elems = elems
		}
	})
}
