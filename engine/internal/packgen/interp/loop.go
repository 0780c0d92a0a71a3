package interp

import (
	"go/ast"
	"slices"
)

// loop follows a loop. It calls passes with a function that follows the body once, and reports whether to go on.
func (in *Interp) loop(passes func(pass func(body func()) bool)) {
	f := in.frame
	before, returns, outerBreaks, outerContinues := in.path, len(f.returns), f.breaks, f.continues
	f.breaks = false
	passes(func(body func()) bool {
		start, returns, breaks := in.path, len(f.returns), f.breaks
		f.continues = false
		body()
		if in.path = Or(in.path, f.continues); len(f.returns) == returns && f.breaks == breaks && !isFalse(in.path) {
			in.path = start
		}
		return !isFalse(in.path)
	})
	if in.path = Or(in.path, f.breaks); len(f.returns) == returns && !isFalse(in.path) {
		in.path = before
	}
	f.breaks, f.continues = outerBreaks, outerContinues
}

// maybe follows f as code that may or may not be reached.
func (in *Interp) maybe(f func()) { in.fork(Unknown(), f, func() {}) }

func (in *Interp) rangeStmt(n *ast.RangeStmt, s *scope) {
	over := in.eval(n.X, s)
	var keys, values []Value
	partial := false
	switch c := over.(type) {
	case nil:
	case *Map:
		keys, partial = slices.Clone(c.Keys), c.Partial
		for _, key := range keys {
			values = append(values, c.Entries[key])
		}
	case *Slice:
		values, partial = c.Elements, c.Partial
		for i := range values {
			keys = append(keys, int64(i))
		}
	case int64:
		for i := range min(c, int64(in.fuel)) {
			keys, values = append(keys, i), append(values, i)
		}
	default:
		partial = true
	}
	body := func(key, value Value) {
		inner := s.child()
		if id, ok := n.Key.(*ast.Ident); ok {
			in.declare(inner, id.Name, key)
		}
		if id, ok := n.Value.(*ast.Ident); ok {
			in.declare(inner, id.Name, value)
		}
		in.exec(n.Body, inner)
	}
	in.loop(func(pass func(func()) bool) {
		for i := range keys {
			if !pass(func() { body(keys[i], values[i]) }) {
				return
			}
		}
		if partial {
			// One more pass stands for all the elements that are not known.
			from := over
			if Known(over) {
				from = nil
			}
			pass(func() { in.maybe(func() { body(Unknown(), Unknown(from)) }) })
		}
	})
}

func (in *Interp) forStmt(n *ast.ForStmt, s *scope) {
	in.exec(n.Init, s)
	in.loop(func(pass func(func()) bool) {
		for {
			var condition Value = Unknown()
			if n.Cond != nil {
				condition = in.eval(n.Cond, s)
			}
			if !Known(condition) {
				for _, counter := range s.variables {
					counter.value = Unknown()
				}
				pass(func() { in.maybe(func() { in.exec(n.Body, s) }) })
			}
			if !isTrue(condition) || !pass(func() { in.exec(n.Body, s) }) {
				return
			}
			in.exec(n.Post, s)
		}
	})
}
