package postmortem

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/wire"
)

// failure is one error of a run, or a failed step with no error.
type failure struct {
	// err is nil if the log lacks the step's error. step is the index of the failed step, or -1.
	err  *applylog.Error
	step int

	blame wire.Blame
	text  string
	// When the order is to blame, either a finding predicts the failure, or else its error shows a hazard that no rule found.
	finding  *hazard.Finding
	observed *wire.Finding
	// alike are further findings that predict it, such as one about the same two objects by another rule.
	alike []*hazard.Finding
	// others are the further steps that the mistake involves, and lesson is a fact that would settle it, or nil.
	others []order.Step
	lesson *lesson
}

func (f *failure) symptom() wire.Symptom {
	if f.err == nil {
		return wire.SymptomOther
	}
	return f.err.Symptom
}

func (f *failure) confirms(finding *hazard.Finding) bool {
	return f.finding == finding || slices.Contains(f.alike, finding)
}

func (f *failure) findingID() string {
	switch {
	case f.finding != nil:
		return f.finding.ID
	case f.observed != nil:
		return f.observed.ID
	default:
		return ""
	}
}

// locateFailures lists the failures, and marks as failed the steps that only an error shows.
func (r *run) locateFailures(n *names) {
	indexes := map[*applylog.Step]int{}
	for i, f := range r.fates {
		if f.logged != nil && f.status != wire.StepDone {
			indexes[f.logged] = i
		}
	}
	explained := map[int]bool{}
	for _, e := range r.log.Errors {
		f := &failure{err: e, step: -1}
		if e.Step != nil {
			f.step = indexes[e.Step]
		}
		explained[f.step], r.failures = true, append(r.failures, f)
	}
	for _, f := range r.failures {
		if f.step < 0 && !r.log.PlanFailed && !f.err.LosesState() {
			if f.step = r.stepOf(f.err, n, explained); f.step >= 0 {
				explained[f.step], r.fates[f.step].status = true, wire.StepFailed
			}
		}
	}
	for i, f := range r.fates {
		if f.status == wire.StepFailed && !explained[i] {
			r.failures = append(r.failures, &failure{step: i})
		}
	}
}

// failuresWithErrors returns the failures that have an error. They come first, and are few however many steps fail.
func (r *run) failuresWithErrors() []*failure { return r.failures[:len(r.log.Errors)] }

// stepOf finds in the plan the step of an error that the log alone ties to none. It returns -1 if that is not clear.
func (r *run) stepOf(e *applylog.Error, n *names, explained map[int]bool) int {
	fitting := func(fits func(order.Step, fate) bool) []int {
		var steps []int
		if r.Inputs.Budget.SpendOutside(int64(len(r.fates)/stepsPerFuel)) != nil {
			return nil
		}
		for i, f := range r.fates {
			if f.status != wire.StepDone && fits(r.graph.Nodes[i].Step, f) {
				steps = append(steps, i)
			}
		}
		return steps
	}
	var steps []int
	switch {
	case e.Addr != nil:
		steps = fitting(func(s order.Step, _ fate) bool { return s.Addr == *e.Addr && s.Deposed == "" })
		if len(steps) > 1 { // The tools give a provider's error an address only in a create or an update.
			steps = slices.DeleteFunc(steps, func(i int) bool { return (r.step(i).Op == wire.OpDestroy) != (e.Symptom == wire.SymptomInUse) })
		}
	case e.Block.Type != "":
		steps = fitting(func(s order.Step, f fate) bool { return s.Addr.Block == e.Block && !s.Removes() && f.logged == nil })
	case e.SourceLine == 0:
		steps = fitting(func(s order.Step, f fate) bool {
			return s.Op == wire.OpDestroy && (f.status == wire.StepFailed || f.logged == nil && r.log.LacksStart)
		})
		steps = r.likeliestDestroy(e, n, slices.DeleteFunc(steps, func(i int) bool { return explained[i] }))
	}
	if len(steps) != 1 {
		return -1
	}
	return steps[0]
}

// stepsPerFuel is how many steps can be looked over for one unit of fuel.
const stepsPerFuel = 8

// likeliestDestroy narrows down the destroys that an error with no address may be about.
func (r *run) likeliestDestroy(e *applylog.Error, n *names, steps []int) []int {
	mentions := n.in(e)
	isNamed := func(s order.Step) bool {
		return slices.ContainsFunc(mentions, func(m mention) bool { return m.address == s.Addr })
	}
	// An "in use" may name only what is in the way. The step is then the one that a finding expects to fail because of that.
	var predicted []int
	for _, f := range r.findings {
		for _, step := range f.FailsAt {
			i, found := r.graph.Index(step)
			if found && e.Symptom == wire.SymptomInUse && slices.Contains(steps, i) && !slices.Contains(predicted, i) && slices.ContainsFunc(f.Steps, isNamed) {
				predicted = append(predicted, i)
			}
		}
	}
	if len(predicted) == 1 {
		return predicted
	}
	for _, m := range mentions {
		if i, found := r.graph.Index(order.Step{Op: wire.OpDestroy, Addr: m.address}); found && slices.Contains(steps, i) {
			return []int{i}
		}
	}
	if e.Symptom != wire.SymptomInUse {
		return nil
	}
	return steps
}

func (r *run) wireFailures() []wire.Failure {
	out := make([]wire.Failure, len(r.failures))
	var secrets masker
	if len(r.log.Errors) > 0 {
		secrets = newMasker(r.Plan)
	}
	for i, f := range r.failures {
		out[i] = wire.Failure{Symptom: f.symptom(), Blame: f.blame, Text: f.text, Finding: f.findingID()}
		if f.err != nil {
			out[i].Summary, out[i].Line = secrets.mask(f.err.Summary), f.err.Line
		}
		switch {
		case f.step >= 0:
			out[i].Step, out[i].Address, out[i].Range = r.step(f.step).ID(), r.step(f.step).Addr.String(), r.placeOf(r.step(f.step).Addr)
		case f.err.Addr != nil:
			out[i].Address, out[i].Range = f.err.Addr.String(), r.placeOf(*f.err.Addr)
		default:
			if address, found := r.onlyInstanceOf(f.err.Block); found {
				out[i].Address, out[i].Range = address.String(), r.placeOf(address)
			}
		}
	}
	return out
}

// onlyInstanceOf returns the instance of a block, if the log has exactly one. A failed postcondition names only its block.
func (r *run) onlyInstanceOf(block addr.Block) (addr.Instance, bool) {
	isOfBlock := func(o *applylog.Object) bool { return o.Addr.Block == block }
	i := slices.IndexFunc(r.log.Objects, isOfBlock)
	if i < 0 || slices.ContainsFunc(r.log.Objects[i+1:], isOfBlock) {
		return addr.Instance{}, false
	}
	return r.log.Objects[i].Addr, true
}

// placeOf returns the header of an instance's block, in the previous configuration if it is gone. It is nil if there is none.
func (r *run) placeOf(address addr.Instance) *wire.Range {
	c := r.Plan.Current(address)
	switch {
	case c == nil:
		return nil
	case c.Node.Resource == nil && c.Prior != nil && c.Prior.Node != nil:
		return r.Inputs.PlaceBefore(c.Prior.Node.Range)
	default:
		return r.Inputs.Place(c.Node.Range)
	}
}
