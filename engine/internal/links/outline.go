package links

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// Plan JSON has no expressions, so its unknown values have no provenance. It does list the references of each argument,
// which this file follows instead. A configuration that is known only from plan JSON is called an outline.

// MaxSources bounds how many sources of one unknown value are looked at.
const MaxSources = 64

// ReferredBy returns the instances that an argument in plan JSON refers to, through variables and outputs.
// Where a reference has no literal key, it is taken to name the only instance, or the one with the object's own key.
func (ix *Index) ReferredBy(c *change.Change, path string) []*change.Change {
	if !ix.Plan.IsOutline() || c.Node.ID < 0 {
		return nil
	}
	var edges []*refgraph.Edge
	follow := func(node *refgraph.Node) {
		for _, arc := range ix.Plan.Graph.Waits[node.ID] {
			if edge := arc.Label; edge.Rule == refgraph.Reference && (node != c.Node || edge.Argument == TopOf(path)) && len(edges) < MaxSources {
				edges = append(edges, edge)
			}
		}
	}
	follow(c.Node)
	var found []*change.Change
	for i := 0; i < len(edges); i++ {
		before := edges[i].Before
		if before.Kind != refgraph.Resource {
			follow(before)
		} else if one := ix.instanceFor(c, edges[i]); one != nil {
			found = append(found, one)
		}
	}
	return found
}

func (ix *Index) instanceFor(c *change.Change, edge *refgraph.Edge) *change.Change {
	all := ix.ByNode[edge.Before]
	if len(all) == 0 {
		return nil
	}
	address := addr.Instance{Module: all[0].Addr.Module, Block: all[0].Addr.Block, Key: edge.Key}
	if edge.Before.Module == c.Node.Module {
		address.Module = c.Addr.Module
	} else if address.Module != all[len(all)-1].Addr.Module {
		return nil
	}
	if one := ix.Plan.Current(address); one != nil || edge.Key.Kind != addr.NoKey {
		return one
	}
	if len(all) == 1 {
		return all[0]
	}
	address.Key = c.Addr.Key
	return ix.Plan.Current(address)
}
