package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// MaxSubstituted bounds the values that one substitution visits. What lies beyond stays unknown.
const MaxSubstituted = 2048

// maxSubstitutedDepth bounds how deeply a substitution recurses, since WebAssembly has a small stack.
const maxSubstitutedDepth = 96

// Substitute returns v with each of from, a variable or a term over variables, replaced by the value at the same
// place in to. Whatever was computed from them is computed again, so it may become known.
func Substitute(v *Value, from, to []*Value) *Value {
	s := substitution{from: from, to: to}
	for _, replaced := range from {
		if replaced.Operands(opVariable) != nil {
			s.variables = append(s.variables, replaced)
		}
	}
	return s.apply(v)
}

// HasChoice reports whether Cases finds a choice in v.
func HasChoice(v *Value) bool { return firstChoice(v) != nil }

// Cases finds a choice in v, and returns its condition, and what v is when that is true and when it is false.
// For upper(c ? "a" : "b") they are c, "A" and "B". The condition is nil if v holds no choice.
func Cases(v *Value) (condition, yes, no *Value) {
	if o := v.Operands(OpIf); o != nil {
		return o[0], v.branch(o[1]), v.branch(o[2])
	}
	choice := firstChoice(v)
	if choice == nil {
		return nil, nil, nil
	}
	with := func(branch *Value) *Value {
		s := substitution{from: []*Value{choice}, to: []*Value{branch}}
		return s.apply(v)
	}
	o := choice.Operands(OpIf)
	return o[0], with(o[1]), with(o[2])
}

// branch returns a branch of the choice v, with the type and marks that v has gained since it was made.
func (v *Value) branch(branch *Value) *Value { return replacing(v, branch) }

func firstChoice(v *Value) *Value {
	for v != nil && v.flags&hasChoice != 0 {
		if v.Operands(OpIf) != nil {
			return v
		}
		inner := v.body.elems
		if v.kind == UnknownKind {
			inner = v.body.term.Operands
		}
		if i := slices.IndexFunc(inner, func(part *Value) bool { return part.flags&hasChoice != 0 }); i >= 0 {
			v = inner[i]
		} else {
			v = v.body.rest
		}
	}
	return nil
}

type substitution struct {
	from, to []*Value
	// variables are those among from. With none, from is a choice.
	variables []*Value
	// done holds the results so far, since terms share their parts.
	done  map[*body]*Value
	depth int
}

func (s *substitution) affects(v *Value) bool {
	if s.variables == nil {
		return v.flags&hasChoice != 0
	}
	return v.Uses(s.variables...)
}

func (s *substitution) apply(v *Value) *Value {
	if !s.affects(v) {
		return v
	}
	if i := slices.IndexFunc(s.from, func(from *Value) bool { return v.kind == UnknownKind && Same(from, v) }); i >= 0 {
		return replacing(v, s.to[i])
	}
	result, done := s.done[v.body]
	if !done {
		if s.done == nil {
			s.done = map[*body]*Value{}
		}
		s.done[v.body], s.depth = nil, s.depth+1
		result = s.rebuild(v)
		s.done[v.body], s.depth = result, s.depth-1
	}
	if result == nil {
		return v
	}
	return replacing(v, result)
}

// all applies the substitution to each value. It returns nil if none changes.
func (s *substitution) all(values []*Value) []*Value {
	var changed []*Value
	for i, v := range values {
		if result := s.apply(v); result != v {
			if changed == nil {
				changed = slices.Clone(values)
			}
			changed[i] = result
		}
	}
	return changed
}

