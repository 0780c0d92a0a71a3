package render

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/wire"
)

// visible escapes the characters that would move a cursor, hide text or reverse it. It keeps tabs.
func visible(text string) string {
	hidden := func(r rune) bool { return r != '\t' && !unicode.IsGraphic(r) || r == unicode.ReplacementChar }
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if hidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// shorten cuts text to a maximum number of characters.
func shorten(text string, maxLength int) string {
	for i := range text {
		if maxLength--; maxLength < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// few lists as many of the first names as fit in about a line, and at least one. It counts the rest.
func few(names []string) string {
	n, length := 0, 0
	for n < len(names) && (n == 0 || length+len(names[n]) <= proseWidth*4/5) {
		n, length = n+1, length+len(names[n])+len(", ")
	}
	return diag.FirstFew(names, n)
}

// place is "main.tf:12", or "" for no range.
func place(r *wire.Range) string {
	if r == nil {
		return ""
	}
	text := r.Filename + ":" + strconv.Itoa(r.Start.Line)
	if r.Side == wire.SideBefore {
		return "previous " + text
	}
	return text
}

// origin is the source line or the state entry behind a reason.
func origin(reason wire.Reason) string {
	if reason.Range == nil && reason.State != "" {
		return "state of " + reason.State
	}
	return place(reason.Range)
}

func toolName(result *wire.Result) string {
	return strings.TrimSpace(dialect.Name(result.Engine) + " " + result.EngineVersion)
}

// standing says whether a fix is verified, and how many stages it has.
func standing(fix wire.Fix) string {
	trust := "not verified"
	if fix.Verified {
		trust = "verified"
	}
	switch {
	case len(fix.Stages) == 0:
		return "advice, " + trust
	case len(fix.Stages) > 1:
		return trust + ", " + count(len(fix.Stages), "stage")
	default:
		return trust
	}
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
