package claims

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

// Kind sorts what is said about a result.
type Kind string

// The kinds of fault.
const (
	Unsound      Kind = "unsound result"
	FalseError   Kind = "error where a world plans"
	FalseCertain Kind = "certain claim that does not hold"
	NotShown     Kind = "real change not shown"
	NotWarned    Kind = "prevent_destroy not warned of"
)

// The kinds of hedge. A hedge is not a fault, since a world that was not tried may bear it out.
const (
	AlwaysHappens Kind = "possible, and in every world"
	NeverHappens  Kind = "possible, and in no world"
)

// Mode says what the engine was given beside the configuration.
type Mode string

// The modes.
const (
	FromBefore Mode = "before"
	FromState  Mode = "state"
	FromBoth   Mode = "before and state"
	// WithValues withholds nothing: it gives the previous configuration and one world's values.
	WithValues Mode = "values"
)

// Remark is one fault or hedge.
type Remark struct {
	Mode Mode
	Kind Kind
	Text string
}

func (r Remark) String() string { return fmt.Sprintf("from %s: %s: %s", r.Mode, r.Kind, r.Text) }

// Verdict is all that is said about a case. The hedges and the counts of changes are those of FromBefore.
type Verdict struct {
	Faults, Hedges    []Remark
	Certain, Possible int
	// Excused counts the worlds in which an assumption that the result states is wrong.
	Excused map[Mode]int
}

// Judge asks the engine about a case in every mode.
func Judge(c *Case) (Verdict, error) {
	verdict := Verdict{Excused: map[Mode]int{}}
	ask := func(mode Mode, request wire.Request, worlds ...World) error {
		request.Options.Engine = wire.OpenTofu
		result, err := engine.Plan(request)
		if err == nil {
			verdict.add(mode, result, worlds)
		}
		return err
	}
	if err := ask(FromBefore, wire.Request{Files: c.Config, Before: c.Before}, c.Worlds...); err != nil {
		return verdict, err
	}
	for _, w := range c.Worlds {
		if w.State == nil {
			continue
		}
		requests := map[Mode]wire.Request{
			FromState:  {Files: c.Config, State: wire.Document(w.State)},
			FromBoth:   {Files: c.Config, State: wire.Document(w.State), Before: c.Before},
			WithValues: {Files: w.Given(c.Config), Before: w.Given(c.Before)},
		}
		for _, mode := range slices.Sorted(maps.Keys(requests)) {
			if err := ask(mode, requests[mode], w); err != nil {
				return verdict, err
			}
		}
	}
	return verdict, nil
}

// add holds one result against the worlds that it speaks for.
func (v *Verdict) add(mode Mode, result *wire.Result, worlds []World) {
	fault := func(kind Kind, format string, args ...any) {
		v.Faults = append(v.Faults, Remark{mode, kind, fmt.Sprintf(format, args...)})
	}
	if err := scenario.CheckInvariants(result); err != nil {
		fault(Unsound, "%v", err)
	}
	planned := slices.DeleteFunc(slices.Clone(worlds), func(w World) bool { return !w.plans() })
	if result.Outcome != wire.OutcomeOK {
		if len(planned) > 0 {
			fault(FalseError, "%s, with %s", firstError(result), planned[0])
		}
		return
	}
	warns := slices.ContainsFunc(result.Diagnostics, func(d wire.Diagnostic) bool { return d.ID == "prevent-destroy" })
	for _, w := range worlds {
		if slices.Equal(w.Errors, []string{protectedError}) && !warns && mode != FromState {
			fault(NotWarned, "with %s", w)
		}
	}
	for _, w := range planned {
		if breaksAssumption(mode, result, w) {
			// What follows from a wrong assumption is wrong too, but the change that rests on it directly is never certain.
			v.Excused[mode]++
			for _, c := range result.Changes {
				if isCertain(c) && c.Action != wire.Delete && w.Changes[c.Address] == wire.Delete && isAssumed(result, c.Address, wire.AssumedCount, wire.AssumedForEach) {
					fault(FalseCertain, "%s %s, with %s", c.Action, c.Address, w)
				}
			}
			continue
		}
		for _, instance := range slices.Sorted(maps.Keys(w.Changes)) {
			action, entries := w.Changes[instance], entriesFor(result, instance)
			if !isShown(result, instance, action) {
				fault(NotShown, "%s %s, with %s", action, instance, w)
			}
			// A [*] speaks only for the instances that no other address does.
			if len(entries) == 1 && hasWildcard(entries[0]) && isCertain(entries[0]) && entries[0].Action != action {
				fault(FalseCertain, "%s %s, but %s %s with %s", entries[0].Action, entries[0].Address, action, instance, w)
			}
		}
		for _, c := range result.Changes {
			if isCertain(c) && !hasWildcard(c) && w.Changes[c.Address] != c.Action {
				fault(FalseCertain, "%s %s, with %s", c.Action, c.Address, w)
			}
		}
	}
	if mode == FromBefore && len(planned) > 0 {
		v.countHedges(result, planned, len(planned) == len(worlds))
	}
}

