package oracle_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/oracle/generate"
	"github.com/plangraph/plangraph/tests/oracle/realtool"
	"github.com/plangraph/plangraph/tests/scenario"
)

var (
	seedsFlag  = flag.Int("seeds", 0, "how many seeds to run (default 5, or 1 with -seed)")
	seedFlag   = flag.Int("seed", 0, "the first seed (default 1)")
	shrinkFlag = flag.Bool("shrink", false, "make each disagreement minimal before writing it")
)

// eachSeed runs the seeds that the flags ask for, in parallel.
func eachSeed(t *testing.T, run func(t *testing.T, seed int)) {
	count := *seedsFlag
	if count == 0 {
		count = 1
		if *seedFlag == 0 {
			count = 5
		}
	}
	for i := range count {
		seed := max(1, *seedFlag) + i
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			run(t, seed)
		})
	}
}

// TestSeeds compares the engine with the real tools on generated changes, in every mode.
func TestSeeds(t *testing.T) {
	o := newOracle(t)
	totals := &tally{outcomes: map[string]int{}}
	t.Cleanup(func() { t.Log(totals) })
	eachSeed(t, func(t *testing.T, seed int) {
		change := generate.New(seed)
		s, err := o.scenarioOf(t, change, o.tools...)
		if err != nil {
			t.Fatal(err)
		}
		totals.add(s)
		var failed []scenario.Case
		for _, c := range cases(t, s) {
			if err := check(c); err != nil {
				t.Errorf("%s: %v", c.Name, err)
				failed = append(failed, c)
			}
		}
		if len(failed) > 0 {
			o.keep(t, seed, change, failed[0])
		}
	})
}

// TestExcludeSeeds takes the generated changes that have -target flags, and plans them with -exclude in their place.
func TestExcludeSeeds(t *testing.T) {
	o := newOracle(t)
	for seed, left := max(1, *seedFlag), max(1, *seedsFlag/5); left > 0; seed++ {
		change := generate.New(seed)
		if !slices.ContainsFunc(change.Args, func(arg string) bool { return strings.HasPrefix(arg, "-target=") }) {
			continue
		}
		left--
		for i, arg := range change.Args {
			change.Args[i] = strings.Replace(arg, "-target=", "-exclude=", 1)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s, err := o.scenarioOf(t, change, o.tools[0])
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range cases(t, s) {
				if err := check(c); err != nil {
					t.Errorf("%s with %s: %v", c.Name, change.Args, err)
				}
			}
		})
	}
}

// scenarioOf applies a change's first configuration with OpenTofu, and records the second with each tool.
func (o oracle) scenarioOf(t *testing.T, change *generate.Change, tools ...realtool.Tool) (*scenario.Scenario, error) {
	applied, err := o.cache.Apply(t.Context(), o.tools[0], change.Before, nil)
	if err != nil {
		return nil, fmt.Errorf("applying the first configuration: %w", err)
	}
	state, damaged, err := change.Damage(applied)
	if err != nil {
		return nil, err
	}
	s := &scenario.Scenario{Name: "seed", Args: change.Args, Config: change.After, State: state}
	if !damaged {
		s.Before = change.Before
	}
	return s, o.record(t, s, tools...)
}

// keep saves a change on which the engine and a real tool disagree, as a file for tests/scenarios.
func (o oracle) keep(t *testing.T, seed int, change *generate.Change, failed scenario.Case) {
	name := failed.Request.Options.Engine
	if *shrinkFlag {
		tool := o.tools[slices.Index(scenario.Engines, name)]
		want := symptom(failed)
		change = change.Shrink(func(smaller *generate.Change) bool {
			s, err := o.scenarioOf(t, smaller, tool)
			return err == nil && slices.ContainsFunc(cases(t, s), func(c scenario.Case) bool {
				return c.Name == failed.Name && symptom(c) == want
			})
		})
	}
	s, err := o.scenarioOf(t, change, o.tools...)
	if err != nil {
		t.Fatal(err)
	}
	s.About = fmt.Sprintf("Seed %d.", seed)
	for _, c := range cases(t, s) {
		if c.Name == failed.Name {
			s.About += fmt.Sprintf(" %s: %v", c.Name, check(c))
		}
	}
	maps.DeleteFunc(s.PlanJSON, func(of wire.Engine, _ []byte) bool { return of != name || failed.Mode != scenario.FromPlanJSON })
	maps.DeleteFunc(s.SavedPlans, func(of wire.Engine, _ []byte) bool { return of != name || failed.Mode != scenario.FromSavedPlan })
	file := fmt.Sprintf("seed-%d.txtar", seed)
	if err := (scenario.Files{file: s.Format()}).Write(*outFlag); err != nil {
		t.Fatal(err)
	}
	t.Logf("written to %s", filepath.Join(*outFlag, file))
}

// symptom names the way in which a case fails, so that shrinking stays with one fault.
func symptom(c scenario.Case) string {
	err := check(c)
	if mismatch, ok := errors.AsType[*scenario.Mismatch](err); ok {
		return fmt.Sprint(c.Want.Outcome, mismatch.Aspect)
	}
	return fmt.Sprint(err != nil)
}

// tally counts the outcomes and steps of the seeds, to show that most of them are not trivial.
type tally struct {
	sync.Mutex
	outcomes               map[string]int
	planned, steps, orders int
}

func (t *tally) add(s *scenario.Scenario) {
	t.Lock()
	defer t.Unlock()
	for name, recording := range s.Recordings {
		t.outcomes[fmt.Sprint(name, " ", recording.Outcome)]++
		if recording.Outcome == wire.OutcomeOK {
			t.planned++
			t.steps += len(recording.Steps)
			t.orders += len(recording.Order)
		}
	}
}

func (t *tally) String() string {
	plans := float64(max(1, t.planned))
	return fmt.Sprintf("outcomes: %v; a plan has on average %.1f steps and %.1f direct orderings",
		t.outcomes, float64(t.steps)/plans, float64(t.orders)/plans)
}
