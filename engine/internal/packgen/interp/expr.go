package interp

import (
	"cmp"
	"go/ast"
	"go/token"
	"strconv"
	"strings"
)

func (in *Interp) eval(expr ast.Expr, s *scope) Value {
	if in.fuel--; in.fuel < 0 {
		panic(outOfFuel{})
	}
	switch e := expr.(type) {
	case *ast.BasicLit:
		return literal(e)
	case *ast.Ident:
		return in.identifier(e.Name, s)
	case *ast.ParenExpr:
		return in.eval(e.X, s)
	case *ast.SelectorExpr:
		if importPath := importOf(e.X, s); importPath != "" {
			return in.imported(importPath, e.Sel.Name)
		}
		return in.field(in.eval(e.X, s), e.Sel.Name)
	case *ast.CompositeLit:
		return in.composite(e, e.Type, s, s)
	case *ast.FuncLit:
		return &Func{signature: e.Type, body: e.Body, scope: s}
	case *ast.CallExpr:
		return in.callExpr(e, s)
	case *ast.StarExpr:
		v := in.eval(e.X, s)
		if p, ok := v.(Pointer); ok {
			return p.Struct
		}
		return v
	case *ast.UnaryExpr:
		return unary(e.Op, in.eval(e.X, s))
	case *ast.BinaryExpr:
		return in.binaryExpr(e, s)
	case *ast.IndexExpr:
		v, _ := in.index(e, s)
		return v
	case *ast.IndexListExpr:
		return in.eval(e.X, s)
	case *ast.TypeAssertExpr:
		return in.eval(e.X, s)
	case *ast.SliceExpr:
		return in.sliceExpr(e, s)
	case *ast.ArrayType, *ast.MapType, *ast.FuncType, *ast.InterfaceType, *ast.StructType:
		return in.typeOf(e, s)
	}
	return Unknown()
}

func literal(e *ast.BasicLit) Value {
	if text, err := strconv.Unquote(e.Value); err == nil {
		return text
	}
	if n, err := strconv.ParseInt(e.Value, 0, 64); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(e.Value, 64); err == nil {
		return f
	}
	return Unknown()
}

func (in *Interp) identifier(name string, s *scope) Value {
	if v := s.find(name); v != nil {
		return v.value
	}
	if decl := s.file.Package.Decls[name]; decl != nil {
		return in.Decl(decl)
	}
	switch {
	case name == "true" || name == "false":
		return name == "true"
	case name == "nil":
		return nil
	case isBasic(name):
		return Type{Name: name}
	}
	return in.imported(s.file.Package.Path, name)
}

// importOf returns the path of the package that an expression names, or "".
func importOf(expr ast.Expr, s *scope) string {
	if id, ok := expr.(*ast.Ident); ok && s.find(id.Name) == nil && s.file.Package.Decls[id.Name] == nil {
		return s.file.Import(id.Name)
	}
	return ""
}

func (in *Interp) imported(importPath, name string) Value {
	if pkg := in.program.Package(importPath); pkg != nil && pkg.Decls[name] != nil {
		return in.Decl(pkg.Decls[name])
	}
	name = importPath + "." + name
	if d, ok := durations[name]; ok {
		return int64(d)
	}
	if in.Model.Constant != nil {
		if v, ok := in.Model.Constant(name); ok {
			return v
		}
	}
	return &Term{Op: OpName, Name: name}
}

func (in *Interp) field(v Value, name string) Value {
	if member, ok := in.Member(v, name); ok {
		return member
	}
	if s := AsStruct(v); s != nil && s.Type.literal == nil && s.Type.Name != "" && !s.forgotten {
		return nil
	}
	return &Term{Op: OpField, Name: name, Args: []Value{v}}
}

// composite evaluates a literal. The names in typeExpr belong to typeScope, since an inner literal may omit its type.
func (in *Interp) composite(e *ast.CompositeLit, typeExpr ast.Expr, typeScope, s *scope) Value {
	t := in.typeOf(typeExpr, typeScope)
	element := func(expr, elementType ast.Expr) Value {
		if inner, ok := expr.(*ast.CompositeLit); ok && inner.Type == nil {
			return in.composite(inner, elementType, t.scope, s)
		}
		return in.copy(in.eval(expr, s))
	}
	switch literal := t.literal.(type) {
	case *ast.MapType:
		m := in.newMap()
		for _, item := range e.Elts {
			if pair, ok := item.(*ast.KeyValueExpr); ok {
				in.setEntry(m, element(pair.Key, literal.Key), element(pair.Value, literal.Value))
			}
		}
		return m
	case *ast.ArrayType:
		list := &Slice{}
		for _, item := range e.Elts {
			list.Elements = append(list.Elements, element(item, literal.Elt))
		}
		return list
	}
	value := in.structLiteral(e, t, s)
	if _, pointer := typeExpr.(*ast.StarExpr); pointer {
		return unary(token.AND, value)
	}
	return value
}

func (in *Interp) structLiteral(e *ast.CompositeLit, t Type, s *scope) Value {
	value := in.newStruct(t)
	var names []string
	for i, item := range e.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			key, ok := pair.Key.(*ast.Ident)
			if !ok {
				return Unknown() // The type is a map whose source is not at hand.
			}
			if !strings.HasSuffix(key.Name, "Description") {
				value.Fields[key.Name] = in.copy(in.eval(pair.Value, s))
			}
			continue
		}
		if i == 0 {
			for name := range t.fields {
				names = append(names, name)
			}
		}
		if i >= len(names) {
			// The type is a slice, or a struct whose field names are not known.
			return &Slice{Elements: in.values(e.Elts, len(e.Elts), s)}
		}
		value.Fields[names[i]] = in.copy(in.eval(item, s))
	}
	return value
}

