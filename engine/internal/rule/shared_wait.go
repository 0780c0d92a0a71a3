package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// This file serves the rules about an object that does not wait for another.

// lowerIfUnsure lowers the severity of a match that rests on a missing order, where the plan does not show enough to be sure of it.
func lowerIfUnsure(s *hazard.Search, m *hazard.Match) *hazard.Match {
	m.Harmless = m.Harmless || s.HidesOrder(m.Subject)
	m.Certain = m.Certain && !m.Harmless
	return m
}

// orderCaveat says why lowerIfUnsure lowered a match, if it did.
func orderCaveat(s *hazard.Search, m *hazard.Match) string {
	return either(s.HidesOrder(m.Subject), " Plan JSON leaves out local values, and one of them may give the order. Pass the configuration's folder too, to be sure.", "")
}

func adviseWaiting(t *fix.Task) fix.Advice {
	subject, target := blockNames(t)
	return fix.Advice{Title: "Make " + subject + " wait for " + target, How: "Use depends_on, on the resource or on a module output that it reads."}
}

// maxWaits bounds the entries that one fix adds to depends_on lists.
const maxWaits = 32

// dependOn adds each Target to the depends_on of its Subject, in the module that can name both.
func dependOn(t *fix.Task) []*fix.Candidate {
	// When one block has several findings, each first proposes the same edit, which adds all their entries. Separate edits to one
	// depends_on could not be made together.
	var sameBlock []*hazard.Match
	for _, f := range t.FindingsOfRule() {
		if f.Matches[0].Subject.Node == t.First().Subject.Node && len(sameBlock) < maxWaits {
			sameBlock = append(sameBlock, f.Matches[0])
		}
	}
	if len(sameBlock) > 1 {
		return []*fix.Candidate{addDependsOn(t, append(sameBlock, t.Matches...)), addDependsOn(t, t.Matches)}
	}
	return fix.One(addDependsOn(t, t.Matches))
}

func addDependsOn(t *fix.Task, matches []*hazard.Match) *fix.Candidate {
	var waiters []*refgraph.Node
	entries, added := map[*refgraph.Node][]string{}, 0
	for _, m := range matches {
		subject, target := m.Subject.Node, m.Target.Node
		if subject.Resource == nil || target.Resource == nil || added > maxWaits {
			return nil
		}
		top := edit.CommonModule(subject.Module, target.Module)
		waiter, _ := edit.NameIn(top, subject)
		if entries[waiter] == nil {
			waiters = append(waiters, waiter)
		}
		if _, entry := edit.NameIn(top, target); !slices.Contains(entries[waiter], entry) {
			entries[waiter], added = append(entries[waiter], entry), added+1
		}
	}
	d := t.Draft()
	for _, waiter := range waiters {
		edit.Block(d, waiter).AddDependsOn(entries[waiter]...)
	}
	first := waiters[0]
	title := "Add " + fix.Listed(entries[first]) + " to the depends_on of " + first.Name
	if len(waiters) > 1 {
		title = fmt.Sprintf("Add depends_on to %d blocks", len(waiters))
	}
	c := t.Edit(d, title, "")
	c.OnlyOrders = true
	switch {
	case first.Kind == refgraph.Expand:
		c.Note = "Everything in " + first.Name + " then waits, and its data sources are read during the apply whenever what it waits for changes."
	case first.Addr.Mode == addr.Data:
		c.Note = "It is then read during the apply whenever what it waits for changes, and its results are not known in that plan."
	}
	// A data source that now waits is unknown while planning. It gives the same values in the end, so the verifier must allow that.
	for _, read := range t.Plan.PlanTimeReads {
		if slices.ContainsFunc(waiters, func(waiter *refgraph.Node) bool {
			return waiter == read.Node || waiter.Kind == refgraph.Expand && waiter.Module.Path.Contains(read.Node.Addr.Module)
		}) {
			c.Altering(read.Node.Addr)
		}
	}
	return c
}

