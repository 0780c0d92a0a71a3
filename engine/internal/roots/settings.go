package roots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/settings"
	"github.com/plangraph/plangraph/engine/internal/report/gate"
	"github.com/plangraph/plangraph/engine/wire"
)

// The settings are part of the change that they judge. So that a change cannot excuse itself, the stricter side counts:
// for the gate here, and for what is planned in find.go.

// readSettings is the stage that reads the settings of both sides, and decides the gate.
func (r *Run) readSettings() []wire.Need {
	for _, s := range r.sides() {
		var diags hcl.Diagnostics
		s.settings, diags = settings.Read(s.at("."), r.newBudget())
		own := &s.settings.Gate
		own.FailOnDestroy = slices.DeleteFunc(own.FailOnDestroy, func(pattern string) bool {
			_, err := gate.ParsePattern(pattern)
			if err != nil {
				diags = append(diags, diag.Errorf("settings-invalid", own.Range, "Invalid settings", "The pattern %.100q cannot be used: %v.", pattern, err))
			}
			return err != nil
		})
		if s == r.now { // A change must be able to mend the previous settings.
			r.report(diags...)
		}
	}
	r.gate = r.now.settings.Gate
	if r.before != nil {
		r.keepPreviousGate(r.before.settings.Gate)
	}
	for _, pattern := range r.req.Options.FailOnDestroy {
		if !slices.Contains(r.gate.FailOnDestroy, pattern) {
			r.gate.FailOnDestroy = append(r.gate.FailOnDestroy, pattern)
		}
	}
	r.gate.FailOnUnseen = r.gate.FailOnUnseen || r.req.Options.FailOnUnseen
	return nil
}

// keepPreviousGate puts back what the change takes out of the gate, and warns of it.
func (r *Run) keepPreviousGate(previous settings.Gate) {
	var kept []string
	for _, pattern := range previous.FailOnDestroy {
		if !slices.Contains(r.gate.FailOnDestroy, pattern) {
			r.gate.FailOnDestroy, kept = append(r.gate.FailOnDestroy, pattern), append(kept, "fail_on_destroy "+pattern)
		}
	}
	if previous.FailOnUnseen && !r.gate.FailOnUnseen {
		r.gate.FailOnUnseen, kept = true, append(kept, "fail_on_unseen")
	}
	laxity := func(level string) int { return slices.Index(settings.FailOnLevels, cmp.Or(level, string(wire.Error))) }
	if laxity(previous.FailOn) < laxity(r.gate.FailOn) {
		r.gate.FailOn = cmp.Or(previous.FailOn, string(wire.Error))
		kept = append(kept, "fail_on "+r.gate.FailOn)
	}
	if len(kept) > 0 {
		r.warnOfSettings(r.gate.Range, "This change weakens the gate", "For this change, the previous settings still hold: "+strings.Join(kept, ", ")+".")
	}
}

// warnOfSettings reports an edit of the settings that would make the check see less.
func (r *Run) warnOfSettings(rng hcl.Range, summary, detail string) {
	if _, exists := r.now.at(".").Text(wire.SettingsFile); exists && rng.Filename == "" {
		rng = diag.StartOf(wire.SettingsFile)
	}
	r.report(diag.Warningf("settings-weakened", rng, summary, "%s", detail))
}
