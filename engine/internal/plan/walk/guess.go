package walk

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// KeyGuesser implements Decider.UnknownKeys when there is no imported plan to consult.
type KeyGuesser struct {
	w    *Walker
	plan *change.Draft
	// moved caches movedKeys.
	moved map[blockKey]blockKey
}

// NewKeyGuesser returns a KeyGuesser that goes by the walker's existing objects.
func NewKeyGuesser(w *Walker) *KeyGuesser { return &KeyGuesser{w: w, plan: w.plan} }

// UnknownKeys returns the keys that the value shows, those that exist, and [*] for any others.
// That is an assumption when the value is not known offline, and an error when it is known only after apply.
func (g *KeyGuesser) UnknownKeys(r *Repetition) []Key {
	existing := g.w.existing.Keys(r.Of, r.Argument)
	r.previous = g.previous(r, existing)
	g.checkKnownInTime(r)
	if r.failed() {
		return r.failedKeys(existing, len(g.w.objects.Wildcards(r.Of)) > 0)
	}
	b := &blockKeys{
		Repetition: r, g: g, w: g.w, existing: existing,
		wildcards: g.w.objects.Wildcards(r.Of), named: r.namedKeys(g.plan.Budget.Instances.Max),
	}
	if !g.w.options.SkipImports {
		b.imported = g.w.imports.keys.Keys(r.Of, r.Argument)
	}
	b.fromState = g.plan.Prior.FromState && len(b.wildcards) == 0
	if b.fromState && len(existing) > 0 && r.previous == nil {
		g.plan.KeysFromState[r.Node] = r.Value
	}
	keys := b.choose()
	g.w.Assume.Keys(r.Unexpanded, b.fromState && len(existing) > 0, len(keys) > 0 && keys[len(keys)-1].Kind == addr.AnyKey)
	return keys
}

// blockKeys chooses the instances of one block.
type blockKeys struct {
	*Repetition
	g *KeyGuesser
	w *Walker
	// These are the sorted keys that the value shows, that objects have, and that import blocks name.
	named, existing, imported []addr.Key
	// wildcards are the objects of a previous [*] instance.
	wildcards []change.Wildcard
	// fromState says that state tells which instances there were. A previous configuration tells only under which condition.
	fromState bool
}

func (b *blockKeys) choose() []Key {
	all := slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(b.named, b.existing, b.imported)), addr.Key.Compare))
	_, hasRest := b.rest(all, all)
	var keys []Key
	var chosen, decided []addr.Key
	for _, key := range all {
		k := Key{Key: key, When: b.w.plan.Prover.Decide(b.Outer.Condition(), b.Has(change.KeyValue(key)))}
		if k.When.IsFalse() {
			continue
		}
		if decided = append(decided, key); b.refine(&k, hasRest) {
			keys, chosen = append(keys, k), append(chosen, key)
		}
	}
	if rest, has := b.rest(chosen, decided); has {
		keys = append(keys, rest)
	}
	return keys
}

// refine adds what the objects tell about a key that the block may have. It reports whether the key gets an instance of its own.
func (b *blockKeys) refine(k *Key, hasRest bool) bool {
	name, prover := change.KeyValue(k.Key), b.w.plan.Prover
	exists, named := contains(b.existing, k.Key), contains(b.named, k.Key)
	// With unknown keys on both sides, a key that joins or leaves the known ones may be among those too.
	// The [*] instance then stands for it, so the key itself is only created or deleted.
	besideRest := hasRest && len(b.wildcards) > 0 && b.Argument == change.ByForEach
	switch {
	case contains(b.imported, k.Key) && hasRest && len(b.wildcards) > 0 && !named && !exists:
		k.InRest = true
	case contains(b.imported, k.Key): // Without the instance, the import is an error.
		k.When = nil
	case b.fromState && exists:
		if made := b.madeWhen(k.Key); made == nil {
			k.When, k.Assumed = nil, k.When
		} else if prover.Implies(made, k.When) {
			k.When = nil
		}
	case b.fromState && !exists && b.previous != nil && len(b.existing) > 0:
		return k.When.IsTrue() || !prover.Implies(k.When, b.previous.Has(name)) // If it was not made before, it is not made now.
	case besideRest && exists && !named && !k.When.IsTrue() && b.g.beforeMove(b.Of, k.Key).Key == k.Key:
		b.assumeNoOverlap(k.Key, k.When)
		b.w.objects.MayStay(b.Of, k.Key, k.When)
		return false
	case besideRest && !exists:
		k.Existed = existedAt(b.wildcards, k.Key)
		b.assumeNoOverlap(k.Key, k.Existed)
	}
	return true
}

// assumeNoOverlap records what is left out for a key that joins or leaves the known entries of a map.
// inRest is the condition under which the unknown entries have that key too.
func (b *blockKeys) assumeNoOverlap(key addr.Key, inRest *value.Value) {
	isMap := func(r *Repetition) bool { return r != nil && r.parts != nil && r.parts.Kind >= value.ObjectKind }
	if (isMap(b.Repetition) || isMap(b.previous)) && b.w.plan.Prover.CanHold(inRest) {
		b.w.Assume.NoOverlap(b.Unexpanded, key, inRest)
	}
}

