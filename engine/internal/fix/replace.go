package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// createFirst sets create_before_destroy on the replaced resource, or else on its holder, from which it spreads.
func createFirst(t *task) []*candidate {
	m := t.first()
	if m.KeepsName {
		return nil
	}
	variant := func(node *refgraph.Node, note string) *candidate {
		d := t.draft()
		blockOf(d, node).SetCreateFirst()
		return t.coveringHolders(t.edit(d, "Set create_before_destroy on "+node.Name, note)).releasing(t.matches)
	}
	return []*candidate{variant(m.Target.Node, ""), variant(m.Subject.Node, "The setting spreads to everything that it depends on.")}
}

func createFirstWithPrefix(t *task) []*candidate { return t.createFirstWith(prefixed) }
func createFirstWithSuffix(t *task) []*candidate { return t.createFirstWith(suffixed) }

func (t *task) createFirstWith(rename renamer) []*candidate {
	m := t.first()
	if !m.KeepsName {
		return nil
	}
	c := rename(t, m.Target)
	if c == nil {
		return nil
	}
	blockOf(c.stages[0].edits, m.Target.Node).SetCreateFirst()
	c.title += ", and set create_before_destroy"
	return one(t.coveringHolders(c).releasing(t.matches))
}

// unlinkReplaceRelink takes the link out for one targeted apply. The next replaces the object, and links the new one.
func unlinkReplaceRelink(t *task) []*candidate {
	holders, d := t.subjects(), t.draft()
	targets := t.targetsFor(holders)
	if targets == nil {
		return nil
	}
	note := "Between the two stages, " + names(holders) + " runs without the link."
	for _, f := range t.findings {
		m := f.Matches[0]
		t.unlink(d, m)
		if m.Link == nil && !strings.Contains(note, "No fact") {
			note += " No fact says whether the provider allows that."
		}
	}
	first := stage{title: "Unlink " + names(holders), edits: d, mode: t.targeted(targets)}
	return one(t.rollout("Unlink, replace, then link again", note, []stage{first},
		"Put the link back, and replace "+names(t.targets())).releasing(t.matches))
}

// unlink takes out of Subject's block the element, argument or nested block that holds Target.
func (t *task) unlink(d *draft.Draft, m *hazard.Match) {
	subject, holds := m.Subject.Node, t.downstream(m.Target.Node)
	facts, optional := t.Plan.Facts.Type(subject.Addr.Type), m.Link == nil || m.Link.Optional
	arguments := argumentsAt(subject, m.Path)
	if len(arguments) > 1 {
		arguments = slices.DeleteFunc(arguments, func(a argument) bool { return !reads(subject.Module, a.Expr, holds) })
	}
	if len(arguments) == 0 {
		d.Spoil()
	}
	blockOf(d, subject)
	for _, a := range arguments {
		held := func(element hclsyntax.Expression) bool {
			return reads(subject.Module, element, holds) || spells(element, m.Target, m.Attribute)
		}
		list, isList := a.Expr.(*hclsyntax.TupleConsExpr)
		switch {
		case isList && (optional || slices.ContainsFunc(list.Exprs, func(e hclsyntax.Expression) bool { return !held(e) })):
			d.RemoveElements(list, held)
		case !optional:
			d.Spoil()
		case a.block != nil && !facts.Cleared(m.Path):
			d.Remove(a.block.Whole)
		default:
			d.Remove(a.Range)
		}
	}
}

// spells reports whether an expression is a literal that equals an attribute of an object.
func spells(expr hclsyntax.Expression, c *change.Change, attribute string) bool {
	text, isLiteral := literal(expr)
	return isLiteral && text == stringAt(c.Args, attribute)
}

// dropInheritedFlag and dropOwnFlag take create_before_destroy out wherever it reaches the resource from.
// A setting that was meant for another resource is the likelier mistake, so that way comes earlier.
func dropInheritedFlag(t *task) []*candidate { return t.dropFlag(false) }
func dropOwnFlag(t *task) []*candidate       { return t.dropFlag(true) }

func (t *task) dropFlag(own bool) []*candidate {
	subject := t.first().Subject
	if r := subject.Node.Resource; r == nil || (r.CreateBeforeDestroy != nil) != own {
		return nil
	}
	d, reaches := t.draft(), t.downstream(subject.Node)
	var sources []string
	for _, node := range t.Plan.Graph.Order {
		if reaches[node.ID] && node.Resource != nil && node.Resource.CreateBeforeDestroy != nil {
			if sources = append(sources, node.Name); len(sources) > maxVariants {
				return nil
			}
			blockOf(d, node).DropCreateFirst(*node.Resource.CreateBeforeDestroy)
		}
	}
	note := "The old " + subject.Node.Name + " is then deleted first, so for a moment there is none."
	if others := slices.DeleteFunc(slices.Clone(sources), func(name string) bool { return name == subject.Node.Name }); len(others) > 0 {
		note += " The same goes for any later replacement of " + listed(others) + "."
	}
	return one(t.edit(d, "Take create_before_destroy out of "+listed(sources), note))
}
