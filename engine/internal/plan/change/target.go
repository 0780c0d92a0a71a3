package change

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// selection is what plan decides about whole resources before it evaluates anything.
type selection struct {
	// kept marks the nodes that -target leaves in the plan graph. It is nil when there is no target.
	kept []bool
	// flaggedBy holds, for each node, the resource whose create_before_destroy reaches it.
	flaggedBy []*refgraph.Node
}

// selectNodes applies -target, and then spreads create_before_destroy (docs/reference/ordering.md, rules 27 and 21).
func (p *planner) selectNodes() {
	g := p.Graph
	if len(p.Targets) > 0 {
		var seeds []int
		for _, node := range g.Nodes {
			if node.Kind == refgraph.Resource && p.TargetsResource(node.Addr) ||
				node.Kind == refgraph.Orphan && slices.ContainsFunc(p.stored[node.Addr], func(o *Object) bool { return p.TargetsInstance(o.Addr) }) {
				seeds = append(seeds, node.ID)
			}
		}
		p.kept = g.Upstream(seeds)
	}
	p.flaggedBy = make([]*refgraph.Node, len(g.Nodes))
	for _, node := range slices.Backward(g.Order) {
		if node.Resource != nil && node.Resource.CreateBeforeDestroy != nil && p.selected(node) {
			p.flaggedBy[node.ID] = node
		}
		if source := p.flaggedBy[node.ID]; source != nil {
			for _, arc := range g.Waits[node.ID] {
				p.flaggedBy[arc.On] = source
			}
		}
	}
}

func (p *planner) selected(node *refgraph.Node) bool { return p.kept == nil || p.kept[node.ID] }

// plans reports whether an instance of a selected resource is planned.
// A resource that a target names is narrowed to the targets; one that they only wait for is planned whole.
func (p *planner) plans(node *refgraph.Node, instance addr.Instance) bool {
	return p.kept == nil || p.TargetsInstance(instance) || node.Kind == refgraph.Resource && !p.TargetsResource(node.Addr)
}

// TargetsResource reports whether a target names the resource, whatever keys it has.
func (m Mode) TargetsResource(resource addr.Resource) bool {
	return slices.ContainsFunc(m.Targets, func(t addr.Target) bool {
		if t.IsModule() {
			return t.Module.Module().Contains(resource.Module)
		}
		return t.Block == resource.Block && t.Module.Module() == resource.Module
	})
}

// TargetsInstance reports whether a target selects the instance. One whose key is not known may be any.
func (m Mode) TargetsInstance(instance addr.Instance) bool {
	return slices.ContainsFunc(m.Targets, func(t addr.Target) bool {
		if instance.Key.Kind == addr.AnyKey {
			t.Key = addr.Key{}
		}
		return t.Contains(instance)
	})
}

// checkOptions reports the options that match nothing, and a move that the targets leave half done.
func (p *planner) checkOptions() {
	if len(p.Targets) > 0 {
		p.checkTargetedMoves()
	}
	for _, target := range p.Targets {
		one := Mode{Targets: []addr.Target{target}}
		if !slices.ContainsFunc(p.Changes, func(c *Change) bool { return one.TargetsInstance(c.Addr) }) &&
			!slices.ContainsFunc(p.PlanTimeReads, func(c *Change) bool { return one.TargetsInstance(c.Addr) }) && !p.Graph.Hides(target.Module.Module()) {
			p.warnUnmatched("-target", target.String())
		}
	}
	for _, target := range p.Replace {
		if c := p.current[target.Instance()]; (c == nil || c.Action == wire.Delete) && !p.Graph.Hides(target.Module.Module()) {
			p.warnUnmatched("-replace", target.String())
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.Data)) {
		if !p.usedData[key] && len(p.Targets) == 0 {
			p.warnUnmatched("The data file's entry", key)
		}
	}
}

// checkTargetedMoves reports each move, of an object or of a data source's result, with an end that no target selects.
func (p *planner) checkTargetedMoves() {
	check := func(from, to addr.Instance) {
		if from != to && (!p.TargetsInstance(from) || !p.TargetsInstance(to)) {
			p.report(diag.Errorf("target-excludes-moved", hcl.Range{}, "The targets leave out a moved object",
				"%s moves to %s, and a plan must cover both addresses. Add a -target for each, or apply the move first.", from, to))
		}
	}
	for _, object := range p.objects {
		check(object.Previous, object.Addr)
	}
	lookups := p.Prior.lookups()
	moved, _ := p.moves.Apply(lookups) // A result that cannot move is simply read again.
	for _, from := range lookups {
		if to, ok := moved[from]; ok {
			check(from, to)
		}
	}
}

func (p *planner) warnUnmatched(option, address string) {
	const maxNames = 5_000
	var names []string
	for _, c := range slices.Concat(p.PlanTimeReads, p.Changes[:min(len(p.Changes), maxNames)]) {
		names = append(names, c.Addr.String())
	}
	for _, node := range p.Graph.Nodes[:min(len(p.Graph.Nodes), maxNames)] {
		if node.Kind == refgraph.Expand || node.Kind == refgraph.Resource && !p.selected(node) {
			names = append(names, node.Name)
		}
	}
	p.report(diag.Warningf("option-unmatched", hcl.Range{}, "An address matches nothing",
		"%s %s names no instance in this plan.%s", option, address, diag.Suggest(address, names)))
}
