package order

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// newApply returns a graph with the plan's steps and every edge that comes from the configuration (rules 8 to 15).
func newApply(plan *change.Plan, d dialect.Dialect) *builder {
	stepCount := 0
	for _, c := range plan.Changes {
		stepCount += len(Ops(c))
	}
	b := newBuilder(plan, d, stepCount)
	b.findRepeatedModules()
	firstStep := b.Len()
	for _, c := range plan.Changes {
		b.addSteps(c)
	}
	steps := b.nodes[firstStep:]
	for _, static := range plan.Graph.Nodes {
		for _, arc := range plan.Graph.Waits[static.ID] {
			if edge := arc.Label; !edge.PlanOnly && static.Kind != refgraph.Orphan && !b.leavesToWriters(edge) {
				b.refer(static.ID, &label{edge: edge}, "")
			}
		}
	}
	inputs := map[groupKey]int{}
	for i, step := range steps {
		switch id := firstStep + i; {
		case removes(step.op):
			b.orderRemoval(id, step)
		case step.change.Node.Kind == refgraph.Resource:
			b.orderWriter(id, step.change, inputs)
		}
	}
	b.holdChecks(firstStep, len(steps))
	return b
}

func (b *builder) findRepeatedModules() {
	seen := map[addr.Module]addr.ModuleInstance{}
	for _, c := range b.plan.Changes {
		module := c.Node.Addr.Module
		if other, ok := seen[module]; !ok {
			seen[module] = c.Addr.Module
		} else if other != c.Addr.Module {
			b.repeated[module] = true
		}
	}
}

func (b *builder) addSteps(c *change.Change) {
	if c.Action == wire.NoOp && c.HasApplyNode() {
		b.enrollWithModule(groupKey{resource: c.Node, class: referenced}, b.add(node{change: c, name: "the conditions of " + c.Name(), acts: true}))
	}
	for _, op := range Ops(c) {
		id := b.add(node{change: c, op: op, acts: true})
		if c.ForgetsOld && op == wire.OpCreate {
			b.Wait(id, id-1, &label{rule: ruleReplace, subject: c})
		}
		if !removes(op) {
			b.enrollWithModule(groupKey{resource: c.Node, class: referenced}, id)
		}
	}
}

// leavesToWriters reports whether only the create, update and read steps of a resource wait for one of its references,
// and not the node of the block itself. A resource with no such steps then passes no order on, as in Terraform 1.5.
func (b *builder) leavesToWriters(edge *refgraph.Edge) bool {
	return b.dialect.EmptyResourceGap && edge.After.Kind == refgraph.Resource && (edge.Rule == refgraph.Reference || edge.Rule == refgraph.DependsOn)
}

// refer makes a node wait for what a reference names (rule 10). With module set, a resource of the same module is awaited in that instance alone (rule 15).
func (b *builder) refer(from int, why *label, module addr.ModuleInstance) {
	edge, target := why.edge, why.edge.Before
	if target.Kind != refgraph.Resource {
		b.Wait(from, target.ID, why)
		return
	}
	key, oneInstance := b.referencedBy(edge)
	if !oneInstance {
		b.Wait(from, target.ID, why)
	}
	if b.repeated[target.Addr.Module] && target.Module == edge.After.Module {
		key.module = module
	}
	if g := b.groups.get(key); g != nil {
		b.Wait(from, b.end(g), why)
	}
}

// referencedBy returns the group that a reference names. A literal key names one instance only if that has a node.
func (b *builder) referencedBy(edge *refgraph.Edge) (key groupKey, oneInstance bool) {
	whole := groupKey{resource: edge.Before, class: referenced}
	all := b.groups.get(whole)
	if edge.Key.Kind == addr.NoKey || all == nil {
		return whole, false
	}
	if !all.split {
		all.split = true
		for _, id := range all.members {
			if key = whole; b.nodes[id].change.Addr.Key.Kind != addr.NoKey {
				key.key = b.nodes[id].change.Addr.Key
				b.enrollWithModule(key, id)
			}
		}
	}
	key = whole
	if key.key = edge.Key; b.groups.get(key) == nil {
		return whole, false
	}
	return key, true
}

func (b *builder) labelOf(edge *refgraph.Edge) *label {
	if b.labels[edge] == nil {
		b.labels[edge] = &label{edge: edge}
	}
	return b.labels[edge]
}

