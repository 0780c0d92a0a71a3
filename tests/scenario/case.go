package scenario

import (
	"fmt"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// Mode says which of a scenario's inputs a request holds.
type Mode string

// The modes.
const (
	// FromState gives the configuration and the state.
	FromState Mode = "state"
	// FromBefore gives the configuration and the previous one.
	FromBefore Mode = "before"
	// FromPlanJSON gives the plan JSON alone. It lacks locals and lifecycle, so its order is not compared.
	FromPlanJSON Mode = "plan-json"
	// FromSavedPlan gives a saved plan file alone.
	FromSavedPlan Mode = "saved-plan"
)

// Case is one request, with the recording that its result must match.
type Case struct {
	// Name is "SCENARIO/MODE/ENGINE".
	Name    string
	Mode    Mode
	Request wire.Request
	Want    Recording
}

// AllCases returns the cases of every scenario of tests/scenarios.
func AllCases() ([]Case, error) {
	all, err := All()
	if err != nil {
		return nil, err
	}
	var cases []Case
	for _, s := range all {
		more, err := s.Cases()
		if err != nil {
			return nil, err
		}
		cases = append(cases, more...)
	}
	return cases, nil
}

// Cases returns a case for each recorded tool, in each mode that the scenario has the inputs for.
func (s *Scenario) Cases() ([]Case, error) {
	options, err := s.Options()
	if err != nil {
		return nil, fmt.Errorf("scenario %s: %w", s.Name, err)
	}
	var cases []Case
	for _, engine := range Engines {
		want, ok := s.Recordings[engine]
		if !ok {
			continue
		}
		add := func(mode Mode, request wire.Request) {
			request.Options.Engine = engine
			cases = append(cases, Case{fmt.Sprintf("%s/%s/%s", s.Name, mode, engine), mode, request, want})
		}
		add(FromState, wire.Request{Files: s.Config, State: s.State, Options: options})
		if s.Before != nil {
			add(FromBefore, wire.Request{Files: s.Config, Before: s.Before, Options: options})
		}
		if plan := s.PlanJSON[engine]; plan != nil {
			add(FromPlanJSON, wire.Request{Plan: plan})
		}
		if saved := s.SavedPlans[engine]; saved != nil {
			add(FromSavedPlan, wire.Request{Plan: saved})
		}
	}
	return cases, nil
}

// Options converts the scenario's flags to request options.
func (s *Scenario) Options() (wire.Options, error) {
	var options wire.Options
	for _, arg := range s.Args {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "-destroy":
			options.Destroy = true
		case "-refresh":
			options.Refresh = new(value != "false")
		case "-target":
			options.Targets = append(options.Targets, value)
		case "-exclude":
			options.Excludes = append(options.Excludes, value)
		case "-replace":
			options.Replace = append(options.Replace, value)
		case "-var-file":
			options.VarFlags = append(options.VarFlags, wire.VarFlag{File: value})
		case "-var":
			options.VarFlags = append(options.VarFlags, wire.VarFlag{Var: value})
		default:
			return options, fmt.Errorf("unknown flag %q in args", arg)
		}
	}
	for _, arg := range s.BeforeArgs {
		value, ok := strings.CutPrefix(arg, "-var=")
		if !ok {
			return options, fmt.Errorf("unknown flag %q in before-args", arg)
		}
		options.BeforeVarFlags = append(options.BeforeVarFlags, wire.VarFlag{Var: value})
	}
	return options, nil
}
