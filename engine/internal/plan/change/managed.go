package change

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

// resource is a resource block, with what all its instances share.
type resource struct {
	*refgraph.Node
	facts   *facts.Type
	imports map[addr.Instance]*value.Value
	// readAfter are the resources whose changes defer a data source's read.
	readAfter *refgraph.Deps
	compared  *diff.Shared
	budget    *limit.Budget
}

// resourcePlanner returns the function that plans a resource's instances in each frame.
func (p *planner) resourcePlanner(node *refgraph.Node) func(*refgraph.Node, *frame) {
	r := &resource{Node: node, facts: p.Facts.Type(node.Addr.Type), imports: p.evaluateImports(node), compared: diff.NewShared(p.Budget), budget: p.Budget}
	plan := p.planManaged
	if node.Addr.Mode != addr.Managed {
		plan, r.readAfter = p.planLookup, p.readAfter(node)
	}
	p.report(checkBuiltinArguments(node)...)
	// All instances are counted before any is planned, so that too many are refused quickly.
	expansions := make(map[*frame]expansion, len(p.instances[node.Module]))
	for _, f := range p.instances[node.Module] {
		if !p.halted {
			expansions[f] = p.expand(node, f, node.Resource.Repetition, siblings{module: f.addr, block: node.Addr.Block})
		}
	}
	return func(_ *refgraph.Node, f *frame) {
		e := expansions[f]
		values := make([]*value.Value, 0, len(e.members))
		s := p.scope(f)
		for _, m := range e.members {
			if !p.spend(node.Range, len(f.addr)+len(node.Name)+len(m.key.Str)) {
				break
			}
			s.member, s.self = m, nil
			c := &Change{Addr: addr.Instance{Module: f.addr, Block: node.Addr.Block, Key: m.key}, Node: node}
			if p.plans(node, c.Addr) {
				p.conditions(s, node.Resource.Preconditions, p.conditionSeverity(), "A precondition fails")
				plan(r, s, c)
				p.planned[node.ID] = true
				s.self = c.Value
				p.conditions(s, node.Resource.Postconditions, p.conditionSeverity(), "A postcondition fails")
			} else {
				c.Value = p.untouched(r, c)
			}
			values = append(values, c.Value)
		}
		f.values[node.Slot] = e.collect(values)
	}
}

// untouched returns the value of an instance that the plan leaves out.
func (p *planner) untouched(r *resource, c *Change) *value.Value {
	if object := p.existing[c.Addr]; object != nil {
		return r.value(c, object.Args, object.Stored, object.rest)
	}
	return value.Offline(value.Source{Kind: "other", Name: c.Addr.String()}, value.String(c.Addr.String()))
}

func (p *planner) planManaged(r *resource, s *scope, c *Change) {
	c.Args = s.body(r.Resource.Body)
	p.checkEphemerals(r, c)
	c.FlaggedBy = p.flaggedBy[r.ID]
	c.CreateFirst = c.FlaggedBy != nil
	c.Prior = p.priorObject(r, c)
	switch {
	case p.outcome != nil:
		p.replay(r, c)
	case p.ImportedPlan != nil:
		p.followReal(r, s, c)
	case p.RefreshOnly:
		if c.Value = p.untouched(r, c); c.Prior != nil {
			c.Action, c.Deps = wire.NoOp, p.union(c.Prior.Deps, r.Deps)
			p.add(c)
		}
	default:
		p.decide(r, s, c)
		c.Value = p.plannedValue(r, c)
		p.editDeps(c)
		p.protect(s, c)
		p.add(c)
	}
}

// priorObject returns the object that a configured instance has, or gets from an import block.
func (p *planner) priorObject(r *resource, c *Change) *Object {
	if object := p.existing[c.Addr]; object != nil {
		return object
	}
	unkeyed := c.Addr
	unkeyed.Key = addr.Key{Kind: addr.AnyKey}
	if object := p.existing[unkeyed]; object != nil {
		p.assumeAmong(c)
		return object
	}
	id, imported := r.imports[c.Addr]
	if !imported {
		return nil
	}
	c.Importing = true
	object := &Object{Addr: c.Addr, Previous: c.Addr, rest: identity(&c.Addr, p.Prior.applies+1)}
	if r.isBuiltin() {
		object.Stored = value.Object(map[string]*value.Value{"id": id, "input": null, "output": null, "triggers_replace": null})
	} else {
		object.Args = c.Args
		p.assumeImported(c)
	}
	return object
}

