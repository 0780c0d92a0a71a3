package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
)

// candidate is a fix that is not yet verified.
type candidate struct {
	title, note string
	stages      []stage
	// holds are links that must be let go of before their object is destroyed.
	holds []hold
	liberties
}

// liberties say how the end state may differ from the one that the user asked for.
type liberties struct {
	// alters holds the arguments that get another value on purpose. Whatever reads their resource may follow.
	alters map[addr.Resource][]string
	// formerly gives the address that the request's own plan has for an instance that the fix calls otherwise.
	formerly func(addr.Instance) addr.Instance
	// rekeys says that an instance gets a new key, so that the request's plan may have kept the wrong objects.
	rekeys func(addr.Instance) bool
	// forgets is a resource that leaves the state and is not destroyed.
	forgets addr.Resource
}

type hold struct{ holder, held addr.Instance }

// stage is one apply.
type stage struct {
	title string
	// edits is nil for the request's own files.
	edits *draft.Draft
	mode  change.Mode
	// installs says that the edits call a module, which must be installed first.
	installs bool
}

// edit returns the candidate that makes edits and applies as the user would have.
func (t *task) edit(d *draft.Draft, title, note string) *candidate {
	return &candidate{title: title, note: note, stages: []stage{{title: "Make the edit and apply", edits: d, mode: t.Stage.Mode}}}
}

// rollout returns the candidate that runs some stages, and then the user's own apply under the title last.
func (t *task) rollout(title, note string, stages []stage, last string) *candidate {
	return &candidate{title: title, note: note, stages: append(stages, stage{title: last, mode: t.Stage.Mode})}
}

// targeted returns the user's options with other targets.
func (t *task) targeted(targets []addr.Target) change.Mode {
	mode := t.Stage.Mode
	mode.Targets = targets
	return mode
}

// one returns a list of one variant.
func one(c *candidate) []*candidate { return []*candidate{c} }

// maxHolds bounds the links whose order is checked, over and above the search for hazards.
const maxHolds = 32

// releasing requires that each match's Subject lets go of its Target before that is destroyed.
func (c *candidate) releasing(matches []*hazard.Match) *candidate {
	for _, m := range matches[:min(len(matches), maxHolds)] {
		c.holds = append(c.holds, hold{m.Subject.Addr, m.Target.Addr})
	}
	return c
}

// altering lets some arguments of a resource change, and whatever is read from it.
func (c *candidate) altering(resource addr.Resource, paths ...string) *candidate {
	if c.alters == nil {
		c.alters = map[addr.Resource][]string{}
	}
	c.alters[resource] = []string{}
	for _, path := range paths {
		top, _, _ := strings.Cut(path, ".")
		c.alters[resource] = append(c.alters[resource], top)
	}
	return c
}

// subjects and targets return one end of the matches, without repeats.
func (t *task) subjects() []*change.Change {
	return t.ends(func(m *hazard.Match) *change.Change { return m.Subject })
}

func (t *task) targets() []*change.Change {
	return t.ends(func(m *hazard.Match) *change.Change { return m.Target })
}

func (t *task) ends(end func(*hazard.Match) *change.Change) []*change.Change {
	var changes []*change.Change
	seen := map[*change.Change]bool{nil: true}
	for _, m := range t.matches {
		if c := end(m); !seen[c] {
			seen[c], changes = true, append(changes, c)
		}
	}
	return changes
}

// perBlock returns the first change of each resource.
func perBlock(changes []*change.Change) []*change.Change {
	seen := map[addr.Resource]bool{}
	return slices.DeleteFunc(slices.Clone(changes), func(c *change.Change) bool {
		repeated := seen[c.Node.Addr]
		seen[c.Node.Addr] = true
		return repeated
	})
}

// names lists the resources of some changes for a title.
func names(changes []*change.Change) string {
	if len(changes) == 1 {
		return changes[0].Addr.String()
	}
	var blocks []string
	for _, c := range perBlock(changes) {
		blocks = append(blocks, c.Node.Name)
	}
	return listed(blocks)
}

// listed words a list of names, and counts those of a long one.
func listed(names []string) string {
	if len(names) > 2 {
		return fmt.Sprintf("%s and %d others", names[0], len(names)-1)
	}
	return strings.Join(names, " and ")
}

// sentences joins those that are not empty.
func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
