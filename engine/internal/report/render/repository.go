package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/sorted"
	"github.com/plangraph/plangraph/engine/wire"
)

// Repository renders the plan of many roots.
type Repository struct {
	*wire.RepositoryResult
	// NamesFromRoot is as in wire.Options. A report names every file from the top, so it then puts each root's path first.
	NamesFromRoot bool
}

// planned lists the roots that have a result, in the order to apply them.
func (r Repository) planned() []*wire.Root {
	var roots []*wire.Root
	for i := range r.Roots {
		if r.Roots[i].Result != nil {
			roots = append(roots, &r.Roots[i])
		}
	}
	slices.SortStableFunc(roots, func(a, b *wire.Root) int { return a.Wave - b.Wave })
	return roots
}

// rootName names a root in a sentence, where the path "." would read as a full stop.
func rootName(root *wire.Root) string {
	id := root.RootID
	if id.Path == "." {
		id.Path = "the top folder"
	}
	return id.String()
}

func rootNames(roots []*wire.Root) []string {
	names := make([]string, len(roots))
	for i, root := range roots {
		names[i] = rootName(root)
	}
	return names
}

// maxRootNames bounds a list of roots. JSON has them all.
const maxRootNames = 24

// rootRow is a line of the list of roots: those of one turn that the change does the same to.
type rootRow struct {
	// turn says when to apply them, from 1. It is 0 if the order does not matter.
	turn    int
	roots   []string
	summary string
	failed  bool
}

func (r Repository) rows() []rootRow {
	type likeness struct {
		turn    int
		summary string
	}
	var rows []rootRow
	at, turns, planned := map[likeness]int{}, r.turns(), r.planned()
	slices.SortStableFunc(planned, func(a, b *wire.Root) int { return turns[a.RootID] - turns[b.RootID] })
	for _, root := range planned {
		key := likeness{summary: summarizeRoot(root)}
		if turns[planned[len(planned)-1].RootID] > 0 {
			key.turn = turns[root.RootID] + 1
		}
		if _, known := at[key]; !known {
			at[key], rows = len(rows), append(rows, rootRow{turn: key.turn, summary: key.summary, failed: root.Result.Outcome != wire.OutcomeOK})
		}
		rows[at[key]].roots = append(rows[at[key]].roots, rootName(root))
	}
	return rows
}

// turns counts, for each root, the planned roots in the longest chain before it. Unlike its wave, that leaves out
// the roots with nothing to apply.
func (r Repository) turns() map[wire.RootID]int {
	byID, turns := map[wire.RootID]*wire.Root{}, map[wire.RootID]int{}
	for i, root := range r.Roots {
		byID[root.RootID] = &r.Roots[i]
	}
	edges := slices.Clone(r.RootEdges)
	sorted.Stable(edges, func(a, b wire.RootEdge) int { return byID[a.First()].Wave - byID[b.First()].Wave })
	for _, edge := range edges {
		first, second := byID[edge.First()], byID[edge.Second()]
		turn := turns[first.RootID]
		if first.Result != nil {
			turn++
		}
		if first.Wave < second.Wave { // Any other edge gave way in a loop.
			turns[second.RootID] = max(turns[second.RootID], turn)
		}
	}
	return turns
}

func rowsTitle(rows []rootRow) string {
	if rows[0].turn == 0 {
		return "Roots"
	}
	return "Roots, in the order to apply them"
}

func summarizeRoot(root *wire.Root) string {
	var parts []string
	switch {
	case root.Status == wire.RootAdded:
		parts = append(parts, "new")
	case root.Status == wire.RootRemoved:
		parts = append(parts, "no longer in the settings")
	case root.PreviousPath != "":
		parts = append(parts, "moved from "+root.PreviousPath)
	}
	counts := tally(root.Result)
	switch {
	case root.Result.Outcome != wire.OutcomeOK:
		parts = append(parts, "the plan fails")
	case counts != "":
		parts = append(parts, counts)
	case len(root.ChangedOutputs) > 0:
		parts = append(parts, "only outputs change: "+diag.FirstFew(root.ChangedOutputs, maxAddresses))
	case sortAssumptions(root.Result, false).bearing > 0:
		parts = append(parts, "no changes, under assumptions")
	default:
		parts = append(parts, "no changes")
	}
	if n := len(root.Result.Findings); n > 0 {
		parts = append(parts, count(n, "finding"))
	}
	return strings.Join(parts, "; ")
}

