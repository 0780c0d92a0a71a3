package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// identifiers are the attributes that a data source and its resource are taken to have in common.
var identifiers = []string{"id", "arn", "self_link"}

// dropLookup reads the attributes from the resource itself, and deletes the data source.
func dropLookup(t *task) []*candidate {
	m := t.first()
	lookup, target := m.Subject.Node, m.Target
	if len(t.matches) > 1 || m.Subject.Addr.Key.Kind != addr.NoKey || target.Node.Resource == nil || lookup.Resource.Check != nil {
		return nil
	}
	d, exprs := t.draft(), map[string]string{}
	for _, ref := range uses(lookup.Module, func(ref *eval.Ref) bool { return lookup.Module.Target(ref) == lookup }) {
		if len(ref.Rest) == 0 {
			return nil
		}
		// With no schema, the resource is known to have only what it sets.
		step, ok := ref.Rest[0].(hcl.TraverseAttr)
		if !ok || !slices.Contains(identifiers, step.Name) && len(argumentsAt(target.Node, step.Name)) == 0 {
			return nil
		}
		if exprs[step.Name] == "" {
			p := parcel{
				expr: target.Addr.Block.String() + target.Addr.Key.String() + "." + step.Name,
				from: target.Node.Module, at: target.Addr.Module, name: valueName(target.Addr.Type, step.Name), kind: "any",
			}
			if slices.Contains(identifiers, step.Name) || stringAt(target.Args, step.Name) != "" {
				p.kind = "string"
			}
			exprs[step.Name] = carry(d, p, lookup.Module)
		}
		d.Replace(hcl.RangeBetween(ref.Range, step.SrcRange), exprs[step.Name])
	}
	d.Remove(lookup.Resource.Whole)
	return one(t.edit(d, "Read from "+target.Node.Name+" itself, and delete "+lookup.Name, "").altering(lookup.Addr))
}

// maxNarrowed bounds the blocks that a module's depends_on is handed down to.
const maxNarrowed = 12

// narrowWait moves a depends_on from the lookup to its reader, or from a module call to the resources inside it.
func narrowWait(t *task) []*candidate {
	m := t.first()
	if m.Edge == nil {
		return nil
	}
	waiter := m.Edge.After
	ranges, entries := t.pendingEntries(waiter)
	d := t.draft()
	blockOf(d, waiter).DropDependsOn(ranges...)
	if waiter.Kind != refgraph.Expand {
		if m.Subject.Node.Module != waiter.Module {
			return nil
		}
		blockOf(d, m.Subject.Node).AddDependsOn(entries...)
		return one(t.readingEarly(t.edit(d, "Move the depends_on from "+waiter.Name+" to "+m.Subject.Node.Name, "")))
	}
	module := waiter.Module
	if module.Module == nil || len(module.Calls) > 0 || len(module.Resources) > maxNarrowed {
		return nil
	}
	p := parcel{expr: "[" + strings.Join(entries, ", ") + "]", from: module.Parent, name: "wait_for", kind: "any"}
	variable := carry(d, p, module)
	for _, r := range module.Tree.Resources {
		if r.Addr.Mode == addr.Managed {
			d.Block(r.Whole).AddDependsOn(variable)
		}
	}
	return one(t.readingEarly(t.edit(d, "Make only the resources of "+waiter.Name+" wait, and not its data sources", "")))
}

// dropWait takes out the entries of depends_on that hold the lookup back.
func dropWait(t *task) []*candidate {
	edge := t.first().Edge
	if edge == nil {
		return nil
	}
	ranges, entries := t.pendingEntries(edge.After)
	d := t.draft()
	blockOf(d, edge.After).DropDependsOn(ranges...)
	return one(t.readingEarly(t.edit(d, "Take "+listed(entries)+" out of the depends_on of "+edge.After.Name,
		"Nothing then keeps that order, so check that nothing needs it.")))
}

// readingEarly lets a candidate settle the results of the lookups that wait.
func (t *task) readingEarly(c *candidate) *candidate {
	c.note = sentences(c.note, t.first().Target.Node.Name+" is then read during the plan, so what it looks up must exist by then.")
	for _, read := range t.Plan.Changes {
		if read.Action == wire.Read {
			c.altering(read.Node.Addr)
		}
	}
	return c
}

// pendingEntries returns the place and the text of each entry of a block's depends_on that leads to a change.
func (t *task) pendingEntries(waiter *refgraph.Node) (ranges []hcl.Range, entries []string) {
	for _, arc := range t.Plan.Graph.Waits[waiter.ID] {
		if edge := arc.Label; edge.Rule == refgraph.DependsOn && len(t.pendingBehind(edge.Before)) > 0 && !slices.Contains(ranges, edge.Range) {
			ranges, entries = append(ranges, edge.Range), append(entries, t.text(edge.Range))
		}
	}
	return ranges, entries
}

// pendingBehind returns the changes that a depends_on of a node waits for.
func (t *task) pendingBehind(node *refgraph.Node) []*change.Change {
	resources := []addr.Resource{node.Addr}
	if node.Kind != refgraph.Resource {
		resources = node.WithDeps().AllWithin(t.budget)
	}
	var pending []*change.Change
	for _, resource := range resources {
		for _, c := range t.byNode[t.Plan.Graph.Resource(resource)] {
			if c.Action != wire.NoOp && c.Addr.Mode == addr.Managed {
				pending = append(pending, c)
			}
		}
	}
	return pending
}

// applyAwaitedFirst applies what the lookup waits for on its own, after which it is read during the plan.
func applyAwaitedFirst(t *task) []*candidate {
	awaited := t.ends(func(m *hazard.Match) *change.Change { return m.Via })
	for _, f := range t.findings {
		if edge := f.Matches[0].Edge; edge != nil {
			awaited = append(awaited, t.pendingBehind(edge.Before)...)
		}
	}
	slices.SortStableFunc(awaited, func(a, b *change.Change) int { return a.Addr.Compare(b.Addr) })
	return one(t.applyFirst(slices.Compact(awaited), "This mends one apply. The next change to it delays the read again."))
}
