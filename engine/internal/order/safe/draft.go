package safe

import (
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/wire"
)

// draft is a real order under correction.
type draft struct {
	graph.Graph[link]
	nodes   []node
	numbers map[string]int
	dropped []wire.Edge
	// turned holds the finding of each create-first replacement that is now destroy-first, by address.
	turned map[string]string
}

// node is a step, or else a join.
type node struct {
	step *wire.Step
	join *wire.Join
	// cutFor is the finding for which some stopped waiting for a join.
	cutFor string
}

// link is where an arc comes from: a real edge, a copy of one that was made for a finding, or a wish.
type link struct {
	edge    *wire.Edge
	finding string
	wish    *wish
}

type arc = graph.Arc[link]

func newDraft(from *wire.Graph) *draft {
	d := &draft{numbers: make(map[string]int, len(from.Steps)+len(from.Joins)), turned: map[string]string{}}
	for i := range from.Steps {
		d.add(from.Steps[i].ID, node{step: &from.Steps[i]})
	}
	for i := range from.Joins {
		d.add(from.Joins[i].ID, node{join: &from.Joins[i]})
	}
	for i := range from.Edges {
		edge := &from.Edges[i]
		d.Wait(d.numbers[edge.After], d.numbers[edge.Before], link{edge: edge})
	}
	return d
}

func (d *draft) add(id string, n node) int {
	d.nodes, d.numbers[id] = append(d.nodes, n), d.Len()
	return d.Add()
}

func (d *draft) step(step *wire.Step) int {
	if number, found := d.numbers[step.ID]; found {
		return number
	}
	return d.add(step.ID, node{step: step})
}

func (d *draft) addJoin(label string) int {
	id := "join " + label + " #safe" + strconv.Itoa(d.Len())
	return d.add(id, node{join: &wire.Join{ID: id, Label: label}})
}

func (d *draft) id(number int) string {
	if step := d.nodes[number].step; step != nil {
		return step.ID
	}
	return d.nodes[number].join.ID
}

// grant adds a wish's edges, through a join when that makes fewer.
func (d *draft) grant(w *wish) {
	why := link{finding: w.finding, wish: w}
	var ends []int
	for i := range w.before {
		ends = append(ends, d.step(&w.before[i]))
	}
	if len(w.before)*len(w.after) > len(w.before)+len(w.after) {
		join := d.addJoin(w.before[0].ID + " and " + strconv.Itoa(len(w.before)-1) + " more")
		for _, end := range ends {
			d.Wait(join, end, why)
		}
		ends = []int{join}
	}
	for i := range w.after {
		after := d.step(&w.after[i])
		for _, end := range ends {
			d.Wait(after, end, why)
		}
	}
}

// drop notes that an arc is no longer in the order, if the real order has it.
func (d *draft) drop(a arc, finding string) {
	if a.Label.finding == "" {
		edge := *a.Label.edge
		edge.Finding = finding
		d.dropped = append(d.dropped, edge)
	}
}

// finish leaves out the wishes that make a loop and the joins that order nothing, and returns the graph.
func (d *draft) finish() wire.Graph {
	out := order.Empty()
	kept := d.useful(d.dropLoops())
	// last is the node that most recently got an edge from each, plus one.
	last := make([]int, d.Len())
	for number, n := range d.nodes {
		switch {
		case n.step != nil:
			out.Steps = append(out.Steps, *n.step)
		case kept[number]:
			out.Joins = append(out.Joins, *n.join)
		}
		for _, a := range d.Waits[number] {
			switch {
			case !kept[number] || !kept[a.On]:
				d.drop(a, max(n.cutFor, d.nodes[a.On].cutFor))
			case last[a.On] != number+1:
				last[a.On] = number + 1
				out.Edges = append(out.Edges, d.edge(number, a))
			}
		}
	}
	out.Dropped = d.dropped
	order.Schedule(&out)
	return out
}

func (d *draft) edge(after int, a arc) wire.Edge {
	edge := wire.Edge{Before: d.id(a.On), After: d.id(after), Finding: a.Label.finding}
	if a.Label.wish != nil {
		edge.Reason = a.Label.wish.reason
	} else {
		edge.Reason, edge.Via = a.Label.edge.Reason, a.Label.edge.Via
	}
	return edge
}

// useful marks the steps, the modules that are not at hand, and the joins between those.
func (d *draft) useful(sorting *graph.Sorting) []bool {
	var ends []int
	fed := make([]bool, d.Len())
	for _, number := range sorting.Order {
		if n := d.nodes[number]; n.step != nil || n.join.Opaque != "" {
			ends, fed[number] = append(ends, number), true
		} else {
			fed[number] = slices.ContainsFunc(d.Waits[number], func(a arc) bool { return fed[a.On] })
		}
	}
	kept := d.Upstream(ends)
	for number := range kept {
		kept[number] = kept[number] && fed[number]
	}
	return kept
}
