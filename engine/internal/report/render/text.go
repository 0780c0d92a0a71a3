package render

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// TextOptions set up Text.
type TextOptions struct {
	Scope Scope
	Color bool
	// Refresh shows the waves of the refresh in place of those of the apply.
	Refresh bool
}

// The maximum lengths of lists in text. JSON has the whole lists.
const (
	maxNotes     = 8
	maxAddresses = 4
	maxPathSteps = 24
)

// screenLines is the height of a small terminal. Longer text repeats its totals at the end.
const screenLines = 24

// Text renders a result for a terminal. What matters most comes last, because that is what stays on screen.
func Text(result *wire.Result, options TextOptions) []byte {
	t := &terminal{color: options.Color}
	showsPlan := options.Scope == Everything && (result.Outcome == wire.OutcomeOK || len(result.Changes) > 0)
	if showsPlan {
		t.plan(result, options.Refresh)
	}
	if options.Scope == Everything {
		t.assumptions(result.Assumptions)
	}
	t.problems(result, options.Scope)
	t.gap()
	if showsPlan && bytes.Count(t.out.Bytes(), []byte("\n")) >= screenLines {
		t.line(0, bold.of(headline(result, "")))
	}
	if n := len(result.Assumptions); n > 0 && options.Scope != Everything {
		t.line(0, plain.of("This rests on "+count(n, "assumption")+", which plangraph plan lists."))
	}
	severity := severityStyles[wire.Error]
	if result.Outcome == wire.OutcomeOK {
		severity = bold
	}
	t.line(0, severity.of(verdict(result)))
	return t.out.Bytes()
}

