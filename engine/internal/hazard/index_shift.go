package hazard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider/facts"
	"github.com/plangraph/plangraph/engine/wire"
)

var indexShift = &Rule{
	ID:       IndexShift,
	Doc:      "Editing the middle of a list that `count` goes over hands each later instance the identity of its neighbour.",
	Signal:   "The new name at one index equals the old name at another. For a type with no name, an argument that forces replacement does.",
	NotWhen:  "Only the end of the list changes, or `moved` blocks cover the edit.",
	Remedy:   "Use `for_each` keyed by name, with one `moved` block for each instance that is kept.",
	Severity: "`error` when the facts say that the name identifies the object, and otherwise `warning`.",
	find:     findIndexShift,
	tell:     tellIndexShift,
	needs:    allChanges,
}

func findIndexShift(s *search) []*Match {
	var matches []*Match
	done := map[*refgraph.Node]bool{}
	for _, c := range s.managed(func(c *change.Change) bool { return c.Prior != nil && writes(c) }) {
		if !done[c.Node] {
			done[c.Node] = true
			for _, siblings := range byIndex(s.byNode[c.Node]) {
				matches = append(matches, s.shifted(siblings)...)
			}
		}
	}
	return matches
}

// byIndex groups the instances of a resource that differ only in keys that are numbers.
func byIndex(instances []*change.Change) [][]*change.Change {
	var groups [][]*change.Change
	places := map[string]int{}
	for _, c := range instances {
		var name strings.Builder
		for _, call := range append(c.Addr.Module.Calls(), addr.Call{Key: c.Addr.Key}) {
			if _, err := strconv.Atoi(call.Key.Str); err != nil && call.Key.Kind != addr.IntKey {
				name.WriteString(call.Key.String())
			}
			name.WriteByte('.')
		}
		at, seen := places[name.String()]
		if !seen {
			at, groups = len(groups), append(groups, nil)
			places[name.String()] = at
		}
		if c.Deposed == "" {
			groups[at] = append(groups[at], c)
		}
	}
	return groups
}

// shifted tries what may identify the instances, the surest first, and returns the matches of the first that has any.
func (s *search) shifted(siblings []*change.Change) []*Match {
	at := slices.IndexFunc(siblings, func(c *change.Change) bool { return c.Prior != nil && writes(c) })
	if len(siblings) < 2 || at < 0 {
		return nil
	}
	changed := siblings[at]
	var tries []naming
	if n, named := s.identityNaming(changed); named && len(s.future.read(changed, n.name)) > 0 {
		tries = []naming{n, {name: n.name}}
	} else {
		tries = []naming{{name: s.future.nameOf(changed)}, {name: "tags.Name"}}
		for _, d := range changed.Differences {
			if d.Effect == facts.Always || isStandIn(changed) || d.Effect == facts.Unknown && !s.factsOf(changed).Listed() {
				tries = append(tries, naming{name: d.Path})
			}
		}
	}
	for _, n := range tries {
		edited := func(c *change.Change) bool {
			return differs(c, n.name) || slices.ContainsFunc(n.scope, func(path string) bool { return differs(c, path) })
		}
		if !slices.ContainsFunc(siblings, edited) || !n.known && !s.shareAPI(changed, changed) {
			continue
		}
		if matches := s.shiftedBy(siblings, n); len(matches) > 0 {
			return matches
		}
	}
	return nil
}

func (s *search) shiftedBy(siblings []*change.Change, n naming) []*Match {
	// owners holds nil for an identity that several instances have, which is then none.
	owners := map[uint64]*change.Change{}
	for _, c := range siblings {
		for _, key := range s.past.identityKeys(c, n) {
			if owner, shared := owners[key]; !shared {
				owners[key] = c
			} else if owner != c {
				owners[key] = nil
			}
		}
	}
	var matches []*Match
	for _, c := range siblings {
		if !writes(c) {
			continue
		}
		for _, key := range s.future.identityKeys(c, n) {
			if old := owners[key]; old != nil && old != c && old.Action != wire.NoOp && !apart(s.past, old, s.future, c) {
				path := n.name
				if i := slices.IndexFunc(n.scope, func(scope string) bool { return differs(c, scope) }); i >= 0 && !differs(c, path) {
					path = n.scope[i]
				}
				matches = append(matches, &Match{Subject: c, Target: old, Path: path, Attribute: path, Certain: n.known})
				break
			}
		}
	}
	return matches
}

// identityKeys returns a key for each way that an object's name is known, as configured and as stored, together with its scope.
func (sd *side) identityKeys(c *change.Change, n naming) []uint64 {
	if n.name == "" {
		return nil
	}
	var keys []uint64
	place := sd.placeKey(c, n.scope)
	for _, v := range sd.read(c, n.name) {
		if key, ok := sd.spellingAt(c, n.name).key(v); ok {
			keys = append(keys, key^place)
		}
	}
	return keys
}

func tellIndexShift(s *search, m *Match) account {
	taker, giver := m.Subject.Name(), m.Target.Name()
	told := account{
		summary: taker + " takes over the " + m.Path + " of " + giver,
		detail: "Instances are matched by their index, and an edit to the list has moved its elements. So " + taker + " is " +
			either(updates(m.Subject), "updated", "created") + " with the " + m.Path + " that " + giver + " has now, although that object could have stayed as it is. " +
			either(m.Certain, "If it goes first, the two collide.", "If that value must be unique and it goes first, the two collide."),
		steps:   []string{DestroyStep(m.Target), WriteStep(m.Target), WriteStep(m.Subject)},
		failsAt: []string{WriteStep(m.Subject)},
	}
	if r := m.Subject.Node.Resource; r != nil && r.Count != nil {
		told.related = []wire.Note{{Text: "count numbers the instances.", Range: s.Inputs.Place(r.Count.Range())}}
	}
	return told
}
