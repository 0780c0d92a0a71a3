package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/wire"
)

const unseenTitle = "Unseen: these change, and could not be looked into"

// The maximum number of lines for what is unseen, and of addresses that share one. JSON has the whole list.
const maxUnseenLines, maxUnseenNames = 30, 6

var unseenVerbs = map[wire.Action]string{wire.Create: "create", wire.Update: "change", wire.Delete: "destroy"}

// unseenEntries makes the lines for what is unseen, with destroys first. Many entries with the same causes share a line.
func unseenEntries(unseen []wire.Unseen) []entry {
	var groups [][]wire.Unseen
	at := map[string]int{}
	for _, u := range unseen {
		key := string(u.Action)
		for _, cause := range u.Causes {
			key += " " + cause.Text
		}
		if u.Allowed != nil {
			key = u.Address
		}
		if _, found := at[key]; !found {
			at[key], groups = len(groups), append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], u)
	}
	var destroys, others []entry
	for _, group := range groups {
		lines := slices.Chunk(group, 1)
		if len(group) > maxUnfolded {
			lines = slices.Chunk(group, len(group))
		}
		for line := range lines {
			if line[0].MayDestroy() {
				destroys = append(destroys, unseenEntry(line))
			} else {
				others = append(others, unseenEntry(line))
			}
		}
	}
	return append(destroys, others...)
}

func unseenEntry(alike []wire.Unseen) entry {
	u := alike[0]
	e := entry{kind: kind{"?", unseenVerbs[u.Action], yellow}, label: diag.FirstFew(unseenAddresses(alike), maxUnseenNames), objects: len(alike)}
	if u.MayDestroy() {
		e.kind.style = red
	}
	if u.Allowed != nil {
		e.marks, e.remarks = []string{allowedMark}, []wire.Note{allowedNote(u.Allowed)}
	}
	for _, cause := range u.Causes {
		if cause.Range == nil {
			cause.Range = u.Range
		}
		e.remarks = append(e.remarks, wire.Note{Text: cause.Text, Range: cause.Range})
	}
	return e
}

func unseenAddresses(unseen []wire.Unseen) []string {
	addresses := make([]string, len(unseen))
	for i, u := range unseen {
		addresses[i] = u.Address
	}
	return addresses
}

// unseenRemedies lists each remedy once.
func unseenRemedies(unseen []wire.Unseen) []string {
	var remedies []string
	for _, u := range unseen {
		if !slices.Contains(remedies, u.Remedy) {
			remedies = append(remedies, u.Remedy)
		}
	}
	return remedies
}

// unseenBlocks is the set of the addresses of what is unseen, without their keys.
func unseenBlocks(result *wire.Result) map[string]bool {
	blocks := map[string]bool{}
	for _, u := range result.Unseen {
		blocks[withoutKeys(u.Address)] = true
	}
	return blocks
}

func withoutKeys(address string) string {
	target, err := addr.ParseTarget(address)
	switch {
	case err != nil:
		return address
	case target.IsModule():
		return string(target.Module.Module())
	default:
		return target.Instance().Resource().String()
	}
}

// tallyUnseen counts what is unseen, as in "3 unseen (1 module to destroy)".
func tallyUnseen(unseen []wire.Unseen) string {
	destroyed := 0
	for _, u := range unseen {
		if u.Action == wire.Delete {
			destroyed++
		}
	}
	text := count(len(unseen), "unseen change")
	if destroyed > 0 {
		text += fmt.Sprintf(" (%s to destroy)", count(destroyed, "module"))
	}
	return text
}

// unseenCaption returns the lines of the box that tells the reader of a drawing what it lacks.
func unseenCaption(unseen []wire.Unseen) []string {
	const maxLines, maxLength = 8, 120
	text := []string{"Unseen, so these steps are not drawn"}
	entries := unseenEntries(unseen)
	for _, e := range entries[:min(len(entries), maxLines)] {
		text = append(text, shorten(visible(e.kind.verb+" "+e.label), maxLength))
	}
	if more := len(entries) - maxLines; more > 0 {
		text = append(text, "and "+count(more, "more line"))
	}
	return text
}

func (t *terminal) unseen(unseen []wire.Unseen) {
	const maxCauses = 4
	if len(unseen) == 0 {
		return
	}
	t.heading(unseenTitle)
	entries := unseenEntries(unseen)
	t.entries(entries[:min(len(entries), maxUnseenLines)], maxCauses)
	if more := len(entries) - maxUnseenLines; more > 0 {
		t.line(2, faint.of("… and "+count(more, "more line")+"; --format json has them all"))
	}
	t.prose(2, strings.Join(unseenRemedies(unseen), "\n"))
}

func (p *page) unseen(limit int, unseen []wire.Unseen) {
	entries := unseenEntries(unseen)
	p.addList(limit, "### "+unseenTitle+"\n\n", len(entries), func(i int) string { return markdownEntry(entries[i]) },
		"\n"+inline(strings.Join(unseenRemedies(unseen), " "))+"\n\n")
}
