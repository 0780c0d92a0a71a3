package order

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// lane is one of the rules that order steps by a dependency list: "X lists R".
type lane struct {
	rule string
	// lister is the class of X's steps, and listed that of R's.
	lister, listed class
	// listerFirst says that X's steps finish before R's start.
	listerFirst bool
}

// lanes are rules 17 to 19, and what rule 23 makes of the last two for a flagged destroy.
var lanes = []lane{
	{ruleDependentsFirst, plainDestroys, destroys, true},
	{ruleDependentsFirst, flaggedDestroys, destroys, true},
	{ruleDestroyThenWrite, plainDestroys, writers, true},
	{ruleFlaggedAfterDependency, flaggedDestroys, writers, false},
	{ruleDependencyDestroyed, writers, plainDestroys, false},
	{ruleFlaggedAfterDependent, writers, flaggedDestroys, true},
}

// destroyEdges is the working state of the rules that involve a destroy.
type destroyEdges struct {
	// listers are the groups of steps that share a dependency list.
	listers []*group
	// joins holds, for each lane, the node that stands for the listed steps of a set. It is nil when there are none.
	joins map[lane]map[*refgraph.Deps]*link
	split map[splitKey]splitDeps
	// skipped holds the steps that a group of destroys is not ordered before (rule 31).
	// A group that has an entry gets an edge for each resource, and withheld ones get none at all.
	skipped  map[groupKey]map[int]bool
	withheld map[groupKey]bool
}

// link is a node to connect to, and the part of the reason that lies on the way to it.
type link struct {
	node int
	why  *label
}

// orderDestroys adds the edges of rules 16 to 20. With flags false it leaves out rule 23, as if no destroy were flagged.
func (b *builder) orderDestroys(flags bool) {
	b.joins, b.split = map[lane]map[*refgraph.Deps]*link{}, map[splitKey]splitDeps{}
	classOf := func(n node) (class, bool) {
		switch {
		case n.op == wire.OpDestroy && flags && n.change.CreateFirst:
			return flaggedDestroys, true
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
			b.enrollLister(id, class)
		}
		if n.change == nil || class != writers {
			continue
		}
		for _, removal := range removals[n.change.Addr] {
			if removed, _ := classOf(steps[removal]); removed == flaggedDestroys {
				b.Wait(removal, id, &label{rule: ruleCreateFirst, subject: steps[removal].change})
			} else {
				b.Wait(id, removal, &label{rule: ruleReplace, subject: steps[removal].change})
			}
		}
	}
	for _, g := range b.listers {
		for _, l := range lanes {
			if l.lister == g.class && !b.withheld[g.groupKey] {
				b.orderLister(g, l)
			}
		}
	}
}

func (b *builder) enrollLister(id int, class class) {
	c := b.nodes[id].change
	b.enrollTwice(groupKey{resource: c.Node, class: class}, id)
	if class != writers {
		b.enrollTwice(groupKey{resource: c.Node, class: destroys}, id)
	}
	if c.Deps == nil {
		return
	}
	key := groupKey{resource: c.Node, class: class, deps: c.Deps}
	if b.repeated[c.Node.Addr.Module] {
		key.module = c.Addr.Module
	}
	if g := b.enroll(key, id); len(g.members) == 1 {
		b.listers = append(b.listers, g)
	}
}

func (b *builder) orderLister(g *group, l lane) {
	if skipped, ok := b.skipped[b.withoutFlag(g)]; ok && g.class != writers {
		for _, listed := range b.listedGroups(g, l) {
			b.connectSome(g, l, listed, func(id int) bool { return !skipped[id] })
		}
		return
	}
	deps := g.deps
	if g.module != "" {
		split := b.splitAt(g.deps, g.resource.Addr.Module)
		deps = split.outside
		for _, resource := range split.inside {
			if listed := b.groups[groupKey{resource: b.resources[resource], class: l.listed, module: g.module}]; listed != nil {
				b.connect(g, l, b.linkTo(l, listed))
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

// listedGroups returns the steps that a group's list names in a lane, resource by resource (rule 15).
func (b *builder) listedGroups(g *group, l lane) []*group {
	var listed []*group
	for _, resource := range g.deps.AllWithin(b.plan.Budget) {
		key := groupKey{resource: b.resources[resource], class: l.listed}
		if resource.Module == g.resource.Addr.Module {
			key.module = g.module
		}
		if found := b.groups[key]; found != nil {
			listed = append(listed, found)
		}
	}
	return listed
}

// connectSome orders a group against those steps of another that pass keep.
func (b *builder) connectSome(g *group, l lane, listed *group, keep func(id int) bool) {
	var kept []int
	for _, id := range listed.members {
		if keep(id) {
			kept = append(kept, id)
		}
	}
	if len(kept) < len(listed.members) {
		listed = &group{groupKey: listed.groupKey, members: kept}
	}
	if len(kept) > 0 {
		b.connect(g, l, b.linkTo(l, listed))
	}
}

func (b *builder) linkTo(l lane, listed *group) *link {
	why := &label{rule: l.rule, listed: listed}
	if l.listerFirst {
		return &link{b.start(listed), why}
	}
	return &link{b.end(listed), why}
}

func (b *builder) connect(g *group, l lane, to *link) {
	why := &label{rule: l.rule, group: g}
	if to.why != nil {
		why.listed = to.why.listed
	}
	if l.listerFirst {
		b.Wait(to.node, b.end(g), why)
	} else {
		b.Wait(b.start(g), to.node, why)
	}
}

// joinFor returns the node that stands for a lane's steps of every resource in a set, or nil when there are none.
// The joins mirror how sets share their parts, so the edges grow with the configuration and not with its square.
func (b *builder) joinFor(l lane, deps *refgraph.Deps) *link {
	l.lister = 0 // Lanes that differ only in who lists share their joins.
	if b.joins[l] == nil {
		b.joins[l] = map[*refgraph.Deps]*link{}
	}
	memo := b.joins[l]
	return refgraph.Fold(deps, memo, func(set *refgraph.Deps) *link {
		var links []*link
		for _, resource := range set.Members {
			if listed := b.groups[groupKey{resource: b.resources[resource], class: l.listed}]; listed != nil {
				links = append(links, b.linkTo(l, listed))
			}
		}
		for _, part := range set.Parts {
			if to := memo[part]; to != nil && (len(links) == 0 || links[len(links)-1].node != to.node) {
				links = append(links, to)
			}
		}
		switch len(links) {
		case 0:
			return nil
		case 1:
			return links[0]
		}
		join := b.add(node{name: "the " + classNames[l.listed] + " of a list of dependencies"})
		for _, to := range links {
			why := to.why
			if why == nil {
				why = &label{rule: l.rule}
			}
			if l.listerFirst {
				b.Wait(to.node, join, why)
			} else {
				b.Wait(join, to.node, why)
			}
		}
		return &link{node: join}
	})
}

type splitKey struct {
	deps   *refgraph.Deps
	module addr.Module
}

// splitDeps is a set parted into the resources directly in one module, and all others.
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
