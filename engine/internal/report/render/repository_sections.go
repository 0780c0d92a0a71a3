package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/wire"
)

// section is the part of a report that some roots have in common, and no others.
type section struct {
	roots []*wire.Root
	// result holds that part of the first root's result. It has the order of the steps only if it has all that changes.
	result *wire.Result
}

// item is one thing that a report says about a root. Items with the same key are the same in each root that has them.
type item struct {
	key string
	// addTo adds it to the result of a section.
	addTo func(*wire.Result)
	// isChange marks an item that is about an object.
	isChange bool
}

// sections divides the roots' results so that what is the same in many roots is shown once.
func (r Repository) sections(options Options) []section {
	type shared struct {
		item
		roots []*wire.Root
	}
	var all []*shared
	byKey, changesOf := map[string]*shared{}, map[*wire.Root]int{}
	for _, root := range r.planned() {
		repeats := map[string]int{}
		for _, it := range r.itemsOf(root, options) {
			repeats[it.key]++
			if it.key += fmt.Sprint(" #", repeats[it.key]); byKey[it.key] == nil {
				byKey[it.key] = &shared{item: it}
				all = append(all, byKey[it.key])
			}
			if byKey[it.key].roots = append(byKey[it.key].roots, root); it.isChange {
				changesOf[root]++
			}
		}
	}
	var sections []section
	var changesIn []int
	byRoots := map[string]int{}
	for _, it := range all {
		key := strings.Join(rootNames(it.roots), "\x00")
		if _, known := byRoots[key]; !known {
			own := it.roots[0].Result
			byRoots[key], changesIn = len(sections), append(changesIn, 0)
			sections = append(sections, section{it.roots, &wire.Result{
				Outcome: own.Outcome, Engine: own.Engine, EngineVersion: own.EngineVersion, Order: own.Order,
			}})
		}
		if it.addTo(sections[byRoots[key]].result); it.isChange {
			changesIn[byRoots[key]]++
		}
	}
	for i, s := range sections {
		own := s.roots[0].Result
		if changesIn[i] > 0 && options.Scope == Everything && !slices.ContainsFunc(s.roots, func(root *wire.Root) bool { return changesOf[root] != changesIn[i] }) {
			s.result.Graph, s.result.Refresh = own.Graph, own.Refresh
		}
		sections[i].result = r.fromTop(s.roots[0], s.result)
	}
	return sections
}

// itemsOf lists what a report of some scope says about a root.
func (r Repository) itemsOf(root *wire.Root, options Options) []item {
	var items []item
	result := root.Result
	for rest := result.Changes; len(rest) > 0 && options.Scope != Fixes; {
		n := 1
		for n < len(rest) && sameObject(rest[0], rest[n]) {
			n++
		}
		outcomes := rest[:n]
		if rest = rest[n:]; kindOf(outcomes[0]) != toKeep && (options.Scope == Everything || outcomes[0].MayDestroy()) {
			items = append(items, item{changeKey(outcomes), func(to *wire.Result) { to.Changes = append(to.Changes, outcomes...) }, true})
		}
	}
	for _, u := range result.Unseen {
		key := fmt.Sprint("unseen ", u.Address, u.Action, u.Allowed != nil, causeTexts(u.Causes))
		items = append(items, item{key, func(to *wire.Result) { to.Unseen = append(to.Unseen, u) }, true})
	}
	if options.Scope == Everything || options.AllAssumptions {
		repeatsUnseen := saidByUnseen(result)
		for _, a := range result.Assumptions {
			if options.AllAssumptions || !a.Unrelated && !repeatsUnseen(a) {
				items = append(items, item{key: "assumption " + a.Text, addTo: func(to *wire.Result) { to.Assumptions = append(to.Assumptions, a) }})
			}
		}
	}
	return append(items, r.problemsOf(root, options.Scope)...)
}

func changeKey(outcomes []wire.Change) string {
	var key strings.Builder
	for _, c := range outcomes {
		fmt.Fprint(&key, "change ", c.Address, c.Deposed, kindOf(c).verb, c.PreviousAddress, c.Importing, c.Possible, c.HoldsData, c.Allowed != nil, causeTexts(c.Causes))
	}
	return key.String()
}

// problemsOf lists a root's diagnostics and findings. A diagnostic, or a fix, is the same in two roots only if it is in the same file.
func (r Repository) problemsOf(root *wire.Root, scope Scope) []item {
	result := root.Result
	if len(result.Cycles) > 0 { // A cycle is told from its diagnostic, its finding and its hops together.
		return []item{{key: "cycle " + root.String(), addTo: func(to *wire.Result) {
			to.Diagnostics, to.Findings, to.Cycles = result.Diagnostics, result.Findings, result.Cycles
		}}}
	}
	var items []item
	for _, d := range result.Diagnostics {
		key := fmt.Sprint("diagnostic ", d.Severity, d.Summary, d.Detail, place(inFolder(d.Range, r.folderOf(root))))
		items = append(items, item{key: key, addTo: func(to *wire.Result) { to.Diagnostics = append(to.Diagnostics, d) }})
	}
	for _, f := range result.Findings {
		key := fmt.Sprint("finding ", f.ID, f.Severity, f.Summary)
		for _, fix := range f.Fixes {
			key += fmt.Sprint(fix.Title, fix.Verified)
			for _, stage := range fix.Stages {
				if scope == Fixes {
					key += diffInFolder(stage.Diff, r.folderOf(root).now) + strings.Join(stage.Commands, "\n")
				}
			}
		}
		items = append(items, item{key: key, addTo: func(to *wire.Result) { to.Findings = append(to.Findings, f) }})
	}
	return items
}

// title is a section's heading, and note what follows it for a section of several roots.
func (s section) title() (title, note string) {
	if len(s.roots) == 1 {
		return rootName(s.roots[0]), ""
	}
	return "The same in " + count(len(s.roots), "root"), diag.FirstFew(rootNames(s.roots), maxRootNames) + ". Places are given for the first."
}
