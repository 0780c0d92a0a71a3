package result

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/report/blame"
	"github.com/plangraph/plangraph/engine/wire"
)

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
