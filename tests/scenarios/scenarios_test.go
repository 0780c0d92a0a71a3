package scenarios_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/tests/scenario"
)

func TestScenarios(t *testing.T) {
	cases, err := scenario.AllCases()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			result, err := engine.Plan(c.Request)
			if err != nil {
				t.Fatal(err)
			}
			if err := c.Check(result); err != nil {
				t.Error(err)
			}
		})
	}
}
