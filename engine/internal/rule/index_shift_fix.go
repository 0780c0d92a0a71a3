package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// keyByName turns count into for_each, and moves each object that is kept to the key of its name.
// Blocks that pair their instances with this one's by index are converted too, and a finding on any of them gets the same fix.
func keyByName(t *fix.Task) []*fix.Candidate {
	own := countedBlock(t)
	if own == nil || !t.Plan.Dialect.HasMoved {
		return nil
	}
	var lead *fix.Task
	var blocks []*counted
	for _, other := range t.Tasks {
		if other.Rule != t.Rule || !t.Spend(1) {
			continue
		}
		if block := countedBlock(other); block != nil && block.list != "" && block.in == own.in && (other == t || block.node != own.node) {
			paired := pairedWith(t, block)
			if len(paired) > len(blocks) && slices.ContainsFunc(paired, func(b *counted) bool { return b.node == own.node }) {
				lead, blocks = other, paired
			}
		}
	}
	if lead == nil {
		return nil
	}
	return fix.One(rekey(lead, blocks))
}

// rekey converts some blocks that are paired by index. The first is the task's own.
func rekey(t *fix.Task, blocks []*counted) *fix.Candidate {
	block, d := blocks[0], t.Draft()
	rewriteToForEach(t, d, blocks)
	texts := d.Texts()
	if d.Spoiled() {
		return nil
	}
	// Planning the block as it now stands tells which key each name gets.
	probe := t.Replan(texts, t.Prior, change.Mode{})
	if probe == nil {
		return nil
	}
	moves, indexed := keyedMoves(t, block, probe.Plan)
	if len(moves) == 0 {
		return nil
	}
	var names []string
	for _, b := range blocks {
		// The keys come from this one call's arguments, so the moved blocks go in the root and not in a shared module.
		if own := movesOf(t, b, moves); len(own) > 0 {
			edit.AddMoves(d, t.Plan.Graph.Root, b.node, own)
		}
		names = append(names, b.node.Name)
	}
	holding := func(instance addr.Instance) int {
		return slices.IndexFunc(blocks, func(b *counted) bool { return b.holds(instance) })
	}
	c := t.Edit(d, "Use for_each in "+fix.Listed(names)+", with a moved block for each instance that stays", "")
	c.Rekeys = func(instance addr.Instance) bool { return holding(instance) >= 0 }
	c.OriginalAddress = func(instance addr.Instance) addr.Instance {
		at := holding(instance)
		if at < 0 {
			return instance
		}
		b := blocks[at]
		switch was, found := indexed[b.slot(instance)]; {
		case !found:
		case b.depth < 0:
			instance.Key = was.key
		default:
			instance.Module = b.target(was).Module + instance.Module[len(b.target(b.slot(instance)).Module):]
		}
		return instance
	}
	return c
}

// slot is the place of one instance: its module instance and its key. Blocks that are paired by index have the same slots.
type slot struct {
	around addr.ModuleInstance
	key    addr.Key
}

// keyedMoves returns the old and new slots of the objects that stay, and the index that the request gives to each new key.
func keyedMoves(t *fix.Task, block *counted, probe *change.Plan) (moves [][2]slot, indexed map[slot]slot) {
	m := t.First()
	type named struct {
		around addr.ModuleInstance
		name   string
	}
	keyed := map[named]slot{}
	for _, c := range probe.Changes {
		if name := links.StringAt(c.Args, m.Path); c.Node.Addr == m.Subject.Node.Addr && name != "" {
			keyed[named{block.slot(c.Addr).around, name}] = block.slot(c.Addr)
		}
	}
	heirs := map[*change.Change]*change.Change{}
	for _, m := range t.Matches {
		heirs[m.Subject] = m.Target
	}
	indexed = map[slot]slot{}
	for _, c := range t.ByNode[m.Subject.Node] {
		to, found := keyed[named{block.slot(c.Addr).around, links.StringAt(c.Args, m.Path)}]
		if !found {
			continue
		}
		if links.ValueAt(c.Args, m.Path).IsSecret() {
			return nil, nil
		}
		indexed[to] = block.slot(c.Addr)
		renamed := slices.ContainsFunc(c.Differences, func(d diff.Difference) bool { return d.Path == m.Path || strings.HasPrefix(m.Path, d.Path+".") })
		if owner := heirs[c]; owner != nil || c.Prior != nil && !renamed {
			moves = append(moves, [2]slot{block.slot(cmp.Or(owner, c).Addr), to})
		}
	}
	return slices.Compact(moves), indexed
}

// movesOf returns the moves between slots for one block, where it has objects.
func movesOf(t *fix.Task, b *counted, slots [][2]slot) []edit.Move {
	filled := map[slot]bool{}
	for _, c := range t.Plan.Changes {
		if c.Prior != nil && b.holds(c.Addr) {
			filled[b.slot(c.Addr)] = true
		}
	}
	var moves []edit.Move
	for _, pair := range slots {
		if filled[pair[0]] {
			moves = append(moves, edit.Move{From: b.target(pair[0]), To: b.target(pair[1])})
		}
	}
	return moves
}
