package hazard

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// tie is what an argument holds: objects, where they are known, and values.
type tie struct {
	objects []*change.Change
	values  []uint64
}

// tieAt returns what the argument at a path holds. A name and a longer id that ends in it have the same value.
func (sd *side) tieAt(c *change.Change, path string) tie {
	var t tie
	at := leaf{path: path, fullPath: path}
	if link, known := sd.factsOf(c).Link(path); known {
		at.link = &link
	}
	for _, at.value = range flatten(sd.read(c, path)) {
		for _, h := range sd.held(c, at) {
			t.objects = append(t.objects, h.object)
		}
		if origin, copied := at.value.Copied(); copied && origin.Instance.Mode == addr.Data && sd.identifiesLookup(origin) {
			t.values = append(t.values, value.String(origin.Instance.String()).Hash())
		}
		t.add(at.value)
	}
	if v := valueAt(c.Value, path); !sd.isPast && v != nil && v.HasAfterApply() {
		t.objects = append(t.objects, sd.referredBy(c, path)...)
	}
	for _, object := range t.objects {
		if name := sd.nameOf(object); name != "" {
			t.add(sd.read(object, name)...)
		}
	}
	return t
}

func (t *tie) add(values ...*value.Value) {
	lastSegment := spelling(func(s string) string { return lastOf(s, "/:") })
	for _, v := range values {
		if key, ok := lastSegment.key(v); ok && !slices.Contains(t.values, key) {
			t.values = append(t.values, key)
		}
	}
}

func (t *tie) join(other tie) {
	t.objects, t.values = append(t.objects, other.objects...), append(t.values, other.values...)
}

func (t *tie) isEmpty() bool { return len(t.objects)+len(t.values) == 0 }

// meets reports whether two arguments hold the same thing. Namesakes that are both in the plan do not count.
func (t *tie) meets(other tie) bool {
	if len(t.objects) > 0 && len(other.objects) > 0 {
		return overlap(t.objects, other.objects)
	}
	return overlap(t.values, other.values)
}

func overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(x T) bool { return slices.Contains(b, x) })
}

// identifiesLookup reports whether an attribute of a data source stands for the object that it finds.
func (s *search) identifiesLookup(origin value.Origin) bool {
	return s.identifies(&change.Change{Addr: *origin.Instance}, origin.Attribute)
}

// flatten returns the first few strings, numbers and unknowns in some values and the lists among them.
func flatten(values []*value.Value) []*value.Value {
	var leaves []*value.Value
	for queue := slices.Clone(values); len(queue) > 0 && len(leaves) < maxNamesakes; queue = queue[1:] {
		switch v := queue[0]; {
		case v.IsSequence():
			for i := range min(v.Len(), maxNamesakes) {
				queue = append(queue, v.At(i))
			}
		case isSet(v) && !v.IsMapping():
			leaves = append(leaves, v)
		}
	}
	return leaves
}
