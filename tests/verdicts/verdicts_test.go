package verdicts_test

import (
	"maps"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
	"github.com/plangraph/plangraph/tests/verdicts"
)

func TestVerdicts(t *testing.T) {
	all, err := verdicts.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range all {
		cases, err := s.Cases()
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			if s.Before != nil && c.Mode == scenario.FromState {
				continue // No state is stored.
			}
			t.Run(c.Name, func(t *testing.T) { check(t, c) })
		}
	}
}

func check(t *testing.T, c scenario.Case) {
	result, err := engine.Plan(c.Request)
	if err != nil {
		t.Fatal(err)
	}
	if err := scenario.CheckInvariants(result); err != nil {
		t.Error(err)
	}
	if result.Outcome != c.Want.Outcome {
		t.Fatalf("the outcome is %s, want %s: %+v", result.Outcome, c.Want.Outcome, result.Diagnostics)
	}
	changes := map[string]wire.Action{}
	for _, change := range result.Changes {
		if change.Action != wire.NoOp {
			changes[change.Address] = change.Action
		}
	}
	if result.Outcome == wire.OutcomeOK && !maps.Equal(changes, c.Want.Changes) {
		t.Errorf("the changes are %v, want %v", changes, c.Want.Changes)
	}
}
