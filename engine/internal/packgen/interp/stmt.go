package interp

import (
	"go/ast"
	"go/token"
)

func (in *Interp) block(list []ast.Stmt, s *scope) {
	for _, stmt := range list {
		if isFalse(in.path) {
			return
		}
		in.exec(stmt, s)
	}
}

func (in *Interp) exec(stmt ast.Stmt, s *scope) {
	switch n := stmt.(type) {
	case *ast.BlockStmt:
		in.block(n.List, s.child())
	case *ast.LabeledStmt:
		in.exec(n.Stmt, s)
	case *ast.ExprStmt:
		markEscaped(in.eval(n.X, s))
	case *ast.DeclStmt:
		in.localDecl(n.Decl.(*ast.GenDecl), s)
	case *ast.AssignStmt:
		in.assignStmt(n, s)
	case *ast.IncDecStmt:
		in.assign(n.X, binary(map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[n.Tok], in.eval(n.X, s), int64(1)), s)
	case *ast.ReturnStmt:
		in.returnStmt(n, s)
	case *ast.IfStmt:
		s = s.child()
		in.exec(n.Init, s)
		in.fork(in.eval(n.Cond, s), func() { in.exec(n.Body, s) }, func() { in.exec(n.Else, s) })
	case *ast.SwitchStmt:
		in.switchStmt(n, s.child())
	case *ast.TypeSwitchStmt:
		in.typeSwitch(n, s.child())
	case *ast.RangeStmt:
		in.rangeStmt(n, s)
	case *ast.ForStmt:
		in.forStmt(n, s.child())
	case *ast.BranchStmt:
		switch {
		case n.Label != nil:
			// The jump is not followed, so what comes next may or may not be reached.
			in.path = And(in.path, Unknown())
		case n.Tok == token.BREAK:
			in.frame.breaks, in.path = Or(in.frame.breaks, in.path), false
		case n.Tok == token.CONTINUE:
			in.frame.continues, in.path = Or(in.frame.continues, in.path), false
		}
	}
}

// markEscaped notes that a call which was made only for its effect, and was not followed, may have changed its maps.
func markEscaped(result Value) {
	call, ok := result.(*Term)
	if !ok || call.Op != OpCall && call.Op != OpMethod || isStandard(call.Name) {
		return
	}
	for _, arg := range call.Args {
		if m, ok := arg.(*Map); ok {
			m.Partial, m.Escaped = true, true
		}
	}
}

// fork follows one of two branches, or both if the condition is not known.
func (in *Interp) fork(condition Value, then, otherwise func()) {
	if Known(condition) {
		if isTrue(condition) {
			then()
		} else {
			otherwise()
		}
		return
	}
	before := in.path
	side := func(condition Value, f func()) (end Value, through, failed bool) {
		in.When(condition, func() {
			start := in.path
			in.frame.failed = false
			f()
			end, through, failed = in.path, in.path == start, in.frame.failed && isFalse(in.path)
		})
		return end, through, failed
	}
	thenEnd, thenThrough, thenFailed := side(condition, then)
	if thenFailed {
		in.frame.failed = false
		otherwise()
		return
	}
	elseEnd, elseThrough, elseFailed := side(Not(condition), otherwise)
	in.frame.failed = false
	if in.path = Or(thenEnd, elseEnd); thenThrough && (elseThrough || elseFailed) {
		in.path = before
	}
}

func (in *Interp) localDecl(decl *ast.GenDecl, s *scope) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			values := in.specValues(spec, s)
			for i, name := range spec.Names {
				if decl.Tok == token.CONST && len(spec.Values) == 0 {
					values[i] = Unknown()
				}
				in.declare(s, name.Name, values.At(i))
			}
		case *ast.TypeSpec:
			in.declare(s, spec.Name.Name, in.typeOf(spec.Type, s))
		}
	}
}

func (in *Interp) assignStmt(n *ast.AssignStmt, s *scope) {
	values := in.values(n.Rhs, len(n.Lhs), s)
	for i, target := range n.Lhs {
		id, _ := target.(*ast.Ident)
		switch {
		case n.Tok == token.DEFINE && id != nil && s.variables[id.Name] == nil:
			in.declare(s, id.Name, values.At(i))
		case n.Tok == token.DEFINE || n.Tok == token.ASSIGN:
			in.assign(target, values.At(i), s)
		default:
			in.assign(target, binary(n.Tok-token.ADD_ASSIGN+token.ADD, in.eval(target, s), values.At(i)), s)
		}
	}
}

