package order

import (
	"cmp"
	"slices"
	"time"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Graph is a set of steps, and what must finish before what. It has no loops, and is not changed once it is made.
type Graph struct {
	// Nodes holds the steps, sorted by wave, and then the joins.
	Nodes []Node
	Edges []Edge
	// CriticalPath holds the indexes in Nodes of the heaviest chain of steps, first step first.
	// Among chains of equal weight, as when no step has a weight, it is the one with most steps.
	CriticalPath []int
	// Dropped holds, in a safe order, the edges of the real order that were reversed or removed.
	Dropped []Hop

	// indexes and reach are built on first use.
	indexes map[Step]int
	reach   *graph.Reach[*Edge]
}

// Node is a step, or else a join.
type Node struct {
	Step
	// Join is nil for a step.
	Join *Join
	// Weight is how long the step takes. It is zero where that was not measured.
	Weight time.Duration
	// Wave is the number of steps on the longest chain before this one. NewGraph sets it.
	Wave int
	// Batch names, in a safe refresh order, a group of reads that one provider could make together.
	Batch string
}

// Join is a point that order passes through, and that does no work. With one, N steps wait for M in N + M edges.
type Join struct {
	// Label says what the join stands for, such as "local.subnets".
	Label string
	// Tag tells apart the joins that have the same label.
	Tag string
	// Opaque says that the join stands for a module whose source is not at hand. Label is then its address.
	Opaque bool
}

// Edge says that the node at index Before finishes before the one at After starts.
type Edge struct {
	Before, After int
	Why           Why
	// Finding is, on an edge that only the safe order has, the ID of the finding that asks for it.
	Finding string
}

// Hop is an edge apart from any graph: part of a cycle, a whole path between two steps, or an edge that was dropped.
type Hop struct {
	Before, After Node
	Why           Why
	Finding       string
}

// Why explains an edge. Most edges of most graphs are never shown, so the sentences are made only when asked for.
type Why interface {
	// Reasons returns at least one reason. There are more when the edge passes through values: those run from After towards Before.
	Reasons() []wire.Reason
}

// Worded is a Why whose sentences are already made.
type Worded []wire.Reason

// Reasons implements Why.
func (w Worded) Reasons() []wire.Reason { return w }

// NewGraph makes a graph of nodes, in any order, and edges between their indexes, which must form no loop.
// It gives each step its wave and finds the critical path. Steps of one wave keep their order. It takes over both slices.
func NewGraph(nodes []Node, edges []Edge) *Graph {
	critical := setWaves(nodes, edges)
	sorted := make([]int, len(nodes))
	for i := range sorted {
		sorted[i] = i
	}
	rank := func(i int) int {
		if nodes[i].Join != nil {
			return len(nodes)
		}
		return nodes[i].Wave
	}
	slices.SortFunc(sorted, func(a, b int) int { return cmp.Or(rank(a)-rank(b), a-b) })

	g, moved := &Graph{Nodes: nodes, Edges: edges}, make([]int, len(nodes))
	for to, from := range sorted {
		moved[from] = to
	}
	rearrange(nodes, slices.Clone(moved))
	for i := range edges {
		edges[i].Before, edges[i].After = moved[edges[i].Before], moved[edges[i].After]
	}
	for _, step := range critical {
		g.CriticalPath = append(g.CriticalPath, moved[step])
	}
	return g
}

// rearrange moves each node to the index that places has for it. It uses places up.
func rearrange(nodes []Node, places []int) {
	for i := range nodes {
		for to := places[i]; to != i; to = places[i] {
			nodes[i], nodes[to] = nodes[to], nodes[i]
			places[i], places[to] = places[to], to
		}
	}
}

// chain is the heaviest chain of steps that ends at some node.
type chain struct {
	weight time.Duration
	steps  int
	// last is the index of its last step, or -1 when it has none.
	last int
}

func (c chain) heavierThan(other chain) bool {
	return cmp.Or(cmp.Compare(c.weight, other.weight), c.steps-other.steps) > 0
}

// setWaves sets the wave of each step, and returns the critical path.
func setWaves(nodes []Node, edges []Edge) []int {
	waits := waitsOf(nodes, edges)
	// depth counts the steps on the longest chain that ends at each node. previous is the step before it on the heaviest.
	heaviest, depth, previous := make([]chain, len(nodes)), make([]int, len(nodes)), make([]int, len(nodes))
	for _, i := range waits.Sort().Order {
		best := chain{last: -1}
		for _, arc := range waits.Waits[i] {
			if depth[i] = max(depth[i], depth[arc.On]); heaviest[arc.On].heavierThan(best) {
				best = heaviest[arc.On]
			}
		}
		if previous[i] = best.last; nodes[i].Join == nil {
			nodes[i].Wave = depth[i]
			depth[i]++
			best = chain{best.weight + nodes[i].Weight, best.steps + 1, i}
		}
		heaviest[i] = best
	}

	critical := chain{last: -1}
	for i, candidate := range heaviest {
		if nodes[i].Join == nil && candidate.heavierThan(critical) {
			critical = candidate
		}
	}
	var path []int
	for step := critical.last; step >= 0; step = previous[step] {
		path = append(path, step)
	}
	slices.Reverse(path)
	return path
}

// Waits returns the edges by the node that waits, and the nodes with each after those that it waits for.
func (g *Graph) Waits() (waits graph.Graph[*Edge], sorted []int) {
	waits = *waitsOf(g.Nodes, g.Edges)
	return waits, waits.Sort().Order
}

func waitsOf(nodes []Node, edges []Edge) *graph.Graph[*Edge] {
	waits := &graph.Graph[*Edge]{Waits: make([][]graph.Arc[*Edge], len(nodes))}
	counts := make([]int, len(nodes))
	for i := range edges {
		counts[edges[i].After]++
	}
	room := make([]graph.Arc[*Edge], len(edges))
	for node, count := range counts {
		waits.Waits[node], room = room[:0:count], room[count:]
	}
	for i := range edges {
		waits.Wait(edges[i].After, edges[i].Before, &edges[i])
	}
	return waits
}

// Steps returns the nodes that are steps.
func (g *Graph) Steps() []Node {
	if firstJoin := slices.IndexFunc(g.Nodes, func(n Node) bool { return n.Join != nil }); firstJoin >= 0 {
		return g.Nodes[:firstJoin]
	}
	return g.Nodes
}
