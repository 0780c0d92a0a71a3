package safe

import (
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/order"
)

// draft is a copy of the real order that is being corrected. Its first nodes are those of the real order, with the same indexes.
type draft struct {
	graph.Graph[origin]
	real  *order.Graph
	nodes []node
	// added holds the indexes of the steps that the real order lacks.
	added   map[order.Step]int
	dropped []order.Hop
	// reversed holds the finding for which a create-first replacement has become destroy-first.
	reversed map[addr.Instance]string
}

type node struct {
	order.Node
	// cutFor is, on a join, the finding for which some steps stopped waiting for it.
	cutFor string
}

// origin says where an arc comes from. It is an edge of the real order, a copy of one that was made for a finding, or a constraint.
type origin struct {
	edge       *order.Edge
	constraint *Constraint
	// finding is empty for an edge of the real order itself.
	finding string
}

type arc = graph.Arc[origin]

func newDraft(real *order.Graph) *draft {
	d := &draft{real: real, added: map[order.Step]int{}, reversed: map[addr.Instance]string{}}
	for _, n := range real.Nodes {
		d.addNode(n)
	}
	for i := range real.Edges {
		edge := &real.Edges[i]
		d.Wait(edge.After, edge.Before, origin{edge: edge})
	}
	return d
}

func (d *draft) addNode(n order.Node) int {
	d.nodes = append(d.nodes, node{Node: n})
	return d.Add()
}

// index returns the node of a step, and adds one if there is none.
func (d *draft) index(step order.Step) int {
	i, found := d.real.Index(step)
	if !found {
		if i, found = d.added[step]; !found {
			i = d.addNode(order.Node{Step: step})
			d.added[step] = i
		}
	}
	return i
}

func (d *draft) addJoin(label string) int {
	return d.addNode(order.Node{Join: &order.Join{Label: label, Tag: "safe" + strconv.Itoa(d.Len())}})
}

func (d *draft) isStep(i int) bool { return d.nodes[i].Join == nil }

// add adds the edges of some constraints, each through a join when that makes fewer.
func (d *draft) add(constraints []*Constraint) {
	for _, c := range constraints {
		from := origin{finding: c.finding, constraint: c}
		var awaited []int
		for _, step := range c.before {
			awaited = append(awaited, d.index(step))
		}
		if len(c.before)*len(c.after) > len(c.before)+len(c.after) {
			awaited = []int{d.joinAfter(awaited, c.before[0].ID()+" and "+strconv.Itoa(len(c.before)-1)+" more", from)}
		}
		for _, step := range c.after {
			d.waitForAll(d.index(step), awaited, from)
		}
	}
}

// joinAfter adds a join that waits for some nodes.
func (d *draft) joinAfter(awaited []int, label string, from origin) int {
	join := d.addJoin(label)
	d.waitForAll(join, awaited, from)
	return join
}

func (d *draft) waitForAll(after int, awaited []int, from origin) {
	for _, before := range awaited {
		d.Wait(after, before, from)
	}
}

// noteDropped records that an arc is no longer in the order, if it is an edge of the real one.
func (d *draft) noteDropped(a arc, finding string) {
	if edge := a.Label.edge; a.Label.finding == "" {
		d.dropped = append(d.dropped, order.Hop{Before: d.real.Nodes[edge.Before], After: d.real.Nodes[edge.After], Why: edge.Why, Finding: finding})
	}
}

// finish leaves out the constraints that make a loop and the joins that order nothing, and returns the graph.
func (d *draft) finish() *order.Graph {
	kept := d.useful(d.dropLoops())
	var nodes []order.Node
	indexes := make([]int, d.Len())
	for i, n := range d.nodes {
		if kept[i] {
			indexes[i], nodes = len(nodes), append(nodes, n.Node)
		}
	}
	var edges []order.Edge
	// lastWaiter is, for each node, the last node that was given an edge from it. It keeps out a second edge between the same two.
	lastWaiter := slices.Repeat([]int{-1}, d.Len())
	for i, n := range d.nodes {
		for _, a := range d.Waits[i] {
			switch {
			case !kept[i] || !kept[a.On]:
				d.noteDropped(a, max(n.cutFor, d.nodes[a.On].cutFor))
			case lastWaiter[a.On] != i:
				lastWaiter[a.On] = i
				edges = append(edges, order.Edge{Before: indexes[a.On], After: indexes[i], Why: a.Label.why(), Finding: a.Label.finding})
			}
		}
	}
	g := order.NewGraph(nodes, edges)
	g.Dropped = d.dropped
	return g
}

func (o origin) why() order.Why {
	if o.constraint != nil {
		return o.constraint.why
	}
	return o.edge.Why
}

// useful marks the steps, the modules that are not at hand, and the joins that lie between two of those.
func (d *draft) useful(sorting *graph.Sorting) []bool {
	var ends []int
	followsAnEnd := make([]bool, d.Len())
	for _, i := range sorting.Order {
		if d.isStep(i) || d.nodes[i].Join.Opaque {
			ends, followsAnEnd[i] = append(ends, i), true
		} else {
			followsAnEnd[i] = slices.ContainsFunc(d.Waits[i], func(a arc) bool { return followsAnEnd[a.On] })
		}
	}
	kept := d.Upstream(ends)
	for i := range kept {
		kept[i] = kept[i] && followsAnEnd[i]
	}
	return kept
}
