package roots

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/report/blame"
	"github.com/plangraph/plangraph/engine/wire"
)

// A root that is found with no set-up may get its variables, or its workspace, from somewhere that we cannot see.
// An error that only their defaults cause is then no fault of the root's.

// withholdFailingDefaults marks the defaults behind a plan's errors as not known offline, and reports whether it marked any.
// It marks variables only if some required variable has no value either, which shows that the real run sets more than we do.
func (p *planning) withholdFailingDefaults(a *analysis.Analysis) bool {
	lacksInputs, marked := len(a.Plan.UnsetVariables()) > 0, false
	mark := func(plan *change.Plan, diags hcl.Diagnostics, place func(hcl.Range) *wire.Range) {
		for _, d := range diags {
			defaults := blame.DefaultsBehind(plan, d)
			if !lacksInputs {
				defaults.Variables = nil
			}
			var names []string
			for _, name := range defaults.Variables {
				if !slices.Contains(p.withheld.Variables, name) {
					p.withheld.Variables, names = append(p.withheld.Variables, name), append(names, "var."+name)
				}
			}
			if defaults.Workspace && !p.withheld.Workspace {
				p.withheld.Workspace, names = true, append(names, "terraform.workspace")
			}
			if len(names) > 0 {
				marked, p.warnings = true, append(p.warnings, wire.Diagnostic{
					ID: "defaults-fail", Severity: wire.Warning, Summary: "The plan would fail with the default of " + listSome(names),
					Range: place(*d.Subject), Detail: strings.TrimSuffix(d.Summary, ".") + ". The real run is taken to set another value, which is not known offline. " +
						"To check it, give this root's environments in " + wire.SettingsFile + ": plangraph init drafts them.",
				})
			}
		}
	}
	mark(a.Plan, errorsNow(a), a.Inputs.Place)
	if previous := a.Inputs.Prior.Previous; previous != nil {
		mark(previous, a.Inputs.BeforeDiagnostics, a.Inputs.PlaceBefore)
	}
	return marked
}

// analyzeWithoutFailingDefaults is analyzeWithOutputs, again as long as that finds defaults to withhold.
func (p *planning) analyzeWithoutFailingDefaults() *analysis.Analysis {
	const maxRounds = 4
	a := p.analyzeWithOutputs()
	for round := 0; round < maxRounds && a != nil; round++ {
		previous := *p
		if !p.withholdFailingDefaults(a) {
			break
		}
		next := p.analyzeWithOutputs()
		if next != nil && len(beyond(allErrors(a), allErrors(next))) == 0 {
			*p = previous // The defaults were not to blame.
			break
		}
		a = next
	}
	return a
}

// conclude returns the result of the root's plan.
func (p *planning) conclude(a *analysis.Analysis) *wire.Result {
	result := p.options.Conclude(a)
	result.Diagnostics = append(append(result.Diagnostics, p.warnings...), p.warnOfPossibleReaders(p.task.root)...)
	return result
}
