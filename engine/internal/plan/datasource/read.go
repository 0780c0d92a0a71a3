// Package datasource plans the reads of data sources and ephemeral resources (docs/reference/ordering.md, rule 24).
//
// A walk.Decider chooses when an instance is read. This package works out what it returns, and what could defer it.
package datasource

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/assume"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/cause"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// Reader reads the data sources of one draft.
type Reader struct {
	// AllowMissingState makes it no error for a terraform_remote_state to name a file that does not exist.
	AllowMissingState bool

	plan     *change.Draft
	supplied *attrs.Supplied
	assume   *assume.Log
	// stale marks the data sources whose arguments are not those that gave their result in state.
	stale map[addr.Instance]bool
}

// NewReader returns a Reader for a draft.
func NewReader(plan *change.Draft, supplied *attrs.Supplied, log *assume.Log) *Reader {
	return &Reader{plan: plan, supplied: supplied, assume: log, stale: map[addr.Instance]bool{}}
}

// Defer plans an instance that cannot be read until the apply.
func (x *Reader) Defer(r *attrs.Resource, c *change.Change) {
	c.Value, c.Deps = r.Value(c, c.Args, nil, attrs.AfterApply(c)), r.ApplyDeps
	x.add(c, true)
}

// DeferIf plans an instance that is read during the apply if a condition holds, and otherwise during the plan.
func (x *Reader) DeferIf(deferred *value.Value, r *attrs.Resource, c *change.Change, stored StoredResult) {
	result := x.supplied.Apply(c, x.result(r, c, stored))
	x.Defer(r, c)
	c.Value = value.IfEach(deferred, c.Value, result)
}

// StoredResult returns the result in state that an instance is taken to return again, or nil.
// It is Reader.AnyStored or Reader.CheckedStored.
type StoredResult func(r *attrs.Resource, c *change.Change) *value.Value

// Read plans an instance that is read during the plan. With again, it is also read during the apply, as one in a check block is.
// It has no dependencies even then, because the first read stores its result in state with none.
func (x *Reader) Read(r *attrs.Resource, c *change.Change, stored StoredResult, again bool) {
	c.Value = x.supplied.Apply(c, x.result(r, c, stored))
	x.add(c, again)
}

func (x *Reader) add(c *change.Change, duringApply bool) {
	c.Action = wire.NoOp
	switch {
	case c.Addr.Mode == addr.Ephemeral: // It is never part of a plan.
	case duringApply:
		c.Action, c.Causes = wire.Read, []change.Cause{x.whyDeferred(c)}
		x.plan.Add(c)
	default:
		x.plan.AddPlanTimeRead(c)
	}
}

// result returns what a read gives. An attribute that nothing supplies is not known offline,
// and is equal in two reads that have the same type, provider and arguments.
func (x *Reader) result(r *attrs.Resource, c *change.Change, stored StoredResult) *value.Value {
	providerName := ""
	if r.Provider != nil {
		providerName = r.Provider.Name
	}
	rest := value.Offline(value.Source{Kind: wire.InputData, Instance: &c.Addr}, value.String(c.Addr.Type), value.String(providerName), c.Args)
	if read, found := x.readOtherRoot(c); found {
		return r.Value(c, attrs.With(c.Args, read), nil, rest).OwnedBy(&c.Addr, provider.AsClosed(r.Type))
	}
	if read := x.readLocalState(c); read != nil {
		return r.Value(c, attrs.With(c.Args, read), nil, rest)
	}
	return r.Value(c, c.Args, stored(r, c), rest)
}

func (x *Reader) whyDeferred(c *change.Change) change.Cause {
	why := change.Cause{Kind: wire.CauseDeferred}
	switch {
	case c.Args.HasAfterApply():
		why.Text = "It is read during the apply, because its arguments use " + change.DescribeSources(c.Args) + ", known only then."
		why.From = cause.ChangedOrigins(x.plan.Plan, c.Args)
	case c.WaitsOn != nil && !c.WaitsOn.IsCertain():
		why.Text = "It may be read during the apply, because it waits for " + c.WaitsOn.Name() + ", which may change."
		why.From = []addr.Instance{c.WaitsOn.Addr}
	case c.WaitsOn != nil:
		why.Text = "It is read during the apply, because it waits for " + c.WaitsOn.Name() + ", which changes."
		why.From = []addr.Instance{c.WaitsOn.Addr}
	case c.Args.MayBeAfterApply():
		why.Text = "It may be read during the apply, because its arguments may be known only then."
		why.From = cause.ChangedOrigins(x.plan.Plan, c.Args)
	case c.Node.Resource.Check != nil:
		why.Text = "It belongs to a check, so it is read again at the end of the apply."
	default:
		why.Text = "The plan reads it during the apply."
	}
	return why
}
