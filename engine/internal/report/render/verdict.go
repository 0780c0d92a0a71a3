package render

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/report/gate"
	"github.com/plangraph/plangraph/engine/wire"
)

// verdict says whether the plan works, what was found, and what was not checked.
func verdict(result *wire.Result) string {
	text := withLogVerdict(result, verdictOnPlan(result))
	if modules := uncheckedModules(result); len(modules) > 0 && len(result.Steps) > 0 {
		text += " Not at hand, and so not checked inside: " + few(modules) + "."
	}
	return text
}

// uncheckedModules lists the modules that are not at hand, but whose calls do not change.
func uncheckedModules(result *wire.Result) []string {
	var modules []string
	unseen := unseenBlocks(result)
	for _, join := range result.Joins {
		if join.Opaque != "" && !unseen[withoutKeys(join.Opaque)] {
			modules = append(modules, join.Opaque)
		}
	}
	return modules
}

// verdictOnPlan says whether the plan works, and counts its findings.
func verdictOnPlan(result *wire.Result) string {
	var parts []string
	for _, severity := range []wire.Severity{wire.Error, wire.Warning, wire.Info} {
		n := 0
		for _, finding := range result.Findings {
			if finding.Severity == severity {
				n++
			}
		}
		if n > 0 {
			parts = append(parts, count(n, strings.Replace(string(severity), "info", "note", 1)))
		}
	}
	found := count(len(result.Findings), "finding") + ": " + strings.Join(parts, ", ") + "."
	failure := "The plan fails"
	if result.Outcome == wire.OutcomeCycle {
		failure = "The plan fails with a cycle"
	}
	switch {
	case result.Outcome != wire.OutcomeOK && len(parts) == 0:
		return failure + ", so not all of it was checked."
	case result.Outcome != wire.OutcomeOK:
		return failure + ". " + found
	case len(result.Unseen) > 0 && len(parts) > 0:
		return found + " What is unseen was not checked."
	case len(result.Unseen) > 0 && len(result.Steps) > 0:
		return "Checked only in part: what could be seen has no finding, and what is unseen was not checked."
	case len(result.Unseen) > 0:
		return "Not checked: all that changes is unseen."
	case len(parts) == 0:
		return "No ordering hazards found."
	default:
		return found
	}
}

// dataAtRisk names the objects with data that the apply destroys or may destroy. It is "" if there are none.
func dataAtRisk(result *wire.Result) string {
	var certain, uncertain []string
	for c := range firstActions(result.Changes) {
		switch name := c.Address + addr.DeposedSuffix(c.Deposed); {
		case !c.HoldsData:
		case c.Possible || c.MayReplace:
			uncertain = append(uncertain, name)
		default:
			certain = append(certain, name)
		}
	}
	switch {
	case len(certain) > 0:
		return "Data is at risk in " + few(slices.Concat(certain, uncertain)) + "."
	case len(uncertain) > 0:
		return "Data may be at risk in " + few(uncertain) + "."
	default:
		return ""
	}
}

// gateReport is what a report says about the gate. All of it is empty if the request asked for none.
type gateReport struct {
	// failures are the lines that say why it fails, and comment would allow the first destroy that fails it.
	failures []string
	comment  string
	remarks  []string
}

const allowHint = "If a destroy is intended, allow it with a comment in the root module:"

func allowComment(name string) string { return "# " + gate.AllowDirective + " " + name + " REASON" }

func reportGate(result *wire.Result) gateReport {
	var report gateReport
	g := result.Gate
	if g == nil {
		return report
	}
	for _, reason := range g.Reasons {
		report.failures = append(report.failures, "Failed "+reason)
	}
	if len(g.Destroys) > 0 {
		report.comment = allowComment(g.Destroys[0])
	}
	if len(g.UnusedPatterns) > 0 {
		report.remarks = append(report.remarks, "No resource here matches --fail-on-destroy "+diag.FirstFew(g.UnusedPatterns, maxAddresses)+".")
	}
	if g.Status == wire.GatePassed && len(result.Unseen) > 0 {
		report.remarks = append(report.remarks, "--fail-on-destroy cannot tell what an unseen change replaces. Add --fail-on-unseen to fail on one.")
	}
	return report
}
