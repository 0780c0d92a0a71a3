package rule

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// keepBlocks leaves the blocks of the deleted objects in the configuration for the apply that unlinks them.
func keepBlocks(t *fix.Task) []*fix.Candidate {
	deleted := t.Targets()
	if t.Before == nil || slices.ContainsFunc(deleted, func(c *change.Change) bool { return c.Node.Kind != refgraph.Orphan }) {
		return nil
	}
	variant := func(kept []*change.Change) *fix.Candidate {
		first := t.Restore("Keep "+fix.Names(deleted)+", and update "+fix.Names(t.Subjects()), kept)
		return t.Rollout("Unlink in one apply, and delete in the next", "", []fix.Stage{first}, "Delete "+fix.Names(deleted)).Unlinking(t.Matches)
	}
	// What is deleted along with the object, such as its content, is in use until the link is gone.
	if all := withDependents(t, deleted); len(all) > len(deleted) {
		return []*fix.Candidate{variant(all), variant(deleted)}
	}
	return fix.One(variant(deleted))
}

// withDependents adds to some deleted objects those that depended on them, and whose blocks were removed too.
func withDependents(t *fix.Task, deleted []*change.Change) []*change.Change {
	all, blocks := slices.Clone(deleted), map[addr.Resource]bool{}
	for _, c := range deleted {
		blocks[c.Node.Addr] = true
	}
	listsDeleted := listsAny(blocks)
	for _, c := range t.Plan.Changes {
		if c.Action == wire.Delete && c.Node.Kind == refgraph.Orphan && !blocks[c.Node.Addr] && listsDeleted(c.Deps) {
			all = append(all, c)
		}
	}
	return all
}

// updateHoldersFirst targets the holders, which leaves the deletes out unless something still refers to their blocks.
func updateHoldersFirst(t *fix.Task) []*fix.Candidate {
	c := t.ApplyFirst(t.Subjects(), "")
	if c == nil {
		return nil
	}
	c.Title, c.Stages[0].Title = "Update "+fix.Names(t.Subjects())+" first, with -target", "Update "+fix.Names(t.Subjects())
	c.Stages[1].Title = "Delete " + fix.Names(t.Targets()) + ", and apply the rest"
	return fix.One(c.Unlinking(t.Matches))
}

// storeCreateFirst keeps the instances that count or for_each drops for one more apply, which stores create_before_destroy.
// Once it is in state, it puts their delete after the update.
func storeCreateFirst(t *fix.Task) []*fix.Candidate {
	d, deleted := t.Draft(), t.Targets()
	dropped := map[*refgraph.Node][]addr.Key{}
	var blocks []*refgraph.Node
	for _, c := range deleted {
		if c.Node.Resource == nil {
			return nil
		}
		node, key := droppedBy(t, c)
		if dropped[node] == nil {
			blocks = append(blocks, node)
		}
		dropped[node] = append(dropped[node], key)
	}
	for _, node := range blocks {
		keepInstances(t, d, node, dropped[node])
	}
	for _, c := range fix.PerBlock(deleted) {
		if c.Node.Resource.CreateBeforeDestroy == nil {
			edit.Block(d, c.Node).SetCreateFirst()
		}
	}
	first := fix.Stage{Title: "Keep " + fix.Names(deleted) + ", with create_before_destroy", Edits: d, Mode: t.Mode}
	return fix.One(t.Rollout("Apply create_before_destroy first, and delete in the next apply",
		"A delete follows the setting that is in state, so it must be applied while the object is still configured.",
		[]fix.Stage{first}, "Update "+fix.Names(t.Subjects())+", then delete "+fix.Names(deleted)).Unlinking(t.Matches))
}

// droppedBy returns the resource or module call that no longer makes an instance, and the key that it has dropped.
func droppedBy(t *fix.Task, c *change.Change) (*refgraph.Node, addr.Key) {
	var instance addr.ModuleInstance
	modules := edit.Descent(t.Plan.Graph.Root, c.Node.Module)
	for i, call := range c.Addr.Module.Calls() {
		if instance = instance.Child(call.Name, call.Key); !t.Plan.HasModule(instance) {
			return modules[i].Expand, call.Key
		}
	}
	return c.Node, c.Addr.Key
}

// keepInstances makes a block's count, for_each or enabled cover some more keys.
func keepInstances(t *fix.Task, d *draft.Draft, node *refgraph.Node, keys []addr.Key) {
	slices.SortFunc(keys, addr.Key.Compare)
	keys = slices.Compact(keys)
	switch r, last := edit.Repetition(node), keys[len(keys)-1]; {
	case r.Count != nil && last.Kind == addr.IntKey:
		d.Replace(r.Count.Range(), strconv.Itoa(last.Int+1))
	case r.ForEach != nil && last.Kind == addr.StringKey:
		texts := make([]string, len(keys))
		for i, key := range keys {
			texts[i] = key.Str
		}
		d.Replace(r.ForEach.Range(), fmt.Sprintf("setunion(%s, %s)", t.Text(r.ForEach.Range()), edit.QuotedList(texts)))
	case r.Enabled != nil:
		d.Replace(r.Enabled.Range(), "true")
	default:
		d.Spoil()
	}
}

// moveAside moves the deleted instances to addresses that nothing refers to, so that -target can leave them out.
// It needs none of their old arguments.
func moveAside(t *fix.Task) []*fix.Candidate {
	deleted, targets := t.Targets(), t.TargetsFor(t.Subjects())
	if !t.Plan.Dialect.HasMoved || targets == nil {
		return nil
	}
	d, root := t.Draft(), t.Plan.Graph.Root
	former := map[addr.Instance]addr.Instance{}
	for i, c := range deleted {
		aside := addr.Instance{Block: c.Addr.Block}
		aside.Name = edit.FreeName(aside.Name+"_retired", func(name string) bool {
			return t.Plan.Graph.Resource(addr.Resource{Block: addr.Block{Type: aside.Type, Name: name}}) != nil
		})
		if len(deleted) > 1 {
			aside.Key = addr.Index(i)
		}
		former[aside] = c.Addr
		d.Append(edit.FileIn(d, root.Module, "moved.tf"), edit.MovedBlock(c.Addr.String(), aside.String()))
	}
	c := t.Rollout("Move "+fix.Names(deleted)+" aside in state, update with -target, then delete",
		"While a block refers to the resource, -target takes its deletes along. At another address they are left out.",
		[]fix.Stage{
			{Title: "Move " + fix.Names(deleted) + " to an address with no block", Edits: d, Mode: change.Mode{RefreshOnly: true}},
			{Title: "Take the moved block out, and update " + fix.Names(t.Subjects()), Mode: t.Targeted(targets)},
		}, "Delete it, and apply the rest").Unlinking(t.Matches)
	c.OriginalAddress = func(instance addr.Instance) addr.Instance {
		if was, moved := former[instance]; moved {
			return was
		}
		return instance
	}
	return fix.One(c)
}
