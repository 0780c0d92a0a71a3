package change

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// planLookup plans a data source or an ephemeral resource (docs/reference/ordering.md, rule 24).
func (p *planner) planLookup(r *resource, s *scope, c *Change) {
	c.Args, c.Action, c.Deps = s.body(r.Resource.Body), wire.NoOp, r.ApplyDeps
	if p.outcome == nil && !p.RefreshOnly {
		c.WaitsOn = p.pendingChange(r, s.frame)
	}
	deferred := c.WaitsOn != nil || c.Args.HasAfterApply()
	if p.ImportedPlan != nil && c.Addr.Mode == addr.Data {
		deferred = p.decided[objectKey{Instance: c.Addr}] != nil && (r.Resource.Check == nil || p.Prior.results[c.Addr] == nil)
	}
	if deferred {
		c.Value = r.value(c, c.Args, nil, afterApply(c))
	} else {
		// The result goes into state with no dependencies, and that list orders a second read.
		c.Value, c.Deps = p.result(r, c), nil
	}
	switch {
	case c.Addr.Mode == addr.Ephemeral:
		p.ephemerals = true
	case deferred || r.Resource.Check != nil && p.outcome == nil && !p.RefreshOnly:
		c.Action, c.Causes = wire.Read, []Cause{p.deferral(c)}
		p.add(c)
	default:
		p.PlanTimeReads, p.current[c.Addr] = append(p.PlanTimeReads, c), c
	}
}

// result returns what a lookup gives now: what the user supplied, its last result, or else a term of its arguments.
func (p *planner) result(r *resource, c *Change) *value.Value {
	provider := ""
	if r.Provider != nil {
		provider = r.Provider.Name
	}
	rest := value.Offline(value.Source{Kind: "data", Instance: &c.Addr}, value.String(c.Addr.Type), value.String(provider), c.Args)
	if outputs := p.remoteOutputs(c); outputs != nil {
		return p.withData(c, r.value(c, with(c.Args, map[string]*value.Value{"outputs": outputs}), nil, rest))
	}
	last := p.Prior.results[c.Addr]
	if last != nil && p.ImportedPlan == nil {
		if p.askedOtherwise(r, c, last) {
			last, p.stale[c.Addr] = nil, true
		} else {
			p.assumeSameResult(c)
		}
	}
	return p.withData(c, r.value(c, c.Args, last, rest))
}

// askedOtherwise reports whether a lookup's arguments are not those that gave its result in state.
// A result may overwrite an argument, so a previous configuration, which is taken as applied, is the better witness.
func (p *planner) askedOtherwise(r *resource, c *Change, last *value.Value) bool {
	if p.outcome != nil && p.outcome.of == nil {
		return false
	}
	have := diff.Object{Stored: last}
	if previous := p.Prior.previous; previous != nil && p.Prior.applies == 0 {
		if old := previous.current[c.Addr]; old != nil {
			have = diff.Object{Previous: old.Args}
		}
	}
	comparer := diff.Comparer{Facts: r.facts, Lookup: true, Stale: p.isStale, Shared: r.compared}
	return len(comparer.Arguments(c.Args, have).Changed) > 0
}

// isStale reports whether a value that is not known offline cannot be the one in state: it is the plan's time,
// comes from a data source that is asked something other than last time, or has a part that the apply will make.
func (p *planner) isStale(v *value.Value) bool {
	if slices.ContainsFunc(v.Sources(maxDescribed), func(source value.Source) bool { return source.Name == "plantimestamp()" }) {
		return true
	}
	return slices.ContainsFunc(v.Origins(maxDescribed), func(origin value.Origin) bool {
		top, _, _ := strings.Cut(origin.Attribute, ".")
		if c := p.current[*origin.Instance]; c != nil && c.Value != nil && c.Value.Get(top) != nil && c.Value.Get(top).IsAfterApply() {
			return true
		}
		return p.stale[*origin.Instance]
	})
}

