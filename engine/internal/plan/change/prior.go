package change

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Prior is what exists before an apply: a state, a previous configuration taken as applied, or both.
// The zero value is nothing at all. It is never changed, so several plans can share it.
type Prior struct {
	Objects []*Object
	// FromState says that a state lists the objects. Typed and FlagsKnown are as in state.State.
	FromState, Typed, FlagsKnown bool

	// results are the data sources' last results.
	results map[addr.Instance]*value.Value
	// previous is the evaluation of the previous configuration, or nil.
	previous *Plan
	// applies counts the applies that were worked out to get here.
	applies int64
}

// Object is an object that exists.
type Object struct {
	// Addr is the address after this plan's moves, and Previous the one before them.
	// The origins in the Args of other objects use Previous.
	Addr, Previous addr.Instance
	Deposed        string
	Provider       state.Provider
	Tainted        bool
	// CreateFirst and Deps are as stored.
	CreateFirst bool
	Deps        *refgraph.Deps
	// Stored is its attributes in state, and Args its arguments in the previous configuration. Either may be nil.
	Stored, Args *value.Value
	// Node is its resource in the previous configuration, or nil.
	Node *refgraph.Node

	// rest is the term of whatever else the provider gave it.
	rest *value.Value
}

// FromState returns the objects of a state.
func FromState(s *state.State) *Prior {
	prior := &Prior{FromState: true, Typed: s.Typed, FlagsKnown: s.FlagsKnown, results: map[addr.Instance]*value.Value{}}
	lists := map[*addr.Resource]*refgraph.Deps{}
	for _, stored := range s.Objects {
		if stored.Addr.Mode != addr.Managed {
			prior.results[stored.Addr] = stored.Attributes
			continue
		}
		object := &Object{
			Addr: stored.Addr, Previous: stored.Addr, Deposed: stored.Deposed, Provider: stored.Provider,
			Tainted: stored.Tainted, CreateFirst: stored.CreateBeforeDestroy, Stored: stored.Attributes,
		}
		object.rest = identity(&object.Previous, 0)
		if list := stored.Dependencies; len(list) > 0 {
			if lists[&list[0]] == nil {
				lists[&list[0]] = refgraph.List(list)
			}
			object.Deps = lists[&list[0]]
		}
		prior.Objects = append(prior.Objects, object)
	}
	return prior
}

// TakeFlags fills in create_before_destroy from a state that records it. Call it before the first plan.
func (prior *Prior) TakeFlags(s *state.State) {
	flagged := map[addr.Instance]bool{}
	for _, stored := range s.Objects {
		if stored.Deposed == "" {
			flagged[stored.Addr] = stored.CreateBeforeDestroy
		}
	}
	for _, object := range prior.Objects {
		object.CreateFirst = flagged[object.Addr]
	}
	prior.FlagsKnown = true
}

// lookups returns, sorted, the data sources that have a result in state.
func (prior *Prior) lookups() []addr.Instance {
	addresses := slices.Collect(maps.Keys(prior.results))
	if prior.previous != nil && !prior.FromState {
		for _, c := range prior.previous.PlanTimeReads {
			addresses = append(addresses, c.Addr)
		}
	}
	slices.SortFunc(addresses, addr.Instance.Compare)
	return addresses
}

// identity returns the term of the object that an apply leaves at an address.
func identity(address *addr.Instance, apply int64) *value.Value {
	return value.Offline(value.Source{Kind: "state", Instance: address}, value.String(address.String()), value.Int(apply))
}

// TakeAsApplied returns what exists once a configuration is fully applied.
// When in.Prior is a state, that says which objects exist, and they only gain their arguments, and their flags if it lacks them.
func TakeAsApplied(in Input) (*Prior, hcl.Diagnostics) {
	in.Mode, in.ImportedPlan = Mode{}, nil
	applied := run(in, &outcome{})
	if !in.Prior.FromState {
		return applied.leaves(), applied.Diagnostics
	}
	prior := *in.Prior
	prior.previous, prior.Objects = applied, make([]*Object, len(in.Prior.Objects))
	for i, stored := range in.Prior.Objects {
		object := *stored
		if c := applied.current[object.Addr]; c != nil && object.Deposed == "" {
			object.Args, object.Node = c.Args, c.Node
			if !prior.FlagsKnown {
				object.CreateFirst = c.CreateFirst
			}
		}
		prior.Objects[i] = &object
	}
	prior.FlagsKnown = true
	return &prior, applied.Diagnostics
}

