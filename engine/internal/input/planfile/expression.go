package planfile

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/document"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/syntax"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

func (o *outliner) value(raw document.Raw) *value.Value {
	v, err := o.Value(raw)
	if !o.ok(err) {
		return value.Null(cty.DynamicPseudoType)
	}
	return v
}

// body reads an object of expressions, in which a nested block is another such object, or a list of them.
func (o *outliner) body(in *value.Value) config.Body {
	var body config.Body
	if !in.IsMapping() {
		return body
	}
	for i, name := range in.Keys() {
		switch entry := in.At(i); {
		case entry.IsSequence():
			for j := range entry.Len() {
				body.Blocks = append(body.Blocks, &config.Block{Type: name, Body: o.body(entry.At(j))})
			}
		case isExpression(entry):
			body.Attributes = append(body.Attributes, &config.Attribute{Name: name, Expr: o.expression(entry)})
		default:
			body.Blocks = append(body.Blocks, &config.Block{Type: name, Body: o.body(entry)})
		}
	}
	return body
}

func isExpression(v *value.Value) bool {
	references := v.Get("references")
	return v.Len() == 0 || v.Get("constant_value") != nil || references != nil && references.IsSequence()
}

func constant(v *value.Value) config.Expr { return &hclsyntax.LiteralValueExpr{Val: v.Cty()} }

// expression returns a constant, or a tuple of the references in an expression.
func (o *outliner) expression(in *value.Value) config.Expr {
	if v := in.Get("constant_value"); v != nil {
		return constant(v)
	}
	tuple := &hclsyntax.TupleConsExpr{}
	for _, text := range withoutPrefixes(in.Get("references")) {
		if strings.HasPrefix(text, "local.") {
			o.usesLocals[o.block] = true
		} else if strings.HasPrefix(text, "provider::") {
			continue // OpenTofu lists a provider's function among the references.
		} else if traversal := o.traversal(text); traversal != nil {
			tuple.Exprs = append(tuple.Exprs, &hclsyntax.ScopeTraversalExpr{Traversal: traversal})
		}
	}
	return tuple
}

// withoutPrefixes returns the references that an expression really has. Plan JSON lists each one followed by its prefixes:
// module.a.out, and then module.a. Keeping the second would add a dependency on the whole module.
func withoutPrefixes(references *value.Value) []string {
	if references == nil {
		return nil
	}
	var kept []string
	longer := ""
	for i := range references.Len() {
		text := references.At(i).Str()
		isPrefix := strings.HasPrefix(longer, text+".") || strings.HasPrefix(longer, text+"[")
		if longer = text; !isPrefix {
			kept = append(kept, text)
		} else if target, err := addr.ParseTarget(text); err == nil && target.IsModule() {
			// Plan JSON lists no prefix shorter than the module instance, so the next entry is a new reference.
			longer = ""
		}
	}
	return kept
}

func (o *outliner) dependsOn(texts []string) []hcl.Traversal {
	var list []hcl.Traversal
	for _, text := range texts {
		if strings.HasPrefix(text, "local.") {
			o.usesLocals[o.block] = true
		} else if traversal := o.traversal(text); traversal != nil {
			list = append(list, traversal)
		}
	}
	return list
}

// traversal parses a reference. It has no place in any file.
func (o *outliner) traversal(text string) hcl.Traversal {
	if traversal, seen := o.traversals[text]; seen {
		return traversal
	}
	traversal := o.parse(text)
	// A key may not parse: the tools do not escape it, and write [...] for one that is not a string or a number. The part
	// before the key is enough for ordering.
	if head, _, keyed := strings.Cut(text, "["); traversal == nil && keyed {
		traversal = o.parse(head)
	}
	if traversal == nil {
		o.ok(fmt.Errorf("a reference in %s is not valid", o.block))
	}
	o.traversals[text] = traversal
	return traversal
}

func (o *outliner) parse(text string) hcl.Traversal {
	expr, _ := syntax.ParseExpression("", []byte(text), o.Budget)
	if scope, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok {
		return scope.Traversal
	}
	return nil
}
