package order

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file turns graphs into their form in a result. It is the only place that spells the id of a step or a join.

// ID returns the step's id in a result, such as "destroy aws_vpc.main".
func (s Step) ID() string {
	return string(s.Op) + " " + s.Addr.String() + addr.DeposedSuffix(s.Deposed)
}

// ID returns the id of the step or join in a result.
func (n Node) ID() string {
	switch {
	case n.Join == nil:
		return n.Step.ID()
	case n.Join.Tag == "":
		return "join " + n.Join.Label
	default:
		return "join " + n.Join.Label + " #" + n.Join.Tag
	}
}

// Wire returns the graph as a result has it.
func (g *Graph) Wire() wire.Graph {
	out := wire.Graph{
		Steps: make([]wire.Step, 0, len(g.Steps())), Joins: []wire.Join{},
		Edges: make([]wire.Edge, len(g.Edges)), CriticalPath: make([]string, len(g.CriticalPath)),
	}
	ids := make([]string, len(g.Nodes))
	for i, node := range g.Nodes {
		ids[i] = node.ID()
		if node.Join == nil {
			out.Steps = append(out.Steps, wireStep(ids[i], node))
			continue
		}
		join := wire.Join{ID: ids[i], Label: node.Join.Label}
		if node.Join.Opaque {
			join.Opaque = join.Label
		}
		out.Joins = append(out.Joins, join)
	}
	for i, edge := range g.Edges {
		out.Edges[i] = wireEdge(ids[edge.Before], ids[edge.After], edge.Why, edge.Finding)
	}
	for i, step := range g.CriticalPath {
		out.CriticalPath[i] = ids[step]
	}
	for _, hop := range g.Dropped {
		out.Dropped = append(out.Dropped, hop.Wire())
	}
	return out
}

func wireStep(id string, node Node) wire.Step {
	address := id[len(node.Op)+1:] // Sharing the id's bytes saves memory in a large plan.
	if node.Deposed != "" {
		address = node.Addr.String()
	}
	return wire.Step{ID: id, Op: node.Op, Address: address, Deposed: node.Deposed, Wave: node.Wave, Batch: node.Batch}
}

// Wire returns the hop as a result has it.
func (h Hop) Wire() wire.Edge { return wireEdge(h.Before.ID(), h.After.ID(), h.Why, h.Finding) }

func wireEdge(before, after string, why Why, finding string) wire.Edge {
	reasons := why.Reasons()
	edge := wire.Edge{Before: before, After: after, Reason: reasons[0], Finding: finding}
	if len(reasons) > 1 {
		edge.Via = slices.Clip(reasons[1:])
	}
	return edge
}
