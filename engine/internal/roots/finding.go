package roots

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/links"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/redact"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// This file words the findings between roots. The "writer" is the root whose outputs the "reader" reads.

// newFinding starts a finding about something of the writer's, with its one piece of advice.
func newFinding(reader *root, l *link, about string, certain bool, advice, how string) wire.Finding {
	f := wire.Finding{
		ID:   fmt.Sprintf("%s:%s:%s:%s", rule.CrossRootOrderID, l.to, about, reader),
		Rule: rule.CrossRootOrderID, Severity: wire.Warning, Roots: []wire.RootID{l.to.RootID, reader.RootID},
		Addresses: []string{about}, Steps: []string{}, FailsAt: []string{}, Edges: []wire.Edge{},
		Fixes: []wire.Fix{{Kind: wire.FixAdvice, Title: advice, Note: how, Stages: []wire.Stage{}}},
	}
	if certain && !l.isGuess {
		f.Severity = wire.Error
	}
	f.Related = []wire.Note{{Text: l.reason.Text, Range: l.reason.Range}}
	return f
}

// brokenReadFindings gives a finding for each dropped output that the errors are about, and one for any other errors.
func (p *planning) brokenReadFindings(l *link, a *analysis.Analysis, broken hcl.Diagnostics) []wire.Finding {
	var findings []wire.Finding
	reader, writer, seen := p.task.String(), l.to.String(), map[string]bool{}
	for _, d := range broken {
		dropped := droppedBehind(d, a.Inputs.Files, l.to.outputs.dropped)
		if seen[dropped.name] {
			continue
		}
		seen[dropped.name] = true
		var f wire.Finding
		if dropped.name != "" {
			f = newFinding(p.task.root, l, "output."+dropped.name, true,
				fmt.Sprintf("Keep the output %s until %s no longer reads it, and apply %[2]s first", dropped.name, reader),
				fmt.Sprintf("If %s needs an output that is new, use three applies: %s with both outputs, then %[1]s, and then %[2]s without the old one.", reader, writer))
			f.Summary = fmt.Sprintf("%s drops the output %s, which %s reads", writer, dropped.name, reader)
			f.Detail = fmt.Sprintf("Both roots plan today. Once %s is applied, its state no longer has that output, and every plan of %s fails.", writer, reader)
			f.Related = append(f.Related, wire.Note{Text: "The output was declared here.", Range: p.placeFromTop(l.to.before, dropped.declared)})
		} else {
			f = newFinding(p.task.root, l, "outputs", false,
				fmt.Sprintf("Make the outputs of %s and their use agree, and apply %[1]s first", writer), "")
			f.Summary = fmt.Sprintf("%s cannot be planned with the outputs that %s will have", reader, writer)
			f.Detail = fmt.Sprintf("With those outputs, its plan has this error: %s. %s", d.Summary, redact.URLs(d.Detail))
		}
		if d.Subject != nil {
			f.Range = p.placeFromTop(p.task.now, a.Inputs.Place(*d.Subject))
		}
		findings = append(findings, f)
	}
	return findings
}

// droppedBehind returns the dropped output that an error names, or that its source does. It is zero if there is none.
func droppedBehind(d *hcl.Diagnostic, files *source.Tree, dropped []droppedOutput) droppedOutput {
	text := []byte(d.Detail)
	if d.Subject != nil {
		content, _ := files.Text(d.Subject.Filename)
		text = slices.Concat(d.Subject.SliceBytes(content), []byte(" "), text)
	}
	for _, word := range bytes.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(` .,"[]()`, r) }) {
		if i := slices.IndexFunc(dropped, func(output droppedOutput) bool { return output.name == string(word) }); i >= 0 {
			return dropped[i]
		}
	}
	return droppedOutput{}
}

// heldObjectFindings gives a finding for each resource of the writer that has objects among those held.
// needsWriterFirst says that the reader lets them go, but cannot be applied first.
func (p *planning) heldObjectFindings(l *link, held []links.ForeignHold, needsWriterFirst bool) []wire.Finding {
	var findings []wire.Finding
	byResource := map[string]int{}
	for _, h := range held {
		resource := h.Object.Addr.Resource().String()
		i, known := byResource[resource]
		if !known {
			i, byResource[resource] = len(findings), len(findings)
			findings = append(findings, p.heldObjectFinding(l, h, needsWriterFirst))
		}
		for _, address := range []string{h.Object.Addr.String(), h.Holder.Addr.String()} {
			if f := &findings[i]; len(f.Addresses) < maxAddresses && !slices.Contains(f.Addresses, address) {
				f.Addresses = append(f.Addresses, address)
			}
		}
	}
	return findings
}

const maxAddresses = 200

