package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/lang/funcs"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/wire"
)

var (
	errCall           = errors.New("this value cannot call a function")
	errTemplateSource = errors.New("templatestring() takes its template from a reference, such as local.text, and not from any other expression")
)

func (c *compiler) call(expr *hclsyntax.FunctionCallExpr) node {
	if c.constant {
		return &invalid{notConstant, &expr.NameRange, errCall}
	}
	switch name := strings.TrimPrefix(expr.Name, "core::"); name {
	case "try", "can":
		return c.attempts(name, expr)
	case "convert":
		return c.conversion(expr)
	default:
		n := &call{syntax: expr, slot: c.slot(), renders: name == "templatefile" || name == "templatestring"}
		n.requiresReference = name == "templatestring" && len(expr.Args) > 0 && !isReference(expr.Args[0])
		for _, arg := range expr.Args {
			n.args = append(n.args, c.operand(arg))
		}
		return n
	}
}

func isReference(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return true
	case *hclsyntax.RelativeTraversalExpr:
		return isReference(expr.Source)
	case *hclsyntax.IndexExpr:
		return isReference(expr.Collection)
	case *hclsyntax.SplatExpr:
		return isReference(expr.Source)
	default:
		return false
	}
}

// call is a call of a function in package funcs.
type call struct {
	syntax *hclsyntax.FunctionCallExpr
	args   []*operand
	// slot holds the *funcs.Function, which depends on the engine.
	slot int
	// renders is true for templatefile and templatestring. requiresReference is true when the first argument of
	// templatestring is not a reference, which only OpenTofu allows.
	renders, requiresReference bool
}

func (n *call) eval(f *frame) *value.Value {
	function, found := f.remembered[n.slot].(*funcs.Function)
	if !found {
		if function = f.env.Lookup(n.syntax.Name); function == nil {
			return f.unknownFunction(n.syntax)
		}
		f.remembered[n.slot] = function
	}
	if n.renders && f.untaken {
		return failure
	}
	if n.requiresReference && f.env.Engine != wire.OpenTofu {
		return f.fail(badArgument, &n.args[0].rng, errTemplateSource)
	}
	before := len(f.problems)
	args := make([]*value.Value, len(n.args))
	for i, arg := range n.args {
		args[i] = f.eval(arg.node)
	}
	if len(f.problems) > before || f.exceeded != nil {
		return failure
	}
	if n.syntax.ExpandFinal {
		last := args[len(args)-1]
		if !last.IsKnown() && (last.IsOffline() || last.Type() == cty.DynamicPseudoType || isSequenceType(last.Type())) {
			return n.expandUnknown(f, function, args)
		}
		if args = n.expand(f, args[:len(args)-1], last); args == nil {
			return failure
		}
	}
	result, err := function.Call(f.env, args)
	if err != nil {
		return n.failed(f, err)
	}
	f.mayFailOn(result)
	return f.bounded(result)
}

// expandUnknown returns the result of a call whose expanded argument is unknown.
func (n *call) expandUnknown(f *frame, function *funcs.Function, args []*value.Value) *value.Value {
	result, err := function.Expand(f.env, args)
	if err != nil {
		return n.failed(f, err)
	}
	if result == nil {
		result = value.Derive(strings.TrimPrefix(n.syntax.Name, "core::")+"...", cty.DynamicPseudoType, args...)
	}
	f.mayFailOn(result)
	return f.bounded(result)
}

// expand appends the elements of last to args. It returns nil after an error.
func (n *call) expand(f *frame, args []*value.Value, last *value.Value) []*value.Value {
	if !last.IsSequence() {
		f.fail(badArgument, &n.args[len(args)].rng, fmt.Errorf("only a list, set or tuple can be expanded with ..., not %s", value.Describe(last)))
		return nil
	}
	if !f.spend(int64(last.Len())) {
		return nil
	}
	args = slices.Grow(args, last.Len())
	for i := range last.Len() {
		args = append(args, last.At(i))
	}
	return args
}

func (n *call) failed(f *frame, err error) *value.Value {
	named := &callError{n.syntax.Name, err}
	if arg, ok := errors.AsType[*funcs.ArgError](err); ok && len(n.args) > 0 {
		return f.fail(badArgument, &n.args[min(max(arg.Index, 0), len(n.args)-1)].rng, named)
	}
	return f.fail(badCall, &n.syntax.NameRange, named)
}

// callError names the function that an error came from.
type callError struct {
	name string
	err  error
}

func (e *callError) Error() string { return e.name + "() failed: " + e.err.Error() }
func (e *callError) Unwrap() error { return e.err }

func (f *frame) unknownFunction(expr *hclsyntax.FunctionCallExpr) *value.Value {
	engine := f.env.Engine
	if other := dialect.Other(engine); funcs.Lookup(expr.Name, other) != nil || expr.Name == "convert" {
		return f.fail(otherFunction, &expr.NameRange, fmt.Errorf("the function %q exists only in %s", expr.Name, dialect.Name(other)))
	}
	return f.fail(badFunction, &expr.NameRange, lazyError(func() string {
		return fmt.Sprintf("there is no function %q.%s", expr.Name, diag.Suggest(expr.Name, funcs.Names(engine)))
	}))
}

// conversion is Terraform's convert(value, TYPE).
type conversion struct {
	syntax   *hclsyntax.FunctionCallExpr
	arg      *operand
	ty       cty.Type
	defaults *typeexpr.Defaults
}

var errConvertUsage = errors.New("convert() takes a value and a type, such as list(string)")

func (c *compiler) conversion(expr *hclsyntax.FunctionCallExpr) node {
	if len(expr.Args) != 2 || expr.ExpandFinal {
		return &invalid{badCall, &expr.NameRange, errConvertUsage}
	}
	n := &conversion{syntax: expr, arg: c.operand(expr.Args[0])}
	var diags hcl.Diagnostics
	if n.ty, n.defaults, diags = typeexpr.TypeConstraintWithDefaults(expr.Args[1]); diags.HasErrors() {
		return &invalid{badArgument, &expr.NameRange, errConvertUsage}
	}
	return n
}

func (n *conversion) eval(f *frame) *value.Value {
	if f.env.Engine == wire.OpenTofu {
		return f.unknownFunction(n.syntax)
	}
	v := f.eval(n.arg.node)
	if !f.spend(v.Count()) {
		return failure
	}
	converted, err := value.Convert(v, n.ty)
	if err != nil {
		return f.fail(badArgument, &n.arg.rng, &callError{n.syntax.Name, err})
	}
	f.mayFailOn(converted)
	return value.ApplyDefaults(converted, n.defaults)
}
