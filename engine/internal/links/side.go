package links

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/wire"
)

// Side reads objects as they are before the apply, or as they will be after it.
type Side struct {
	*Index
	IsBefore bool

	byKind      map[string][]*change.Change
	byPrevious  map[addr.Instance]*change.Change
	byAttribute map[indexKey]*attributeIndex
	// byID holds the objects by the values of their identifiers and names.
	byID map[uint64][]Entry
	// claims holds the claims of each object, and byClaim the first few claims to each value.
	claims  map[*change.Change][]Claim
	byClaim map[claimKey][]Claim
	// lastWords holds the last word of each type's name.
	lastWords map[string]bool
}

func newSide(ix *Index, isBefore bool) *Side {
	return &Side{Index: ix, IsBefore: isBefore, byAttribute: map[indexKey]*attributeIndex{}, claims: map[*change.Change][]Claim{}}
}

// exists reports whether a managed object is there on this side.
func (sd *Side) exists(c *change.Change) bool {
	if sd.IsBefore {
		return c.Prior != nil
	}
	return c.Action != wire.Delete && c.Action != wire.Forget
}

// OfKind returns the objects on this side that are of one Kind.
func (sd *Side) OfKind(kind string) []*change.Change { return sd.kinds()[kind] }

func (sd *Side) kinds() map[string][]*change.Change {
	if sd.byKind == nil {
		sd.byKind = map[string][]*change.Change{}
		for _, c := range sd.Managed(sd.exists) {
			sd.byKind[c.Node.Type.Kind()] = append(sd.byKind[c.Node.Type.Kind()], c)
		}
	}
	return sd.byKind
}

// At returns the object that has an address on this side, or nil. Before the apply, that is its address before any move.
func (sd *Side) At(address addr.Instance) *change.Change {
	if !sd.IsBefore {
		return sd.Plan.Current(address)
	}
	if sd.byPrevious == nil {
		sd.byPrevious = map[addr.Instance]*change.Change{}
		for _, c := range sd.Managed(sd.exists) {
			sd.byPrevious[c.Prior.Previous] = c
		}
	}
	return sd.byPrevious[address]
}

// Bodies returns an object's configured arguments, which have provenance, and the attributes that a state or a plan gives it. Either may be nil.
func (sd *Side) Bodies(c *change.Change) (args, attributes *value.Value) {
	switch {
	case !sd.IsBefore:
		return c.Args, c.Value
	case c.Prior == nil:
		return nil, nil
	default:
		return c.Prior.Args, c.Prior.Stored
	}
}

// Read returns what is known of the argument at a dotted path.
func (sd *Side) Read(c *change.Change, path string) Reading {
	var r Reading
	args, attributes := sd.Bodies(c)
	if v := ValueAt(args, path); IsSet(v) {
		r = append(r, v)
	}
	v := ValueAt(attributes, path)
	if !IsSet(v) || r != nil && value.Same(r[0], v) {
		return r
	}
	// Plan JSON has no arguments, so there an unknown attribute stands for one that the block sets.
	if v.IsWhollyKnown() || args == nil && configures(c, path) {
		r = append(r, v)
	}
	return r
}

// isTrue reports whether a boolean argument is known to be on.
func (sd *Side) isTrue(c *change.Change, path string) bool { return sd.Read(c, path).Is("true") }
