package offline

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// keysAreAsAssumed returns the condition that a resource has the keys that were computed for it. That is not certain
// if its count or for_each reads a block whose own keys are not known offline, and were taken from state.
func keysAreAsAssumed(plan *change.Draft, node *refgraph.Node) *value.Value {
	if node.Resource == nil || len(plan.KeysFromState) == 0 {
		return value.Bool(true)
	}
	var queue []*refgraph.Node
	refs, _ := eval.Refs(config.RepeatedBy(node.Resource.Repetition))
	for i := range refs {
		queue = append(queue, node.Module.Target(&refs[i]))
	}
	const maxFollowed = 200
	seen := map[*refgraph.Node]bool{nil: true}
	for ; len(queue) > 0 && len(seen) < maxFollowed; queue = queue[1:] {
		read := queue[0]
		if keys := plan.KeysFromState[read]; keys != nil {
			return value.Derive("keys as in state", cty.Bool, keys).NotNull().Unmarked()
		}
		if !seen[read] && read.Resource == nil {
			for _, arc := range plan.Graph.Waits[read.ID] {
				queue = append(queue, plan.Graph.Nodes[arc.On])
			}
		}
		seen[read] = true
	}
	return value.Bool(true)
}
