package interp

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/gosource"
)

// Value is a string, an int64, a float64, a bool, or one of this package's types.
// nil stands for the zero value of any type.
type Value any

// Tuple is the results of a call that has several.
type Tuple []Value

// Struct is a struct value. A field that is absent has its zero value.
type Struct struct {
	Type   Type
	Fields map[string]Value
	born   Value
	// forgotten reports that a field which is absent is unknown.
	forgotten bool
}

// Pointer points at a struct. A pointer to any other value is represented by that value.
type Pointer struct{ *Struct }

// AsStruct returns the struct that a value is or points at, or nil.
func AsStruct(v Value) *Struct {
	if p, ok := v.(Pointer); ok {
		return p.Struct
	}
	s, _ := v.(*Struct)
	return s
}

// Map is a Go map. It ranges in order of insertion, so that every run is the same.
type Map struct {
	Keys    []Value
	Entries map[Value]Value
	// Partial reports that the map may have other keys, or lack some of these.
	Partial bool
	// Escaped reports that code which was not followed may have changed the entries.
	Escaped bool
	born    Value
}

// Slice is a slice or an array.
type Slice struct {
	Elements []Value
	// Partial reports that the slice may have other elements, or lack some of these.
	Partial bool
}

// Func is a function whose source is at hand, with the variables that it closes over.
type Func struct {
	// Name is "PACKAGE.Func" or "PACKAGE.Type.Method", with the whole import path. It is "" for a function literal.
	Name      string
	signature *ast.FuncType
	body      *ast.BlockStmt
	scope     *scope
}

// Native is a function that is modelled in Go.
type Native func(args Args) Value

// Args are the arguments of a call.
type Args []Value

// At returns the argument at a position, or an unknown value if there is none.
func (a Args) At(i int) Value {
	if i < 0 || i >= len(a) {
		return Unknown()
	}
	return a[i]
}

// Type is a Go type, with aliases resolved.
type Type struct {
	// Name is "PACKAGE.Type" with the whole import path, or a predeclared name, or "" for a type literal.
	Name string
	// decl is set for a named type whose source is at hand.
	decl *gosource.Decl
	// literal is the underlying type, if it is known. Its names belong to scope.
	literal ast.Expr
	scope   *scope
}

// ShortName returns the type's name without its package.
func (t Type) ShortName() string { return t.Name[strings.LastIndex(t.Name, ".")+1:] }

// Term is a value that is not known. It records how the value was made.
type Term struct {
	// Op is one of the constants below, a Go operator, or a word that a Model chose.
	Op   string
	Name string
	Args []Value
}

const (
	// OpName is a declaration whose source is not at hand. Name is "PACKAGE.Name".
	OpName = "name"
	// OpCall is a call to the function Name, which is "" if that is not known either.
	OpCall = "call"
	// OpField is the field Name of Args[0], and OpMethod is a call to its method Name with the other Args.
	OpField  = "field"
	OpMethod = "method"
	// OpEither is one of Args.
	OpEither = "either"
	// OpOther is made from Args in some other way.
	OpOther = "other"
)

// Unknown returns a value about which nothing is known, except that it was made from some others.
func Unknown(from ...Value) *Term { return &Term{Op: OpOther, Args: from} }

// Known reports whether a value is not a Term.
func Known(v Value) bool {
	_, unknown := v.(*Term)
	return !unknown
}

// Walk visits a value and, wherever visit returns true, the values that it holds or was made from.
func Walk(root Value, visit func(Value) bool) {
	seen := map[Value]bool{}
	var walk func(v Value)
	walk = func(v Value) {
		var parts []Value
		switch v := v.(type) {
		case *Term:
			parts = v.Args
		case *Slice:
			parts = v.Elements
		case Pointer:
			walk(v.Struct)
			return
		case *Struct:
			for _, field := range v.Fields {
				parts = append(parts, field)
			}
		default:
			visit(v)
			return
		}
		if !seen[v] && visit(v) {
			seen[v] = true
			for _, part := range parts {
				walk(part)
			}
		}
	}
	walk(root)
}

// Not, And and Or combine conditions. A condition is a bool or a Term.
func Not(a Value) Value {
	if t, ok := a.(*Term); ok {
		if t.Op == "!" {
			return t.Args[0]
		}
		return &Term{Op: "!", Args: []Value{a}}
	}
	return !isTrue(a)
}

func And(a, b Value) Value { return connect("&&", false, a, b) }
func Or(a, b Value) Value  { return connect("||", true, a, b) }

// connect joins two conditions with an operator whose result is decided by one operand that equals deciding.
func connect(op string, deciding bool, a, b Value) Value {
	switch {
	case Known(a) && isTrue(a) == deciding, Known(b) && isTrue(b) == deciding:
		return deciding
	case Known(a) && Known(b):
		return !deciding
	case Known(a):
		return b
	case Known(b) || a == b:
		return a
	}
	return &Term{Op: op, Args: []Value{a, b}}
}

func isTrue(v Value) bool {
	b, _ := v.(bool)
	return b
}

func isFalse(v Value) bool { return Known(v) && !isTrue(v) }

// either returns the value that is a when a condition holds, and otherwise b.
func either(condition, a, b Value) Value {
	_, aBool := a.(bool)
	_, bBool := b.(bool)
	aSlice, _ := a.(*Slice)
	bSlice, _ := b.(*Slice)
	switch {
	case isTrue(equal(a, b)):
		return a
	case aBool || bBool:
		return Or(And(condition, a), And(Not(condition), b))
	case aSlice != nil && (b == nil || bSlice != nil):
		union := &Slice{Elements: slices.Clone(aSlice.Elements), Partial: true}
		for i := 0; bSlice != nil && i < len(bSlice.Elements); i++ {
			if i >= len(aSlice.Elements) || !isTrue(equal(aSlice.Elements[i], bSlice.Elements[i])) {
				union.Elements = append(union.Elements, bSlice.Elements[i])
			}
		}
		return union
	}
	return &Term{Op: OpEither, Args: []Value{a, b}}
}

func isConstant(v Value) bool {
	switch v.(type) {
	case string, int64, float64, bool:
		return true
	}
	return false
}

// IsZero reports whether a value is known to be its type's zero value.
func IsZero(v Value) bool {
	return v == nil || isConstant(v) && (v == "" || v == int64(0) || v == 0.0 || v == false)
}

// equal returns the condition that two values are equal.
func equal(a, b Value) Value {
	aTerm, _ := a.(*Term)
	bTerm, _ := b.(*Term)
	switch {
	case aTerm != nil && aTerm == bTerm:
		return true
	case aTerm != nil && bTerm != nil && aTerm.Op == OpName && bTerm.Op == OpName:
		return aTerm.Name == bTerm.Name
	case aTerm != nil && aTerm.Op == OpName && IsZero(b), bTerm != nil && bTerm.Op == OpName && IsZero(a):
		return false
	case aTerm != nil || bTerm != nil:
		return &Term{Op: "==", Args: []Value{a, b}}
	case a == nil || b == nil:
		return IsZero(a) && IsZero(b)
	}
	switch a.(type) {
	case Native, Tuple, Type:
		return false
	}
	return a == b
}
