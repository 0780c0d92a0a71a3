package render

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/wire"
)

// Text renders the roots for a terminal: each section, then what is between the roots, and last the list of roots.
func (r Repository) Text(options Options) []byte {
	t := &terminal{color: options.Color}
	for _, s := range r.sections(options) {
		title, note := s.title()
		t.gap()
		t.line(0, rootStyle.of("== "+title+" =="))
		t.prose(0, note)
		t.gap()
		t.section(s.result, options)
	}
	if general := r.general(); len(general.Findings)+len(general.Diagnostics) > 0 {
		t.gap()
		t.line(0, rootStyle.of("== "+generalTitle+" =="))
		t.problems(general, options.Scope)
	}
	t.rootRows(r.rows())
	t.notes(2, r.releases(), maxRootNames)
	t.gap()
	totals := r.totals()
	t.line(0, bold.of(r.headline()))
	if n := r.rootsWithAssumptions(); n > 0 && options.Scope != Everything && !options.AllAssumptions {
		t.line(0, plain.of("This rests on assumptions in "+count(n, "root")+", which plangraph plan lists."))
	}
	totals.Outcome = r.Outcome
	t.conclusion(totals, options.Scope, r.verdict(), r.gate())
	return t.out.Bytes()
}

const rootStyle style = "1;36"

const generalTitle = "Across the roots"

func (t *terminal) section(result *wire.Result, options Options) {
	if options.Scope == Everything {
		t.plan(result, options.Refresh)
	} else {
		t.destroys(summarizeDestroys(result.Changes))
	}
	t.unseen(result.Unseen)
	t.assumptions(sortAssumptions(result, options.AllAssumptions))
	t.problems(result, options.Scope)
}

func (t *terminal) rootRows(rows []rootRow) {
	if len(rows) == 0 {
		return
	}
	t.heading(rowsTitle(rows))
	width := len(strconv.Itoa(rows[len(rows)-1].turn))
	for i, row := range rows {
		turn, summaryStyle := "", plain
		if row.turn > 0 && i > 0 && rows[i-1].turn == row.turn {
			turn = fmt.Sprintf("%*s  ", width, "")
		} else if row.turn > 0 {
			turn = fmt.Sprintf("%*d  ", width, row.turn)
		}
		if row.failed {
			summaryStyle = red
		}
		names := wrap(2+len(turn), diag.FirstFew(row.roots, maxNotes)+":")
		for _, line := range names[:len(names)-1] {
			t.line(2, bold.of(turn), plain.of(line))
			turn = fmt.Sprintf("%*s", len(turn), "")
		}
		t.line(2, bold.of(turn), plain.of(names[len(names)-1]+" "), summaryStyle.of(row.summary))
	}
}

func (r Repository) rootsWithAssumptions() int {
	return len(slices.DeleteFunc(r.planned(), func(root *wire.Root) bool { return sortAssumptions(root.Result, false).bearing == 0 }))
}
