package plantest

import (
	"fmt"
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// AssertAction checks the action of an instance, or of every instance of a resource or module.
// It ignores objects that were deposed before this plan.
func (p *Plan) AssertAction(address string, want wire.Action) {
	p.t.Helper()
	var matched bool
	var others []string
	for _, change := range p.Result.Changes {
		if covers(address, change.Address) && change.Deposed == "" {
			if matched = true; change.Action != want {
				others = append(others, describeChange(change))
			}
		}
	}
	if !matched {
		p.t.Errorf("want %s %s, but it is not in the plan", want, address)
	} else if len(others) > 0 {
		p.t.Errorf("want %s %s, but the plan has%s", want, address, lines(others))
	}
}

// AssertNoDestroys checks that nothing is deleted or replaced. An update that may replace fails
// too: settle it with provider facts in Options.Facts.
func (p *Plan) AssertNoDestroys() {
	p.t.Helper()
	var destroys []string
	for _, change := range p.Result.Changes {
		destroying := change.MayReplace || slices.Contains([]wire.Action{wire.Delete, wire.Replace, wire.ReplaceCreateFirst}, change.Action)
		if destroying && !change.NotApplied {
			destroys = append(destroys, describeChange(change))
		}
	}
	if len(destroys) > 0 {
		p.t.Errorf("want no destroys, but the plan has%s", lines(destroys))
	}
}

// AssertNoHazards checks that there is no finding of severity warning or error.
func (p *Plan) AssertNoHazards() {
	p.t.Helper()
	var hazards []string
	for _, finding := range p.Result.Findings {
		if finding.Severity.AtLeast(wire.Warning) {
			hazards = append(hazards, describeFinding(finding))
		}
	}
	if len(hazards) > 0 {
		p.t.Errorf("want no hazards, but the plan has%s", lines(hazards))
	}
}

// AssertHazard checks that there is a finding of a rule, such as "destroy-before-unlink".
func (p *Plan) AssertHazard(rule string) {
	p.t.Helper()
	var others []string
	for _, finding := range p.Result.Findings {
		if finding.Rule == rule {
			return
		}
		others = append(others, describeFinding(finding))
	}
	p.t.Errorf("want a %s finding, but it is not among the plan's %d%s", rule, len(others), lines(others))
}

func describeChange(change wire.Change) string {
	text := fmt.Sprintf("%s %s", change.Action, change.Address)
	if change.MayReplace {
		text += " (may replace)"
	}
	for _, cause := range change.Causes {
		text += "\n    " + place(cause.Range) + cause.Text
	}
	return text
}

func describeFinding(finding wire.Finding) string {
	text := fmt.Sprintf("%s%s: %s (%s)\n    %s", place(finding.Range), finding.Severity, finding.Summary, finding.Rule, finding.Detail)
	if len(finding.Fixes) > 0 {
		text += "\n    fix: " + finding.Fixes[0].Title
	}
	return text
}
