package config

import (
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
)

// This file reads the arguments whose values are needed before anything is evaluated.

// cheapToEvaluate reports whether an expression is small enough for HCL's own evaluator, which spends no fuel. With no
// variables or functions, only a for expression can multiply the work, and at most by the number of nodes in the
// expression.
func (d *decoder) cheapToEvaluate(expr Expr) bool {
	nodes, loops := 0.0, 0.0
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if _, isLoop := node.(*hclsyntax.ForExpr); isLoop {
			loops++
		}
		nodes++
		return nil
	})
	if math.Pow(nodes, loops+1) > float64(d.budget.ExpressionFuel.Max) {
		d.diags = append(d.diags, d.budget.ExpressionFuel.Diagnostic(expr.Range()))
		return false
	}
	return true
}

// constant evaluates an expression that must have no references or function calls. It returns false for an absent
// expression, and after reporting an error.
func (d *decoder) constant(expr Expr, ty cty.Type) (cty.Value, bool) {
	if expr == nil || !d.cheapToEvaluate(expr) {
		return cty.NilVal, false
	}
	v, diags := expr.Value(nil)
	if diags.HasErrors() {
		d.errorf("not-constant", expr.Range(), "Variables not allowed",
			"This setting is read before anything is evaluated, so it must be a constant %s, with no references or function calls.", ty.FriendlyName())
		return cty.NilVal, false
	}
	v, err := convert.Convert(v, ty)
	if err != nil || v.IsNull() || !v.IsKnown() {
		d.errorf("wrong-type", expr.Range(), "Unsuitable value type", "This setting must be a %s.", ty.FriendlyName())
		return cty.NilVal, false
	}
	return v, true
}

func (d *decoder) flag(body *hclsyntax.Body, name string, absent bool) bool {
	if v, ok := d.constant(optional(body, name), cty.Bool); ok {
		return v.True()
	}
	return absent
}

func (d *decoder) text(expr Expr) (string, bool) {
	if v, ok := d.constant(expr, cty.String); ok {
		return v.AsString(), true
	}
	return "", false
}

// list returns the elements of a literal list, such as [a, b]. An absent expression has none.
func (d *decoder) list(expr Expr) []Expr {
	if tuple, ok := expr.(*hclsyntax.TupleConsExpr); ok {
		return tuple.Exprs
	}
	if expr != nil {
		d.errorf("not-static", expr.Range(), "Invalid expression", "This must be a list that is written out in brackets. It cannot be computed.")
	}
	return nil
}

// unquote reads a reference or keyword in quotes, as Terraform 0.11 had them. Both tools still accept these.
func (d *decoder) unquote(expr Expr) Expr {
	text, quoted := stringLiteral(expr)
	if !quoted {
		return expr
	}
	rng := expr.Range()
	start := rng.Start
	start.Byte++
	start.Column++
	inner, _ := syntax.ParseExpressionAt(rng.Filename, []byte(text), start, d.budget)
	if inner == nil {
		return expr
	}
	d.warningf("quoted-reference", rng, "Quoted references are deprecated", "Remove the quotes around this name.")
	return inner
}

func (d *decoder) dependsOn(body *hclsyntax.Body) []hcl.Traversal {
	var list []hcl.Traversal
	for _, expr := range d.list(optional(body, "depends_on")) {
		traversal, diags := hcl.AbsTraversalForExpr(d.unquote(expr))
		if diags.HasErrors() {
			d.errorf("invalid-depends-on", expr.Range(), "Invalid depends_on reference",
				"Each entry must name a resource or a module. It cannot be computed, and any key in it must be a constant.")
			continue
		}
		list = append(list, traversal)
	}
	return list
}
