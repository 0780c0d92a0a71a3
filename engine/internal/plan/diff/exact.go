package diff

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
)

var unset = value.Null(cty.DynamicPseudoType)

// exact compares an argument of the built-in provider.
func (w *walk) exact(at place, want, have *value.Value) {
	if want == nil {
		if !w.stored && have != nil && !have.IsNull() {
			w.change(at, nil, have)
		}
		return
	}
	if have == nil {
		have = unset
	}
	switch {
	case !w.Shared.spend(), Failed(want) || Failed(have):
	case want.HasAfterApply():
		w.change(at, want, have)
	case w.stored && want.HasOffline():
		w.exactParts(at, want, have)
	case !value.Same(want, have):
		w.change(at, want, have)
	case w.Typed && want.IsWhollyKnown() && !want.HasInexactType() && !have.HasInexactType() && !value.SameType(want.Type(), have.Type()):
		w.change(at, want, have)
	case len(w.Changed) == 0 && otherMarks(want, have):
		w.Changed = append(w.Changed, Difference{Path: at.shown, Effect: facts.Never, Want: want, MarkOnly: true})
	}
}

// otherMarks reports whether a part of two equal values is sensitive in only one of them.
// It passes over what comes from a real provider, whose schema adds marks of its own.
func otherMarks(want, have *value.Value) bool {
	const maxOrigins = 32
	switch {
	case !want.HasSensitive() && !have.HasSensitive():
		return false
	case want.Len() > 0 && want.Len() == have.Len():
		for i := range want.Len() {
			if otherMarks(want.At(i), have.At(i)) {
				return true
			}
		}
		return false
	default:
		return want.HasSensitive() != have.HasSensitive() &&
			!slices.ContainsFunc(want.Origins(maxOrigins), func(o value.Origin) bool { return o.Instance.Type != "terraform_data" })
	}
}

// exactParts compares what is known of a value with state.
func (w *walk) exactParts(at place, want, have *value.Value) {
	switch {
	case !want.IsKnown() || want.Rest() != nil || want.Kind() == value.SetKind:
		w.offline(at, want, have)
	case want.IsSequence() != have.IsSequence() || want.IsMapping() != have.IsMapping() || want.Len() != have.Len(),
		want.IsMapping() && !slices.Equal(want.Keys(), have.Keys()):
		w.change(at, want, have)
	default:
		for i := range want.Len() {
			w.exact(at, want.At(i), have.At(i))
		}
	}
}
