package render

import (
	"cmp"
	"strconv"

	"github.com/plangraph/plangraph/engine/wire"
)

// foldedDiagnostics returns the diagnostics that a report tells. Of those that have the same id and detail, it keeps the
// first few. The last one kept also lists the places of the rest.
func foldedDiagnostics(result *wire.Result) []wire.Diagnostic {
	type wording struct {
		severity wire.Severity
		id, text string
	}
	var kept []wire.Diagnostic
	told, last, places := map[wording]int{}, map[wording]int{}, map[int][]string{}
	for _, d := range diagnosticsBesideCycles(result) {
		w := wording{d.Severity, d.ID, cmp.Or(d.Detail, d.Summary)}
		if told[w]++; told[w] > maxExplainedAlike && d.Range != nil {
			places[last[w]] = append(places[last[w]], place(d.Range))
		} else {
			last[w], kept = len(kept), append(kept, d)
		}
	}
	for i, more := range places {
		kept[i].Detail += "\nThe same in " + count(len(more), "more place") + ": " + few(more) + "."
	}
	return kept
}

func (t *terminal) diagnostic(d wire.Diagnostic) {
	t.gap()
	t.line(0, severityStyles[d.Severity].of(string(d.Severity)+": "), bold.of(d.Summary))
	if d.Range != nil {
		t.line(2, faint.of(place(d.Range)+":"+strconv.Itoa(d.Range.Start.Column)))
		t.snippet(d.Snippet, *d.Range)
	}
	t.prose(2, d.Detail)
	t.notes(2, d.Related, maxNotes)
}
