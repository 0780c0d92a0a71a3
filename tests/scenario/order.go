package scenario

import (
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// Order maps each step to every step that must wait for it. It is quadratic, so it suits small graphs only.
type Order map[string]map[string]bool

// StepOrder returns the order that a graph gives its steps.
func StepOrder(graph wire.Graph) Order {
	var edges []Pair
	for _, edge := range graph.Edges {
		edges = append(edges, Pair{edge.Before, edge.After})
	}
	var steps []string
	for _, step := range graph.Steps {
		steps = append(steps, step.ID)
	}
	return Closure(edges, steps)
}

// Closure returns the transitive closure of the edges, restricted to steps. A path may pass through other nodes.
func Closure(edges []Pair, steps []string) Order {
	next := map[string][]string{}
	for _, edge := range edges {
		next[edge.Before] = append(next[edge.Before], edge.After)
	}
	order := Order{}
	for _, step := range steps {
		order[step] = map[string]bool{}
	}
	for step, later := range order {
		seen := map[string]bool{}
		for pending := slices.Clone(next[step]); len(pending) > 0; pending = pending[1:] {
			if node := pending[0]; !seen[node] {
				seen[node] = true
				pending = append(pending, next[node]...)
				if order[node] != nil {
					later[node] = true
				}
			}
		}
	}
	return order
}

// Reduce returns the transitive reduction, sorted: the ordered pairs that have no step between them.
func (o Order) Reduce() []Pair {
	var pairs []Pair
	for step, later := range o {
		indirect := map[string]bool{}
		for middle := range later {
			for after := range o[middle] {
				indirect[after] = true
			}
		}
		for after := range later {
			if !indirect[after] {
				pairs = append(pairs, Pair{step, after})
			}
		}
	}
	slices.SortFunc(pairs, comparePairs)
	return pairs
}
