// Package interp works out what Go code would return, from its syntax alone. No code is built or run.
//
// It follows what builds a provider's schema: literals, helper functions, loops, closures and methods. A value that it
// cannot work out is a [Term], which records how the value was made. When a branch depends on a Term, both sides are
// followed, and what either writes becomes unknown. A side that returns an error or panics is taken not to happen.
package interp

import (
	"go/ast"
	"maps"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/packgen/gosource"
)

// maxDepth bounds nested calls.
const maxDepth = 120

// Model stands in for code that is not followed. Each function may be nil, and may decline by returning false.
type Model struct {
	// Constant gives the value of "PACKAGE.Name" when its source is not at hand.
	Constant func(name string) (Value, bool)
	// Call replaces a call to a named function, whether or not its source is at hand. A method is named "PACKAGE.Type.Method".
	Call func(name string, args Args) (Value, bool)
	// Method replaces a call to a method whose source is not at hand.
	Method func(receiver Value, name string, args Args) (Value, bool)
	// Interface gives the one method that tells whether a value implements an interface whose source is not at hand.
	Interface func(name string) (method string, ok bool)
	// Escape is told of every call that is neither followed nor replaced.
	Escape func(call *Term)
}

// Interp evaluates the code of one program. It keeps the values of package variables between calls.
type Interp struct {
	Model   Model
	program *gosource.Program
	globals map[*gosource.Decl]*variable
	started map[*gosource.Package]bool
	// plainMethods holds the methods of the types that are not structs, by name.
	plainMethods map[string][]*gosource.Decl
	state
}

// state is where evaluation has got to.
type state struct {
	fuel, depth int
	// path is the condition under which the present statement is reached.
	path Value
	// branch is the condition of the innermost branch that may or may not be taken, or nil.
	branch Value
	frame  *frame
}

// frame is one call.
type frame struct {
	fn      *Func
	results []*variable
	returns []outcome
	// failed reports that the statement just followed returned an error, or panicked.
	failed bool
	// breaks and continues are the conditions under which the innermost loop or switch was left.
	breaks, continues Value
	caller            *frame
	// entry is the condition under which the call was made.
	entry Value
}

type outcome struct{ when, value Value }

type variable struct {
	value Value
	// branch is the one in which the variable was declared.
	branch Value
}

type scope struct {
	variables map[string]*variable
	parent    *scope
	file      *gosource.File
}

func (s *scope) child() *scope { return &scope{parent: s, file: s.file} }