func (in *Interp) assign(target ast.Expr, value Value, s *scope) {
	switch e := ast.Unparen(target).(type) {
	case *ast.Ident:
		v := s.find(e.Name)
		if decl := s.file.Package.Decls[e.Name]; v == nil && decl != nil && decl.Spec != nil {
			v = in.global(decl)
		}
		in.assignVariable(v, value)
	case *ast.SelectorExpr:
		if pkg := in.program.Package(importOf(e.X, s)); pkg != nil {
			if decl := pkg.Decls[e.Sel.Name]; decl != nil && decl.Spec != nil {
				in.assignVariable(in.global(decl), value)
			}
			return
		}
		holder := in.eval(e.X, s)
		if holder == nil {
			in.assign(e.X, in.newStruct(Type{Name: "struct"}), s)
			holder = in.eval(e.X, s)
		}
		for _, object := range Alternatives(holder) {
			if object := AsStruct(object); object != nil {
				if owner := in.owner(object, e.Sel.Name); owner != nil {
					object = owner
				}
				in.When(knownIf(Known(holder)), func() { in.setField(object, e.Sel.Name, value) })
			}
		}
	case *ast.IndexExpr:
		switch container, key := in.eval(e.X, s), in.eval(e.Index, s); container := container.(type) {
		case *Map:
			in.setEntry(container, key, value)
		case *Slice:
			if i, ok := key.(int64); ok && i >= 0 && i < int64(len(container.Elements)) {
				container.Elements[i] = in.copy(value)
			} else {
				container.Elements, container.Partial = append(container.Elements, value), true
			}
		}
	case *ast.StarExpr:
		p, isPointer := in.eval(e.X, s).(Pointer)
		if from, ok := in.copy(value).(*Struct); ok && isPointer {
			p.Fields = from.Fields
		} else {
			in.assign(e.X, value, s)
		}
	}
}

// Alternatives returns the values that v may be.
func Alternatives(v Value) []Value {
	if t, ok := v.(*Term); ok && t.Op == OpEither {
		var all []Value
		Walk(t, func(v Value) bool {
			t, ok := v.(*Term)
			if !ok || t.Op != OpEither {
				all = append(all, v)
			}
			return ok && t.Op == OpEither
		})
		return all
	}
	return []Value{v}
}

// knownIf returns true if known is, and otherwise a condition that may or may not hold.
func knownIf(known bool) Value {
	if known {
		return true
	}
	return Unknown()
}

func (in *Interp) assignVariable(v *variable, value Value) {
	if v == nil {
		return
	}
	if value = in.copy(value); v.branch != in.branch {
		value = either(in.path, value, v.value)
	}
	v.value = value
}

func (in *Interp) returnStmt(n *ast.ReturnStmt, s *scope) {
	f := in.frame
	values := in.values(n.Results, 1, s)
	if len(n.Results) == 0 {
		for _, result := range f.results {
			values = append(values, result.value)
		}
	}
	if tuple, ok := values.At(0).(Tuple); ok {
		values = Args(tuple)
	}
	var result Value = Tuple(values)
	if len(values) == 1 {
		result = values[0]
	}
	f.failed = f.fn.returnsError() && in.path != f.entry && len(n.Results) > 0 && isFailure(n.Results[len(n.Results)-1], values[len(values)-1])
	if !f.failed {
		f.returns = append(f.returns, outcome{when: in.path, value: result})
	}
	in.path = false
}

// isFailure reports whether a returned error is surely meant not to be nil.
func isFailure(expr ast.Expr, value Value) bool {
	t, unknown := value.(*Term)
	if _, isCall := expr.(*ast.CallExpr); isCall && unknown {
		return t.Op == OpCall
	}
	return value != nil
}

func (in *Interp) switchStmt(n *ast.SwitchStmt, s *scope) {
	in.exec(n.Init, s)
	var tag Value = true
	if n.Tag != nil {
		tag = in.eval(n.Tag, s)
	}
	in.clauses(n.Body.List, s, func(e ast.Expr) Value {
		if n.Tag == nil {
			return in.eval(e, s)
		}
		return equal(tag, in.eval(e, s))
	})
}

func (in *Interp) typeSwitch(n *ast.TypeSwitchStmt, s *scope) {
	in.exec(n.Init, s)
	var value Value
	switch guard := n.Assign.(type) {
	case *ast.ExprStmt:
		value = in.eval(guard.X, s)
	case *ast.AssignStmt:
		value = in.eval(guard.Rhs[0], s)
		in.declare(s, guard.Lhs[0].(*ast.Ident).Name, value)
	}
	in.clauses(n.Body.List, s, func(e ast.Expr) Value { return in.hasType(value, e, s) })
}

// clauses follows the clauses of a switch as a chain of ifs.
func (in *Interp) clauses(list []ast.Stmt, s *scope, matches func(ast.Expr) Value) {
	body := func(i int) {
		for more := true; more && i < len(list); i++ {
			stmts := list[i].(*ast.CaseClause).Body
			in.block(stmts, s.child())
			if more = len(stmts) > 0; more {
				jump, ok := stmts[len(stmts)-1].(*ast.BranchStmt)
				more = ok && jump.Tok == token.FALLTHROUGH
			}
		}
	}
	fallback := len(list)
	var from func(i int)
	from = func(i int) {
		if i == len(list) {
			body(fallback)
			return
		}
		var condition Value = false
		if list[i].(*ast.CaseClause).List == nil {
			fallback = i
		}
		for _, e := range list[i].(*ast.CaseClause).List {
			condition = Or(condition, matches(e))
		}
		in.fork(condition, func() { body(i) }, func() { from(i + 1) })
	}
	outer := in.frame.breaks
	in.frame.breaks = false
	from(0)
	in.path, in.frame.breaks = Or(in.path, in.frame.breaks), outer
}
