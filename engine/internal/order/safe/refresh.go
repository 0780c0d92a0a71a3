package safe

import (
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// OfRefresh returns the safe order of a refresh: each removed resource after its stored dependencies, and its reads in batches.
// It is the real order unless a finding says that the refresh is unordered.
func OfRefresh(plan *change.Plan, refresh wire.Graph, findings []*hazard.Finding) wire.Graph {
	at := slices.IndexFunc(findings, func(f *hazard.Finding) bool { return f.Rule == hazard.UnorderedRefresh })
	if at < 0 {
		return refresh
	}
	r := &refresher{draft: newDraft(&refresh), finding: findings[at].ID, reads: map[addr.Resource][]int{}, ends: map[*refgraph.Deps][]int{}}
	var removed []*change.Change
	for _, c := range plan.Changes {
		if number, found := r.numbers[stepOf(wire.OpRefresh, c).ID]; found {
			r.reads[c.Node.Addr] = append(r.reads[c.Node.Addr], number)
			if c.Node.Kind == refgraph.Orphan {
				removed = append(removed, c)
			}
		}
	}
	for _, c := range removed {
		why := r.because(c.Name()+" is read after the dependencies that state records for it.", c.Addr.String())
		for _, end := range r.endOf(c.Prior.Deps) {
			r.Wait(r.numbers[stepOf(wire.OpRefresh, c).ID], end, why)
		}
	}
	out := r.finish()
	batch(out.Steps, removed)
	return out
}

type refresher struct {
	*draft
	finding string
	// reads holds the steps of each resource, or the join that stands for them. ends does the same for each set of resources.
	reads map[addr.Resource][]int
	ends  map[*refgraph.Deps][]int
}

func (r *refresher) because(text, state string) link {
	return link{finding: r.finding, wish: &wish{reason: wire.Reason{Rule: ruleRefreshOrder, Text: text, State: state}}}
}

// endOf returns a few nodes that finish once all the reads of a set of resources have.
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
	const few = 3
	if len(ends) <= few {
		return ends
	}
	join, why := r.addJoin(label), r.because("It is one of "+label+".", "")
	for _, end := range ends {
		r.Wait(join, end, why)
	}
	return []int{join}
}

// batch groups the reads of removed objects that have the same provider, type and wave.
func batch(steps []wire.Step, removed []*change.Change) {
	type key struct {
		provider *refgraph.Node
		kind     string
		wave     int
	}
	objects := make(map[string]*change.Change, len(removed))
	for _, c := range removed {
		objects[stepOf(wire.OpRefresh, c).ID] = c
	}
	groups, names := map[key][]int{}, map[string]int{}
	for i, step := range steps {
		c := objects[step.ID]
		if c == nil {
			continue
		}
		k := key{c.Node.Provider, c.Addr.Type, step.Wave}
		groups[k] = append(groups[k], i)
		first := &steps[groups[k][0]]
		if len(groups[k]) == 2 {
			names[k.kind]++
			first.Batch = k.kind + " #" + strconv.Itoa(names[k.kind])
		}
		steps[i].Batch = first.Batch
	}
}
