// Package blame says what in the user's input is behind a finding, a change or an error: the line that was edited since
// the previous configuration, or a value that was left at its default.
package blame

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Edits finds the edited line that is most to blame for a part of a plan. Each method returns nil if no edit bears on
// that part, as when there is no previous configuration. The files are compared on first use.
type Edits struct {
	in *analysis.Inputs
	// plan is the current plan, and previous the evaluation of the previous configuration, or nil.
	plan, previous *change.Plan

	*fileDiff
	// oldNodes holds the nodes of the previous configuration.
	oldNodes map[nodeKey]*refgraph.Node
	// nearest holds, by node ID, the closest edit among the node and all that it refers to.
	nearest  []reach
	ofChange map[*change.Change]Line
	ranges   map[Line]*wire.Range
	// anyEdit is the line to blame for a change that no reference explains.
	anyEdit Line
}

// NewEdits returns the Edits of an analysis.
func NewEdits(a *analysis.Analysis) *Edits {
	return &Edits{in: a.Inputs, plan: a.Plan, previous: a.Plan.Prior.Previous}
}

// ready compares the two configurations if that is not done yet. It is false when there is only one.
func (e *Edits) ready() bool {
	if e.fileDiff == nil && e.in.Before != nil && e.previous != nil {
		e.fileDiff = diffFiles(e.in.Before, e.plan.Files, e.downloaded())
		e.ofChange, e.ranges = map[*change.Change]Line{}, map[Line]*wire.Range{}
		e.traceReferences()
	}
	return e.fileDiff != nil
}

// downloaded returns a test for the files of registry and git modules, which are no part of the user's change.
func (e *Edits) downloaded() func(name string) bool {
	folders := map[string]bool{}
	for _, tree := range slices.Concat(e.plan.Config.All(), e.previous.Config.All()) {
		if tree.Downloaded && tree.Module != nil {
			folders[tree.Dir] = true
		}
	}
	return func(name string) bool { return folders[path.Dir(name)] || strings.Contains("/"+name, "/.terraform/") }
}

func (e *Edits) place(line Line) *wire.Range {
	if line != (Line{}) && e.ranges[line] == nil {
		e.ranges[line] = e.in.Place(e.span(line))
	}
	return e.ranges[line]
}

// Finding returns the edit behind a finding. In order of preference, that is the argument at fault, the edit that
// destroys one of its objects, the one that creates or updates one, and one to anything that its blocks refer to.
func (e *Edits) Finding(f *hazard.Finding) *wire.Range {
	if !e.ready() {
		return nil
	}
	const maxMatches = 16
	var faults, destroys, changes, referred []Line
	caused := false
	for _, m := range f.Matches[:min(len(f.Matches), maxMatches)] {
		faults = append(faults, e.addedIn(m.Range))
		nodes := append([]*refgraph.Node{m.Block}, m.SilencedAt...)
		for _, c := range append([]*change.Change{m.Via, m.Target, m.Subject}, m.Others...) {
			if c == nil {
				continue
			}
			if c.Destroys() || c.MayReplace() && m.IfReplaced {
				destroys = append(destroys, e.behindChange(c))
			} else {
				changes = append(changes, e.behindChange(c))
			}
			nodes, caused = append(nodes, c.Node), caused || e.onlyAnEditCauses(c)
		}
		referred = append(referred, e.nearestOf(nodes))
	}
	line := cmp.Or(slices.Concat(faults, destroys, changes, referred)...)
	if caused {
		line = cmp.Or(line, e.anyEdit)
	}
	return e.place(line)
}

// Change returns the edit behind a change.
func (e *Edits) Change(c *change.Change) *wire.Range {
	if !e.ready() {
		return nil
	}
	line := e.behindChange(c)
	if e.onlyAnEditCauses(c) {
		line = cmp.Or(line, e.nearestOf([]*refgraph.Node{c.Node}), e.anyEdit)
	}
	return e.place(line)
}

// onlyAnEditCauses reports whether a change follows from the difference between the configurations, and not from a
// state or a flag.
func (e *Edits) onlyAnEditCauses(c *change.Change) bool {
	return c.Action != wire.NoOp && !e.plan.Prior.FromState && !e.plan.Destroy && len(e.plan.Replace) == 0 && len(e.in.Options.BeforeVarFlags) == 0
}

// Unseen returns the edit behind something that could not be looked into.
func (e *Edits) Unseen(u *change.Unseen) *wire.Range {
	if !e.ready() {
		return nil
	}
	lines := []Line{e.addedIn(u.Range)}
	for _, cause := range u.Causes {
		lines = append(lines, e.addedIn(cause.Range))
	}
	for _, cause := range u.Causes {
		if cause.Range != u.Range {
			lines = append(lines, e.nearestOf(readAt(e.plan.Graph, cause.Range).nodes))
		}
	}
	if instance := moduleInstance(e.plan, u.Address); instance != nil {
		if u.Action != wire.Update {
			lines = append(lines, e.behindInstances(instance.Module))
		}
		lines = append(lines, e.nearestOf([]*refgraph.Node{instance.Module.Opaque, instance.Module.Expand}))
	}
	lines = append(lines, e.removedFrom(u.PreviousRange), e.nearestOf(nodesAround(e.plan.Graph, u.Range)))
	return e.place(cmp.Or(lines...))
}

