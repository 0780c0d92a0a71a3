package rule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

var renameWithoutMove = &Rule{
	ID: "rename-without-move",
	Doc: Doc{
		Brief:   "One object is deleted and created under two addresses",
		Problem: "One real object is deleted at its old address and created at a new one. The create fails because the object exists, or the delete removes the new one.",
		Signal:  "A delete and a create have the same type, or versions of it, and the same identity. For a type with no name, or two types with like names, all their arguments are equal. Two parents that are such a pair count as one. A module whose source is not at hand is judged by its call: it gains or loses `count` or `for_each`, or has the same source and arguments under another address.",
		NotWhen: "A `moved` block covers them, or the name, parent, region or account differs.",
		Severity: "`error` when the facts say that the two are one object and the delete does not come first, or when it is plainly the same module. " +
			"Otherwise `warning`: the object is still destroyed and made again.",
		Remedy:  "Add a `moved` block. Across types, use a `removed` block that does not destroy, and an `import` block.",
		Example: renameWithoutMoveExample,
	},
	Requires: hazard.WholeOrder,
	Find: func(s *hazard.Search) []*hazard.Match {
		return append(findRenameWithoutMove(s), findRenamedModules(s)...)
	},
	GroupBy:  groupRenames,
	Describe: describeRenameWithoutMove,
	Order:    eachPairing(freeNameFirst),
	Remedy: fix.Remedy{
		Strategies:    []fix.Strategy{{Propose: addMoved}, {Propose: forgetAndImport}},
		Advise:        adviseMoving,
		SparesObjects: true,
		TakesName:     func(m *hazard.Match) bool { return m.Path != "" && m.Via == nil },
	},
}

// renameSearch is a search that remembers the renames found so far, so that what belongs to a renamed object is recognised too.
type renameSearch struct {
	links.Comparer
	order *order.Apply
	// taken holds the match of each deleted object that has one.
	taken map[*change.Change]*hazard.Match
}

// identity is the Evidence of a match between two objects.
type identity struct {
	// equal says that the facts give the two the same unique identity, or that they belong to one renamed parent.
	equal bool
	// ambiguous says that another object could as well be one of the pair.
	ambiguous bool
}

// choose returns the first of some possible matches of one new object whose Target is free, or nil.
// It marks as ambiguous every match that has a rival.
func (s *renameSearch) choose(possible []*hazard.Match) *hazard.Match {
	var chosen *hazard.Match
	for _, m := range possible {
		if rival := s.taken[m.Target]; rival != nil {
			rival.Evidence.(*identity).ambiguous = true
		} else if chosen == nil {
			chosen = m
		}
	}
	if chosen != nil {
		chosen.Evidence.(*identity).ambiguous = slices.ContainsFunc(possible, func(m *hazard.Match) bool { return m.Target != chosen.Target })
	}
	return chosen
}

