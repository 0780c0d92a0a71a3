// Package diff compares a resource's arguments with what exists, without a provider's schema.
//
// It reports a Difference only where it has evidence of one. An argument that it cannot compare is a Doubt,
// and counts as unchanged. Throughout the package, want is the configured value and have is the existing one.
package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Difference is an argument that changes.
type Difference struct {
	// Path is dotted, and has no indexes or map keys.
	Path   string
	Effect provider.Effect
	// Want is the configured value there. It is nil when the argument is no longer set.
	Want *value.Value
	// When is the condition, on values not known offline, under which the argument changes. It is nil if it always does.
	When *value.Value
	// InMap says that the difference is in one entry of the map at Path. Want is then that entry's.
	InMap bool
	// MarkOnly says that the value is the same, and only whether it is sensitive changes.
	MarkOnly bool
}

// Condition returns When, or true if that is nil.
func (d Difference) Condition() *value.Value { return cmp.Or(d.When, value.Bool(true)) }

// Top returns the top-level argument that holds the difference.
func (d Difference) Top() string {
	top, _, _ := strings.Cut(d.Path, ".")
	return top
}

// DoubtKind says why an argument could not be compared.
type DoubtKind uint8

// The kinds of doubt.
const (
	// NotKnown is a configured value that is not known offline.
	NotKnown DoubtKind = iota
	// NotStored is an argument that state does not hold as it was configured.
	NotStored
	// Reordered is a list with the same elements in another order.
	Reordered
	// Zero is an argument that goes from not set to false or 0, or back.
	Zero
	// NotDefault is an argument that is not set, for which state holds something other than its default.
	NotDefault
	// Kept is an argument that is no longer set, and whose old value the provider keeps.
	Kept
)

// Doubt is an argument that could not be compared, and is taken as unchanged. Path and Want are as in Difference.
type Doubt struct {
	Kind DoubtKind
	Path string
	Want *value.Value
}

// Result is the outcome of a comparison.
type Result struct {
	Changed []Difference
	Doubts  []Doubt
}

// Object is what is known of an existing object. Either part may be nil.
type Object struct {
	// Stored is its attributes in state, and Previous its arguments in the previous configuration.
	Stored, Previous *value.Value
}

// Comparer holds what is known about the resource being compared.
type Comparer struct {
	// Type is required. One that has a Model is compared exactly: any other value is a change.
	Type provider.Type
	// Instance tells what only the provider knows about this object from what it knows about another. It may be nil.
	Instance *addr.Instance
	// Typed says that the existing values still have their types, so that in an exact comparison another type is a change too.
	Typed bool
	// Lookup says that the object is a data source's result. Attributes that no argument sets are then no change.
	Lookup bool
	// Released reports whether a string is the id of an object that the resource no longer depends on. State that holds
	// one in an argument that is not set shows a removed link, and not a default. It may be nil.
	Released func(text string) bool
	// Stale reports whether a value that is not known offline is known to differ from the one in state. It may be nil.
	Stale func(v *value.Value) bool
	// Given is a condition that is taken to hold, such as that the instance exists. It may be nil.
	Given *value.Value
	// Shared spends fuel for the work, and reuses it between instances. It may be nil.
	Shared *Shared
}

// Arguments compares an object of configured arguments with an existing object.
func (c *Comparer) Arguments(want *value.Value, have Object) Result {
	var all Result
	for _, name := range names(want, have.Stored, have.Previous) {
		if c.Type.WriteOnly(name) {
			continue
		}
		one := c.argument(name, attribute(want, name), have)
		all.Changed, all.Doubts = append(all.Changed, one.Changed...), append(all.Doubts, one.Doubts...)
	}
	c.decideEffects(all, want, have)
	return all
}

func (c *Comparer) isExact() bool { return c.Type.Model() != nil }

// argument compares one argument. A difference from state decides. Where state lacks the argument or leaves a doubt,
// the previous configuration decides. Where state agrees, the previous configuration can still show that a part was removed.
func (c *Comparer) argument(name string, want *value.Value, have Object) Result {
	at := position{reported: name, full: name}
	stored := attribute(have.Stored, name)
	state := comparison{Comparer: c, againstState: true}
	if stored != nil || have.Previous == nil {
		state.compare(at, want, stored)
	}
	if c.isExact() && !c.Typed && len(state.Changed)+len(state.Doubts) == 0 {
		state.lostType(at, want, stored, attribute(have.Previous, name))
	}
	if slices.ContainsFunc(state.Changed, func(d Difference) bool { return d.When == nil }) || have.Previous == nil {
		return state.Result
	}
	previous := comparison{Comparer: c}
	previous.compare(at, want, attribute(have.Previous, name))
	switch {
	case len(state.Changed) > 0 && len(previous.Changed) == 0:
		return state.Result
	case stored == nil || len(state.Doubts)+len(state.Changed) > 0:
		return previous.Result
	}
	if isEmpty(stored) {
		return Result{}
	}
	return Result{Changed: slices.DeleteFunc(previous.Changed, func(d Difference) bool { return d.Want != nil })}
}

// names returns the sorted keys of the objects that are not nil.
func names(objects ...*value.Value) []string {
	var all []string
	for _, object := range objects {
		if object != nil && object.IsMapping() {
			all = append(all, object.Keys()...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func attribute(object *value.Value, name string) *value.Value {
	if object == nil {
		return nil
	}
	return object.Get(name)
}

// position is the path of the value being compared.
type position struct {
	// full includes the keys of maps, and is what the Type is asked about.
	// reported stops at the first map, because its keys may come from state and must not reach a result.
	reported, full string
}

func (p position) child(name string, inBlock bool) position {
	child := position{reported: p.reported, full: p.full + "." + name}
	if inBlock && p.reported == p.full {
		child.reported = child.full
	}
	return child
}

// comparison collects the Result of comparing with state, or with the previous configuration.
type comparison struct {
	*Comparer
	Result
	againstState bool
	// when is the condition for the differences that are being recorded, or nil.
	when *value.Value
}

func (c *comparison) compare(at position, want, have *value.Value) {
	if c.isExact() {
		c.exact(at, want, have)
	} else {
		c.loose(at, want, have, false)
	}
}

// change records a difference. Of several at one reported path, it keeps the one most likely to replace the object.
// If that happens only for some values, it keeps the others too.
func (c *comparison) change(at position, want *value.Value) {
	d := Difference{Path: at.reported, Effect: c.Type.Replaces(at.full), Want: want, When: c.when, InMap: at.reported != at.full}
	i := slices.IndexFunc(c.Changed, func(seen Difference) bool { return seen.Path == d.Path })
	switch {
	case i < 0:
		c.Changed = append(c.Changed, d)
	case d.When != nil || c.Changed[i].When != nil:
		c.merge(Result{Changed: []Difference{d}})
	case d.Effect == provider.Always || c.Changed[i].MarkOnly || c.Changed[i].Effect == provider.Never && d.Effect != provider.Never:
		c.Changed[i] = d
	}
}

func (c *comparison) doubt(kind DoubtKind, at position, want *value.Value) {
	if !slices.ContainsFunc(c.Doubts, func(seen Doubt) bool { return seen.Path == at.reported }) {
		c.Doubts = append(c.Doubts, Doubt{Kind: kind, Path: at.reported, Want: want})
	}
}

// Failed reports whether a value stands in for an expression with an error. Such a value is never reported as a change.
func Failed(v *value.Value) bool {
	return v != nil && v.HasOffline() && slices.ContainsFunc(v.Sources(8), func(s value.Source) bool { return s.Kind == value.Failed })
}
