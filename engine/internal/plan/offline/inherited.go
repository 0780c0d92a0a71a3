package offline

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/lang/prove"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// withoutInherited drops the differences in which an argument such as region or project is only written out, or left out,
// while it keeps the value of the provider's setting of that name. Where that setting comes from the environment,
// the two may well be equal, so the difference is only possible.
func withoutInherited(plan *change.Draft, c *change.Change, differences []diff.Difference) []diff.Difference {
	if c.Prior.Node == nil || c.Prior.Args == nil {
		return differences // A state holds the value itself, however it was given.
	}
	kept := differences[:0]
	for _, d := range differences {
		was, will := c.Prior.Args.Get(d.Path), c.Args.Get(d.Path)
		if !slices.Contains(c.Node.Type.Provider().Scope, d.Path) || attrs.IsSet(was) == attrs.IsSet(will) {
			kept = append(kept, d)
			continue
		}
		written, inherited := will, setting(plan.Prior.Previous, c.Prior.Node, d.Path)
		if attrs.IsSet(was) {
			written, inherited = was, setting(plan.Plan, c.Node, d.Path)
		}
		if !attrs.IsSet(inherited) {
			name := "the " + d.Path + " of the provider's environment"
			inherited = value.Offline(value.Source{Kind: wire.InputOther, Name: name}, value.String(name))
		}
		if when := plan.Prover.Differ(written, inherited, value.Bool(true), prove.Comparison{Loose: true}); !when.IsFalse() {
			if d.When = nil; !when.IsTrue() {
				d.When = when
			}
			kept = append(kept, d)
		}
	}
	return kept
}

// setting returns a setting of a resource's provider configuration, or nil.
func setting(plan *change.Plan, resource *refgraph.Node, name string) *value.Value {
	if settings := plan.Settings[resource.Provider]; settings != nil {
		return settings.Get(name)
	}
	return nil
}
