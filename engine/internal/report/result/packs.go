package result

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/sorted"
	"github.com/plangraph/plangraph/engine/wire"
)

// packs lists the provider packs that describe the plan's resources, sorted.
func packs(plan *change.Plan) []wire.UsedPack {
	var used []wire.UsedPack
	for _, node := range plan.Graph.Nodes {
		if node.Type == nil {
			continue
		}
		// A choice with no release is a schema that the user gave.
		if choice := node.Type.Pack(); choice != nil && !choice.Failed && choice.Release != "" {
			if pack := (wire.UsedPack{Source: choice.Source, Release: choice.Release}); !slices.Contains(used, pack) {
				used = append(used, pack)
			}
		}
	}
	sorted.Stable(used, func(a, b wire.UsedPack) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Release, b.Release))
	})
	return used
}
