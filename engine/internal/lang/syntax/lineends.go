package syntax

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// RestoreCRLF puts CRLF back into the values of the heredocs in a tree. Text is parsed with LF line ends, so that positions
// do not depend on them. But Terraform keeps a file's own line ends in a heredoc, and so in state.
func RestoreCRLF(root hclsyntax.Node, isCRLF func(line int) bool) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		// Only a literal in a heredoc spans a line end. In a quoted string, a newline comes from the escape \n.
		literal, ok := node.(*hclsyntax.LiteralValueExpr)
		if !ok || literal.SrcRange.Start.Line == literal.SrcRange.End.Line {
			return nil
		}
		if text, isText := literalText(literal); isText {
			var restored strings.Builder
			number := literal.SrcRange.Start.Line
			for line := range strings.Lines(text) {
				if content, ends := strings.CutSuffix(line, "\n"); ends && isCRLF(number) {
					line = content + "\r\n"
				}
				restored.WriteString(line)
				number++
			}
			literal.Val = cty.StringVal(restored.String())
		}
		return nil
	})
}
