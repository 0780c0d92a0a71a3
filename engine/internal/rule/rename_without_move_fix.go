package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// addMoved adds moved blocks: for a whole module or resource if it can, or else for each instance.
// A parent and what belongs to it move together, because either alone would still be replaced or deleted.
func addMoved(t *fix.Task) []*fix.Candidate {
	if moduleRenameOf(t.First()) != nil {
		return moveModules(t)
	}
	family := renamedFamily(t)
	options := make([][][]edit.Move, len(family))
	optionCount := 0
	for i, member := range family {
		if options[i] = moveOptions(member); len(options[i]) == 0 || member.First().Subject.Node.Type.IsCredential() {
			return nil
		}
		optionCount = max(optionCount, len(options[i]))
	}
	var variants []*fix.Candidate
	for option := range optionCount {
		for _, inRoot := range []bool{false, true} {
			d, differs := t.Draft(), !inRoot
			var all []edit.Move
			for i, member := range family {
				moves := slices.DeleteFunc(slices.Clone(options[i][min(option, len(options[i])-1)]), func(m edit.Move) bool { return i > 0 && slices.Contains(all, m) })
				if len(moves) == 0 {
					continue
				}
				in := moduleOf(t, moves)
				if inRoot {
					in, differs = t.Plan.Graph.Root, differs || in != t.Plan.Graph.Root
				}
				edit.AddMoves(d, in, member.First().Subject.Node, moves)
				all = append(all, moves...)
			}
			if differs {
				c := t.Edit(d, moveTitle(family, all), "")
				c.Doubt, c.ForAnyCaller = doubtOfMoves(t, family, all), !slices.ContainsFunc(all, edit.Move.HasNames)
				variants = append(variants, c)
			}
		}
	}
	return variants
}

// doubtOfMoves says why some moved blocks are a guess, or returns "". The move of a whole module is sure if that of one object in it is.
func doubtOfMoves(t *fix.Task, family []*fix.Task, moves []edit.Move) string {
	if len(moves) == 1 && moves[0].From.IsModule() && slices.ContainsFunc(t.FindingsOfRule(), func(f *hazard.Finding) bool {
		m := f.Matches[0]
		return m.Subject != nil && m.Via == nil && doubtOfRename(m) == "" && moves[0].From.Contains(m.Target.Addr) && moves[0].To.Contains(m.Subject.Addr)
	}) {
		return ""
	}
	for _, member := range family {
		for _, m := range member.Matches {
			if doubt := doubtOfRename(m); doubt != "" {
				return doubt
			}
		}
	}
	return ""
}

func doubtOfRename(m *hazard.Match) string {
	switch evidence := m.Evidence.(*identity); {
	case evidence.ambiguous:
		return "It is a guess: other objects could as well be paired with " + m.Target.Name() + " or " + m.Subject.Name() + "."
	case !evidence.equal:
		return "It is a guess: no unique name shows that " + m.Target.Name() + " and " + m.Subject.Name() + " are one object."
	default:
		return ""
	}
}

func movedBlockTitle(m edit.Move) string {
	return fmt.Sprintf("Add a moved block from %s to %s", m.From, m.To)
}

func moveTitle(family []*fix.Task, moves []edit.Move) string {
	switch {
	case len(moves) == 1:
		return movedBlockTitle(moves[0])
	case len(family) == 1:
		return "Add moved blocks for the instances of " + family[0].First().Subject.Node.Name
	}
	var blocks []string
	for _, member := range family {
		blocks = append(blocks, member.First().Subject.Node.Name)
	}
	return "Add moved blocks for " + fix.Listed(blocks)
}