// findRenameWithoutMove matches each Subject that is created with a Target that is deleted, when the two are one real object.
// Path is the name that they share. It is empty when the type has no name, and all their arguments are equal.
// Via is a renamed object that Subject belongs to, or nil.
func findRenameWithoutMove(s *hazard.Search) []*hazard.Match {
	deleted, byKeys, kinds := map[string][]*change.Change{}, map[string][]*change.Change{}, map[string][]string{}
	for _, c := range s.Managed(deletes) {
		kind := c.Node.Type.Kind()
		if deleted[kind] == nil {
			family := c.Node.Type.Family()
			kinds[family] = append(kinds[family], kind)
		}
		deleted[kind] = append(deleted[kind], c)
		if keys := keysOf(kind, c); len(byKeys[keys]) < links.MaxNamesakes {
			byKeys[keys] = append(byKeys[keys], c)
		}
	}
	if len(deleted) == 0 {
		return nil
	}
	// A parent is matched before the objects that read from it.
	rank := evaluationRanks(s.Plan)
	created := s.Managed(func(c *change.Change) bool { return c.Action == wire.Create && !c.NotApplied })
	ordered := slices.SortedStableFunc(slices.Values(created), func(a, b *change.Change) int { return rank[a.Node] - rank[b.Node] })
	search := &renameSearch{links.Comparer{Index: s.Index, Renamed: map[*change.Change]*change.Change{}}, s.Order, map[*change.Change]*hazard.Match{}}
	bySubject := map[*change.Change]*hazard.Match{}
	for _, c := range ordered {
		for _, kind := range kinds[c.Node.Type.Family()] {
			likeliest := slices.Concat(byKeys[keysOf(kind, c)], deleted[kind][:min(len(deleted[kind]), links.MaxNamesakes)])
			if m := search.choose(possibleRenames(search, c, likeliest)); m != nil {
				bySubject[c], search.Renamed[c], search.taken[m.Target] = m, m.Target, m
				break
			}
		}
	}
	deletedKinds := slices.Sorted(maps.Keys(deleted))
	var matches []*hazard.Match
	for _, c := range created {
		if bySubject[c] == nil {
			bySubject[c] = search.predecessorOf(c, deletedKinds, deleted)
		}
		if m := bySubject[c]; m != nil {
			matches = append(matches, m)
		}
	}
	return matches
}

// predecessorOf matches a new object with a deleted one of a type with a like name, if the two have the same values.
// A type that takes the place of another often renames its arguments. deleted holds the objects of each of some kinds.
func (s *renameSearch) predecessorOf(c *change.Change, kinds []string, deleted map[string][]*change.Change) *hazard.Match {
	for _, kind := range kinds {
		if s.Plan.Budget.SpendOutside(1) != nil || deleted[kind][0].Node.Type.Family() == c.Node.Type.Family() || !c.Node.Type.MaySupersede(kind) {
			continue
		}
		for _, old := range deleted[kind][:min(len(deleted[kind]), links.MaxNamesakes)] {
			if s.taken[old] == nil && links.ShareAPI(old, c) && !c.Node.Type.IsCredential() && s.SameValues(old, c) {
				s.taken[old] = &hazard.Match{Subject: c, Target: old, Evidence: &identity{}}
				return s.taken[old]
			}
		}
	}
	return nil
}

// keysOf returns a text that objects of a kind share when they have the same instance keys. A rename most often keeps those.
func keysOf(kind string, c *change.Change) string {
	keys := []string{kind}
	for _, call := range c.Addr.Module.Calls() {
		keys = append(keys, call.Key.String())
	}
	return strings.Join(append(keys, c.Addr.Key.String()), "")
}

// possibleRenames matches a new object with each deleted one that it may really be. It looks by name, and then among the likeliest.
func possibleRenames(s *renameSearch, c *change.Change, likeliest []*change.Change) []*hazard.Match {
	var possible []*hazard.Match
	n, named := s.IdentityNaming(c)
	name := s.After.Read(c, n.Name)
	if !named || len(name) == 0 {
		// A new key or password with the same arguments is a rotation. Rotating an encryption key that way loses data.
		if c.Args == nil || c.Node.Type.IsCredential() && !c.Node.Type.HoldsData() {
			return nil
		}
		for _, old := range likeliest {
			if !links.ShareAPI(old, c) {
				continue
			}
			if parent := renamedParent(s, old, c, c.Args.Keys()); parent != nil && sameButForRenames(s, old, c) || sameArguments(s, old, c) {
				possible = append(possible, &hazard.Match{Subject: c, Target: old, Via: parent, Evidence: &identity{equal: parent != nil}})
			}
		}
		return possible
	}
	var namesakes []*change.Change
	for _, v := range name {
		namesakes = append(namesakes, s.Before.FindWithin(provider.Ref{Type: likeliest[0].Node.Type.Kind(), Path: n.Name}, n.Scope, v, s.After, c, n.Name)...)
	}
	paths := append([]string{n.Name}, n.Scope...)
	// Without the same name it takes a renamed parent, whose values are known only after apply.
	isPending := func(path string) bool {
		return slices.ContainsFunc(s.After.Read(c, path), (*value.Value).HasAfterApply)
	}
	if !slices.ContainsFunc(paths, isPending) {
		likeliest = nil
	}
	for i, old := range slices.Concat(namesakes, likeliest) {
		parent := renamedParent(s, old, c, paths)
		if !deletes(old) || i >= len(namesakes) && parent == nil {
			continue
		}
		if like := s.SameObject(old, c, n); like != links.Different {
			races := !s.order.Precedes(order.DestroyStep(old), order.WriteStep(c))
			certain := n.Known && like == links.Same && races && parent == nil
			possible = append(possible, &hazard.Match{
				Subject: c, Target: old, Via: parent, Path: n.Name, Attribute: n.Name, Certain: certain,
				Evidence: &identity{equal: n.Known && like == links.Same || parent != nil},
			})
		}
	}
	return possible
}

