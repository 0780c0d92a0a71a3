package hazard

import (
	"cmp"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/change"
	"github.com/plangraph/plangraph/engine/internal/diff"
	"github.com/plangraph/plangraph/engine/internal/facts"
	"github.com/plangraph/plangraph/engine/internal/value"
	"github.com/plangraph/plangraph/engine/wire"
)

var renameWithoutMove = &Rule{
	ID:      RenameWithoutMove,
	Doc:     "One real object is deleted at its old address and created at a new one. The create fails because the object exists, or the delete removes the new one.",
	Signal:  "A delete and a create have the same type, or versions of it, and the same identity. For a type with no name, all their arguments are equal.",
	NotWhen: "A `moved` block covers them, or the name, parent, region or account differs.",
	Remedy:  "Add a `moved` block. Across types, use a `removed` block that does not destroy, and an `import` block.",
	Severity: "`error` when the facts say that the two are one object and the delete does not come first. " +
		"Otherwise `warning`: the object is still destroyed and made again.",
	find:  findRenameWithoutMove,
	tell:  tellRenameWithoutMove,
	needs: wholeOrder,
}

func findRenameWithoutMove(s *search) []*Match {
	deleted, kinds := map[string][]*change.Change{}, map[string][]string{}
	for _, c := range s.managed(deletes) {
		kind := s.kind(c)
		if deleted[kind] == nil {
			kinds[family(kind)] = append(kinds[family(kind)], kind)
		}
		deleted[kind] = append(deleted[kind], c)
	}
	if len(deleted) == 0 {
		return nil
	}
	var matches []*Match
	taken := map[*change.Change]bool{}
	for _, c := range s.managed(func(c *change.Change) bool { return c.Action == wire.Create && !c.NotApplied }) {
		for _, kind := range kinds[family(s.kind(c))] {
			if m := s.renamed(c, deleted[kind], taken); m != nil {
				matches, taken[m.Target] = append(matches, m), true
				break
			}
		}
	}
	return matches
}

// renamed matches a new object with the one among some deleted objects of one kind that it stands for.
func (s *search) renamed(c *change.Change, deleted []*change.Change, taken map[*change.Change]bool) *Match {
	n, named := s.identityNaming(c)
	name := s.future.read(c, n.name)
	if !named || len(name) == 0 {
		for _, old := range deleted[:min(len(deleted), mostNamesakes)] {
			if !taken[old] && s.shareAPI(old, c) && s.sameArguments(old, c) {
				return &Match{Subject: c, Target: old}
			}
		}
		return nil
	}
	for _, v := range name {
		for _, old := range s.past.lookUpWithin(facts.Ref{Type: s.kind(deleted[0]), Path: n.name}, n.scope, v, s.future, c, n.name) {
			if !deletes(old) || taken[old] {
				continue
			}
			if like := s.sameObject(old, c, n); like != different {
				races := !s.order().Precedes(DestroyStep(old), WriteStep(c))
				return &Match{Subject: c, Target: old, Path: n.name, Attribute: n.name, Certain: n.known && like == same && races && !assumed(c)}
			}
		}
	}
	return nil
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
