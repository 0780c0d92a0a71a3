package interp

import (
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/packgen/gosource"
)

// typeOf resolves a type expression. A pointer type resolves to what it points at.
func (in *Interp) typeOf(expr ast.Expr, s *scope) Type {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return in.typeOf(e.X, s)
	case *ast.ParenExpr:
		return in.typeOf(e.X, s)
	case *ast.IndexExpr:
		return in.typeOf(e.X, s)
	case *ast.IndexListExpr:
		return in.typeOf(e.X, s)
	case *ast.Ident, *ast.SelectorExpr:
		switch v := in.eval(e, s).(type) {
		case Type:
			return v
		case *Term:
			return Type{Name: v.Name}
		}
		return Type{}
	}
	return Type{literal: expr, scope: s}
}

func (in *Interp) namedType(decl *gosource.Decl) Type {
	t := in.typeOf(decl.Type.Type, &scope{file: decl.File})
	if !decl.Type.Assign.IsValid() {
		if t.literal == nil && isBasic(t.Name) {
			t.literal = ast.NewIdent(t.Name)
		}
		t.Name, t.decl = decl.File.Package.Path+"."+decl.Name, decl
	}
	return t
}

func isBasic(name string) bool {
	_, ok := types.Universe.Lookup(name).(*types.TypeName)
	return ok
}

// zero returns the zero value of a type. A named type whose source is not at hand is taken to be a struct only when a
// field of it is set.
func (in *Interp) zero(expr ast.Expr, s *scope) Value {
	if _, pointer := expr.(*ast.StarExpr); pointer || expr == nil {
		return nil
	}
	t := in.typeOf(expr, s)
	if _, ok := t.literal.(*ast.StructType); ok {
		return in.newStruct(t)
	}
	switch t.Name {
	case "string":
		return ""
	case "bool":
		return false
	case "int", "int32", "int64":
		return int64(0)
	}
	return nil
}

// fields calls f with the name of each field of a struct type whose source is at hand, until it returns false.
func (t Type) fields(f func(name string, field *ast.Field) bool) {
	literal, ok := t.literal.(*ast.StructType)
	if !ok {
		return
	}
	for _, field := range literal.Fields.List {
		if len(field.Names) == 0 && !f(gosource.BaseName(field.Type), field) {
			return
		}
		for _, name := range field.Names {
			if !f(name.Name, field) {
				return
			}
		}
	}
}

// Tags returns the value that a key has in the tag of each field that has one, by the field's name.
func (t Type) Tags(key string) map[string]string {
	tags := map[string]string{}
	for name, field := range t.fields {
		if field.Tag != nil {
			tags[name] = reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get(key)
		}
	}
	return tags
}

// owner returns the struct that declares a field or a method: s, or one that it embeds. It is nil if none is seen to.
func (in *Interp) owner(s *Struct, name string) *Struct {
	const maxEmbedding = 8
	level := []*Struct{s}
	for range maxEmbedding {
		var next []*Struct
		for _, s := range level {
			if _, set := s.Fields[name]; set || s.Type.method(name) != nil {
				return s
			}
			for fieldName, field := range s.Type.fields {
				if _, set := s.Fields[fieldName]; !set && (fieldName == name || len(field.Names) == 0) {
					s.Fields[fieldName] = in.zero(field.Type, s.Type.scope)
					if made := AsStruct(s.Fields[fieldName]); made != nil {
						made.born = s.born
					}
				}
				if fieldName == name {
					return s
				}
				if embedded := AsStruct(s.Fields[fieldName]); embedded != nil && len(field.Names) == 0 {
					next = append(next, embedded)
				}
			}
		}
		level = next
	}
	return nil
}

func (t Type) method(name string) *gosource.Decl {
	if t.decl == nil {
		return nil
	}
	return t.decl.File.Package.Decls[t.decl.Name+"."+name]
}

// Member returns a field or a bound method of a struct. It returns false if the struct is not seen to have one.
func (in *Interp) Member(v Value, name string) (Value, bool) {
	s := AsStruct(v)
	if s != nil {
		s = in.owner(s, name)
	}
	if s == nil {
		return nil, false
	}
	decl := s.Type.method(name)
	if decl == nil {
		return s.Fields[name], true
	}
	if _, ok := decl.Func.Recv.List[0].Type.(*ast.StarExpr); ok {
		return in.bind(decl, Pointer{s}), true
	}
	return in.bind(decl, s), true
}

func (in *Interp) bind(method *gosource.Decl, receiver Value) *Func {
	fn := in.function(method)
	for _, name := range method.Func.Recv.List[0].Names {
		in.declare(fn.scope, name.Name, receiver)
	}
	return fn
}

// plainMethod finds a method of a number, a string, a map or a slice. Such values do not carry their type, so the
// method is found only if the program has just one of that name on such a type.
func (in *Interp) plainMethod(receiver Value, name string) *gosource.Decl {
	_, isMap := receiver.(*Map)
	_, isSlice := receiver.(*Slice)
	if !isMap && !isSlice && !isConstant(receiver) || name == "String" {
		return nil
	}
	if in.plainMethods == nil {
		in.plainMethods = map[string][]*gosource.Decl{}
		for _, pkg := range in.program.Own() {
			for fullName, decl := range pkg.Decls {
				if typeName, name, ok := strings.Cut(fullName, "."); ok && pkg.Decls[typeName] != nil && pkg.Decls[typeName].Type != nil {
					if _, isStruct := pkg.Decls[typeName].Type.Type.(*ast.StructType); !isStruct {
						in.plainMethods[name] = append(in.plainMethods[name], decl)
					}
				}
			}
		}
	}
	if len(in.plainMethods[name]) != 1 {
		return nil
	}
	return in.plainMethods[name][0]
}

// hasType returns the condition that a value has a type, or implements it.
func (in *Interp) hasType(v Value, expr ast.Expr, s *scope) Value {
	t := in.typeOf(expr, s)
	if v == nil {
		return gosource.BaseName(expr) == "nil"
	}
	if isConstant(v) && isBasic(t.Name) {
		return strings.HasPrefix(reflect.TypeOf(v).Name(), strings.TrimRight(t.Name, "0123456789"))
	}
	value := AsStruct(v)
	if value == nil || value.Type.Name == "" {
		return Unknown(v)
	}
	if in.Model.Interface != nil {
		if method, ok := in.Model.Interface(t.Name); ok {
			return in.owner(value, method) != nil
		}
	}
	methods, ok := t.literal.(*ast.InterfaceType)
	if !ok {
		if value.Type.decl != nil && t.decl == nil && t.literal == nil && !isBasic(t.Name) {
			return Unknown(v) // The type may be an interface whose source is not at hand.
		}
		return t.Name == value.Type.Name
	}
	var result Value = true
	for _, method := range methods.Methods.List {
		if len(method.Names) == 0 {
			result = And(result, in.hasType(v, method.Type, t.scope))
		} else if in.owner(value, method.Names[0].Name) == nil {
			return false
		}
	}
	return result
}

// forget makes every field of a struct unknown, as when a call that is not followed fills it in.
func forget(v Value) {
	if s := AsStruct(v); s != nil {
		for name := range s.Type.fields {
			s.Fields[name] = Unknown()
		}
		s.forgotten = true
	}
}