func (p *planning) heldObjectFinding(l *link, h links.ForeignHold, needsWriterFirst bool) wire.Finding {
	reader, writer, object, holder := p.task.String(), l.to.String(), h.Object.Addr.String(), h.Holder.Addr.String()
	advice := fmt.Sprintf("Make %s let go of %s and apply it first, and then apply %s", reader, object, writer)
	how := fmt.Sprintf("To move %s to another object, use three applies: %s with both objects, then %s, and then %[2]s without the old one.", holder, writer, reader)
	if needsWriterFirst || h.Object.IsReplaced {
		advice = fmt.Sprintf("Keep %s until %s has let go of it: apply %s with both objects, then %[2]s, and then destroy the old one", object, reader, writer)
		how = "Give the new object another address, and another name if names are unique. create_before_destroy does not help, because it destroys the old object in the same apply."
	}
	f := newFinding(p.task.root, l, object, h.IsKnownLink && h.Object.IsCertain, advice, how)
	verb := map[[2]bool]string{{false, true}: "destroys", {true, true}: "replaces", {false, false}: "may destroy", {true, false}: "may replace"}[[2]bool{h.Object.IsReplaced, h.Object.IsCertain}]
	f.Summary = fmt.Sprintf("%s %s %s, which %s in %s still uses", writer, verb, object, holder, reader)
	effect := "The destroy is likely to be refused, or else leaves " + holder + " pointing at nothing."
	if h.Cascades {
		effect = "Destroying it takes " + holder + " with it, or is refused, and no plan shows that."
	} else if h.IsKnownLink {
		effect = "The provider's API refuses the destroy while it is in use."
	}
	f.Detail = fmt.Sprintf("%s has it in %s, from an output of %s. One apply cannot order the steps of two roots. %s", holder, h.Path, writer, effect)
	if needsWriterFirst {
		f.Detail += fmt.Sprintf(" This change makes %s let go, but it cannot be applied first: it needs what is new in %s.", reader, writer)
	}
	f.Range = p.placeOfHold(h)
	if result := l.to.Result; result != nil {
		if i := slices.IndexFunc(result.Changes, func(c wire.Change) bool { return c.Address == object }); i >= 0 {
			c := result.Changes[i]
			f.EditedAt = p.placeFromTop(l.to.now, c.EditedAt)
			f.Related = append(f.Related, wire.Note{Text: writer + " " + verb + " it here.", Range: p.placeFromTop(l.to.now, cmp.Or(c.EditedAt, c.Range))})
		}
	}
	return f
}

// placeOfHold is the holder's argument, in the current configuration if that still has its block.
func (p *planning) placeOfHold(h links.ForeignHold) *wire.Range {
	d, node, place := p.task.now, h.Holder.Node, p.informed.Inputs.Place
	if node.Resource == nil {
		d, node, place = p.task.before, h.Holder.Prior.Node, p.informed.Inputs.PlaceBefore
	}
	_, rng := change.Locate(node.Resource.Body, h.Path, node.Range)
	return p.placeFromTop(d, place(rng))
}

func (p *planning) releaseOfObject(l *link, h links.ForeignHold) *wire.Reason {
	return &wire.Reason{
		Rule: wire.RootReleases, Range: p.placeOfHold(h),
		Text: fmt.Sprintf("%s in %s must let go of %s before %s destroys it.", h.Holder.Addr, p.task, h.Object.Addr, l.to),
	}
}

// releaseOfOutput words the order for an error that the reader's previous configuration has with the writer's new outputs.
func (p *planning) releaseOfOutput(l *link, late *analysis.Analysis, d *hcl.Diagnostic) *wire.Reason {
	what := "an output"
	if dropped := droppedBehind(d, late.Inputs.Before, l.to.outputs.dropped); dropped.name != "" {
		what = "the output " + dropped.name
	}
	return &wire.Reason{
		Rule: wire.RootReleases, Text: fmt.Sprintf("%s stops reading %s that %s drops.", p.task, what, l.to),
		Range: p.placeFromTop(p.task.before, late.Inputs.PlaceBefore(*cmp.Or(d.Subject, &hcl.Range{}))),
	}
}

// findingAtLink makes a warning whose place is the block that links the two roots.
func findingAtLink(reader *root, l *link, about, advice, summary, detail string) wire.Finding {
	f := newFinding(reader, l, about, false, advice, "")
	f.Summary, f.Detail, f.Range, f.Related = summary, detail, l.reason.Range, nil
	return f
}

// removedWriterFinding is for a root that goes on reading one that is removed.
func removedWriterFinding(reader *root, l *link) wire.Finding {
	return findingAtLink(reader, l, "outputs", fmt.Sprintf("Make %s stop reading %s, and apply it first", reader, l.to),
		fmt.Sprintf("%s is removed, but %s still reads its outputs", l.to, reader),
		fmt.Sprintf("That works only while the old state is kept. Once %s is destroyed, or its state is deleted, every plan of %s fails.", l.to, reader))
}

// listSome joins the first few names, and counts the rest.
func listSome(names []string) string {
	const maxNamed = 8
	return diag.FirstFew(names, maxNamed)
}
