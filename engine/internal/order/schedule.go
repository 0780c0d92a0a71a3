package order

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Empty returns a graph with no steps.
func Empty() wire.Graph {
	return wire.Graph{Steps: []wire.Step{}, Joins: []wire.Join{}, Edges: []wire.Edge{}, CriticalPath: []string{}}
}

// Schedule gives each step its wave, sorts the steps by wave, and finds the critical path.
// Steps of one wave keep their order. The graph must have no loop.
func Schedule(g *wire.Graph) {
	waits := graph.Graph[struct{}]{Waits: make([][]graph.Arc[struct{}], len(g.Steps)+len(g.Joins))}
	numbers := make(map[string]int, waits.Len())
	for i, step := range g.Steps {
		numbers[step.ID] = i
	}
	for i, join := range g.Joins {
		numbers[join.ID] = len(g.Steps) + i
	}
	for _, edge := range g.Edges {
		waits.Wait(numbers[edge.After], numbers[edge.Before], struct{}{})
	}
	// chain is the number of steps on the longest chain that ends with a node, and previous the step before it there.
	chain, previous := make([]int, waits.Len()), slices.Repeat([]int{-1}, waits.Len())
	for _, id := range waits.Sort().Order {
		for _, arc := range waits.Waits[id] {
			if chain[arc.On] > chain[id] {
				if chain[id], previous[id] = chain[arc.On], arc.On; arc.On >= len(g.Steps) {
					previous[id] = previous[arc.On]
				}
			}
		}
		if id < len(g.Steps) {
			g.Steps[id].Wave = chain[id]
			chain[id]++
		}
	}
	g.CriticalPath = []string{}
	if len(g.Steps) > 0 {
		for id := slices.Index(chain, slices.Max(chain)); id >= 0; id = previous[id] {
			g.CriticalPath = append(g.CriticalPath, g.Steps[id].ID)
		}
	}
	slices.Reverse(g.CriticalPath)
	byWave := make([][]wire.Step, len(g.CriticalPath))
	for _, step := range g.Steps {
		byWave[step.Wave] = append(byWave[step.Wave], step)
	}
	g.Steps = g.Steps[:0]
	for _, wave := range byWave {
		g.Steps = append(g.Steps, wave...)
	}
}
