package imported

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// carriesConfig reports whether the configuration came with the imported plan, so that the two must match.
func carriesConfig(plan *change.Draft) bool {
	return plan.ImportedPlan.Files != nil || plan.IsOutline()
}

// downgradeErrors keeps our evaluation from failing a plan that the real tool accepted. An error then means either that
// the configuration is not the plan's, which is worth a warning, or that plangraph is at fault, which is dropped.
// Errors stay if they are about a limit, or may explain why the imported plan failed.
func downgradeErrors(plan *change.Draft) {
	plan.Diagnostics = slices.DeleteFunc(plan.Diagnostics, func(d *hcl.Diagnostic) bool {
		if limit.Reported(d) || plan.ImportedPlan.Errored && !plan.IsOutline() {
			return false
		}
		d.Severity = hcl.DiagWarning
		return carriesConfig(plan)
	})
}

// warnOfMismatch warns if the configuration and the imported plan have different instances.
func (a *adopter) warnOfMismatch() {
	plan := a.plan
	if carriesConfig(plan) || plan.ImportedPlan.Errored || plan.Halted() {
		return
	}
	const summary = "The plan does not match the configuration"
	// Plan JSON does not record -destroy, so a plan that only deletes may be a destroy.
	onlyDeletes := !slices.ContainsFunc(plan.Changes, func(c *change.Change) bool { return c.Action != wire.Delete })
	if a.unconfigured != nil {
		plan.Report(diag.Warningf("plan-mismatch", hcl.Range{}, summary,
			"The plan has %s, which the configuration does not make. The order may be wrong.", a.unconfigured.Addr))
	} else if a.unplanned != nil && !plan.Destroy && !plan.IsPartial() && !onlyDeletes {
		plan.Report(diag.Warningf("plan-mismatch", a.unplanned.Node.Range, summary,
			"The plan lacks %s. If it was made with -target, give the same targets here.", a.unplanned.Addr))
	}
}
