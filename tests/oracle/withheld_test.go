package oracle_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/oracle/claims"
	"github.com/plangraph/plangraph/tests/oracle/generate"
	"github.com/plangraph/plangraph/tests/oracle/realtool"
	"github.com/plangraph/plangraph/tests/scenario"
)

var (
	worldsFlag  = flag.Int("worlds", 5, "how many sets of values to try for the withheld variables")
	standInFlag = flag.Bool("stand-in", false, "plan each world with the engine, given the values, in place of OpenTofu")
	hedgesFlag  = flag.Bool("hedges", false, "treat a hedge as a disagreement")
)

// TestWithheld holds the engine's claims about generated changes, with their variables withheld,
// against OpenTofu's plans for several values of them.
func TestWithheld(t *testing.T) {
	o := newOracle(t)
	totals := &claimTally{hedges: map[claims.Kind]int{}, excused: map[claims.Mode]int{}}
	t.Cleanup(func() { t.Log(totals) })
	eachSeed(t, func(t *testing.T, seed int) {
		change := generate.NewPartial(seed)
		numbers := make([]int, *worldsFlag)
		for i := range numbers {
			numbers[i] = i
		}
		c := o.caseOf(t, change, numbers)
		verdict := judge(t, c)
		totals.add(c, verdict)
		if found := disagreements(verdict); len(found) > 0 {
			t.Error(found[0])
			o.keepCase(t, seed, change, numbers, found[0])
		}
	})
}

// TestKeptCases records the worlds of each case in claims/testdata again.
func TestKeptCases(t *testing.T) {
	o := newOracle(t)
	paths, err := filepath.Glob("claims/testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			c, err := claims.Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			for i, kept := range c.Worlds {
				w := &c.Worlds[i]
				if !o.planWorld(t, c, w) {
					t.Fatalf("with %s, the first configuration fails: %v", w, w.Errors)
				}
				if kept.State == nil {
					w.State = nil
				}
				if !*updateFlag && (!maps.Equal(w.Changes, kept.Changes) || !slices.Equal(w.Errors, kept.Errors)) {
					t.Errorf("with %s, OpenTofu gives %v %v, and the case has %v %v", w, w.Changes, w.Errors, kept.Changes, kept.Errors)
				}
			}
			if *updateFlag {
				if err := os.WriteFile(path, c.Format(), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// caseOf plans a change in the numbered worlds. It leaves out repeated worlds, and those in which the first
// configuration cannot be applied.
func (o oracle) caseOf(t *testing.T, change *generate.Partial, numbers []int) *claims.Case {
	c := &claims.Case{Before: change.Before, Config: change.After}
	seen := map[string]bool{}
	for _, number := range numbers {
		w := claims.World{Variables: change.World(number)}
		if !seen[w.String()] && o.planWorld(t, c, &w) {
			c.Worlds = append(c.Worlds, w)
		}
		seen[w.String()] = true
	}
	return c
}

// planWorld fills in a world's plan. It reports whether the first configuration could be applied.
func (o oracle) planWorld(t *testing.T, c *claims.Case, w *claims.World) bool {
	before, after := w.Given(c.Before), w.Given(c.Config)
	if *standInFlag {
		if planWithEngine(t, nil, before).Errors != nil {
			return false
		}
		planned := planWithEngine(t, before, after)
		w.Errors, w.Changes = planned.Errors, planned.Changes
		return true
	}
	planned, err := o.cache.Plan(t.Context(), o.tools[0], before, after)
	if err != nil {
		t.Fatal(err)
	}
	w.Errors, w.Changes, w.State = planned.Errors, planned.Changes, planned.State
	return planned.State != nil
}

func planWithEngine(t *testing.T, before, after scenario.Files) realtool.Planned {
	result, err := engine.Plan(wire.Request{Files: after, Before: before, Options: wire.Options{Engine: wire.OpenTofu}})
	if err != nil {
		t.Fatal(err)
	}
	if result.Outcome != wire.OutcomeOK {
		return realtool.Planned{Errors: []string{string(result.Outcome)}}
	}
	planned := realtool.Planned{Changes: map[string]wire.Action{}}
	for _, change := range result.Changes {
		planned.Changes[change.Address] = change.Action
	}
	return planned
}

func judge(t *testing.T, c *claims.Case) claims.Verdict {
	verdict, err := claims.Judge(c)
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

func disagreements(verdict claims.Verdict) []claims.Remark {
	if *hedgesFlag {
		return slices.Concat(verdict.Faults, verdict.Hedges)
	}
	return verdict.Faults
}

// keepCase saves a disagreement as a file for claims/testdata.
func (o oracle) keepCase(t *testing.T, seed int, change *generate.Partial, numbers []int, first claims.Remark) {
	alike := func(r claims.Remark) bool { return r.Mode == first.Mode && r.Kind == first.Kind }
	stays := func(change *generate.Partial, numbers ...int) bool {
		return slices.ContainsFunc(disagreements(judge(t, o.caseOf(t, change, numbers))), alike)
	}
	if *shrinkFlag {
		// One world is enough to show a fault, and it makes each try quick. A hedge needs them all.
		needed := numbers
		if first.Kind != claims.AlwaysHappens && first.Kind != claims.NeverHappens {
			needed = []int{slices.IndexFunc(numbers, func(number int) bool { return stays(change, number) })}
		}
		change = change.Shrink(func(smaller *generate.Partial) bool { return stays(smaller, needed...) })
	}
	c := o.caseOf(t, change, numbers)
	found := disagreements(judge(t, c))
	c.About = fmt.Sprintf("Seed %d, %s", seed, found[slices.IndexFunc(found, alike)])
	if first.Mode == claims.FromBefore {
		for i := range c.Worlds {
			c.Worlds[i].State = nil
		}
	}
	file := fmt.Sprintf("withheld-%d.txtar", seed)
	if err := (scenario.Files{file: c.Format()}).Write(*outFlag); err != nil {
		t.Fatal(err)
	}
	t.Logf("written to %s", filepath.Join(*outFlag, file))
}

// claimTally counts worlds, claims and hedges, to show that the seeds are not trivial and how often the engine hedges.
type claimTally struct {
	sync.Mutex
	worlds, refused, changing, certain, possible int
	hedges                                       map[claims.Kind]int
	excused                                      map[claims.Mode]int
}

func (t *claimTally) add(c *claims.Case, verdict claims.Verdict) {
	t.Lock()
	defer t.Unlock()
	t.certain += verdict.Certain
	t.possible += verdict.Possible
	for _, hedge := range verdict.Hedges {
		t.hedges[hedge.Kind]++
	}
	for mode, count := range verdict.Excused {
		t.excused[mode] += count
	}
	for _, w := range c.Worlds {
		t.worlds++
		if len(w.Errors) > 0 {
			t.refused++
		}
		for _, action := range w.Changes {
			if action != wire.NoOp {
				t.changing++
				break
			}
		}
	}
}

func (t *claimTally) String() string {
	return fmt.Sprintf("%d worlds, of which %d have changes and %d an error; %d certain changes and %d possible; hedges: %v; worlds that break a stated assumption: %v",
		t.worlds, t.changing, t.refused, t.certain, t.possible, t.hedges, t.excused)
}
