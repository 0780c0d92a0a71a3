package explain

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// loopThrough returns a cycle of the result that every subject is on, as a chain, or nil.
// The order itself cannot show one, since each loop is cut to give the rest an order.
func (o *order) loopThrough(subjects ...subject) []wire.Link {
	if len(o.result.Cycles) == 0 {
		return nil
	}
	names := make([]map[string]bool, len(subjects))
	for i, s := range subjects {
		names[i] = o.namesOf(s)
	}
	for _, cycle := range o.result.Cycles {
		misses := func(names map[string]bool) bool {
			return !slices.ContainsFunc(cycle.Addresses, func(address string) bool { return names[address] })
		}
		if slices.ContainsFunc(names, misses) || o.name == "refresh" && cycle.Graph != "plan" {
			continue
		}
		var chain []wire.Link
		for i, hop := range cycle.Hops {
			chain = append(chain, newLink(hop.Before, hop.After, []*wire.Edge{&cycle.Hops[i]}, 1))
		}
		return chain
	}
	return nil
}

// namesOf returns the instances and resources that a subject stands for, as a cycle names them.
func (o *order) namesOf(s subject) map[string]bool {
	names := map[string]bool{}
	for _, i := range s.changes {
		address := o.result.Changes[i].Address
		names[address] = true
		if instance, err := addr.ParseInstance(address); err == nil {
			names[instance.Resource().String()] = true
		}
	}
	return names
}
