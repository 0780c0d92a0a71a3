package render

import (
	"strconv"
	"strings"

	"github.com/apparentlymart/go-textseg/v15/textseg"

	"github.com/plangraph/plangraph/engine/wire"
)

// snippet shows the line where a range starts, and underlines the range. A long line is cut around it.
func (t *terminal) snippet(line string, r wire.Range) {
	const lead, width = 60, 140
	clusters, err := textseg.AllTokens([]byte(line), textseg.ScanGraphemeClusters)
	if err != nil || len(clusters) == 0 {
		return
	}
	start, end := r.Start.Column-1, len(clusters)
	if r.End.Line == r.Start.Line {
		end = r.End.Column - 1
	}
	first := 0
	if len(clusters) > width {
		first = max(0, min(start, len(clusters))-lead)
	}
	var text, marks strings.Builder
	for i := first; i < min(len(clusters), first+width); i++ {
		cluster := strings.ReplaceAll(string(clusters[i]), "\t", "  ")
		text.WriteString(cluster)
		if i < start {
			marks.WriteString(strings.Repeat(" ", columns(cluster)))
		} else if i < end {
			marks.WriteString(strings.Repeat("^", columns(cluster)))
		}
	}
	if start >= end || start == len(clusters) {
		marks.WriteString("^")
	}
	if first+width < len(clusters) {
		text.WriteString("…")
	}
	number := strconv.Itoa(r.Start.Line)
	t.line(2, faint.of(number+" | "), plain.of(text.String()))
	if start <= len(clusters) {
		t.line(2+len(number), faint.of(" | "), red.of(marks.String()))
	}
}

// columns estimates how wide a terminal draws a grapheme cluster.
func columns(cluster string) int {
	if shown := visible(cluster); shown != cluster || cluster[0] < 0x80 && len(cluster) <= 2 {
		return len([]rune(shown))
	}
	for _, r := range cluster {
		if wide := r >= 0x2e80 && r <= 0xd7a3 || r >= 0xff01 && r <= 0xff60 || r >= 0x1f300; wide {
			return 2
		}
	}
	return 1
}
