package rule

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// maxExpansionStages bounds the targeted applies that come before the last one.
const maxExpansionStages = 6

// applyInLayers applies with -target what the instances wait for. The new instances may in turn decide those of another
// block, so it plans what is left, and adds a stage for as long as some block cannot be expanded.
func applyInLayers(t *fix.Task) []*fix.Candidate {
	c := targetsFirst(t)
	if c == nil {
		return nil
	}
	prior := t.Prior
	for last := 0; ; last++ {
		applied := t.Replan(nil, prior, c.Stages[last].Mode)
		if applied == nil || last == maxExpansionStages {
			return nil
		}
		prior = applied.Applied()
		rest := t.Replan(nil, prior, t.Mode)
		if rest == nil {
			return nil
		}
		awaited := awaitedByExpansions(t, rest.Plan)
		if len(awaited) == 0 {
			break
		}
		var targets []addr.Target
		for _, resource := range fix.PerBlock(awaited) {
			targets = append(targets, addr.Target{Module: addr.ModuleInstance(resource.Node.Addr.Module), Block: resource.Addr.Block})
		}
		c.Stages = slices.Insert(c.Stages, last+1, fix.Stage{Title: "Apply " + fix.BlockNames(awaited), Mode: t.Targeted(targets)})
		c.Note = "This mends one apply. A new environment needs the same stages."
	}
	return fix.One(c)
}

// awaitedByExpansions returns the pending changes that the count or for_each of a block, which cannot be expanded yet, depends on.
// It leaves out the blocks that the request's own plan already stops at, since each of those has a finding, and the changes that wait for such a block.
func awaitedByExpansions(t *fix.Task, plan *change.Plan) []*change.Change {
	var read []int
	blocked := make([]bool, len(plan.Graph.Nodes))
	for _, block := range slices.Concat(plan.Unexpanded, plan.MayBeUnexpanded) {
		blocked[block.Node.ID] = true
		if slices.ContainsFunc(t.Plan.Unexpanded, func(own change.Unexpanded) bool { return own.Node.Name == block.Node.Name }) {
			continue
		}
		for _, arc := range plan.Graph.Waits[block.Node.ID] {
			if arc.Label.Rule == refgraph.Repetition {
				read = append(read, arc.On)
			}
		}
	}
	upstream := plan.Graph.Upstream(read)
	for _, node := range plan.Graph.Order {
		for _, arc := range plan.Graph.Waits[node.ID] {
			blocked[node.ID] = blocked[node.ID] || blocked[arc.On]
		}
	}
	return slices.DeleteFunc(slices.Clone(plan.Changes), func(c *change.Change) bool {
		return c.Node.ID < 0 || !upstream[c.Node.ID] || blocked[c.Node.ID] || !writes(c)
	})
}
