package postmortem

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/rule"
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

// explainFailures says of each failure whether the order caused it.
func (r *run) explainFailures(n *names) {
	predictions := r.predictions()
	for _, f := range r.failures {
		switch {
		case f.err == nil:
			f.blame, f.text = wire.BlameUnknown, "The log has no error that can be tied to this step."
		case f.err.LosesState():
			f.blame, f.text = wire.BlameOther, unrelated+" The state could not be stored."
		case f.step >= 0 && (r.confirm(f, n, predictions[f.step]) || r.observe(f, n)) || r.confirmAtPlan(f, n):
			f.blame = wire.BlameOrder
		default:
			f.blame, f.text = r.otherCause(f, n, predictions[f.step])
		}
	}
	// What is guessed about the old objects is not enough for a finding by itself.
	r.findings = slices.DeleteFunc(r.findings, func(finding *hazard.Finding) bool {
		return r.restsOnGuess(finding) && !slices.ContainsFunc(r.failuresWithErrors(), func(f *failure) bool { return f.confirms(finding) })
	})
}

const unrelated = "This has nothing to do with order."

// causes says what each symptom means, of those that have nothing to do with order unless a finding says so.
var causes = map[wire.Symptom]string{
	wire.SymptomDenied:      "The API denied permission.",
	wire.SymptomCredentials: "The credentials are wrong or have expired.",
	wire.SymptomQuota:       "A quota or a capacity ran out.",
	wire.SymptomInvalid:     "A value was refused as invalid.",
	wire.SymptomUnavailable: "The API was failing, or limiting requests.",
	wire.SymptomProvisioner: "A provisioner's command failed.",
	wire.SymptomCondition:   "A condition in the configuration does not hold.",
	wire.SymptomProviderBug: "The provider crashed, or broke its own plan.",
	wire.SymptomStateLock:   "The state is locked.",
	wire.SymptomCanceled:    "The apply was interrupted.",
}

// otherCause words a failure that neither a finding nor its error puts down to the order.
func (r *run) otherCause(f *failure, n *names, predicted []prediction) (wire.Blame, string) {
	symptom := f.symptom()
	if f.step >= 0 && symptom != wire.SymptomExists && symptom != wire.SymptomProvisioner {
		for _, m := range r.othersNamed(f, n) {
			if blame, text := r.blameNamed(f, n, m.address); text != "" {
				return blame, text
			}
		}
	}
	if grant := r.recentGrant(f); grant >= 0 {
		return wire.BlameUnknown, causes[symptom] + " This apply also changes access, with " + r.step(grant).ID() +
			". The log does not show whether that was in effect in time."
	}
	if text := r.doubtOfCause(f); text != "" {
		return wire.BlameUnknown, text
	}
	mayLackPrerequisite := symptom == wire.SymptomInvalid && slices.ContainsFunc(predicted, func(p prediction) bool {
		return p.expected && rule.ByID(p.finding.Rule).IsAboutPrerequisite() && !r.ranInRightOrder(f, p)
	})
	switch {
	case mayLackPrerequisite:
		return wire.BlameUnknown, causes[symptom] + " The step also started before a prerequisite was done, but the error does not speak of that."
	case causes[symptom] != "":
		return wire.BlameOther, unrelated + " " + causes[symptom]
	case len(predicted) > 0 && predicted[0].expected:
		return wire.BlameUnknown, "A finding (" + predicted[0].finding.Rule + ") expects this step to fail, but the log does not bear that cause out."
	case f.step >= 0 && applylog.IsRefusal(symptom) && !r.anotherOrderCouldHelp(f):
		return wire.BlameOther, unrelated + " No other step of this apply could have come first and helped, so the cause is outside it."
	case applylog.IsRefusal(symptom):
		return wire.BlameUnknown, "Nothing shows that the order is to blame: the error names no other object that this apply changes too late."
	default:
		return wire.BlameUnknown, "Nothing in the log ties this error to the order."
	}
}

// aboutCondition are the phrases with which an API refuses a step because of what some object is doing, or still has.
var aboutCondition = []string{
	"incorrect state", "invalid state", "state fault", "state exception", "current state", "available state", "active state", "instance state",
	"cluster state", "being terminated", "being deleted", "being created", "being modified", "being updated", "scheduled for deletion",
	"not found", "does not exist", "may not exist", "not yet", "try again",
}

