package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/sorted"
	"github.com/plangraph/plangraph/engine/wire"
)

// Markdown renders the roots as one pull request comment. The sections that matter most come first, and each has a share of the room.
func (r Repository) Markdown(options Options) []byte {
	p := page{room: commentBytes}
	p.add(commentBytes, "## plangraph\n\n**"+inline(r.verdict())+"** "+r.headline()+"\n\n")
	if risk := dataAtRisk(r.totals()); risk != "" && options.Scope != Fixes {
		p.add(commentBytes, "**"+inline(risk)+"**\n\n")
	}
	p.gate(commentBytes/12, r.gate())
	p.rootRows(commentBytes/5, r.rows())
	releases := r.releases()
	p.addList(commentBytes/4, "", len(releases), func(i int) string {
		return "**" + inline(releases[i].Text) + "**" + at(place(releases[i].Range)) + "\n\n"
	}, "")
	if general := r.general(); len(general.Findings)+len(general.Diagnostics) > 0 {
		p.section(commentBytes/2, "## "+generalTitle+"\n\n", general, options)
	}
	sections := r.sections(options)
	sorted.Stable(sections, func(a, b section) int { return cmp.Compare(urgency(b.result), urgency(a.result)) })
	const leastShare, roomForCount = 12_000, 100
	for i, s := range sections {
		room := commentBytes - roomForCount - p.out.Len()
		title, note := s.title()
		heading := "## " + inline(title) + "\n\n"
		if note != "" {
			heading += inline(note) + "\n\n"
		}
		if room < leastShare/4+len(heading) {
			p.dropped = true
			fmt.Fprintf(&p.out, "… and %s.\n", count(len(sections)-i, "more section"))
			break
		}
		p.section(p.out.Len()+min(room, max(room/(len(sections)-i), leastShare+len(heading))), heading, s.result, options)
	}
	return p.finish()
}

// urgency ranks a section: errors and data at risk, then other findings and destroys, and then the rest.
func urgency(result *wire.Result) int {
	switch {
	case dataAtRisk(result) != "" || slices.ContainsFunc(result.Findings, func(f wire.Finding) bool { return f.Severity == wire.Error }) ||
		slices.ContainsFunc(result.Diagnostics, func(d wire.Diagnostic) bool { return d.Severity == wire.Error }):
		return 2
	case len(result.Findings)+len(result.Unseen) > 0 || slices.ContainsFunc(result.Changes, func(c wire.Change) bool { return c.MayDestroy() }):
		return 1
	default:
		return 0
	}
}

func (p *page) rootRows(limit int, rows []rootRow) {
	if len(rows) == 0 {
		return
	}
	head := "| Root | Change |\n|---|---|\n"
	if rows[0].turn > 0 {
		head = "| Apply | Root | Change |\n|---|---|---|\n"
	}
	p.addList(limit, head, len(rows), func(i int) string {
		line := "| " + inline(diag.FirstFew(rows[i].roots, maxNotes)) + " | " + inline(rows[i].summary) + " |\n"
		if rows[i].turn > 0 {
			return fmt.Sprintf("| %d %s", rows[i].turn, line)
		}
		return line
	}, "\n")
}

// section writes a part of a result, up to a limit on the size of the page.
func (p *page) section(limit int, heading string, result *wire.Result, options Options) {
	if !p.add(limit, heading) {
		return
	}
	part := page{room: limit - p.out.Len()}
	part.body(result, options, func(wire.Finding) *wire.View { return nil })
	p.out.WriteString(part.out.String())
	p.dropped = p.dropped || part.dropped
}
