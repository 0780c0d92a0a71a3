package order

import (
	"slices"
	"time"

	"github.com/plangraph/plangraph/engine/wire"
)

// WithSteps returns a graph that has further steps, of which nothing is known but that they were taken.
// Where two neighbours in the list create and destroy one object, they are the halves of a replacement, in their order.
func (g *Graph) WithSteps(steps []Step) *Graph {
	nodes, edges := slices.Grow(slices.Clone(g.Nodes), len(steps)), slices.Clone(g.Edges)
	for i, step := range steps {
		if i > 0 && step.SameObject(steps[i-1]) && (step.Op == wire.OpCreate && steps[i-1].Op == wire.OpDestroy || step.Op == wire.OpDestroy && steps[i-1].Op == wire.OpCreate) {
			edges = append(edges, Edge{Before: len(nodes) - 1, After: len(nodes), Why: halves[step.Op]})
		}
		nodes = append(nodes, Node{Step: step})
	}
	grown := NewGraph(nodes, edges)
	grown.Dropped = g.Dropped
	return grown
}

// halves gives the reason why the second half of a replacement waits, by its operation.
var halves = map[wire.Op]Worded{
	wire.OpCreate:  {{Rule: ruleReplace, Text: "The old object is destroyed before its replacement is created."}},
	wire.OpDestroy: {{Rule: ruleCreateFirst, Text: "The old object is destroyed after its replacement is created."}},
}

// WithWeights returns the graph with a weight for each step, and so with the critical path in time. Every node keeps its index.
func (g *Graph) WithWeights(weight func(step int) time.Duration) *Graph {
	timed := &Graph{Nodes: slices.Clone(g.Nodes), Edges: g.Edges, Dropped: g.Dropped, indexes: g.indexes}
	for i := range timed.Steps() {
		timed.Nodes[i].Weight = weight(i)
	}
	timed.CriticalPath = setWaves(timed.Nodes, timed.Edges)
	return timed
}
