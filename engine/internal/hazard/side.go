package hazard

import (
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/wire"
)

// side reads objects as they are before the apply, or as they will be after it.
type side struct {
	*search
	isPast bool

	byKind     map[string][]*change.Change
	byPrevious map[addr.Instance]*change.Change
	indexes    map[indexKey]*index
	// byID holds the objects by the values of their identifiers and names.
	byID map[uint64][]entry
	// lastWords holds the last word of each type's name.
	lastWords map[string]bool
}

func newSide(s *search, past bool) *side {
	return &side{search: s, isPast: past, indexes: map[indexKey]*index{}}
}

// exists reports whether a managed object is there on this side.
func (sd *side) exists(c *change.Change) bool {
	if sd.isPast {
		return c.Prior != nil
	}
	return c.Action != wire.Delete && c.Action != wire.Forget
}

func (sd *side) ofKind(kind string) []*change.Change { return sd.kinds()[kind] }

func (sd *side) kinds() map[string][]*change.Change {
	if sd.byKind == nil {
		sd.byKind = map[string][]*change.Change{}
		for _, c := range sd.managed(sd.exists) {
			sd.byKind[sd.kind(c)] = append(sd.byKind[sd.kind(c)], c)
		}
	}
	return sd.byKind
}

// at returns the object that an origin on this side names, or nil.
func (sd *side) at(address addr.Instance) *change.Change {
	if !sd.isPast {
		return sd.Plan.Current(address)
	}
	if sd.byPrevious == nil {
		sd.byPrevious = map[addr.Instance]*change.Change{}
		for _, c := range sd.managed(sd.exists) {
			sd.byPrevious[c.Prior.Previous] = c
		}
	}
	return sd.byPrevious[address]
}

// bodies returns an object's arguments, which have origins, and the attributes that a state or a plan gives it. Either may be nil.
func (sd *side) bodies(c *change.Change) (args, attributes *value.Value) {
	switch {
	case !sd.isPast:
		return c.Args, c.Value
	case c.Prior == nil:
		return nil, nil
	default:
		return c.Prior.Args, c.Prior.Stored
	}
}

// reading is what is known of one argument: its value as configured, as stored, or both. It is empty when the argument is not set.
type reading []*value.Value

func (sd *side) read(c *change.Change, path string) reading {
	var r reading
	args, attributes := sd.bodies(c)
	if v := valueAt(args, path); isSet(v) {
		r = append(r, v)
	}
	v := valueAt(attributes, path)
	if !isSet(v) || r != nil && value.Same(r[0], v) {
		return r
	}
	// Plan JSON has no arguments, so there an unknown attribute stands for one that the block sets.
	if v.IsWhollyKnown() || args == nil && configures(c, path) {
		r = append(r, v)
	}
	return r
}

// isTrue reports whether a boolean argument is known to be on.
func (sd *side) isTrue(c *change.Change, path string) bool { return sd.read(c, path).is("true") }

func (r reading) is(want string) bool {
	for _, v := range r {
		if got, known := text(v); known && got == want {
			return true
		}
	}
	return false
}

// valueAt follows a dotted path through blocks and lists. Several blocks give a tuple. It returns nil where there is nothing.
func valueAt(v *value.Value, path string) *value.Value {
	switch {
	case v == nil || path == "":
		return v
	case v.IsMapping():
		name, rest, _ := strings.Cut(path, ".")
		return valueAt(v.Get(name), rest)
	case !v.IsSequence():
		return nil
	case v.Len() == 1:
		return valueAt(v.At(0), path)
	}
	var found []*value.Value
	for i := range v.Len() {
		if inner := valueAt(v.At(i), path); isSet(inner) {
			found = append(found, inner)
		}
	}
	return value.Tuple(found)
}

// isSet reports whether a value is more than null or empty. State writes both for an argument that was left out.
func isSet(v *value.Value) bool {
	switch {
	case v == nil || v.IsNull():
		return false
	case v.IsSequence() || v.IsMapping():
		return v.Len() > 0
	default:
		return v.Kind() != value.StringKind || v.Str() != ""
	}
}

// text returns a known string, number or boolean as a string.
func text(v *value.Value) (string, bool) {
	if !v.IsKnown() || v.IsNull() || v.IsSequence() || v.IsMapping() {
		return "", false
	}
	return v.Text(), true
}

// spelling makes equal the ways to write one value.
type spelling func(string) string

func verbatim(s string) string { return s }

func (s *search) spellingAt(c *change.Change, path string) spelling {
	t := s.factsOf(c)
	return func(written string) string { return t.Normalize(path, written) }
}

// key is equal for values that are: by their text when they are known, and by their term when they are not.
// A value that stands in for an error has none.
func (spell spelling) key(v *value.Value) (uint64, bool) {
	if written, known := text(v); known {
		return value.String(spell(written)).Hash(), written != ""
	}
	return v.Hash(), !v.IsNull() && !diff.Failed(v)
}
