package offline

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/datasource"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// comparer finds the arguments of an instance that differ from its existing object.
type comparer struct {
	plan    *change.Draft
	objects *change.Inventory
	reader  *datasource.Reader
	// released caches releasedIDs by the stored and the configured dependencies.
	released map[[2]*refgraph.Deps]map[string]bool
}

// compare applies ignore_changes to c.Args, and compares the result with the existing object, in the cases where given holds.
func (x *comparer) compare(r *attrs.Resource, c *change.Change, given *value.Value) diff.Result {
	have := r.IgnoreChanges(c)
	if r.Resource.IgnoreAll {
		return diff.Result{}
	}
	differ := diff.Comparer{Type: r.Type, Instance: &c.Addr, Typed: x.plan.Prior.Typed || !x.plan.Prior.FromState, Stale: x.reader.IsStale, Shared: r.Compared, Given: given}
	if model := r.Type.Model(); model != nil {
		return differ.Arguments(model.Arguments(c.Args), have)
	}
	if have.Stored != nil {
		if released := x.releasedIDs(c); len(released) > 0 && x.plan.Budget.SpendOutside(c.Args.Count()) == nil {
			held := map[string]bool{}
			collectTexts(c.Args, held)
			differ.Released = func(text string) bool { return released[text] && !held[text] }
		}
	}
	result := differ.Arguments(c.Args, have)
	result.Changed = withoutInherited(x.plan, c, result.Changed)
	return result
}

// collectTexts adds every string in a value to a set.
func collectTexts(v *value.Value, texts map[string]bool) {
	for i := range v.Len() {
		collectTexts(v.At(i), texts)
	}
	if v.Kind() == value.StringKind {
		texts[v.Str()] = true
	}
}

// releasedIDs returns the identifiers of the objects that an instance depended on, and that it no longer refers to or that are deleted.
// If state has one of them in an argument that is not set, the user removed that argument: it is not a provider's default.
func (x *comparer) releasedIDs(c *change.Change) map[string]bool {
	key := [2]*refgraph.Deps{c.Prior.Deps, c.Node.Deps}
	ids, done := x.released[key]
	if done || c.Prior.Deps == nil {
		return ids
	}
	ids = map[string]bool{}
	named := map[addr.Resource]bool{}
	for _, resource := range c.Node.Deps.AllWithin(x.plan.Budget) {
		named[resource] = true
	}
	for _, resource := range c.Prior.Deps.AllWithin(x.plan.Budget) {
		if x.plan.Graph.Hides(resource.Module) {
			continue // The block may still name it, through an output.
		}
		for _, object := range x.objects.Of(resource) {
			planned := x.plan.Current(object.Addr)
			if object.Stored == nil || object.Addr != object.Previous || named[resource] && (planned == nil || planned.Action != wire.Delete) {
				continue
			}
			for _, name := range x.plan.Graph.Resource(resource).Type.CommonIDs() {
				if id := object.Stored.Get(name); id != nil && id.Kind() == value.StringKind && id.Str() != "" {
					ids[id.Str()] = true
				}
			}
		}
	}
	x.released[key] = ids
	return ids
}
