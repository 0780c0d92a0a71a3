package walk

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// variable evaluates one input variable in each instance of its module.
type variable struct {
	w    *Walker
	node *refgraph.Node
}

// setter returns the function that sets the variable in a frame.
// Most instances get the same value as the one before, so the last conversion is reused.
func (v *variable) setter() func(*refgraph.Node, *Frame) {
	node, declared := v.node, v.node.Variable
	var fallback, lastGiven, lastSet *value.Value
	if declared.Default != nil {
		constant, diags := v.w.eval.Constant(declared.Default)
		v.report(diags...)
		fallback = v.conform(constant, "Its default", declared.Default.Range())
		if constant.IsNull() && !declared.Nullable {
			v.report(diag.Errorf("variable-value", declared.Default.Range(), "Invalid value for a variable",
				"Its default is null, but %s has nullable = false.", node.Name))
		}
	}
	return func(_ *refgraph.Node, f *Frame) {
		given, from, rng := v.given(f)
		switch {
		case given != nil && value.Identical(given, lastGiven):
		case (given == nil || given.IsNull() && !declared.Nullable) && fallback != nil:
			lastSet = fallback
		case given == nil && f.parent != nil:
			lastSet = value.Failure()
		case given == nil:
			lastSet = v.conform(value.Offline(value.Source{Kind: wire.InputVariable, Name: declared.Name}, value.String(declared.Name)), "", rng)
		case given.IsNull() && !declared.Nullable:
			v.report(diag.Errorf("variable-value", rng, "Invalid value for a variable",
				"%s is null, but %s has nullable = false and no default.", from, node.Name))
			lastSet = value.Failure()
		default:
			lastSet = v.conform(given, from, rng)
		}
		lastGiven, f.Values[node.Slot] = given, lastSet
	}
}

// given returns the value that the user or the calling module gives the variable, or nil. from names its origin for messages.
func (v *variable) given(f *Frame) (given *value.Value, from string, rng hcl.Range) {
	if argument := v.node.Value; argument != nil {
		return v.w.callerScope(f).Expr(argument.Expr), "The argument", argument.Expr.Range()
	}
	if set, ok := v.w.plan.Variables[v.node.Variable.Name]; ok && f.parent == nil {
		return set.Value, "The value from " + set.From, v.node.Range
	}
	return nil, "", v.node.Range
}

// conform converts a value to the variable's type, and marks it sensitive or ephemeral if the variable is.
func (v *variable) conform(given *value.Value, from string, rng hcl.Range) *value.Value {
	declared := v.node.Variable
	if declared.Sensitive {
		given = given.Sensitive()
	}
	ty := declared.Type
	if ty != cty.NilType && given.IsNull() && given.Type() == cty.DynamicPseudoType {
		// This is the commonest default, and converting it would copy the whole type.
		given, ty = value.Null(declared.ValueType).MarkedLike(given), declared.ValueType
	}
	typed, err := convert(given, ty, declared.Defaults, v.w.plan.Budget)
	if err != nil {
		v.report(limit.DiagnosticOr(err, rng, diag.Errorf("variable-value", rng, "Invalid value for a variable",
			"%s does not fit the type of var.%s: %s.", from, declared.Name, err)))
		return value.Failure()
	}
	if declared.Ephemeral {
		typed = v.w.ephemeral(typed, declared.Name)
	} else if v.w.plan.Dialect.Engine == wire.OpenTofu {
		v.w.refuseEphemeral(given, v.node, rng) // Even in an attribute that the type drops.
	} else {
		v.w.refuseEphemeral(typed, v.node, rng)
	}
	if !typed.IsKnown() && !declared.Nullable {
		return typed.NotNull()
	}
	return typed
}

// report reports problems with the variable's value. It hides the source line if that may hold a secret.
func (v *variable) report(diags ...*hcl.Diagnostic) {
	for _, d := range diags {
		diag.Of(d).NoSnippet = v.node.Variable.Sensitive || v.node.Variable.Ephemeral
	}
	v.w.plan.Report(diags...)
}

// convert applies a type constraint, with the defaults of its optional attributes.
func convert(v *value.Value, ty cty.Type, defaults *typeexpr.Defaults, budget *limit.Budget) (*value.Value, error) {
	if ty == cty.NilType || ty == cty.DynamicPseudoType {
		return v, nil
	}
	if err := budget.SpendOutside(v.Count()); err != nil {
		return nil, err
	}
	if defaults != nil && !v.IsNull() {
		v = value.ApplyDefaults(v, defaults)
	}
	return value.Convert(v, ty)
}
