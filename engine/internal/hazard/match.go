package hazard

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/wire"
)

// Match is one instance of a mistake. Each field means the same in every rule. What only one rule needs goes in Evidence.
type Match struct {
	// Subject is the object that uses, reads or takes something of Target, such as its id or its name. Target has nothing to do
	// with -target. Either is nil when the mistake is not between two objects.
	Subject, Target *change.Change
	// Via is a third object through which the mistake comes about, or nil. It may be the change that sets off a replacement,
	// or the role that Subject and Target both name.
	Via *change.Change
	// Block is the block that causes the mistake, where that need not be Subject's or Target's: a provider, or an empty module.
	Block *refgraph.Node

	// Path is the argument of Subject or Block that is at fault, and Attribute the one of Target that it reads or repeats.
	// Both are dotted, and have no indexes.
	Path, Attribute string
	// Link is what the provider facts say about Path, or nil.
	Link *provider.Link
	// Range is where the current configuration sets Path, or else the block's header. It is zero when the block is gone.
	// If the rule leaves it zero, it is looked up in Subject's block.
	Range hcl.Range

	// Certain makes the finding an error: the facts say that it fails.
	// Harmless makes it info: nothing is expected to fail in this apply. With neither it is a warning.
	Certain, Harmless bool
	// IfReplaced says that the mistake is one only if a change that is planned as an update turns out to be a replacement.
	IfReplaced bool

	// RestsOn lists further changes without which there is no mistake. If one of them, or Subject, Target or Via,
	// happens only for some values that are not known offline, the match is at most a warning.
	RestsOn []*change.Change

	// Others and Names are further objects and blocks that the finding lists among its addresses.
	Others []*change.Change
	Names  []string
	// SilencedAt lists further blocks on which a comment silences the match, beside those of Subject, Target and Block.
	SilencedAt []*refgraph.Node

	// Evidence is whatever else a rule's Find passes to its Describe, Order and Remedy. Only package rule reads it.
	Evidence any
}

func (m *Match) severity() wire.Severity {
	switch {
	case m.Certain:
		return wire.Error
	case m.Harmless:
		return wire.Info
	default:
		return wire.Warning
	}
}

// Addresses lists the objects and blocks in some matches, once each: the subjects, then the targets, then the others.
func Addresses(matches []*Match) []string {
	names, seen, named := []string{}, map[string]bool{}, map[*change.Change]bool{}
	add := func(more ...string) {
		for _, name := range more {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	addObjects := func(objects ...*change.Change) {
		for _, c := range objects {
			if c != nil && !named[c] {
				named[c] = true
				add(c.Addr.String())
			}
		}
	}
	for _, m := range matches {
		if addObjects(m.Subject); m.Subject == nil {
			add(m.Names...)
		}
	}
	for _, m := range matches {
		addObjects(m.Target)
	}
	for _, m := range matches {
		addObjects(m.Via)
		addObjects(m.Others...)
		add(m.Names...)
	}
	return names
}

// BySubjectAndTarget is the GroupBy of a mistake between two blocks.
func BySubjectAndTarget(m *Match) string { return m.Subject.Node.Name + ":" + m.Target.Node.Name }

// BySubject is the GroupBy of a mistake in Subject's block alone.
func BySubject(m *Match) string { return m.Subject.Node.Name }

// ByBlock is the GroupBy of a mistake that Block causes.
func ByBlock(m *Match) string { return m.Block.Name }
