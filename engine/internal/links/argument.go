package links

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// Reading is what is known of one argument: its value as configured, as stored, or both. It is empty when the argument is not set.
type Reading []*value.Value

// Is reports whether the argument is known to equal want. A number or boolean is compared as text, such as "true".
func (r Reading) Is(want string) bool {
	for _, v := range r {
		if got, known := Text(v); known && got == want {
			return true
		}
	}
	return false
}

// ValueAt follows a dotted path through blocks and lists. Several blocks give a tuple. It returns nil where there is nothing.
func ValueAt(v *value.Value, path string) *value.Value {
	switch {
	case v == nil || path == "":
		return v
	case v.IsMapping():
		name, rest, _ := strings.Cut(path, ".")
		return ValueAt(v.Get(name), rest)
	case !v.IsSequence():
		return nil
	case v.Len() == 1:
		return ValueAt(v.At(0), path)
	}
	var found []*value.Value
	for i := range v.Len() {
		if inner := ValueAt(v.At(i), path); IsSet(inner) {
			found = append(found, inner)
		}
	}
	return value.Tuple(found)
}

// StringAt returns the known string at a path, or "".
func StringAt(v *value.Value, path string) string {
	if v = ValueAt(v, path); v != nil && v.Kind() == value.StringKind {
		return v.Str()
	}
	return ""
}

// IsSet reports whether a value is more than null or empty. State writes both for an argument that was left out.
func IsSet(v *value.Value) bool {
	switch {
	case v == nil || v.IsNull():
		return false
	case v.IsSequence() || v.IsMapping():
		return v.Len() > 0
	default:
		return v.Kind() != value.StringKind || v.Str() != ""
	}
}

// Text returns a known string, number or boolean as a string.
func Text(v *value.Value) (string, bool) {
	if !v.IsKnown() || v.IsNull() || v.IsSequence() || v.IsMapping() {
		return "", false
	}
	return v.Text(), true
}

// TopOf returns the top-level argument of a dotted path.
func TopOf(path string) string {
	top, _, _ := strings.Cut(path, ".")
	return top
}

// defaultText returns the default of an object's argument as Text would give it, or "" if it has none.
func defaultText(c *change.Change, path string) (text string, has bool) {
	encoded, has := c.Node.Type.Default(path)
	return strings.Trim(string(encoded), `"`), has
}

// Alters reports whether a change gives the top-level argument of a path another value.
func Alters(c *change.Change, path string) bool {
	return slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Top() == TopOf(path) })
}

// configures reports whether an object's block sets the top-level argument of a path.
func configures(c *change.Change, path string) bool { return c.Sets(TopOf(path)) }

// WasConfigured reports whether the current block or the previous one sets the top-level argument of a path.
func WasConfigured(c *change.Change, path string) bool {
	return configures(c, path) || c.Prior != nil && IsSet(ValueAt(c.Prior.Args, TopOf(path)))
}
