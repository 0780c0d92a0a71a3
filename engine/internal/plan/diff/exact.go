package diff

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider"
)

var unset = value.Null(cty.DynamicPseudoType)

// exact compares as the built-in provider does.
func (c *comparison) exact(at position, want, have *value.Value) {
	if want == nil {
		if !c.againstState && have != nil && !have.IsNull() {
			c.under(c.differs(at, unset, have, false), func() { c.change(at, nil) })
		}
		return
	}
	if have == nil {
		have = unset
	}
	if !c.Shared.spend() || Failed(want) || Failed(have) {
		return
	}
	differs := value.Bool(want.HasAfterApply() || !value.Same(want, have))
	if !c.againstState && !want.HasAfterApply() && (want.HasOffline() || have.HasOffline()) {
		differs = c.differs(at, want, have, false)
	}
	switch {
	case want.HasAfterApply():
		c.change(at, want)
	case c.againstState && want.HasOffline():
		c.exactParts(at, want, have)
	case !differs.IsFalse():
		c.under(differs, func() { c.change(at, want) })
	case c.Typed && typeDiffers(want, have) && want.IsNull():
		// The tools replace only for a value that is not equal, and nulls of any two types are.
		c.Changed = append(c.Changed, Difference{Path: at.reported, Effect: provider.Never, Want: want})
	case c.Typed && typeDiffers(want, have):
		c.change(at, want)
	case len(c.Changed) == 0 && sensitivityDiffers(want, have):
		c.Changed = append(c.Changed, Difference{Path: at.reported, Effect: provider.Never, Want: want, MarkOnly: true})
	}
}

func typeDiffers(want, have *value.Value) bool {
	return want.IsWhollyKnown() && !want.HasInexactType() && !have.HasInexactType() && !value.SameType(want.Type(), have.Type())
}

// lostType judges a collection that equals what a state without types holds. A list that becomes a set is a change,
// and only the previous configuration can show that. previous may be nil.
func (c *comparison) lostType(at position, want, stored, previous *value.Value) {
	switch {
	case want == nil || stored == nil || !want.IsSequence() && !want.IsMapping():
	case previous == nil:
		c.doubt(NotStored, at, want)
	case previous.IsWhollyKnown() && value.Same(previous, stored) && typeDiffers(want, previous):
		c.change(at, want)
	}
}

// sensitivityDiffers reports whether a part of two equal values is sensitive in only one of them.
// It ignores values that come from other providers, whose schemas mark attributes that we do not know about.
func sensitivityDiffers(want, have *value.Value) bool {
	const maxOrigins = 32
	switch {
	case !want.HasSensitive() && !have.HasSensitive():
		return false
	case want.Len() > 0 && want.Len() == have.Len():
		for i := range want.Len() {
			if sensitivityDiffers(want.At(i), have.At(i)) {
				return true
			}
		}
		return false
	default:
		return want.HasSensitive() != have.HasSensitive() &&
			!slices.ContainsFunc(want.Origins(maxOrigins), func(o value.Origin) bool { return provider.TypeOf(o).Model() == nil })
	}
}

// exactParts compares a value that is partly not known offline with state, one part at a time.
func (c *comparison) exactParts(at position, want, have *value.Value) {
	switch {
	case !want.IsKnown() || want.Rest() != nil || want.Kind() == value.SetKind:
		c.offline(at, want, have)
	case want.IsSequence() != have.IsSequence() || want.IsMapping() != have.IsMapping() || want.Len() != have.Len(),
		want.IsMapping() && !slices.Equal(want.Keys(), have.Keys()):
		c.change(at, want)
	default:
		for i := range want.Len() {
			c.exact(at, want.At(i), have.At(i))
		}
	}
}
