package replay

import (
	"maps"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/datasource"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
	"github.com/plangraph/plangraph/engine/wire"
)

// replayer is the walk.Decider that gives each instance the value that it has after an apply.
type replayer struct {
	*walk.KeyGuesser
	plan   *change.Draft
	w      *walk.Walker
	apply  apply
	reader *datasource.Reader
	// written holds the object that the apply leaves for each configured instance that it covered.
	written map[addr.Instance]*change.Object
}

func (p *replayer) Managed(r *attrs.Resource, _ *walk.Scope, c *change.Change) {
	done := p.apply.changeOf(c)
	if done == nil {
		c.Value = p.w.Untouched(r, c)
		return
	}
	c.Action, c.Differences = done.Action, done.Differences
	if c.Prior == nil && !c.Creates() {
		c.Action = wire.Create
	}
	rest := change.Identity(&c.Addr, p.plan.Prior.Applies+1, c.Presence.Keys...)
	if c.Creates() {
		c.Value = r.Value(c, c.Args, nil, rest)
	} else {
		r.IgnoreChanges(c)
		rest = c.Prior.Rest
		c.Value = r.Value(c, c.Args, attrs.Unchanged(c, c.Differences), rest)
	}
	c.Value = p.w.Supplied.Apply(c, c.Value)
	p.write(c, done, rest)
	p.plan.Add(c)
}

func (p *replayer) Data(r *attrs.Resource, _ *walk.Scope, c *change.Change) {
	if c.Args.HasAfterApply() {
		p.reader.Defer(r, c)
	} else {
		p.reader.Read(r, c, p.apply.storedResult(p.reader), false)
	}
}

// Unconfigured does nothing: remaining drops the objects that the apply removed.
func (p *replayer) Unconfigured(*refgraph.Node) {}

// write records the object that the apply leaves for a configured instance. done is what the apply did to it.
func (p *replayer) write(c *change.Change, done *change.Change, rest *value.Value) {
	object := &change.Object{Addr: c.Addr, Rest: rest, Presence: c.Presence, Args: c.Args, Node: c.Node, CreateFirst: c.CreateFirst, Deps: c.Node.ApplyDeps}
	object.ProviderKey, object.SkipDestroy = c.ProviderKey, c.Node.Resource.SkipDestroy != nil
	if c.Node.Provider != nil {
		object.Provider = c.Node.Provider.ProviderAddr
	}
	if c.Action == wire.NoOp {
		object.Deps = c.Node.Deps
	}
	if old := c.Prior; old != nil && !c.Creates() {
		object.Stored, object.Tainted = attrs.Unchanged(c, done.Differences), old.Tainted
		if p.apply.refreshedOnly() {
			object.Args, object.Deps = old.Args, done.Deps
		}
	}
	p.written[c.Addr] = object
}

// remaining returns, sorted, the objects that the apply wrote, and those of before that it neither replaced nor removed.
func (p *replayer) remaining(before []*change.Object) []*change.Object {
	gone := p.apply.removed()
	objects := slices.DeleteFunc(slices.Clone(before), func(o *change.Object) bool {
		return gone[o.Key()] || o.Deposed == "" && p.written[o.Addr] != nil
	})
	objects = slices.AppendSeq(objects, maps.Values(p.written))
	change.SortObjects(objects)
	// The moves are done, so the next plan starts from the new addresses.
	for i, object := range objects {
		objects[i] = new(*object)
		objects[i].Previous = object.Addr
	}
	return objects
}
