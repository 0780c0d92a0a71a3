package draft

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Comment is a comment in a file.
type Comment struct {
	// Text is its words, without the marks around them.
	Text string
	// Start is the offset of its first byte.
	Start int
}

// Comments returns the comments in a file's text.
func Comments(text []byte) []Comment {
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos) // A text with errors fails when it is planned.
	var comments []Comment
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			words := strings.TrimSuffix(strings.TrimLeft(string(token.Bytes), "#/*"), "*/")
			comments = append(comments, Comment{Text: strings.TrimSpace(words), Start: token.Range.Start.Byte})
		}
	}
	return comments
}

// withCommentsOf appends to a new expression or argument the comments of the range that it replaces.
// They become block comments, which may stand anywhere on a line.
func (d *Draft) withCommentsOf(rng hcl.Range, text string) string {
	if !strings.ContainsAny(Source(d.files, rng), "#/") {
		return text
	}
	for _, comment := range Comments(d.text(rng.Filename)) {
		if rng.ContainsOffset(comment.Start) && !strings.Contains(text, comment.Text) && !strings.Contains(comment.Text, "*/") {
			text += " /* " + comment.Text + " */"
		}
	}
	return text
}
