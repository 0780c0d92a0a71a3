package replay

import (
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/datasource"
	"github.com/plangraph/plangraph/engine/wire"
)

// apply says what the apply that is replayed did.
type apply interface {
	// changeOf returns what it did to a configured instance, or nil if it left the instance alone.
	changeOf(c *change.Change) *change.Change
	// removed returns the objects that it deleted or forgot.
	removed() map[change.ObjectKey]bool
	// refreshedOnly reports whether it was of a -refresh-only plan.
	refreshedOnly() bool
	// storedResult says which results in state its data sources returned.
	storedResult(reader *datasource.Reader) datasource.StoredResult
}

// wholeConfiguration is an apply that created every configured instance that did not exist, and changed nothing else.
type wholeConfiguration struct{}

func (wholeConfiguration) changeOf(c *change.Change) *change.Change {
	if c.Prior != nil {
		return &change.Change{Action: wire.NoOp}
	}
	return &change.Change{Action: wire.Create}
}

func (wholeConfiguration) removed() map[change.ObjectKey]bool { return nil }

func (wholeConfiguration) refreshedOnly() bool { return false }

func (wholeConfiguration) storedResult(reader *datasource.Reader) datasource.StoredResult {
	return reader.AnyStored
}

// appliedPlan is the apply of a plan, without the changes that -target left out.
type appliedPlan struct{ plan *change.Plan }

func (a appliedPlan) changeOf(c *change.Change) *change.Change {
	done := a.plan.Current(c.Addr)
	switch {
	case done == nil || done.NotApplied:
		return nil
	case done.Action != wire.Delete:
		return done
	case len(done.Alternatives) > 0: // The delete is only possible, and c is what stays otherwise.
		return done.Alternatives[0]
	case done.IsCertain():
		return nil
	default:
		return &change.Change{Action: wire.NoOp}
	}
}

func (a appliedPlan) removed() map[change.ObjectKey]bool {
	gone := map[change.ObjectKey]bool{}
	for _, c := range a.plan.Changes {
		gone[c.Key()] = !c.NotApplied && (c.Action == wire.Delete || c.Action == wire.Forget)
	}
	return gone
}

func (a appliedPlan) refreshedOnly() bool { return a.plan.RefreshOnly }

func (appliedPlan) storedResult(reader *datasource.Reader) datasource.StoredResult {
	return reader.CheckedStored
}
