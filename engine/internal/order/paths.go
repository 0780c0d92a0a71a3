package order

import (
	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Index returns the place of a step in Nodes, if the graph has it.
func (g *Graph) Index(step Step) (int, bool) {
	if g.indexes == nil {
		g.indexes = make(map[Step]int, len(g.Nodes))
		for i, node := range g.Steps() {
			g.indexes[node.Step] = i
		}
	}
	i, found := g.indexes[step]
	return i, found
}

// Has reports whether the graph has a step.
func (g *Graph) Has(step Step) bool {
	_, found := g.Index(step)
	return found
}

// Precedes reports whether the graph has both steps, and before finishes before after starts.
func (g *Graph) Precedes(before, after Step) bool {
	first, hasFirst := g.Index(before)
	second, hasSecond := g.Index(after)
	if !hasFirst || !hasSecond {
		return false
	}
	if g.reach == nil {
		g.reach = graph.NewReach(waitsOf(g.Nodes, g.Edges))
	}
	return g.reach.Waits(second, first)
}

// Ordered reports whether one of two steps waits for the other.
func (g *Graph) Ordered(a, b Step) bool { return g.Precedes(a, b) || g.Precedes(b, a) }

// Path returns a path from before to after as one hop, if there is such a path.
func (g *Graph) Path(before, after Step) (Hop, bool) {
	if !g.Precedes(before, after) {
		return Hop{}, false
	}
	// The reasons that only tie an instance to its own block are left out, unless there are no others.
	var reasons, selfEvident []wire.Reason
	for _, arc := range g.reach.Path(g.indexes[after], g.indexes[before]) {
		if own := arc.Label.Why.Reasons(); own[0].Rule == ruleAllInstances || own[0].Rule == ruleInstance {
			selfEvident = append(selfEvident, own[0])
		} else if len(reasons) < maxFoldedReasons {
			reasons = append(reasons, own...)
		}
	}
	if reasons == nil {
		reasons = selfEvident[:1]
	}
	return Hop{Before: Node{Step: before}, After: Node{Step: after}, Why: Worded(reasons)}, true
}
