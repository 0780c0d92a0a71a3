package explain

import (
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// Sketch returns a view of a few of a finding's steps, ordered as the result orders them, or nil if it has fewer than two.
// Two steps with no path between them may run at the same time.
func (x *Index) Sketch(finding wire.Finding) *wire.View {
	o := x.orderOf(x.isAboutRefresh(finding))
	steps := o.sample(finding)
	if len(steps) < 2 {
		return nil
	}
	small := &wire.Result{Order: x.Result.Order, Findings: []wire.Finding{finding}}
	for _, step := range steps {
		small.Steps = append(small.Steps, o.steps[step])
		if change := x.changeOf(o.steps[step]); change != nil && change.Possible && !o.isRefresh() {
			small.Changes = append(small.Changes, *change)
		}
		later := make([]bool, len(o.later))
		markReachable(later, []int{step}, o.later)
		for _, other := range steps {
			if later[other] && other != step {
				small.Edges = append(small.Edges, wire.Edge{Before: o.steps[step].ID, After: o.steps[other].ID})
			}
		}
	}
	view, err := NewIndex(small, nil).View(wire.ViewOptions{})
	if err != nil {
		return nil
	}
	return view
}

// isAboutRefresh reports whether a finding's steps are those of the refresh.
func (x *Index) isAboutRefresh(finding wire.Finding) bool {
	if len(finding.Steps) == 0 {
		return false
	}
	_, found := x.orderOf(true).byID[finding.Steps[0]]
	return found
}

// sample picks a few of a finding's steps: first one for each resource and operation, then a second for each.
func (o *order) sample(finding wire.Finding) []int {
	const maxSteps, maxAlike = 10, 2
	var rounds [maxAlike][]int
	seen, alike := map[int]bool{}, map[string]int{}
	for _, id := range slices.Concat(finding.FailsAt, finding.Steps) {
		step, found := o.byID[id]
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
	return slices.Sorted(slices.Values(steps[:min(len(steps), maxSteps)]))
}

// kindOf is a step's id with no instance keys.
func (o *order) kindOf(step int) string {
	instance, ok := o.instanceAt(o.steps[step].Address)
	if !ok {
		return o.steps[step].ID
	}
	return string(o.steps[step].Op) + " " + instance.Resource().String()
}
