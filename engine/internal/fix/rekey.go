package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
)

// keyByName turns count into for_each, and moves each object that stays to the key of its name.
// The blocks that pair their instances with those by index go along, and a finding on one of them gets the same fix.
func keyByName(t *task) []*candidate {
	own := t.countedBlock()
	if own == nil || !t.Plan.Dialect.HasMoved {
		return nil
	}
	var lead *task
	var blocks []*counted
	for _, other := range t.tasks {
		if other.rule != t.rule || !t.spend(1) {
			continue
		}
		if block := other.countedBlock(); block != nil && block.list != "" && block.in == own.in && (other == t || block.node != own.node) {
			paired := t.pairedWith(block)
			if len(paired) > len(blocks) && slices.ContainsFunc(paired, func(b *counted) bool { return b.node == own.node }) {
				lead, blocks = other, paired
			}
		}
	}
	if lead == nil {
		return nil
	}
	return one(lead.rekey(blocks))
}

// rekey converts some paired blocks, of which the first is that of the task.
func (t *task) rekey(blocks []*counted) *candidate {
	block, d := blocks[0], t.draft()
	t.iterate(d, blocks)
	texts := d.Texts()
	if d.Spoiled() {
		return nil
	}
	// Planning the block as it now stands tells which key each name gets.
	probe := t.plan(texts, t.Stage.Prior, change.Mode{})
	if probe == nil {
		return nil
	}
	moves, indexed := t.keyedMoves(block, probe.Plan)
	if len(moves) == 0 {
		return nil
	}
	var names []string
	for _, b := range blocks {
		// The keys are data of this one call, so the blocks go in the root module.
		if own := t.movesOf(b, moves); len(own) > 0 {
			t.addMoves(d, t.Plan.Graph.Root, b.node, own)
		}
		names = append(names, b.node.Name)
	}
	holding := func(instance addr.Instance) int {
		return slices.IndexFunc(blocks, func(b *counted) bool { return b.holds(instance) })
	}
	c := t.edit(d, "Use for_each in "+listed(names)+", with a moved block for each instance that stays", "")
	c.rekeys = func(instance addr.Instance) bool { return holding(instance) >= 0 }
	c.formerly = func(instance addr.Instance) addr.Instance {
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

// slot is one instance of a block, or of any that is paired with it.
type slot struct {
	around addr.ModuleInstance
	key    addr.Key
}

// keyedMoves returns the old and new slots of the objects that stay, and the index that the request gives to each new key.
func (t *task) keyedMoves(block *counted, probe *change.Plan) (moves [][2]slot, indexed map[slot]slot) {
	m := t.first()
	type named struct {
		around addr.ModuleInstance
		name   string
	}
	keyed := map[named]slot{}
	for _, c := range probe.Changes {
		if name := stringAt(c.Args, m.Path); c.Node.Addr == m.Subject.Node.Addr && name != "" {
			keyed[named{block.slot(c.Addr).around, name}] = block.slot(c.Addr)
		}
	}
	heirs := map[*change.Change]*change.Change{}
	for _, m := range t.matches {
		heirs[m.Subject] = m.Target
	}
	indexed = map[slot]slot{}
	for _, c := range t.byNode[m.Subject.Node] {
		to, found := keyed[named{block.slot(c.Addr).around, stringAt(c.Args, m.Path)}]
		if !found {
			continue
		}
		if valueAt(c.Args, m.Path).IsSecret() {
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
func (t *task) movesOf(b *counted, slots [][2]slot) []move {
	filled := map[slot]bool{}
	for _, c := range t.Plan.Changes {
		if c.Prior != nil && b.holds(c.Addr) {
			filled[b.slot(c.Addr)] = true
		}
	}
	var moves []move
	for _, pair := range slots {
		if filled[pair[0]] {
			moves = append(moves, move{b.target(pair[0]), b.target(pair[1])})
		}
	}
	return moves
}