// Error returns the edit behind an error of the current configuration.
func (e *Edits) Error(d *hcl.Diagnostic) *wire.Range {
	if d.Subject == nil || !e.ready() {
		return nil
	}
	line := cmp.Or(e.addedIn(*d.Subject), e.nearestOf(readAt(e.plan.Graph, *d.Subject).nodes))
	for _, c := range e.plan.Changes {
		if c.PreventDestroy != nil && *c.PreventDestroy == *d.Subject {
			line = cmp.Or(line, e.behindChange(c))
			break
		}
	}
	return e.place(cmp.Or(line, e.nearestOf(nodesAround(e.plan.Graph, *d.Subject))))
}

// PreviousError returns the line that stands where an error of the previous configuration was, if that line was edited.
func (e *Edits) PreviousError(d *hcl.Diagnostic) *wire.Range {
	if d.Subject == nil || !e.ready() {
		return nil
	}
	return e.place(e.removedFrom(*d.Subject))
}

// behindChange follows the causes of a change, through the changes that lead to it, to the nearest edit.
func (e *Edits) behindChange(start *change.Change) Line {
	const maxChanges = 64
	queue := []*change.Change{start}
	for i := 0; i < len(queue); i++ {
		c := queue[i]
		if _, done := e.ofChange[c]; !done {
			e.ofChange[c] = e.behindCauses(c)
		}
		if line := e.ofChange[c]; line != (Line{}) {
			return line
		}
		for _, from := range e.upstream(c) {
			if from != nil && len(queue) < maxChanges && !slices.Contains(queue, from) {
				queue = append(queue, from)
			}
		}
	}
	return Line{}
}

func (e *Edits) upstream(c *change.Change) []*change.Change {
	from := []*change.Change{c.WaitsOn}
	for _, cause := range c.Causes {
		for _, address := range cause.From {
			from = append(from, e.plan.Current(address))
		}
	}
	return from
}

// behindCauses returns the edit that leads straight to a change, and not by way of another change.
func (e *Edits) behindCauses(c *change.Change) Line {
	var old *refgraph.Node
	if c.Prior != nil && c.Prior.Node != nil && c.Prior.Node.Resource != nil {
		old = c.Prior.Node
	}
	block := c.Node.Resource
	switch {
	case c.Action == wire.NoOp:
		return Line{}
	case block == nil && old == nil:
		return Line{}
	case block == nil:
		return cmp.Or(e.removedFrom(old.Resource.Header), e.removedFrom(old.Resource.Whole), e.behindInstances(old.Module))
	case c.Action == wire.Create || c.Action == wire.Delete || c.Action == wire.Read:
		// One map may have many edits. That to the line of the instance's own key is the best.
		repeated := e.behindRepetition(block.Repetition, repetitionOf(old), c.Node.Module)
		if c.Addr.Key.Kind == addr.StringKey {
			repeated = cmp.Or(e.keys[fileKey{repeated.file, c.Addr.Key.Str}], repeated)
		}
		return cmp.Or(e.addedIn(block.Header), repeated, e.behindInstances(c.Node.Module))
	}
	// The causes that force a replacement come first. An edit to another argument is not to blame for that.
	for _, cause := range c.Causes {
		if line := e.behindCause(c, old, cause); line != (Line{}) || len(cause.From) > 0 {
			return line
		}
	}
	return Line{}
}

func (e *Edits) behindCause(c *change.Change, old *refgraph.Node, cause change.Cause) Line {
	if cause.Difference == nil {
		return e.addedIn(cause.Range)
	}
	written, _ := change.Locate(c.Node.Resource.Body, cause.Difference.Path, hcl.Range{})
	var lines []Line
	for _, rng := range spans(written) {
		lines = append(lines, e.addedIn(rng))
	}
	if old != nil {
		previous, _ := change.Locate(old.Resource.Body, cause.Difference.Path, hcl.Range{})
		for _, rng := range spans(previous) {
			lines = append(lines, e.removedFrom(rng))
		}
	}
	for _, note := range slices.Backward(cause.Edits) {
		lines = append(lines, e.addedIn(note.Range))
	}
	if len(cause.From) == 0 {
		refs, _ := eval.BodyRefs(written)
		var read reading
		read.add(c.Node, c.Node.Module, refs)
		lines = append(lines, e.nearestOf(read.nodes))
	}
	return cmp.Or(lines...)
}
