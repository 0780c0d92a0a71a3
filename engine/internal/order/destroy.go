package order

import (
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
	// dependents are the groups of steps that share a dependency list.
	dependents []*group
	// joins holds, for each rule, the node that stands for the steps of all the resources in a dependency list. It is nil when there are none.
	joins map[dependencyRule]map[*refgraph.Deps]*anchor
	split map[splitKey]splitDeps
	// skipped holds the steps that a group of destroys is not ordered before (rule 31).
	// A group that has an entry gets an edge for each resource, and withheld ones get none at all.
	skipped  map[groupKey]map[int]bool
	withheld map[groupKey]bool
}

// anchor is the node at the dependency's end of an edge, with that end's half of the reason.
type anchor struct {
	node int
	why  *label
}

// orderDestroys adds the edges of rules 16 to 20. With flags false it leaves out rule 23, as if nothing had create_before_destroy.
func (b *builder) orderDestroys(flags bool) {
	b.joins, b.split = map[dependencyRule]map[*refgraph.Deps]*anchor{}, map[splitKey]splitDeps{}
	classOf := func(n node) (class, bool) {
		switch {
		case n.op == wire.OpDestroy && flags && n.change.CreateFirst:
			return createFirstDestroys, true
		case n.op == wire.OpDestroy || n.op == wire.OpForget:
			return plainDestroys, n.op == wire.OpDestroy || b.dialect.ForgetsLikeDestroy
		default:
			return writers, n.op != ""
		}
	}
	steps := b.nodes[:len(b.nodes):len(b.nodes)]
	removals := map[addr.Instance][]int{}
	for id, n := range steps {
		if class, ok := classOf(n); ok && class != writers {
			removals[n.change.Addr] = append(removals[n.change.Addr], id)
		}
	}
	if len(removals) == 0 {
		return
	}
	for id, n := range steps {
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
		for _, l := range dependencyRules {
			if l.dependent == g.class && !b.withheld[g.groupKey] {
				b.orderDependent(g, l)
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

func (b *builder) orderDependent(g *group, l dependencyRule) {
	if skipped, ok := b.skipped[b.withoutFlag(g)]; ok && g.class != writers {
		for _, dependency := range b.dependencyGroups(g, l) {
			b.connectSome(g, l, dependency, func(id int) bool { return !skipped[id] })
		}
		return
	}
	deps := g.deps
	if g.module != "" {
		split := b.splitAt(g.deps, g.resource.Addr.Module)
		deps = split.outside
		for _, resource := range split.inside {
			if dependency := b.groups[groupKey{resource: b.resources[resource], class: l.dependency, module: g.module}]; dependency != nil {
				b.connect(g, l, b.anchorOf(l, dependency))
			}
		}
	}
	if to := b.joinFor(l, deps); to != nil {
		b.connect(g, l, to)
	}
}

// withoutFlag returns the key that a group of destroys has before rule 23.
func (b *builder) withoutFlag(g *group) groupKey {
	key := g.groupKey
	key.class = plainDestroys
	return key
}

// dependencyGroups returns, resource by resource, the steps of a group's dependencies that a rule orders it against (rule 15).
func (b *builder) dependencyGroups(g *group, l dependencyRule) []*group {
	var dependency []*group
	for _, resource := range g.deps.AllWithin(b.plan.Budget) {
		key := groupKey{resource: b.resources[resource], class: l.dependency}
		if resource.Module == g.resource.Addr.Module {
			key.module = g.module
		}
		if found := b.groups[key]; found != nil {
			dependency = append(dependency, found)
		}
	}
	return dependency
}

// connectSome orders a group against those steps of another that pass keep.
func (b *builder) connectSome(g *group, l dependencyRule, dependency *group, keep func(id int) bool) {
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
		b.connect(g, l, b.anchorOf(l, dependency))
	}
}

func (b *builder) anchorOf(l dependencyRule, dependency *group) *anchor {
	why := &label{rule: l.rule, dependency: dependency}
	if l.dependentFirst {
		return &anchor{b.start(dependency), why}
	}
	return &anchor{b.end(dependency), why}
}

func (b *builder) connect(g *group, l dependencyRule, to *anchor) {
	why := &label{rule: l.rule, group: g}
	if to.why != nil {
		why.dependency = to.why.dependency
	}
	if l.dependentFirst {
		b.Wait(to.node, b.end(g), why)
	} else {
		b.Wait(b.start(g), to.node, why)
	}
}

// joinFor returns the node that stands for the steps that a rule orders, of every resource in a dependency list, or nil when there are none.
// The joins mirror how sets share their parts, so the edges grow with the configuration and not with its square.
func (b *builder) joinFor(l dependencyRule, deps *refgraph.Deps) *anchor {
	l.dependent = 0 // Rules that differ only in the class of the dependent share their joins.
	if b.joins[l] == nil {
		b.joins[l] = map[*refgraph.Deps]*anchor{}
	}
	memo := b.joins[l]
	return refgraph.Fold(deps, memo, func(set *refgraph.Deps) *anchor {
		var anchors []*anchor
		for _, resource := range set.Members {
			if dependency := b.groups[groupKey{resource: b.resources[resource], class: l.dependency}]; dependency != nil {
				anchors = append(anchors, b.anchorOf(l, dependency))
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
		join := b.add(node{name: "the " + classNames[l.dependency] + " of a list of dependencies"})
		for _, to := range anchors {
			why := to.why
			if why == nil {
				why = &label{rule: l.rule}
			}
			if l.dependentFirst {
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
