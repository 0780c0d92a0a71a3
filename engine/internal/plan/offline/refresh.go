package offline

import (
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/datasource"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/wire"
)

// refresher is the walk.Decider for -refresh-only. It changes no object, and only adds to the dependencies in state.
type refresher struct {
	*walk.KeyGuesser
	plan    *change.Draft
	w       *walk.Walker
	reader  *datasource.Reader
	orphans *orphans
	unions  unions
}

func (p *refresher) Managed(r *attrs.Resource, _ *walk.Scope, c *change.Change) {
	if c.Value = p.w.Untouched(r, c); c.Prior != nil {
		c.Action, c.Deps = wire.NoOp, p.unions.of(c.Prior.Deps, r.Deps)
		p.plan.Add(c)
	}
}

func (p *refresher) Data(r *attrs.Resource, _ *walk.Scope, c *change.Change) {
	if c.Args.HasAfterApply() {
		p.reader.Defer(r, c)
	} else {
		p.reader.Read(r, c, p.reader.CheckedStored, false)
	}
}

func (p *refresher) Unconfigured(node *refgraph.Node) {
	for c := range p.orphans.of(node) {
		c.Action, c.Causes = wire.NoOp, nil
		p.plan.SetCondition(c, value.Bool(true), value.Bool(true))
		p.plan.Add(c)
	}
}
