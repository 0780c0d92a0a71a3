package explain

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// Sketcher draws the steps of findings.
type Sketcher struct {
	result         *wire.Result
	apply, refresh *order
}

// NewSketcher returns a sketcher for the findings of a result.
func NewSketcher(result *wire.Result) *Sketcher { return &Sketcher{result: result} }

// Sketch returns a view of a few of a finding's steps, ordered as the result orders them, or nil if it has fewer than two.
// Two steps with no path between them may run at the same time.
func (s *Sketcher) Sketch(finding wire.Finding) *wire.View {
	o := s.orderOf(finding)
	steps := o.sample(finding)
	if len(steps) < 2 {
		return nil
	}
	small := &wire.Result{Order: s.result.Order, Findings: []wire.Finding{finding}}
	for _, step := range steps {
		small.Steps = append(small.Steps, o.steps[step])
		later := make([]bool, len(o.later))
		spread(later, []int{step}, o.later)
		for _, other := range steps {
			if later[other] && other != step {
				small.Edges = append(small.Edges, wire.Edge{Before: o.steps[step].ID, After: o.steps[other].ID})
			}
		}
	}
	view, err := View(small, wire.ViewOptions{})
	if err != nil {
		return nil
	}
	return view
}

func (s *Sketcher) orderOf(finding wire.Finding) *order {
	refresh := len(finding.Steps) > 0 && strings.HasPrefix(finding.Steps[0], string(wire.OpRefresh)+" ")
	kept := &s.apply
	if refresh {
		kept = &s.refresh
	}
	if *kept == nil {
		*kept = newOrder(s.result, refresh)
	}
	return *kept
}

// sample picks steps so that every resource and operation shows before any shows a second instance.
func (o *order) sample(finding wire.Finding) []int {
	const most, maxAlike = 10, 2
	var rounds [maxAlike][]int
	seen, alike := map[int]bool{}, map[string]int{}
	for _, id := range slices.Concat(finding.FailsAt, finding.Steps) {
		step, found := o.index[id]
		if !found || !o.isStep(step) || seen[step] {
			continue
		}
		seen[step] = true
		if kind := o.kindOf(step); alike[kind] < maxAlike {
			rounds[alike[kind]] = append(rounds[alike[kind]], step)
			alike[kind]++
		}
	}
	steps := slices.Concat(rounds[:]...)
	return slices.Sorted(slices.Values(steps[:min(len(steps), most)]))
}

// kindOf is a step's id with no instance keys.
func (o *order) kindOf(step int) string {
	instance, err := addr.ParseInstance(o.steps[step].Address)
	if err != nil {
		return o.steps[step].ID
	}
	return string(o.steps[step].Op) + " " + instance.Resource().String()
}
