package interp

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/plangraph/plangraph/engine/internal/packgen/gosource"
)

func (in *Interp) callExpr(e *ast.CallExpr, s *scope) Value {
	if id, ok := e.Fun.(*ast.Ident); ok && s.find(id.Name) == nil && s.file.Package.Decls[id.Name] == nil {
		if _, ok := types.Universe.Lookup(id.Name).(*types.Builtin); ok {
			return in.builtin(id.Name, e, s)
		}
	}
	selector, ok := e.Fun.(*ast.SelectorExpr)
	if !ok || importOf(selector.X, s) != "" {
		fn := in.eval(e.Fun, s)
		return in.forgetOutputs(e, s, in.Call(fn, in.arguments(e, s)...))
	}
	receiver := in.eval(selector.X, s)
	return in.forgetOutputs(e, s, in.CallMethod(receiver, selector.Sel.Name, in.arguments(e, s)...))
}

// forgetOutputs makes x unknown after a call f(&x) that may have set it unseen. It returns the call's result.
func (in *Interp) forgetOutputs(e *ast.CallExpr, s *scope, result Value) Value {
	for _, arg := range e.Args {
		address, ok := arg.(*ast.UnaryExpr)
		if !ok || address.Op != token.AND {
			continue
		}
		id, ok := address.X.(*ast.Ident)
		if !ok || s.find(id.Name) == nil {
			continue
		}
		v := s.find(id.Name)
		switch value := v.value.(type) {
		case *Struct:
			if call, ok := result.(*Term); ok && (call.Op == OpCall || call.Op == OpMethod) {
				forget(value)
			}
		case nil:
			v.value = Unknown()
		case *Map:
			if call, ok := result.(*Term); ok && call.Op == OpCall && !isStandard(call.Name) || len(value.Keys) == 0 {
				value.Partial = true
			}
		default:
			if IsZero(value) {
				v.value = Unknown()
			}
		}
	}
	return result
}

// opRest stands for the further arguments of a call f(list...) when they are not known.
const opRest = "rest"

func (in *Interp) arguments(e *ast.CallExpr, s *scope) Args {
	args := in.values(e.Args, 1, s)
	if tuple, ok := args.At(0).(Tuple); ok {
		return Args(tuple)
	}
	if !e.Ellipsis.IsValid() {
		return args
	}
	last := args[len(args)-1]
	list := AsSlice(last)
	args = append(args[:len(args)-1], list.Elements...)
	if list.Partial {
		args = append(args, &Term{Op: opRest, Args: []Value{last}})
	}
	return args
}

// AsSlice returns a value as a slice, which is empty and Partial if the value is not known.
func AsSlice(v Value) *Slice {
	if list, ok := v.(*Slice); ok {
		return list
	}
	return &Slice{Partial: v != nil}
}

// collect turns variadic arguments into a slice.
func collect(args Args) *Slice {
	list := &Slice{}
	for _, arg := range args {
		if t, ok := arg.(*Term); ok && t.Op == opRest {
			list.Partial = true
		} else {
			list.Elements = append(list.Elements, arg)
		}
	}
	return list
}

// CallMethod calls a method, or a field that holds a function.
func (in *Interp) CallMethod(receiver Value, name string, args ...Value) Value {
	if member, ok := in.Member(receiver, name); ok {
		return in.Call(member, args...)
	}
	if in.Model.Method != nil {
		if result, ok := in.Model.Method(receiver, name, args); ok {
			return result
		}
	}
	if decl := in.plainMethod(receiver, name); decl != nil {
		return in.Call(in.bind(decl, receiver), args...)
	}
	if text, ok := receiver.(string); ok && name == "String" {
		return text
	}
	// A sync.Once that has not run, and a sync.Map that caches nothing, are zero values.
	switch {
	case receiver != nil:
	case name == "Do" && len(args) == 1:
		return in.Call(args[0])
	case name == "Load" && len(args) == 1:
		return Tuple{nil, false}
	case name == "LoadOrStore" && len(args) == 2:
		return Tuple{args[1], false}
	}
	return in.escape(&Term{Op: OpMethod, Name: name, Args: append([]Value{receiver}, args...)})
}

// Call calls a function, or converts a value to a type. Arguments that are left out are unknown.
func (in *Interp) Call(fn Value, args ...Value) Value {
	name := ""
	switch fn := fn.(type) {
	case Native:
		return fn(args)
	case Type:
		return Args(args).At(0)
	case *Func:
		name = fn.Name
	case *Term:
		if fn.Op == OpName {
			name = fn.Name
		}
	}
	if name != "" && in.Model.Call != nil {
		if result, ok := in.Model.Call(name, args); ok {
			return result
		}
	}
	if fn, ok := fn.(*Func); ok && fn.body != nil && in.depth < maxDepth && !in.recursesBlindly(fn) {
		return in.follow(fn, args)
	}
	if result, ok := in.library(name, args); ok {
		return result
	}
	return in.escape(&Term{Op: OpCall, Name: name, Args: args})
}

