package roots

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/graph"
	"github.com/plangraph/plangraph/engine/internal/input/settings"
	"github.com/plangraph/plangraph/engine/wire"
)

// link says that a root reads the outputs of another, or waits for it.
type link struct {
	// to is the root that is read, and reason is why the reader is applied after it.
	to     *root
	reason wire.Reason
	// isCurrent is false for a link that only the previous configuration has.
	isCurrent bool
	// isGuess says that some of the backend's settings were not known, so that the state may be another root's.
	isGuess bool
	// namesFolder says that it is a Terragrunt dependency, which needs the other root's files and not only its state.
	namesFolder bool
	// passesOutputs is false for a link that only gives an order, and for one in a loop.
	passesOutputs bool
	// release is set when the reader must be applied first. It then takes the place of reason.
	release *wire.Reason
}

func (t *root) linkTo(other *root) *link {
	if i := slices.IndexFunc(t.links, func(l *link) bool { return l.to == other }); i >= 0 {
		return t.links[i]
	}
	return nil
}

// locate is the stage that finds the Connections of each root, on each side where they may differ.
func (r *Run) locate() []wire.Need {
	type work struct {
		*definition
		needs []wire.Need
	}
	var pending []*work
	for _, t := range r.roots {
		for _, d := range []*definition{t.now, t.before} {
			if d != nil && d.connections == nil && (d == t.now || t.reach == reached) {
				pending = append(pending, &work{definition: d})
			}
		}
	}
	inParallel(r, pending, func(w *work) {
		var found Connections
		// A bug must not hide the other roots. If this root is planned, it shows there.
		_ = r.options.Guard(func() { found, w.needs = w.side.kindOf(w.dir).Locate(r, w.definition) })
		if len(w.needs) == 0 || !r.gathering {
			w.connections = &found
		}
	})
	var needs []wire.Need
	for _, w := range pending {
		needs = append(needs, w.needs...)
	}
	return needs
}

// link is the stage that links each root to those that it reads.
func (r *Run) link() []wire.Need {
	r.pairMovedRoots()
	r.warnOfMovedStates()
	r.warnOfSharedStates()
	r.states = newStateIndex(r.roots)
	for _, t := range r.roots {
		for _, d := range []*definition{t.now, t.before} {
			if d != nil && d.connections != nil && t.now != nil {
				r.addLinks(t, d)
			}
		}
	}
	r.sortByReads()
	return nil
}

func (r *Run) addLinks(t *root, d *definition) {
	add := func(added link) {
		if l := t.linkTo(added.to); l != nil {
			l.passesOutputs = l.passesOutputs || added.passesOutputs
		} else if added.to != t {
			added.isCurrent = d == t.now
			t.links = append(t.links, &added)
		}
	}
	for _, read := range d.connections.Reads {
		found, isGuess := r.states.at(path.Join(d.dir, read.Dir), t.Environment), false
		if read.Dir == "" {
			found, isGuess = r.states.find(read.State, t)
		}
		if read.Dir == "" && len(found) == 0 && d == t.now && t.guessedFrom == nil {
			r.unlinkedReads = append(r.unlinkedReads, unlinkedRead{t, read.State})
		}
		for _, to := range found {
			reason := wire.Reason{Rule: wire.RootReadsOutputs, Text: read.Block + " reads the outputs of " + to.String() + ".", Range: r.placeFromTop(d, read.Range)}
			if isGuess {
				reason.Text += " That is a guess from the state's name: not all of the backend's settings are known offline."
			}
			if read.OnlyOrders {
				reason.Rule, reason.Text = wire.RootDependsOn, read.Block+" puts "+t.String()+" after "+to.String()+"."
			}
			add(link{to: to, reason: reason, isGuess: isGuess, namesFolder: read.Dir != "", passesOutputs: len(found) == 1 && !read.OnlyOrders})
		}
	}
	if d != t.now {
		return
	}
	for _, dependency := range d.env.DependsOn {
		for _, dir := range r.states.dirsMatching(dependency.Pattern) {
			for _, to := range r.states.at(dir, cmp.Or(dependency.Environment, t.Environment)) {
				text := "The settings say that " + t.String() + " depends on " + to.String() + "."
				add(link{to: to, reason: wire.Reason{Rule: wire.RootDependsOn, Text: text, Range: r.placeOfSettings(dependency.Range)}})
			}
		}
	}
}

