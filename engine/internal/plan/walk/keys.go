package walk

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// Repetition is the value of a count, for_each or enabled that is not wholly known. It tells under which
// condition the block has a key.
type Repetition struct {
	change.Unexpanded
	Of change.Repeated
	// Outer is the presence of the module instance that the block is in.
	Outer change.Presence
	// Imported says that an imported plan has the keys, so that a value known only after apply is no error.
	Imported bool
	// parts are those of a for_each, as a map or a set. They are nil if the value has an error or is no collection.
	parts *value.Partial
	// late is the condition under which the value is known only after apply, or nil. The plan then fails, and
	// changes nothing, so the block is taken to have the keys of previous.
	late *value.Value
	// onlyIf, if it is set, is a further condition for every key: that the module instance is there.
	onlyIf *value.Value
	// previous is the block in the previous configuration, or nil.
	previous *Repetition
}

func newRepetition(block change.Unexpanded, of change.Repeated, outer change.Presence) *Repetition {
	r := &Repetition{Unexpanded: block, Of: of, Outer: outer}
	v := block.Value
	if block.Argument != change.ByForEach || r.failed() {
		return r
	}
	if v.IsSensitive() { // Its keys must not appear in an address.
		v = value.Derive("sensitive", cty.DynamicPseudoType, v).Nonsensitive()
	}
	if r.parts = value.PartsOf(v, value.MapKind); r.parts != nil && r.parts.Kind < value.SetKind {
		// With no schema, a set that a resource holds looks like a list.
		r.parts = r.parts.AsSet()
	}
	return r
}

// failed reports whether the value has an error, or is known only after apply, which is one.
func (r *Repetition) failed() bool {
	return diff.Failed(r.Value) || r.Value.IsAfterApply() || r.Value.Kind() == value.SetKind && r.Value.HasAfterApply()
}

// Has returns the condition under which the block has a key, which is nil for enabled.
func (r *Repetition) Has(key *value.Value) *value.Value {
	var when *value.Value
	switch {
	case r.failed():
		return value.Bool(true)
	case r.Argument == change.ByEnabled:
		when, _ = value.Convert(r.Value, cty.Bool)
	case r.Argument == change.ByCount:
		if n, err := value.Convert(r.Value, cty.Number); err == nil && !n.IsNull() {
			when = value.Less(key, n)
		}
	case r.parts != nil:
		when = r.parts.Has(key)
	}
	if when == nil || when.IsNull() {
		return value.Bool(false)
	}
	if r.onlyIf != nil {
		when = value.And(when, r.onlyIf)
	}
	if r.late != nil && r.previous != nil {
		when = value.Or(value.And(r.late, r.previous.Has(key)), value.And(value.Not(r.late), when))
	}
	return value.And(when).Unmarked()
}

// namedKeys returns the keys that the value itself shows. The block may have some of them only for some values.
func (r *Repetition) namedKeys(maxKeys int64) []addr.Key {
	var keys []addr.Key
	switch {
	case r.failed():
	case r.Argument == change.ByEnabled:
		keys = []addr.Key{{}}
	case r.Argument == change.ByCount:
		least, _ := r.Value.Bounds()
		for i := range min(least, maxKeys+1) {
			keys = append(keys, addr.Index(int(i)))
		}
	case r.parts != nil:
		for _, part := range r.parts.Parts {
			if key, err := value.Convert(part.Key, cty.String); err == nil && part.HasKnownKey() && !key.IsNull() {
				keys = append(keys, addr.Name(key.Str()))
			}
		}
	}
	slices.SortFunc(keys, addr.Key.Compare)
	return keys
}

// variable returns what stands for the key of the block's [*] instance, which is none of the other keys.
// It is the same for both configurations, and whatever the block is called.
func (r *Repetition) variable(others []addr.Key) *value.Value {
	ty := cty.String
	if r.Argument == change.ByCount {
		ty = cty.Number
	}
	key := value.Variable(ty, value.String(r.Argument), value.Int(int64(len(r.Outer.Keys))))
	return key.DependingOn(r.Value).Excluding(keySet(others))
}

func keySet(keys []addr.Key) *value.Value {
	var elems []*value.Value
	for _, key := range keys {
		if v := change.KeyValue(key); v != nil {
			elems = append(elems, v)
		}
	}
	return value.Set(cty.DynamicPseudoType, elems)
}

// isOther returns the condition that a variable is none of the keys.
func isOther(variable *value.Value, keys []addr.Key) *value.Value {
	if variable.Type() != cty.Number {
		return value.Not(value.OneOf(variable.Excluding(nil), keySet(keys)))
	}
	// Indexes mostly run from 0 with no gap, and a range is easier to reason about than a list.
	run := 0
	for run < len(keys) && keys[run].Int == run {
		run++
	}
	plain := variable.Excluding(nil)
	return value.And(value.Not(value.Less(plain, value.Int(int64(run)))), value.Not(value.OneOf(plain, keySet(keys[run:]))))
}

// Key is a Decider's choice of one instance of a block whose count, for_each or enabled is not known.
type Key struct {
	addr.Key
	// When is the condition under which the block has the instance. It is nil for always.
	When *value.Value
	// Assumed is as in change.Presence.
	Assumed *value.Value
	// Existed, if it is set, is the condition under which the instance is not new, although it has no object.
	Existed *value.Value
	// InRest says that the instance is only there to be imported. In the block's value, the [*] instance stands for it.
	InRest bool
}

