package render

import (
	"strings"
	"testing"
)

func TestMermaidWarning(t *testing.T) {
	for _, c := range []struct{ diagram, want string }{
		{strings.Repeat("é", 50_000), ""},
		{strings.Repeat("é", 50_001), "50001 characters"},
		{strings.Repeat("𝐀", 25_001), "50002 characters"},
		{strings.Repeat("n1 --> n2\n", 500), ""},
		{strings.Repeat("n1 --> n2\n", 500) + "n1 ==>|safe order| n2\n", "501 arrows"},
	} {
		warning, embedded := MermaidWarning([]byte(c.diagram)), embeddedMermaid([]byte(c.diagram))
		if (warning == "") != (c.want == "") || !strings.Contains(warning, c.want) {
			t.Errorf("got %q, want %q", warning, c.want)
		}
		if !strings.Contains(embedded, warning) || strings.Contains(embedded, "```mermaid") != (warning == "") {
			t.Errorf("with the warning %q, Markdown has %.80q", warning, embedded)
		}
	}
}
