package safe

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

func removes(step *wire.Step) bool { return step.Op == wire.OpDestroy || step.Op == wire.OpForget }
func writes(step *wire.Step) bool  { return !removes(step) }

// cutDestroysBeforeWriters undoes rules 18 and 19 where a writer has to come before a destroy.
// A replacement stays destroy-first unless a wish says otherwise.
func (d *draft) cutDestroysBeforeWriters() {
	d.cut(removes, writes, func(after int, a arc, _ string) bool {
		return d.sameObject(after, a.On) && !slices.ContainsFunc(d.Waits[a.On], func(back arc) bool { return back.On == after })
	})
}

// cutWritersBeforeDestroys undoes rule 23 where a destroy has to come before a writer. A destroy still waits for its provider.
func (d *draft) cutWritersBeforeDestroys() {
	d.cut(writes, removes, func(after int, a arc, finding string) bool {
		if d.sameObject(after, a.On) {
			d.turned[d.nodes[after].step.Address] = finding
		}
		return a.Label.edge.Reason.Rule == string(refgraph.UsesProvider)
	})
}

func (d *draft) sameObject(a, b int) bool {
	x, y := d.nodes[a].step, d.nodes[b].step
	return x != nil && y != nil && x.Address == y.Address && x.Deposed == y.Deposed
}

// cutter takes the real order from sources to sinks out of the loops that wishes make.
// Where that order runs through a join, the sinks wait for a copy of the join that lacks the sources.
type cutter struct {
	*draft
	*graph.Sorting
	isSource func(*wire.Step) bool
	// findings holds the finding that each node on such a loop is cut for.
	findings map[int]string
	// fed marks the joins that wait for a source on their loop.
	fed    map[int]bool
	copies map[int]int
	// unfilled are the joins whose copies have no arcs yet.
	unfilled []int
}

// cut does that for the loops of the wishes that put a sink before a source. stays spares an arc.
func (d *draft) cut(isSource, isSink func(*wire.Step) bool, stays func(after int, a arc, finding string) bool) {
	c := &cutter{draft: d, Sorting: d.Sort(), isSource: isSource, findings: map[int]string{}, fed: map[int]bool{}, copies: map[int]int{}}
	for _, scc := range c.SCCs {
		if !c.claim(scc, isSink) {
			continue
		}
		c.markFed(scc)
		for _, number := range scc {
			if step := d.nodes[number].step; step != nil && isSink(step) {
				c.free(number, stays)
			}
		}
	}
	for i := 0; i < len(c.unfilled); i++ {
		join := c.unfilled[i]
		for _, a := range d.Waits[join] {
			if on, kept := c.without(join, a); kept {
				d.Wait(c.copies[join], on, link{edge: a.Label.edge, finding: c.findings[join]})
			}
		}
	}
}

// claim gives each node of an SCC the finding of the nearest wish that overrides, and reports whether there is one.
func (c *cutter) claim(scc []int, isSink func(*wire.Step) bool) bool {
	first := ""
	for _, after := range scc {
		for _, a := range c.Waits[after] {
			if w := a.Label.wish; w != nil && w.overrides && c.SameSCC(after, a.On) && isSink(&w.before[0]) && c.isSource(&w.after[0]) {
				first, c.findings[after], c.findings[a.On] = cmp.Or(first, w.finding), w.finding, w.finding
			}
		}
	}
	for _, number := range scc {
		c.findings[number] = cmp.Or(c.findings[number], first)
	}
	return first != ""
}

func (c *cutter) markFed(scc []int) {
	var reached []int
	waiters := map[int][]int{}
	for _, number := range scc {
		if step := c.nodes[number].step; step != nil {
			if c.isSource(step) {
				reached = append(reached, number)
			}
			continue
		}
		for _, a := range c.Waits[number] {
			if a.Label.wish == nil {
				waiters[a.On] = append(waiters[a.On], number)
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, join := range waiters[reached[i]] {
			if !c.fed[join] {
				c.fed[join], c.nodes[join].cutFor, reached = true, c.findings[join], append(reached, join)
			}
		}
	}
}

// free makes a sink stop waiting for the sources on its loop.
func (c *cutter) free(sink int, stays func(after int, a arc, finding string) bool) {
	var arcs []arc
	finding := c.findings[sink]
	for _, a := range c.Waits[sink] {
		if a.Label.wish != nil || !c.leadsToSource(sink, a) || stays(sink, a, finding) {
			arcs = append(arcs, a)
			continue
		}
		c.drop(a, finding)
		if on, kept := c.without(sink, a); kept {
			arcs = append(arcs, arc{On: on, Label: link{edge: a.Label.edge, finding: finding}})
		}
	}
	c.Waits[sink] = arcs
}

func (c *cutter) leadsToSource(after int, a arc) bool {
	step := c.nodes[a.On].step
	return c.SameSCC(after, a.On) && (c.fed[a.On] || step != nil && c.isSource(step))
}

// without returns what to wait for in place of an arc's end, so as not to wait for a source. That may be nothing.
func (c *cutter) without(after int, a arc) (int, bool) {
	switch {
	case !c.leadsToSource(after, a):
		return a.On, true
	case c.nodes[a.On].step != nil:
		return 0, false
	}
	if _, made := c.copies[a.On]; !made {
		c.copies[a.On], c.unfilled = c.addJoin("the rest of "+c.nodes[a.On].join.Label), append(c.unfilled, a.On)
	}
	return c.copies[a.On], true
}
