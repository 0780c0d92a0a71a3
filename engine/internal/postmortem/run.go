package postmortem

import (
	"slices"
	"time"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/input/applylog"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
)

// run is the real order of a plan, with what became of each step.
type run struct {
	alignment
	findings []*hazard.Finding
	// unplanned are the steps that the log has and the plan lacks.
	unplanned []order.Step
	// graph has those steps too. waits is its edges, and sorted has each node after those that it waits for.
	graph  *order.Graph
	waits  graph.Graph[*order.Edge]
	sorted []int
	// fates holds what became of each step of graph, by index.
	fates          []fate
	failures       []*failure
	contradictions []wire.Edge
}

// fate is what became of one step.
type fate struct {
	status wire.StepStatus
	// logged is nil for a step that the apply has no line for.
	logged *applylog.Step
	// blockedBy is the index of a failed step that a blocked one waits for.
	blockedBy int
	// unlogged is as in wire.Step. implied says that such a step must have been done, because one that waits for it started.
	unlogged, implied bool
}

func (f fate) isDone() bool { return f.status == wire.StepDone || f.implied }

// isUnsure reports whether the log leaves it open if the step took effect.
func (f fate) isUnsure() bool { return f.status == wire.StepRunning || f.unlogged && !f.implied }

// newRun reads the last of some applies against a plan.
func newRun(aligned alignment, applies []*applylog.Apply) *run {
	r := &run{alignment: aligned, findings: rule.Find(aligned.Analysis)}
	steps := r.identifySteps()
	r.graph = weighted(r.Apply.Graph, r.unplanned, nil)
	r.fates = make([]fate, len(r.graph.Steps()))
	for i, logged := range r.log.Steps {
		at, _ := r.graph.Index(steps[i])
		r.fates[at] = fate{status: logged.Status, logged: logged}
	}
	r.graph = r.graph.WithWeights(func(step int) time.Duration { return r.fates[step].duration() })
	r.waits, r.sorted = r.graph.Waits()
	r.creditEarlier(applies[:len(applies)-1])
	names := r.findNames()
	r.locateFailures(names)
	r.settleUnstarted()
	r.contradictions = r.findContradictions()
	r.explainFailures(names)
	return r
}

func (f fate) duration() time.Duration {
	if f.logged == nil {
		return 0
	}
	return f.logged.Last.At - f.logged.First.At
}

func (r *run) duration(step order.Step) time.Duration {
	f, _ := r.fateOf(step)
	return f.duration()
}

func (r *run) fateOf(step order.Step) (fate, bool) {
	if i, found := r.graph.Index(step); found {
		return r.fates[i], true
	}
	return fate{status: wire.StepNotStarted}, false
}

func (r *run) step(i int) order.Step { return r.graph.Nodes[i].Step }

// doneBefore reports whether the log shows that a step was done before the one at an index started.
func (r *run) doneBefore(step order.Step, later int) bool {
	f, _ := r.fateOf(step)
	if own := r.fates[later].logged; f.logged != nil && own != nil {
		return f.logged.DoneBefore(own)
	}
	return f.status == wire.StepDone && f.logged == nil || f.implied && r.graph.Precedes(step, r.step(later))
}

// identifySteps returns the step of the plan that each step of the log is, and lists in unplanned those that the plan lacks.
func (r *run) identifySteps() []order.Step {
	planned := r.Apply.Graph
	deposed := map[addr.Instance][]order.Step{}
	for _, node := range planned.Steps() {
		if node.Deposed != "" {
			deposed[node.Addr] = append(deposed[node.Addr], node.Step)
		}
	}
	identified := map[*applylog.Step]order.Step{}
	if r.alone {
		r.unplanned = make([]order.Step, 0, len(r.log.Steps))
	}
	for _, o := range r.log.Objects {
		var own []order.Step
		for _, logged := range o.Steps {
			step := order.Step{Op: logged.Op, Addr: o.Addr}
			// The old object of a create-first replacement gets its key only during the apply, and -json gives no keys at all.
			left := slices.DeleteFunc(slices.Clone(deposed[o.Addr]), func(s order.Step) bool { return slices.Contains(own, s) })
			keyed := order.Step{Op: logged.Op, Addr: o.Addr, Deposed: logged.Key}
			isLeftover := !planned.Has(step) && o.Planned == "" && o.Step(wire.OpCreate) == nil && len(left) == 0
			switch isTaken := slices.Contains(own, step); {
			case logged.Key != "" && (isLeftover || planned.Has(keyed) || slices.Contains(o.Deposed, logged.Key) || isTaken):
				step = keyed
			case logged.Op == wire.OpDestroy && len(left) > 0 && (isTaken || !planned.Has(step)):
				step = left[0]
			}
			if step != (order.Step{Op: logged.Op, Addr: o.Addr}) {
				identified[logged] = step
			}
			own = append(own, step)
		}
		for _, step := range append(own, plannedSteps(o)...) {
			recent := r.unplanned[max(0, len(r.unplanned)-len(own)-len(o.Deposed)-2):]
			if !planned.Has(step) && !slices.Contains(recent, step) && (len(deposed[o.Addr]) == 0 || slices.Contains(own, step)) {
				r.unplanned = append(r.unplanned, step)
			}
		}
	}
	steps := make([]order.Step, len(r.log.Steps))
	for i, logged := range r.log.Steps {
		if steps[i] = identified[logged]; steps[i].Op == "" {
			steps[i] = order.Step{Op: logged.Op, Addr: logged.Addr}
		}
	}
	return steps
}

