package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// jsonReader turns the tree of syntax.ParseJSON into the body that the native syntax would give.
//
// With no provider schema, a provider's nested block cannot be told from an argument that holds objects.
// It is read as an argument, unless it has a dynamic block inside, or one of its type beside it.
type jsonReader struct {
	budget *limit.Budget
	diags  hcl.Diagnostics
	// builtIn says that the block being read is of the built-in provider, which has no nested blocks.
	builtIn bool
}

// commentKey is the name of a property that is a comment, in an object that stands for a body.
const commentKey = "//"

type property struct {
	name  string
	key   hcl.Range
	value Expr
}

// properties lists the entries of an object, or of an array of objects, as JSON may write either.
func properties(expr Expr) (list []property, ok bool) {
	for _, elem := range elements(expr) {
		object, isObject := elem.(*hclsyntax.ObjectConsExpr)
		if !isObject {
			return nil, false
		}
		for _, item := range object.Items {
			name, _ := stringLiteral(item.KeyExpr)
			list = append(list, property{name: name, key: item.KeyExpr.Range(), value: item.ValueExpr})
		}
	}
	return list, true
}

// elements returns the elements of an array. Null has none, and any other value is its own only element.
func elements(expr Expr) []Expr {
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return expr.Exprs
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.IsNull() {
			return nil
		}
	}
	return []Expr{expr}
}

func (r *jsonReader) properties(expr Expr, what string) []property {
	list, ok := properties(expr)
	if !ok {
		r.diags = append(r.diags, diag.Errorf("syntax", expr.StartRange(), "Incorrect JSON value type", "An object is needed here, for %s.", what))
	}
	return list
}

func (r *jsonReader) body(expr Expr, g *grammar) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: expr.Range()}
	list := r.properties(expr, "the content of a block or file")
	dynamic := dynamicTypes(list)
	for _, p := range list {
		arg, listed := g.arguments[p.name]
		inner := g.block(p.name)
		switch {
		case p.name == commentKey:
			continue
		case inner == dynamicBlock && (len(dynamic) == 0 || !g.forProvider()):
			inner = nil
		case inner == nil && !listed && (g == fileGrammar || g.forProvider() && (dynamic[p.name] || holdsDynamic(p.value))):
			inner = providerBody
		}
		if inner != nil {
			body.Blocks = r.blocks(body.Blocks, hclsyntax.Block{Type: p.name, TypeRange: p.key}, p.value, inner)
			continue
		}
		if !listed {
			arg.form = g.others
		}
		if !listed && g.forProvider() && !r.builtIn {
			dropComments(p.value)
		}
		r.argument(body, p, arg.form, g)
	}
	return body
}

// dropComments removes the "//" properties from objects that may be nested blocks. With no schema, such an object could be
// a map instead, but a map with that key is unlikely.
func dropComments(expr Expr) {
	for _, elem := range elements(expr) {
		if object, ok := elem.(*hclsyntax.ObjectConsExpr); ok {
			object.Items = slices.DeleteFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
				dropComments(item.ValueExpr)
				key, _ := stringLiteral(item.KeyExpr)
				return key == commentKey
			})
		}
	}
}

func (r *jsonReader) argument(body *hclsyntax.Body, p property, f form, g *grammar) {
	attr := &hclsyntax.Attribute{Name: p.name, Expr: r.expr(p.value, f), NameRange: p.key, SrcRange: hcl.RangeBetween(p.key, p.value.Range())}
	earlier := body.Attributes[p.name]
	if earlier == nil {
		body.Attributes[p.name] = attr
		return
	}
	// A provider's block may be repeated by repeating its name.
	if _, objects := properties(p.value); objects && g.forProvider() {
		both := hcl.RangeBetween(earlier.Expr.Range(), attr.Expr.Range())
		earlier.Expr = &hclsyntax.TupleConsExpr{Exprs: append(elements(earlier.Expr), elements(attr.Expr)...), SrcRange: both, OpenRange: both}
		return
	}
	r.diags = append(r.diags, duplicate("argument "+p.name, p.key, earlier.NameRange))
}

