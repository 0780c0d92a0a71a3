package order

import (
	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Paths answers which steps of a graph are ordered.
type Paths struct {
	numbers map[string]int
	reach   *graph.Reach[*wire.Edge]
}

// NewPaths indexes a graph that has no loops.
func NewPaths(g *wire.Graph) *Paths {
	waits := &graph.Graph[*wire.Edge]{}
	p := &Paths{numbers: make(map[string]int, len(g.Steps)+len(g.Joins))}
	for _, step := range g.Steps {
		p.numbers[step.ID] = waits.Add()
	}
	for _, join := range g.Joins {
		p.numbers[join.ID] = waits.Add()
	}
	for i := range g.Edges {
		edge := &g.Edges[i]
		waits.Wait(p.numbers[edge.After], p.numbers[edge.Before], edge)
	}
	p.reach = graph.NewReach(waits)
	return p
}

// Has reports whether the graph has a step or join.
func (p *Paths) Has(id string) bool {
	_, found := p.numbers[id]
	return found
}

// Precedes reports whether both are in the graph, and before finishes before after starts.
func (p *Paths) Precedes(before, after string) bool {
	return p.Has(before) && p.Has(after) && p.reach.Waits(p.numbers[after], p.numbers[before])
}

// Edge returns a path from before to after as one edge, if there is such a path.
func (p *Paths) Edge(before, after string) (wire.Edge, bool) {
	if !p.Precedes(before, after) {
		return wire.Edge{}, false
	}
	var reasons, gathering []wire.Reason
	for _, arc := range p.reach.Path(p.numbers[after], p.numbers[before]) {
		if reason := arc.Label.Reason; reason.Rule == ruleAllInstances || reason.Rule == ruleInstance {
			gathering = append(gathering, reason)
		} else if len(reasons) < longestPath {
			reasons = append(append(reasons, reason), arc.Label.Via...)
		}
	}
	if reasons == nil {
		reasons = gathering[:1]
	}
	return wire.Edge{Before: before, After: after, Reason: reasons[0], Via: reasons[1:]}, true
}
