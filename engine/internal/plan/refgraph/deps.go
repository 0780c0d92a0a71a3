package refgraph

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/limit"
)

// Deps is an immutable set of resources: its Members, and those of its Parts. The empty set is nil.
//
// The dependency lists of a chain of N resources hold N*N/2 entries when written out.
// Sharing parts keeps them, and the edges made from them, linear.
type Deps struct {
	Members []addr.Resource
	Parts   []*Deps
}

// List returns the set of the resources in a list. The set keeps the slice, so the caller must not change it.
func List(resources []addr.Resource) *Deps {
	if len(resources) == 0 {
		return nil
	}
	return &Deps{Members: resources}
}

// Union returns the set of the resources in any of the parts.
func Union(parts ...*Deps) *Deps {
	// A repeated part is harmless, so only the last few are searched for one.
	const maxSearched = 8
	var kept []*Deps
	for _, part := range parts {
		if part != nil && !slices.Contains(kept[max(0, len(kept)-maxSearched):], part) {
			kept = append(kept, part)
		}
	}
	switch len(kept) {
	case 0:
		return nil
	case 1:
		return kept[0]
	default:
		return &Deps{Parts: kept}
	}
}

// Fold calls combine on the set and, first, on each of its parts that memo lacks, and stores every result in memo.
// So combine can read the results for a set's Parts from memo. The empty set gives the zero value.
func Fold[T any](d *Deps, memo map[*Deps]T, combine func(set *Deps) T) T {
	type frame struct {
		set  *Deps
		next int
	}
	if result, done := memo[d]; done || d == nil {
		return result
	}
	for stack := []frame{{set: d}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == len(top.set.Parts) {
			memo[top.set] = combine(top.set)
			stack = stack[:len(stack)-1]
			continue
		}
		part := top.set.Parts[top.next]
		top.next++
		if _, done := memo[part]; !done {
			stack = append(stack, frame{set: part})
		}
	}
	return memo[d]
}

// All lists the set's resources without repeats. It takes time in proportion to the whole set.
func (d *Deps) All() []addr.Resource {
	var all []addr.Resource
	listed := map[addr.Resource]bool{}
	Fold(d, map[*Deps]struct{}{}, func(set *Deps) struct{} {
		for _, member := range set.Members {
			if !listed[member] {
				listed[member] = true
				all = append(all, member)
			}
		}
		return struct{}{}
	})
	return all
}

// AllWithin is All for a caller that lists many sets. It spends fuel for the work, and lists nothing once the budget is spent.
func (d *Deps) AllWithin(budget *limit.Budget) []addr.Resource {
	const fuelPerMember = 8
	if budget.SpendOutside(0) != nil {
		return nil
	}
	all := d.All()
	_ = budget.SpendOutside(fuelPerMember * int64(len(all))) // Whoever owns the budget reports that it is spent.
	return all
}

// WithDeps returns the node's Deps plus the node itself, if it is a resource. Whatever refers to the node depends on these.
func (n *Node) WithDeps() *Deps { return n.withSelf }

// collectDeps works out every node's configured dependencies (docs/reference/ordering.md, rules 1 and 6).
func (b *builder) collectDeps() {
	var planning, applying []*Deps
	for _, n := range b.Order {
		planning, applying = planning[:0], applying[:0]
		for _, arc := range b.Waits[n.ID] {
			planning = append(planning, arc.Label.Before.withSelf)
			if !arc.Label.PlanOnly {
				applying = append(applying, arc.Label.Before.applyWithSelf)
			}
		}
		n.Deps = Union(planning...)
		n.withSelf = n.including(n.Deps)
		if slices.Equal(planning, applying) {
			n.ApplyDeps, n.applyWithSelf = n.Deps, n.withSelf
		} else {
			n.ApplyDeps = Union(applying...)
			n.applyWithSelf = n.including(n.ApplyDeps)
		}
	}
}

// including adds the node to a set, if it is a resource.
func (n *Node) including(deps *Deps) *Deps {
	if n.Kind != Resource && n.Kind != Orphan {
		return deps
	}
	set := &Deps{Members: []addr.Resource{n.Addr}}
	if deps != nil {
		set.Parts = []*Deps{deps}
	}
	return set
}