// plannedSteps returns the steps of an object by the printed plan.
func plannedSteps(o *applylog.Object) []order.Step {
	var steps []order.Step
	if o.Planned != "" {
		for _, op := range order.OpsOf(o.Action()) {
			steps = append(steps, order.Step{Op: op, Addr: o.Addr})
		}
	}
	for _, key := range o.Deposed {
		steps = append(steps, order.Step{Op: wire.OpDestroy, Addr: o.Addr, Deposed: key})
	}
	return steps
}

// creditEarlier marks as done the steps that an earlier try in the same log got done.
func (r *run) creditEarlier(applies []*applylog.Apply) {
	for _, apply := range applies {
		for _, logged := range apply.Steps {
			i, found := r.graph.Index(order.Step{Op: logged.Op, Addr: logged.Addr})
			if found && apply.Unit == r.log.Unit && logged.Status == wire.StepDone && r.fates[i].status == "" && !r.isListed(r.step(i)) {
				r.fates[i].status = wire.StepDone
			}
		}
	}
}

// isListed reports whether the plan printed in the log has a step's object.
func (r *run) isListed(step order.Step) bool {
	o := r.log.Object(step.Addr)
	return o != nil && (o.Planned != "" || len(o.Deposed) > 0)
}

// settleUnstarted gives its status to each step that the log does not show.
func (r *run) settleUnstarted() {
	var started []int
	for i, f := range r.fates {
		if f.logged != nil || f.status == wire.StepFailed {
			started = append(started, i)
		}
	}
	awaited := r.waits.Upstream(started)
	// failedBefore holds, for each node, a failed step that it waits for, or -1.
	failedBefore := slices.Repeat([]int{-1}, len(r.graph.Nodes))
	for _, node := range r.sorted {
		for _, arc := range r.waits.Waits[node] {
			if arc.On < len(r.fates) && r.fates[arc.On].status == wire.StepFailed {
				failedBefore[node] = arc.On
				break
			}
			failedBefore[node] = max(failedBefore[node], failedBefore[arc.On])
		}
	}
	for i := range r.fates {
		switch f := &r.fates[i]; {
		case f.status != "":
		case failedBefore[i] >= 0:
			f.status, f.blockedBy = wire.StepBlocked, failedBefore[i]
		case r.step(i).Op == wire.OpForget && !r.foreign && (r.log.Status == wire.ApplyComplete || awaited[i]):
			f.status = wire.StepDone // It prints nothing.
		default:
			f.status = wire.StepNotStarted
			// Without a printed plan, a log that starts at a step's first line may be whole or cut.
			f.implied = awaited[i] && (r.log.LacksStart || !r.log.HasWholePlan)
			f.unlogged = f.implied || r.log.LacksStart || r.step(i).Op == wire.OpForget && len(r.log.Steps) > 0
		}
	}
}

// annotateSteps writes each step's status and times into a result, whose order is g. timings is by index in r.graph.
func (r *run) annotateSteps(out *wire.Result, g *order.Graph, timings []*wire.Timing) {
	for i := range out.Steps {
		step, at, found := &out.Steps[i], i, true
		if g != r.graph {
			at, found = r.graph.Index(g.Nodes[i].Step)
		}
		if step.Status = wire.StepNotStarted; !found {
			continue
		}
		f := r.fates[at]
		step.Status, step.Unlogged, step.Timing = f.status, f.unlogged, timings[at]
		if f.logged != nil && f.logged.Timed {
			step.Seconds = new(f.logged.Elapsed.Seconds())
		}
		if f.status == wire.StepBlocked {
			step.BlockedBy = r.step(f.blockedBy).ID()
		}
	}
	// No time went to the steps that never ran.
	if last := len(g.CriticalPath) - 1; last > 0 && len(r.log.Steps) > 0 {
		for last > 0 && out.Steps[g.CriticalPath[last]].Timing == nil {
			last--
		}
		out.CriticalPath = out.CriticalPath[:last+1]
	}
}