// releases says why some roots are applied before those that they read.
func (r Repository) releases() []wire.Note {
	var notes []wire.Note
	for _, edge := range r.RootEdges {
		if edge.Reason.Rule == wire.RootReleases {
			notes = append(notes, wire.Note{Text: fmt.Sprintf("Apply %s before %s: %s", edge.First(), edge.Second(), edge.Reason.Text), Range: edge.Reason.Range})
		}
	}
	return notes
}

// general returns, as one result, what belongs to no one root: the findings between roots, the problems with the settings,
// and a warning for each removed root.
func (r Repository) general() *wire.Result {
	result := &wire.Result{Outcome: wire.OutcomeOK, Findings: r.Findings, Diagnostics: slices.Clone(r.Diagnostics)}
	for _, root := range r.Roots {
		if root.Status != wire.RootRemoved {
			continue
		}
		d := wire.Diagnostic{ID: "root-removed", Severity: wire.Warning, Summary: rootName(&root) + " is removed", Detail: "It declared no objects."}
		if n := len(root.Unmanaged); n > 0 {
			d.Summary += ", which leaves " + count(n, "object") + " unmanaged"
			d.Detail = "No apply destroys " + diag.FirstFew(root.Unmanaged, maxNotes) + ". To be rid of them, run destroy in that root before this change is merged."
		}
		result.Diagnostics = append(result.Diagnostics, d)
	}
	return result
}

// headline counts the roots by status, as in "14 roots: 1 changed, 1 added, 12 unchanged."
func (r Repository) headline() string {
	counts := map[wire.RootStatus]int{}
	for _, root := range r.Roots {
		counts[root.Status]++
	}
	if counts[wire.RootUnchanged] == len(r.Roots) {
		return "The change reaches none of " + count(len(r.Roots), "root") + "."
	}
	var parts []string
	for _, status := range []wire.RootStatus{wire.RootChanged, wire.RootAdded, wire.RootRemoved, wire.RootUnchanged} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return count(len(r.Roots), "root") + ": " + strings.Join(parts, ", ") + "."
}

// totals is one result with all the roots' findings, unseen and objects at risk, for the last lines of a report.
// Its addresses say which root they are in.
func (r Repository) totals() *wire.Result {
	sum := &wire.Result{Outcome: wire.OutcomeOK, Findings: slices.Clone(r.Findings)}
	for _, root := range r.planned() {
		own := root.Result
		sum.Findings, sum.Unseen = append(sum.Findings, own.Findings...), append(sum.Unseen, own.Unseen...)
		sum.Steps = append(sum.Steps, own.Steps[:min(len(own.Steps), 1)]...)
		for _, c := range own.Changes {
			if c.HoldsData {
				c.Address += " of " + rootName(root)
				sum.Changes = append(sum.Changes, c)
			}
		}
	}
	return sum
}

// verdict says what was found in all the roots, and which of them could not be checked in full.
func (r Repository) verdict() string {
	totals := r.totals()
	var failed, modules []string
	for _, root := range r.planned() {
		if root.Result.Outcome != wire.OutcomeOK {
			failed = append(failed, rootName(root))
		} else if len(root.Result.Steps) > 0 && len(uncheckedModules(root.Result)) > 0 {
			modules = append(modules, rootName(root))
		}
	}
	text := verdictOnPlan(totals)
	hasUnread := slices.ContainsFunc(r.Diagnostics, func(d wire.Diagnostic) bool { return d.ID == wire.UnreadFileID })
	if (r.Outcome != wire.OutcomeOK || hasUnread) && len(totals.Findings) == 0 {
		text = "Not all of the change was checked."
	}
	if len(failed) > 0 {
		text = "The plan fails in " + few(failed) + ". " + text
	}
	if len(modules) > 0 {
		text += " Modules that are not at hand were not checked inside, in " + few(modules) + "."
	}
	return text
}

func (r Repository) gate() gateReport {
	totals := r.totals()
	totals.Gate = r.Gate
	report := reportGate(totals)
	if len(report.failures) > maxRootNames {
		report.failures = append(report.failures[:maxRootNames], "… and "+count(len(report.failures)-maxRootNames, "more failure")+".")
	}
	for _, root := range slices.Backward(r.planned()) {
		if comment := reportGate(root.Result).comment; comment != "" {
			report.comment = comment
		}
	}
	return report
}
