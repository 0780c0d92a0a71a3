package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// Mismatch is the first aspect in which a result differs from a recording.
type Mismatch struct {
	// Aspect is outcome, changes, steps or order.
	Aspect string
	// Missing is in the recording alone, and Extra in the result alone.
	Missing, Extra []string
}

func (m *Mismatch) Error() string {
	const shown = 8
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %d missing, %d extra", m.Aspect, len(m.Missing), len(m.Extra))
	for _, item := range m.Missing[:min(shown, len(m.Missing))] {
		text.WriteString("\n  missing: " + item)
	}
	for _, item := range m.Extra[:min(shown, len(m.Extra))] {
		text.WriteString("\n  extra:   " + item)
	}
	return text.String()
}

// Check tests the result's invariants, and returns a *Mismatch if it differs from the recording.
// Order is compared by reachability, so any edges and joins with the same paths pass.
func (c Case) Check(result *wire.Result) error {
	if err := CheckInvariants(result); err != nil {
		return err
	}
	if result.Outcome != c.Want.Outcome {
		want := strings.TrimSpace(string(c.Want.Outcome) + " " + c.Want.Error)
		return &Mismatch{"outcome", []string{want}, describeOutcome(result)}
	}
	if result.Outcome != wire.OutcomeOK {
		return nil
	}

	var gotChanges, wantChanges, gotSteps []string
	for _, change := range result.Changes {
		gotChanges = append(gotChanges, fmt.Sprintf("%s %s", change.Action, Object(change.Address, change.Deposed)))
	}
	for object, action := range c.Want.Changes {
		wantChanges = append(wantChanges, fmt.Sprintf("%s %s", action, object))
	}
	if err := same("changes", gotChanges, wantChanges); err != nil {
		return err
	}
	for _, step := range result.Steps {
		gotSteps = append(gotSteps, step.ID)
	}
	if err := same("steps", gotSteps, c.Want.Steps); err != nil || c.Mode == FromPlanJSON {
		return err
	}
	return sameOrder(StepOrder(result.Graph), Closure(c.Want.Order, c.Want.Steps))
}

// Object returns an object's key in Recording.Changes.
func Object(address, deposed string) string {
	if deposed == "" {
		return address
	}
	return fmt.Sprintf("%s (deposed %s)", address, deposed)
}

func describeOutcome(result *wire.Result) []string {
	description := []string{string(result.Outcome)}
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == wire.Error {
			description = append(description, diagnostic.Summary+": "+diagnostic.Detail)
		}
	}
	return description
}

// same compares two lists as multisets.
func same(aspect string, got, want []string) error {
	surplus := map[string]int{}
	for _, item := range got {
		surplus[item]++
	}
	for _, item := range want {
		surplus[item]--
	}
	mismatch := &Mismatch{Aspect: aspect}
	for _, item := range slices.Sorted(maps.Keys(surplus)) {
		if surplus[item] < 0 {
			mismatch.Missing = append(mismatch.Missing, item)
		} else if surplus[item] > 0 {
			mismatch.Extra = append(mismatch.Extra, item)
		}
	}
	if mismatch.Missing == nil && mismatch.Extra == nil {
		return nil
	}
	return mismatch
}

// sameOrder compares two orders. It reports only pairs of adjacent steps, since every other difference follows from those.
func sameOrder(got, want Order) error {
	only := func(in, notIn Order) (pairs []string) {
		for _, pair := range in.Reduce() {
			if !notIn[pair.Before][pair.After] {
				pairs = append(pairs, pair.String())
			}
		}
		return pairs
	}
	return same("order", only(got, want), only(want, got))
}
