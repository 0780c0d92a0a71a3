package graph

// Reach answers many questions of the form "does this node wait for that one" about a graph with no loops.
//
// Most answers follow from the nodes' places in a depth-first order. The others take a search, and a node
// that many searches pass keeps the set of everything that it waits for, so that they can stop there.
type Reach[L any] struct {
	graph *Graph[L]
	// rank is a node's place in the order. It waits for nothing below lowest, and for all from solid up to its rank.
	rank, lowest, solid []int
	// seenIn is the last search that met a node.
	seenIn   []int
	searches int
	// work counts the arcs followed since the last closure, which must not cost more than they did.
	work     int
	passes   map[int]int
	closures map[int][]uint64
}

const (
	// busyAfter is the number of searches that pass a node before it keeps its closure.
	busyAfter   = 32
	maxClosures = 1024
)

// NewReach prepares for questions about g, which must not change afterwards.
func NewReach[L any](g *Graph[L]) *Reach[L] {
	sorting, n := g.Sort(), g.Len()
	r := &Reach[L]{
		graph: g, rank: sorting.Rank, lowest: make([]int, n), solid: make([]int, n), seenIn: make([]int, n),
		passes: map[int]int{}, closures: map[int][]uint64{},
	}
	waitedBy := make([]int, n)
	for rank, node := range sorting.Order {
		r.lowest[node] = rank
		for _, arc := range g.Waits[node] {
			r.lowest[node], waitedBy[arc.On] = min(r.lowest[node], r.lowest[arc.On]), rank
		}
		solid := rank
		for solid > 0 && waitedBy[sorting.Order[solid-1]] == rank {
			solid = r.solid[sorting.Order[solid-1]]
		}
		r.solid[node] = solid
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
		if goal >= r.solid[node] {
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

// closure counts a pass, and returns the node's closure as a bit set once the node is busy.
// A search that starts at a node with few arcs does not count, because the node behind it is the one to keep.
func (r *Reach[L]) closure(node int, start bool) []uint64 {
	if closure := r.closures[node]; closure != nil {
		return closure
	}
	if start && len(r.graph.Waits[node]) < busyAfter {
		return nil
	}
	if r.passes[node]++; r.passes[node] < busyAfter || r.work < r.graph.Len() {
		return nil
	}
	// The nodes behind this one were busy only because of it.
	r.passes, r.work = map[int]int{}, 0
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

// towards returns the arc of a node that leads to before and ends nearest to it.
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
