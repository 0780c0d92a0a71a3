package order

import (
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/graph"
)

// path is an edge of the reduced graph: from a step or a kept join, through the nodes that were folded into it.
type path struct {
	from int
	// labels run from the waiting end towards from.
	labels []*label
}

// A node is folded into the edges through it only while they stay few and their reasons short.
// Past these bounds it stays as a join, which keeps both the graph and the work linear.
const (
	maxFoldedEdges   = 12
	maxFoldedReasons = 12
)

// reduce returns the steps, and the fewest joins that keep the graph small. An arc that closes a loop is left out.
func (b *builder) reduce(sorting *graph.Sorting, e *explainer) *Graph {
	b.Drop(func(after int, arc graph.Arc[*label]) bool { return sorting.Rank[arc.On] >= sorting.Rank[after] })
	var ends []int
	for id, n := range b.nodes {
		if b.isStep(id) || b.isOpaque(id) && n.name != "" {
			ends = append(ends, id)
		}
	}
	leadsToStep, waiters := b.Upstream(ends), make([]int, b.Len())
	for id, arcs := range b.Waits {
		for _, arc := range arcs {
			if leadsToStep[id] {
				waiters[arc.On]++
			}
		}
	}

	paths, kept := make([][]path, b.Len()), make([]bool, b.Len())
	seenAt := make([]int, b.Len()) // A source's place in the paths being gathered, plus one.
	for _, id := range sorting.Order {
		if !leadsToStep[id] {
			continue
		}
		var in []path
		longest := 0
		offer := func(from int, first *label, rest []*label) {
			at := seenAt[from] - 1
			if at >= 0 && len(in[at].labels) <= len(rest)+1 {
				return
			}
			p := path{from, append(append(make([]*label, 0, len(rest)+1), first), rest...)}
			if longest = max(longest, len(p.labels)); at >= 0 {
				in[at] = p
			} else {
				in, seenAt[from] = append(in, p), len(in)+1
			}
		}
		for _, arc := range b.Waits[id] {
			if kept[arc.On] {
				offer(arc.On, arc.Label, nil)
				continue
			}
			for _, p := range paths[arc.On] {
				offer(p.from, arc.Label, p.labels)
			}
		}
		for _, p := range in {
			seenAt[p.from] = 0
		}
		ins, outs := len(in), waiters[id]
		folds := ins == 0 || ins*outs <= ins+outs && max(ins, outs) <= maxFoldedEdges && longest < maxFoldedReasons
		paths[id], kept[id] = in, b.isStep(id) || b.isOpaque(id) || !folds
	}
	return b.emit(kept, paths, e)
}

// emit makes the graph of the nodes that are kept, with one edge for each of their paths.
func (b *builder) emit(kept []bool, paths [][]path, e *explainer) *Graph {
	var nodes []Node
	indexes, namesakes, edgeCount := make([]int, b.Len()), map[string]int{}, 0
	for id, n := range b.nodes {
		if !kept[id] {
			continue
		}
		indexes[id], edgeCount = len(nodes), edgeCount+len(paths[id])
		if b.isStep(id) {
			nodes = append(nodes, Node{Step: n.step()})
			continue
		}
		join := &Join{Label: n.name, Opaque: b.isOpaque(id)}
		if namesakes[n.name]++; namesakes[n.name] > 1 {
			join.Tag = strconv.Itoa(namesakes[n.name])
		}
		nodes = append(nodes, Node{Join: join})
	}
	edges := make([]Edge, 0, edgeCount)
	for id := range b.nodes {
		for _, p := range paths[id] {
			if kept[id] {
				edges = append(edges, Edge{Before: indexes[p.from], After: indexes[id], Why: &labelled{e, p.labels}})
			}
		}
	}
	return NewGraph(nodes, edges)
}