// renamedFamily returns, in the order of the findings, the task and the other renames that are tied to it as parents or children.
func renamedFamily(t *fix.Task) []*fix.Task {
	members, blocks := map[*fix.Task]bool{t: true}, map[*refgraph.Node]bool{}
	ends := func(member *fix.Task) (own, parent *refgraph.Node) {
		m := member.First()
		return m.Subject.Node, cmp.Or(m.Via, m.Subject).Node
	}
	own, parent := ends(t)
	blocks[own], blocks[parent] = true, true
	for grew := true; grew && len(members) < fix.MaxJoint && t.Spend(int64(len(t.Tasks))); {
		grew = false
		for _, other := range t.Tasks {
			if other.Rule != t.Rule || members[other] || moduleRenameOf(other.First()) != nil {
				continue
			}
			if own, parent := ends(other); blocks[own] || blocks[parent] {
				members[other], blocks[own], blocks[parent], grew = true, true, true, true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Tasks), func(other *fix.Task) bool { return !members[other] })
}

// moveOptions returns the ways to state one rename as moved blocks, the shortest first.
func moveOptions(t *fix.Task) [][]edit.Move {
	m := t.First()
	if !t.Plan.Dialect.HasMoved || m.Subject.Addr.Type != m.Target.Addr.Type {
		return nil
	}
	var modules, resources, instances []edit.Move
	sameKeys := true
	for _, m := range t.Matches {
		from, to := m.Target.Addr.Target(), m.Subject.Addr.Target()
		instances, sameKeys = append(instances, edit.Move{From: from, To: to}), sameKeys && from.Key == to.Key
		from.Key, to.Key = addr.Key{}, addr.Key{}
		resources = append(resources, edit.Move{From: from, To: to})
		modules = append(modules, moduleMove(from.Module, to.Module))
	}
	var options [][]edit.Move
	whole := slices.Equal(instances, resources)
	if sameKeys && m.Subject.Addr.Block == m.Target.Addr.Block && !t.Plan.HasModule(m.Target.Addr.Module) && modules[0].To.Module != "" {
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

// moduleMove returns the move between two module instances, without the innermost calls that both have in common.
func moduleMove(from, to addr.ModuleInstance) edit.Move {
	old, now := from.Calls(), to.Calls()
	for len(old) > 1 && len(now) > 1 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	if len(old) > 0 && len(now) > 0 && old[len(old)-1].Key == now[len(now)-1].Key {
		old, now = slices.Clone(old), slices.Clone(now)
		old[len(old)-1].Key, now[len(now)-1].Key = addr.Key{}, addr.Key{}
	}
	return edit.Move{From: addr.Target{Module: edit.JoinCalls(old)}, To: addr.Target{Module: edit.JoinCalls(now)}}
}

// moduleOf returns the innermost module that can state a move by itself.
func moduleOf(t *fix.Task, moves []edit.Move) *refgraph.Module {
	from, to := moves[0].From.Module.Calls(), moves[0].To.Module.Calls()
	depth := min(len(from), len(to))
	if moves[0].To.IsModule() {
		depth--
	}
	module := t.Plan.Graph.Root
	for i := 0; i < depth && from[i] == to[i] && module.Calls[to[i].Name] != nil; i++ {
		module = module.Calls[to[i].Name]
	}
	return module
}

// forgetAndImport hands an object over to a resource of another type, with a removed block and an import block.
func forgetAndImport(t *fix.Task) []*fix.Candidate {
	m := t.First()
	if moduleRenameOf(m) != nil || m.Subject.Node.Type.IsCredential() {
		return nil
	}
	old := m.Target.Node
	if !t.Plan.Dialect.HasRemoved || m.Subject.Addr.Type == m.Target.Addr.Type || old.Kind != refgraph.Orphan || len(t.Targets()) < len(t.ByNode[old]) {
		return nil
	}
	lifecycle := "\n  lifecycle {\n    destroy = false\n  }\n"
	if release := t.Plan.Dialect; release.Engine == wire.OpenTofu && release.Version != "" {
		lifecycle = "" // OpenTofu forgets by default, and its older releases refuse the block.
	}
	blocks := []string{fmt.Sprintf("removed {\n  from = %s\n%s}", old.Addr, lifecycle)}
	for _, m := range t.Matches {
		id, known := importID(m)
		if !known {
			return nil
		}
		blocks = append(blocks, fmt.Sprintf("import {\n  to = %s\n  id = %s\n}", m.Subject.Addr, addr.Quote(id)))
	}
	d := t.Draft()
	edit.AddBelow(d, t.Plan.Graph.Root, m.Subject.Node, strings.Join(blocks, "\n\n"))
	c := t.Edit(d, "Forget "+old.Name+", and import the object as "+m.Subject.Node.Name,
		"Only the provider can check the id. The real plan must show an import, and nothing to create or destroy.")
	c.Forgets, c.Doubt = []addr.Resource{old.Addr}, doubtOfMoves(t, []*fix.Task{t}, nil)
	c.Premise = func(plan *change.Plan) bool {
		return !slices.ContainsFunc(t.Matches, func(m *hazard.Match) bool { return !hasSameImportID(m, plan.Current(m.Subject.Addr)) })
	}
	return fix.One(c)
}

// hasSameImportID reports whether another environment's instance has the name and scope that a match's import block spells out.
func hasSameImportID(m *hazard.Match, elsewhere *change.Change) bool {
	unique, _ := m.Subject.Node.Type.Unique()
	return elsewhere != nil && !slices.ContainsFunc(append([]string{m.Path}, unique.Scope...), func(path string) bool {
		return publicString(elsewhere, path) != publicString(m.Subject, path)
	})
}

// importID returns an object's id, if the configuration spells it out: as its unique name, perhaps after its scope.
// State may only confirm it, since a state value never reaches a result.
func importID(m *hazard.Match) (string, bool) {
	unique, _ := m.Subject.Node.Type.Unique()
	var scope []string
	for _, path := range unique.Scope {
		scope = append(scope, publicString(m.Subject, path))
	}
	var stored string
	if m.Target.Prior != nil {
		stored = links.StringAt(m.Target.Prior.Stored, m.Target.Node.Type.IDAttribute())
	}
	return m.Subject.Node.Type.ImportID(publicString(m.Subject, m.Path), scope, stored)
}

// publicString returns an argument that a result may show, or "".
func publicString(c *change.Change, path string) string {
	if v := links.ValueAt(c.Args, path); v == nil || v.IsSecret() {
		return ""
	}
	return links.StringAt(c.Args, path)
}