// rebuild computes v again from its substituted parts. It returns nil if none changes.
func (s *substitution) rebuild(v *Value) *Value {
	if len(s.done) > MaxSubstituted || v.Len() > MaxSubstituted || s.depth > maxSubstitutedDepth {
		return s.opaque(v)
	}
	if v.kind != UnknownKind {
		return s.collection(v)
	}
	t := v.body.term
	if t.partial != nil {
		return s.partial(v)
	}
	operands := s.all(t.Operands)
	switch {
	case operands == nil:
		return nil
	case !toleratesFailure(t.Op) && slices.ContainsFunc(operands, (*Value).IsFailure):
		return Failure()
	case t.recompute != nil:
		if result := t.recompute(operands); result != nil {
			return result
		}
	}
	return v.withBody(func(b *body) {
		b.hash = hashAll(t.Op, operands)
		if b.extra != nil {
			b.editExtras(func(e *extra) { e.selection, e.span = nil, 0 })
		}
	}).setTerm(t.Op, operands, t.recompute)
}

// toleratesFailure reports whether an operation can have a result although an operand has an error.
func toleratesFailure(op string) bool {
	return op == OpIf || op == OpAnd || op == OpOr || op == OpFails
}

// opaque returns an unknown that only records that v was substituted in.
func (s *substitution) opaque(v *Value) *Value {
	result := unknown(hasOffline, cty.DynamicPseudoType, 0, v.causes())
	sealed := unknown(hasOffline|v.termFlags()&mayBeAfterApply, cty.DynamicPseudoType, v.Hash(), nil)
	operands := append([]*Value{sealed}, s.to...)
	result.body.hash = hashAll("substituted", operands)
	return result.setTerm("substituted", operands, nil).DerivedFrom(v)
}

func (s *substitution) collection(v *Value) *Value {
	elems, rest := s.all(v.body.elems), v.body.rest
	if rest != nil {
		rest = s.apply(rest)
	}
	if elems == nil && rest == v.body.rest {
		return nil
	}
	if elems == nil {
		elems = v.body.elems
	}
	var result *Value
	switch v.kind {
	case SetKind:
		result = Set(v.body.ty.ElementType(), elems)
	case ListKind, MapKind:
		result = collection(v.kind, v.body.ty, v.body.keys, elems)
	default:
		result = collection(v.kind, cty.NilType, v.body.keys, elems)
	}
	result.flags |= v.flags & blocks
	if v.flags&secretKeys != 0 {
		result = result.keyedFrom(v.body.origins)
	}
	if rest != nil {
		return result.Open(rest)
	}
	return result
}

func (s *substitution) partial(v *Value) *Value {
	p := *v.body.term.partial
	p.Parts, p.Length = make([]Part, len(p.Parts)), s.apply(p.Length)
	newlyKnown := false
	for i, part := range v.body.term.partial.Parts {
		if p.Parts[i] = part; !slices.ContainsFunc(part.Over, func(bound *Value) bool { return slices.ContainsFunc(s.variables, bound.sameAs) }) {
			p.Parts[i] = s.part(part)
			newlyKnown = newlyKnown || !part.Key.IsWhollyKnown() && p.Parts[i].Key.IsWhollyKnown()
		}
	}
	if newlyKnown && !isIndexed(p.Kind) {
		return Keyed(p.Kind, v.body.ty, p.Parts)
	}
	return p.Value(v.body.ty)
}

func (s *substitution) part(part Part) Part {
	if over := s.all(part.Over); over != nil {
		part.Over = over
	}
	part.When, part.Key, part.Elem = s.apply(part.When), s.apply(part.Key), s.apply(part.Elem)
	return part
}

func (v *Value) sameAs(other *Value) bool { return Same(v, other) }

// replacing prepares result to take the place of old. A conversion or a mark does not show in a term,
// so it is applied again here.
func replacing(old, result *Value) *Value {
	if result.IsFailure() {
		return result
	}
	if old.kind == UnknownKind {
		if converted, err := Convert(result, old.body.ty); err == nil {
			result = converted
		}
		if result.IsOffline() {
			result = result.with(old.flags & (notNull | nonEmpty))
		}
	}
	if _, copied := old.Copied(); copied || old.kind != UnknownKind {
		return result.MarkedLike(old)
	}
	return result.SensitiveLike(old)
}