// applyTargetsFirst applies what the subjects wait for in a stage of its own, with -target.
func applyTargetsFirst(t *fix.Task) []*fix.Candidate {
	return fix.One(targetsFirst(t))
}

func targetsFirst(t *fix.Task) *fix.Candidate {
	first := t.Targets()
	if slices.ContainsFunc(first, func(c *change.Change) bool { return !fix.ExistsAfter(c) }) {
		return nil
	}
	for i, c := range first {
		if c.WaitsOn != nil {
			first[i] = c.WaitsOn
		}
	}
	return t.ApplyFirst(first, "This mends one apply. A new environment needs the same two stages.")
}

// maxLayers bounds the stages that delete a chain of objects one by one.
const maxLayers = 5

// deleteSubjectsFirst deletes each Subject with -target, before its Target.
func deleteSubjectsFirst(t *fix.Task) []*fix.Candidate {
	if slices.ContainsFunc(t.Matches, func(m *hazard.Match) bool { return !m.Subject.Destroys() || !m.Target.Destroys() }) {
		return nil
	}
	var stages []fix.Stage
	for left := slices.Clone(t.Matches); len(left) > 0; {
		held, free := map[*change.Change]bool{}, map[*change.Change]bool{}
		for _, m := range left {
			held[m.Target] = true
		}
		var layer []*change.Change
		for _, m := range left {
			if !held[m.Subject] && !free[m.Subject] {
				free[m.Subject], layer = true, append(layer, m.Subject)
			}
		}
		targets := t.TargetsFor(layer)
		if targets == nil || len(stages) == maxLayers {
			return nil
		}
		stages = append(stages, fix.Stage{Title: "Delete " + fix.Names(layer), Mode: t.Targeted(targets)})
		left = slices.DeleteFunc(left, func(m *hazard.Match) bool { return free[m.Subject] })
	}
	last := "Apply the rest"
	if t.Mode.Destroy {
		last = "Delete the rest"
	}
	return fix.One(t.Rollout(stages[0].Title+" first, with -target", "", stages, last).Unlinking(t.Matches))
}

// skipRefresh returns the candidate that applies once with -refresh=false. why is the start of its note.
func skipRefresh(t *fix.Task, why string) []*fix.Candidate {
	if t.Mode.SkipRefresh {
		return nil
	}
	mode := t.Mode
	mode.SkipRefresh = true
	return fix.One(&fix.Candidate{
		Title:  "Apply once with -refresh=false",
		Note:   fix.Sentences(why, "Changes made outside "+t.ToolName()+" go unnoticed in that apply."),
		Stages: []fix.Stage{{Title: "Apply without a refresh", Mode: mode}},
	})
}

// hasVaryingInstances reports whether the count or for_each of a resource, or of a module around it, may differ between environments.
// A reference to one of its instances could then fail in another.
func hasVaryingInstances(t *fix.Task, resource *refgraph.Node) bool {
	g := t.Plan.Graph
	blocks := []*refgraph.Node{resource}
	for _, module := range edit.Descent(g.Root, resource.Module) {
		blocks = append(blocks, module.Expand)
	}
	var read []int
	for _, block := range blocks {
		for _, arc := range g.Waits[block.ID] {
			if arc.Label.Rule == refgraph.Repetition {
				read = append(read, arc.On)
			}
		}
		if r := edit.Repetition(block); slices.ContainsFunc([]config.Expr{r.Count, r.ForEach, r.Enabled}, func(expr config.Expr) bool {
			return expr != nil && strings.Contains(t.Text(expr.Range()), ".workspace")
		}) {
			return true
		}
	}
	for id, reached := range g.Upstream(read) {
		node := g.Nodes[id]
		if reached && (node.Kind == refgraph.Variable && node.Module == g.Root || node.Value != nil && strings.Contains(t.Text(node.Value.Range), ".workspace")) {
			return true
		}
	}
	return false
}
