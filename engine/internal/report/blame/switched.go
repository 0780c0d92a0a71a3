package blame

import (
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/sorted"
)

// SwitchedOff is a block that an edit bears on, and that has no instances with the defaults of some variables.
type SwitchedOff struct {
	change.Unexpanded
	Variables []string
}

// SwitchedOff returns such blocks, in order of address. There are none unless a required variable has no value,
// which shows that the real run has variables that the request lacks.
func (e *Edits) SwitchedOff() []SwitchedOff {
	if e.previous == nil || e.plan.IsImported() || e.plan.Destroy || len(e.plan.UnsetVariables()) == 0 {
		return nil
	}
	var found []SwitchedOff
	done := map[*refgraph.Node]bool{}
	blocks := slices.Collect(maps.Values(e.plan.Repetitions))
	sorted.Stable(blocks, func(a, b change.Unexpanded) int { return strings.Compare(a.Address, b.Address) })
	for _, block := range blocks {
		if done[block.Node] || !makesNoInstance(block.Value) || !e.ready() {
			continue
		}
		done[block.Node] = true
		if e.nearestOf(e.nodesOf(block.Node)) == (Line{}) {
			continue
		}
		if defaults := defaultsAt(e.plan, block.Range); len(defaults.Variables) > 0 {
			found = append(found, SwitchedOff{block, defaults.Variables})
		}
	}
	return found
}

// nodesOf returns a resource's node, or for a module call, the nodes of the module and of those below it.
func (e *Edits) nodesOf(block *refgraph.Node) []*refgraph.Node {
	if block.Kind != refgraph.Expand {
		return []*refgraph.Node{block}
	}
	return slices.DeleteFunc(slices.Clone(e.plan.Graph.Nodes), func(node *refgraph.Node) bool {
		module := node.Module
		for module != nil && module != block.Module {
			module = module.Parent
		}
		return module == nil
	})
}

// makesNoInstance reports whether the value of a count, for_each or enabled is known to give no instance.
func makesNoInstance(v *value.Value) bool {
	if v.Kind() == value.NumberKind || v.IsSequence() || v.IsMapping() {
		_, most := v.Bounds()
		return most == 0
	}
	return v.IsFalse()
}
