package realtool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/tests/scenario"
)

// event is one line of the -json output of plan or apply.
type event struct {
	Type       string
	Diagnostic struct{ Severity, Summary string }
	// Hook is set in an event about a refresh or an apply, and Change in one about a planned change.
	Hook, Change struct {
		Action   string
		Resource struct{ Addr string }
	}
}

var verbs = map[string]string{"create": "create", "update": "update", "read": "read", "delete": "destroy"}

// step returns the id, without any deposed key, of the step that the event is about, or "".
func (e event) step() string {
	if verb, ok := verbs[e.Hook.Action]; ok {
		return verb + " " + e.Hook.Resource.Addr
	}
	return ""
}

func parseEvents(stdout []byte) []event {
	var events []event
	for line := range bytes.Lines(stdout) {
		var e event
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	return events
}

func errorSummaries(events []event) []string {
	var summaries []string
	for _, e := range events {
		if e.Diagnostic.Severity == "error" {
			summaries = append(summaries, e.Diagnostic.Summary)
		}
	}
	slices.Sort(summaries)
	return slices.Compact(summaries)
}

// checkSequence checks that the trace log was read correctly: apply must have run only the recorded steps,
// in a sequence that the recorded order allows.
func checkSequence(events []event, recording scenario.Recording) error {
	// Events carry no deposed key.
	plain := func(step string) string {
		step, _, _ = strings.Cut(step, " (deposed ")
		return step
	}
	lastStart, firstFinish := map[string]int{}, map[string]int{}
	for tick, e := range events {
		switch step := e.step(); {
		case step != "" && e.Type == "apply_start":
			if !slices.ContainsFunc(recording.Steps, func(known string) bool { return plain(known) == step }) {
				return fmt.Errorf("apply ran %q, which is not in its graph", step)
			}
			lastStart[step] = tick
		case step != "" && e.Type == "apply_complete" && firstFinish[step] == 0:
			firstFinish[step] = tick
		}
	}
	for _, pair := range recording.Order {
		if start, ran := lastStart[plain(pair.After)]; ran && firstFinish[plain(pair.Before)] > start {
			return fmt.Errorf("%q started before %q finished", pair.After, pair.Before)
		}
	}
	return nil
}

// FailedSteps returns the ids of the steps that failed, given the output of "apply -json".
func FailedSteps(stdout []byte) []string {
	var failed []string
	for _, e := range parseEvents(stdout) {
		if e.Type == "apply_errored" {
			failed = append(failed, e.step())
		}
	}
	return failed
}
