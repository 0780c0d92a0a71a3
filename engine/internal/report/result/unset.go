package result

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/wire"
)

// unsetVariables returns the assumptions about the required variables that have no value, and that no other assumption
// asks for. Those that the previous configuration lacked too have one of their own, which is unrelated to the change.
func unsetVariables(a *analysis.Analysis, others []wire.Assumption) []wire.Assumption {
	if a.Plan.IsImported() {
		return nil
	}
	asked := map[string]bool{}
	for _, other := range others {
		for _, input := range other.Inputs {
			if input.Kind == wire.InputVariable {
				asked[input.Name] = true
			}
		}
	}
	wasUnset := map[string]bool{}
	if previous := a.Plan.Prior.Previous; previous != nil {
		for _, v := range previous.UnsetVariables() {
			wasUnset[v.Name] = true
		}
	}
	var assumptions []wire.Assumption
	for _, unrelated := range []bool{false, true} {
		variables := slices.DeleteFunc(a.Plan.UnsetVariables(), func(v *config.Variable) bool {
			return asked[v.Name] || wasUnset[v.Name] != unrelated
		})
		if len(variables) > 0 {
			assumptions = append(assumptions, noValue(a.Inputs, variables, unrelated))
		}
	}
	return assumptions
}

func noValue(in *analysis.Inputs, variables []*config.Variable, unrelated bool) wire.Assumption {
	const maxNamed = 3
	assumption := wire.Assumption{
		Kind: wire.AssumedNoValue, Remedy: "Give the real run's values with -var or a variables file.",
		Range: in.Place(variables[0].Header), Addresses: []string{}, Unrelated: unrelated,
	}
	var names []string
	for _, v := range variables {
		names = append(names, "var."+v.Name)
		assumption.Inputs = append(assumption.Inputs, wire.Input{Kind: wire.InputVariable, Name: v.Name})
	}
	assumption.Text = "There is no value for " + diag.FirstFew(names, maxNamed) +
		". The real run cannot plan without one, so it is taken to set what is missing, and to override no default."
	return assumption
}
