// Package diff compares a resource's arguments with what exists, without a provider's schema.
//
// It reports a difference only where it can show one. What it cannot tell is a doubt.
package diff

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

// Difference is an argument that changes.
type Difference struct {
	// Path is dotted, and has no indexes or map keys.
	Path   string
	Effect facts.Effect
	// Want is the configured value there. It is nil when the argument is no longer set.
	Want *value.Value
	// Guessed says that a value on one side is not known offline, so the two might still be equal.
	Guessed bool
	// MarkOnly says that the value is the same, and only whether it is sensitive changes.
	MarkOnly bool
}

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
)

// Doubt is an argument that is taken as unchanged.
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
	Facts *facts.Type
	// Exact compares as the built-in provider does: any other value is a change. With Typed, so is another type.
	Exact, Typed bool
	// Lookup says that the object is a data source's result, which holds much that was not asked for.
	Lookup bool
	// Released reports whether a string identifies an object that the resource no longer uses. It may be nil.
	Released func(text string) bool
	// Stale reports whether a value that is not known offline is known to differ from the one in state. It may be nil.
	Stale func(v *value.Value) bool
	// Shared may be nil.
	Shared *Shared
}

// Arguments compares an object of configured arguments with an existing object.
func (c *Comparer) Arguments(want *value.Value, have Object) Result {
	var all Result
	for _, name := range names(want, have.Stored, have.Previous) {
		if strings.HasSuffix(name, "_wo") {
			continue // A write-only argument is never stored, and never causes a change.
		}
		one := c.argument(name, attribute(want, name), have)
		all.Changed, all.Doubts = append(all.Changed, one.Changed...), append(all.Doubts, one.Doubts...)
	}
	return all
}

// argument trusts state, and asks the previous configuration what state cannot tell.
func (c *Comparer) argument(name string, want *value.Value, have Object) Result {
	at := place{shown: name, full: name}
	stored := attribute(have.Stored, name)
	state := walk{Comparer: c, stored: true}
	if stored != nil || have.Previous == nil {
		state.top(at, want, stored)
	}
	if len(state.Changed) > 0 || have.Previous == nil {
		return state.Result
	}
	previous := walk{Comparer: c}
	previous.top(at, want, attribute(have.Previous, name))
	if stored == nil || len(state.Doubts) > 0 {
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

// place is where a comparison stands within the arguments.
type place struct {
	// full is the path for facts. shown stops at the first map, whose keys are the user's data.
	shown, full string
}

func (p place) child(name string, inBlock bool) place {
	child := place{shown: p.shown, full: p.full + "." + name}
	if inBlock && p.shown == p.full {
		child.shown = child.full
	}
	return child
}

// walk is one comparison, against state or against the previous configuration.
type walk struct {
	*Comparer
	Result
	stored bool
}

func (w *walk) top(at place, want, have *value.Value) {
	if w.Exact {
		w.exact(at, want, have)
	} else {
		w.loose(at, want, have, false)
	}
}

func (w *walk) change(at place, want, have *value.Value) {
	d := Difference{Path: at.shown, Effect: w.Facts.Replaces(at.full), Want: want}
	d.Guessed = want != nil && want.IsOffline() || have != nil && have.IsOffline() && want != nil && !want.HasAfterApply()
	if i := slices.IndexFunc(w.Changed, func(seen Difference) bool { return seen.Path == d.Path }); i < 0 {
		w.Changed = append(w.Changed, d)
	} else if d.Effect == facts.Always || w.Changed[i].MarkOnly || w.Changed[i].Effect == facts.Never && d.Effect != facts.Never {
		w.Changed[i] = d
	}
}

func (w *walk) doubt(kind DoubtKind, at place, want *value.Value) {
	if !slices.ContainsFunc(w.Doubts, func(seen Doubt) bool { return seen.Path == at.shown }) {
		w.Doubts = append(w.Doubts, Doubt{Kind: kind, Path: at.shown, Want: want})
	}
}

// offline compares a value that is not known offline with one in state.
func (w *walk) offline(at place, want, have *value.Value) {
	if w.otherPrefix(at, want.Str(), have) || w.Stale != nil && w.Stale(want) {
		w.change(at, want, have)
	} else {
		w.doubt(NotKnown, at, want)
	}
}

// otherPrefix reports whether the known start of a string rules out the one in state, however the provider spells it.
func (w *walk) otherPrefix(at place, prefix string, have *value.Value) bool {
	if have.Kind() != value.StringKind || strings.HasPrefix(have.Str(), prefix) {
		return false
	}
	return w.Exact || !w.Facts.Normalizes(at.full) && !strings.ContainsAny(prefix, "{[\n") &&
		!strings.Contains(strings.ToLower(have.Str()), strings.ToLower(prefix))
}

// Failed reports whether a value stands in for an expression with an error. It proves no change.
func Failed(v *value.Value) bool {
	return v != nil && v.HasOffline() && slices.ContainsFunc(v.Sources(8), func(s value.Source) bool { return s.Kind == value.Failed })
}
