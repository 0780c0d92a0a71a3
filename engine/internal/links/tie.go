package links

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

// Tie is what an argument points at, in a form that can be compared with another argument's. It shows, say, that a function
// and a policy attachment name the same role, although one gives its ARN and the other its name.
type Tie struct {
	// Objects are those of the plan that the argument holds. Values are hashes of its values, and of those objects' names.
	Objects []*change.Change
	Values  []uint64
}

// TieAt returns what the argument at a path holds. A name and a longer id that ends in it have the same value.
func (sd *Side) TieAt(c *change.Change, path string) Tie {
	var t Tie
	at := Leaf{Path: path, fullPath: path}
	if link, known := c.Node.Type.Link(path); known {
		at.link = &link
	}
	for _, at.value = range flatten(sd.Read(c, path)) {
		for _, h := range sd.held(c, at) {
			t.Objects = append(t.Objects, h.Object)
		}
		if origin, copied := at.value.Copied(); copied && origin.Instance.Mode == addr.Data && provider.TypeOf(origin).Identifies(origin.Attribute) {
			t.Values = append(t.Values, value.String(origin.Instance.String()).Hash())
		}
		t.Add(at.value)
	}
	if v := ValueAt(c.Value, path); !sd.IsBefore && v != nil && v.HasAfterApply() {
		t.Objects = append(t.Objects, sd.ReferredBy(c, path)...)
	}
	for _, object := range t.Objects {
		if name := sd.NameOf(object); name != "" {
			t.Add(sd.Read(object, name)...)
		}
	}
	return t
}

// Add adds values to a tie.
func (t *Tie) Add(values ...*value.Value) {
	lastSegment := Spelling(func(s string) string { return s[strings.LastIndexAny(s, "/:")+1:] })
	for _, v := range values {
		if key, ok := lastSegment.Key(v); ok && !slices.Contains(t.Values, key) {
			t.Values = append(t.Values, key)
		}
	}
}

// Merge adds all that another tie holds.
func (t *Tie) Merge(other Tie) {
	t.Objects, t.Values = append(t.Objects, other.Objects...), append(t.Values, other.Values...)
}

// IsEmpty reports whether the argument holds nothing.
func (t *Tie) IsEmpty() bool { return len(t.Objects)+len(t.Values) == 0 }

// Meets reports whether two arguments hold the same thing. Two objects of the plan that merely have the same name do not count.
func (t *Tie) Meets(other Tie) bool {
	if len(t.Objects) > 0 && len(other.Objects) > 0 {
		return overlap(t.Objects, other.Objects)
	}
	return overlap(t.Values, other.Values)
}

func overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(x T) bool { return slices.Contains(b, x) })
}

// flatten returns the first few strings, numbers and unknowns among some values, looking inside lists.
func flatten(values []*value.Value) []*value.Value {
	var leaves []*value.Value
	for queue := slices.Clone(values); len(queue) > 0 && len(leaves) < MaxNamesakes; queue = queue[1:] {
		switch v := queue[0]; {
		case v.IsSequence():
			for i := range min(v.Len(), MaxNamesakes) {
				queue = append(queue, v.At(i))
			}
		case IsSet(v) && !v.IsMapping():
			leaves = append(leaves, v)
		}
	}
	return leaves
}
