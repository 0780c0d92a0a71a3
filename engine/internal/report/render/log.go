package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file writes what a log says about failures. time.go has what it says about time.

// maxFailures bounds the failures that text lists.
const maxFailures = 10

const (
	confirmedText = "Confirmed: the log shows this failure."
	factsText     = "To catch it next time, pass this with --facts:"
)

// hasRun reports whether a result has the log of an apply, and not only of a plan.
func hasRun(result *wire.Result) bool {
	return result.Log != nil && slices.ContainsFunc(result.Steps, func(s wire.Step) bool { return s.Status != wire.StepNotStarted })
}

// isAlone reports whether a result comes from a log alone, so that the order of its steps is not known.
func isAlone(result *wire.Result) bool { return result.Log != nil && result.Log.Alone }

var applyEndings = map[wire.ApplyStatus]string{
	wire.ApplyComplete: "The apply is complete", wire.ApplyFailed: "The apply failed", wire.ApplyUnfinished: "The log ends before the apply does",
}

// withLogVerdict puts how the apply ended before what was found in its plan.
func withLogVerdict(result *wire.Result, found string) string {
	log := result.Log
	if log == nil {
		return found
	}
	if log.Alone && result.Outcome == wire.OutcomeOK {
		if len(result.Findings) == 0 {
			found = ""
		}
		found = strings.TrimSpace(found + " With a log alone, the order is not known and was not checked.")
	}
	if log.Status == wire.ApplyPlanned {
		return found
	}
	counts := map[string]int{}
	for _, step := range result.Steps {
		counts[statusName(step)]++
	}
	var parts []string
	for _, name := range []string{"done", "failed", "running", "blocked", "not started", notInLog} {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
		}
	}
	return strings.TrimSuffix(applyEndings[log.Status]+": "+strings.Join(parts, ", "), ": ") + ". " + found
}

const notInLog = "not in the log"

func statusName(step wire.Step) string {
	if step.Unlogged {
		return notInLog
	}
	return statusText(step.Status, nil)
}

// statusText is a status in words, such as "failed after 1m05s".
func statusText(status wire.StepStatus, seconds *float64) string {
	text := strings.ReplaceAll(string(status), "-", " ")
	if seconds == nil {
		return text
	}
	return text + map[wire.StepStatus]string{wire.StepDone: " in ", wire.StepFailed: " after ", wire.StepRunning: " for "}[status] + duration(*seconds)
}

// stepsBy lists the ids of the steps under each key, in their order. A step whose key is "" is left out.
func stepsBy(result *wire.Result, key func(wire.Step) string) map[string][]string {
	ids := map[string][]string{}
	for _, step := range result.Steps {
		if k := key(step); k != "" {
			ids[k] = append(ids[k], step.ID)
		}
	}
	return ids
}

func blockedSteps(result *wire.Result) map[string][]string {
	return stepsBy(result, func(s wire.Step) string { return s.BlockedBy })
}

// unfinishedSteps lists, with a label, the steps that neither ended nor wait for a failure.
func unfinishedSteps(result *wire.Result) (labels []string, ids map[string][]string) {
	ids = stepsBy(result, func(s wire.Step) string {
		if s.Status != wire.StepRunning && s.Status != wire.StepNotStarted || !hasRun(result) {
			return ""
		}
		return statusName(s)
	})
	return slices.DeleteFunc([]string{"running", "not started", notInLog}, func(label string) bool { return ids[label] == nil }), ids
}

// failureSubject is the step or the object that an error is about, if there is one.
func failureSubject(f wire.Failure) string {
	return cmp.Or(f.Step, f.Address, "an error with no step")
}

var prospects = map[wire.Prospect]string{
	wire.SecondSucceeds: "A second apply should succeed.", wire.SecondFails: "A second apply would fail.",
	wire.SecondUnknown: "A second apply may or may not succeed.",
}

// otherApplies says which apply of a log was read. It is "" if the log has only one.
func otherApplies(log *wire.ApplyLog) string {
	if len(log.Applies) < 2 {
		return ""
	}
	var others []string
	describe := func(i int) string {
		apply := log.Applies[i]
		return fmt.Sprintf("%d (%sline %d, %s)", i+1, strings.TrimPrefix(apply.Unit+", ", ", "), apply.Line, apply.Status)
	}
	for i := range log.Applies {
		if i != log.Apply-1 {
			others = append(others, describe(i))
		}
	}
	return fmt.Sprintf("The log has %d runs, and this is number %s. --log-apply chooses another: %s.", len(log.Applies), describe(log.Apply-1), diag.FirstFew(others, maxNotes))
}

