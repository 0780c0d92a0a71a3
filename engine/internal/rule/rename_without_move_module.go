package rule

import (
	"fmt"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/plan/unseen"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file finds the same mistake in a module whose source is not at hand, from its call alone.

// moduleRename is the Evidence of a match between two instances of such a module. The match has no Subject or Target.
type moduleRename struct {
	from, to addr.ModuleInstance
	// ambiguous says that another new instance is as likely to be the old one.
	ambiguous bool
}

func moduleRenameOf(m *hazard.Match) *moduleRename {
	rename, _ := m.Evidence.(*moduleRename)
	return rename
}

// destination returns the new address, with an index in place of each [*] of a count: the old index, or else 0.
// The [*] of a for_each stays.
func (r *moduleRename) destination(module *refgraph.Module) (to addr.ModuleInstance) {
	old := r.from.Calls()
	for i, call := range r.to.Calls() {
		if module = module.Calls[call.Name]; call.Key.Kind == addr.AnyKey && module.Call.Count != nil {
			if call.Key = addr.Index(0); i < len(old) && old[i].Key.Kind == addr.IntKey {
				call.Key = old[i].Key
			}
		}
		to = to.Child(call.Name, call.Key)
	}
	return to
}

// findRenamedModules matches each instance that is destroyed with the new instance that is most like it, if any is alike enough.
func findRenamedModules(s *hazard.Search) []*hazard.Match {
	var created, deleted []*change.OpaqueInstance
	for _, instance := range s.Plan.OpaqueInstances {
		if instance.Action == wire.Create {
			created = append(created, instance)
		} else if !instance.Addr.HasWildcard() {
			deleted = append(deleted, instance)
		}
	}
	// Exact copies are paired first, so that a merely similar instance does not take another's place.
	var matches []*hazard.Match
	for _, atLeast := range []likeness{sameArgumentsAndModule, mostArguments} {
		deleted = slices.DeleteFunc(deleted, func(old *change.OpaqueInstance) bool {
			at, like, ambiguous := likeliestHeir(s, old, created)
			if at < 0 || like < atLeast {
				return false
			}
			heir := created[at]
			created = slices.Delete(created, at, at+1)
			call := heir.Evaluated.Module
			matches = append(matches, &hazard.Match{
				Block: call.Expand, Range: call.Call.Header, Names: []string{string(heir.Addr), string(old.Addr)},
				Certain:  like >= sameCallRekeyed && (!ambiguous || rekeysCall(old, heir)) && !heir.Addr.HasWildcard(),
				Evidence: &moduleRename{from: old.Addr, to: heir.Addr, ambiguous: ambiguous},
			})
			return true
		})
	}
	return matches
}

// likeness says how much a new module instance is like a destroyed one.
type likeness uint8

const (
	unlike likeness = iota
	// mostArguments is another call of the same module, in which more than half of the arguments are equal.
	mostArguments
	// sameCallRekeyed is the same call, which has gained or lost count or for_each.
	sameCallRekeyed
	sameArgumentsAndModule
)

// likeliestHeir returns the index of the new instance that is most like an old one, or -1, and whether another is just as like it.
func likeliestHeir(s *hazard.Search, old *change.OpaqueInstance, created []*change.OpaqueInstance) (at int, best likeness, ambiguous bool) {
	at, bestShared := -1, 0
	for i, heir := range created {
		if s.Plan.Budget.SpendOutside(1) != nil {
			break
		}
		like, shared := compareInstances(old, heir)
		switch {
		case like == unlike:
		case like > best || like == best && shared > bestShared:
			at, best, bestShared, ambiguous = i, like, shared, false
		case like == best && shared == bestShared:
			ambiguous = true
		}
	}
	return at, best, ambiguous
}

// compareInstances returns how alike two instances are, and how many arguments they share.
func compareInstances(old, heir *change.OpaqueInstance) (likeness, int) {
	was, will := old.Evaluated.Arguments(), heir.Evaluated.Arguments()
	shared, all := 0, will.Len()
	if was != nil {
		if !old.Evaluated.Module.Call.SameModule(heir.Evaluated.Module.Call) {
			return unlike, 0
		}
		for i, name := range was.Keys() {
			if will.Get(name) == nil {
				all++
			} else if unseen.SameArgument(was.At(i), will.Get(name)) {
				shared++
			}
		}
	}
	sameCall := old.Addr.Module() == heir.Addr.Module()
	switch {
	case was != nil && shared == all && (all > 0 || !sameCall):
		return sameArgumentsAndModule, shared
	case rekeysCall(old, heir):
		return sameCallRekeyed, shared
	// The instances of one call share most arguments anyway, so there one key may well go while another comes.
	case !sameCall && 2*shared > all:
		return mostArguments, shared
	default:
		return unlike, 0
	}
}

// rekeysCall reports whether two instances are of one call that has gained, lost or swapped count or for_each.
func rekeysCall(old, heir *change.OpaqueInstance) bool {
	if old.Addr.Module() != heir.Addr.Module() {
		return false
	}
	rekeyed, will := false, heir.Addr.Calls()
	for i, was := range old.Addr.Calls() {
		if was.Key.Kind == will[i].Key.Kind && was.Key != will[i].Key {
			return false
		}
		rekeyed = rekeyed || was.Key != will[i].Key
	}
	return rekeyed
}

// groupRenames makes one finding of the renames between two resources, or two module calls.
func groupRenames(m *hazard.Match) string {
	if rename := moduleRenameOf(m); rename != nil {
		return string(rename.to.Module()) + ":" + string(rename.from.Module())
	}
	return hazard.BySubjectAndTarget(m)
}

func describeRenamedModule(m *hazard.Match) hazard.Description {
	rename := moduleRenameOf(m)
	d := hazard.Description{
		Summary: fmt.Sprintf("%s %s %s with no moved block, so all that it holds is destroyed and created again",
			rename.from, either(m.Certain, "becomes", "seems to become"), rename.to),
		Detail: "The address of every object in the module changes, and no moved block joins the two. " +
			"The source of the module is not at hand, so those objects are not named here.",
	}
	if rename.ambiguous {
		d.Detail += " Another new instance is as like the old one, so check which should keep its objects."
	}
	return d
}

// moveModules adds a moved block for the whole call if that is enough, or else for each instance.
func moveModules(t *fix.Task) []*fix.Candidate {
	var calls, instances []edit.Move
	for _, m := range t.Matches {
		rename := moduleRenameOf(m)
		// A moved block between two modules that are only alike could hand the objects of one to the other.
		if !m.Certain || rename.ambiguous || !t.Plan.Dialect.HasMoved {
			return nil
		}
		calls = append(calls, moduleMove(rename.from, rename.to))
		instances = append(instances, edit.Move{From: addr.Target{Module: rename.from}, To: addr.Target{Module: rename.to}})
	}
	var variants []*fix.Candidate
	for _, moves := range [][]edit.Move{slices.Compact(calls), instances} {
		for _, in := range slices.Compact([]*refgraph.Module{moduleOf(t, moves), t.Plan.Graph.Root}) {
			d, title := t.Draft(), "Add moved blocks for the instances of "+t.First().Block.Name
			edit.AddMoves(d, in, t.First().Block, moves)
			if len(moves) == 1 {
				title = movedBlockTitle(moves[0])
			}
			c := t.Edit(d, title, "What the module holds was not planned, because its source is not at hand.")
			c.MovesUnseen = func(object addr.Instance) bool {
				return slices.ContainsFunc(instances, func(m edit.Move) bool { return m.From.Contains(object) })
			}
			variants = append(variants, c)
		}
	}
	return variants
}