func unary(op token.Token, v Value) Value {
	switch op {
	case token.AND:
		if s, ok := v.(*Struct); ok {
			return Pointer{s}
		}
		return v
	case token.NOT:
		return Not(v)
	case token.SUB:
		return binary(token.SUB, int64(0), v)
	}
	return Unknown(v)
}

func (in *Interp) binaryExpr(e *ast.BinaryExpr, s *scope) Value {
	left := in.eval(e.X, s)
	var right Value
	switch e.Op {
	case token.LAND:
		in.When(left, func() { right = in.eval(e.Y, s) })
		return And(left, right)
	case token.LOR:
		in.When(Not(left), func() { right = in.eval(e.Y, s) })
		return Or(left, right)
	}
	return binary(e.Op, left, in.eval(e.Y, s))
}

func binary(op token.Token, a, b Value) Value {
	switch op {
	case token.EQL:
		return equal(a, b)
	case token.NEQ:
		return Not(equal(a, b))
	case token.GTR:
		return binary(token.LSS, b, a)
	case token.GEQ:
		return Not(binary(token.LSS, a, b))
	case token.LEQ:
		return Not(binary(token.LSS, b, a))
	}
	if x, y, ok := operands[int64](a, b); ok && bitwise[op] != nil {
		return bitwise[op](x, y)
	}
	if result, ok := arithmetic[int64](op, a, b); ok {
		return result
	}
	if result, ok := arithmetic[float64](op, a, b); ok {
		return result
	}
	if x, y, ok := operands[string](a, b); ok && op == token.ADD {
		return x + y
	}
	return &Term{Op: op.String(), Args: []Value{a, b}}
}

var bitwise = map[token.Token]func(x, y int64) int64{
	token.AND: func(x, y int64) int64 { return x & y },
	token.OR:  func(x, y int64) int64 { return x | y },
	token.SHL: func(x, y int64) int64 { return x << uint64(y) },
}

func operands[T cmp.Ordered](a, b Value) (x, y T, ok bool) {
	x, aOK := a.(T)
	y, bOK := b.(T)
	return x, y, (aOK || a == nil) && (bOK || b == nil)
}

func arithmetic[T int64 | float64](op token.Token, a, b Value) (Value, bool) {
	x, y, ok := operands[T](a, b)
	switch {
	case !ok:
	case op == token.ADD:
		return x + y, true
	case op == token.SUB:
		return x - y, true
	case op == token.MUL:
		return x * y, true
	case op == token.QUO && y != 0:
		return x / y, true
	case op == token.LSS:
		return x < y, true
	}
	return nil, false
}

// index returns an element, and the condition that it is present.
func (in *Interp) index(e *ast.IndexExpr, s *scope) (element, present Value) {
	container := in.eval(e.X, s)
	switch c := container.(type) {
	case *Func, Type:
		return container, true // The index is a type argument.
	case *Term:
		if c.Op == OpName {
			return container, Unknown()
		}
	case nil:
		return nil, false
	}
	key := in.eval(e.Index, s)
	if t, ok := key.(*Term); ok && t.Op == OpName {
		key = t.Name
	}
	switch c := container.(type) {
	case *Map:
		if isConstant(key) {
			if v, ok := c.Entries[key]; ok || !c.Partial {
				return v, ok
			}
		}
	case *Slice:
		if i, ok := key.(int64); ok && !c.Partial && i >= 0 && i < int64(len(c.Elements)) {
			return c.Elements[i], true
		}
	}
	return Unknown(container, key), Unknown()
}

func (in *Interp) sliceExpr(e *ast.SliceExpr, s *scope) Value {
	v := in.eval(e.X, s)
	size, ok := length(v).(int64)
	bound := func(expr ast.Expr, otherwise int64) int64 {
		if expr == nil {
			return otherwise
		}
		n, known := in.eval(expr, s).(int64)
		ok = ok && known
		return n
	}
	if low, high := bound(e.Low, 0), bound(e.High, size); ok && 0 <= low && low <= high && high <= size {
		switch v := v.(type) {
		case string:
			return v[low:high]
		case *Slice:
			return &Slice{Elements: v.Elements[low:high]}
		}
	}
	return Unknown(v)
}

// values evaluates the right side of an assignment to count variables.
func (in *Interp) values(exprs []ast.Expr, count int, s *scope) Args {
	values := make(Args, 0, count)
	if len(exprs) != 1 || count == 1 {
		for _, expr := range exprs {
			values = append(values, in.eval(expr, s))
		}
		return values
	}
	switch e := ast.Unparen(exprs[0]).(type) {
	case *ast.IndexExpr:
		element, present := in.index(e, s)
		return Args{element, present}
	case *ast.TypeAssertExpr:
		v := in.eval(e.X, s)
		return Args{v, in.hasType(v, e.Type, s)}
	}
	v := in.eval(exprs[0], s)
	if tuple, ok := v.(Tuple); ok {
		return Args(tuple)
	}
	for range count {
		values = append(values, Unknown(v))
	}
	return values
}