// sortByReads sets inReadOrder. Roots that read each other in a loop are planned without each other's outputs.
func (r *Run) sortByReads() {
	var reads graph.Graph[*link]
	ids := map[*root]int{}
	for _, t := range r.roots {
		ids[t] = reads.Add()
	}
	for _, t := range r.roots {
		for l := range t.outputLinks() {
			reads.Wait(ids[t], ids[l.to], l)
		}
	}
	sorting := reads.Sort()
	for _, id := range sorting.Order {
		r.inReadOrder = append(r.inReadOrder, r.roots[id])
		for _, arc := range reads.Waits[id] {
			arc.Label.passesOutputs = !sorting.SameSCC(id, arc.On)
			arc.Label.to.hasReaders = true
		}
	}
}

// outputLinks yields the links through which a root gets outputs.
func (t *root) outputLinks() iter.Seq[*link] {
	return func(yield func(*link) bool) {
		for _, l := range t.links {
			if l.passesOutputs && !yield(l) {
				return
			}
		}
	}
}

// stateIndex finds roots by their folder, and by where their state is on either side.
type stateIndex struct {
	byDir map[string][]*root
	byKey map[stateKey][]storedState
}

type storedState struct {
	Location
	owner *root
}

func newStateIndex(roots []*root) stateIndex {
	ix := stateIndex{byDir: map[string][]*root{}, byKey: map[stateKey][]storedState{}}
	for _, t := range roots {
		for _, d := range []*definition{t.now, t.before} {
			if d == nil || t.guessedFrom != nil {
				continue
			}
			if !slices.Contains(ix.byDir[d.dir], t) {
				ix.byDir[d.dir] = append(ix.byDir[d.dir], t)
			}
			if c := d.connections; c != nil && c.State != (Location{}) {
				ix.byKey[c.State.stateKey] = append(ix.byKey[c.State.stateKey], storedState{c.State, t})
			}
		}
	}
	return ix
}

// at returns the root in a folder that has an environment, or else all the roots there.
func (ix stateIndex) at(dir, environment string) []*root {
	return preferring(ix.byDir[dir], func(t *root) bool { return t.Environment == environment })
}

func (ix stateIndex) dirsMatching(pattern string) []string {
	if ix.byDir[pattern] != nil {
		return []string{pattern}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(ix.byDir)), func(dir string) bool { return !settings.Matches(pattern, dir) })
}

// find returns the root whose state a reader finds at a location. It returns several only if they are environments of
// one folder that the location does not tell apart.
func (ix stateIndex) find(location Location, reader *root) (found []*root, isGuess bool) {
	var exact []*root
	for _, stored := range ix.byKey[location.stateKey] {
		owner := stored.owner
		switch {
		case !stored.isLikely(location):
		case stored.isExact() && location.isExact():
			exact = append(exact, owner)
		case owner.Environment == reader.Environment || owner.Environment == "" || reader.Environment == "":
			found = append(found, owner)
		}
	}
	if isGuess = len(exact) == 0; !isGuess {
		found = exact
	}
	found = preferring(slices.Compact(found), func(t *root) bool { return t.now != nil })
	found = preferring(found, func(t *root) bool { return t.Environment == reader.Environment })
	if slices.ContainsFunc(found, func(t *root) bool { return t.Path != found[0].Path }) {
		return nil, false
	}
	return found, isGuess
}

// preferring returns the roots that pass a test, or all of them if none does.
func preferring(roots []*root, test func(*root) bool) []*root {
	if !slices.ContainsFunc(roots, test) {
		return roots
	}
	return slices.DeleteFunc(slices.Clone(roots), func(t *root) bool { return !test(t) })
}
