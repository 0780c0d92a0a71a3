package change

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// IsImported reports whether the actions come from a plan that Terraform or OpenTofu made.
func (in *Input) IsImported() bool { return in.ImportedPlan != nil }

// ImportedPlanSucceeded reports whether there is an imported plan that ended without an error.
// The real tool has then read every plan-time data source and expanded every block.
func (in *Input) ImportedPlanSucceeded() bool { return in.IsImported() && !in.ImportedPlan.Errored }

// IsOutline reports whether the only configuration at hand is the outline in plan JSON.
// An outline lists each block's references, but has no expressions, locals or lifecycle settings.
func (in *Input) IsOutline() bool { return in.IsImported() && in.Config == in.ImportedPlan.Outline }

// HidesLocals reports whether the configuration is an outline in which some block refers to a local value.
// The reference graph then lacks whatever that local value refers to.
func (in *Input) HidesLocals() bool { return in.IsOutline() && len(in.ImportedPlan.UsesLocals) > 0 }

// UsesHiddenLocal reports whether a node of an outline refers directly to a local value.
func (in *Input) UsesHiddenLocal(node *refgraph.Node) bool {
	if !in.IsOutline() {
		return false
	}
	_, uses := slices.BinarySearch(in.ImportedPlan.UsesLocals, node.Name)
	return uses
}
