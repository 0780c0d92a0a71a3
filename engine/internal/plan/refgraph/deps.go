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

// List returns the set of the resources in a list, which it keeps.
func List(resources []addr.Resource) *Deps {
	if len(resources) == 0 {
		return nil
	}
	return &Deps{Members: resources}
}

// Union returns the set of the resources in any of the parts.
func Union(parts ...*Deps) *Deps {
	var kept []*Deps
	for _, part := range parts {
		if part != nil && !slices.Contains(kept[max(0, len(kept)-8):], part) {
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

// Fold computes a value for the set from those of its parts, and keeps each in memo.
// The empty set has the zero value.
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

// AllWithin is All for a caller that lists many sets. It counts the work, and lists nothing once the budget is spent.
func (d *Deps) AllWithin(budget *limit.Budget) []addr.Resource {
	const stepsPerMember = 8
	if budget.SpendOutside(0) != nil {
		return nil
	}
	all := d.All()
	_ = budget.SpendOutside(stepsPerMember * int64(len(all))) // Whoever owns the budget reports that it is spent.
	return all
}

// WithDeps returns the resources that whatever waits for the node waits for during plan.
func (n *Node) WithDeps() *Deps { return n.self }

// collectDeps works out every node's configured dependencies (docs/reference/ordering.md, rules 1 and 6).
func (b *builder) collectDeps() {
	var planning, applying []*Deps
	for _, n := range b.Order {
		planning, applying = planning[:0], applying[:0]
		for _, arc := range b.Waits[n.ID] {
			planning = append(planning, arc.Label.Before.self)
			if !arc.Label.PlanOnly {
				applying = append(applying, arc.Label.Before.applySelf)
			}
		}
		n.Deps = Union(planning...)
		n.self = n.including(n.Deps)
		if slices.Equal(planning, applying) {
			n.ApplyDeps, n.applySelf = n.Deps, n.self
		} else {
			n.ApplyDeps = Union(applying...)
			n.applySelf = n.including(n.ApplyDeps)
		}
	}
}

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
