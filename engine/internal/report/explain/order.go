// Package explain answers questions about a result, and reduces its order to what is worth drawing.
//
// It reads nothing but the result. Every error is a mistake in the question, worded for the user.
package explain

import (
	"fmt"
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

// order indexes a graph. Its nodes are the steps, then the opaque modules, then the other joins.
type order struct {
	result *wire.Result
	graph  *wire.Graph
	// name is "apply" or "refresh".
	name string
	// steps are the nodes that people see. An opaque module counts as one.
	steps []wire.Step
	index map[string]int
	// earlier and later hold the neighbours of each node.
	earlier, later [][]arc
}

type arc struct {
	node int
	edge *wire.Edge
}

func newOrder(result *wire.Result, refresh bool) *order {
	o := &order{result: result, graph: &result.Graph, name: "apply"}
	if refresh {
		o.graph, o.name = &result.Refresh, "refresh"
	}
	o.steps = append(o.steps, o.graph.Steps...)
	for _, join := range o.graph.Joins {
		if join.Opaque != "" {
			o.steps = append(o.steps, wire.Step{ID: join.ID, Op: wire.OpModule, Address: join.Opaque})
		}
	}
	o.index = make(map[string]int, len(o.graph.Steps)+len(o.graph.Joins))
	for i, step := range o.steps {
		o.index[step.ID] = i
	}
	count := len(o.steps)
	for _, join := range o.graph.Joins {
		if join.Opaque == "" {
			o.index[join.ID] = count
			count++
		}
	}
	o.earlier, o.later = make([][]arc, count), make([][]arc, count)
	for i := range o.graph.Edges {
		edge := &o.graph.Edges[i]
		before, hasBefore := o.index[edge.Before]
		after, hasAfter := o.index[edge.After]
		if hasBefore && hasAfter {
			o.earlier[after] = append(o.earlier[after], arc{before, edge})
			o.later[before] = append(o.later[before], arc{after, edge})
		}
	}
	return o
}

func (o *order) isStep(node int) bool { return node < len(o.steps) }

// mark returns the set of the nodes.
func (o *order) mark(nodes []int) []bool {
	set := make([]bool, len(o.earlier))
	for _, node := range nodes {
		set[node] = true
	}
	return set
}

// trail is a path through joins, from its last edge back to its first. Paths share their tails.
type trail struct {
	edge *wire.Edge
	rest *trail
	// length counts the edges.
	length int
}

func (t *trail) then(edge *wire.Edge) *trail { return &trail{edge: edge, rest: t, length: t.len() + 1} }

func (t *trail) len() int {
	if t == nil {
		return 0
	}
	return t.length
}

// maxHops bounds the reasons of one link. Many links may share one very long chain of values.
const maxHops = 100

// edges returns up to maxHops edges, in the order of the trail.
func (t *trail) edges() []*wire.Edge {
	edges := make([]*wire.Edge, 0, min(t.len(), maxHops))
	for ; t != nil && len(edges) < maxHops; t = t.rest {
		edges = append(edges, t.edge)
	}
	return edges
}

// newLink words the edges of a path, given from After's end. The path has length edges in all.
func newLink(before, after string, edges []*wire.Edge, length int) wire.Link {
	link := wire.Link{Before: before, After: after, Reasons: make([]wire.Reason, 0, len(edges))}
	for _, edge := range edges {
		link.Reasons = appendReason(link.Reasons, edge.Reason)
		for _, reason := range edge.Via {
			link.Reasons = appendReason(link.Reasons, reason)
		}
		if link.Finding == "" {
			link.Finding = edge.Finding
		}
	}
	link.Reasons = withoutSelfEvident(link.Reasons)
	if more := length - len(edges); more > 0 {
		link.Reasons = append(link.Reasons, wire.Reason{
			Rule: edges[len(edges)-1].Reason.Rule, Text: fmt.Sprintf("The chain has %d more hops, which are among the result's edges.", more),
		})
	}
	return link
}

// withoutSelfEvident leaves out the hops between an instance and its own block, unless they are all there is.
func withoutSelfEvident(reasons []wire.Reason) []wire.Reason {
	selfEvident := func(reason wire.Reason) bool { return reason.Rule == "instance" || reason.Rule == "all-instances" }
	if !slices.ContainsFunc(reasons, func(reason wire.Reason) bool { return !selfEvident(reason) }) {
		return reasons
	}
	return slices.DeleteFunc(reasons, selfEvident)
}

// appendReason drops a repeat: the edges into and out of a join often stand for the same reference.
func appendReason(reasons []wire.Reason, reason wire.Reason) []wire.Reason {
	if len(reasons) == 0 || reasons[len(reasons)-1].Text != reason.Text {
		return append(reasons, reason)
	}
	if last := &reasons[len(reasons)-1]; last.Range == nil {
		last.Range = reason.Range
	}
	return reasons
}