// log writes what failed, what is left half done, and what a second apply would do.
func (t *terminal) log(result *wire.Result) {
	log := result.Log
	if log == nil {
		return
	}
	if len(log.Failures) > 0 {
		t.heading("What failed")
	}
	blocked := blockedSteps(result)
	for _, f := range log.Failures[:min(len(log.Failures), maxFailures)] {
		t.line(2, stepName(failureSubject(f)), aside(place(f.Range)))
		if f.Summary != "" {
			t.line(4, red.of("Error: "), plain.of(f.Summary), aside(fmt.Sprintf("log line %d", f.Line)))
		}
		t.prose(4, f.Text)
		if steps := blocked[f.Step]; steps != nil {
			t.line(4, plain.of("It blocked "+few(steps)+"."))
		}
	}
	if more := len(log.Failures) - maxFailures; more > 0 {
		t.line(2, faint.of("… and "+count(more, "more failure")))
	}
	labels, steps := unfinishedSteps(result)
	for i, label := range labels {
		if i == 0 {
			t.gap()
		}
		t.line(0, bold.of(capitalized(label)+": "), plain.of(few(steps[label])))
	}
	if len(log.HalfDone) > 0 {
		t.heading("Left half done")
		notes := make([]wire.Note, len(log.HalfDone))
		for i, left := range log.HalfDone {
			notes[i].Text = left.Text
		}
		t.notes(2, notes, maxPathSteps)
	}
	if second := log.SecondApply; second != nil {
		t.heading(prospects[second.Outcome])
		t.prose(2, second.Text)
	}
	if others := otherApplies(log); others != "" {
		t.gap()
		t.prose(0, others)
	}
}

func (t *terminal) confirmation(f wire.Finding) {
	if f.Confirmed {
		t.line(2, bold.of(confirmedText))
	}
	if f.Facts != "" {
		t.line(2, plain.of(factsText))
		t.line(4, plain.of(f.Facts))
	}
}

func (p *page) log(limit int, result *wire.Result) {
	log := result.Log
	if log == nil {
		return
	}
	if second := log.SecondApply; second != nil {
		p.add(limit, "**"+prospects[second.Outcome]+"** "+inline(second.Text)+"\n\n")
	}
	if others := otherApplies(log); others != "" {
		p.add(limit, inline(others)+"\n\n")
	}
	p.addList(limit, "### Left half done\n\n", len(log.HalfDone), func(i int) string { return "- " + inline(log.HalfDone[i].Text) + "\n" }, "\n")
	blocked := blockedSteps(result)
	p.addList(2*limit, "### What failed\n\n", len(log.Failures), func(i int) string {
		f := log.Failures[i]
		text := "- " + code(failureSubject(f)) + at(place(f.Range)) + "\n"
		if f.Summary != "" {
			text += "  - Error: " + code(f.Summary) + "\n"
		}
		if text += "  - " + inline(f.Text) + "\n"; blocked[f.Step] != nil {
			text += "  - It blocked " + inline(few(blocked[f.Step])) + ".\n"
		}
		return text
	}, "\n")
	labels, steps := unfinishedSteps(result)
	for _, label := range labels {
		p.add(2*limit, "**"+capitalized(label)+":** "+inline(few(steps[label]))+"\n\n")
	}
}

func markdownConfirmation(f wire.Finding) string {
	switch {
	case f.Facts != "":
		return "**" + confirmedText + "** " + factsText + "\n\n" + fenced("json", f.Facts)
	case f.Confirmed:
		return "**" + confirmedText + "**\n\n"
	default:
		return ""
	}
}

// logResults returns the failures that confirm no finding, and the entries of depends_on that cost time, as results of SARIF.
func logResults(result *wire.Result) []sarifResult {
	var results []sarifResult
	if result.Log != nil {
		for _, f := range result.Log.Failures {
			if f.Finding == "" {
				text := "The apply failed: " + failureSubject(f) + "\n\n" + strings.TrimSpace(f.Summary+"\n\n"+f.Text)
				results = append(results, sarifResult{rule: diagnosticRulePrefix + "apply-failed", severity: wire.Error, text: text, own: f.Range})
			}
		}
	}
	if summary := result.Time(); summary != nil {
		for _, saving := range summary.Savings {
			if saving.Range != nil {
				text := savingTitle(saving) + "\n\n" + saving.Note
				results = append(results, sarifResult{rule: diagnosticRulePrefix + "slow-depends-on", severity: wire.Info, text: text, own: saving.Range})
			}
		}
	}
	return results
}
