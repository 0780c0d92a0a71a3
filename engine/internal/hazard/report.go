package hazard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/wire"
)

// account is a rule's telling of one match. It names objects and arguments, and never their values.
type account struct {
	summary, detail string
	// steps are those involved, and failsAt those expected to fail. One that the apply lacks is left out of the finding.
	steps, failsAt []string
	// edges, when set, stand in for the paths among steps.
	edges   []wire.Edge
	related []wire.Note
}

// maxTold bounds the matches of a finding whose steps are listed, and maxTraced those whose edges are.
const (
	maxTold   = 16
	maxTraced = 4
)

// report gathers a rule's matches into findings.
func (s *search) report(rule *Rule, matches []*Match) []*Finding {
	var findings []*Finding
	byBlocks, blocks := map[string]*Finding{}, rule.blocks
	if blocks == nil {
		blocks = func(m *Match) string { return m.Subject.Node.Name + ":" + m.Target.Node.Name }
	}
	for _, m := range matches {
		if m.Range.Filename == "" && m.Subject != nil && m.Subject.Node.Resource != nil {
			_, m.Range = change.Locate(m.Subject.Node.Resource.Body, m.Path, m.Subject.Node.Range)
		}
		key := blocks(m)
		if byBlocks[key] == nil {
			f := &Finding{Finding: wire.Finding{ID: rule.ID, Rule: rule.ID}}
			if key != "" {
				f.ID += ":" + key
			}
			byBlocks[key], findings = f, append(findings, f)
		}
		byBlocks[key].Matches = append(byBlocks[key].Matches, m)
	}
	for _, f := range findings {
		slices.SortStableFunc(f.Matches, func(a, b *Match) int { return b.gravity() - a.gravity() })
		f.Severity = []wire.Severity{wire.Info, wire.Warning, wire.Error}[f.Matches[0].gravity()]
		f.Addresses, f.Fixes = addresses(f.Matches), []wire.Fix{}
		s.word(rule, f)
	}
	return findings
}

func (m *Match) gravity() int {
	switch {
	case m.Certain:
		return 2
	case m.harmless:
		return 0
	default:
		return 1
	}
}

// addresses names every end of the matches: the subjects, then the targets, then the others.
func addresses(matches []*Match) []string {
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
			add(m.names...)
		}
	}
	for _, m := range matches {
		addObjects(m.Target)
	}
	for _, m := range matches {
		addObjects(m.Via)
		addObjects(m.others...)
		add(m.names...)
	}
	return names
}

// word fills in a finding's text and places from its first match, and its steps from the first few.
func (s *search) word(rule *Rule, f *Finding) {
	f.Steps, f.FailsAt, f.Edges = []string{}, []string{}, []wire.Edge{}
	for i, m := range f.Matches[:min(len(f.Matches), maxTold)] {
		told := rule.tell(s, m)
		if i == 0 {
			f.Summary, f.Detail = told.summary, told.detail
			s.place(f, told.related)
		}
		f.Steps, f.FailsAt = s.withSteps(f.Steps, told.steps), s.withSteps(f.FailsAt, told.failsAt)
		if told.edges == nil && i < maxTraced {
			told.edges = s.edgesAmong(told.steps)
		}
		for _, edge := range told.edges {
			if !slices.ContainsFunc(f.Edges, func(e wire.Edge) bool { return e.Before == edge.Before && e.After == edge.After }) {
				f.Edges = append(f.Edges, edge)
			}
		}
	}
	if len(f.Matches) > 1 && len(f.Addresses) > len(addresses(f.Matches[:1])) {
		f.Detail += fmt.Sprintf(" The same mistake involves %d addresses in all.", len(f.Addresses))
	}
}

func (s *search) place(f *Finding, related []wire.Note) {
	f.Range = s.Inputs.Place(f.Matches[0].Range)
	if subject := f.Matches[0].Subject; f.Range == nil && subject != nil {
		f.Range = s.note(subject, f.Matches[0].Path, "").Range
	}
	for _, note := range related {
		if f.Range == nil {
			f.Range = note.Range
		}
		if note.Range != nil && *note.Range != *f.Range {
			f.Related = append(f.Related, note)
		}
	}
}

func (s *search) withSteps(steps, more []string) []string {
	for _, id := range more {
		if (strings.HasPrefix(id, string(wire.OpRefresh)) || s.order().Has(id)) && !slices.Contains(steps, id) {
			steps = append(steps, id)
		}
	}
	return steps
}

// edgesAmong returns the orderings between neighbours in a list of steps, whichever way they run.
func (s *search) edgesAmong(steps []string) []wire.Edge {
	var edges []wire.Edge
	steps = s.withSteps(nil, steps)
	for i := 1; i < len(steps); i++ {
		if edge, found := s.order().Edge(steps[i-1], steps[i]); found {
			edges = append(edges, edge)
		} else if edge, found := s.order().Edge(steps[i], steps[i-1]); found {
			edges = append(edges, edge)
		}
	}
	return edges
}

// note points at an argument of an object's block, in the previous configuration if the block is gone.
func (s *search) note(c *change.Change, path, text string) wire.Note {
	if c.Node.Resource == nil {
		return s.noteBefore(c, path, text)
	}
	_, rng := change.Locate(c.Node.Resource.Body, path, c.Node.Range)
	return wire.Note{Text: text, Range: s.Inputs.Place(rng)}
}

// noteBefore points at an argument in the previous configuration. It has no range when there is none.
func (s *search) noteBefore(c *change.Change, path, text string) wire.Note {
	if c.Prior == nil || c.Prior.Node == nil || c.Prior.Node.Resource == nil {
		return wire.Note{}
	}
	_, rng := change.Locate(c.Prior.Node.Resource.Body, path, c.Prior.Node.Range)
	return wire.Note{Text: text, Range: s.Inputs.PlaceBefore(rng)}
}

func (s *search) noteNode(node *refgraph.Node, text string) wire.Note {
	return wire.Note{Text: text, Range: s.Inputs.Place(node.Range)}
}

// noteCause points at the reason why an object changes.
func (s *search) noteCause(c *change.Change) wire.Note {
	if len(c.Causes) == 0 || c.Causes[0].Range.Filename == "" {
		return s.note(c, "", c.Name()+" changes.")
	}
	return wire.Note{Text: c.Name() + ": " + c.Causes[0].Text, Range: s.Inputs.Place(c.Causes[0].Range)}
}

// weighOrder lowers a match that rests on a missing order, where the plan does not show enough to be sure of it.
func (s *search) weighOrder(m *Match) *Match {
	m.harmless = m.harmless || s.hidesOrder(m.Subject)
	m.Certain = m.Certain && !m.harmless && !assumed(m.Subject) && !assumed(m.Target)
	return m
}

// orderCaveat says why weighOrder lowered a match, if it did.
func (s *search) orderCaveat(m *Match) string {
	switch {
	case s.hidesOrder(m.Subject):
		return " Plan JSON leaves out local values, and one of them may give the order. Pass the configuration's folder too, to be sure."
	case assumed(m.Subject) || assumed(m.Target):
		return " Whether both have instances is not known offline."
	default:
		return ""
	}
}

func subjectBlock(m *Match) string { return m.Subject.Node.Name }
func nodeBlock(m *Match) string    { return m.Node.Name }

// either returns yes when a condition holds, and otherwise no.
func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
