package walk

import (
	"iter"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/assume"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// Keys is a Decider's choice of instances for a block whose count, for_each or enabled is not known.
type Keys struct {
	// Known are the keys that the block is taken to have.
	Known []addr.Key
	// Wildcard asks instead for one [*] instance, which stands for however many there are.
	Wildcard bool
	// From is the unknown value from which each.value, and the key of a [*] instance, are derived.
	From *value.Value
}

// expandUnknown gives a block the instances that the Decider chooses.
func (x *expander) expandUnknown(e *expansion, block change.Unexpanded, of change.Repeated) {
	keys := x.decider.UnknownKeys(block, of)
	x.plan.UnknownKeys[of] = block.Value
	if keys.Wildcard {
		e.members, e.unknown = []member{wildcardMember(block, keys.From)}, keys.From
	} else {
		e.members, e.unknown = keyedMembers(block, keys), nil
	}
	if !x.reserve(int64(len(e.members)), block.Range) {
		e.members = nil
	}
}

func wildcardMember(block change.Unexpanded, from *value.Value) member {
	m := member{key: addr.Key{Kind: addr.AnyKey}}
	switch block.Argument {
	case change.ByCount:
		m.index = value.Derive("count.index", cty.Number, from).NotNull()
	case change.ByForEach:
		m.eachKey, m.eachValue = value.Derive("each.key", cty.String, from).NotNull(), block.Value.Sample()
		if m.eachValue == nil {
			m.eachValue = value.Derive("each.value", cty.DynamicPseudoType, from)
		}
	default:
		m.key = addr.Key{}
	}
	return m
}

func keyedMembers(block change.Unexpanded, keys Keys) []member {
	members := make([]member, len(keys.Known))
	for i, key := range keys.Known {
		m := member{key: key}
		switch block.Argument {
		case change.ByCount:
			m.index = value.Int(int64(key.Int))
		case change.ByForEach:
			m.eachKey = value.String(key.Str)
			m.eachValue = value.Derive("each.value", cty.DynamicPseudoType, m.eachKey, keys.From)
		}
		members[i] = m
	}
	return members
}

// KeyGuesser implements Decider.UnknownKeys when there is no imported plan to consult.
type KeyGuesser struct {
	plan     *change.Draft
	assume   *assume.Log
	existing *KeyIndex
}

// NewKeyGuesser returns a KeyGuesser that goes by the walker's existing objects.
func NewKeyGuesser(w *Walker) *KeyGuesser {
	return &KeyGuesser{plan: w.plan, assume: w.Assume, existing: NewKeyIndex(w.plan.Prior, func(yield func(addr.Instance) bool) {
		for _, object := range w.objects.All {
			if !yield(object.Addr) {
				return
			}
		}
	})}
}

// UnknownKeys keeps the instances that exist, or uses one [*] instance if there are none.
// That is an assumption when the value is not known offline, and an error when it is known only after apply.
func (g *KeyGuesser) UnknownKeys(block change.Unexpanded, of change.Repeated) Keys {
	from := block.Value
	if from.HasAfterApply() {
		g.plan.Unexpanded = append(g.plan.Unexpanded, block)
		g.plan.Report(diag.Errorf("unknown-expansion", block.Range, "The "+block.Argument+" is known only after apply",
			"The instances of %s depend on %s, so the plan cannot tell which there are. "+
				"Use values that are known when planning, or apply what they come from first with -target.",
			block.Address, change.DescribeSources(from)))
		from = value.Failure()
	}
	known := g.existing.Keys(of, block.Argument)
	if !diff.Failed(from) {
		g.assume.Keys(block, of, len(known))
	}
	return Keys{Known: known, Wildcard: len(known) == 0, From: from}
}

// KeyIndex finds the keys that some instances have for a resource or a module call. It is built on first use.
type KeyIndex struct {
	prior     *change.Prior
	instances iter.Seq[addr.Instance]
	keys      map[change.Repeated][]addr.Key
}

// NewKeyIndex indexes the given instances, and the data sources that have a result in state.
func NewKeyIndex(prior *change.Prior, instances iter.Seq[addr.Instance]) *KeyIndex {
	return &KeyIndex{prior: prior, instances: instances}
}

// Keys returns a block's sorted keys, of the kind that an argument such as change.ByCount gives.
func (index *KeyIndex) Keys(of change.Repeated, argument string) []addr.Key {
	if index.keys == nil {
		index.keys = map[change.Repeated][]addr.Key{}
		for instance := range index.prior.Results {
			index.addInstance(instance)
		}
		for instance := range index.instances {
			index.addInstance(instance)
		}
	}
	kind := map[string]addr.KeyKind{change.ByCount: addr.IntKey, change.ByForEach: addr.StringKey, change.ByEnabled: addr.NoKey}[argument]
	keys := slices.DeleteFunc(slices.Clone(index.keys[of]), func(key addr.Key) bool { return key.Kind != kind })
	slices.SortFunc(keys, addr.Key.Compare)
	return slices.Compact(keys)
}

func (index *KeyIndex) addInstance(instance addr.Instance) {
	var module addr.ModuleInstance
	for _, call := range instance.Module.Calls() {
		index.addKey(change.Repeated{Module: module, Call: call.Name}, call.Key)
		module = module.Child(call.Name, call.Key)
	}
	index.addKey(change.Repeated{Module: module, Block: instance.Block}, instance.Key)
}

func (index *KeyIndex) addKey(of change.Repeated, key addr.Key) {
	if keys := index.keys[of]; len(keys) == 0 || keys[len(keys)-1] != key {
		index.keys[of] = append(keys, key)
	}
}
