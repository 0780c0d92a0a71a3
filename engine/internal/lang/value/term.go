package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Term says how a value that is not known offline was computed.
type Term struct {
	// Op is the name of a function, or one of the constants below.
	Op       string
	Operands []*Value

	// recompute repeats the operation on other operands. It is nil, or returns nil, when it can do no
	// better than to name the operation.
	recompute func(operands []*Value) *Value
	// variables holds the hashes of the variables that occur in the term, and that nothing in it binds.
	variables []uint64
	// partial is set for OpPartial.
	partial *Partial
	// depth counts the choices that are nested in the branches of an OpIf, and attrs caches its attributes.
	depth int
	attrs map[string]*Value
}

// The operations whose terms other packages take apart.
const (
	// OpIf has a condition and two branches as its operands.
	OpIf    = "?"
	OpNot   = "!"
	OpAnd   = "&&"
	OpOr    = "||"
	OpEqual = "=="
	OpLess  = "<"
	// OpHas says whether a collection of which nothing is known has a key.
	OpHas = "has"
	// OpText joins its operands, as a template does.
	OpText = "text"
	// OpPartial is a collection that is known in part. See Partial.
	OpPartial = "partial"
	// OpFails says whether an operation fails. See Fails.
	OpFails = "fails"

	opSum      = "sum of"
	opVariable = "variable of"
	opPosition = "position in"
)

// Term returns how a value that is not known offline was computed. It is nil for any other value.
// It may be nil for an attribute or element of an unknown, which only its hash identifies.
func (v *Value) Term() *Term {
	if v.kind != UnknownKind {
		return nil
	}
	return v.body.term
}

// Operands returns the operands of a term with that operation, or nil for any other value.
func (v *Value) Operands(op string) []*Value {
	if t := v.Term(); t != nil && t.Op == op {
		return t.Operands
	}
	return nil
}

// setTerm gives a new offline unknown its term. It keeps operands.
func (v *Value) setTerm(op string, operands []*Value, recompute func([]*Value) *Value) *Value {
	t := &Term{Op: op, Operands: operands, recompute: recompute}
	v.flags &^= termFlags
	for _, operand := range operands {
		v.flags |= operand.termFlags()
		t.variables = addVariables(t.variables, operand.variables())
	}
	v.body.term = t
	return v
}

// termFlags returns the flags that an offline unknown gets from the operand v.
func (v *Value) termFlags() flags {
	if v.HasAfterApply() {
		return v.flags&termFlags | mayBeAfterApply
	}
	return v.flags & termFlags
}

// Recomputable returns v, the unknown result of an operation on operands, with the means to compute it again.
// It is computed again when a variable in an operand gets a value, or a choice in one is made.
// recompute returns Failure() for an error, and nil if it cannot tell.
func (v *Value) Recomputable(op string, operands []*Value, recompute func(operands []*Value) *Value) *Value {
	if !v.IsOffline() || v.flags&(hasVariable|hasChoice) == 0 {
		return v
	}
	return v.withBody(func(*body) {}).setTerm(op, slices.Clone(operands), recompute)
}

// MayBeAfterApply reports whether a part of the value is known only after apply for some of the values that are
// not known offline, as in var.unset ? aws_vpc.new.id : "".
func (v *Value) MayBeAfterApply() bool { return v.flags&(hasAfterApply|mayBeAfterApply) != 0 }

// IsFailure reports whether the value is Failure().
func (v *Value) IsFailure() bool { return v.kind == UnknownKind && v.body.hash == failureTerm }

var failureTerm = hashAll(Failed, nil)

// Variable returns an unknown that stands for each key or index of the collection over, in turn.
// name tells it from other variables over the same collection.
func Variable(ty cty.Type, over, name *Value) *Value {
	v := unknown(hasOffline|notNull, ty, hashAll(opVariable, []*Value{over, name}), over.causes())
	v.setTerm(opVariable, []*Value{over, name}, func(o []*Value) *Value { return Variable(ty, o[0], o[1]) })
	v.flags = v.flags&^(hasChoice|mayBeAfterApply) | hasVariable
	v.body.term.variables = addVariables(v.body.term.variables, []uint64{v.body.hash})
	if ty == cty.Number {
		return v.asIndex()
	}
	return v
}

// DependingOn returns the same unknown, with the sources of another value as its own.
func (v *Value) DependingOn(other *Value) *Value {
	return v.withBody(func(b *body) { b.causes = other.causes() })
}

// variables returns the hashes of the variables that occur in v, and that nothing in it binds.
func (v *Value) variables() []uint64 {
	switch {
	case v.flags&hasVariable == 0:
		return nil
	case v.kind == UnknownKind:
		return v.body.term.variables
	case v.body.extras().variables == nil:
		var all []uint64
		for _, elem := range v.body.elems {
			all = addVariables(all, elem.variables())
		}
		if v.body.rest != nil {
			all = addVariables(all, v.body.rest.variables())
		}
		v.body.editExtras(func(e *extra) { e.variables = all })
	}
	return v.body.extras().variables
}

// addVariables returns the union of two lists, and changes neither.
func addVariables(all, more []uint64) []uint64 {
	if all == nil {
		return more
	}
	for _, hash := range more {
		if !slices.Contains(all, hash) {
			all = append(slices.Clip(all), hash)
		}
	}
	return all
}

// Uses reports whether one of the variables occurs in v.
func (v *Value) Uses(variables ...*Value) bool {
	return slices.ContainsFunc(variables, func(variable *Value) bool { return slices.Contains(v.variables(), variable.Hash()) })
}

// Fails returns the condition under which an operation fails. result is its unknown result.
func Fails(result *Value) *Value {
	switch {
	case result.IsFailure():
		return trueValue
	case !result.IsOffline():
		return falseValue
	}
	fails := Derive(OpFails, cty.Bool, result).NotNull()
	fails.body.term.recompute = func(o []*Value) *Value { return Fails(o[0]) }
	return fails
}
