package syntax

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// pieceSize is about how much of a file is parsed at once. The lexer holds all of its input's tokens,
// at some 25 times the text's size, and copies them each time their slice grows.
const pieceSize = 2 << 10

// noteCut records the end of the line as a place to cut, if a top-level brace has just closed there.
func (g *guard) noteCut() {
	last := 0
	if len(g.cuts) > 0 {
		last = g.cuts[len(g.cuts)-1]
	}
	if g.at-last >= pieceSize && bytes.HasPrefix(g.text[g.at-1:], []byte("}\n")) {
		g.cuts = append(g.cuts, g.at+1)
	}
}

// parsePieces parses a file one piece at a time, to save memory. If a piece has an error or repeats an argument, the whole
// file is parsed at once instead, so that the diagnostics do not depend on where it was cut.
func parsePieces(name string, text []byte, cuts []int) (*hclsyntax.Body, hcl.Diagnostics) {
	if len(cuts) == 0 {
		return parseBody(name, text, hcl.InitialPos)
	}
	whole := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	start := hcl.InitialPos
	for _, end := range append(cuts, len(text)) {
		piece := text[start.Byte:end]
		body, diags := parseBody(name, piece, start)
		for key, attribute := range body.Attributes {
			if whole.Attributes[key] != nil {
				return parseBody(name, text, hcl.InitialPos)
			}
			whole.Attributes[key] = attribute
		}
		if len(diags) > 0 {
			return parseBody(name, text, hcl.InitialPos)
		}
		if start.Byte == 0 {
			whole.SrcRange = body.SrcRange
		}
		whole.Blocks = append(whole.Blocks, body.Blocks...)
		whole.SrcRange.End, whole.EndRange = body.SrcRange.End, body.EndRange
		start = hcl.Pos{Line: start.Line + bytes.Count(piece, []byte("\n")), Column: 1, Byte: end}
	}
	return whole, nil
}

func parseBody(name string, text []byte, start hcl.Pos) (*hclsyntax.Body, hcl.Diagnostics) {
	file, diags := hclsyntax.ParseConfig(text, name, start)
	body, ok := file.Body.(*hclsyntax.Body)
	if !ok || body == nil {
		body = &hclsyntax.Body{}
	}
	return body, diags
}
