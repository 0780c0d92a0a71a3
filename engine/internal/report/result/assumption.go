package result

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/redact"
	"github.com/plangraph/plangraph/engine/internal/report/blame"
	"github.com/plangraph/plangraph/engine/wire"
)

func assumptions(a *analysis.Analysis, edits *blame.Edits) []wire.Assumption {
	out := []wire.Assumption{}
	add := func(assumption *change.Assumption) {
		out = append(out, wire.Assumption{
			Kind: assumption.Kind, Text: redact.URLs(assumption.Text), Remedy: redact.URLs(assumption.Remedy),
			Range: a.Inputs.Place(assumption.Range), Addresses: list(assumption.Addresses), Inputs: list(assumption.Inputs),
		})
	}
	for _, assumption := range slices.Concat(a.Inputs.Assumptions, switchedOff(edits), a.Plan.Assumptions) {
		add(assumption)
	}
	out = append(out, unsetVariables(a, out)...)
	if len(a.Apply.Unordered) > 0 {
		unordered := &change.Assumption{
			Kind: wire.AssumedProviderLoop,
			Text: "Ordering these destroys before another provider's steps would make a loop, so the real tool drops that order. " +
				"Where it could drop more than one edge, its choice varies from run to run.",
			Remedy: "Destroy them in an apply of their own to be sure of the order.",
		}
		for _, c := range a.Apply.Unordered {
			unordered.Addresses = append(unordered.Addresses, c.Addr.String())
		}
		add(unordered)
	}
	return out
}

// switchedOff says of each edited block that has no instances by default which variables would give it some.
func switchedOff(edits *blame.Edits) []*change.Assumption {
	var assumptions []*change.Assumption
	for _, block := range edits.SwitchedOff() {
		assumption := &change.Assumption{
			Kind: wire.AssumedDefaults, Addresses: []string{block.Address}, Range: block.Range,
			Text:   "An edit bears on " + block.Address + ", which is taken to have no instances.",
			Remedy: adviseOnDefaults(blame.Defaults{Variables: block.Variables}),
		}
		for _, name := range slices.Sorted(slices.Values(block.Variables)) {
			assumption.Inputs = append(assumption.Inputs, wire.Input{Kind: wire.InputVariable, Name: name})
		}
		assumptions = append(assumptions, assumption)
	}
	return assumptions
}
