package syntax

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The parser cuts a template's text into pieces at each line end, "$" and "%". It joins them one at a time, copying the
// text so far and moving the later pieces down, which takes quadratic time. longtext.go avoids most of that. These
// constants convert the copying that remains to fuel.
const (
	bytesPerFuel  = 512
	bytesPerPiece = 2
)

// template measures the template being read.
type template struct {
	// depth is the nesting of its interpolations, outside the directives that are open.
	depth, directives int
	tallest           int
	pieces            int
	// textStart is the offset just after the last interpolation or directive.
	textStart int
}

func (g *guard) bareTemplate() { g.lines(nil, false, 1) }

// quoted reads a string after its opening quote, and returns the height of its tallest expression.
func (g *guard) quoted(depth int) int {
	t := template{depth: depth, textStart: g.at}
	for g.more() {
		switch g.text[g.at] {
		case '"':
			g.tokens += 2
			g.at++
			return t.tallest
		case '\\':
			g.at = min(g.at+2, len(g.text))
		case '$', '%':
			g.sequence(&t)
		default:
			g.at++
		}
	}
	return t.tallest
}

// heredocMarker reads the opening line of a heredoc, if one is next. A flush heredoc removes the indentation of its lines.
func (g *guard) heredocMarker() (marker []byte, flush bool) {
	from := g.at
	if g.take("<<") {
		flush = g.take("-")
		if marker = g.word(); (g.take("\n") || g.take("\r\n")) && hclsyntax.ValidIdentifier(string(marker)) {
			return marker, flush
		}
	}
	g.at = from
	return nil, false
}

// lines reads a template up to the line that holds only marker, or with no marker to the end of the text.
func (g *guard) lines(marker []byte, flush bool, depth int) int {
	t := template{depth: depth, textStart: g.at}
	var run hiddenRun
	for examined := 0; g.more(); {
		if g.at >= examined {
			run, examined = g.plainRun(marker, flush)
		}
		if g.at == run.from && run.to > 0 {
			g.hidden = append(g.hidden, run)
			g.at, t.textStart = run.to+1, run.to
		}
		if line := g.restOfLine(); marker != nil && bytes.Equal(bytes.TrimSpace(line), marker) {
			g.at += len(line)
			break
		}
		for g.more() && !g.take("\n") {
			if c := g.text[g.at]; c == '$' || c == '%' {
				g.sequence(&t)
			} else {
				g.at++
			}
		}
		g.piece(&t)
	}
	return t.tallest
}

// sequence reads what starts with "$" or "%": an interpolation, a directive, an escape or plain text.
func (g *guard) sequence(t *template) {
	switch {
	case g.take("${"):
	case g.take("%{"):
		g.take("~")
		g.skipBlank()
		switch string(g.word()) {
		case "if", "for":
			t.directives++
		case "endif", "endfor":
			t.directives = max(0, t.directives-1)
		}
	default:
		if !g.take("$${") && !g.take("%%{") {
			g.at++
		}
		g.piece(t)
		g.piece(t)
		return
	}
	t.tallest = max(t.tallest, g.code('}', t.depth+t.directives))
	t.pieces++
	t.textStart = g.at
}

// piece counts one more piece of a template, and checks the cost of joining the pieces against the fuel limit.
func (g *guard) piece(t *template) {
	t.pieces++
	g.token()
	g.copied += int64(g.at - t.textStart + t.pieces*bytesPerPiece)
	if !g.within(g.budget.ExpressionFuel, int(g.copied/bytesPerFuel)) {
		g.problem.Detail += " The templates here are too long to parse. Move long text to a file, and read it with file()."
	}
}
