package links

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// Comparer compares existing objects with planned ones.
type Comparer struct {
	*Index
	// Renamed holds, for each new object that is taken to be an existing one at another address, that existing one. It may be nil.
	Renamed map[*change.Change]*change.Change
}

// Argument compares an argument of an existing object with that of a planned one.
// Where only one of them sets it, the answer depends on its default, and on whether the provider fills it in.
func (s Comparer) Argument(old, planned *change.Change, path string) Likeness {
	was, will := s.Before.Read(old, path), s.After.Read(planned, path)
	if len(was) > 0 && len(will) > 0 {
		if s.RenamedSource(will[0], was...) != nil {
			return Same
		}
		return SpellingAt(planned, path).Compare(was, will)
	}
	set := slices.Concat(was, will)
	fallback, hasDefault := defaultText(planned, path)
	switch {
	case len(set) == 0 || set.Is("false") || set.Is("default") || hasDefault && set.Is(fallback):
		return Same
	case hasDefault:
		return Different
	case len(will) > 0 && old.Prior.Args == nil && ValueAt(old.Prior.Stored, path) == nil:
		return Undecided
	case len(will) > 0 || IsSet(ValueAt(old.Prior.Args, path)) || planned.Node.Type.Cleared(path):
		return Different
	default:
		return Same // The provider filled it in, and will again.
	}
}

// SameObject compares the name of an existing object, and the scope in which that name is unique, with those of a planned one.
func (s Comparer) SameObject(old, planned *change.Change, n Naming) Likeness {
	if len(s.Before.Read(old, n.Name)) == 0 || len(s.After.Read(planned, n.Name)) == 0 {
		return Different
	}
	result := s.Argument(old, planned, n.Name)
	for _, path := range n.Scope {
		result = min(result, s.Argument(old, planned, path))
	}
	if unique, _ := planned.Node.Type.Unique(); !unique.Global && Apart(s.Before, old, s.After, planned) {
		return Different
	}
	return result
}

// SameValues reports whether an existing object and a planned one in the same account have the same values, whatever their
// arguments are called. One may have a single value more. They must share at least two.
func (s Comparer) SameValues(old, planned *change.Change) bool {
	const minShared = 2
	was, will := s.Before.valueKeys(old), s.After.valueKeys(planned)
	shared := 0
	for key := range will {
		if was[key] {
			shared++
		}
	}
	// State has many attributes that no block sets.
	onlyState := old.Prior.Args == nil && shared == len(will)
	return shared >= minShared && (len(was)+len(will)-2*shared <= 1 || onlyState) && !Apart(s.Before, old, s.After, planned)
}

// valueKeys returns a hash of each string, number and unknown in an object's arguments.
func (sd *Side) valueKeys(c *change.Change) map[uint64]bool {
	keys, w := map[uint64]bool{}, sd.Walker()
	args, attributes := sd.Bodies(c)
	if body := cmp.Or(args, attributes); body != nil && body.IsMapping() {
		w.fields(c, Leaf{value: body}, true, 0, func(l Leaf) bool {
			key, _ := Spelling(Verbatim).Key(l.value)
			keys[key] = true
			return true
		})
	}
	return keys
}

// RenamedSource returns the renamed object that an unknown value is copied from, provided that one of
// the old values is the same attribute of that object at its old address. Otherwise it returns nil.
func (s Comparer) RenamedSource(will *value.Value, was ...*value.Value) *change.Change {
	origin, copied := will.Copied()
	if !copied || !will.HasAfterApply() {
		return nil
	}
	source := s.After.At(*origin.Instance)
	old := s.Renamed[source]
	if old == nil {
		return nil
	}
	for _, v := range was {
		if from, ok := v.Copied(); ok && from.Attribute == origin.Attribute && s.Before.At(*from.Instance) == old {
			return source
		}
		if stored := s.Before.Read(old, origin.Attribute); len(stored) > 0 && Spelling(Verbatim).Compare(Reading{v}, stored) == Same {
			return source
		}
	}
	return nil
}

// KeepsName compares the unique name of a replacement's new object with that of the old one.
func (ix *Index) KeepsName(c *change.Change) (Naming, Likeness) {
	n, named := ix.UniqueNaming(c)
	if !named {
		return n, Different
	}
	return n, Comparer{Index: ix}.SameObject(c, c, n)
}
