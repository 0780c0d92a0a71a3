package roots

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
)

// This file compares the places where roots keep their state: between the two sides, and between roots.

// pairMovedRoots makes one root of a removed and an added one that keep their state in the same remote place.
func (r *Run) pairMovedRoots() {
	removed, moved := map[Location]*root{}, map[*root]bool{}
	for _, t := range r.roots {
		if state := t.latest().connections.State; t.now == nil && state.isExact() && state.backend != "local" {
			removed[state] = t
		}
	}
	for _, t := range r.roots {
		if old := removed[t.latest().connections.State]; t.before == nil && old != nil && !moved[old] {
			t.before, t.Status, moved[old] = old.before, "", true
			if old.Path != t.Path {
				t.PreviousPath = old.Path
			}
		}
	}
	r.roots = slices.DeleteFunc(r.roots, func(t *root) bool { return moved[t] })
}

// warnOfMovedStates reports the roots that keep their state in another place than before.
func (r *Run) warnOfMovedStates() {
	var moved []string
	for _, t := range r.roots {
		if t.now == nil || t.before == nil || t.before.connections == nil || t.guessedFrom != nil {
			continue
		}
		if now, before := t.now.connections.State, t.before.connections.State; now.differsFrom(before) {
			moved = append(moved, t.String())
		}
	}
	if len(moved) > 0 {
		r.report(diag.Warningf("state-moves", hcl.Range{}, "The backend names another state than before",
			"These plans hold only if the state is moved too, as by init -migrate-state. Otherwise everything is created again: %s.", listSome(moved)))
	}
}

// warnOfSharedStates reports the roots in different folders that name one state, if the change reaches any of them.
func (r *Run) warnOfSharedStates() {
	var places []Location
	owners := map[Location][]*root{}
	for _, t := range r.roots {
		if t.now == nil || t.guessedFrom != nil || !t.now.connections.State.isExact() {
			continue
		}
		state := t.now.connections.State
		if owners[state] == nil {
			places = append(places, state)
		}
		owners[state] = append(owners[state], t)
	}
	for _, state := range places {
		sharing := owners[state]
		inOtherFolder := func(t *root) bool { return t.Path != sharing[0].Path }
		if !slices.ContainsFunc(sharing, inOtherFolder) || !slices.ContainsFunc(sharing, func(t *root) bool { return t.reach == reached }) {
			continue
		}
		var names []string
		for _, t := range sharing {
			t.SharesState, names = true, append(names, t.String())
		}
		r.report(diag.Warningf("state-shared", hcl.Range{}, "Several roots name the same state",
			"These plans hold only if each has a workspace or a -backend-config of its own. Otherwise an apply of one destroys "+
				"the objects of the others: %s.", listSome(names)))
	}
}
