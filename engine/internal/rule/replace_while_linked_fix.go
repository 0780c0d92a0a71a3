package rule

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/fix/draft"
	"github.com/plangraph/plangraph/engine/internal/fix/edit"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

// createFirst sets create_before_destroy on the replaced resource, or else on its holder, from which it spreads.
func createFirst(t *fix.Task) []*fix.Candidate {
	m := t.First()
	if targetKeepsName(m) {
		return nil
	}
	variant := func(node *refgraph.Node, note string) *fix.Candidate {
		d := t.Draft()
		edit.Block(d, node).SetCreateFirst()
		return coveringHolders(t, t.Edit(d, "Set create_before_destroy on "+node.Name, note)).Unlinking(t.Matches)
	}
	return []*fix.Candidate{variant(m.Target.Node, ""), variant(m.Subject.Node, "The setting spreads to everything that it depends on.")}
}

func createFirstWithPrefix(t *fix.Task) []*fix.Candidate { return createFirstWith(t, prefixed) }

func createFirstWithSuffix(t *fix.Task) []*fix.Candidate { return createFirstWith(t, suffixed) }

// createFirstWith sets create_before_destroy on a resource that would keep its name, and gives the new object another.
func createFirstWith(t *fix.Task, rename renamer) []*fix.Candidate {
	m := t.First()
	if !targetKeepsName(m) {
		return nil
	}
	c := rename(t, m.Target)
	if c == nil {
		return nil
	}
	edit.Block(c.Stages[0].Edits, m.Target.Node).SetCreateFirst()
	c.Title += ", and set create_before_destroy"
	return fix.One(coveringHolders(t, c).Unlinking(t.Matches))
}

// coveringHolders adds to the user's own targets the holders that they leave out, which must be updated too.
func coveringHolders(t *fix.Task, c *fix.Candidate) *fix.Candidate {
	mode := &c.Stages[0].Mode
	if len(mode.Targets) > 0 {
		left := slices.DeleteFunc(t.Subjects(), func(holder *change.Change) bool { return mode.TargetsInstance(holder.Addr) })
		mode.Targets = slices.Concat(mode.Targets, t.TargetsFor(left))
	}
	return c
}

// unlinkReplaceRelink takes the link out for one targeted apply. The next replaces the object, and links the new one.
func unlinkReplaceRelink(t *fix.Task) []*fix.Candidate {
	holders, d := t.Subjects(), t.Draft()
	targets := t.TargetsFor(holders)
	if targets == nil {
		return nil
	}
	note := "Between the two stages, " + fix.Names(holders) + " runs without the link."
	for _, f := range t.Findings {
		removeLink(t, d, f.Matches[0])
	}
	if slices.ContainsFunc(t.Findings, func(f *hazard.Finding) bool { return f.Matches[0].Link == nil }) {
		note += " No fact says whether the provider allows that."
	}
	first := fix.Stage{Title: "Unlink " + fix.Names(holders), Edits: d, Mode: t.Targeted(targets)}
	return fix.One(t.Rollout("Unlink, replace, then link again", note, []fix.Stage{first},
		"Put the link back, and replace "+fix.Names(t.Targets())).Unlinking(t.Matches))
}

// removeLink takes out of Subject's block the element, argument or nested block that holds Target.
func removeLink(t *fix.Task, d *draft.Draft, m *hazard.Match) {
	subject, holds := m.Subject.Node, t.Downstream(m.Target.Node)
	optional := m.Link == nil || m.Link.Optional
	arguments := edit.ArgumentsAt(subject, m.Path)
	if len(arguments) > 1 {
		arguments = slices.DeleteFunc(arguments, func(a edit.Argument) bool { return !edit.Reads(subject.Module, a.Expr, holds) })
	}
	if len(arguments) == 0 {
		d.Spoil()
	}
	edit.Block(d, subject)
	for _, a := range arguments {
		held := func(element hclsyntax.Expression) bool {
			return edit.Reads(subject.Module, element, holds) || spells(element, m.Target, m.Attribute)
		}
		list, isList := a.Expr.(*hclsyntax.TupleConsExpr)
		switch {
		case isList && (optional || slices.ContainsFunc(list.Exprs, func(e hclsyntax.Expression) bool { return !held(e) })):
			d.RemoveElements(list, held)
		case !optional:
			d.Spoil()
		case a.Within != nil && !subject.Type.Cleared(m.Path):
			d.Remove(a.Within.Whole)
		default:
			d.Remove(a.Range)
		}
	}
}

// spells reports whether an expression is a literal that equals an attribute of an object.
func spells(expr hclsyntax.Expression, c *change.Change, attribute string) bool {
	text, isLiteral := edit.Literal(expr)
	return isLiteral && text == links.StringAt(c.Args, attribute)
}
