// Package assume records the guesses that a plan rests on, and says how the user can settle each.
//
// The planners decide when to guess. Each method of Log words one kind of guess.
package assume

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Log adds assumptions to a draft. The instances that share a guess are listed under one assumption.
type Log struct {
	plan  *change.Draft
	byKey map[assumptionKey]*change.Assumption
}

// NewLog returns a Log that writes to a draft's Assumptions.
func NewLog(plan *change.Draft) *Log {
	return &Log{plan: plan, byKey: map[assumptionKey]*change.Assumption{}}
}

const passPlan = "Pass a real plan with --plan."

// assumptionKey says which guesses are one assumption. A key with no node gathers those of the whole plan.
type assumptionKey struct {
	kind   string
	node   *refgraph.Node
	detail string
}

// assume adds an address to the assumption with a key. It calls describe only if that assumption is new.
func (l *Log) assume(key assumptionKey, address string, describe func() change.Assumption) {
	a := l.byKey[key]
	if a == nil {
		a = new(describe())
		a.Kind, l.byKey[key], l.plan.Assumptions = key.kind, a, append(l.plan.Assumptions, a)
	}
	if n := len(a.Addresses); address != "" && (n == 0 || a.Addresses[n-1] != address) {
		a.Addresses = append(a.Addresses, address)
	}
}

// settledBy returns the inputs that would make a value known, and a sentence on how to give them.
func settledBy(v *value.Value) ([]wire.Input, string) {
	inputs := change.Inputs(v)
	var remedies []string
	for _, input := range inputs {
		name := strings.TrimSuffix(input.Name+"."+input.Attribute, ".")
		remedy := map[string]string{
			wire.InputVariable:    "Set " + input.Name + " with -var or a variables file.",
			wire.InputData:        "Give " + name + " in a --data file.",
			wire.InputState:       "Give " + name + " with --state or in a --data file.",
			wire.InputModule:      "Supply " + input.Name + " with --fetch or --module, or run init first.",
			wire.InputEnvironment: "Give " + input.Name + " with --env.",
			wire.InputFile:        "Supply the file " + input.Name + ".",
		}[input.Kind]
		if remedy != "" && !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	if len(remedies) == 0 {
		return inputs, passPlan
	}
	return inputs, strings.Join(remedies[:min(len(remedies), 3)], " ")
}