// protectedError is OpenTofu's summary for a plan that prevent_destroy stops.
const protectedError = "Resource instance cannot be destroyed"

// countHedges looks for possible changes that the worlds do not tell from certain or impossible ones. A change that
// stops a plan is in no world's changes, so nothing is called impossible unless every world plans.
func (v *Verdict) countHedges(result *wire.Result, worlds []World, allPlan bool) {
	for _, c := range result.Changes {
		if isCertain(c) {
			v.Certain++
		}
		if !c.Possible || c.Action == wire.NoOp {
			continue
		}
		v.Possible++
		happens, fails := 0, 0
		for _, w := range worlds {
			if _, exists := w.Changes[c.Address]; !exists && !hasWildcard(c) {
				fails++
			}
			for instance, action := range w.Changes {
				switch {
				case !standsFor(c.Address, instance):
				case action == c.Action:
					happens++
				default:
					fails++
				}
			}
		}
		if text := fmt.Sprintf("%s %s", c.Action, c.Address); happens == 0 && allPlan {
			v.Hedges = append(v.Hedges, Remark{FromBefore, NeverHappens, text})
		} else if happens > 0 && fails == 0 {
			v.Hedges = append(v.Hedges, Remark{FromBefore, AlwaysHappens, text})
		}
	}
}

func isCertain(c wire.Change) bool   { return !c.Possible && c.Action != wire.NoOp }
func hasWildcard(c wire.Change) bool { return strings.Contains(c.Address, "[*]") }

// addressPart matches a name or an instance key. No generated key has a quote in it.
var addressPart = regexp.MustCompile(`\["[^"]*"\]|\[[^\]]*\]|[^.\[]+`)

// standsFor reports whether an address, which may have [*] keys, covers an instance.
func standsFor(address, instance string) bool {
	return slices.EqualFunc(addressPart.FindAllString(address, -1), addressPart.FindAllString(instance, -1), partStandsFor)
}

func partStandsFor(a, b string) bool { return a == b || a == "[*]" && strings.HasPrefix(b, "[") }

func entriesFor(result *wire.Result, instance string) []wire.Change {
	return slices.DeleteFunc(slices.Clone(result.Changes), func(c wire.Change) bool { return !standsFor(c.Address, instance) })
}

func isShown(result *wire.Result, instance string, action wire.Action) bool {
	return action == wire.NoOp || slices.ContainsFunc(entriesFor(result, instance), func(c wire.Change) bool { return c.Action == action })
}

// breaksAssumption reports whether a world has a change that is not shown, because of an assumption that the result states.
// With a state alone, a withheld value is assumed to be as the state has it. In any mode, a key that joins or leaves
// the known entries of a map is assumed not to be among its unknown entries with another value.
func breaksAssumption(mode Mode, result *wire.Result, w World) bool {
	for instance, action := range w.Changes {
		var kinds []string
		switch survives := action == wire.Update || action == wire.Replace; {
		case survives && mode == FromState:
			kinds = []string{wire.AssumedUnchanged}
		case survives:
			kinds = []string{wire.AssumedNoOverlap}
		case mode == FromState:
			kinds = []string{wire.AssumedCount, wire.AssumedForEach}
		}
		if !isShown(result, instance, action) && isAssumed(result, instance, kinds...) {
			return true
		}
	}
	return false
}

// isAssumed reports whether an assumption of one of the kinds names an instance, its resource or a module on the way to it.
func isAssumed(result *wire.Result, instance string, kinds ...string) bool {
	parts := addressPart.FindAllString(instance, -1)
	return slices.ContainsFunc(result.Assumptions, func(a wire.Assumption) bool {
		return slices.Contains(kinds, a.Kind) && slices.ContainsFunc(a.Addresses, func(address string) bool {
			named := addressPart.FindAllString(address, -1)
			return len(named) <= len(parts) && slices.EqualFunc(named, parts[:len(named)], partStandsFor)
		})
	})
}

func firstError(result *wire.Result) string {
	for _, d := range result.Diagnostics {
		if d.Severity == wire.Error {
			return d.Summary + ": " + d.Detail
		}
	}
	return string(result.Outcome)
}
