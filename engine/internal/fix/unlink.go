package fix

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// keepBlocks leaves the blocks of the deleted objects in the configuration for the apply that unlinks them.
func keepBlocks(t *task) []*candidate {
	deleted := t.targets()
	if t.Inputs.Before == nil || slices.ContainsFunc(deleted, func(c *change.Change) bool { return c.Node.Kind != refgraph.Orphan }) {
		return nil
	}
	variant := func(kept []*change.Change) *candidate {
		first := t.restore("Keep "+names(deleted)+", and update "+names(t.subjects()), kept)
		return t.rollout("Unlink in one apply, and delete in the next", "", []stage{first}, "Delete "+names(deleted)).releasing(t.matches)
	}
	// What is deleted along with the object, such as its content, is in use until the link is gone.
	if all := t.withDependents(deleted); len(all) > len(deleted) {
		return []*candidate{variant(all), variant(deleted)}
	}
	return one(variant(deleted))
}

// withDependents adds to some deleted objects those whose blocks went too, and depended on them.
func (t *task) withDependents(deleted []*change.Change) []*change.Change {
	all, blocks := slices.Clone(deleted), map[addr.Resource]bool{}
	for _, c := range deleted {
		blocks[c.Node.Addr] = true
	}
	memo := map[*refgraph.Deps]bool{}
	lists := func(set *refgraph.Deps) bool {
		return slices.ContainsFunc(set.Members, func(member addr.Resource) bool { return blocks[member] }) ||
			slices.ContainsFunc(set.Parts, func(part *refgraph.Deps) bool { return memo[part] })
	}
	for _, c := range t.Plan.Changes {
		if c.Action == wire.Delete && c.Node.Kind == refgraph.Orphan && !blocks[c.Node.Addr] && refgraph.Fold(c.Deps, memo, lists) {
			all = append(all, c)
		}
	}
	return all
}

// updateHoldersFirst targets the holders, which leaves the deletes out unless something still refers to their blocks.
func updateHoldersFirst(t *task) []*candidate {
	c := t.applyFirst(t.subjects(), "")
	if c == nil {
		return nil
	}
	c.title, c.stages[0].title = "Update "+names(t.subjects())+" first, with -target", "Update "+names(t.subjects())
	c.stages[1].title = "Delete " + names(t.targets()) + ", and apply the rest"
	return one(c.releasing(t.matches))
}

// storeFlagFirst keeps the instances that count or for_each drops for one more apply, which stores create_before_destroy.
// The flag in state then puts their delete after the update.
func storeFlagFirst(t *task) []*candidate {
	d, deleted := t.draft(), t.targets()
	dropped := map[*refgraph.Node][]addr.Key{}
	var repeaters []*refgraph.Node
	for _, c := range deleted {
		if c.Node.Resource == nil {
			return nil
		}
		node, key := t.repeater(c)
		if dropped[node] == nil {
			repeaters = append(repeaters, node)
		}
		dropped[node] = append(dropped[node], key)
	}
	for _, node := range repeaters {
		t.keepInstances(d, node, dropped[node])
	}
	for _, c := range perBlock(deleted) {
		if c.Node.Resource.CreateBeforeDestroy == nil {
			blockOf(d, c.Node).SetCreateFirst()
		}
	}
	first := stage{title: "Keep " + names(deleted) + ", with create_before_destroy", edits: d, mode: t.Stage.Mode}
	return one(t.rollout("Apply create_before_destroy first, and delete in the next apply",
		"A delete follows the setting that is in state, so it must be applied while the object is still configured.",
		[]stage{first}, "Update "+names(t.subjects())+", then delete "+names(deleted)).releasing(t.matches))
}

// repeater returns the resource or module call that no longer makes an instance, and the key that it has dropped.
func (t *task) repeater(c *change.Change) (*refgraph.Node, addr.Key) {
	var instance addr.ModuleInstance
	modules := descent(t.Plan.Graph.Root, c.Node.Module)
	for i, call := range c.Addr.Module.Calls() {
		if instance = instance.Child(call.Name, call.Key); !t.Plan.HasModule(instance) {
			return modules[i].Expand, call.Key
		}
	}
	return c.Node, c.Addr.Key
}

func repetitionOf(node *refgraph.Node) config.Repetition {
	if node.Resource != nil {
		return node.Resource.Repetition
	}
	return node.Module.Call.Repetition
}

// keepInstances makes a block's count, for_each or enabled cover some more keys.
func (t *task) keepInstances(d *draft.Draft, node *refgraph.Node, keys []addr.Key) {
	slices.SortFunc(keys, addr.Key.Compare)
	keys = slices.Compact(keys)
	switch r, last := repetitionOf(node), keys[len(keys)-1]; {
	case r.Count != nil && last.Kind == addr.IntKey:
		d.Replace(r.Count.Range(), strconv.Itoa(last.Int+1))
	case r.ForEach != nil && last.Kind == addr.StringKey:
		texts := make([]string, len(keys))
		for i, key := range keys {
			texts[i] = key.Str
		}
		d.Replace(r.ForEach.Range(), fmt.Sprintf("setunion(%s, %s)", t.text(r.ForEach.Range()), quotedList(texts)))
	case r.Enabled != nil:
		d.Replace(r.Enabled.Range(), "true")
	default:
		d.Spoil()
	}
}

// setAside moves the deleted instances to addresses that nothing refers to, so that -target can leave them out.
// It needs none of their old arguments.
func setAside(t *task) []*candidate {
	deleted, targets := t.targets(), t.targetsFor(t.subjects())
	if !t.Plan.Dialect.HasMoved || targets == nil {
		return nil
	}
	d, root := t.draft(), t.Plan.Graph.Root
	former := map[addr.Instance]addr.Instance{}
	for i, c := range deleted {
		aside := addr.Instance{Block: c.Addr.Block}
		aside.Name = freeName(aside.Name+"_retired", func(name string) bool {
			return t.Plan.Graph.Resource(addr.Resource{Block: addr.Block{Type: aside.Type, Name: name}}) != nil
		})
		if len(deleted) > 1 {
			aside.Key = addr.Index(i)
		}
		former[aside] = c.Addr
		d.Append(fileIn(d, root.Module, "moved.tf"), movedBlock(c.Addr.String(), aside.String()))
	}
	c := t.rollout("Move "+names(deleted)+" aside in state, update with -target, then delete",
		"While a block refers to the resource, -target takes its deletes along. At another address they are left out.",
		[]stage{
			{title: "Move " + names(deleted) + " to an address with no block", edits: d, mode: change.Mode{RefreshOnly: true}},
			{title: "Take the moved block out, and update " + names(t.subjects()), mode: t.targeted(targets)},
		}, "Delete it, and apply the rest").releasing(t.matches)
	c.formerly = func(instance addr.Instance) addr.Instance {
		if was, moved := former[instance]; moved {
			return was
		}
		return instance
	}
	return one(c)
}
