package graph

// Reach answers many questions of the form "does this node wait for that one" about a graph with no cycles.
//
// Most answers follow from the nodes' ranks in a depth-first order, and the rest take a search. When many searches visit a
// node, its transitive closure (every node that it waits for) is cached, so that later searches stop there.
type Reach[L any] struct {
	graph *Graph[L]
	// rank is each node's place in the order. A node waits for no node ranked below its lowest, and for every node ranked
	// from its allFrom up to its own rank. Only the ranks between those two take a search.
	rank, lowest, allFrom []int
	// seenIn holds, for each node, the number of the last search that reached it.
	seenIn   []int
	searches int
	// work counts the arcs followed since a closure was last cached. The next one is computed only when the searches have
	// cost as much as it will.
	work     int
	visits   map[int]int
	closures map[int][]uint64
}

const (
	// visitsBeforeCaching is the number of searches that must visit a node before its closure is cached.
	visitsBeforeCaching = 32
	maxClosures         = 1024
)

// NewReach prepares for questions about g, which must not change afterwards.
func NewReach[L any](g *Graph[L]) *Reach[L] {
	sorting, n := g.Sort(), g.Len()
	r := &Reach[L]{
		graph: g, rank: sorting.Rank, lowest: make([]int, n), allFrom: make([]int, n), seenIn: make([]int, n),
		visits: map[int]int{}, closures: map[int][]uint64{},
	}
	lastWaiter := make([]int, n)
	for rank, node := range sorting.Order {
		r.lowest[node] = rank
		for _, arc := range g.Waits[node] {
			r.lowest[node], lastWaiter[arc.On] = min(r.lowest[node], r.lowest[arc.On]), rank
		}
		allFrom := rank
		for allFrom > 0 && lastWaiter[sorting.Order[allFrom-1]] == rank {
			allFrom = r.allFrom[sorting.Order[allFrom-1]]
		}
		r.allFrom[node] = allFrom
	}
	return r
}

// Waits reports whether a path of one or more arcs leads from after to before.
func (r *Reach[L]) Waits(after, before int) bool {
	r.searches++
	goal := r.rank[before]
	for stack := []int{after}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if goal >= r.rank[node] || goal < r.lowest[node] {
			continue
		}
		if goal >= r.allFrom[node] {
			return true
		}
		if closure := r.closure(node, node == after); closure != nil {
			if closure[before/64]&(1<<(before%64)) != 0 {
				return true
			}
			continue
		}
		for _, arc := range r.graph.Waits[node] {
			if r.work++; arc.On == before {
				return true
			}
			if r.seenIn[arc.On] != r.searches {
				r.seenIn[arc.On], stack = r.searches, append(stack, arc.On)
			}
		}
	}
	return false
}

// closure records a visit to a node, and returns the node's closure as a bit set, or nil if that is not yet worth caching.
// Starting a search at a node with few arcs is not a visit: it is better to cache a node further on, which other searches
// share.
func (r *Reach[L]) closure(node int, start bool) []uint64 {
	if closure := r.closures[node]; closure != nil {
		return closure
	}
	if start && len(r.graph.Waits[node]) < visitsBeforeCaching {
		return nil
	}
	if r.visits[node]++; r.visits[node] < visitsBeforeCaching || r.work < r.graph.Len() {
		return nil
	}
	// Searches will now stop here, so the visits that they made to the nodes beyond no longer count.
	r.visits, r.work = map[int]int{}, 0
	if len(r.closures) == maxClosures {
		clear(r.closures)
	}
	closure := make([]uint64, r.graph.Len()/64+1)
	for other, marked := range r.graph.Upstream([]int{node}) {
		if marked {
			closure[other/64] |= 1 << (other % 64)
		}
	}
	r.closures[node] = closure
	return closure
}

// Path returns the arcs of one path from after to before, or nil.
func (r *Reach[L]) Path(after, before int) []Arc[L] {
	if !r.Waits(after, before) {
		return nil
	}
	var path []Arc[L]
	for at := after; at != before; at = path[len(path)-1].On {
		path = append(path, r.towards(at, before))
	}
	return path
}

// towards returns the next arc on a path from node to before. Of several, it picks the one whose end is ranked nearest to
// before.
func (r *Reach[L]) towards(node, before int) (best Arc[L]) {
	found := false
	for _, arc := range r.graph.Waits[node] {
		if arc.On == before {
			return arc
		}
		if (!found || r.rank[arc.On] < r.rank[best.On]) && r.Waits(arc.On, before) {
			best, found = arc, true
		}
	}
	return best
}