// Applied returns what exists after the plan is applied.
func (p *Plan) Applied() *Prior {
	in := p.Input
	in.Mode, in.ImportedPlan = Mode{}, nil
	return run(in, &outcome{of: p}).leaves()
}

// outcome marks an evaluation of the world after an apply, where nothing is "known after apply" any more.
type outcome struct {
	// of is the plan that was applied. It is nil for a previous configuration, of which everything was.
	of *Plan
}

// action returns what the apply did to a configured instance, and whether it touched it at all.
func (o *outcome) action(address addr.Instance, exists bool) (*Change, bool) {
	switch {
	case o.of != nil:
		c := o.of.current[address]
		return c, c != nil && !c.NotApplied && c.Action != wire.Delete
	case exists:
		return &Change{Action: wire.NoOp}, true
	default:
		return &Change{Action: wire.Create}, true
	}
}

// leaves returns the objects that an evaluation of an outcome found.
func (p *Plan) leaves() *Prior {
	prior := &Prior{
		FromState: p.Prior.FromState, Typed: p.Prior.Typed || !p.Prior.FromState, FlagsKnown: true,
		results: p.Prior.results, previous: p, applies: p.Prior.applies + 1,
	}
	for _, object := range p.objects {
		kept := *object
		kept.Previous = kept.Addr
		prior.Objects = append(prior.Objects, &kept)
	}
	return prior
}

// settle records the object that an apply leaves for a configured instance.
func (p *planner) settle(c *Change, done *Change, rest *value.Value) {
	object := &Object{Addr: c.Addr, rest: rest, Args: c.Args, Node: c.Node, CreateFirst: c.CreateFirst, Deps: c.Node.ApplyDeps}
	if c.Node.Provider != nil {
		object.Provider = c.Node.Provider.ProviderAddr
	}
	if c.Action == wire.NoOp {
		object.Deps = c.Node.Deps
	}
	if old := c.Prior; old != nil && !c.Creates() {
		object.Stored, object.Tainted = unchanged(old.Stored, done.Differences), old.Tainted
		if of := p.outcome.of; of != nil && of.RefreshOnly {
			object.Args, object.Deps = old.Args, done.Deps
		}
	}
	p.settled[c.Addr] = object
}

// settleRest replaces the prior objects with those that the apply leaves.
func (p *planner) settleRest() {
	gone := map[objectKey]bool{}
	if of := p.outcome.of; of != nil {
		for _, c := range of.Changes {
			gone[objectKey{c.Addr, c.Deposed}] = !c.NotApplied && (c.Action == wire.Delete || c.Action == wire.Forget)
		}
	}
	p.objects = slices.DeleteFunc(slices.Clone(p.objects), func(o *Object) bool {
		return gone[objectKey{o.Addr, o.Deposed}] || o.Deposed == "" && p.settled[o.Addr] != nil
	})
	p.settleFlags()
	for _, object := range p.settled {
		p.objects = append(p.objects, object)
	}
	sortObjects(p.objects)
}

func sortObjects(objects []*Object) {
	slices.SortFunc(objects, func(a, b *Object) int {
		if c := a.Addr.Compare(b.Addr); c != 0 {
			return c
		}
		return strings.Compare(a.Deposed, b.Deposed)
	})
}

// retyped returns an object as the provider of its new type reads it after a move.
func retyped(object Object) Object {
	if object.Previous.Type != "null_resource" || object.Addr.Type != builtinResource {
		return object
	}
	convert := func(old *value.Value) *value.Value {
		if old == nil {
			return nil
		}
		attributes := map[string]*value.Value{"input": value.Null(cty.DynamicPseudoType)}
		for from, to := range map[string]string{"id": "id", "triggers": "triggers_replace"} {
			if v := old.Get(from); v != nil {
				attributes[to] = v
			}
		}
		return value.Object(attributes)
	}
	object.Stored, object.Args = convert(object.Stored), convert(object.Args)
	return object
}

// HasModule reports whether the configuration makes a module instance.
func (p *Plan) HasModule(instance addr.ModuleInstance) bool { return p.frames[instance] != nil }