// readAfter returns the resources whose changes defer a lookup.
func (p *planner) readAfter(node *refgraph.Node) *refgraph.Deps {
	if len(node.Resource.Preconditions)+len(node.Resource.Postconditions) > 0 {
		return node.Deps
	}
	// OpenTofu does not follow a depends_on of one instance here.
	follows := func(edge *refgraph.Edge) bool {
		return edge.Rule == refgraph.DependsOn && (edge.Key.Kind == addr.NoKey || p.Dialect.Engine != wire.OpenTofu)
	}
	var direct []addr.Resource
	var parts []*refgraph.Deps
	for _, arc := range p.Graph.Waits[node.ID] {
		if edge := arc.Label; edge.Before.Kind == refgraph.Resource {
			direct = append(direct, edge.Before.Addr)
		} else if follows(edge) {
			parts = append(parts, edge.Before.WithDeps())
		}
	}
	for m := node.Module; m.Expand != nil; m = m.Parent {
		for _, arc := range p.Graph.Waits[m.Expand.ID] {
			if edge := arc.Label; follows(edge) {
				parts = append(parts, edge.Before.WithDeps())
			}
		}
	}
	return refgraph.Union(append(parts, refgraph.List(direct))...)
}

// pendingChange returns a change that a lookup must wait for. One in another instance of its own module does not count.
func (p *planner) pendingChange(r *resource, f *frame) *Change {
	pending := func(changes []*Change) *Change {
		counts := func(c *Change) bool { return c.Action != wire.NoOp && c.Addr.Mode == addr.Managed && c.Deposed == "" }
		if i := slices.IndexFunc(changes, counts); i >= 0 {
			return changes[i]
		}
		return nil
	}
	first := refgraph.Fold(r.readAfter, p.pending, func(set *refgraph.Deps) *Change {
		for _, member := range set.Members {
			if c := pending(p.byNode[p.Graph.Resource(member).ID]); c != nil {
				return c
			}
		}
		for _, part := range set.Parts {
			if c := p.pending[part]; c != nil {
				return c
			}
		}
		return nil
	})
	if first == nil || first.Node.Module != r.Module || first.Addr.Module == f.addr {
		return first
	}
	for _, member := range r.readAfter.AllWithin(p.Budget) {
		node := p.Graph.Resource(member)
		changes := p.byNode[node.ID]
		if member.Module == r.Addr.Module {
			changes = p.changesIn(f, node).all
		}
		if c := pending(changes); c != nil {
			return c
		}
	}
	return nil
}

func (p *planner) deferral(c *Change) Cause {
	cause := Cause{Kind: "deferred"}
	switch {
	case c.Args.HasAfterApply():
		cause.Text = "It is read during the apply, because its arguments use " + describeSources(c.Args) + ", known only then."
		cause.From = p.changedOrigins(c.Args)
	case c.WaitsOn != nil:
		cause.Text = "It is read during the apply, because it waits for " + c.WaitsOn.Name() + ", which changes."
		cause.From = []addr.Instance{c.WaitsOn.Addr}
	case c.Node.Resource.Check != nil:
		cause.Text = "It belongs to a check, so it is read again at the end of the apply."
	default:
		cause.Text = "The plan reads it during the apply."
	}
	return cause
}

// WasRead reports whether a lookup succeeded with the same arguments before this plan.
func (p *Plan) WasRead(c *Change) bool {
	if last := p.Prior.results[c.Addr]; last != nil {
		comparer := diff.Comparer{Facts: p.Facts.Type(c.Addr.Type), Lookup: true}
		return len(comparer.Arguments(c.Args, diff.Object{Stored: last}).Changed) == 0
	}
	if p.Prior.previous == nil || p.Prior.FromState {
		return false
	}
	previous := p.Prior.previous.current[c.Addr]
	return previous != nil && value.Same(previous.Args, c.Args)
}
