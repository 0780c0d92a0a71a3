package safe

import (
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// RequireOrderedRefresh asks, for a finding, that each resource that has left the configuration be read after the
// dependencies that state records for it.
func (b *Builder) RequireOrderedRefresh(finding string) { b.refreshFinding = finding }

// Refresh returns the safe order of a refresh, given its real order. It is the real order unless RequireOrderedRefresh
// was called. Then the reads of removed resources are ordered, and put in batches.
func (b *Builder) Refresh(real *order.Graph) *order.Graph {
	if b.refreshFinding == "" {
		return real
	}
	r := &refresher{draft: newDraft(real), finding: b.refreshFinding, reads: map[addr.Resource][]int{}, ends: map[*refgraph.Deps][]int{}}
	var removed []*change.Change
	for _, c := range b.Plan.Changes {
		if i, found := real.Index(order.StepOf(wire.OpRefresh, c)); found {
			r.reads[c.Node.Addr] = append(r.reads[c.Node.Addr], i)
			if c.Node.Kind == refgraph.Orphan {
				removed = append(removed, c)
			}
		}
	}
	for _, c := range removed {
		why := r.because(c.Name()+" is read after the dependencies that state records for it.", c.Addr.String())
		r.waitForAll(r.index(order.StepOf(wire.OpRefresh, c)), r.endOf(c.Prior.Deps), why)
	}
	safe := r.finish()
	batch(safe.Steps(), removed)
	return safe
}

type refresher struct {
	*draft
	finding string
	// reads holds the steps of each resource, or the join that stands for them. ends does the same for each dependency list.
	reads map[addr.Resource][]int
	ends  map[*refgraph.Deps][]int
}

func (r *refresher) because(text, state string) origin {
	return origin{finding: r.finding, constraint: &Constraint{why: order.Worded{{Rule: string(refreshOrder), Text: text, State: state}}}}
}

// endOf returns a few nodes that have finished once all the resources in a dependency list have been read.
func (r *refresher) endOf(deps *refgraph.Deps) []int {
	return refgraph.Fold(deps, r.ends, func(set *refgraph.Deps) []int {
		var ends []int
		for _, resource := range set.Members {
			r.reads[resource] = r.gather(r.reads[resource], "all refreshes of "+resource.String())
			ends = append(ends, r.reads[resource]...)
		}
		for _, part := range set.Parts {
			ends = append(ends, r.ends[part]...)
		}
		slices.Sort(ends)
		return r.gather(slices.Compact(ends), "the refreshes of a list of dependencies")
	})
}

// gather puts a join in the place of more than a few nodes.
func (r *refresher) gather(ends []int, label string) []int {
	const maxWithoutJoin = 3
	if len(ends) <= maxWithoutJoin {
		return ends
	}
	return []int{r.joinAfter(ends, label, r.because("It is one of "+label+".", ""))}
}

// batch groups the reads of removed objects that have the same provider, type and wave.
func batch(steps []order.Node, removed []*change.Change) {
	type key struct {
		provider *refgraph.Node
		typeName string
		wave     int
	}
	objects := make(map[order.Step]*change.Change, len(removed))
	for _, c := range removed {
		objects[order.StepOf(wire.OpRefresh, c)] = c
	}
	groups, batchesOfType := map[key][]int{}, map[string]int{}
	for i, node := range steps {
		c := objects[node.Step]
		if c == nil {
			continue
		}
		k := key{c.Node.Provider, c.Addr.Type, node.Wave}
		groups[k] = append(groups[k], i)
		first := &steps[groups[k][0]]
		if len(groups[k]) == 2 {
			batchesOfType[k.typeName]++
			first.Batch = k.typeName + " #" + strconv.Itoa(batchesOfType[k.typeName])
		}
		steps[i].Batch = first.Batch
	}
}
