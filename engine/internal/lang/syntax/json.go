package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"

	"github.com/plangraph/plangraph/engine/internal/limit"
)

// ParseJSON parses JSON into object, tuple and literal expressions, and estimates its tokens. The expression is nil after
// an error. Strings and keys are literals, and an object keeps its properties in order, repeated ones too.
func ParseJSON(name string, text []byte, budget *limit.Budget) (root hclsyntax.Expression, tokens int, diags hcl.Diagnostics) {
	g := newGuard(name, text, hcl.InitialPos, budget)
	if problem := g.check((*guard).json); problem != nil {
		return nil, g.tokens, hcl.Diagnostics{problem}
	}
	expr, diags := json.ParseExpression(text, name)
	if diags.HasErrors() {
		return nil, g.tokens, trim(diags)
	}
	return fromJSON(expr, text), g.tokens, diags
}

func (g *guard) json() {
	for depth := 0; g.more(); {
		c := g.text[g.at]
		if isDigit(c) {
			g.number()
			continue
		}
		switch c {
		case '[', '{':
			depth++
			g.token()
			g.within(g.budget.Nesting, depth)
		case ']', '}':
			depth = max(0, depth-1)
		case ',', ':':
			g.token()
			g.token()
		case '"':
			g.jsonString()
		}
		g.at++
	}
}

// jsonString moves to the byte that ends a string: its closing quote, or a control character, at which the parser stops
// too.
func (g *guard) jsonString() {
	escaped := false
	for g.at++; g.more() && g.text[g.at] >= ' ' && (escaped || g.text[g.at] != '"'); g.at++ {
		escaped = !escaped && g.text[g.at] == '\\'
	}
}

// fromJSON converts a JSON expression to an hclsyntax tree. The expression parsed without errors, so the ignored
// diagnostics are empty.
func fromJSON(expr hcl.Expression, text []byte) hclsyntax.Expression {
	rng := expr.Range()
	switch text[rng.Start.Byte] {
	case '{':
		pairs, _ := hcl.ExprMap(expr)
		object := &hclsyntax.ObjectConsExpr{SrcRange: rng, OpenRange: expr.StartRange()}
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: fromJSON(pair.Key, text), ValueExpr: fromJSON(pair.Value, text)})
		}
		return object
	case '[':
		elems, _ := hcl.ExprList(expr)
		tuple := &hclsyntax.TupleConsExpr{SrcRange: rng, OpenRange: expr.StartRange()}
		for _, elem := range elems {
			tuple.Exprs = append(tuple.Exprs, fromJSON(elem, text))
		}
		return tuple
	default:
		literal, _ := expr.Value(nil)
		return &hclsyntax.LiteralValueExpr{Val: literal, SrcRange: rng}
	}
}
