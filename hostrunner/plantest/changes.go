package plantest

import (
	"fmt"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// AssertAction checks the action of an instance, or of every instance of a resource or module.
// It ignores objects that were deposed before this plan. An action that is only possible fails.
func (p *Plan) AssertAction(address string, want wire.Action) {
	p.t.Helper()
	var matched bool
	var others []string
	for _, change := range p.Result.Changes {
		if covers(address, change.Address) && change.Deposed == "" {
			if matched = true; change.Action != want || change.Possible {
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
// too: settle it with provider facts in Options.Facts. So do a possible destroy, and that of a module whose
// source is not at hand. See [Inputs.Strict] for what else is unseen.
func (p *Plan) AssertNoDestroys() {
	p.t.Helper()
	var destroys []string
	for _, change := range p.Result.Changes {
		if change.MayDestroy() {
			destroys = append(destroys, describeChange(change))
		}
	}
	for _, unseen := range p.Result.Unseen {
		if unseen.MayDestroy() {
			destroys = append(destroys, describeUnseen(unseen))
		}
	}
	if len(destroys) > 0 {
		p.t.Errorf("want no destroys, but the plan has%s", lines(destroys))
	}
	p.reportUnchecked("AssertNoDestroys")
}

// AssertNoHazards checks that there is no finding of severity warning or error. See [Inputs.Strict] for what is unseen.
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
	p.reportUnchecked("AssertNoHazards")
}

// AssertNoUnseen checks that the plan covers the whole change: nothing is unseen, and no value was given for a
// variable that does not exist.
func (p *Plan) AssertNoUnseen() {
	p.t.Helper()
	if gaps := p.unchecked(); len(gaps) > 0 {
		p.t.Errorf("want nothing unseen, but the plan has%s", lines(gaps))
	}
}

// reportUnchecked says what an assertion about the whole change could not check.
func (p *Plan) reportUnchecked(assertion string) {
	p.t.Helper()
	switch gaps := p.unchecked(); {
	case len(gaps) == 0:
	case p.strict:
		p.t.Errorf("%s could not check the whole change, which has%s", assertion, lines(gaps))
	default:
		p.t.Logf("WARNING: %s DID NOT CHECK THE WHOLE CHANGE. Set Inputs.Strict to fail on%s", assertion, lines(gaps))
	}
}

// unchecked describes what is unseen, and the misspelt variables, which leave the plan without a value that the test meant to give.
func (p *Plan) unchecked() []string {
	var gaps []string
	for _, unseen := range p.Result.Unseen {
		gaps = append(gaps, describeUnseen(unseen)+"\n    "+unseen.Remedy)
	}
	for _, diagnostic := range p.Result.Diagnostics {
		if diagnostic.ID == "undeclared-variable-value" {
			gaps = append(gaps, place(diagnostic.Range)+"an unused value: "+diagnostic.Detail)
		}
	}
	return gaps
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
	if change.Possible {
		text += " (possible)"
	}
	return text + describeCauses(change.Causes)
}

func describeUnseen(unseen wire.Unseen) string {
	return fmt.Sprintf("%s %s (unseen)%s", unseen.Action, unseen.Address, describeCauses(unseen.Causes))
}

func describeCauses(causes []wire.Cause) string {
	var text strings.Builder
	for _, cause := range causes {
		text.WriteString("\n    " + place(cause.Range) + cause.Text)
	}
	return text.String()
}

func describeFinding(finding wire.Finding) string {
	text := fmt.Sprintf("%s%s: %s (%s)\n    %s", place(finding.Range), finding.Severity, finding.Summary, finding.Rule, finding.Detail)
	if len(finding.Fixes) > 0 {
		text += "\n    fix: " + finding.Fixes[0].Title
	}
	return text
}
