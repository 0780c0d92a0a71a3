package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

func movedBlock(from, to string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}", from, to)
}

// move is one moved block, with both addresses from the root.
type move struct{ from, to addr.Target }

// addMoved says that the old address and the new one are one object: for a whole module or resource if it can, or else for each instance.
// A parent and what belongs to it move together, because either alone would still be replaced or deleted.
func addMoved(t *task) []*candidate {
	family := t.renamedFamily()
	options := make([][][]move, len(family))
	most := 0
	for i, member := range family {
		if options[i] = member.moves(); len(options[i]) == 0 {
			return nil
		}
		most = max(most, len(options[i]))
	}
	var variants []*candidate
	for option := range most {
		for _, inRoot := range []bool{false, true} {
			d, differs := t.draft(), !inRoot
			var all []move
			for i, member := range family {
				moves := slices.DeleteFunc(slices.Clone(options[i][min(option, len(options[i])-1)]), func(m move) bool { return i > 0 && slices.Contains(all, m) })
				if len(moves) == 0 {
					continue
				}
				in := t.moduleOf(moves)
				if inRoot {
					in, differs = t.Plan.Graph.Root, differs || in != t.Plan.Graph.Root
				}
				t.addMoves(d, in, member.first().Subject.Node, moves)
				all = append(all, moves...)
			}
			if differs {
				variants = append(variants, t.edit(d, moveTitle(family, all), ""))
			}
		}
	}
	return variants
}

func moveTitle(family []*task, moves []move) string {
	switch {
	case len(moves) == 1:
		return fmt.Sprintf("Add a moved block from %s to %s", moves[0].from, moves[0].to)
	case len(family) == 1:
		return "Add moved blocks for the instances of " + family[0].first().Subject.Node.Name
	}
	var blocks []string
	for _, member := range family {
		blocks = append(blocks, member.first().Subject.Node.Name)
	}
	return "Add moved blocks for " + listed(blocks)
}

