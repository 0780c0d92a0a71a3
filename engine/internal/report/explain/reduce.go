package explain

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/wire"
)

// reduction finds the links of a view: a transitive reduction that also removes the joins.
// Its vertices are the view's nodes, and then the joins.
//
// It visits the vertices in dependency order, and gives each its sources: the nodes that it waits for, directly or
// through joins, without those that another of them already waits for. Dropping those at every join, and not once
// at the end, keeps the work linear in a long chain. Collapsing groups can create a cycle among nodes. No link
// within such a cycle is dropped.
type reduction struct {
	view  *wire.View
	graph graph.Graph[*wire.Edge]
	// keepImplied keeps the links that other links imply.
	keepImplied bool
	// level is the depth of each vertex: greater than that of all that it waits for, but equal within a cycle.
	level   []int
	sorting *graph.Sorting
	sources [][]source
	// merged, listed and reached are sets of vertices, reused by each call of findSources. A vertex is in a set if
	// its entry equals that call's stamp. They hold the neighbours seen, the candidates, and the implied nodes.
	merged, listed, reached []int
	// position is where each listed node is among the candidates.
	position []int
	// fuel is how many more sources may be examined before the reduction gives up.
	fuel int
}

// source is a node that a vertex waits for, and the path between them.
type source struct {
	node  int
	trail *trail
}

// candidate is a source of a neighbour, and the edge from that neighbour.
type candidate struct {
	source
	edge *wire.Edge
}

func newReduction(o *order, view *wire.View, nodeOf []int, shown []bool, keepImplied bool) *reduction {
	vertex := func(node int) int {
		if o.isStep(node) {
			return nodeOf[node]
		}
		return len(view.Nodes) + node - len(o.steps)
	}
	size := len(view.Nodes) + len(o.earlier) - len(o.steps)
	r := &reduction{
		view: view, keepImplied: keepImplied, level: make([]int, size), sources: make([][]source, size),
		merged: make([]int, size), listed: make([]int, size), reached: make([]int, size), position: make([]int, size),
	}
	r.graph.Waits = make([][]graph.Arc[*wire.Edge], size)
	for node, arcs := range o.earlier {
		for _, before := range arcs {
			if shown[node] && shown[before.node] && vertex(node) != vertex(before.node) {
				r.graph.Wait(vertex(node), vertex(before.node), before.edge)
			}
		}
	}
	r.sorting = r.graph.Sort()
	r.fuel = 1<<20 + 16*(size+len(o.graph.Edges))
	return r
}

func (r *reduction) isNode(vertex int) bool { return vertex < len(r.view.Nodes) }

// run adds the links to the view. It gives up, and returns false, when there would be more than maxLinks.
func (r *reduction) run(maxLinks int) bool {
	r.fuel += 16 * maxLinks
	order := r.schedule()
	for _, vertex := range order {
		if r.findSources(vertex); r.isNode(vertex) {
			maxLinks -= len(r.sources[vertex])
		}
		if maxLinks < 0 || r.fuel < 0 {
			return false
		}
	}
	for _, vertex := range slices.DeleteFunc(order, func(vertex int) bool { return !r.isNode(vertex) }) {
		for _, s := range r.sources[vertex] {
			r.view.Links = append(r.view.Links, newLink(r.view.Nodes[s.node].ID, r.view.Nodes[vertex].ID, s.trail.edges(), s.trail.len()))
		}
	}
	return true
}

// schedule sets the levels, and orders the vertices so that each join comes before whatever waits for it.
func (r *reduction) schedule() []int {
	passed := make([]int, len(r.sorting.SCCs))
	for _, vertex := range r.sorting.Order {
		members := []int{vertex}
		if scc := r.sorting.SCC[vertex]; scc >= 0 {
			if passed[scc]++; passed[scc] < len(r.sorting.SCCs[scc]) {
				continue // A cycle gets its level at its last vertex, when all that it waits for has a level.
			}
			members = r.sorting.SCCs[scc]
		}
		level := 0
		for _, member := range members {
			for _, arc := range r.graph.Waits[member] {
				level = max(level, r.level[arc.On]+1)
			}
		}
		for _, member := range members {
			r.level[member] = level
		}
	}
	joins := graph.Graph[*wire.Edge]{Waits: slices.Clone(r.graph.Waits)}
	clear(joins.Waits[:len(r.view.Nodes)])
	rank := joins.Sort().Rank
	for node := range r.view.Nodes {
		rank[node] = len(rank) + node
	}
	return slices.SortedFunc(slices.Values(r.sorting.Order), func(a, b int) int {
		return cmp.Or(r.level[a]-r.level[b], rank[a]-rank[b])
	})
}

func (r *reduction) findSources(vertex int) {
	stamp := vertex + 1
	var candidates []candidate
	neighbours := 0
	for _, arc := range r.graph.Waits[vertex] {
		if r.merged[arc.On] == stamp {
			continue
		}
		r.merged[arc.On] = stamp
		neighbours++
		offered := r.sources[arc.On]
		if r.isNode(arc.On) {
			offered = []source{{node: arc.On}}
		}
		r.fuel -= len(offered)
		for _, s := range offered {
			if r.listed[s.node] != stamp && s.node != vertex {
				r.listed[s.node], r.position[s.node] = stamp, len(candidates)
				candidates = append(candidates, candidate{s, arc.Label})
			} else if s.node != vertex && s.trail.len() < candidates[r.position[s.node]].trail.len() {
				candidates[r.position[s.node]] = candidate{s, arc.Label}
			}
		}
	}
	if !r.keepImplied && len(candidates) > 1 && (neighbours > 1 || r.sorting.SCC[r.graph.Waits[vertex][0].On] >= 0) {
		r.markImplied(vertex, candidates)
	}
	for _, c := range candidates {
		if r.reached[c.node] != stamp {
			r.sources[vertex] = append(r.sources[vertex], source{c.node, c.trail.then(c.edge)})
		}
	}
}

// markImplied adds to the set reached each candidate that another candidate waits for. Its search is bounded,
// so in a huge graph a link that only a long path implies may stay. Such a link is redundant, but true.
func (r *reduction) markImplied(vertex int, candidates []candidate) {
	const totalSearch, leastSearch = 20 << 20, 128
	stamp, lowest, highest := vertex+1, r.level[vertex], 0
	var queue []int
	for _, c := range candidates {
		if !r.sorting.SameSCC(c.node, vertex) {
			lowest, highest = min(lowest, r.level[c.node]), max(highest, r.level[c.node])
			queue = append(queue, c.node)
		}
	}
	undecided := 0
	for _, node := range queue {
		if r.level[node] < highest {
			undecided++
		}
	}
	budget := max(leastSearch, totalSearch/len(r.level)) + 8*len(candidates)
	looped := map[int]bool{}
	for i := 0; i < len(queue) && undecided > 0 && budget > 0; i++ {
		node := queue[i]
		if r.level[node] <= lowest {
			continue
		}
		if scc := r.sorting.SCC[node]; scc >= 0 && !looped[scc] {
			looped[scc], queue = true, append(queue, r.sorting.SCCs[scc]...)
			budget -= len(r.sorting.SCCs[scc])
		}
		for _, s := range r.sources[node] {
			if budget--; r.reached[s.node] == stamp || r.level[s.node] < lowest || r.sorting.SameSCC(s.node, node) {
				continue
			}
			if r.reached[s.node] = stamp; r.listed[s.node] == stamp {
				undecided--
			} else {
				queue = append(queue, s.node)
			}
		}
	}
}
