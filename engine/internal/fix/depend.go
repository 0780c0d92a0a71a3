package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/change"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/refgraph"
)

// dependOn makes Subject wait for Target, in the module that can name both.
func dependOn(t *task) []*candidate {
	subject, target := t.first().Subject.Node, t.first().Target.Node
	if subject.Resource == nil || target.Resource == nil {
		return nil
	}
	top := common(subject.Module, target.Module)
	waiter, _ := standIn(top, subject)
	_, awaited := standIn(top, target)
	d := t.draft()
	blockOf(d, waiter).AddDependsOn(awaited)
	c := t.edit(d, "Add "+awaited+" to the depends_on of "+waiter.Name, "")
	switch {
	case waiter != subject:
		c.note = "Everything in " + waiter.Name + " then waits, and its data sources are read during the apply whenever " + awaited + " changes."
	case subject.Addr.Mode == addr.Data:
		c.note = "It is then read during the apply whenever " + awaited + " changes, and its results are not known in that plan."
	}
	// A read that waits is unknown while planning, and the same afterwards.
	for _, lookup := range t.Plan.Lookups {
		if lookup.Node == subject || waiter != subject && waiter.Module.Path.Contains(lookup.Node.Addr.Module) {
			c.altering(lookup.Node.Addr)
		}
	}
	return one(c)
}

// mostVariants bounds the variants of one way.
const mostVariants = 4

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
	for queue := []*refgraph.Node{subject}; len(queue) > 0 && len(variants) < mostVariants; queue = queue[1:] {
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
