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
