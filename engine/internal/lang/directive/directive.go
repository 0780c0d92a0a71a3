// Package directive finds the comments that give plangraph an instruction, such as "# plangraph:ignore RULE REASON".
package directive

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/source"
)

// Comment is a comment whose first word is a directive.
type Comment struct {
	// Text is what follows the directive.
	Text string
	// Range is the comment's first line.
	Range hcl.Range
	// About is a byte offset in the code that the comment is about. For a comment at the end of a line, that is the
	// line. For any other it is what follows, unless a blank line comes between.
	About int
}

// Read returns the comments in a configuration file that start with a directive, in source order.
func Read(files *source.Tree, name, directive string) []Comment {
	text, _ := files.Text(name)
	if strings.HasSuffix(name, ".json") || !bytes.Contains(text, []byte(directive)) {
		return nil
	}
	tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos) // The file has been parsed, and its errors reported.
	var comments []Comment
	// Going backwards, next is where the token after a run of comments starts. A blank line is a token.
	next := 0
	for i, token := range slices.Backward(tokens) {
		endsComment := i > 0 && token.Type == hclsyntax.TokenNewline && bytes.HasSuffix(tokens[i-1].Bytes, []byte("*/"))
		if token.Type != hclsyntax.TokenComment {
			if !endsComment {
				next = token.Range.Start.Byte
			}
			continue
		}
		content := strings.TrimSpace(strings.TrimSuffix(strings.TrimLeft(string(token.Bytes), "#/*"), "*/"))
		rest, found := strings.CutPrefix(content, directive)
		if !found || strings.IndexFunc(rest+" ", unicode.IsSpace) > 0 {
			continue
		}
		comment := Comment{Text: strings.TrimSpace(rest), Range: firstLine(token), About: next}
		if i > 0 && !bytes.HasSuffix(tokens[i-1].Bytes, []byte("\n")) {
			comment.About = tokens[i-1].Range.Start.Byte
		}
		comments = append(comments, comment)
	}
	slices.Reverse(comments)
	return comments
}

// firstLine returns the range of a comment up to the end of its first line.
func firstLine(token hclsyntax.Token) hcl.Range {
	line, _, _ := bytes.Cut(token.Bytes, []byte("\n"))
	line = bytes.TrimSpace(line)
	rng := token.Range
	rng.End = hcl.Pos{Line: rng.Start.Line, Column: rng.Start.Column + len(bytes.Runes(line)), Byte: rng.Start.Byte + len(line)}
	return rng
}
