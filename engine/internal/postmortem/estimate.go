package postmortem

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/order/schedule"
	"github.com/plangraph/plangraph/engine/internal/sorted"
	"github.com/plangraph/plangraph/engine/wire"
)

// estimates are the times that earlier applies measured, sorted.
// Each is filed under its instance, under its resource block and under its type.
type estimates struct {
	measured map[sample][]time.Duration
}

type sample struct {
	op   wire.Op
	name string
}

// samplesFor lists what a step is like, the closest first.
func samplesFor(step order.Step) []sample {
	ofType := step.Addr.Block
	ofType.Name = ""
	return []sample{{step.Op, step.Addr.String()}, {step.Op, step.Addr.Resource().String()}, {step.Op, ofType.String()}}
}

func newEstimates(logs []*applylog.Log) *estimates {
	e := &estimates{measured: map[sample][]time.Duration{}}
	for _, log := range logs {
		for _, apply := range log.Applies {
			for _, s := range apply.Steps {
				if s.Status != wire.StepDone || !s.Timed {
					continue
				}
				for _, like := range slices.Compact(samplesFor(order.Step{Op: s.Op, Addr: s.Addr})) {
					e.measured[like] = append(e.measured[like], s.Last.At-s.First.At)
				}
			}
		}
	}
	for _, times := range e.measured {
		slices.Sort(times)
	}
	return e
}

// median returns the usual time of the steps most like one, and whether any was measured.
func (e *estimates) median(step order.Step) (time.Duration, bool) {
	for _, like := range samplesFor(step) {
		if times := e.measured[like]; len(times) > 0 {
			return (times[(len(times)-1)/2] + times[len(times)/2]) / 2, true
		}
	}
	return 0, false
}

func (e *estimates) duration(step order.Step) time.Duration {
	d, _ := e.median(step)
	return d
}

// annotate gives the steps of a result, whose order is g, their estimated times, and returns the totals.
func (e *estimates) annotate(out *wire.Result, g *order.Graph, a *analysis.Analysis, hasOrder bool) *wire.Estimate {
	n := len(g.Steps())
	t := &timeline{graph: g, schedule: scheduleOf(g), timed: make([]bool, n), parallelism: cmp.Or(a.Inputs.Options.Parallelism, schedule.DefaultParallelism)}
	unmeasured, rank := map[string]bool{}, make([]int, n)
	for i, node := range g.Steps() {
		if _, t.timed[i] = e.median(node.Step); !t.timed[i] && node.Op != wire.OpForget {
			unmeasured[string(node.Op)+" "+node.Addr.Type] = true
		}
		rank[i] = i
	}
	estimate := &wire.Estimate{Unmeasured: append([]string{}, slices.Sorted(maps.Keys(unmeasured))...), Absences: []wire.Absence{}}
	if !slices.Contains(t.timed, true) || !hasOrder || a.Outcome != wire.OutcomeOK {
		return estimate
	}
	t.starts, t.total = t.schedule.Run(t.parallelism, rank)
	var timings []*wire.Timing
	estimate.Time, timings = t.summarize(true)
	for i, timing := range timings {
		if timing != nil {
			timing.Estimated, out.Steps[i].Timing = true, timing
		}
	}
	if t.total > 0 && a.Inputs.Options.Order != wire.SafeOrder {
		t.advise(estimate.Time, a, t.total)
	}
	estimate.Absences = t.absences()
	return estimate
}

// absences says for how long each object that is replaced by destroying it first is not there, the longest first.
func (t *timeline) absences() []wire.Absence {
	// waitsForUntimed is above zero for each node that waits for a step with no measurement.
	waitsForUntimed := t.schedule.Ready(func(step int, waits time.Duration) time.Duration {
		if !t.timed[step] {
			return 1
		}
		return waits
	})
	absences := []wire.Absence{}
	for create, node := range t.graph.Steps() {
		destroy, isReplaced := t.graph.Index(order.Step{Op: wire.OpDestroy, Addr: node.Addr})
		if node.Op != wire.OpCreate || !isReplaced || t.graph.Nodes[destroy].Wave > node.Wave || !t.timed[create] && !t.timed[destroy] {
			continue
		}
		absences = append(absences, wire.Absence{
			Address: node.Addr.String(), Seconds: seconds(t.end(create) - t.starts[destroy]), AtLeast: !t.timed[create] || waitsForUntimed[create] > 0,
		})
	}
	sorted.Stable(absences, func(a, b wire.Absence) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return absences
}
