package applylog

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// settleErrors gives each error its symptom and its step, and marks the failed steps.
//
// Plain output has no line for a step that fails, and -json has none for a deposed object. Such a step has failed if an error
// is about it. The tools print their errors once every step has ended, so it has also failed if an error may be about it.
func (run *run) settleErrors() {
	for _, e := range run.Errors {
		e.words = words(e.Text())
		e.Symptom = symptomOf(e)
	}
	run.dropRepeatedErrors()
	open := slices.DeleteFunc(slices.Clone(run.Steps), func(s *Step) bool { return s.Status == wire.StepDone })
	open = open[:min(len(open), maxErrors)]
	// The surer signs come first, so that they take their steps out of the choice for the others.
	for _, find := range []func(*Error, []*Step) *Step{byAddress, byID, byBlock} {
		for _, e := range run.Errors {
			if e.Step == nil {
				e.Step = find(e, open)
			}
		}
	}
	run.Errors = slices.DeleteFunc(run.Errors, func(e *Error) bool {
		return e.Step == nil && e.Addr == nil && e.SourceLine == 0 && slices.Contains(run.block.doubtful, e)
	})
	run.assignRest(open)
	run.Interrupted = run.Interrupted || slices.ContainsFunc(run.Errors, func(e *Error) bool { return e.Symptom == wire.SymptomCanceled })

	// An error that is tied to nothing, and is in unknown words, may be another program's.
	mayBeAnyStep := run.block.omitsErrors || slices.ContainsFunc(run.Errors, func(e *Error) bool {
		if e.Step != nil || e.Addr != nil || e.Symptom == wire.SymptomCondition || e.Symptom == wire.SymptomCanceled || e.LosesState() {
			return false
		}
		return e.Block.Type != "" || e.SourceLine == 0 && (e.isOwn || isFromAPI(e.Symptom))
	})
	for _, e := range run.Errors {
		if e.Step == nil {
			continue
		}
		e.Step.Status = wire.StepFailed
		// A destroy takes no name, so there "already in use" is about the object itself.
		if e.Step.Op == wire.OpDestroy && e.Symptom == wire.SymptomExists && e.Says("in use ", "associated") {
			e.Symptom = wire.SymptomInUse
		}
	}
	for _, s := range run.Steps {
		if mayBeAnyStep && s.Status == wire.StepRunning && (!run.hasVersion || s.Op == wire.OpDestroy) {
			s.Status = wire.StepFailed
		}
	}
	if len(run.Errors) > 0 && !run.applying {
		first := run.Errors[0].Symptom
		run.PlanFailed = run.PlanFailed || run.planning && !run.planEnded || run.hasVersion && !run.planning ||
			first == wire.SymptomCycle || first == wire.SymptomUnknownKeys || first == wire.SymptomStateLock
		run.LacksStart = !run.PlanFailed && !run.planning && len(run.Steps) == 0
	}
	run.HasWholePlan = run.HasWholePlan && !run.PlanFailed
}

// dropRepeatedErrors keeps the first of equal errors. Terragrunt prints each again when it ends.
func (run *run) dropRepeatedErrors() {
	type sameness struct {
		summary    string
		address    addr.Instance
		sourceLine int
	}
	first := map[sameness]*Error{}
	run.Errors = slices.DeleteFunc(run.Errors, func(e *Error) bool {
		key := sameness{summary: e.Summary, sourceLine: e.SourceLine}
		if e.Addr != nil {
			key.address = *e.Addr
		} else if e.SourceLine == 0 {
			key.summary = e.Text()[:min(len(e.Text()), len(e.Summary)+maxComparedDetail)]
		}
		if first[key] == nil {
			first[key] = e
		}
		first[key].printed++
		return first[key] != e
	})
}

// maxComparedDetail is how much of the detail tells two errors apart. Without a box, other output may follow it.
const maxComparedDetail = 200

func byAddress(e *Error, open []*Step) *Step {
	if e.Addr == nil {
		return nil
	}
	return only(open, func(s *Step) bool { return s.Addr == *e.Addr && s.Key == "" })
}

// byID finds the step whose object's id comes first in the error. A later id is that of whatever is in its way.
func byID(e *Error, open []*Step) *Step {
	const minIDBytes = 4
	if e.Addr != nil || e.SourceLine != 0 {
		return nil
	}
	text := e.Text()
	var found *Step
	first := len(text)
	for _, s := range open {
		if len(s.ObjectID) < minIDBytes {
			continue
		}
		// Of two ids at one place, the shorter is the start of the other, as a network's is of its subnet's.
		if at := IndexWord(text, s.ObjectID); at >= 0 && (at < first || at == first && len(s.ObjectID) > len(found.ObjectID)) {
			found, first = s, at
		}
	}
	return found
}

func byBlock(e *Error, open []*Step) *Step {
	if e.Addr != nil || e.Symptom == wire.SymptomCondition {
		return nil
	}
	return only(open, func(s *Step) bool { return s.Addr.Block == e.Block })
}

// assignRest gives the errors that name no place to the steps that are left without one, where that leaves no choice:
// there is one such step, or one such error that is printed for each.
func (run *run) assignRest(open []*Step) {
	explained := map[*Step]bool{}
	var placeless []*Error
	for _, e := range run.Errors {
		isAboutRun := e.Symptom == wire.SymptomCanceled || e.Symptom == wire.SymptomStateLock || e.LosesState()
		if explained[e.Step] = true; e.Step == nil && e.Addr == nil && e.SourceLine == 0 && !isAboutRun {
			placeless = append(placeless, e)
		}
	}
	rest := slices.DeleteFunc(open, func(s *Step) bool { return explained[s] })
	switch {
	case len(rest) == 1:
		for _, e := range placeless {
			e.Step = rest[0]
		}
	case len(rest) > 1 && len(placeless) == 1 && placeless[0].printed >= len(rest):
		placeless[0].Step = rest[0]
		for _, s := range rest[1:] {
			again := *placeless[0]
			again.Step = s
			run.Errors = append(run.Errors, &again)
		}
	}
}

// only returns the one step that fits, or nil if none or several do.
func only(steps []*Step, fits func(*Step) bool) *Step {
	i := slices.IndexFunc(steps, fits)
	if i < 0 || slices.ContainsFunc(steps[i+1:], fits) {
		return nil
	}
	return steps[i]
}

// IndexWord returns the first place where a text has a word that is not part of a longer name, or -1.
func IndexWord(text, word string) int {
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		if end := at + len(word); (at == 0 || !isNameByte(text[at-1])) && (end == len(text) || !isNameByte(text[end])) {
			return at
		}
		from = at + 1
	}
	return -1
}