// decide picks the action for a configured instance.
func (p *planner) decide(r *resource, s *scope, c *Change) {
	if c.Prior == nil {
		p.triggers(s, c) // A trigger that names nothing is an error even here.
		c.Action = wire.Create
		c.Causes = []Cause{{Kind: "new", Text: "It does not exist yet."}}
		return
	}
	configured := c.Args
	forced := p.forcedReplacement(s, c)
	if !c.Prior.Tainted {
		result := p.compare(r, c)
		c.Differences = result.Changed
		p.assumeUnchanged(c, result.Doubts)
	}
	switch {
	case len(forced) > 0 || slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Effect == facts.Always }):
		// A new object gets every argument as written, ignored or not.
		c.Action, c.Args = replaceAction(c.CreateFirst), configured
	case len(c.Differences) > 0:
		c.Action = wire.Update
	default:
		c.Action = wire.NoOp
	}
	c.Causes = append(forced, p.argumentCauses(s, c)...)
	p.assumeEffects(c)
}

func replaceAction(createFirst bool) wire.Action {
	if createFirst {
		return wire.ReplaceCreateFirst
	}
	return wire.Replace
}

// compare applies ignore_changes to c.Args, and compares the rest with the existing object.
func (p *planner) compare(r *resource, c *Change) diff.Result {
	have := p.ignoreChanges(r, c)
	if r.Resource.IgnoreAll {
		return diff.Result{}
	}
	comparer := diff.Comparer{Facts: r.facts, Exact: r.isBuiltin(), Typed: p.Prior.Typed || !p.Prior.FromState, Stale: p.isStale, Shared: r.compared}
	if comparer.Exact {
		return comparer.Arguments(builtinArguments(c.Args), have)
	}
	if have.Stored != nil {
		if released := p.releasedIDs(c); len(released) > 0 && p.Budget.SpendOutside(c.Args.Count()) == nil {
			held := map[string]bool{}
			collectTexts(c.Args, held)
			comparer.Released = func(text string) bool { return released[text] && !held[text] }
		}
	}
	return comparer.Arguments(c.Args, have)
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

// releasedIDs returns the identifiers of the stored dependencies that the block no longer names, or that are deleted.
// An argument that is not set, and holds one of them in state, was a link and not a default.
func (p *planner) releasedIDs(c *Change) map[string]bool {
	key := [2]*refgraph.Deps{c.Prior.Deps, c.Node.Deps}
	ids, done := p.released[key]
	if done || c.Prior.Deps == nil {
		return ids
	}
	ids = map[string]bool{}
	named := map[addr.Resource]bool{}
	for _, resource := range c.Node.Deps.AllWithin(p.Budget) {
		named[resource] = true
	}
	for _, resource := range c.Prior.Deps.AllWithin(p.Budget) {
		if p.Graph.Hides(resource.Module) {
			continue // The block may still name it, through an output.
		}
		for _, object := range p.stored[resource] {
			change := p.current[object.Addr]
			if object.Stored == nil || object.Addr != object.Previous || named[resource] && (change == nil || change.Action != wire.Delete) {
				continue
			}
			for _, name := range []string{"id", "arn", "self_link"} {
				if id := object.Stored.Get(name); id != nil && id.Kind() == value.StringKind && id.Str() != "" {
					ids[id.Str()] = true
				}
			}
		}
	}
	p.released[key] = ids
	return ids
}

// editDeps makes plan's edit to an object's dependency list (docs/reference/ordering.md, rules 2, 3 and 19).
func (p *planner) editDeps(c *Change) {
	switch {
	case c.Prior == nil:
		c.Deps = c.Node.ApplyDeps
	case c.Action == wire.NoOp:
		c.Deps = c.Node.Deps
	case p.SkipRefresh || c.Importing:
		c.Deps = c.Prior.Deps
	default:
		c.Deps = p.union(c.Prior.Deps, c.Node.Deps)
	}
}

// union gives the instances of a resource one shared set, so that ordering can treat them as a group.
func (p *planner) union(stored, configured *refgraph.Deps) *refgraph.Deps {
	key := [2]*refgraph.Deps{stored, configured}
	if p.unions[key] == nil {
		p.unions[key] = refgraph.Union(stored, configured)
	}
	return p.unions[key]
}

// replay gives an instance the value that it has after an apply.
func (p *planner) replay(r *resource, c *Change) {
	done, touched := p.outcome.action(c.Addr, c.Prior != nil)
	if !touched {
		c.Value = p.untouched(r, c)
		return
	}
	c.Action, c.Differences = done.Action, done.Differences
	if c.Prior == nil && !c.Creates() {
		c.Action = wire.Create
	}
	rest := identity(&c.Addr, p.Prior.applies+1)
	if c.Creates() {
		c.Value = r.value(c, c.Args, nil, rest)
	} else {
		p.ignoreChanges(r, c)
		rest = c.Prior.rest
		c.Value = r.value(c, c.Args, unchanged(c.Prior.Stored, c.Differences), rest)
	}
	c.Value = p.withData(c, c.Value)
	p.settle(c, done, rest)
	p.add(c)
}