func (in *Interp) escape(call *Term) Value {
	if in.Model.Escape != nil {
		in.Model.Escape(call)
	}
	return call
}

// recursesBlindly reports whether fn is already being followed, and has since taken a branch that may not be taken.
// Such a recursion has no end that could be seen.
func (in *Interp) recursesBlindly(fn *Func) bool {
	for f := in.frame; f != nil && !isTrue(in.path); f = f.caller {
		if f.fn != nil && f.fn.body == fn.body && f.entry != in.path {
			return true
		}
	}
	return false
}

func (in *Interp) follow(fn *Func, args Args) Value {
	s, i := fn.scope.child(), 0
	for _, param := range fn.signature.Params.List {
		for _, name := range param.Names {
			if _, variadic := param.Type.(*ast.Ellipsis); variadic {
				in.declare(s, name.Name, collect(args[min(i, len(args)):]))
			} else {
				in.declare(s, name.Name, args.At(i))
			}
			i++
		}
	}
	f := &frame{fn: fn, caller: in.frame, entry: in.path}
	if fn.signature.Results != nil {
		for _, result := range fn.signature.Results.List {
			for _, name := range result.Names {
				f.results = append(f.results, in.declare(s, name.Name, in.zero(result.Type, s)))
			}
		}
	}
	in.frame, in.depth = f, in.depth+1
	in.block(fn.body.List, s)
	in.frame, in.depth, in.path = f.caller, in.depth-1, f.entry
	return f.result()
}

// result merges what the function's return statements gave.
func (f *frame) result() Value {
	if len(f.returns) == 0 {
		return Unknown()
	}
	result := f.returns[len(f.returns)-1].value
	for i := len(f.returns) - 2; i >= 0; i-- {
		r := f.returns[i]
		earlier, isTuple := r.value.(Tuple)
		later, _ := result.(Tuple)
		if !isTuple || len(later) != len(earlier) {
			result = either(r.when, r.value, result)
			continue
		}
		merged := make(Tuple, len(later))
		for j := range merged {
			merged[j] = either(r.when, earlier[j], later[j])
		}
		result = merged
	}
	return result
}

// returnsError reports whether the function's last result is an error.
func (fn *Func) returnsError() bool {
	results := fn.signature.Results
	return results != nil && gosource.BaseName(results.List[len(results.List)-1].Type) == "error"
}

func (in *Interp) builtin(name string, e *ast.CallExpr, s *scope) Value {
	switch name {
	case "make":
		if _, ok := in.typeOf(e.Args[0], s).literal.(*ast.MapType); ok || len(e.Args) == 1 {
			return in.newMap()
		}
		const maxLength = 1 << 16
		size, ok := in.eval(e.Args[1], s).(int64)
		return &Slice{Elements: make([]Value, min(max(size, 0), maxLength)), Partial: !ok}
	case "new":
		switch v := in.eval(e.Args[0], s).(type) {
		case Type:
			return in.Zero(v)
		default:
			return v
		}
	}
	args := in.arguments(e, s)
	switch name {
	case "len":
		return length(args.At(0))
	case "append":
		list := collect(append(append(Args{}, AsSlice(args[0]).Elements...), args[1:]...))
		list.Partial = list.Partial || AsSlice(args[0]).Partial
		return list
	case "delete":
		if m, ok := args.At(0).(*Map); ok {
			in.deleteEntry(m, args.At(1))
		}
	case "copy":
		if list, ok := args.At(0).(*Slice); ok {
			copy(list.Elements, AsSlice(args.At(1)).Elements)
			list.Partial = list.Partial || AsSlice(args.At(1)).Partial
		}
	case "panic":
		in.path, in.frame.failed = false, true
	}
	return Unknown(args...)
}

// OpLength is the length of Args[0].
const OpLength = "len"

func length(v Value) Value {
	switch v := v.(type) {
	case nil:
		return int64(0)
	case string:
		return int64(len(v))
	case *Slice:
		if !v.Partial {
			return int64(len(v.Elements))
		}
	case *Map:
		if !v.Partial {
			return int64(len(v.Keys))
		}
	}
	return &Term{Op: OpLength, Args: []Value{v}}
}
