// Package postmortem holds a plan beside the log of its apply. It says what became of each step, why a step failed, what a
// second apply would do, and where the time went. From the logs of earlier applies it estimates the time of a plan.
//
// It claims only what the log supports. The words that it writes name objects and steps, and quote no more of a log than
// the masked summary of an error.
package postmortem

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// Review is a plan with what its logs say about it.
type Review struct {
	// Analysis is the request's plan, made again if the log gives other actions or teaches a fact. Findings are its findings.
	Analysis *analysis.Analysis
	Findings []*hazard.Finding

	logs *Logs
	// chosen is the index of the apply that is read. run and stop are nil if the request has no log that can be read.
	chosen int
	run    *run
	stop   *stop
	// estimates is set in place of a run's times, when there are logs of earlier applies and this one has not started.
	estimates *estimates
}

// Of reviews the plan of the root module in a folder. packs are those that it was made with.
func Of(a *analysis.Analysis, root string, logs *Logs, packs *provider.Packs) *Review {
	v, diags := &Review{logs: logs}, slices.Clone(logs.diagnostics)
	switch number := a.Inputs.Options.LogApply; {
	case logs.log == nil:
	case number > len(logs.log.Applies):
		diags = append(diags, diag.Errorf("log-invalid", hcl.Range{}, "No such apply in the log",
			"Apply number %d is asked for, but the log has only %d.", number, len(logs.log.Applies)))
	default:
		if v.chosen = number - 1; number == 0 {
			v.chosen = logs.choose(a, root)
			diags = append(diags, logs.doubtsOfChoice(a, root, v.chosen)...)
		}
		v.run = review(a, logs.log.Applies[:v.chosen+1], packs)
		v.stop = v.run.whereItStopped()
		a, v.Findings, diags = v.run.Analysis, v.run.findings, append(diags, v.run.diagnostics()...)
	}
	if v.run == nil {
		v.Findings = rule.Find(a)
	}
	if len(logs.earlier) > 0 && (v.run == nil || v.run.log.Status == wire.ApplyPlanned) {
		v.estimates = newEstimates(logs.earlier)
	}
	v.Analysis = withDiagnostics(a, diags, v.run != nil || diags.HasErrors())
	return v
}

// review reads the last of some applies against a plan. If an error teaches a fact, it plans again with that fact,
// so that the rules find the mistake and its fixes can be verified.
func review(a *analysis.Analysis, applies []*applylog.Apply, packs *provider.Packs) *run {
	aligned := align(a, applies[len(applies)-1])
	first := newRun(aligned, applies)
	lessons := first.lessons()
	if len(lessons) == 0 {
		return first
	}
	var facts []wire.Document
	for _, l := range lessons {
		facts = append(facts, wire.Document(l.facts))
	}
	aligned.Analysis = aligned.WithFacts(facts, packs)
	if aligned.Outcome != first.Outcome {
		return first
	}
	if second := newRun(aligned, applies); second.credit(lessons) {
		return second
	}
	return first
}

// withDiagnostics returns a copy of an analysis that has further diagnostics. With a log it is no error to lack a configuration.
func withDiagnostics(a *analysis.Analysis, diags hcl.Diagnostics, hasLog bool) *analysis.Analysis {
	copied := *a
	copied.Diagnostics = slices.Concat(a.Diagnostics, diags)
	if hasLog && lacksConfiguration(a) {
		copied.Diagnostics = slices.DeleteFunc(copied.Diagnostics, isNoConfiguration)
		if !slices.Concat(copied.Diagnostics, a.Inputs.Diagnostics, a.Inputs.BeforeDiagnostics).HasErrors() {
			copied.Outcome = wire.OutcomeOK
		}
	}
	if diags.HasErrors() {
		copied.Outcome = wire.OutcomeError
	}
	return &copied
}

func isNoConfiguration(d *hcl.Diagnostic) bool { return diag.Of(d).ID == "no-configuration" }

func lacksConfiguration(a *analysis.Analysis) bool {
	return slices.ContainsFunc(a.Diagnostics, isNoConfiguration)
}

// Timed returns an order of the apply, the real or the safe one, with the steps that only the log has, and with each step's time.
func (v *Review) Timed(g *order.Graph) *order.Graph {
	switch {
	case v.run == nil && v.estimates == nil:
		return g
	case v.run == nil:
		return weighted(g, nil, v.estimates.duration)
	case v.estimates != nil:
		return weighted(g, v.run.unplanned, v.estimates.duration)
	case g == v.run.Apply.Graph:
		return v.run.graph
	default:
		return weighted(g, v.run.unplanned, v.run.duration)
	}
}

// Annotate writes the review into the result that was built from it. g is the result's order, as Timed returned it.
func (v *Review) Annotate(out *wire.Result, g *order.Graph) {
	if len(out.Steps) != len(g.Steps()) {
		return // The result is over a limit, and holds only that error.
	}
	if r := v.run; r != nil {
		out.Log = &wire.ApplyLog{
			Status: r.log.Status, Apply: v.chosen + 1, Alone: r.alone, Failures: r.wireFailures(), HalfDone: r.halfDone(),
			SecondApply: v.stop.second, Contradictions: r.contradictions,
		}
		for _, apply := range v.logs.log.Applies {
			out.Log.Applies = append(out.Log.Applies, wire.LoggedApply{Line: apply.Line, Unit: apply.Unit, Status: apply.Status, Steps: len(apply.Steps)})
		}
		var timings []*wire.Timing
		out.Log.Time, timings = r.time()
		r.annotateSteps(out, g, timings)
		r.annotateFindings(out)
	}
	if v.estimates != nil {
		out.Estimate = v.estimates.annotate(out, g, v.Analysis, v.run == nil || len(v.run.unplanned) == 0)
	}
}