// renamedParent returns a renamed object that the planned object holds at one of some paths, where the old object held it under its old address.
func renamedParent(s *renameSearch, old, planned *change.Change, paths []string) *change.Change {
	if len(s.Renamed) == 0 {
		return nil
	}
	for _, path := range paths {
		if will := s.After.Read(planned, path); len(will) > 0 {
			if parent := s.RenamedSource(will[0], s.Before.Read(old, path)...); parent != nil {
				return parent
			}
		}
	}
	return nil
}

// sameButForRenames reports whether each argument of a new object equals that of an old one, taking renamed objects as unchanged.
func sameButForRenames(s *renameSearch, old, planned *change.Change) bool {
	args, attributes := s.Before.Bodies(old)
	return !slices.ContainsFunc(planned.Args.Keys(), func(key string) bool {
		return s.Argument(old, planned, key) == links.Different && !covers(s, links.ValueAt(cmp.Or(args, attributes), key), planned.Args.Get(key))
	})
}

// covers reports whether an old value has all that a new one sets, at any depth, taking renamed objects as unchanged.
func covers(s *renameSearch, was, will *value.Value) bool {
	switch {
	case !links.IsSet(will) || was == nil:
		return !links.IsSet(will)
	case will.IsMapping() && was.IsMapping():
		return !slices.ContainsFunc(will.Keys(), func(key string) bool { return !covers(s, was.Get(key), will.Get(key)) })
	case will.IsSequence() && was.IsSequence() && will.Len() == was.Len():
		for i := range will.Len() {
			if !covers(s, was.At(i), will.At(i)) {
				return false
			}
		}
		return true
	default:
		return s.RenamedSource(will, was) != nil || links.Spelling(links.Verbatim).Compare(links.Reading{was}, links.Reading{will}) == links.Same
	}
}

// sameArguments reports whether a new object is known to be configured exactly as an existing one is.
func sameArguments(s *renameSearch, old, planned *change.Change) bool {
	if planned.Args == nil || !hasOwnValue(planned.Args) || planned.Args.HasAfterApply() || links.Apart(s.Before, old, s.After, planned) {
		return false
	}
	if old.Prior.Args != nil {
		return value.Same(old.Prior.Args, planned.Args)
	}
	comparer := diff.Comparer{Type: planned.Node.Type, Typed: s.Plan.Prior.Typed}
	result := comparer.Arguments(planned.Args, diff.Object{Stored: old.Prior.Stored})
	return old.Prior.Stored != nil && len(result.Changed)+len(result.Doubts) == 0
}

// hasOwnValue reports whether some argument does more than refer to other objects, which many objects may do alike.
func hasOwnValue(args *value.Value) bool {
	return slices.ContainsFunc(args.Keys(), func(key string) bool { return links.IsSet(args.Get(key)) && !args.Get(key).HasOrigin() })
}

