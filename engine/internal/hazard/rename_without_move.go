package hazard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/diff"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var renameWithoutMove = &Rule{
	ID:      RenameWithoutMove,
	Doc:     "One real object is deleted at its old address and created at a new one. The create fails because the object exists, or the delete removes the new one.",
	Signal:  "A delete and a create have the same type, or versions of it, and the same identity. For a type with no name, all their arguments are equal. Two parents that are such a pair count as one.",
	NotWhen: "A `moved` block covers them, or the name, parent, region or account differs.",
	Remedy:  "Add a `moved` block. Across types, use a `removed` block that does not destroy, and an `import` block.",
	Severity: "`error` when the facts say that the two are one object and the delete does not come first. " +
		"Otherwise `warning`: the object is still destroyed and made again.",
	find:  findRenameWithoutMove,
	tell:  tellRenameWithoutMove,
	needs: wholeOrder,
}

func findRenameWithoutMove(s *search) []*Match {
	deleted, byKeys, kinds := map[string][]*change.Change{}, map[string][]*change.Change{}, map[string][]string{}
	for _, c := range s.managed(deletes) {
		kind := s.kind(c)
		if deleted[kind] == nil {
			kinds[family(kind)] = append(kinds[family(kind)], kind)
		}
		deleted[kind] = append(deleted[kind], c)
		if keys := keysOf(kind, c); len(byKeys[keys]) < maxNamesakes {
			byKeys[keys] = append(byKeys[keys], c)
		}
	}
	if len(deleted) == 0 {
		return nil
	}
	// A parent is matched before the objects that read from it.
	rank := make(map[*refgraph.Node]int, len(s.Plan.Graph.Order))
	for i, node := range s.Plan.Graph.Order {
		rank[node] = i
	}
	created := s.managed(func(c *change.Change) bool { return c.Action == wire.Create && !c.NotApplied })
	ordered := slices.SortedStableFunc(slices.Values(created), func(a, b *change.Change) int { return rank[a.Node] - rank[b.Node] })
	s.renames = map[*change.Change]*Match{}
	defer func() { s.renames = nil }()
	taken := map[*change.Change]bool{}
	for _, c := range ordered {
		for _, kind := range kinds[family(s.kind(c))] {
			likeliest := slices.Concat(byKeys[keysOf(kind, c)], deleted[kind][:min(len(deleted[kind]), maxNamesakes)])
			if m := s.renamed(c, likeliest, taken); m != nil {
				s.renames[c], taken[m.Target] = m, true
				break
			}
		}
	}
	var matches []*Match
	for _, c := range created {
		if m := s.renames[c]; m != nil {
			matches = append(matches, m)
		}
	}
	return matches
}

// keysOf is equal for the objects of a kind that have the same instance keys, which a rename most often keeps.
func keysOf(kind string, c *change.Change) string {
	keys := []string{kind}
	for _, call := range c.Addr.Module.Calls() {
		keys = append(keys, call.Key.String())
	}
	return strings.Join(append(keys, c.Addr.Key.String()), "")
}

// renamed matches a new object with the deleted one that it stands for. It finds one of a kind by its name, or else among the likeliest.
func (s *search) renamed(c *change.Change, likeliest []*change.Change, taken map[*change.Change]bool) *Match {
	n, named := s.identityNaming(c)
	name := s.future.read(c, n.name)
	if !named || len(name) == 0 {
		for _, old := range likeliest {
			if taken[old] || c.Args == nil || !s.shareAPI(old, c) {
				continue
			}
			if parent := s.renamedParent(old, c, c.Args.Keys()); parent != nil && s.sameButForRenames(old, c) || s.sameArguments(old, c) {
				return &Match{Subject: c, Target: old, Via: parent}
			}
		}
		return nil
	}
	var namesakes []*change.Change
	for _, v := range name {
		namesakes = append(namesakes, s.past.lookUpWithin(facts.Ref{Type: s.kind(likeliest[0]), Path: n.name}, n.scope, v, s.future, c, n.name)...)
	}
	paths := append([]string{n.name}, n.scope...)
	for i, old := range slices.Concat(namesakes, likeliest) {
		parent := s.renamedParent(old, c, paths)
		if !deletes(old) || taken[old] || i >= len(namesakes) && parent == nil {
			continue
		}
		if like := s.sameObject(old, c, n); like != different {
			races := !s.order().Precedes(DestroyStep(old), WriteStep(c))
			certain := n.known && like == same && races && !assumed(c) && parent == nil
			return &Match{Subject: c, Target: old, Via: parent, Path: n.name, Attribute: n.name, Certain: certain}
		}
	}
	return nil
}

