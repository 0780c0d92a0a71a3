package change

import (
	"maps"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// Prior is what exists before an apply: a state, a previous configuration taken as applied, or both.
// The zero value means that nothing exists. No plan modifies its Prior, so several plans can share one.
type Prior struct {
	Objects []*Object
	// FromState says that the objects come from a state. Typed and CreateBeforeDestroyKnown are as in state.State.
	FromState, Typed, CreateBeforeDestroyKnown bool
	// Results holds each data source's result in state.
	Results map[addr.Instance]*value.Value
	// Previous is the evaluation of the configuration that was last applied, or nil.
	Previous *Plan
	// Evaluator made the values of Previous. Restart it before they are used for another request.
	Evaluator *eval.Evaluator
	// Applies counts the applies that were simulated to get these objects. It is 0 for a state.
	Applies int64
}

// Object is a managed object that exists.
type Object struct {
	// Addr is the address after this plan's moves, and Previous the address before them.
	// The origins in the Args of other objects use Previous.
	Addr, Previous addr.Instance
	Deposed        string
	Provider       state.Provider
	Tainted        bool
	// ProviderKey and SkipDestroy are as in state.Object.
	ProviderKey addr.Key
	SkipDestroy bool
	// CreateFirst and Deps are create_before_destroy and the dependencies, as stored.
	CreateFirst bool
	Deps        *refgraph.Deps
	// Stored is its attributes in state, and Args its arguments in the previous configuration. Either may be nil.
	Stored, Args *value.Value
	// Node is its resource in the previous configuration, or nil.
	Node *refgraph.Node
	// Rest stands for the attributes that neither Stored nor Args has. See Identity.
	Rest *value.Value
	// Presence says when the object exists, if it comes from a configuration that depends on values not known offline.
	Presence Presence
	// FromWildcard says that the object is one of those that a [*] object stands for.
	FromWildcard bool

	argsBeforeNarrowing *value.Value
}

// Key identifies the object.
func (o *Object) Key() ObjectKey { return ObjectKey{o.Addr, o.Deposed} }

// SortObjects sorts objects by their keys.
func SortObjects(objects []*Object) {
	slices.SortFunc(objects, func(a, b *Object) int { return a.Key().Compare(b.Key()) })
}

// Identity returns a value, not known offline, that stands for the object that the nth apply created at an address.
// An object and its replacement have different identities, so an argument that holds an id is seen to change.
// keys are the variables for the [*] keys in the address.
func Identity(address *addr.Instance, nth int64, keys ...*value.Value) *value.Value {
	identity := append([]*value.Value{value.String(address.String()), value.Int(nth)}, keys...)
	return value.Offline(value.Source{Kind: wire.InputState, Instance: address}, identity...)
}

// FromState returns the objects of a state.
func FromState(s *state.State) *Prior {
	prior := &Prior{FromState: true, Typed: s.Typed, CreateBeforeDestroyKnown: s.CreateBeforeDestroyKnown, Results: map[addr.Instance]*value.Value{}}
	lists := map[*addr.Resource]*refgraph.Deps{}
	for _, stored := range s.Objects {
		if stored.Addr.Mode != addr.Managed {
			prior.Results[stored.Addr] = stored.Attributes
			continue
		}
		object := &Object{
			Addr: stored.Addr, Previous: stored.Addr, Deposed: stored.Deposed, Provider: stored.Provider,
			Tainted: stored.Tainted, CreateFirst: stored.CreateBeforeDestroy, Stored: stored.Attributes,
			ProviderKey: stored.ProviderKey, SkipDestroy: stored.SkipDestroy,
		}
		object.Rest = Identity(&object.Previous, 0)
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

// TakeFlags copies create_before_destroy from a state that records it. Call it before the Prior is used in a plan.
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
	prior.CreateBeforeDestroyKnown = true
}

// DataSources returns the sorted addresses of the data sources that were read before this plan.
func (prior *Prior) DataSources() []addr.Instance {
	addresses := slices.Collect(maps.Keys(prior.Results))
	if prior.Previous != nil && !prior.FromState {
		for _, c := range prior.Previous.PlanTimeReads {
			addresses = append(addresses, c.Addr)
		}
	}
	slices.SortFunc(addresses, addr.Instance.Compare)
	return addresses
}