// rest returns the [*] instance, for the keys that are not decided on their own, and whether there can be one.
// chosen are those of the decided keys that have an instance.
func (b *blockKeys) rest(chosen, decided []addr.Key) (Key, bool) {
	if b.Argument == change.ByEnabled {
		return Key{}, false
	}
	variable := b.variable(chosen)
	rest := Key{Key: addr.Key{Kind: addr.AnyKey}, When: value.And(b.Has(variable), isOther(variable, decided))}
	isNew := value.Bool(true)
	switch {
	case b.fromState && b.previous != nil:
		if rest.Existed = b.previous.Has(variable); len(b.existing) > 0 {
			isNew = value.Not(rest.Existed)
		}
	case b.fromState && slices.ContainsFunc(chosen, func(key addr.Key) bool { return contains(b.existing, key) && b.madeWhen(key) == nil }):
		return rest, false
	case len(b.wildcards) == 0 && b.parts != nil:
		rest.Existed = b.computesExistingKey()
	}
	return rest, b.w.plan.Prover.CanHold(b.Outer.Condition(), rest.When, isNew)
}

// computesExistingKey returns the condition that one computed key, such as an id, is that of an object. It is nil if none can be.
func (b *blockKeys) computesExistingKey() *value.Value {
	unnamed := keySet(slices.DeleteFunc(slices.Clone(b.existing), func(key addr.Key) bool { return contains(b.named, key) }))
	for _, part := range b.parts.Parts {
		if len(part.Over) == 0 && !part.HasKnownKey() && unnamed.Len() > 0 {
			return value.OneOf(part.Key, unnamed).Unmarked()
		}
	}
	return nil
}

func contains(sorted []addr.Key, key addr.Key) bool {
	_, found := slices.BinarySearchFunc(sorted, key, addr.Key.Compare)
	return found
}

// existedAt returns the condition under which one of the objects with a [*] key stands for an instance with that key.
func existedAt(wildcards []change.Wildcard, key addr.Key) *value.Value {
	conditions := make([]*value.Value, len(wildcards))
	for i, w := range wildcards {
		conditions[i] = w.Has(key)
	}
	return value.Or(conditions...)
}

// failedKeys carries on after an error, with the instances that exist. If there are none, one [*] stands for all.
func (r *Repetition) failedKeys(existing []addr.Key, hadWildcard bool) []Key {
	switch keys := CertainKeys(existing); {
	case len(existing) > 0 && !hadWildcard:
		return keys
	case r.Argument == change.ByEnabled:
		return []Key{{}}
	default:
		return append(keys, Key{Key: addr.Key{Kind: addr.AnyKey}})
	}
}

// CertainKeys chooses instances that the block has whatever its value is.
func CertainKeys(keys []addr.Key) []Key {
	chosen := make([]Key, len(keys))
	for i, key := range keys {
		chosen[i].Key = key
	}
	return chosen
}

// checkKnownInTime reports a count or for_each that is known only after apply. If it is so only for some values, that is a warning.
func (g *KeyGuesser) checkKnownInTime(r *Repetition) {
	deciding := r.Value
	if r.parts != nil { // Only the keys must be known.
		keys := *r.parts.Map(func(part value.Part) *value.Value { return part.Key })
		deciding = keys.Value(cty.DynamicPseudoType)
		if i := slices.IndexFunc(keys.Parts, func(part value.Part) bool { return part.IsCertain() && part.Key.HasAfterApply() }); i >= 0 {
			r.Value, r.parts = keys.Parts[i].Key, nil
			deciding = r.Value
		}
	}
	const summary = "The %s is known only after apply"
	const advice = "Use values that are known when planning, or apply what they come from first with -target."
	if deciding.HasAfterApply() {
		if r.Outer.IsCertain() {
			g.plan.Unexpanded = append(g.plan.Unexpanded, r.Unexpanded)
		}
		g.plan.Report(diag.Errorf("unknown-expansion", r.Range, fmt.Sprintf(summary, r.Argument),
			"The instances of %s depend on %s, so the plan cannot tell which there are. "+advice, r.Address, change.DescribeSources(deciding)))
	} else if when := g.plan.Prover.AfterApply(deciding, r.Outer.Condition()); !when.IsFalse() && !g.w.options.Applied {
		r.late = when
		g.plan.MayBeUnexpanded = append(g.plan.MayBeUnexpanded, r.Unexpanded)
		g.plan.Report(diag.Warningf("unknown-expansion", r.Range, "The "+r.Argument+" may be known only after apply",
			"The instances of %s may depend on a change that is not applied yet, and the plan then fails. "+
				"Whether they do depends on %s, not known offline. "+advice, r.Address, change.DescribeSources(deciding)))
	}
}