func (s *scope) find(name string) *variable {
	for ; s != nil; s = s.parent {
		if v := s.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

func (in *Interp) declare(s *scope, name string, value Value) *variable {
	if s.variables == nil {
		s.variables = map[string]*variable{}
	}
	s.variables[name] = &variable{value: in.copy(value), branch: in.branch}
	return s.variables[name]
}

// New returns an interpreter for a program.
func New(program *gosource.Program) *Interp {
	return &Interp{program: program, globals: map[*gosource.Decl]*variable{}, started: map[*gosource.Package]bool{}}
}

type outOfFuel struct{}

// Run calls f, which may use the interpreter. It returns false if f was stopped after evaluating fuel expressions.
func (in *Interp) Run(fuel int, f func()) (finished bool) {
	outer := in.state
	in.state = state{fuel: fuel, path: true, frame: &frame{}}
	defer func() {
		in.state = outer
		if r := recover(); r != nil && r != (outOfFuel{}) {
			panic(r)
		}
	}()
	f()
	return true
}

// Path returns the condition under which the code being followed is reached.
func (in *Interp) Path() Value { return in.path }

// When follows f under a further condition.
func (in *Interp) When(condition Value, f func()) {
	if isFalse(condition) {
		return
	}
	path, branch := in.path, in.branch
	if !Known(condition) {
		in.path, in.branch = And(path, condition), condition
	}
	f()
	in.path, in.branch = path, branch
}

// startFuel bounds one init function, or the value of one package variable.
const startFuel = 50_000_000

// Start follows the init functions of a package, once. It returns false if one did not finish.
func (in *Interp) Start(pkg *gosource.Package) bool {
	if finished, done := in.started[pkg]; done {
		return finished
	}
	in.started[pkg] = true
	for _, decl := range pkg.Inits {
		if decl.Func == nil {
			in.global(decl)
		} else if !in.Run(startFuel, func() { in.Call(in.function(decl)) }) {
			in.started[pkg] = false
		}
	}
	return in.started[pkg]
}

// Decl returns the value of a declaration.
func (in *Interp) Decl(decl *gosource.Decl) Value {
	switch {
	case decl.Func != nil:
		return in.function(decl)
	case decl.Type != nil:
		return in.namedType(decl)
	}
	return in.global(decl).value
}

func (in *Interp) global(decl *gosource.Decl) *variable {
	if v := in.globals[decl]; v != nil {
		return v
	}
	v := &variable{value: Unknown()}
	in.globals[decl] = v
	in.Run(startFuel, func() {
		s := &scope{file: decl.File}
		in.declare(s, "iota", int64(decl.Iota))
		v.value = in.specValues(decl.Spec, s).At(decl.Index)
	})
	return v
}

func (in *Interp) specValues(spec *ast.ValueSpec, s *scope) Args {
	if len(spec.Values) > 0 {
		return in.values(spec.Values, len(spec.Names), s)
	}
	values := make(Args, len(spec.Names))
	for i := range values {
		values[i] = in.zero(spec.Type, s)
	}
	return values
}

func (in *Interp) function(decl *gosource.Decl) *Func {
	name := decl.File.Package.Path + "." + decl.Name
	return &Func{Name: name, signature: decl.Func.Type, body: decl.Func.Body, scope: &scope{file: decl.File}}
}

// NewStruct returns a pointer to a struct of a type whose source is not at hand.
func (in *Interp) NewStruct(fields map[string]Value) Pointer {
	return Pointer{&Struct{Fields: fields, born: in.path}}
}

// Zero returns a pointer to the zero value of a named struct type.
func (in *Interp) Zero(t Type) Pointer { return Pointer{in.newStruct(t)} }

func (in *Interp) newStruct(t Type) *Struct {
	return &Struct{Type: t, Fields: map[string]Value{}, born: in.path}
}

func (in *Interp) newMap() *Map { return &Map{Entries: map[Value]Value{}, born: in.path} }

// copy returns what an assignment stores. Only a struct is not shared.
func (in *Interp) copy(v Value) Value {
	s, ok := v.(*Struct)
	if !ok {
		return v
	}
	clone := &Struct{Type: s.Type, Fields: maps.Clone(s.Fields), born: in.path, forgotten: s.forgotten}
	for name, field := range clone.Fields {
		clone.Fields[name] = in.copy(field)
	}
	return clone
}

// certain reports whether a write to an object that was made under the condition born is sure to happen.
func (in *Interp) certain(born Value) bool { return isTrue(in.path) || in.path == born }

func (in *Interp) setField(s *Struct, name string, value Value) {
	if value = in.copy(value); !in.certain(s.born) {
		value = either(in.path, value, s.Fields[name])
	}
	s.Fields[name] = value
}

func (in *Interp) setEntry(m *Map, key, value Value) {
	if t, ok := key.(*Term); ok && t.Op == OpName {
		key = t.Name
	}
	if !isConstant(key) {
		m.Partial = true
		return
	}
	old, present := m.Entries[key]
	switch value = in.copy(value); {
	case !present:
		m.Keys = append(m.Keys, key)
		m.Partial = m.Partial || !in.certain(m.born)
	case !in.certain(m.born):
		value = either(in.path, value, old)
	}
	m.Entries[key] = value
}

func (in *Interp) deleteEntry(m *Map, key Value) {
	if !isConstant(key) || !in.certain(m.born) {
		m.Partial = true
		return
	}
	delete(m.Entries, key)
	m.Keys = slices.DeleteFunc(slices.Clone(m.Keys), func(k Value) bool { return k == key })
}
