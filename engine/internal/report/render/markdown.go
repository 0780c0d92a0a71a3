package render

import (
	"fmt"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// Sketch returns a small view of some steps of a finding, or nil when there is none to draw.
type Sketch func(wire.Finding) *wire.View

// Markdown renders a result as a pull request comment. What does not fit in one is counted, and left out.
// Each section has a limit on the size of the page so far, which leaves room for the sections after it.
func Markdown(result *wire.Result, options Options, sketch Sketch) []byte {
	p := page{room: commentBytes}
	scope, assumed := options.Scope, sortAssumptions(result, options.AllAssumptions)
	p.add(commentBytes, "## plangraph\n\n**"+inline(verdict(result))+"** "+headline(result, assumed.bearing, "")+"\n\n")
	if risk := dataAtRisk(result); risk != "" && scope != Fixes {
		p.add(commentBytes, "**"+inline(risk)+"**\n\n")
	}
	p.gate(commentBytes/12, reportGate(result))
	p.log(commentBytes/8, result)
	p.body(result, options, sketch)
	return p.finish()
}

// body writes all that follows the verdict.
func (p *page) body(result *wire.Result, options Options, sketch Sketch) {
	scope := options.Scope
	if scope == Findings {
		destroys := summarizeDestroys(result.Changes)
		p.addList(p.room/6, "### "+destroysTitle(destroys)+"\n\n", len(destroys), func(i int) string { return markdownEntry(destroys[i]) }, "\n")
	}
	p.unseen(p.room/4, result.Unseen)
	diagnostics := foldedDiagnostics(result)
	p.addList(p.room/3, "", len(diagnostics), func(i int) string { return markdownDiagnostic(diagnostics[i]) }, "")
	loops := loopsOf(result)
	p.addList(p.room/2, "", len(loops.unreported), func(i int) string {
		return "**Error:** " + inline(cycleTitle(loops.unreported[i])) + "\n\n" + markdownLoop(&loops.unreported[i])
	}, "")
	p.findings(result.Findings, loops, scope, sketch)
	if scope == Everything {
		p.time(p.room*4/5, result)
		p.plan(result)
	}
	p.assumptions(sortAssumptions(result, options.AllAssumptions))
}

func (p *page) finish() []byte {
	text := strings.TrimRight(p.out.String(), "\n") + "\n"
	if p.dropped {
		text += "\n_This is shortened to fit in a comment. The text and JSON formats have the rest._\n"
	}
	return []byte(text)
}

var severityTitles = map[wire.Severity]string{wire.Error: "Error", wire.Warning: "Warning", wire.Info: "Note"}

func markdownDiagnostic(d wire.Diagnostic) string {
	text := "**" + severityTitles[d.Severity] + ":** " + inline(d.Summary) + at(place(d.Range)) + "\n\n"
	if d.Snippet != "" {
		text += fenced("hcl", shorten(d.Snippet, 2*proseWidth))
	}
	return text + inline(d.Detail) + "\n\n"
}

func markdownLoop(cycle *wire.Cycle) string {
	var text strings.Builder
	for _, hop := range cycle.Hops[:min(len(cycle.Hops), maxPathSteps)] {
		text.WriteString("1. " + code(hop.After) + " waits for " + code(hop.Before) + ".")
		for _, reason := range reasonsOf(hop) {
			text.WriteString(" " + inline(reason.Text) + at(origin(reason)))
		}
		text.WriteString("\n")
	}
	if more := len(cycle.Hops) - maxPathSteps; more > 0 {
		text.WriteString("1. … and " + count(more, "more hop") + ".\n")
	}
	return text.String() + "\n"
}

// findings writes the first findings in full, and the rest in one line each.
func (p *page) findings(findings []wire.Finding, loops loops, scope Scope, sketch Sketch) {
	const maxInFull = 20
	full := 0
	for ; full < min(len(findings), maxInFull); full++ {
		f := findings[full]
		head := markdownFinding(withShortNames(f), loops.ofFinding[f.ID], sketch(f))
		fixes := f.Fixes
		if scope != Fixes {
			fixes = fixes[:min(len(fixes), 1)]
		}
		if !p.add(p.room*2/3, head+markdownFixes(fixes, true), head+markdownFixes(fixes, false)) {
			break
		}
	}
	rest := findings[full:]
	p.addList(p.room*3/4, "### More findings\n\n", len(rest), func(i int) string {
		return "- " + severityTitles[rest[i].Severity] + ": " + inline(rest[i].Summary) + " " + code(rest[i].Rule) + at(place(rest[i].Range)) + "\n"
	}, "\n")
}

func markdownFinding(f wire.Finding, cycle *wire.Cycle, sketch *wire.View) string {
	text := fmt.Sprintf("### %s: %s\n\n%s%s\n\n", severityTitles[f.Severity], inline(f.Summary), code(f.Rule), at(place(f.Range)))
	if cycle != nil {
		text += rule.CycleDetail(cycle) + "\n\n" + markdownLoop(cycle)
	} else {
		text += inline(f.Detail) + "\n\n"
	}
	text += markdownConfirmation(f)
	if sketch == nil {
		return text
	}
	text += embeddedMermaid(Mermaid(sketch))
	if len(sketch.Links) == 0 {
		text += "_Nothing orders these steps._\n\n"
	}
	return text
}

func markdownFixes(fixes []wire.Fix, withStages bool) string {
	var text strings.Builder
	label := "Fix"
	for _, fix := range fixes {
		fmt.Fprintf(&text, "**%s** (%s): %s\n\n", label, standing(fix), inline(fix.Title))
		if label = "Or"; fix.Note != "" {
			text.WriteString(inline(fix.Note) + "\n\n")
		}
		for n, stage := range fix.Stages {
			if len(fix.Stages) > 1 {
				fmt.Fprintf(&text, "Stage %d: %s\n\n", n+1, inline(stage.Title))
			}
			if withStages && stage.Diff != "" {
				text.WriteString(fenced("diff", stage.Diff))
			}
			if withStages && len(stage.Commands) > 0 {
				text.WriteString(fenced("sh", strings.Join(stage.Commands, "\n")))
			}
		}
	}
	return text.String()
}

func markdownEntry(e entry) string {
	const remarksShown = 3
	text := "- **" + e.kind.verb + "** " + code(e.label) + aside(strings.Join(e.marks, "; ")).text + "\n"
	for n, remark := range e.remarks {
		if n == remarksShown {
			return text + "  - … and " + count(len(e.remarks)-n, "more cause") + "\n"
		}
		text += "  - " + inline(remark.Text) + at(place(remark.Range)) + "\n"
	}
	return text
}

func (p *page) gate(limit int, gate gateReport) {
	p.addList(limit, "", len(gate.failures), func(i int) string { return "**" + inline(gate.failures[i]) + "**\n\n" }, "")
	if gate.comment != "" {
		p.add(limit, allowHint+"\n\n"+fenced("hcl", gate.comment))
	}
	for _, remark := range gate.remarks {
		p.add(limit, inline(remark)+"\n\n")
	}
}

func (p *page) plan(result *wire.Result) {
	entries := summarize(result.Changes)
	p.addList(p.room*5/6, "### Changes\n\n", len(entries), func(i int) string { return markdownEntry(entries[i]) }, "\n")
	if len(result.Steps) == 0 || isAlone(result) || result.Outcome == wire.OutcomeCycle {
		return
	}
	split := waves(result, false)
	p.addList(p.room*11/12, details(inline(orderTitle(result, result.Graph, "Apply"))), len(split), func(i int) string {
		var names []string
		for _, f := range foldSteps(split[i]) {
			name := code(opPrefix(f.items[0].Op) + f.label)
			if f.items[0].possible {
				name += " (" + possibleMark + ")"
			}
			names = append(names, name)
		}
		return fmt.Sprintf("%d. %s\n", split[i][0].Wave, diag.FirstFew(names, maxPathSteps))
	}, detailsEnd)
}
