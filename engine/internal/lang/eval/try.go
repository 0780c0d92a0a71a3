package eval

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

var (
	errTryUsage = errors.New("try() takes at least one argument")
	errCanUsage = errors.New("can() takes exactly one argument")
)

// attempts compiles a call of try or can.
func (c *compiler) attempts(name string, expr *hclsyntax.FunctionCallExpr) node {
	args := c.exprs(expr.Args)
	switch {
	case name == "can" && len(args) != 1:
		return &invalid{badCall, &expr.NameRange, errCanUsage}
	case len(args) == 0:
		return &invalid{badCall, &expr.NameRange, errTryUsage}
	}
	if expr.ExpandFinal { // The elements are values already, so the first one succeeds.
		args[len(args)-1] = &index{args[len(args)-1], literal{value.Int(0)}, &expr.NameRange}
	}
	if name == "can" {
		return can{args[0]}
	}
	return &try{args, &expr.NameRange}
}

type try struct {
	args []node
	rng  *hcl.Range
}

func (n *try) eval(f *frame) *value.Value {
	outer, before := f.failsIf, len(f.problems)
	// candidates are the arguments that may be the first to succeed, and fails the conditions under which they do not.
	var candidates, fails []*value.Value
	var last problem
	f.catching++
	for _, arg := range n.args {
		f.failsIf = nil
		v := f.eval(arg)
		if len(f.problems) > before {
			last, f.problems = f.problems[before], f.problems[:before]
			continue
		}
		if candidates, fails = append(candidates, v), append(fails, cmp.Or(f.failsIf, value.Bool(false))); f.failsIf == nil {
			break
		}
	}
	f.catching, f.failsIf = f.catching-1, outer
	if len(candidates) == 0 {
		return f.fail(badCall, n.rng, lazyError(func() string {
			return fmt.Sprintf("no argument of try() succeeds. The last one fails at line %d: %s", last.rng.Start.Line, last.err)
		}))
	}
	f.mayFail(value.And(fails...))
	result := succeeded(candidates[len(candidates)-1])
	for i := len(candidates) - 2; i >= 0; i-- {
		result = value.If(fails[i].Unmarked(), result, succeeded(candidates[i]))
	}
	return result
}

// succeeded is the result of try for an argument with no error. If any part of it is known after apply,
// the real tools know nothing of the whole, since that part might yet fail.
func succeeded(v *value.Value) *value.Value {
	switch {
	case v.IsAfterApply():
		return v.Unrefined()
	case v.HasAfterApply():
		return value.Derive("try", cty.DynamicPseudoType, v)
	default:
		return v
	}
}

type can struct{ arg node }

func (n can) eval(f *frame) *value.Value {
	outer := f.failsIf
	f.catching, f.failsIf = f.catching+1, nil
	v, ok := f.attempt(n.arg)
	failsIf := f.failsIf
	f.catching, f.failsIf = f.catching-1, outer
	switch {
	case !ok:
		return value.Bool(false)
	case failsIf != nil:
		return value.Not(failsIf).Nonsensitive()
	case v.HasAfterApply():
		return value.Derive("can", cty.Bool, v).Nonsensitive()
	default:
		return value.Bool(true)
	}
}
