package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// A view with more links than it has room for collapses groups. When none is left, it may grow up to maxLinks.
const (
	roomForLinks, linksPerNode = 4000, 4
	maxLinks                   = 200_000
)

// View returns an order as it should be drawn: steps and collapsed groups, and only the links that no others imply.
func View(result *wire.Result, options wire.ViewOptions) (*wire.View, error) {
	o := newOrder(result, options.Refresh)
	shown, focus, err := o.focused(options)
	if err != nil {
		return nil, err
	}
	groups := newHierarchy(o.steps, shown)
	groups.arrange(options, focus)
	for round, last := 1, false; ; round *= 2 {
		view, nodeOf := o.nodes(groups, shown)
		room := roomForLinks + linksPerNode*len(view.Nodes)
		if last {
			room = max(room, maxLinks)
		}
		if newReduction(o, view, nodeOf, shown, options.AllLinks).run(room) {
			placeOpaqueModules(view)
			return view, nil
		}
		if last {
			return nil, errors.New("this order has too many links to draw; focus on a part of it")
		}
		last = !groups.thin(round)
	}
}

// focused returns the set of nodes to show, and the steps in focus.
func (o *order) focused(options wire.ViewOptions) (shown []bool, focus []int, err error) {
	if options.Focus == "" {
		return slices.Repeat([]bool{true}, len(o.earlier)), nil, nil
	}
	s, err := o.find(options.Focus)
	if err != nil {
		return nil, nil, err
	}
	if len(s.steps) == 0 {
		return nil, nil, fmt.Errorf("there is nothing to focus on: %s", o.absence(s))
	}
	shown = o.mark(s.steps)
	if options.Direction != "holds-up" {
		spread(shown, s.steps, o.earlier)
	}
	if options.Direction != "waits-for" {
		spread(shown, s.steps, o.later)
	}
	return shown, s.steps, nil
}

// nodes returns a view with no links yet, and the index in it of each shown step.
func (o *order) nodes(h *hierarchy, shown []bool) (*wire.View, []int) {
	view := &wire.View{Nodes: make([]wire.ViewNode, 0, h.nodes), Groups: []wire.ViewGroup{}, Links: []wire.Link{}}
	for _, g := range h.groups {
		if g.outermostCollapsed() == nil {
			label, parent := inside(g.parent, g.address)
			view.Groups = append(view.Groups, wire.ViewGroup{Address: g.address, Label: label, Kind: g.kind, Parent: parent, Steps: g.steps})
		}
	}
	changes := o.changesByObject()
	nodeOf, ofGroup := make([]int, len(o.steps)), map[*group]int{}
	for i, step := range o.steps {
		if !shown[i] {
			continue
		}
		change := changes[object{step.Address, step.Deposed}]
		g := h.home[i].outermostCollapsed()
		if at, exists := ofGroup[g]; exists {
			nodeOf[i] = at
			absorb(&view.Nodes[at], step, change)
			continue
		}
		node := wire.ViewNode{ID: step.ID, Op: step.Op, Counts: map[wire.Op]int{step.Op: 1}, Wave: step.Wave}
		if change != nil {
			node.Action, node.Range = change.Action, change.Range
		}
		if nodeOf[i] = len(view.Nodes); g != nil {
			node.ID, node.Collapsed, ofGroup[g] = "group "+g.address, g.address, nodeOf[i]
			node.Label, node.Parent = inside(g.parent, g.address)
		} else if node.Label, node.Parent = inside(h.home[i], step.Address); step.Deposed != "" {
			node.Label += " (deposed " + step.Deposed + ")"
		}
		view.Nodes = append(view.Nodes, node)
	}
	o.annotate(func(id string) *wire.ViewNode {
		if step, found := o.index[id]; found && o.isStep(step) && shown[step] {
			return &view.Nodes[nodeOf[step]]
		}
		return nil
	})
	return view, nodeOf
}

type object struct{ address, deposed string }

func (o *order) changesByObject() map[object]*wire.Change {
	changes := make(map[object]*wire.Change, len(o.result.Changes))
	for i, change := range o.result.Changes {
		changes[object{change.Address, change.Deposed}] = &o.result.Changes[i]
	}
	return changes
}

// inside returns an address without the part that its parent gives, and the parent's address.
func inside(parent *group, address string) (label, parentAddress string) {
	if parent == nil {
		return address, ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(address, parent.address), "."), parent.address
}

// absorb adds a step to a collapsed group, which keeps only what all its steps share.
func absorb(node *wire.ViewNode, step wire.Step, change *wire.Change) {
	node.Counts[step.Op]++
	if node.Op != step.Op {
		node.Op = ""
	}
	if change == nil || node.Action != change.Action {
		node.Action = ""
	}
	if change == nil || node.Range != nil && (change.Range == nil || *node.Range != *change.Range) {
		node.Range = nil
	}
}

// annotate marks the nodes on the critical path and in findings. find returns nil for a step that is not drawn.
func (o *order) annotate(find func(id string) *wire.ViewNode) {
	for _, id := range o.graph.CriticalPath {
		if node := find(id); node != nil {
			node.Critical = true
		}
	}
	for _, finding := range o.result.Findings {
		for _, id := range slices.Concat(finding.Steps, finding.FailsAt) {
			if node := find(id); node != nil && (len(node.Findings) == 0 || node.Findings[len(node.Findings)-1] != finding.ID) {
				node.Findings = append(node.Findings, finding.ID)
			}
		}
		for _, id := range finding.FailsAt {
			if node := find(id); node != nil && o.result.Order != wire.SafeOrder {
				node.Fails = true
			}
		}
	}
}

// placeOpaqueModules gives each opaque module, which has no wave of its own, the one after what it waits for.
func placeOpaqueModules(view *wire.View) {
	nodes := make(map[string]*wire.ViewNode, len(view.Nodes))
	for i := range view.Nodes {
		nodes[view.Nodes[i].ID] = &view.Nodes[i]
	}
	for _, link := range view.Links {
		if after := nodes[link.After]; after.Op == wire.OpModule {
			after.Wave = max(after.Wave, nodes[link.Before].Wave+1)
		}
	}
}
