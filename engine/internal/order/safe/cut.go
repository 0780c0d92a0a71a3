package safe

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// cutDestroysBeforeWriters undoes ordering rules 18 and 19 where a constraint puts a create or update before a destroy.
// A replacement stays destroy-first unless a constraint orders its own two steps.
func (d *draft) cutDestroysBeforeWriters() {
	d.cut(order.Step.Removes, isWriter, func(after int, a arc, _ string) bool {
		return d.sameObject(after, a.On) && !slices.ContainsFunc(d.Waits[a.On], func(back arc) bool { return back.On == after })
	})
}

// cutWritersBeforeDestroys undoes ordering rule 23 where a constraint puts a destroy before a create or update.
// A destroy still waits for its provider.
func (d *draft) cutWritersBeforeDestroys() {
	d.cut(isWriter, order.Step.Removes, func(after int, a arc, finding string) bool {
		if d.sameObject(after, a.On) {
			d.reversed[d.nodes[after].Addr] = finding
		}
		return a.Label.edge.Why.Reasons()[0].Rule == string(refgraph.UsesProvider)
	})
}

func (d *draft) sameObject(a, b int) bool {
	return d.isStep(a) && d.isStep(b) && d.nodes[a].SameObject(d.nodes[b].Step)
}

// cutter breaks the loops that overriding constraints make. The real order runs from one class of steps, the sources,
// to another, the sinks, and a constraint puts a sink before a source. So the sinks on such a loop stop waiting for its
// sources. Where they wait through a join, they wait instead for a copy of the join that lacks the sources.
type cutter struct {
	*draft
	*graph.Sorting
	isSource, isSink func(order.Step) bool
	// findings holds, for each node on a loop that is cut, the finding that it is cut for.
	findings map[int]string
	// afterSource marks the joins that wait for a source on their own loop.
	afterSource map[int]bool
	// copies holds the copy of each join, and unfilled the joins whose copies have no arcs yet.
	copies   map[int]int
	unfilled []int
}

// spare reports whether an arc of the node after must not be cut.
type spare func(after int, a arc, finding string) bool

// cut breaks each loop on which an overriding constraint puts a sink before a source.
func (d *draft) cut(isSource, isSink func(order.Step) bool, spared spare) {
	c := &cutter{
		draft: d, Sorting: d.Sort(), isSource: isSource, isSink: isSink,
		findings: map[int]string{}, afterSource: map[int]bool{}, copies: map[int]int{},
	}
	for _, scc := range c.SCCs {
		if !c.assignFindings(scc) {
			continue
		}
		c.markJoinsAfterSources(scc)
		for _, i := range scc {
			if d.isStep(i) && isSink(d.nodes[i].Step) {
				c.free(i, spared)
			}
		}
	}
	for i := 0; i < len(c.unfilled); i++ {
		join := c.unfilled[i]
		for _, a := range d.Waits[join] {
			if on, kept := c.withoutSources(join, a); kept {
				d.Wait(c.copies[join], on, origin{edge: a.Label.edge, finding: c.findings[join]})
			}
		}
	}
}

// assignFindings gives each node of a loop the finding of the nearest overriding constraint, and reports whether the loop has one.
func (c *cutter) assignFindings(scc []int) bool {
	first := ""
	for _, after := range scc {
		for _, a := range c.Waits[after] {
			if asked := a.Label.constraint; asked != nil && asked.overrides && c.SameSCC(after, a.On) && c.isSink(asked.before[0]) && c.isSource(asked.after[0]) {
				first, c.findings[after], c.findings[a.On] = cmp.Or(first, asked.finding), asked.finding, asked.finding
			}
		}
	}
	for _, i := range scc {
		c.findings[i] = cmp.Or(c.findings[i], first)
	}
	return first != ""
}

func (c *cutter) markJoinsAfterSources(scc []int) {
	var reached []int
	waiters := map[int][]int{}
	for _, i := range scc {
		if c.isStep(i) {
			if c.isSource(c.nodes[i].Step) {
				reached = append(reached, i)
			}
			continue
		}
		for _, a := range c.Waits[i] {
			if a.Label.constraint == nil {
				waiters[a.On] = append(waiters[a.On], i)
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, join := range waiters[reached[i]] {
			if !c.afterSource[join] {
				c.afterSource[join], c.nodes[join].cutFor, reached = true, c.findings[join], append(reached, join)
			}
		}
	}
}

// free makes a sink stop waiting for the sources on its loop.
func (c *cutter) free(sink int, spared spare) {
	var arcs []arc
	finding := c.findings[sink]
	for _, a := range c.Waits[sink] {
		if a.Label.constraint != nil || !c.leadsToSource(sink, a) || spared(sink, a, finding) {
			arcs = append(arcs, a)
			continue
		}
		c.noteDropped(a, finding)
		if on, kept := c.withoutSources(sink, a); kept {
			arcs = append(arcs, arc{On: on, Label: origin{edge: a.Label.edge, finding: finding}})
		}
	}
	c.Waits[sink] = arcs
}

func (c *cutter) leadsToSource(after int, a arc) bool {
	return c.SameSCC(after, a.On) && (c.afterSource[a.On] || c.isStep(a.On) && c.isSource(c.nodes[a.On].Step))
}

// withoutSources returns the node to wait for in place of an arc's end, so as not to wait for a source. There may be none.
func (c *cutter) withoutSources(after int, a arc) (int, bool) {
	switch {
	case !c.leadsToSource(after, a):
		return a.On, true
	case c.isStep(a.On):
		return 0, false
	}
	if _, made := c.copies[a.On]; !made {
		c.copies[a.On], c.unfilled = c.addJoin("the rest of "+c.nodes[a.On].Join.Label), append(c.unfilled, a.On)
	}
	return c.copies[a.On], true
}
