// Package gate decides whether a change passes --fail-on-destroy and --fail-on-unseen,
// and reads the comments that allow one intended destroy.
package gate

import (
	"fmt"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// destroy is an object, or a whole unseen module instance, that the apply destroys or may destroy.
type destroy struct {
	// name is the address, with the key of a deposed object. addresses also has the address that the object moves from.
	name      string
	addresses []string
	// fate is as Fate gives it.
	fate string
	// allowed points at the Allowed field in the result.
	allowed **wire.Note
}

// destroysIn lists the destroys of a result, those of objects that hold data first.
func destroysIn(result *wire.Result) []destroy {
	var withData, modules, others []destroy
	last := ""
	for i := range result.Changes {
		c := &result.Changes[i]
		if !c.MayDestroy() {
			continue
		}
		d := destroy{name: c.Address + addr.DeposedSuffix(c.Deposed), addresses: []string{c.Address}, fate: Fate(c), allowed: &c.Allowed}
		if d.name == last {
			continue // Another action that is possible for the same object.
		}
		if last = d.name; c.PreviousAddress != "" {
			d.addresses = append(d.addresses, c.PreviousAddress)
		}
		if c.HoldsData {
			withData = append(withData, d)
		} else {
			others = append(others, d)
		}
	}
	for i := range result.Unseen {
		if u := &result.Unseen[i]; u.MayDestroy() {
			fate := "may lose instances, and what they hold is not known"
			if !addr.ModuleInstance(u.Address).HasWildcard() {
				fate = Fate(&wire.Change{Action: wire.Delete, Possible: u.Action != wire.Delete}) + ", and what it holds is not known"
			}
			modules = append(modules, destroy{name: u.Address, addresses: []string{u.Address}, fate: fate, allowed: &u.Allowed})
		}
	}
	return slices.Concat(withData, modules, others)
}

// Fate completes a sentence that starts with the name of an object that a change may destroy: "is replaced".
func Fate(c *wire.Change) string {
	verb := "replaced"
	if c.Action == wire.Delete {
		verb = "destroyed"
	}
	if c.Possible || c.MayReplace {
		return "may be " + verb
	}
	return "is " + verb
}

// Fuel is what Decide costs. Matching takes time in proportion to the lengths of both pattern and address.
func Fuel(result *wire.Result, options *wire.Options) int64 {
	const comparisonsPerFuel = 256
	var patternBytes, addressBytes int64
	for _, pattern := range options.FailOnDestroy {
		patternBytes += int64(len(pattern))
	}
	for i := range result.Changes {
		addressBytes += int64(len(result.Changes[i].Address))
	}
	return patternBytes * addressBytes / comparisonsPerFuel
}

// Decide returns the gate of a finished result, or nil if the options ask for none. Call Allow first.
// withinBudget is false if the request could not pay the Fuel.
func Decide(result *wire.Result, options *wire.Options, withinBudget bool) *wire.Gate {
	if len(options.FailOnDestroy) == 0 && !options.FailOnUnseen {
		return nil
	}
	gate := &wire.Gate{Status: wire.GateUndecided, Reasons: []string{}, Destroys: []string{}, UnusedPatterns: []string{}}
	if !withinBudget {
		return gate
	}
	matchDestroys(gate, result, options.FailOnDestroy)
	if n := len(result.Unseen); n > 0 && options.FailOnUnseen {
		gate.Reasons = append(gate.Reasons, fmt.Sprintf("--fail-on-unseen: %s could not be looked into%s.", result.Unseen[0].Address, andMore(n-1, "nor could %d more")))
	}
	switch {
	case len(gate.Reasons) > 0:
		gate.Status = wire.GateFailed
	case result.Outcome == wire.OutcomeOK:
		gate.Status = wire.GatePassed
	}
	return gate
}

// matchDestroys adds a reason for each pattern that matches a destroy which no earlier pattern does.
func matchDestroys(gate *wire.Gate, result *wire.Result, patterns []string) {
	if len(patterns) == 0 {
		return
	}
	left := slices.DeleteFunc(destroysIn(result), func(d destroy) bool { return *d.allowed != nil })
	for _, text := range patterns {
		pattern, err := ParsePattern(text)
		if err != nil {
			panic(err) // Package engine has refused such a request.
		}
		var matched []destroy
		left = slices.DeleteFunc(left, func(d destroy) bool {
			matches := slices.ContainsFunc(d.addresses, pattern.matches)
			if matches {
				matched, gate.Destroys = append(matched, d), append(gate.Destroys, d.name)
			}
			return matches
		})
		if n := len(matched); n > 0 {
			gate.Reasons = append(gate.Reasons, fmt.Sprintf("--fail-on-destroy %s: %s %s%s.", text, matched[0].name, matched[0].fate, andMore(n-1, "the pattern matches %d more")))
		} else if result.Outcome == wire.OutcomeOK && !pattern.isUsed(result) {
			gate.UnusedPatterns = append(gate.UnusedPatterns, text)
		}
	}
}

// isUsed reports whether the pattern matches any object, or could match one in a module that is not at hand.
func (p *Pattern) isUsed(result *wire.Result) bool {
	return slices.ContainsFunc(result.Changes, func(c wire.Change) bool { return p.matches(c.Address) }) ||
		slices.ContainsFunc(result.Unseen, func(u wire.Unseen) bool { return u.MayDestroy() && p.matches(u.Address) }) ||
		slices.ContainsFunc(result.Joins, func(j wire.Join) bool { return j.Opaque != "" && p.matches(j.Opaque) })
}

func andMore(n int, format string) string {
	if n == 0 {
		return ""
	}
	return "; " + fmt.Sprintf(format, n)
}