// doubtOfCause says why an error may come from the order, or may pass, although its symptom is of another kind. It is "" if it cannot.
func (r *run) doubtOfCause(f *failure) string {
	switch symptom := f.symptom(); {
	case symptom == wire.SymptomQuota && f.step >= 0 && r.Inputs.Budget.SpendOutside(int64(len(r.fates))) == nil:
		for i := range r.fates {
			if other := r.step(i); other.Op == wire.OpDestroy && i != f.step && other.Addr.Type == r.step(f.step).Addr.Type && !r.doneBefore(other, f.step) {
				return causes[symptom] + " It may be enough once " + other.ID() + " is done, which it was not when this step started."
			}
		}
	case !hasManyCauses(symptom) || deniesCaller(f.err):
	case symptom == wire.SymptomInvalid && f.step >= 0 && r.step(f.step).Op == wire.OpDestroy:
		return "The API refused the destroy. Nothing in the log shows whether another step had to come first."
	case f.err.Says(aboutCondition...) || f.err.Says(notSetUp...) && (f.step < 0 || r.anotherOrderCouldHelp(f)):
		return "The API refused the step because something was not ready. Nothing in the log shows whether this apply changes that."
	}
	return ""
}

// blameNamed says what follows from an error's naming an object that is not shown in the wrong order. text is "" if nothing does.
func (r *run) blameNamed(f *failure, n *names, named addr.Instance) (_ wire.Blame, text string) {
	create := order.Step{Op: wire.OpCreate, Addr: named}
	switch c := r.Plan.Current(named); {
	case f.symptom() == wire.SymptomInUse && c != nil && c.Action == wire.NoOp && !r.guessed:
		f.lesson = r.lessonOf(f, n, c, r.Plan.Current(r.step(f.step).Addr))
		return wire.BlameOther, "No order would help: the error names " + named.String() + ", which this apply does not change."
	case f.symptom() == wire.SymptomInUse || !r.graph.Has(create):
		return "", ""
	case !r.doneBefore(create, f.step):
		return wire.BlameUnknown, fix.Sentences(causes[f.symptom()], "The error names "+named.String()+
			", which this apply creates. The log does not show whether that came too late.")
	case f.symptom() == wire.SymptomNotFound:
		return wire.BlameOther, "The order was right: " + named.String() + ", which the error names, was created before this step started. " +
			"The API may not have known of it yet."
	default:
		return "", ""
	}
}

// anotherOrderCouldHelp reports whether some step that could lift a refusal was not done when the failed one started.
func (r *run) anotherOrderCouldHelp(f *failure) bool {
	// Without the old objects, the plan lacks the updates and destroys that the failure kept from starting.
	lacksSteps := r.alone || r.foreign || r.guessed && f.symptom() == wire.SymptomInUse
	if r.log.LacksStart || lacksSteps && !r.log.HasWholePlan || r.Inputs.Budget.SpendOutside(int64(len(r.fates))) != nil {
		return true
	}
	failed := r.step(f.step)
	if c := r.Plan.Current(failed.Addr); c != nil && c.CreateFirst && !r.log.HasWholePlan {
		return true // It may be a replacement whose other half the log does not list.
	}
	for i := range r.fates {
		other := r.step(i)
		helps := true
		switch f.symptom() {
		case wire.SymptomExists:
			helps = other.Addr.Type == failed.Addr.Type && (other.Op != wire.OpCreate || r.alone)
		case wire.SymptomInUse:
			helps = other.Op == wire.OpUpdate || other.Op == wire.OpDestroy
		case wire.SymptomNotFound:
			helps = failed.Op == wire.OpDestroy || other.Op != wire.OpCreate || !r.graph.Precedes(failed, other)
		default:
		}
		if helps && i != f.step && (failed.Op == wire.OpDestroy && f.symptom() == wire.SymptomNotFound || !r.doneBefore(other, f.step)) {
			return true
		}
	}
	return false
}

// doneBefore reports whether the log shows that a step was done before the one at an index started.
func (r *run) doneBefore(step order.Step, later int) bool {
	f, _ := r.fateOf(step)
	if own := r.fates[later].logged; f.logged != nil && own != nil {
		return f.logged.DoneBefore(own)
	}
	return f.status == wire.StepDone && f.logged == nil || f.implied && r.graph.Precedes(step, r.step(later))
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
