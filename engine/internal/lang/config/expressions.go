package config

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Expressions lists the expressions of a body, at any depth. Some may be nil.
func Expressions(body Body) []Expr {
	var all []Expr
	for _, attribute := range body.Attributes {
		all = append(all, attribute.Expr)
	}
	for _, block := range body.Blocks {
		all = append(append(all, block.ForEach), Expressions(block.Body)...)
	}
	return all
}

// RepeatedBy returns a block's count, for_each or enabled, or nil.
func RepeatedBy(r Repetition) Expr { return cmp.Or(r.Count, r.ForEach, r.Enabled) }

// InSourceOrder returns the arguments of a body as they are written. The parser gives them as a map.
func InSourceOrder(body *hclsyntax.Body) []*hclsyntax.Attribute {
	attrs := make([]*hclsyntax.Attribute, 0, len(body.Attributes))
	for _, attr := range body.Attributes {
		attrs = append(attrs, attr)
	}
	slices.SortFunc(attrs, func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
	return attrs
}

// AttrName returns the attribute name at position i of a traversal, or "". For var.a and 1, it is "a".
func AttrName(traversal hcl.Traversal, i int) string {
	if i < len(traversal) {
		if attr, ok := traversal[i].(hcl.TraverseAttr); ok {
			return attr.Name
		}
	}
	return ""
}
