package rule

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

var indexShift = &Rule{
	ID: "index-shift",
	Doc: Doc{
		Brief:    "Instances take over the identities of their neighbours",
		Problem:  "Editing the middle of a list that `count` goes over hands each later instance the identity of its neighbour.",
		Signal:   "The new name at one index equals the old name at another. For a type with no name, an argument that forces replacement does.",
		NotWhen:  "Only the end of the list changes, or `moved` blocks cover the edit.",
		Severity: "`error` when the facts say that the name identifies the object, and otherwise `warning`.",
		Remedy:   "Use `for_each` keyed by name, with one `moved` block for each instance that is kept.",
		Example:  indexShiftExample,
	},
	Requires: hazard.AllChanges,
	Find:     findIndexShift,
	GroupBy:  hazard.BySubjectAndTarget,
	Describe: describeIndexShift,
	Order:    eachPairing(freeNameFirst),
	Remedy: fix.Remedy{
		Strategies:    []fix.Strategy{{Propose: keyByName}},
		Advise:        adviseForEach,
		SparesObjects: true,
	},
}

// findIndexShift matches each Subject that gets, in Path, the name that a Target has now.
// The two differ only in an index, of the resource or of a module.
func findIndexShift(s *hazard.Search) []*hazard.Match {
	var matches []*hazard.Match
	done := map[*refgraph.Node]bool{}
	for _, c := range s.Managed(func(c *change.Change) bool { return c.Prior != nil && writes(c) }) {
		if !done[c.Node] {
			done[c.Node] = true
			for _, siblings := range byIndex(s.ByNode[c.Node]) {
				matches = append(matches, shifted(s, siblings)...)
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

// shifted tries each argument that may identify the instances, the surest first, and returns the matches of the first that gives any.
func shifted(s *hazard.Search, siblings []*change.Change) []*hazard.Match {
	at := slices.IndexFunc(siblings, func(c *change.Change) bool { return c.Prior != nil && writes(c) })
	if len(siblings) < 2 || at < 0 {
		return nil
	}
	changed := siblings[at]
	var tries []links.Naming
	if n, named := s.IdentityNaming(changed); named && len(s.After.Read(changed, n.Name)) > 0 {
		tries = []links.Naming{n, {Name: n.Name}}
	} else {
		tries = []links.Naming{{Name: s.After.NameOf(changed)}, {Name: changed.Node.Type.NameTag()}}
		for _, d := range changed.Differences {
			// An argument that a pack shows to change in place may still be what tells the instances apart.
			t := changed.Node.Type
			mayName := !t.Listed() && (d.Effect == provider.Unknown || t.Block("") != nil && !t.Descriptive(d.Top()))
			if d.Effect == provider.Always || t.StandsIn() || mayName {
				tries = append(tries, links.Naming{Name: d.Path})
			}
		}
	}
	for _, n := range tries {
		edited := func(c *change.Change) bool {
			return links.Alters(c, n.Name) || slices.ContainsFunc(n.Scope, func(path string) bool { return links.Alters(c, path) })
		}
		if !slices.ContainsFunc(siblings, edited) || !n.Known && !links.ShareAPI(changed, changed) {
			continue
		}
		if matches := shiftedBy(s, siblings, n); len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// shiftedBy matches each instance that is given the name, as n defines it, that one of its siblings has now.
func shiftedBy(s *hazard.Search, siblings []*change.Change, n links.Naming) []*hazard.Match {
	// owners holds nil for a value that several instances have, since it then identifies none.
	owners := map[uint64]*change.Change{}
	for _, c := range siblings {
		for _, key := range identityKeys(s.Before, c, n) {
			if owner, shared := owners[key]; !shared {
				owners[key] = c
			} else if owner != c {
				owners[key] = nil
			}
		}
	}
	var matches []*hazard.Match
	for _, c := range siblings {
		if !writes(c) {
			continue
		}
		for _, key := range identityKeys(s.After, c, n) {
			if old := owners[key]; old != nil && old != c && old.Action != wire.NoOp && !links.Apart(s.Before, old, s.After, c) {
				path := n.Name
				if i := slices.IndexFunc(n.Scope, func(scope string) bool { return links.Alters(c, scope) }); i >= 0 && !links.Alters(c, path) {
					path = n.Scope[i]
				}
				matches = append(matches, &hazard.Match{Subject: c, Target: old, Path: path, Attribute: path, Certain: n.Known})
				break
			}
		}
	}
	return matches
}

// identityKeys returns a key for each way that an object's name is known, as configured and as stored, together with its scope.
func identityKeys(sd *links.Side, c *change.Change, n links.Naming) []uint64 {
	if n.Name == "" {
		return nil
	}
	var keys []uint64
	place := sd.PlaceKey(c, n.Scope)
	for _, v := range sd.Read(c, n.Name) {
		if key, ok := links.SpellingAt(c, n.Name).Key(v); ok {
			keys = append(keys, key^place)
		}
	}
	return keys
}

func describeIndexShift(s *hazard.Search, m *hazard.Match) hazard.Description {
	taker, giver := m.Subject.Name(), m.Target.Name()
	d := hazard.Description{
		Summary: taker + " takes over the " + m.Path + " of " + giver,
		Detail: "Instances are matched by their index, and an edit to the list has moved its elements. So " + taker + " is " +
			either(updates(m.Subject), "updated", "created") + " with the " + m.Path + " that " + giver + " has now, although that object could have stayed as it is. " +
			either(m.Certain, "If it goes first, the two collide.", "If that value must be unique and it goes first, the two collide."),
		Steps:   []order.Step{order.DestroyStep(m.Target), order.WriteStep(m.Target), order.WriteStep(m.Subject)},
		FailsAt: []order.Step{order.WriteStep(m.Subject)},
	}
	if r := m.Subject.Node.Resource; r != nil && r.Count != nil {
		d.Related = []wire.Note{{Text: "count numbers the instances.", Range: s.Place(r.Count.Range())}}
	}
	return d
}

func adviseForEach(t *fix.Task) fix.Advice {
	return fix.Advice{
		Title: "Use for_each, keyed by name, for " + t.First().Subject.Node.Name,
		How:   "Add a moved block from each old index to its key. Until then, add and remove only at the end of the list.",
	}
}

var indexShiftExample = Example{
	Before: `
locals {
  names = ["logs", "media"]
}

resource "aws_s3_bucket" "all" {
  count  = length(local.names)
  bucket = "example-${local.names[count.index]}"
}
`,
	After: `
locals {
  names = ["audit", "logs", "media"]
}

resource "aws_s3_bucket" "all" {
  count  = length(local.names)
  bucket = "example-${local.names[count.index]}"
}
`,
}
