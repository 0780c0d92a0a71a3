package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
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
		return o.cycleView(options.Details), nil
	}
	if options.Compare {
		return x.comparison(options)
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
		d.markDifferences()
	}
	if options.Details {
		d.addDetails()
	}
	if !options.Refresh {
		d.view.Unseen, d.view.Failure = x.Result.Unseen, x.planFailure()
		d.markUnseen()
	}
	return d.view, nil
}

// draw makes the nodes and links. For as long as there are too many links, it thins and collapses more and more groups.
func (o *order) draw(options wire.ViewOptions) (*drawing, error) {
	covered, err := o.scopeOf(options)
	if err != nil {
		return nil, err
	}
	groups := newHierarchy(o, covered.shown)
	groups.arrange(options, o.toReveal(options, covered.focus))
	// within returns the drawing, or nil if it has more links than maxLinks, and perNode for each node.
	within := func(maxLinks, perNode int) *drawing {
		d := o.drawNodes(groups, covered.shown)
		if !newReduction(o, d.view, d.nodeOf, covered.shown, options.AllLinks).run(maxLinks + perNode*len(d.view.Nodes)) {
			return nil
		}
		placeOpaqueModules(d.view)
		d.view.Beyond = covered.beyond
		return d
	}
	for n, more := 1, options.MaxLinks > 0; more; n, more = n*2, groups.thinLargest(n) {
		if d := within(min(options.MaxLinks, maxViewLinks), 0); d != nil {
			return d, nil
		}
	}
	for n, more := 1, true; more; n, more = n*2, groups.collapseMore(n) {
		if d := within(baseLinks, linksPerNode); d != nil {
			return d, nil
		}
	}
	if d := within(maxViewLinks, 0); d != nil {
		return d, nil
	}
	return nil, errors.New("this order has too many links to draw; focus on a part of it")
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
			if node.Rest = g.rest; g.rest > 0 {
				node.Label = fmt.Sprintf("%d more of %d", g.rest, g.parent.instances)
			}
		} else if node.Label, node.Parent = inside(h.innermost[i], step.Address); step.Deposed != "" {
			node.Label += addr.DeposedSuffix(step.Deposed)
		}
		view.Nodes = append(view.Nodes, node)
	}
	d := &drawing{order: o, view: view, shown: shown, nodeOf: nodeOf}
	d.annotate()
	d.addStatuses()
	return d
}

// countPossible counts a step of a node if its change is only possible, or may be a replacement.
// A refresh happens whatever the change is.
func (o *order) countPossible(node *wire.ViewNode, step wire.Step, change *wire.Change) {
	if change == nil || o.isRefresh() {
		return
	}
	if change.MayReplace {
		node.MayReplace++
	}
	if !change.Possible {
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
	}
	for _, finding := range d.hazards() {
		for _, id := range finding.FailsAt {
			if node := d.node(id); node != nil {
				node.Fails = true
			}
		}
	}
}

// markUnseen marks each node with a step of something unseen, and each collapsed group with something unseen inside.
func (d *drawing) markUnseen() {
	unseen, holdsUnseen := map[string]bool{}, map[string]bool{}
	for _, u := range d.Result.Unseen {
		unseen[u.Address] = true
		for _, address := range d.enclosing(u.Address) {
			holdsUnseen[address] = true
		}
	}
	for i, step := range d.steps {
		if len(unseen) > 0 && d.shown[i] {
			node := &d.view.Nodes[d.nodeOf[i]]
			node.Unseen = node.Unseen || node.Rest == 0 && holdsUnseen[node.Collapsed] ||
				slices.ContainsFunc(d.enclosing(step.Address), func(address string) bool { return unseen[address] })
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
