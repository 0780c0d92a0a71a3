package render

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/wire"
)

// waves splits the steps by wave. A module whose source is missing is listed first in the wave after its inputs.
func waves(g wire.Graph) [][]wire.Step {
	steps := g.Steps
	if modules := opaqueModules(g); len(modules) > 0 {
		steps = slices.Concat(modules, steps)
		slices.SortStableFunc(steps, func(a, b wire.Step) int { return a.Wave - b.Wave })
	}
	var split [][]wire.Step
	for start, end := 0, 0; start < len(steps); start = end {
		for end < len(steps) && steps[end].Wave == steps[start].Wave {
			end++
		}
		split = append(split, steps[start:end])
	}
	return split
}

// opPrefix is the word before an address in a wave. It is "?" for an opaque module, whose operations are not known.
func opPrefix(op wire.Op) string {
	if op == wire.OpModule {
		return "? "
	}
	return string(op) + " "
}

func opaqueModules(g wire.Graph) []wire.Step {
	if !slices.ContainsFunc(g.Joins, func(join wire.Join) bool { return join.Opaque != "" }) {
		return nil
	}
	var joins graph.Graph[struct{}]
	joinAt, waveAfter := map[string]int{}, map[string]int{}
	for _, join := range g.Joins {
		joinAt[join.ID] = joins.Add()
	}
	for _, step := range g.Steps {
		waveAfter[step.ID] = step.Wave + 1
	}
	wave := make([]int, len(g.Joins))
	for _, edge := range g.Edges {
		if after, isJoin := joinAt[edge.After]; isJoin {
			wave[after] = max(wave[after], waveAfter[edge.Before])
			if before, isJoin := joinAt[edge.Before]; isJoin {
				joins.Wait(after, before, struct{}{})
			}
		}
	}
	var modules []wire.Step
	for _, i := range joins.Sort().Order {
		for _, arc := range joins.Waits[i] {
			wave[i] = max(wave[i], wave[arc.On])
		}
		if join := g.Joins[i]; join.Opaque != "" {
			modules = append(modules, wire.Step{ID: join.ID, Op: wire.OpModule, Address: join.Opaque, Wave: wave[i]})
		}
	}
	return modules
}
