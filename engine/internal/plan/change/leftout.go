package change

import (
	"maps"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
)

// WithLeftOut returns a copy of the plan in which the given changes are marked NotApplied.
// The copy has its own Change values, so pointers to the changes of p do not belong to it.
func (p *Plan) WithLeftOut(leftOut []*Change) *Plan {
	copies := make(map[*Change]*Change, len(p.Changes)+len(p.PlanTimeReads))
	var copyOf func(*Change) *Change
	copyOf = func(c *Change) *Change {
		if c != nil && copies[c] == nil {
			copies[c] = new(*c)
			copies[c].WaitsOn = copyOf(c.WaitsOn)
		}
		return copies[c]
	}
	copyAll := func(changes []*Change) []*Change {
		changes = slices.Clone(changes)
		for i, c := range changes {
			changes[i] = copyOf(c)
		}
		return changes
	}
	marked := *p
	marked.Changes, marked.PlanTimeReads = copyAll(p.Changes), copyAll(p.PlanTimeReads)
	marked.current = make(map[addr.Instance]*Change, len(p.current))
	for address, c := range p.current {
		marked.current[address] = copyOf(c)
	}
	for _, c := range leftOut {
		copyOf(c).NotApplied = true
	}
	return &marked
}

// WithoutUnapplied returns a copy of the plan that lacks the changes marked NotApplied. It shares the others with p.
func (p *Plan) WithoutUnapplied() *Plan {
	kept := *p
	kept.Changes = slices.DeleteFunc(slices.Clone(p.Changes), func(c *Change) bool { return c.NotApplied })
	kept.current = maps.Clone(p.current)
	maps.DeleteFunc(kept.current, func(_ addr.Instance, c *Change) bool { return c.NotApplied })
	return &kept
}
