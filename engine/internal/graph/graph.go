// Package graph is a directed graph of "waits for" arcs, with the searches that ordering needs.
//
// Nothing here recurses, because a chain may be longer than a WebAssembly host's stack is deep.
package graph

import "slices"

// Arc is an edge, stored with the node that waits. On is the node that it waits for.
type Arc[L any] struct {
	On    int
	Label L
}

// Graph has the nodes 0 to Len()-1. The zero value is empty.
type Graph[L any] struct {
	// Waits holds the arcs of each node.
	Waits [][]Arc[L]
}

// Len returns the number of nodes.
func (g *Graph[L]) Len() int { return len(g.Waits) }

// Add returns a new node.
func (g *Graph[L]) Add() int {
	g.Waits = append(g.Waits, nil)
	return len(g.Waits) - 1
}

// Wait makes after wait for before.
func (g *Graph[L]) Wait(after, before int, label L) {
	g.Waits[after] = append(g.Waits[after], Arc[L]{On: before, Label: label})
}

// Drop removes the arcs for which drop is true.
func (g *Graph[L]) Drop(drop func(after int, arc Arc[L]) bool) {
	for after, arcs := range g.Waits {
		g.Waits[after] = slices.DeleteFunc(arcs, func(arc Arc[L]) bool { return drop(after, arc) })
	}
}

// Upstream returns, for each node, whether it is a seed or a seed waits for it, directly or not.
func (g *Graph[L]) Upstream(seeds []int) []bool {
	marked := make([]bool, g.Len())
	for stack := slices.Clone(seeds); len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if marked[node] {
			continue
		}
		marked[node] = true
		for _, arc := range g.Waits[node] {
			stack = append(stack, arc.On)
		}
	}
	return marked
}

// Dependents returns a function that says, for each node, whether it waits for any of some nodes, directly or not.
// It sees the graph as it is when Dependents is called.
func (g *Graph[L]) Dependents() func(nodes ...int) []bool {
	reversed := &Graph[struct{}]{Waits: make([][]Arc[struct{}], g.Len())}
	for node, arcs := range g.Waits {
		for _, arc := range arcs {
			reversed.Wait(arc.On, node, struct{}{})
		}
	}
	return func(nodes ...int) []bool {
		var direct []int
		for _, node := range nodes {
			for _, arc := range reversed.Waits[node] {
				direct = append(direct, arc.On)
			}
		}
		return reversed.Upstream(direct)
	}
}

// Sorting is a topological order of a graph, together with the cycles that keep the order from being complete.
type Sorting struct {
	// Order puts each node after those that it waits for, except across an arc that closes a cycle.
	Order []int
	// Rank is each node's place in Order.
	Rank []int
	// SCCs are the strongly connected components that contain a cycle: sets of nodes that all wait for each other. Each is
	// sorted.
	SCCs [][]int
	// SCC is each node's index in SCCs, or -1 for a node that is on no cycle.
	SCC []int
}

// SameSCC reports whether two nodes are in the same SCC.
func (s *Sorting) SameSCC(a, b int) bool { return s.SCC[a] >= 0 && s.SCC[a] == s.SCC[b] }

// Sort orders the nodes, by Tarjan's search for strongly connected components.
func (g *Graph[L]) Sort() *Sorting {
	n := g.Len()
	s := &Sorting{Order: make([]int, 0, n), Rank: make([]int, n), SCC: slices.Repeat([]int{-1}, n)}
	type visit struct{ index, lowLink, nextArc int }
	visits := make([]visit, n)
	placed := make([]bool, n)
	var path, finished []int
	clock := 0
	enter := func(node int) {
		clock++
		visits[node] = visit{index: clock, lowLink: clock}
		path = append(path, node)
	}
	for root := range n {
		if visits[root].index == 0 {
			enter(root)
		}
		for len(path) > 0 {
			node := path[len(path)-1]
			v := &visits[node]
			if v.nextArc < len(g.Waits[node]) {
				on := g.Waits[node][v.nextArc].On
				if visits[on].index == 0 {
					enter(on)
					continue
				}
				if v.nextArc++; !placed[on] {
					v.lowLink = min(v.lowLink, visits[on].lowLink)
				}
				continue
			}
			path = path[:len(path)-1]
			finished = append(finished, node)
			if v.lowLink < v.index {
				continue
			}
			start := len(finished) - 1
			for start > 0 && visits[finished[start-1]].index > v.index {
				start--
			}
			for _, member := range finished[start:] {
				placed[member] = true
			}
			s.addComponent(finished[start:], slices.ContainsFunc(g.Waits[node], func(arc Arc[L]) bool { return arc.On == node }))
			finished = finished[:start]
		}
	}
	return s
}

// addComponent appends a component to the order, and records it in SCCs if it contains a cycle.
func (s *Sorting) addComponent(component []int, waitsForItself bool) {
	cyclic := len(component) > 1 || waitsForItself
	for _, node := range component {
		s.Rank[node] = len(s.Order)
		s.Order = append(s.Order, node)
		if cyclic {
			s.SCC[node] = len(s.SCCs)
		}
	}
	if cyclic {
		s.SCCs = append(s.SCCs, slices.Sorted(slices.Values(component)))
	}
}
