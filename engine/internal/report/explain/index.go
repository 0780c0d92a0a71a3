// Package explain answers questions about a result, and reduces its order to what is worth drawing.
//
// It reads nothing but results. Every error is a mistake in the question, worded for the user.
package explain

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// Index is a result, prepared for questions. Each graph is indexed, and each address parsed, once: on first use.
// It is not safe for concurrent use.
type Index struct {
	Result *wire.Result
	// planSafely plans the same request in the safe order. It is nil if there is no request.
	planSafely     func() *Index
	apply, refresh *order
	addresses      map[string]*address
	changes        map[object]*wire.Change
}

// NewIndex returns the index of a result. planSafely gives the index of the same plan in the safe order, and is
// called only to compare the two orders. It may be nil: there are then no races and no dropped links.
func NewIndex(result *wire.Result, planSafely func() *Index) *Index {
	return &Index{Result: result, planSafely: planSafely, addresses: map[string]*address{}}
}

// orderOf returns the order of the refresh or of the apply.
func (x *Index) orderOf(refresh bool) *order {
	cached := &x.apply
	if refresh {
		cached = &x.refresh
	}
	if *cached == nil {
		*cached = newOrder(x, refresh)
	}
	return *cached
}

// address is a parsed address, with the module calls that lead to it.
type address struct {
	addr.Target
	calls []addr.Call
}

func parseAddress(text string) (*address, error) {
	target, err := addr.ParseTarget(text)
	if err != nil {
		return nil, err
	}
	return &address{target, target.Module.Calls()}, nil
}

// parsed returns an address that the result holds, or nil if the text is not an address.
func (x *Index) parsed(text string) *address {
	a, known := x.addresses[text]
	if !known {
		a, _ = parseAddress(text)
		x.addresses[text] = a
	}
	return a
}

// instanceAt returns the resource instance at an address that the result holds. It is false for a module.
func (x *Index) instanceAt(text string) (addr.Instance, bool) {
	if a := x.parsed(text); a != nil && !a.IsModule() {
		return a.Instance(), true
	}
	return addr.Instance{}, false
}

// object identifies the current object of an instance, or one of its deposed objects.
type object struct{ address, deposed string }

// changeOf returns the change that a step carries out, or nil.
func (x *Index) changeOf(step wire.Step) *wire.Change {
	if x.changes == nil {
		x.changes = make(map[object]*wire.Change, len(x.Result.Changes))
		for i, change := range slices.Backward(x.Result.Changes) { // Of several possible actions, the first has the steps.
			x.changes[object{change.Address, change.Deposed}] = &x.Result.Changes[i]
		}
	}
	return x.changes[object{step.Address, step.Deposed}]
}
