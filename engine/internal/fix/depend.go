package fix

import (
	"fmt"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// maxWaits bounds the entries that one fix adds to depends_on lists.
const maxWaits = 32

// dependOn makes each Subject wait for its Target, in the module that can name both.
func dependOn(t *task) []*candidate {
	// A block that lacks several waits gets the same edit from each finding, so that the edits can be made together.
	var kin []*hazard.Match
	for _, f := range t.all.findings {
		if f.Matches[0].Subject.Node == t.first().Subject.Node && len(kin) < maxWaits {
			kin = append(kin, f.Matches[0])
		}
	}
	if len(kin) > 1 {
		return []*candidate{t.waits(append(kin, t.matches...)), t.waits(t.matches)}
	}
	return one(t.waits(t.matches))
}

func (t *task) waits(matches []*hazard.Match) *candidate {
	var waiters []*refgraph.Node
	entries, added := map[*refgraph.Node][]string{}, 0
	for _, m := range matches {
		subject, target := m.Subject.Node, m.Target.Node
		if subject.Resource == nil || target.Resource == nil || added > maxWaits {
			return nil
		}
		top := common(subject.Module, target.Module)
		waiter, _ := standIn(top, subject)
		if entries[waiter] == nil {
			waiters = append(waiters, waiter)
		}
		if _, entry := standIn(top, target); !slices.Contains(entries[waiter], entry) {
			entries[waiter], added = append(entries[waiter], entry), added+1
		}
	}
	d := t.draft()
	for _, waiter := range waiters {
		blockOf(d, waiter).AddDependsOn(entries[waiter]...)
	}
	first := waiters[0]
	title := "Add " + listed(entries[first]) + " to the depends_on of " + first.Name
	if len(waiters) > 1 {
		title = fmt.Sprintf("Add depends_on to %d blocks", len(waiters))
	}
	c := t.edit(d, title, "")
	switch {
	case first.Kind == refgraph.Expand:
		c.note = "Everything in " + first.Name + " then waits, and its data sources are read during the apply whenever what it waits for changes."
	case first.Addr.Mode == addr.Data:
		c.note = "It is then read during the apply whenever what it waits for changes, and its results are not known in that plan."
	}
	// A read that waits is unknown while planning, and the same afterwards.
	for _, lookup := range t.Plan.PlanTimeReads {
		if slices.ContainsFunc(waiters, func(waiter *refgraph.Node) bool {
			return waiter == lookup.Node || waiter.Kind == refgraph.Expand && waiter.Module.Path.Contains(lookup.Node.Addr.Module)
		}) {
			c.altering(lookup.Node.Addr)
		}
	}
	return c
}

// maxVariants bounds the variants of one way.
const maxVariants = 4

// delayOutput makes the output through which Subject reads Target's module wait for Target.
// That holds back every user of the output, and nothing else.
func delayOutput(t *task) []*candidate {
	subject, target := t.first().Subject.Node, t.first().Target.Node
	if subject.Resource == nil || target.Resource == nil || target.Module.Path.Contains(subject.Module.Path) {
		return nil
	}
	var tied []bool
	if via := t.first().Via; via != nil {
		tied = t.downstream(via.Node)
	}
	var variants []*candidate
	seen := map[*refgraph.Node]bool{}
	for queue := []*refgraph.Node{subject}; len(queue) > 0 && len(variants) < maxVariants; queue = queue[1:] {
		for _, arc := range t.Plan.Graph.Waits[queue[0].ID] {
			node := arc.Label.Before
			if seen[node] || arc.Label.Rule != refgraph.Reference || node.Kind == refgraph.Resource || tied != nil && !tied[node.ID] {
				continue
			}
			seen[node], queue = true, append(queue, node)
			if node.Kind == refgraph.Output && node.Module == target.Module {
				d := t.draft()
				blockOf(d, node).AddDependsOn(target.Addr.Block.String())
				variants = append(variants, t.edit(d, "Add "+target.Addr.Block.String()+" to the depends_on of "+node.Name, ""))
			}
		}
	}
	return variants
}

// applyTargetsFirst applies what the others wait for on its own.
func applyTargetsFirst(t *task) []*candidate {
	first := t.targets()
	if slices.ContainsFunc(first, func(c *change.Change) bool { return !stays(c) }) {
		return nil
	}
	for i, c := range first {
		if c.WaitsOn != nil {
			first[i] = c.WaitsOn
		}
	}
	note := "This mends one apply. A new environment needs the same two stages."
	if t.rule == hazard.ProviderDependsOnResource && slices.ContainsFunc(first, (*change.Change).Replaces) {
		note = "Objects inside what is replaced are lost with it. The second stage finds them gone, and creates them again."
	}
	return one(t.applyFirst(first, note))
}

// applyFirst returns the rollout that applies some changes with -target, and then the rest.
func (t *task) applyFirst(changes []*change.Change, note string) *candidate {
	targets := t.targetsFor(changes)
	if targets == nil {
		return nil
	}
	verb := "Apply "
	if !slices.ContainsFunc(changes, stays) {
		verb = "Delete "
	}
	stages := []stage{{title: verb + names(changes), mode: t.targeted(targets)}}
	return t.rollout(verb+names(changes)+" first, with -target", note, stages, "Apply the rest")
}
