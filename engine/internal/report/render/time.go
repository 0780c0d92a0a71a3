package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/sorted"
	"github.com/plangraph/plangraph/engine/wire"
)

// duration writes some seconds as "45s", "3m05s" or "1h02m".
func duration(seconds float64) string {
	switch s := int64(math.Round(seconds)); {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	default:
		return fmt.Sprintf("%dh%02dm", s/3600, s/60%60)
	}
}

func length(step wire.Step) float64 { return step.Timing.End - step.Timing.Start }

// timeTitle is the time of an apply in one line.
func timeTitle(result *wire.Result) string {
	summary := result.Time()
	switch e := result.Estimate; {
	case e == nil && hasOrder(result):
		return fmt.Sprintf("Time: %s, of which the critical path (*) takes %s", duration(summary.Seconds), duration(summary.CriticalSeconds))
	case e == nil:
		return "Time: " + duration(summary.Seconds)
	case summary == nil:
		return "No estimate of the time"
	default:
		bound := "about"
		if len(e.Unmeasured) > 0 {
			bound = "at least"
		}
		return fmt.Sprintf("Estimated time: %s %s, of which the critical path (*) takes %s", bound, duration(summary.Seconds), duration(summary.CriticalSeconds))
	}
}

// hasOrder reports whether the times of a result could be held against an order.
func hasOrder(result *wire.Result) bool {
	return slices.ContainsFunc(result.Steps, func(s wire.Step) bool { return s.Timing != nil && s.Timing.Slack != nil })
}

// row is a line of a timeline.
type row struct {
	wire.Step
	critical bool
}

// timelineRows returns the timed steps that matter most, by their start, and how many it leaves out.
// Those are the steps that did not end well, then those on the critical path, then the slowest.
func timelineRows(result *wire.Result) (rows []row, hidden int) {
	critical := map[string]bool{}
	if hasOrder(result) {
		for _, id := range result.CriticalPath {
			critical[id] = true
		}
	}
	var timed []*wire.Step
	for i := range result.Steps {
		if result.Steps[i].Timing != nil {
			timed = append(timed, &result.Steps[i])
		}
	}
	concern := func(s *wire.Step) int {
		switch {
		case s.Status == wire.StepFailed || s.Status == wire.StepRunning:
			return 2
		case critical[s.ID] && length(*s) >= 0.5:
			return 1
		default:
			return 0
		}
	}
	slices.SortStableFunc(timed, func(a, b *wire.Step) int { return cmp.Or(concern(b)-concern(a), cmp.Compare(length(*b), length(*a))) })
	for _, step := range timed[:min(len(timed), maxPathSteps)] {
		rows = append(rows, row{*step, critical[step.ID]})
	}
	sorted.Stable(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.Timing.Start, b.Timing.Start), a.Wave-b.Wave) })
	return rows, len(timed) - len(rows)
}

// took is a step's time. It is "?" for a step that the log does not see to its end, and gives no time for.
func (r row) took() string {
	switch {
	case r.Timing.Inexact && length(r.Step) < 0.5:
		return "?"
	case r.Timing.Inexact:
		return "~" + duration(length(r.Step))
	case r.Seconds != nil:
		return duration(*r.Seconds)
	default:
		return duration(length(r.Step))
	}
}

// remarks are a step's status unless it is done, its wait for a slot, and its slack.
func (r row) remarks() string {
	var parts []string
	if r.Status == wire.StepFailed || r.Status == wire.StepRunning {
		parts = append(parts, string(r.Status))
	}
	if r.Timing.SlotWait >= 1 {
		parts = append(parts, "waited "+duration(r.Timing.SlotWait)+" for a slot")
	}
	if slack := r.Timing.Slack; slack != nil && *slack >= 1 && r.Status != wire.StepFailed {
		parts = append(parts, "slack "+duration(*slack))
	}
	return strings.Join(parts, "; ")
}

func (r row) mark() string {
	if r.critical {
		return "*"
	}
	return " "
}

// bar draws a step's time to scale, in an apply that takes total seconds.
func (r row) bar(total float64) string {
	const width = 24
	cell := func(seconds float64) int { return min(width, int(math.Round(seconds/max(total, 1)*width))) }
	start := min(cell(r.Timing.Start), width-1)
	end := max(start+1, cell(r.Timing.End))
	return strings.Repeat("·", start) + strings.Repeat("█", end-start) + strings.Repeat("·", width-end)
}

// timeNotes are the sentences that follow a timeline.
func timeNotes(result *wire.Result) []string {
	var notes []string
	if summary := result.Time(); summary != nil && summary.SlotWaitSeconds >= 1 {
		notes = append(notes, fmt.Sprintf("Steps wait %s in all for a free slot, at -parallelism=%d.", duration(summary.SlotWaitSeconds), summary.Parallelism))
	}
	if result.Estimate == nil {
		return notes
	}
	if unmeasured := result.Estimate.Unmeasured; len(unmeasured) > 0 {
		notes = append(notes, "No log has a time for "+few(unmeasured)+".")
	}
	absences := result.Estimate.Absences
	for _, absence := range absences[:min(len(absences), maxNotes)] {
		bound := "about"
		if absence.AtLeast {
			bound = "at least"
		}
		notes = append(notes, absence.Address+" is absent for "+bound+" "+duration(absence.Seconds)+".")
	}
	if more := len(absences) - maxNotes; more > 0 {
		notes = append(notes, count(more, "more replaced object")+" will be absent for less.")
	}
	return notes
}

func savingTitle(s wire.Saving) string { return s.Title + ", to save about " + duration(s.Seconds) }

// time writes the timeline, and what would shorten it.
func (t *terminal) time(result *wire.Result) {
	summary := result.Time()
	if summary == nil && result.Estimate == nil {
		return
	}
	t.heading(timeTitle(result))
	rows, hidden := timelineRows(result)
	for _, r := range rows {
		t.line(2, opStyles[r.Op].of(r.bar(summary.Seconds)), plain.of(fmt.Sprintf("%8s %s ", r.took(), r.mark())), stepName(r.ID), aside(r.remarks()))
	}
	if hidden > 0 {
		t.line(2, faint.of("… and "+count(hidden, "more step")))
	}
	for _, note := range timeNotes(result) {
		t.prose(2, note)
	}
	if summary == nil || len(summary.Savings) == 0 {
		return
	}
	t.heading("What would shorten it")
	for _, saving := range summary.Savings {
		t.line(2, plain.of(savingTitle(saving)), aside(place(saving.Range)))
		t.prose(4, saving.Note)
	}
}

func (p *page) time(limit int, result *wire.Result) {
	summary := result.Time()
	if summary == nil && result.Estimate == nil {
		return
	}
	p.add(limit, "### "+inline(timeTitle(result))+"\n\n")
	rows, hidden := timelineRows(result)
	var table []string
	for _, r := range rows {
		table = append(table, fmt.Sprintf("%s%8s %s %s%s", r.bar(summary.Seconds), r.took(), r.mark(), visible(r.ID), aside(r.remarks()).text))
	}
	if hidden > 0 {
		table = append(table, "… and "+count(hidden, "more step"))
	}
	if len(table) > 0 {
		p.add(limit, fenced("text", strings.Join(table, "\n")))
	}
	for _, note := range timeNotes(result) {
		p.add(limit, inline(note)+"\n\n")
	}
	if summary != nil {
		p.addList(limit, "**What would shorten it**\n\n", len(summary.Savings), func(i int) string {
			s := summary.Savings[i]
			return "- " + inline(savingTitle(s)) + at(place(s.Range)) + ". " + inline(s.Note) + "\n"
		}, "\n")
	}
}