func (t *terminal) problems(result *wire.Result, scope Scope) {
	for _, diagnostic := range diagnosticsBesideCycles(result) {
		t.diagnostic(diagnostic)
	}
	loops := loopsOf(result)
	for _, cycle := range loops.unreported {
		t.gap()
		t.line(0, severityStyles[wire.Error].of("error: "), bold.of(cycleTitle(cycle)))
		t.loop(&cycle)
	}
	if result.Order == wire.SafeOrder && len(result.Findings) > 0 && scope == Everything {
		t.heading(toolName(result) + " does not run the safe order by itself. In its own order:")
	}
	for _, finding := range result.Findings {
		if scope == Fixes {
			t.fixes(finding, loops.ofFinding[finding.ID])
		} else {
			t.finding(finding, loops.ofFinding[finding.ID])
		}
	}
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

func (t *terminal) loop(cycle *wire.Cycle) {
	for i, hop := range cycle.Hops {
		if i == 0 {
			t.line(7, stepName(hop.Before))
		}
		t.hop(hop.After, reasonsOf(hop))
	}
}

// hop continues a chain with the step that waits, and why it does.
func (t *terminal) hop(after string, reasons []wire.Reason) {
	t.line(2, faint.of("then "), stepName(after))
	t.reasons(7, reasons)
}

func (t *terminal) findingHeader(f wire.Finding) {
	t.gap()
	t.line(0, severityStyles[f.Severity].of(string(f.Severity)+": "), bold.of(f.Summary), faint.of(" ["+f.Rule+"]"))
	if f.Range != nil {
		t.line(2, faint.of(place(f.Range)))
	}
}

// finding writes a finding. cycle is the cycle that it reports, or nil.
func (t *terminal) finding(f wire.Finding, cycle *wire.Cycle) {
	t.findingHeader(f)
	if cycle != nil {
		t.prose(2, cycleDetail(cycle))
		t.loop(cycle)
	} else {
		t.prose(2, f.Detail)
		t.notes(2, f.Related, maxNotes)
	}
	if len(f.FailsAt) > 0 {
		t.line(2, bold.of("Fails at: "), plain.of(some(f.FailsAt, maxAddresses)))
	}
	if len(f.Fixes) > 0 {
		t.line(2, bold.of("Fix: "), plain.of(f.Fixes[0].Title), aside(standing(f.Fixes[0])+"; see plangraph fix"))
	}
}

func (t *terminal) plan(result *wire.Result, refresh bool) {
	t.heading(headline(result, " below"))
	graph, name := result.Graph, "Apply"
	if refresh {
		graph, name = result.Refresh, "Refresh"
	}
	// With a cycle there is no order, and waves would suggest one.
	ordered := result.Outcome != wire.OutcomeCycle && len(graph.Steps) > 0
	entries := summarize(result.Changes)
	if ordered && !refresh {
		entries = withoutRepeats(entries)
	}
	t.entries(entries, maxNotes)
	if ordered {
		t.waves(graph, orderTitle(result, graph, name))
		if len(graph.CriticalPath) < len(graph.Steps) {
			t.criticalPath(graph.CriticalPath)
		}
		t.differences(graph, result.Findings)
	}
}

func orderTitle(result *wire.Result, graph wire.Graph, name string) string {
	title := name + " order of " + toolName(result)
	if result.Order == wire.SafeOrder {
		title = "Safe " + strings.ToLower(name) + " order"
	}
	if result.Outcome != wire.OutcomeOK {
		title += ", as far as it was planned"
	}
	return title + ": " + count(len(graph.Steps), "step") + " in " + count(graph.Steps[len(graph.Steps)-1].Wave+1, "wave")
}

func (t *terminal) entries(entries []entry, maxRemarks int) {
	for _, e := range entries {
		verb, qualifier, _ := strings.Cut(e.kind.verb, ", ")
		if e.kind == toMayReplace {
			verb, qualifier = e.kind.verb, ""
		}
		t.line(2, e.kind.style.of(fmt.Sprintf("%3s %s ", e.kind.symbol, verb)), plain.of(e.label), aside(qualifier))
		t.notes(8, e.remarks, maxRemarks)
	}
}

func (t *terminal) waves(graph wire.Graph, title string) {
	t.heading(title)
	split := waves(graph)
	width := len(strconv.Itoa(len(split) - 1))
	for _, steps := range split {
		number := strconv.Itoa(steps[0].Wave)
		for _, f := range foldSteps(steps) {
			step, remark := f.items[0], ""
			if step.Batch != "" {
				remark = "batch " + step.Batch
			} else if step.Op == wire.OpModule {
				remark = "its source is not at hand; it stands after its inputs"
			}
			t.line(2, bold.of(fmt.Sprintf("%*s  ", width, number)), opStyles[step.Op].of(opPrefix(step.Op)), plain.of(f.label), aside(remark))
			number = ""
		}
	}
}

func (t *terminal) criticalPath(path []string) {
	if len(path) < 2 {
		return
	}
	t.heading("Critical path")
	for i, id := range path {
		switch hidden := len(path) - maxPathSteps; {
		case i == 0:
			t.line(7, stepName(id))
		case i < maxPathSteps/2 || i >= maxPathSteps/2+hidden:
			t.line(2, faint.of("then "), stepName(id))
		case i == maxPathSteps/2:
			t.line(7, faint.of("… "+count(hidden, "more step")))
		}
	}
}

// differences lists how the safe order departs from the real one: a line for each reason, since many edges share one.
func (t *terminal) differences(graph wire.Graph, findings []wire.Finding) {
	rules := map[string]string{}
	for _, f := range findings {
		rules[f.ID] = f.Rule
	}
	var notes []wire.Note
	seen := map[string]bool{}
	for _, edge := range graph.Edges {
		if edge.Finding != "" && !seen[edge.Reason.Text] {
			seen[edge.Reason.Text] = true
			notes = append(notes, wire.Note{Text: "[" + cmp.Or(rules[edge.Finding], edge.Finding) + "] " + edge.Reason.Text, Range: edge.Reason.Range})
		}
	}
	if len(notes) > 0 {
		t.heading("Where this differs from the real order")
		t.notes(2, notes, maxPathSteps)
	}
}

func (t *terminal) assumptions(assumptions []wire.Assumption) {
	if len(assumptions) > 0 {
		t.heading("Assumptions")
	}
	for _, a := range assumptions {
		bullet := "? "
		for _, line := range wrap(4, a.Text+aside(place(a.Range)).text) {
			t.line(2, faint.of(bullet), plain.of(line))
			bullet = "  "
		}
		if len(a.Addresses) > 1 || len(a.Addresses) == 1 && !strings.Contains(a.Text, a.Addresses[0]) {
			t.line(4, faint.of("Affects "+some(a.Addresses, maxAddresses)+"."))
		}
		t.prose(4, a.Remedy)
	}
}
