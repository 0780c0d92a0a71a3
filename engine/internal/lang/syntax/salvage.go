package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Unreadable stands in for an expression whose syntax error was reported. It is a literal unknown.
func Unreadable(rng hcl.Range) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: rng}
}

func errorLines(diags hcl.Diagnostics) []int {
	var lines []int
	for _, d := range diags {
		if d.Subject != nil {
			lines = append(lines, d.Subject.Start.Line)
		}
		if d.Context != nil {
			lines = append(lines, d.Context.Start.Line)
		}
	}
	slices.Sort(lines)
	return lines
}

// salvage makes a body that was parsed with errors safe to walk. An argument that spans one of lines, the sorted numbers
// of the lines with errors, becomes Unreadable.
func salvage(body *hclsyntax.Body, lines []int) {
	for _, attr := range body.Attributes {
		if attr.SrcRange.End.Byte < attr.NameRange.End.Byte {
			attr.SrcRange = attr.NameRange
		}
		next, _ := slices.BinarySearch(lines, attr.SrcRange.Start.Line)
		if attr.Expr == nil || next < len(lines) && lines[next] <= attr.SrcRange.End.Line {
			attr.Expr = Unreadable(attr.SrcRange)
		}
	}
	for _, block := range body.Blocks {
		if block.Body == nil {
			block.Body = &hclsyntax.Body{}
		}
		salvage(block.Body, lines)
	}
}