// blocks appends to list the blocks that expr holds. JSON writes each label as one level of objects, so blocks recurses
// until header has all its labels.
func (r *jsonReader) blocks(list hclsyntax.Blocks, header hclsyntax.Block, expr Expr, g *grammar) hclsyntax.Blocks {
	if have := len(header.Labels); have < len(g.labels) {
		for _, p := range r.properties(expr, "the "+g.labels[have]+" of each "+header.Type+" block") {
			if _, isText := stringLiteral(p.value); isText && p.name == commentKey {
				continue
			}
			labelled := header
			labelled.Labels = append(slices.Clip(header.Labels), p.name)
			// Many blocks share the outer keys, so only the key of the last label points at this block alone.
			labelled.TypeRange, labelled.LabelRanges = p.key, slices.Repeat([]hcl.Range{p.key}, have+1)
			list = r.blocks(list, labelled, p.value, g)
		}
		return list
	}
	if g == managedBlock || g == readBlock {
		r.builtIn = strings.HasPrefix(header.Labels[0], "terraform_")
		defer func() { r.builtIn = false }()
	}
	for _, elem := range elements(expr) {
		block := header
		block.Body = r.body(elem, g)
		block.OpenBraceRange, block.CloseBraceRange = elem.StartRange(), elem.Range()
		list = append(list, &block)
	}
	return list
}

// dynamicTypes returns the types of the dynamic blocks among a body's properties.
func dynamicTypes(list []property) map[string]bool {
	found := map[string]bool{}
	for _, p := range list {
		if p.name != "dynamic" {
			continue
		}
		types, _ := properties(p.value)
		for _, t := range types {
			if inner, _ := properties(t.value); slices.ContainsFunc(inner, func(p property) bool { return p.name == "for_each" }) {
				found[t.name] = true
			}
		}
	}
	return found
}

func holdsDynamic(expr Expr) bool {
	list, _ := properties(expr)
	return len(dynamicTypes(list)) > 0 || slices.ContainsFunc(list, func(p property) bool { return holdsDynamic(p.value) })
}

// expr parses the strings in a JSON value as templates, literals or expressions, as f says.
func (r *jsonReader) expr(expr Expr, f form) Expr {
	if f == asLiteral {
		return expr
	}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for i, elem := range expr.Exprs {
			expr.Exprs[i] = r.expr(elem, f)
		}
	case *hclsyntax.ObjectConsExpr:
		for i, item := range expr.Items {
			expr.Items[i] = hclsyntax.ObjectConsItem{
				KeyExpr:   &hclsyntax.ObjectConsKeyExpr{Wrapped: r.expr(item.KeyExpr, f), ForceNonLiteral: true},
				ValueExpr: r.expr(item.ValueExpr, f),
			}
		}
	default:
		if text, ok := stringLiteral(expr); ok && (f == asExpression && text != "*" || strings.Contains(text, "${") || strings.Contains(text, "%{")) {
			return r.parse(text, expr.Range(), f)
		}
	}
	return expr
}

func (r *jsonReader) parse(text string, rng hcl.Range, f form) Expr {
	parse := syntax.ParseTemplateAt
	if f == asExpression && !strings.HasPrefix(text, "${") {
		parse = syntax.ParseExpressionAt
	}
	start := rng.Start
	start.Byte++
	start.Column++
	parsed, diags := parse(rng.Filename, []byte(text), start, r.budget)
	r.diags = append(r.diags, diags...)
	if parsed == nil {
		return syntax.Unreadable(rng)
	}
	if wrap, ok := parsed.(*hclsyntax.TemplateWrapExpr); ok && f == asExpression {
		return wrap.Wrapped
	}
	return parsed
}

// stringLiteral returns the text of a string with no interpolation, in either syntax.
func stringLiteral(expr Expr) (string, bool) {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && len(template.Parts) == 1 {
		expr = template.Parts[0]
	}
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String && literal.Val.IsKnown() && !literal.Val.IsNull() {
		return literal.Val.AsString(), true
	}
	return "", false
}
