package value

import (
	"slices"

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
	v := unknown(hasOffline, cty.DynamicPseudoType, hashAll(source.Kind, identity), leaf(source))
	if slices.ContainsFunc(identity, func(part *Value) bool { return part.HasOffline() }) {
		v.setTerm(source.Kind, slices.Clone(identity), nil)
	}
	return v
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
	v := unknown(kind, ty, hashAll(op, operands), causes)
	if kind == hasOffline {
		v.setTerm(op, slices.Clone(operands), nil)
	}
	return v.DerivedFrom(operands...)
}

// deriveBy is Derive for an operation that recompute can repeat on other operands.
func deriveBy(op string, ty cty.Type, recompute func([]*Value) *Value, operands ...*Value) *Value {
	v := Derive(op, ty, operands...)
	if v.body.term != nil {
		v.body.term.recompute = recompute
	}
	return v
}

// attrType returns the type of an attribute of an unknown.
func (v *Value) attrType(name string) cty.Type {
	switch own := v.body.ty; {
	case own.IsObjectType() && own.HasAttribute(name):
		return own.AttributeType(name)
	case own.IsMapType():
		return own.ElementType()
	default:
		return cty.DynamicPseudoType
	}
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
	if v.IsFailure() {
		return v
	}
	if attr := v.choiceAttr(name); attr != nil {
		return attr
	}
	if v.IsPartial() {
		if elem := partialElement(v, String(name)); elem != nil {
			return elem
		}
	}
	ty := v.attrType(name)
	causes, neverEmpty := v.body.causes, false
	if v.standsForInstance() {
		source := causes.item
		neverEmpty = v.IsOffline() && source.schema != nil && source.schema.NeverEmpty(name)
		source.Attribute, source.schema = name, nil
		causes = leaf(source)
	}
	attr := unknown(v.flags&(hasAfterApply|hasOffline), ty, mix(v.body.hash, hashText(".", name)), causes)
	if v.flags&termFlags != 0 || v.IsPartial() {
		attr.setTerm(".", []*Value{v, String(name)}, func(o []*Value) *Value { return orFailure(GetAttr(o[0], name)) })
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

// Open returns the object as an open one: reading an attribute that it lacks gives that attribute of rest, an unknown.
// A resource's value is an open object, because its schema is not at hand.
func (v *Value) Open(rest *Value) *Value {
	open := v.withBody(func(b *body) { b.rest, b.hash, b.causes, b.extra = rest, 0, nil, nil })
	open.flags |= hasOpen | rest.flags&(hasAfterApply|hasOffline|termFlags)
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
	opaque := unknown(hasOffline|notNull, cty.DynamicPseudoType, v.Hash(), v.causes())
	return opaque.setTerm("attributes of", []*Value{v}, func(o []*Value) *Value { return o[0].Opaque() }).DerivedFrom(v)
}
