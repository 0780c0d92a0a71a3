package offline

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/cause"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/datasource"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// planner is the walk.Decider for a normal plan. It compares each instance's arguments with its existing object.
type planner struct {
	*walk.KeyGuesser
	plan     *change.Draft
	w        *walk.Walker
	comparer *comparer
	causes   *cause.Finder
	reader   *datasource.Reader
	pending  *datasource.Pending
	orphans  *orphans
	unions   unions
}

func (p *planner) Managed(r *attrs.Resource, s *walk.Scope, c *change.Change) {
	p.decide(r, s, c)
	c.Value = r.Planned(c, p.w.Supplied)
	p.setDeps(c)
	notePreventDestroy(p.w, s, c)
	p.plan.Add(c)
}

func (p *planner) Data(r *attrs.Resource, _ *walk.Scope, c *change.Change) {
	if c.WaitsOn = p.pending.Before(c); c.WaitsOn != nil || c.Args.HasAfterApply() {
		p.reader.Defer(r, c)
	} else {
		p.reader.Read(r, c, p.reader.CheckedStored, r.Resource.Check != nil)
	}
}

func (p *planner) Unconfigured(node *refgraph.Node) {
	for c := range p.orphans.of(node) {
		notePreventDestroy(p.w, nil, c)
		p.plan.Add(c)
	}
}

// decide sets the action of a configured instance, with its differences and causes.
func (p *planner) decide(r *attrs.Resource, s *walk.Scope, c *change.Change) {
	if c.Prior == nil {
		p.causes.Triggers(s, c) // An entry that names no instance is an error for a new object too.
		c.Action = wire.Create
		c.Causes = []change.Cause{{Kind: "new", Text: "It does not exist yet."}}
		return
	}
	configured := c.Args
	forced := p.forcedReplacement(s, c)
	if !c.Prior.Tainted {
		result := p.comparer.compare(r, c)
		c.Differences = result.Changed
		p.w.Assume.Unchanged(c, result.Doubts)
	}
	switch {
	case len(forced) > 0 || slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Effect == provider.Always }):
		// A new object gets every argument as written, ignored or not.
		c.Action, c.Args = replaceAction(c.CreateFirst), configured
	case len(c.Differences) > 0:
		c.Action = wire.Update
	default:
		c.Action = wire.NoOp
	}
	c.Causes = append(forced, p.causes.Arguments(s, c)...)
	p.w.Assume.Effects(c)
}

func replaceAction(createFirst bool) wire.Action {
	if createFirst {
		return wire.ReplaceCreateFirst
	}
	return wire.Replace
}

// forcedReplacement returns the reasons to replace an existing object whatever its arguments are.
func (p *planner) forcedReplacement(s *walk.Scope, c *change.Change) []change.Cause {
	var causes []change.Cause
	if c.Prior.Tainted {
		causes = append(causes, change.Cause{Kind: "tainted", Text: "Its object is tainted."})
	}
	if slices.ContainsFunc(p.plan.Replace, func(t addr.Target) bool { return t.Instance() == c.Addr }) {
		causes = append(causes, change.Cause{Kind: "requested", Text: "-replace asks for it."})
	}
	return append(causes, p.causes.Triggers(s, c)...)
}

// setDeps sets the dependency list that the plan leaves on an object (docs/reference/ordering.md, rules 2, 3 and 19).
func (p *planner) setDeps(c *change.Change) {
	switch {
	case c.Prior == nil:
		c.Deps = c.Node.ApplyDeps
	case c.Action == wire.NoOp:
		c.Deps = c.Node.Deps
	case p.plan.SkipRefresh || c.Importing:
		c.Deps = c.Prior.Deps
	default:
		c.Deps = p.unions.of(c.Prior.Deps, c.Node.Deps)
	}
}

// unions caches the unions of stored and configured dependencies.
// The instances of a resource then share one set, which lets ordering treat them as a group.
type unions map[[2]*refgraph.Deps]*refgraph.Deps

func (u unions) of(stored, configured *refgraph.Deps) *refgraph.Deps {
	key := [2]*refgraph.Deps{stored, configured}
	if u[key] == nil {
		u[key] = refgraph.Union(stored, configured)
	}
	return u[key]
}

// notePreventDestroy sets c.PreventDestroy if the change destroys a protected object.
// s is nil for an object that has no configured instance. Only a constant setting protects that.
func notePreventDestroy(w *walk.Walker, s *walk.Scope, c *change.Change) {
	if c.Node.Resource == nil || c.Node.Resource.PreventDestroy == nil || !c.Destroys() || c.Deposed != "" {
		return
	}
	expr := c.Node.Resource.PreventDestroy
	setting := w.Constant(expr)
	if s != nil {
		setting = s.Expr(expr)
	}
	if on, err := value.Convert(setting, cty.Bool); err == nil && on.Kind() == value.BoolKind && on.True() {
		c.PreventDestroy = new(expr.Range())
	}
}
