package render

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// The maximum lengths of lists in text. JSON has the whole lists.
const (
	maxNotes     = 8
	maxAddresses = 4
	maxPathSteps = 24
)

// maxExplainedAlike is the number of findings of one rule and severity that are told in full. Further ones have their
// summary and fix. It bounds diagnostics with the same words too.
const maxExplainedAlike = 3

// screenLines is the height of a small terminal. Longer text repeats its totals at the end.
const screenLines = 24

// Text renders a result for a terminal. What matters most comes last, because that is what stays on screen.
func Text(result *wire.Result, options Options) []byte {
	t := &terminal{color: options.Color, hasLog: result.Log != nil}
	assumed := sortAssumptions(result, options.AllAssumptions)
	showsPlan := options.Scope == Everything && (result.Outcome == wire.OutcomeOK || len(result.Changes) > 0)
	if showsPlan {
		t.heading(headline(result, assumed.bearing, " below"))
		t.plan(result, options.Refresh)
	}
	if options.Scope == Findings {
		t.destroys(summarizeDestroys(result.Changes))
	}
	t.unseen(result.Unseen)
	showsAssumptions := options.Scope == Everything || options.AllAssumptions
	if showsAssumptions {
		t.assumptions(assumed)
	}
	if showsPlan && !options.Refresh {
		t.time(result)
	}
	t.problems(result, options.Scope)
	t.log(result)
	t.gap()
	if showsPlan && bytes.Count(t.out.Bytes(), []byte("\n")) >= screenLines || options.Scope == Findings && tally(result) != "" {
		t.line(0, bold.of(headline(result, assumed.bearing, "")))
	}
	if assumed.bearing > 0 && !showsAssumptions {
		t.line(0, plain.of("This rests on "+count(assumed.bearing, "assumption")+", which plangraph plan lists."))
	}
	t.conclusion(result, options.Scope, verdict(result), reportGate(result))
	return t.out.Bytes()
}

// conclusion writes the last lines: the data at risk, the verdict and the gate.
func (t *terminal) conclusion(result *wire.Result, scope Scope, verdict string, gate gateReport) {
	if risk := dataAtRisk(result); risk != "" && scope != Fixes {
		t.line(0, severityStyles[wire.Warning].of(risk))
	}
	severity := bold
	if result.Outcome != wire.OutcomeOK {
		severity = severityStyles[wire.Error]
	} else if len(result.Unseen) > 0 {
		severity = severityStyles[wire.Warning]
	}
	if result.Log != nil && result.Log.Status == wire.ApplyFailed {
		severity = severityStyles[wire.Error]
	}
	t.line(0, severity.of(verdict))
	for _, remark := range gate.remarks {
		t.line(0, plain.of(remark))
	}
	if len(gate.failures) > 0 {
		t.gap()
	}
	for _, failure := range gate.failures {
		t.line(0, severityStyles[wire.Error].of(failure))
	}
	if gate.comment != "" {
		t.line(0, plain.of(allowHint))
		t.line(2, plain.of(gate.comment))
	}
}

// destroys lists every entry. In a long list, only those at the top and those that a comment allows have their remarks.
func (t *terminal) destroys(entries []entry) {
	const maxExplained, maxCauses = 12, 3
	if len(entries) == 0 {
		return
	}
	t.heading(destroysTitle(entries))
	for i := maxExplained; i < len(entries); i++ {
		if !slices.Contains(entries[i].marks, allowedMark) {
			entries[i].remarks = nil
		}
	}
	t.entries(entries, maxCauses)
}

