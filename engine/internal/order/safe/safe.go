// Package safe corrects the real order for its findings.
//
// Each finding asks for some orderings. They are added to the real graph, and the edges that the tool
// draws the other way round are cut. What would still make a loop is done another way, or left out.
package safe

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/wire"
)

// The rules of the edges that the safe order adds. They are listed in docs/reference/ordering.md.
const (
	ruleUnlinkFirst  = "safe-unlink-first"
	ruleRelink       = "safe-relink"
	ruleCreateFirst  = "safe-create-first"
	ruleFreeName     = "safe-free-name"
	ruleDependency   = "safe-dependency"
	ruleRefreshOrder = "safe-refresh"
)

// wish asks that all of before finish before any of after starts. A step that the graph lacks is added.
type wish struct {
	finding       string
	before, after []wire.Step
	reason        wire.Reason
	// overrides says that the real edges between a destroy and a writer give way to it.
	overrides bool
	// rank decides between wishes that contradict each other. The lower one wins.
	rank int
}

// need is one thing to put right, and the ways to do it, best first. A way is met when all its wishes are.
type need struct{ ways [][]*wish }

// maxRounds bounds the tries. The last one takes every need's last way.
const maxRounds = 4

// OfApply returns the safe order of an apply. It has no loop, and is the real order when no finding asks for more.
func OfApply(a *analysis.Analysis, findings []*hazard.Finding) wire.Graph {
	var needs []*need
	w := newWisher(a)
	for _, f := range findings {
		needs = append(needs, w.needs(f)...)
	}
	if len(needs) == 0 {
		return a.Apply.Graph
	}
	for round := 1; ; round++ {
		d := newDraft(&a.Apply.Graph)
		for _, n := range needs {
			if round == maxRounds {
				n.ways = n.ways[len(n.ways)-1:]
			}
			for _, wish := range n.ways[0] {
				d.grant(wish)
			}
		}
		d.cutWritersBeforeDestroys()
		d.cutDestroysBeforeWriters()
		if !advance(needs, d.looping()) {
			for _, wish := range w.unlinkFrom(d.turned) {
				d.grant(wish)
			}
			return d.finish()
		}
	}
}

// advance moves each need that is on a loop to its next way, and reports whether any had one.
func advance(needs []*need, looping map[*wish]bool) bool {
	moved := false
	for _, n := range needs {
		if len(n.ways) > 1 && slices.ContainsFunc(n.ways[0], func(w *wish) bool { return looping[w] }) {
			n.ways, moved = n.ways[1:], true
		}
	}
	return moved
}
