package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// A view may have baseLinks, and linksPerNode more for each node. One with more links collapses further groups.
// When all groups are collapsed, it may have up to maxViewLinks.
const (
	baseLinks, linksPerNode = 4000, 4
	maxViewLinks            = 200_000
)

// drawing is a view, with the order that it shows.
type drawing struct {
	*order
	view *wire.View
	// shown is the set of the order's nodes that the view covers. nodeOf gives a shown step's index in view.Nodes.
	shown  []bool
	nodeOf []int
}

// linkEnds are the IDs of two nodes of a view.
type linkEnds struct{ before, after string }

// View returns an order as it should be drawn: steps and collapsed groups, and only the links that no others imply.
func (x *Index) View(options wire.ViewOptions) (*wire.View, error) {
	o := x.orderOf(options.Refresh)
	if options.Cycle && !options.Refresh && x.Result.Outcome == wire.OutcomeCycle && len(x.Result.Cycles) > 0 {
		return o.cycleView(x.Result.Cycles[0], options.Details), nil
	}
	d, err := o.draw(options)
	if err != nil {
		return nil, err
	}
	if options.Races {
		if err := d.addRaces(); err != nil {
			return nil, err
		}
	}
	if options.Dropped {
		d.markDropped()
	}
	if options.Details {
		d.addDetails()
	}
	if !options.Refresh {
		d.view.Unseen = x.Result.Unseen
	}
	return d.view, nil
}

// draw makes the nodes and links, and collapses more and more groups for as long as there are too many links.
func (o *order) draw(options wire.ViewOptions) (*drawing, error) {
	shown, focus, err := o.focused(options)
	if err != nil {
		return nil, err
	}
	groups := newHierarchy(o, shown)
	groups.arrange(options, focus)
	for toCollapse, last := 1, false; ; toCollapse *= 2 {
		d := o.drawNodes(groups, shown)
		maxLinks := baseLinks + linksPerNode*len(d.view.Nodes)
		if last {
			maxLinks = max(maxLinks, maxViewLinks)
		}
		if newReduction(o, d.view, d.nodeOf, shown, options.AllLinks).run(maxLinks) {
			placeOpaqueModules(d.view)
			return d, nil
		}
		if last {
			return nil, errors.New("this order has too many links to draw; focus on a part of it")
		}
		last = !groups.collapseMore(toCollapse)
	}
}

// node returns the node that shows a step, or nil for a join and for a step that is not drawn.
func (d *drawing) node(id string) *wire.ViewNode {
	if step, found := d.byID[id]; found && d.isStep(step) && d.shown[step] {
		return &d.view.Nodes[d.nodeOf[step]]
	}
	return nil
}

// nodeID returns the ID of the node that shows a step, or "" if none does.
func (d *drawing) nodeID(id string) string {
	if node := d.node(id); node != nil {
		return node.ID
	}
	return ""
}

func nodesByID(view *wire.View) map[string]*wire.ViewNode {
	nodes := make(map[string]*wire.ViewNode, len(view.Nodes))
	for i := range view.Nodes {
		nodes[view.Nodes[i].ID] = &view.Nodes[i]
	}
	return nodes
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
		return nil, nil, fmt.Errorf("there is nothing to focus on: %s", o.whyNoStep(s))
	}
	shown = o.mark(s.steps)
	if options.Direction != wire.HoldsUp {
		markReachable(shown, s.steps, o.earlier)
	}
	if options.Direction != wire.WaitsFor {
		markReachable(shown, s.steps, o.later)
	}
	return shown, s.steps, nil
}

// drawNodes returns a drawing with groups and nodes, and no links yet.
func (o *order) drawNodes(h *hierarchy, shown []bool) *drawing {
	view := &wire.View{Nodes: make([]wire.ViewNode, 0, h.nodes), Groups: []wire.ViewGroup{}, Links: []wire.Link{}}
	for _, g := range h.groups {
		if g.outermostCollapsed() == nil {
			label, parent := inside(g.parent, g.address)
			view.Groups = append(view.Groups, wire.ViewGroup{Address: g.address, Label: label, Kind: g.kind, Parent: parent, Steps: g.steps})
		}
	}
	nodeOf, ofGroup := make([]int, len(o.steps)), map[*group]int{}
	for i, step := range o.steps {
		if !shown[i] {
			continue
		}
		change := o.changeOf(step)
		g := h.innermost[i].outermostCollapsed()
		if at, exists := ofGroup[g]; exists {
			nodeOf[i] = at
			absorb(&view.Nodes[at], step, change)
			o.countPossible(&view.Nodes[at], step, change)
			continue
		}
		node := wire.ViewNode{ID: step.ID, Op: step.Op, Counts: map[wire.Op]int{step.Op: 1}, Wave: step.Wave}
		if change != nil {
			node.Action, node.Range = change.Action, change.Range
		}
		o.countPossible(&node, step, change)
		if nodeOf[i] = len(view.Nodes); g != nil {
			node.ID, node.Collapsed, ofGroup[g] = "group "+g.address, g.address, nodeOf[i]
			node.Label, node.Parent = inside(g.parent, g.address)
		} else if node.Label, node.Parent = inside(h.innermost[i], step.Address); step.Deposed != "" {
			node.Label += " (deposed " + step.Deposed + ")"
		}
		view.Nodes = append(view.Nodes, node)
	}
	d := &drawing{order: o, view: view, shown: shown, nodeOf: nodeOf}
	d.annotate()
	return d
}

// countPossible counts a step of a node if its change is only possible. A refresh happens whatever the change is.
func (o *order) countPossible(node *wire.ViewNode, step wire.Step, change *wire.Change) {
	if change == nil || !change.Possible || o.isRefresh() {
		return
	}
	if node.Possible == nil {
		node.Possible = map[wire.Op]int{}
	}
	node.Possible[step.Op]++
}

// inside returns an address relative to its parent group, such as "a.b" for module.m.a.b, and the parent's address.
func inside(parent *group, address string) (label, parentAddress string) {
	if parent == nil {
		return address, ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(address, parent.address), "."), parent.address
}

// absorb adds a step to the node of a collapsed group. The node keeps an operation, an action or a range
// only if all its steps have the same.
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

// annotate marks the nodes on the critical path and in findings.
func (d *drawing) annotate() {
	for _, id := range d.graph.CriticalPath {
		if node := d.node(id); node != nil {
			node.Critical = true
		}
	}
	for _, finding := range d.Result.Findings {
		for _, id := range slices.Concat(finding.Steps, finding.FailsAt) {
			if node := d.node(id); node != nil && (len(node.Findings) == 0 || node.Findings[len(node.Findings)-1] != finding.ID) {
				node.Findings = append(node.Findings, finding.ID)
			}
		}
		for _, id := range finding.FailsAt {
			if node := d.node(id); node != nil && d.Result.Order != wire.SafeOrder {
				node.Fails = true
			}
		}
	}
}

// placeOpaqueModules puts each opaque module in the wave after all that it waits for. The result gives it no wave.
func placeOpaqueModules(view *wire.View) {
	nodes := nodesByID(view)
	for _, link := range view.Links {
		if after := nodes[link.After]; after.Op == wire.OpModule {
			after.Wave = max(after.Wave, nodes[link.Before].Wave+1)
		}
	}
}