// renamedSource returns the renamed object that an unknown value is copied from, if an old value is the same attribute of its old self.
func (s *search) renamedSource(will *value.Value, was ...*value.Value) *change.Change {
	origin, copied := will.Copied()
	if !copied || !will.HasAfterApply() {
		return nil
	}
	m := s.renames[s.future.at(*origin.Instance)]
	if m == nil {
		return nil
	}
	for _, v := range was {
		if old, ok := v.Copied(); ok && old.Attribute == origin.Attribute && s.past.at(*old.Instance) == m.Target {
			return m.Subject
		}
		if stored := s.past.read(m.Target, origin.Attribute); len(stored) > 0 && spelling(verbatim).compare(reading{v}, stored) == same {
			return m.Subject
		}
	}
	return nil
}

// renamedParent returns a renamed object that a new object holds in one of some arguments, as an old one held its old self.
func (s *search) renamedParent(old, planned *change.Change, paths []string) *change.Change {
	for _, path := range paths {
		if will := s.future.read(planned, path); len(will) > 0 && len(s.renames) > 0 {
			if parent := s.renamedSource(will[0], s.past.read(old, path)...); parent != nil {
				return parent
			}
		}
	}
	return nil
}

// sameButForRenames reports whether each argument of a new object is that of an old one, once what it reads is moved.
func (s *search) sameButForRenames(old, planned *change.Change) bool {
	args, attributes := s.past.bodies(old)
	return !slices.ContainsFunc(planned.Args.Keys(), func(key string) bool {
		return s.compareOver(old, planned, key) == different && !s.covers(valueAt(cmp.Or(args, attributes), key), planned.Args.Get(key))
	})
}

// covers reports whether an old value has all that a new one sets, at any depth, once what that reads is moved.
func (s *search) covers(was, will *value.Value) bool {
	switch {
	case !isSet(will) || was == nil:
		return !isSet(will)
	case will.IsMapping() && was.IsMapping():
		return !slices.ContainsFunc(will.Keys(), func(key string) bool { return !s.covers(was.Get(key), will.Get(key)) })
	case will.IsSequence() && was.IsSequence() && will.Len() == was.Len():
		for i := range will.Len() {
			if !s.covers(was.At(i), will.At(i)) {
				return false
			}
		}
		return true
	default:
		return s.renamedSource(will, was) != nil || spelling(verbatim).compare(reading{was}, reading{will}) == same
	}
}

// sameArguments reports whether a new object is known to be configured exactly as an existing one is.
func (s *search) sameArguments(old, planned *change.Change) bool {
	if planned.Args == nil || !hasOwnValue(planned.Args) || planned.Args.HasAfterApply() || apart(s.past, old, s.future, planned) {
		return false
	}
	if old.Prior.Args != nil {
		return value.Same(old.Prior.Args, planned.Args)
	}
	comparer := diff.Comparer{Facts: s.factsOf(planned), Typed: s.Plan.Prior.Typed}
	result := comparer.Arguments(planned.Args, diff.Object{Stored: old.Prior.Stored})
	return old.Prior.Stored != nil && len(result.Changed)+len(result.Doubts) == 0
}

// hasOwnValue reports whether some argument does more than refer to other objects, which many objects may do alike.
func hasOwnValue(args *value.Value) bool {
	return slices.ContainsFunc(args.Keys(), func(key string) bool { return isSet(args.Get(key)) && !args.Get(key).HasOrigin() })
}

func tellRenameWithoutMove(s *search, m *Match) account {
	now, old := m.Subject.Name(), m.Target.Name()
	told := account{
		summary: old + " and " + now + either(m.Certain, " are", " seem to be") + " one object, which is deleted and created again",
		detail:  "The two have the same " + cmp.Or(m.Path, "arguments") + ", and no moved block joins them. ",
		steps:   []string{DestroyStep(m.Target), WriteStep(m.Subject)},
		related: []wire.Note{s.noteDeleted(m.Target)},
	}
	switch unique, _ := s.factsOf(m.Subject).Unique(); {
	case m.Via != nil:
		told.detail += "It belongs to " + m.Via.Name() + ", which lacks a moved block too, so both are destroyed and made again."
	case m.Path == "" || s.order().Precedes(told.steps[0], told.steps[1]):
		told.detail += "The existing object is destroyed with all that it holds, and a new one takes its place."
	case unique.Overwrites:
		told.detail += "The create does not wait for the delete. If it runs first it takes over the existing object, which the delete then removes."
		told.failsAt = told.steps[:1]
	default:
		told.detail += "The create does not wait for the delete. If it runs first it " + either(m.Certain, "fails", "may fail") +
			", because the object exists. If it runs second, what the object held is lost."
		told.failsAt = told.steps[1:]
	}
	return told
}
