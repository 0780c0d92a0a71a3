package syntax

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// The parser takes time that is quadratic in the lines of a template: a second for 8,000. So a long run of plain lines
// is hidden from it, behind an interpolation of the same size and line count, and put back into the tree afterwards.

const (
	minHiddenLines = 32
	placeholder    = "${0"
)

// hiddenRun is a range of whole template lines that the parser does not see. It excludes the last line end.
type hiddenRun struct {
	from, to int
	// indent is the least indentation of the lines in a "<<-" heredoc, and otherwise 0. The placeholder is indented as
	// much.
	indent int
}

// indentOf returns the indentation of a line that is only text, and -1 for any other line.
func indentOf(line []byte) int {
	rest := bytes.TrimLeft(line, " \t")
	first, _ := utf8.DecodeRune(rest)
	// The parser counts indentation in graphemes, and knows more kinds of space, so leave it any line that starts
	// unusually.
	unusual := len(rest) > 0 && (first <= ' ' || first >= utf8.RuneSelf && !unicode.IsLetter(first))
	if unusual || bytes.Contains(rest, []byte("${")) || bytes.Contains(rest, []byte("%{")) || bytes.IndexByte(rest, '\r') >= 0 {
		return -1
	}
	return len(line) - len(rest)
}

// plainRun scans the next lines, as far as they hold only text. It returns the part of them that is worth hiding, if any,
// and the offset at which they end. The first and last lines with content stay visible, because a "~" in a neighbouring
// interpolation may trim them.
func (g *guard) plainRun(marker []byte, flush bool) (run hiddenRun, end int) {
	var contentLines [][2]int
	for end = g.at; ; {
		line, _, complete := bytes.Cut(g.text[end:], []byte{'\n'})
		indent := indentOf(line)
		if !complete || indent < 0 || marker != nil && bytes.Equal(bytes.TrimSpace(line), marker) {
			break
		}
		if len(line)-indent >= len(placeholder) {
			contentLines = append(contentLines, [2]int{end, end + len(line)})
		}
		end += len(line) + 1
	}
	if len(contentLines) < minHiddenLines {
		return hiddenRun{}, end
	}
	run = hiddenRun{from: contentLines[1][0], to: contentLines[len(contentLines)-2][1]}
	if flush {
		run.indent = run.to
		for line := range bytes.SplitSeq(g.text[run.from:run.to], []byte{'\n'}) {
			if indent := indentOf(line); indent < len(line) {
				run.indent = min(run.indent, indent)
			}
		}
	}
	return run, end
}

// visible returns the text to parse, with a placeholder for each hidden run.
func (g *guard) visible() []byte {
	if len(g.hidden) == 0 {
		return g.text
	}
	text := bytes.Clone(g.text)
	for _, run := range g.hidden {
		for i := run.from; i < run.to; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
		copy(text[run.from+run.indent:], placeholder)
		text[run.to-1] = '}'
	}
	return text
}

// restore puts the hidden lines into the tree of the visible text.
func (g *guard) restore(root hclsyntax.Node) {
	if len(g.hidden) == 0 {
		return
	}
	runs := make(map[int]hiddenRun, len(g.hidden))
	for _, run := range g.hidden {
		runs[g.start.Byte+run.from+run.indent+len("${")] = run
	}
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		if template, ok := node.(*hclsyntax.TemplateExpr); ok {
			template.Parts = g.restoreParts(template.Parts, runs)
		}
		return nil
	})
}

// restoreParts replaces each placeholder with its hidden lines, and joins them with the text on both sides into one
// literal.
func (g *guard) restoreParts(parts []hclsyntax.Expression, runs map[int]hiddenRun) []hclsyntax.Expression {
	kept := parts[:0]
	for i := 0; i < len(parts); i++ {
		first := i
		var joined strings.Builder
		for ; i+2 < len(parts); i += 2 {
			run, hidden := runs[parts[i+1].Range().Start.Byte]
			before, isText := literalText(parts[i])
			if _, textFollows := literalText(parts[i+2]); !hidden || !isText || !textFollows {
				break
			}
			// What is left of the placeholder's indentation tells how much the parser removed from every line.
			whole := strings.TrimRight(before, " ")
			joined.WriteString(whole)
			writeDedented(&joined, g.text[run.from:run.to], run.indent-(len(before)-len(whole)))
		}
		part := parts[i]
		if last, _ := literalText(part); i > first {
			part = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(joined.String() + last), SrcRange: hcl.RangeBetween(parts[first].Range(), part.Range())}
		}
		kept = append(kept, part)
	}
	return kept
}

func literalText(expr hclsyntax.Expression) (string, bool) {
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String && literal.Val.IsKnown() {
		return literal.Val.AsString(), true
	}
	return "", false
}

// writeDedented writes text with indent bytes removed from each line. Like the parser, it leaves blank lines alone.
func writeDedented(out *strings.Builder, text []byte, indent int) {
	for line := range bytes.Lines(text) {
		if len(bytes.TrimSpace(line)) > 0 {
			line = line[max(0, indent):]
		}
		out.Write(line)
	}
}