// expandUnknown gives a block the instances that the Decider chooses. They are in order, with any [*] last.
func (x *expander) expandUnknown(e *expansion, r *Repetition) {
	keys := x.decider.UnknownKeys(r)
	x.plan.UnknownKeys[r.Of] = r.Value
	if e.unknown = r; !x.reserve(int64(len(keys)), r.Range) {
		e.unknown = nil
		return
	}
	for _, key := range keys {
		m := member{key: key.Key, presence: change.Presence{When: key.When, Assumed: key.Assumed}, existed: key.Existed, inRest: key.InRest}
		name := change.KeyValue(key.Key)
		if key.Kind == addr.AnyKey {
			name = r.variable(e.keys())
			m.presence.Keys = []*value.Value{name}
		}
		if r.failed() && key.Kind == addr.AnyKey {
			name = value.Derive(r.Argument, name.Type(), value.Failure()).NotNull()
		}
		switch r.Argument {
		case change.ByCount:
			m.index = name
		case change.ByForEach:
			m.eachKey, m.eachValue = name, x.eachValue(r, name)
		}
		e.members = append(e.members, m)
	}
}

func (x *expander) eachValue(r *Repetition, key *value.Value) *value.Value {
	if r.parts == nil || x.plan.Budget.SpendOutside(r.parts.FindFuel(key)) != nil {
		return value.Derive("each.value", cty.DynamicPseudoType, key, r.valueOrFailure())
	}
	when, elem := r.parts.Find(key)
	if when.IsFalse() { // Only an imported plan can insist on such a key.
		return value.Derive("each.value", cty.DynamicPseudoType, key, r.Value)
	}
	return elem.SensitiveLike(r.Value)
}

// valueOrFailure returns Value, or a failure if the plan fails on that value.
func (r *Repetition) valueOrFailure() *value.Value {
	if r.failed() && !r.Imported {
		return value.Failure()
	}
	return r.Value
}

// keys returns the keys of the members, without those that [*] stands for.
func (e *expansion) keys() []addr.Key {
	keys := make([]addr.Key, 0, len(e.members))
	for _, m := range e.members {
		if m.key.Kind != addr.AnyKey && !m.inRest {
			keys = append(keys, m.key)
		}
	}
	return keys
}

// collectPartial returns the value of a block of which some instances may not be there, or have unknown keys.
func (e *expansion) collectPartial(values []*value.Value) *value.Value {
	r := e.unknown
	if r.Argument == change.ByEnabled {
		return value.If(e.members[0].presence.Condition(), values[0], value.Null(cty.DynamicPseudoType))
	}
	parts := make([]value.Part, len(values))
	for i, m := range e.members {
		parts[i] = value.Part{When: m.presence.Condition(), Key: change.KeyValue(m.key), Elem: values[i]}
		if m.inRest {
			parts[i].When = value.Bool(false)
		}
		if m.key.Kind != addr.AnyKey {
			continue
		}
		// The instances of other blocks have the same variable for their own keys, so the value binds another.
		own := m.presence.Keys[0]
		bound := value.Variable(own.Type(), value.String("instances"), value.String(r.Node.Name)).DependingOn(own)
		if r.failed() {
			bound = bound.DependingOn(value.Failure())
		}
		from, to := []*value.Value{own}, []*value.Value{bound}
		when := value.And(value.Substitute(r.Has(own), from, to), isOther(bound, e.keys()))
		parts[i] = value.Part{Over: to, When: when, Key: bound, Elem: value.Substitute(values[i], from, to)}
	}
	if r.Argument == change.ByForEach {
		return value.Keyed(value.ObjectKind, cty.DynamicPseudoType, parts)
	}
	length, err := value.Convert(r.Value, cty.Number)
	if err != nil || r.failed() {
		length = value.Failure()
	}
	// The order of the parts is that of the instances only if the indexes have no gap.
	ordered := !slices.ContainsFunc(e.keys(), func(key addr.Key) bool { return key.Int >= len(e.keys()) })
	return value.Partial{Kind: value.TupleKind, Parts: parts, Length: value.AsLength(length), Ordered: ordered}.Value(cty.DynamicPseudoType)
}

// splitWildcards prepares the objects that stand for a block's previous instances, for the instances that it has now.
// Each of those with a known key gets an object of its own, and the [*] object is left with the other keys.
func (w *Walker) splitWildcards(of change.Repeated, e *expansion) {
	for _, wildcard := range w.objects.Wildcards(of) {
		var taken []addr.Key
		for _, m := range e.members {
			switch name := change.KeyValue(m.key); {
			case m.key.Kind == addr.AnyKey && wildcard.Fits(m.presence.Keys[0]):
				wildcard.Narrow(m.presence.Keys[0])
			case wildcard.Fits(name):
				taken = append(taken, m.key)
				if m.existed != nil || w.plan.Budget.SpendOutside(wildcard.Fuel()) != nil {
					continue
				}
				if object := wildcard.At(m.key); w.objects.Current(object.Addr) == nil && w.plan.Prover.CanHold(object.Presence.Condition()) {
					object.FromWildcard = true
					w.objects.Add(object)
					w.existing.add(object.Addr)
				}
			}
		}
		presence := &wildcard.Object.Presence
		if e.unknown != nil && e.unknown.failed() { // After an error, nothing is said to come or go.
			presence.When = nil
		} else if variable := wildcard.Variable(); variable != nil {
			presence.When = value.And(presence.Condition(), isOther(variable, taken))
		}
	}
}
