package datasource

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// AnyStored is the StoredResult for a state that is known to go with the configuration. It returns the result as it is.
func (x *Reader) AnyStored(_ *attrs.Resource, c *change.Change) *value.Value {
	return x.plan.Prior.Results[c.Addr]
}

// CheckedStored is the StoredResult for a state that may be older than the configuration.
// It drops the result if the arguments have changed since, and otherwise records an assumption.
func (x *Reader) CheckedStored(r *attrs.Resource, c *change.Change) *value.Value {
	last := x.plan.Prior.Results[c.Addr]
	if last == nil {
		return nil
	}
	if x.argumentsChanged(r, c, last) {
		x.stale[c.Addr] = true
		return nil
	}
	x.assume.SameResult(c)
	return last
}

// argumentsChanged reports whether a data source's arguments are not those that gave its result in state.
// A provider may overwrite an argument in the result, so they are compared with the previous configuration's if there is one.
func (x *Reader) argumentsChanged(r *attrs.Resource, c *change.Change, last *value.Value) bool {
	have := diff.Object{Stored: last}
	if previous := x.plan.Prior.Previous; previous != nil && x.plan.Prior.Applies == 0 {
		if old := previous.Current(c.Addr); old != nil {
			have = diff.Object{Previous: old.Args}
		}
	}
	comparer := diff.Comparer{Type: r.Type, Lookup: true, Stale: x.IsStale, Shared: r.Compared}
	return len(comparer.Arguments(c.Args, have).Changed) > 0
}

// IsStale reports whether a value that is not known offline must differ from the one in state. It must if it uses
// plantimestamp(), a data source whose arguments have changed, or an attribute that is known only after apply.
func (x *Reader) IsStale(v *value.Value) bool {
	if slices.ContainsFunc(v.Sources(change.MaxSources), func(source value.Source) bool { return source.Name == value.PlanTime }) {
		return true
	}
	return slices.ContainsFunc(v.Origins(change.MaxSources), func(origin value.Origin) bool {
		top, _, _ := strings.Cut(origin.Attribute, ".")
		if c := x.plan.Current(*origin.Instance); c != nil && c.Value != nil && c.Value.Get(top) != nil && c.Value.Get(top).IsAfterApply() {
			return true
		}
		return x.stale[*origin.Instance]
	})
}