// orderWriter orders a writer after what its block refers to (rule 9).
// The node of its block already waits for all of that, so one edge to it is enough in the releases that draw that edge.
func (b *builder) orderWriter(id int, c *change.Change, inputs map[groupKey]int) {
	resource := c.Node
	expands := !b.dialect.KeyedWritersSkipExpand || string(c.Addr.Module) == string(resource.Addr.Module)
	why := b.instanceOf(resource)
	if expands {
		b.Wait(id, resource.ID, why)
	}
	if !expands || b.dialect.EmptyResourceGap {
		key := groupKey{resource: resource, module: c.Addr.Module}
		if inputs[key] == 0 {
			inputs[key] = b.add(node{name: c.Addr.Module.Qualify(resource.Addr.Block.String()), acts: true})
			for _, arc := range b.plan.Graph.Waits[resource.ID] {
				if !arc.Label.PlanOnly {
					b.refer(inputs[key], b.labelOf(arc.Label), c.Addr.Module)
				}
			}
		}
		b.Wait(id, inputs[key], why)
	}
	for _, edge := range resource.SelfEdges {
		key, _ := b.referencedBy(edge)
		if b.repeated[resource.Addr.Module] {
			key.module = c.Addr.Module
		}
		if g := b.groups.get(key); g != nil && b.end(g) != id {
			b.Wait(id, b.end(g), b.labelOf(edge))
		}
	}
	if closer := resource.Module.Close; closer != nil {
		b.Wait(closer.ID, id, b.closes(closer, resource))
	}
}

// orderRemoval orders a destroy or a forget after its provider. A destroy waits for no reference (rules 12 and 30).
func (b *builder) orderRemoval(id int, step node) {
	resource := step.change.Node
	if provider := resource.Provider; provider != nil {
		b.Wait(id, provider.ID, b.structural(resource, provider, refgraph.UsesProvider))
	}
	if m := resource.Module; step.op == wire.OpForget && !b.dialect.ForgetsLikeDestroy && m.Expand != nil {
		b.Wait(id, m.Expand.ID, b.structural(resource, m.Expand, refgraph.InModule))
		b.Wait(m.Close.ID, id, b.closes(m.Close, resource))
	}
}

// holdChecks makes the data sources inside checks wait for every managed writer.
func (b *builder) holdChecks(firstStep, steps int) {
	gate, why := 0, &label{rule: ruleCheck}
	for id := firstStep; id < firstStep+steps; id++ {
		if n := b.nodes[id]; n.op == wire.OpRead && n.change.Node.Resource != nil && n.change.Node.Resource.Check != nil {
			if gate == 0 {
				gate = b.add(node{name: "the start of checks"})
			}
			b.Wait(id, gate, &label{rule: ruleCheck, subject: n.change})
		}
	}
	for id := firstStep; gate != 0 && id < firstStep+steps; id++ {
		if n := b.nodes[id]; n.change.Addr.Mode == addr.Managed && !removes(n.op) {
			b.Wait(gate, id, why)
		}
	}
}

// pruneUnused cuts the value and expand nodes that only a module's close node waits for, as some releases do.
func (b *builder) pruneUnused() {
	g := b.plan.Graph
	valueUsed, expansionUsed := make([]bool, b.Len()), make([]bool, b.Len())
	use := func(id int, expansions bool) {
		for _, arc := range b.Waits[id] {
			valueUsed[arc.On], expansionUsed[arc.On] = true, expansionUsed[arc.On] || expansions
		}
	}
	for id := len(g.Nodes); id < b.Len(); id++ {
		if b.nodes[id].acts {
			use(id, true)
		}
	}
	for i := len(g.Order) - 1; i >= 0; i-- {
		static := g.Order[i]
		used := valueUsed[static.ID]
		switch {
		case static.Kind == refgraph.Close:
			continue
		case static.Kind == refgraph.Validation || static.IsRootOutput():
			use(static.ID, false)
			continue
		case static.Kind == refgraph.Check || static.Kind == refgraph.Opaque:
			used = true
		case static.Kind == refgraph.Resource || static.Kind == refgraph.Expand:
			used = expansionUsed[static.ID] || static.Addr.Mode == addr.Ephemeral
		}
		if used {
			use(static.ID, true)
		} else {
			b.Waits[static.ID] = nil
		}
	}
}
