package render

import (
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// maxAssumptionGroups is the number of groups that a report shows unless it is asked for all.
const maxAssumptionGroups = 8

// assumed is what a report shows of the assumptions.
type assumed struct {
	// groups each hold the assumptions that lack the same values.
	groups [][]wire.Assumption
	// bearing counts the assumptions that bear on the change, and cut those among them that are in no group.
	bearing, cut int
	unrelated    int
}

// sortAssumptions groups the assumptions that bear on the change. With all, every assumption is a group of its own.
func sortAssumptions(result *wire.Result, all bool) assumed {
	var s assumed
	at, repeatsUnseen := map[string]int{}, saidByUnseen(result)
	for _, a := range result.Assumptions {
		switch {
		case all:
			s.groups, s.bearing = append(s.groups, []wire.Assumption{a}), s.bearing+1
			continue
		case repeatsUnseen(a):
			continue
		case a.Unrelated:
			s.unrelated++
			continue
		}
		s.bearing++
		key := groupKey(a)
		if _, found := at[key]; !found {
			at[key], s.groups = len(s.groups), append(s.groups, nil)
		}
		s.groups[at[key]] = append(s.groups[at[key]], a)
	}
	if !all && len(s.groups) > maxAssumptionGroups {
		for _, group := range s.groups[maxAssumptionGroups:] {
			s.cut += len(group)
		}
		s.groups = s.groups[:maxAssumptionGroups]
	}
	return s
}

// saidByUnseen returns a test for the assumptions about a module or a provider that the list of what is unseen has too.
func saidByUnseen(result *wire.Result) func(wire.Assumption) bool {
	blocks, places := unseenBlocks(result), map[wire.Range]bool{}
	for _, u := range result.Unseen {
		if u.Range != nil {
			places[*u.Range] = true
		}
	}
	return func(a wire.Assumption) bool {
		return (a.Kind == wire.AssumedModule || a.Kind == wire.AssumedProviderSettings) &&
			(len(a.Addresses) > 0 && blocks[withoutKeys(a.Addresses[0])] || a.Range != nil && places[*a.Range])
	}
}

// groupKey names the variables, data sources and so on that an assumption lacks, whichever of their attributes it reads.
// The assumptions that an argument may force replacement all lack facts about the provider, and so are one group.
func groupKey(a wire.Assumption) string {
	var names []string
	for _, input := range a.Inputs {
		names = append(names, input.Kind+" "+input.Name)
	}
	switch {
	case len(names) > 0:
		return strings.Join(slices.Compact(names), " ")
	case a.Kind == wire.AssumedMayReplace:
		return a.Kind
	default:
		return a.Text
	}
}

// remedy says how to settle a group of assumptions.
func remedy(group []wire.Assumption) string {
	const maxRemedies = 3
	var remedies []string
	for _, a := range group {
		if len(remedies) < maxRemedies && !slices.Contains(remedies, a.Remedy) && (len(a.Inputs) > 0 || len(remedies) == 0) {
			remedies = append(remedies, a.Remedy)
		}
	}
	return strings.Join(remedies, " ")
}

// notShown counts the assumptions that are in no group, in a sentence. It is "" if there are none.
func (s assumed) notShown() string {
	var parts []string
	if s.cut > 0 {
		parts = append(parts, count(s.cut, "more assumption")+" about this change")
	}
	if s.unrelated > 0 {
		parts = append(parts, count(s.unrelated, "assumption")+" about what does not change")
	}
	if len(parts) == 0 {
		return ""
	}
	return "Not shown: " + strings.Join(parts, ", and ") + ". Add --all-assumptions to list them."
}

// alsoAbout says what a group of assumptions is about, beyond what the first one's text names. It may be "".
func alsoAbout(group []wire.Assumption) string {
	first := group[0]
	var others []string
	seen := map[string]bool{}
	for i, a := range group {
		for _, address := range a.Addresses {
			block := withoutKeys(address)
			if !seen[block] && (i > 0 || !strings.Contains(first.Text, block)) {
				others = append(others, block)
			}
			seen[block] = true
		}
	}
	more := count(len(group)-1, "more assumption")
	switch {
	case len(group) > 1 && len(others) > 0:
		return "Likewise " + more + ", about " + few(others) + "."
	case len(group) > 1:
		return "Likewise " + more + " about it."
	case len(others) > 0:
		return "Affects " + few(others) + "."
	default:
		return ""
	}
}

func (t *terminal) assumptions(s assumed) {
	if len(s.groups) > 0 {
		t.heading("Assumptions")
	}
	for _, group := range s.groups {
		a, bullet := group[0], "? "
		for _, line := range wrap(4, a.Text+aside(place(a.Range)).text) {
			t.line(2, faint.of(bullet), plain.of(line))
			bullet = "  "
		}
		t.prose(4, alsoAbout(group))
		t.prose(4, remedy(group))
	}
	if rest := s.notShown(); rest != "" {
		t.gap()
		t.line(0, faint.of(rest))
	}
}

func (p *page) assumptions(s assumed) {
	p.addList(p.room, details(count(s.bearing, "assumption")), len(s.groups), func(i int) string {
		a := s.groups[i][0]
		return "- " + inline(a.Text) + at(place(a.Range)) + " " + inline(alsoAbout(s.groups[i])+" "+remedy(s.groups[i])) + "\n"
	}, detailsEnd)
	if rest := s.notShown(); rest != "" {
		p.add(p.room, inline(rest)+"\n")
	}
}
