package hazards_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/hazards"
	"github.com/plangraph/plangraph/tests/scenario"
)

func TestCases(t *testing.T) {
	cases, err := hazards.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			result, err := engine.Plan(c.Request)
			if err != nil {
				t.Fatal(err)
			}
			if err := scenario.CheckInvariants(result); err != nil {
				t.Error(err)
			}
			if err := c.Check(result); err != nil {
				t.Error(err)
			}
			checkFindings(t, c, result)
		})
	}
}

// checkFindings checks that every finding has a unique id, text and a source range, and names only steps and edges of the result.
func checkFindings(t *testing.T, c *hazards.Case, result *wire.Result) {
	t.Helper()
	ids, order := map[string]bool{}, scenario.StepOrder(result.Graph)
	maps.Copy(order, scenario.StepOrder(result.Refresh))
	for _, f := range result.Findings {
		if ids[f.ID] || f.Summary == "" || f.Detail == "" {
			t.Errorf("%s is repeated or has no text", f.ID)
		}
		ids[f.ID] = true
		if f.Range == nil && c.Request.State == nil && c.Request.Plan == nil {
			t.Errorf("%s has no place", f.ID)
		}
		for _, id := range f.Steps {
			if _, found := order[id]; !found {
				t.Errorf("%s names %q, which is no step", f.ID, id)
			}
		}
		for _, id := range f.FailsAt {
			if !slices.Contains(f.Steps, id) {
				t.Errorf("%s fails at %q, which is not among its steps", f.ID, id)
			}
		}
		for _, edge := range f.Edges {
			if edge.Reason.Text == "" || f.Rule != "cycle" && !order[edge.Before][edge.After] {
				t.Errorf("%s has the edge from %q to %q, which has no reason or is not in the order", f.ID, edge.Before, edge.After)
			}
		}
	}
}
