package order

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// applyCycle words a loop that starts at a step, one hop from each step to the next.
func (e *explainer) applyCycle(loop []graph.Hop[*label]) wire.Cycle {
	cycle := wire.Cycle{Graph: "apply", Addresses: []string{}, Hops: []wire.Edge{}}
	var labels []*label
	var from node
	for _, hop := range loop {
		if labels == nil {
			from = e.nodes[hop.Before]
		}
		if labels = append(labels, hop.Label); e.isStep(hop.After) {
			to := e.nodes[hop.After]
			slices.Reverse(labels)
			cycle.Hops = append(cycle.Hops, e.edge(StepID(from.op, from.change), StepID(to.op, to.change), labels))
			cycle.Addresses, labels = append(cycle.Addresses, from.change.Addr.String()), nil
		}
	}
	slices.Sort(cycle.Addresses)
	cycle.Addresses = slices.Compact(cycle.Addresses)
	return cycle
}

// ReferenceCycles words the loops among a configuration's references, which stop a plan before it starts (rule 28).
func ReferenceCycles(g *refgraph.Graph, place Placer) []wire.Cycle {
	var cycles []wire.Cycle
	for _, loop := range g.Loops[:min(len(g.Loops), maxCycles)] {
		cycle := wire.Cycle{Graph: "plan", Addresses: []string{}}
		for _, hop := range loop {
			edge := hop.Label
			if edge.Before.Kind == refgraph.Resource {
				cycle.Addresses = append(cycle.Addresses, edge.Before.Name)
			}
			if !edge.Implied() {
				cycle.Hops = append(cycle.Hops, wire.Edge{Before: edge.Before.Name, After: edge.After.Name, Reason: wire.Reason{
					Rule: string(edge.Rule), Text: edge.Text(), Range: place(firstPlace(edge.Range, edge.After.Range)),
				}})
			}
		}
		slices.Sort(cycle.Addresses)
		cycles = append(cycles, cycle)
	}
	return cycles
}