func (t *terminal) problems(result *wire.Result, scope Scope) {
	for _, diagnostic := range foldedDiagnostics(result) {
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
	ofRule := map[[2]string]int{}
	for _, finding := range result.Findings {
		cycle, alike := loops.ofFinding[finding.ID], [2]string{finding.Rule, string(finding.Severity)}
		switch ofRule[alike]++; {
		case scope == Fixes:
			t.fixes(finding, cycle)
		case ofRule[alike] > maxExplainedAlike && cycle == nil:
			t.findingHeader(finding)
			t.bestFix(finding)
		default:
			t.finding(finding, cycle)
		}
	}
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
	f = withShortNames(f)
	t.findingHeader(f)
	if cycle != nil {
		t.prose(2, rule.CycleDetail(cycle))
		t.loop(cycle)
	} else {
		t.prose(2, f.Detail)
		t.notes(2, f.Related, maxNotes)
	}
	if len(f.FailsAt) > 0 {
		label := "Fails at: "
		if t.hasLog && !f.Confirmed {
			label = "Was expected to fail at: "
		}
		t.line(2, bold.of(label), plain.of(diag.FirstFew(f.FailsAt, maxAddresses)))
	}
	t.confirmation(f)
	t.bestFix(f)
}

func (t *terminal) bestFix(f wire.Finding) {
	if len(f.Fixes) > 0 {
		t.line(2, bold.of("Fix: "), plain.of(f.Fixes[0].Title), aside(standing(f.Fixes[0])+"; see plangraph fix"))
	}
}

func (t *terminal) plan(result *wire.Result, refresh bool) {
	graph, name := result.Graph, "Apply"
	if refresh {
		graph, name = result.Refresh, "Refresh"
	}
	// With a cycle there is no order, and waves would suggest one.
	ordered := result.Outcome != wire.OutcomeCycle && len(graph.Steps) > 0 && (refresh || !hasRun(result) && !isAlone(result))
	entries := summarize(result.Changes)
	if ordered && !refresh {
		entries = withoutRepeats(entries)
	}
	t.entries(entries, maxNotes)
	if ordered {
		t.waves(waves(result, refresh), orderTitle(result, graph, name))
		if len(graph.CriticalPath) < len(graph.Steps) && (refresh || result.Time() == nil) {
			t.criticalPath(graph.CriticalPath, possibleSteps(result, graph))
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
	steps := count(len(graph.Steps), "step")
	if n := len(possibleSteps(result, graph)); n > 0 {
		steps += fmt.Sprintf(" (%d %s)", n, possibleMark)
	}
	return title + ": " + steps + " in " + count(graph.Steps[len(graph.Steps)-1].Wave+1, "wave")
}

func (t *terminal) entries(entries []entry, maxRemarks int) {
	for _, e := range entries {
		verb, marks := e.kind.verb, e.marks
		if short, qualifier, found := strings.Cut(verb, ", "); found && e.kind != toMayReplace {
			verb, marks = short, append([]string{qualifier}, marks...)
		}
		t.line(2, e.kind.style.of(fmt.Sprintf("%3s %s ", e.kind.symbol, verb)), plain.of(e.label), aside(strings.Join(marks, "; ")))
		t.notes(8, e.remarks, maxRemarks)
	}
}

func (t *terminal) waves(split [][]waveStep, title string) {
	t.heading(title)
	width := len(strconv.Itoa(len(split) - 1))
	for _, steps := range split {
		number := strconv.Itoa(steps[0].Wave)
		for _, f := range foldSteps(steps) {
			step, remark := f.items[0], ""
			if step.Batch != "" {
				remark = "batch " + step.Batch
			} else if step.Op == wire.OpModule {
				remark = "its source is not at hand; it stands after its inputs"
			} else if step.possible {
				remark = possibleMark
			}
			t.line(2, bold.of(fmt.Sprintf("%*s  ", width, number)), opStyles[step.Op].of(opPrefix(step.Op)), plain.of(f.label), aside(remark))
			number = ""
		}
	}
}

func (t *terminal) criticalPath(path []string, possible map[string]bool) {
	if len(path) < 2 {
		return
	}
	t.heading("Critical path")
	for i, id := range path {
		var mark span
		if possible[id] {
			mark = aside(possibleMark)
		}
		switch hidden := len(path) - maxPathSteps; {
		case i == 0:
			t.line(7, stepName(id), mark)
		case i < maxPathSteps/2 || i >= maxPathSteps/2+hidden:
			t.line(2, faint.of("then "), stepName(id), mark)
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
