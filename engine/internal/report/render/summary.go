package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// kind is a kind of change, such as "to destroy". Each has a heading in the summary.
type kind struct {
	symbol, verb string
	style        style
}

// kinds are in the order of the summary: the most destructive comes first.
var (
	toDestroy      = kind{"-", "destroy", red}
	toReplace      = kind{"-/+", "replace", red}
	toReplaceFirst = kind{"+/-", "replace, creating first", red}
	toMayReplace   = kind{"~", "update, may replace", yellow}
	toUpdate       = kind{"~", "update", yellow}
	toForget       = kind{".", "forget", yellow}
	toCreate       = kind{"+", "create", green}
	toRead         = kind{"<=", "read", cyan}
	toImport       = kind{"<-", "import", cyan}
	toMove         = kind{"->", "move", cyan}
	toKeep         = kind{"=", "keep", plain}
	kinds          = []kind{toDestroy, toReplace, toReplaceFirst, toMayReplace, toUpdate, toForget, toCreate, toRead, toImport, toMove}
)

var actionKinds = map[wire.Action]kind{
	wire.Delete: toDestroy, wire.Replace: toReplace, wire.ReplaceCreateFirst: toReplaceFirst,
	wire.Update: toUpdate, wire.Forget: toForget, wire.Create: toCreate, wire.Read: toRead,
}

func kindOf(change wire.Change) kind {
	switch {
	case change.Action == wire.Update && change.MayReplace:
		return toMayReplace
	case change.Action != wire.NoOp:
		return actionKinds[change.Action]
	case change.Importing:
		return toImport
	case change.PreviousAddress != "":
		return toMove
	default:
		return toKeep
	}
}

// tally counts the changes, as in "1 to destroy, 2 to create". It is "" when nothing changes.
func tally(changes []wire.Change) string {
	counts := map[kind]int{}
	for _, change := range changes {
		k := kindOf(change)
		counts[k]++
		if change.Importing && k != toImport {
			counts[toImport]++
		}
		if change.PreviousAddress != "" && k != toMove {
			counts[toMove]++
		}
	}
	uncertain := counts[toMayReplace]
	counts[toReplace] += counts[toReplaceFirst]
	counts[toUpdate] += uncertain
	var parts []string
	for _, k := range kinds {
		if counts[k] == 0 || k == toReplaceFirst || k == toMayReplace {
			continue
		}
		part := fmt.Sprintf("%d to %s", counts[k], k.verb)
		if k == toUpdate && uncertain > 0 {
			part += fmt.Sprintf(" (%d may be replaced)", uncertain)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// headline is the plan in one line. where says where the assumptions are listed.
func headline(result *wire.Result, where string) string {
	counts := tally(result.Changes)
	switch {
	case result.Outcome != wire.OutcomeOK && counts == "":
		return "Nothing could be planned."
	case result.Outcome != wire.OutcomeOK:
		return "Partial plan: " + counts + "."
	case counts != "":
		return "Plan: " + counts + "."
	case len(result.Assumptions) > 0:
		return "No changes, under " + count(len(result.Assumptions), "assumption") + where + "."
	default:
		return "No changes."
	}
}

// entry is a line of the summary, with the remarks below it.
type entry struct {
	kind    kind
	label   string
	objects int
	remarks []wire.Note
}

// summarize lists the changes that do something, by kind. It leaves out obvious causes, such as being new.
func summarize(changes []wire.Change) []entry {
	byKind := map[kind][]wire.Change{}
	for _, change := range changes {
		if len(change.Causes) == 1 && (change.Causes[0].Kind == wire.CauseNew || change.Causes[0].Kind == wire.CauseDestroyMode) {
			change.Causes = nil
		}
		byKind[kindOf(change)] = append(byKind[kindOf(change)], change)
	}
	var entries []entry
	for _, k := range kinds {
		entries = append(entries, entriesOf(byKind[k])...)
	}
	return entries
}

// entriesOf makes the lines for some changes, in their order. Like instances of one resource share a line.
func entriesOf(changes []wire.Change) []entry {
	var entries []entry
	for _, f := range foldInstances(changes, likeness) {
		first := f.items[0]
		e := entry{kind: kindOf(first), label: f.label + deposed(first.Deposed), objects: len(f.items), remarks: remarks(first)}
		if last := remarks(f.items[len(f.items)-1]); !slices.EqualFunc(e.remarks, last, func(a, b wire.Note) bool { return a.Text == b.Text }) {
			e.remarks = append(e.remarks, wire.Note{Text: "That is for " + first.Address + "; the others are alike."})
		}
		entries = append(entries, e)
	}
	return entries
}

func likeness(change wire.Change) (address, key string) {
	var text strings.Builder
	fmt.Fprint(&text, kindOf(change).verb, change.Deposed, change.Importing, change.NotApplied, change.PreviousAddress != "")
	for _, cause := range change.Causes {
		text.WriteString(" " + cause.Kind + " " + cause.Argument)
	}
	return change.Address, text.String()
}

// remarks say why a change happens.
func remarks(change wire.Change) []wire.Note {
	var notes []wire.Note
	if change.PreviousAddress != "" {
		notes = append(notes, wire.Note{Text: "It moves from " + change.PreviousAddress + "."})
	}
	if change.Importing && change.Action != wire.NoOp {
		notes = append(notes, wire.Note{Text: "It is imported first."})
	}
	for _, cause := range change.Causes {
		if cause.Kind == wire.CauseOrphan {
			cause.Range = cmp.Or(cause.Range, change.Range)
		}
		notes = append(append(notes, wire.Note{Text: cause.Text, Range: cause.Range}), cause.Edits...)
	}
	if change.NotApplied {
		notes = append(notes, wire.Note{Text: "It is planned, but -target leaves it out of the apply."})
	}
	return notes
}

// withoutRepeats drops the creates that have no remark, if there are many or there is nothing else.
// The waves list them anyway.
func withoutRepeats(entries []entry) []entry {
	const maxRepeated = 10
	isPlain := func(e entry) bool { return e.kind == toCreate && len(e.remarks) == 0 }
	first, others := slices.IndexFunc(entries, isPlain), slices.DeleteFunc(slices.Clone(entries), isPlain)
	switch {
	case len(others) == 0:
		return nil
	case len(entries)-len(others) <= maxRepeated:
		return entries
	}
	objects := 0
	for _, e := range entries {
		if isPlain(e) {
			objects += e.objects
		}
	}
	return slices.Insert(others, first, entry{kind: toCreate, label: count(objects, "new object") + ", named in the waves below"})
}
