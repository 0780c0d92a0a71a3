package links

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// Likeness is the outcome of comparing two values. The outcomes are ordered, so min combines several comparisons.
type Likeness uint8

// The outcomes of a comparison.
const (
	Different Likeness = iota
	// Undecided means that the value on one side is not known offline.
	Undecided
	Same
)

// Spelling normalizes a text, so that texts which a provider takes as one value are equal. It may put a name in lower case, say.
type Spelling func(string) string

// Verbatim is the Spelling under which only equal texts are the same.
func Verbatim(s string) string { return s }

// SpellingAt returns the Spelling of an object's argument.
func SpellingAt(c *change.Change, path string) Spelling {
	t := c.Node.Type
	return func(written string) string { return t.Normalize(path, written) }
}

// Key returns a hash that equal values share: of the text when it is known, and of the symbolic term when it is not.
// An empty value, or one that stands in for an error, has none.
func (spell Spelling) Key(v *value.Value) (uint64, bool) {
	if written, known := Text(v); known {
		return value.String(spell(written)).Hash(), written != ""
	}
	return v.Hash(), !v.IsNull() && !diff.Failed(v)
}

// Compare compares two readings that are both set.
func (spell Spelling) Compare(a, b Reading) Likeness {
	result := Undecided
	for _, x := range a {
		for _, y := range b {
			keyX, okX := spell.Key(x)
			keyY, okY := spell.Key(y)
			switch {
			case okX && okY && keyX == keyY:
				return Same
			// Two unknowns that are built differently count as different, as they do in a plan. Only a value that is not known
			// offline, against one that is, remains undecided.
			case x.HasOffline() == y.HasOffline() || x.HasAfterApply() || y.HasAfterApply():
				result = Different
			}
		}
	}
	return result
}

// Conflict reports whether two readings are both set, and differ.
func Conflict(spell Spelling, a, b Reading) bool {
	return len(a) > 0 && len(b) > 0 && spell.Compare(a, b) == Different
}

// KnownToDiffer is Conflict for readings that are both known. An unknown one may be another way to write the same value.
func KnownToDiffer(spell Spelling, a, b Reading) bool {
	unknown := func(v *value.Value) bool {
		_, known := Text(v)
		return !known
	}
	return !slices.ContainsFunc(a, unknown) && !slices.ContainsFunc(b, unknown) && Conflict(spell, a, b)
}
