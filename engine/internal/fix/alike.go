package fix

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/wire"
)

// The bounds on following a value to where it comes from.
const (
	maxOrigins     = 16
	maxOriginDepth = 3
)

// sameArguments reports whether an instance ends up with the arguments that were asked for.
func (d *AllowedDeviations) sameArguments(asked, got *change.Change) bool {
	if asked.Args == nil || got.Args == nil {
		return asked.Args == got.Args
	}
	for _, name := range slices.Concat(asked.Args.Keys(), got.Args.Keys()) {
		if !slices.Contains(d.alters[got.Node.Addr], name) && !d.alike(asked.Args.Get(name), got.Args.Get(name)) {
			return false
		}
	}
	return true
}

// alike reports whether two values will be the same after the apply. Unknown ones cannot be compared, so they must be read from the same place.
func (d *AllowedDeviations) alike(asked, got *value.Value) bool {
	switch {
	case asked == nil || got == nil:
		return (asked == nil || asked.IsNull()) && (got == nil || got.IsNull())
	case value.Same(asked, got), !asked.IsKnown() && diff.Failed(asked):
		return true
	case asked.IsMapping() && got.IsMapping() && slices.Equal(asked.Keys(), got.Keys()),
		asked.IsSequence() && got.IsSequence() && asked.Len() == got.Len():
		for i := range asked.Len() {
			if !d.alike(asked.At(i), got.At(i)) {
				return false
			}
		}
		return true
	case d.altered(asked.Origins(maxOrigins), maxOriginDepth) || d.altered(got.Origins(maxOrigins), maxOriginDepth):
		return true
	case d.MovesUnseen != nil && readsUnseenModule(asked) && readsUnseenModule(got):
		return true
	case asked.IsWhollyKnown() && got.IsWhollyKnown():
		return false
	default:
		return asked.HasOrigin() && slices.Equal(originNames(asked), originNames(got))
	}
}

// altered reports whether one of the origins is a resource that the fix alters.
func (d *AllowedDeviations) altered(origins []value.Origin, depth int) bool {
	return len(d.alters) > 0 && slices.ContainsFunc(origins, func(origin value.Origin) bool {
		return d.alters[origin.Instance.Resource()] != nil || depth > 0 && d.altered(origin.Through(maxOrigins), depth-1)
	})
}

func originNames(v *value.Value) []string {
	var names []string
	for _, origin := range v.Origins(maxOrigins) {
		names = append(names, origin.Instance.Resource().String()+"."+origin.Attribute)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func readsUnseenModule(v *value.Value) bool {
	return slices.ContainsFunc(v.Sources(maxOrigins), func(s value.Source) bool { return s.Kind == wire.InputModule })
}
