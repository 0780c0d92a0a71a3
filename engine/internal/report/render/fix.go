package render

import (
	"fmt"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// fixes writes the fixes of a finding. Only the best one's diffs start at the margin,
// so that patch and git apply see no competing edits.
func (t *terminal) fixes(f wire.Finding, cycle *wire.Cycle) {
	t.findingHeader(f)
	if cycle != nil {
		t.loop(cycle)
	} else if len(f.Fixes) == 0 {
		t.prose(2, f.Detail)
	}
	if len(f.Fixes) == 0 {
		t.line(2, plain.of("No fix is known."))
	}
	for i, fix := range f.Fixes {
		label, margin := "Fix: ", ""
		if i > 0 {
			label, margin = "Or: ", "    | "
		}
		t.gap()
		t.line(2, bold.of(label+fix.Title), aside(standing(fix)))
		t.prose(2, fix.Note)
		for n, stage := range fix.Stages {
			if len(fix.Stages) > 1 {
				t.gap()
				t.line(2, bold.of(fmt.Sprintf("Stage %d of %d: ", n+1, len(fix.Stages))), plain.of(stage.Title))
			}
			t.diff(stage.Diff, margin)
			for _, command := range stage.Commands {
				t.line(4, faint.of("$ "), plain.of(command))
			}
		}
	}
}

var diffStyles = map[string]style{"+": green, "-": red, "@": cyan}

func (t *terminal) diff(diff, margin string) {
	if diff == "" {
		return
	}
	for _, line := range lines(diff) {
		lineStyle := diffStyles[line[:min(len(line), 1)]]
		if strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ") {
			lineStyle = bold
		}
		t.line(0, faint.of(margin), lineStyle.of(line))
	}
}