func describeRenameWithoutMove(s *hazard.Search, m *hazard.Match) hazard.Description {
	if moduleRenameOf(m) != nil {
		return describeRenamedModule(m)
	}
	now, old := m.Subject.Name(), m.Target.Name()
	d := hazard.Description{
		Summary: old + " and " + now + either(m.Certain, " are", " seem to be") + " one object, which is deleted and created again",
		Detail:  "The two have the same " + cmp.Or(m.Path, "arguments") + ", and no moved block joins them. ",
		Steps:   []order.Step{order.DestroyStep(m.Target), order.WriteStep(m.Subject)},
		Related: []wire.Note{s.NoteDeleted(m.Target)},
	}
	switch unique, _ := m.Subject.Node.Type.Unique(); {
	case m.Via != nil:
		d.Detail += "It belongs to " + m.Via.Name() + ", which lacks a moved block too, so both are destroyed and made again."
	case m.Path == "" && m.Subject.Node.Type.Family() != m.Target.Node.Type.Family():
		d.Detail = "The two have the same values, and the one type seems to take the place of the other. " +
			"If the create runs first, it may fail because the object exists, or the delete may undo it."
	case m.Path == "" || s.Order.Precedes(d.Steps[0], d.Steps[1]):
		d.Detail += "The existing object is destroyed with all that it holds, and a new one takes its place."
	case unique.Overwrites:
		d.Detail += "The create does not wait for the delete. If it runs first it takes over the existing object, which the delete then removes."
		d.FailsAt = d.Steps[:1]
	default:
		d.Detail += "The create does not wait for the delete. If it runs first it " + either(m.Certain, "fails", "may fail") +
			", because the object exists. If it runs second, what the object held is lost."
		d.FailsAt = d.Steps[1:]
	}
	return d
}

func adviseMoving(t *fix.Task) fix.Advice {
	var from, to addr.Target
	if m := t.First(); moduleRenameOf(m) != nil {
		from.Module, to.Module = moduleRenameOf(m).from, moduleRenameOf(m).destination(t.Plan.Graph.Root)
	} else {
		from, to = m.Target.Addr.Target(), m.Subject.Addr.Target()
	}
	switch {
	case !from.IsModule() && t.First().Subject.Node.Type.IsCredential():
		return fix.Advice{
			Title: fmt.Sprintf("Give %s another name than %s, or move it if it is meant to be the same", to, from),
			How:   "A moved block would keep the old key, password or certificate, so plangraph writes none.",
		}
	case from.Block.Type != to.Block.Type:
		return fix.Advice{
			Title: fmt.Sprintf("Forget %s, and import the object as %s", from, to),
			How:   "Use a removed block with destroy = false, and an import block with the object's id. Some providers accept a moved block between the two types.",
		}
	case from.IsModule() && to.Module.HasWildcard():
		return fix.Advice{
			Title: fmt.Sprintf("Move %s to the key that it should have in %s", from, to.Module.Module()),
			How:   "The keys are not known offline. Name the instance that should keep the objects in a moved block, or with state mv.",
		}
	case !t.Plan.Dialect.HasMoved:
		return fix.Advice{Title: "Move the object in state before the apply", How: "Run: " + t.Command("state", "mv", from.String(), to.String()) + "."}
	case from.IsModule():
		return fix.Advice{Title: movedBlockTitle(edit.Move{From: from, To: to}), How: "Do so only if that is the instance that should keep the objects."}
	default:
		return fix.Advice{Title: movedBlockTitle(edit.Move{From: from, To: to})}
	}
}

var renameWithoutMoveExample = Example{
	Before: `
locals {
  users = ["ci", "ops"]
}

resource "aws_iam_user" "all" {
  count = 2
  name  = local.users[count.index]
}
`,
	After: `
locals {
  users = ["ci", "ops"]
}

resource "aws_iam_user" "all" {
  for_each = toset(local.users)
  name     = each.key
}
`,
}