// renamedFamily returns, in the order of the findings, the task and the other renames that are tied to it as parents or children.
func (t *task) renamedFamily() []*task {
	members, blocks := map[*task]bool{t: true}, map[*refgraph.Node]bool{}
	ends := func(member *task) (own, parent *refgraph.Node) {
		m := member.first()
		return m.Subject.Node, cmp.Or(m.Via, m.Subject).Node
	}
	own, parent := ends(t)
	blocks[own], blocks[parent] = true, true
	for grew := true; grew && len(members) < maxJoint && t.spend(int64(len(t.tasks))); {
		grew = false
		for _, other := range t.tasks {
			if other.rule != t.rule || members[other] {
				continue
			}
			if own, parent := ends(other); blocks[own] || blocks[parent] {
				members[other], blocks[own], blocks[parent], grew = true, true, true, true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(t.tasks), func(other *task) bool { return !members[other] })
}

// moves returns the ways to state one rename, the shortest first.
func (t *task) moves() [][]move {
	m := t.first()
	if !t.Plan.Dialect.HasMoved || m.Subject.Addr.Type != m.Target.Addr.Type {
		return nil
	}
	var modules, resources, instances []move
	sameKeys := true
	for _, m := range t.matches {
		from, to := instanceTarget(m.Target.Addr), instanceTarget(m.Subject.Addr)
		instances, sameKeys = append(instances, move{from, to}), sameKeys && from.Key == to.Key
		from.Key, to.Key = addr.Key{}, addr.Key{}
		resources = append(resources, move{from, to})
		modules = append(modules, moduleMove(from.Module, to.Module))
	}
	var options [][]move
	whole := slices.Equal(instances, resources)
	if sameKeys && m.Subject.Addr.Block == m.Target.Addr.Block && !t.Plan.HasModule(m.Target.Addr.Module) && modules[0].to.Module != "" {
		options = append(options, slices.Compact(modules))
	}
	if sameKeys {
		options = append(options, slices.Compact(resources))
	}
	if !whole {
		options = append(options, instances)
	}
	return options
}

// moduleMove returns the move between two module instances, without the calls that they end in alike.
func moduleMove(from, to addr.ModuleInstance) move {
	old, now := from.Calls(), to.Calls()
	for len(old) > 1 && len(now) > 1 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	if len(old) > 0 && len(now) > 0 && old[len(old)-1].Key == now[len(now)-1].Key {
		old, now = slices.Clone(old), slices.Clone(now)
		old[len(old)-1].Key, now[len(now)-1].Key = addr.Key{}, addr.Key{}
	}
	return move{addr.Target{Module: joinCalls(old)}, addr.Target{Module: joinCalls(now)}}
}

func joinCalls(calls []addr.Call) addr.ModuleInstance {
	var instance addr.ModuleInstance
	for _, call := range calls {
		instance = instance.Child(call.Name, call.Key)
	}
	return instance
}

// moduleOf returns the innermost module that can state a move by itself.
func (t *task) moduleOf(moves []move) *refgraph.Module {
	from, to := moves[0].from.Module.Calls(), moves[0].to.Module.Calls()
	depth := min(len(from), len(to))
	if moves[0].to.IsModule() {
		depth--
	}
	module := t.Plan.Graph.Root
	for i := 0; i < depth && from[i] == to[i] && module.Calls[to[i].Name] != nil; i++ {
		module = module.Calls[to[i].Name]
	}
	return module
}

// addMoves writes moved blocks in a module, below the block there that is or holds the resource or call they lead to.
func (t *task) addMoves(d *draft.Draft, in *refgraph.Module, arrival *refgraph.Node, moves []move) {
	depth := len(descent(t.Plan.Graph.Root, in))
	relative := func(target addr.Target) string {
		calls := target.Module.Calls()
		target.Module = joinCalls(calls[min(depth, len(calls)):])
		return target.String()
	}
	var blocks []string
	seen := map[string]bool{}
	for _, m := range moves {
		if block := movedBlock(relative(m.from), relative(m.to)); !seen[block] {
			seen[block], blocks = true, append(blocks, block)
		}
	}
	addBelow(d, in, arrival, strings.Join(blocks, "\n\n"))
}

// addBelow adds blocks to a module, below the block there that is or holds a node.
func addBelow(d *draft.Draft, in *refgraph.Module, node *refgraph.Node, blocks string) {
	switch node, _ = standIn(in, node); {
	case !d.CanEdit(node.Range.Filename):
		d.Append(fileIn(d, in.Module, "moved.tf"), blocks)
	case node.Resource != nil:
		d.AddAfter(node.Resource.Whole, blocks)
	default:
		d.AddAfter(node.Module.Call.Whole, blocks)
	}
}

// forgetAndImport hands an object over to a resource of another type.
func forgetAndImport(t *task) []*candidate {
	m := t.first()
	old := m.Target.Node
	if !t.Plan.Dialect.HasRemoved || m.Subject.Addr.Type == m.Target.Addr.Type || old.Kind != refgraph.Orphan || len(t.targets()) < len(t.byNode[old]) {
		return nil
	}
	lifecycle := "\n  lifecycle {\n    destroy = false\n  }\n"
	if release := t.Plan.Dialect; release.Engine == wire.OpenTofu && release.Version != "" {
		lifecycle = "" // OpenTofu forgets by default, and its older releases refuse the block.
	}
	blocks := []string{fmt.Sprintf("removed {\n  from = %s\n%s}", old.Addr, lifecycle)}
	for _, m := range t.matches {
		id, known := t.importID(m)
		if !known {
			return nil
		}
		blocks = append(blocks, fmt.Sprintf("import {\n  to = %s\n  id = %s\n}", m.Subject.Addr, addr.Quote(id)))
	}
	d := t.draft()
	addBelow(d, t.Plan.Graph.Root, m.Subject.Node, strings.Join(blocks, "\n\n"))
	c := t.edit(d, "Forget "+old.Name+", and import the object as "+m.Subject.Node.Name,
		"Only the provider can check the id. The real plan must show an import, and nothing to create or destroy.")
	c.forgets = old.Addr
	return one(c)
}

// importID returns an object's id, if the configuration spells it out: as its unique name, perhaps after its scope.
// State only confirms it. With no state, the one form that is taken on trust is that of objects with metadata.
func (t *task) importID(m *hazard.Match) (string, bool) {
	unique, _ := t.Plan.Facts.Type(m.Subject.Addr.Type).Unique()
	name := publicString(m.Subject, m.Path)
	parts := []string{}
	for _, path := range unique.Scope {
		parts = append(parts, publicString(m.Subject, path))
	}
	scoped := strings.Join(append(parts, name), "/")
	var stored string
	if m.Target.Prior != nil {
		stored = stringAt(m.Target.Prior.Stored, "id")
	}
	switch {
	case name == "":
		return "", false
	case stored == name:
		return name, true
	default:
		return scoped, !slices.Contains(parts, "") && (stored == scoped || stored == "" && unique.Name == "metadata.name")
	}
}

// publicString returns an argument that a result may show, or "".
func publicString(c *change.Change, path string) string {
	if v := valueAt(c.Args, path); v == nil || v.IsSecret() {
		return ""
	}
	return stringAt(c.Args, path)
}
