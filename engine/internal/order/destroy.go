package order

import (
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// dependencyRule is one of the rules that order steps by the dependencies in state: X, the dependent, lists R, its dependency.
type dependencyRule struct {
	rule string
	// dependent is the class of X's steps that the rule orders, and dependency the class of R's.
	dependent, dependency class
	// dependentFirst says that X's steps finish before R's start.
	dependentFirst bool
}

// dependencyRules are rules 17 to 19, and the reverse of the last two that rule 23 gives a create_before_destroy object.
var dependencyRules = []dependencyRule{
	{ruleDependentsFirst, plainDestroys, destroys, true},
	{ruleDependentsFirst, createFirstDestroys, destroys, true},
	{ruleDestroyThenWrite, plainDestroys, writers, true},
	{ruleCreateFirstAfterDependency, createFirstDestroys, writers, false},
	{ruleDependencyDestroyed, writers, plainDestroys, false},
	{ruleCreateFirstAfterDependent, writers, createFirstDestroys, true},
}

// destroyEdges is the working state of the rules that involve a destroy.
type destroyEdges struct {
	// resources finds the node of each resource that has steps.
	resources map[addr.Resource]*refgraph.Node
	// dependents are the groups of steps that share a dependency list.
	dependents []*group
	// joins holds, for each rule, the node that stands for the steps of all the resources in a dependency list. It is nil when there are none.
	joins map[dependencyRule]map[*refgraph.Deps]*anchor
	split map[splitKey]splitDeps
	// skipped holds, for a group of destroys, the steps that it is not ordered before (rule 31). Such a group cannot use the
	// shared joins, and gets an edge for each resource instead.
	// withheld marks the groups that orderDestroys gives no edges, because loopsAcrossProviders adds theirs one by one.
	skipped  map[groupKey]map[int]bool
	withheld map[groupKey]bool
}

// anchor is the node that stands for a dependency's steps in an edge. why names that dependency, and is nil for a join of several.
type anchor struct {
	node int
	why  *label
}

// orderDestroys adds the edges of rules 16 to 20, and of rule 23 if honourCreateFirst is set.
// Without it, the steps are ordered as if nothing had create_before_destroy.
func (b *builder) orderDestroys(honourCreateFirst bool) {
	b.joins, b.split = map[dependencyRule]map[*refgraph.Deps]*anchor{}, map[splitKey]splitDeps{}
	classOf := func(n node) (class, bool) {
		switch {
		case n.op == wire.OpDestroy && honourCreateFirst && n.change.CreateFirst:
			return createFirstDestroys, true
		case removes(n.op):
			return plainDestroys, n.op == wire.OpDestroy || b.dialect.ForgetsLikeDestroy
		default:
			return writers, n.op != ""
		}
	}
	steps := b.nodes[:len(b.nodes):len(b.nodes)]
	if !slices.ContainsFunc(steps, func(n node) bool { class, ok := classOf(n); return ok && class != writers }) {
		return
	}
	removals := make(map[addr.Instance][]int, len(b.plan.Prior.Objects))
	for id, n := range steps {
		if class, ok := classOf(n); ok && class != writers {
			removals[n.change.Addr] = append(removals[n.change.Addr], id)
		}
	}
	b.resources = map[addr.Resource]*refgraph.Node{}
	for id, n := range steps {
		if n.op != "" {
			b.resources[n.change.Node.Addr] = n.change.Node
		}
		class, ok := classOf(n)
		if ok {
			b.enrollDependent(id, class)
		}
		if n.change == nil || class != writers {
			continue
		}
		for _, removal := range removals[n.change.Addr] {
			if removed, _ := classOf(steps[removal]); removed == createFirstDestroys {
				b.Wait(removal, id, &label{rule: ruleCreateFirst, subject: steps[removal].change})
			} else {
				b.Wait(id, removal, &label{rule: ruleReplace, subject: steps[removal].change})
			}
		}
	}
	for _, g := range b.dependents {
		for _, r := range dependencyRules {
			if r.dependent == g.class && !b.withheld[g.groupKey] {
				b.orderDependent(g, r)
			}
		}
	}
}

func (b *builder) enrollDependent(id int, class class) {
	c := b.nodes[id].change
	b.enrollWithModule(groupKey{resource: c.Node, class: class}, id)
	if class != writers {
		b.enrollWithModule(groupKey{resource: c.Node, class: destroys}, id)
	}
	if c.Deps == nil {
		return
	}
	key := groupKey{resource: c.Node, class: class, deps: c.Deps}
	if b.repeated[c.Node.Addr.Module] {
		key.module = c.Addr.Module
	}
	if g := b.enroll(key, id); len(g.members) == 1 {
		b.dependents = append(b.dependents, g)
	}
}

func (b *builder) orderDependent(g *group, r dependencyRule) {
	if skipped, ok := b.skipped[b.plainKey(g)]; ok && g.class != writers {
		for _, dependency := range b.dependencyGroups(g, r) {
			b.connectSome(g, r, dependency, func(id int) bool { return !skipped[id] })
		}
		return
	}
	deps := g.deps
	if g.module != "" {
		split := b.splitAt(g.deps, g.resource.Addr.Module)
		deps = split.outside
		for _, resource := range split.inside {
			if dependency := b.groups.get(groupKey{resource: b.resources[resource], class: r.dependency, module: g.module}); dependency != nil {
				b.connect(g, r, b.anchorOf(r, dependency))
			}
		}
	}
	if to := b.joinFor(r, deps); to != nil {
		b.connect(g, r, to)
	}
}

// plainKey returns the key that a group of destroys would have without create_before_destroy.
func (b *builder) plainKey(g *group) groupKey {
	key := g.groupKey
	key.class = plainDestroys
	return key
}

// dependencyGroups returns, resource by resource, the steps of a group's dependencies that a rule orders it against (rule 15).
func (b *builder) dependencyGroups(g *group, r dependencyRule) []*group {
	var dependency []*group
	for _, resource := range g.deps.AllWithin(b.plan.Budget) {
		key := groupKey{resource: b.resources[resource], class: r.dependency}
		if resource.Module == g.resource.Addr.Module {
			key.module = g.module
		}
		if found := b.groups.get(key); found != nil {
			dependency = append(dependency, found)
		}
	}
	return dependency
}

// connectSome orders a group against those steps of another that pass keep.
func (b *builder) connectSome(g *group, r dependencyRule, dependency *group, keep func(id int) bool) {
	var kept []int
	for _, id := range dependency.members {
		if keep(id) {
			kept = append(kept, id)
		}
	}
	if len(kept) < len(dependency.members) {
		dependency = &group{groupKey: dependency.groupKey, members: kept}
	}
	if len(kept) > 0 {
		b.connect(g, r, b.anchorOf(r, dependency))
	}
}

func (b *builder) anchorOf(r dependencyRule, dependency *group) *anchor {
	why := &label{rule: r.rule, dependency: dependency}
	if r.dependentFirst {
		return &anchor{b.start(dependency), why}
	}
	return &anchor{b.end(dependency), why}
}

func (b *builder) connect(g *group, r dependencyRule, to *anchor) {
	why := &label{rule: r.rule, group: g}
	if to.why != nil {
		why.dependency = to.why.dependency
	}
	if r.dependentFirst {
		b.Wait(to.node, b.end(g), why)
	} else {
		b.Wait(b.start(g), to.node, why)
	}
}

// joinFor returns the node that stands for the steps that a rule orders, of every resource in a dependency list, or nil when there are none.
// The joins mirror how sets share their parts, so the edges grow with the configuration and not with its square.
func (b *builder) joinFor(r dependencyRule, deps *refgraph.Deps) *anchor {
	r.dependent = 0 // Rules that differ only in the class of the dependent share their joins.
	if b.joins[r] == nil {
		b.joins[r] = map[*refgraph.Deps]*anchor{}
	}
	memo := b.joins[r]
	return refgraph.Fold(deps, memo, func(set *refgraph.Deps) *anchor {
		var anchors []*anchor
		for _, resource := range set.Members {
			if dependency := b.groups.get(groupKey{resource: b.resources[resource], class: r.dependency}); dependency != nil {
				anchors = append(anchors, b.anchorOf(r, dependency))
			}
		}
		for _, part := range set.Parts {
			if to := memo[part]; to != nil && (len(anchors) == 0 || anchors[len(anchors)-1].node != to.node) {
				anchors = append(anchors, to)
			}
		}
		switch len(anchors) {
		case 0:
			return nil
		case 1:
			return anchors[0]
		}
		join := b.add(node{name: "the " + classNames[r.dependency] + " of a list of dependencies"})
		for _, to := range anchors {
			why := to.why
			if why == nil {
				why = &label{rule: r.rule}
			}
			if r.dependentFirst {
				b.Wait(to.node, join, why)
			} else {
				b.Wait(join, to.node, why)
			}
		}
		return &anchor{node: join}
	})
}

type splitKey struct {
	deps   *refgraph.Deps
	module addr.Module
}

// splitDeps is a dependency list split into the resources directly in one module, and all others.
type splitDeps struct {
	inside  []addr.Resource
	outside *refgraph.Deps
}

func (b *builder) splitAt(deps *refgraph.Deps, module addr.Module) splitDeps {
	key := splitKey{deps, module}
	split, done := b.split[key]
	if done {
		return split
	}
	var outside []addr.Resource
	for _, resource := range deps.AllWithin(b.plan.Budget) {
		if resource.Module == module {
			split.inside = append(split.inside, resource)
		} else if b.resources[resource] != nil {
			outside = append(outside, resource)
		}
	}
	split.outside = refgraph.List(outside)
	b.split[key] = split
	return split
}
