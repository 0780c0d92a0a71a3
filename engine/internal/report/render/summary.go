package render

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// kind is a kind of change, such as "to destroy". Each has a heading in the summary.
type kind struct {
	symbol, verb string
	style        style
}

// kinds are in the order of the summary: the most destructive comes first.
var (
	toDestroy         = kind{"-", "destroy", red}
	toReplace         = kind{"-/+", "replace", red}
	toReplaceFirst    = kind{"+/-", "replace, creating first", red}
	toForgetAndCreate = kind{"./+", "forget and create anew", yellow}
	toMayReplace      = kind{"~", "update, may replace", yellow}
	toUpdate          = kind{"~", "update", yellow}
	toForget          = kind{".", "forget", yellow}
	toCreate          = kind{"+", "create", green}
	toRead            = kind{"<=", "read", cyan}
	toImport          = kind{"<-", "import", cyan}
	toMove            = kind{"->", "move", cyan}
	toKeep            = kind{"=", "keep", plain}
	kinds             = []kind{toDestroy, toReplace, toReplaceFirst, toMayReplace, toUpdate, toForgetAndCreate, toForget, toCreate, toRead, toImport, toMove}
)

var actionKinds = map[wire.Action]kind{
	wire.Delete: toDestroy, wire.Replace: toReplace, wire.ReplaceCreateFirst: toReplaceFirst,
	wire.Update: toUpdate, wire.Forget: toForget, wire.Create: toCreate, wire.Read: toRead,
}

func kindOf(change wire.Change) kind {
	switch {
	case change.Action == wire.Update && change.MayReplace:
		return toMayReplace
	case change.ForgetsOld:
		return toForgetAndCreate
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

// firstActions gives one change for each object. Where several actions are possible, the first is the most destructive.
func firstActions(changes []wire.Change) iter.Seq[wire.Change] {
	return func(yield func(wire.Change) bool) {
		for i, change := range changes {
			if (i == 0 || !sameObject(changes[i-1], change)) && !yield(change) {
				return
			}
		}
	}
}

func sameObject(a, b wire.Change) bool { return a.Address == b.Address && a.Deposed == b.Deposed }

// tally counts the changes, as in "1 to destroy, 2 to create; possibly 1 to replace". It is "" when nothing changes.
func tally(result *wire.Result) string {
	var parts []string
	if counts := countKinds(result.Changes, false); counts != "" {
		parts = append(parts, counts)
	}
	if counts := countKinds(result.Changes, true); counts != "" {
		parts = append(parts, "possibly "+counts)
	}
	if len(result.Unseen) > 0 {
		parts = append(parts, tallyUnseen(result.Unseen))
	}
	return strings.Join(parts, "; ")
}

// countKinds counts the changes that are only possible, or else those that are certain.
func countKinds(changes []wire.Change, possible bool) string {
	counts := map[kind]int{}
	for change := range firstActions(changes) {
		if change.Possible != possible {
			continue
		}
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

// headline is the plan in one line. assumptions counts those that bear on the change, and where says where they are listed.
func headline(result *wire.Result, assumptions int, where string) string {
	counts := tally(result)
	switch {
	case result.Outcome != wire.OutcomeOK && counts == "":
		return "Nothing could be planned."
	case result.Outcome != wire.OutcomeOK:
		return "Partial plan: " + counts + "."
	case counts != "":
		return "Plan: " + counts + "."
	case assumptions > 0:
		return "No changes, under " + count(assumptions, "assumption") + where + "."
	default:
		return "No changes."
	}
}

// entry is a line of the summary, with the remarks below it.
type entry struct {
	kind     kind
	label    string
	objects  int
	possible bool
	// marks follow the label: "possible", "holds data".
	marks   []string
	remarks []wire.Note
}

// outcome is what happens to one object.
type outcome struct {
	wire.Change
	// otherwise names the less destructive actions that are possible too.
	otherwise []string
}

func outcomesOf(changes []wire.Change) []outcome {
	outcomes := make([]outcome, 0, len(changes))
	for _, change := range changes {
		if last := len(outcomes) - 1; last >= 0 && sameObject(outcomes[last].Change, change) {
			verb, _, _ := strings.Cut(kindOf(change).verb, ",")
			outcomes[last].otherwise = append(outcomes[last].otherwise, verb)
		} else {
			outcomes = append(outcomes, outcome{Change: change})
		}
	}
	return outcomes
}

// summarize lists the changes that do something: those that may lose data, and then the others by kind, the certain first.
// It leaves out obvious causes, such as being new.
func summarize(changes []wire.Change) []entry {
	type section struct {
		holdsData, possible bool
		kind                kind
	}
	sections := map[section][]outcome{}
	for _, o := range outcomesOf(changes) {
		if len(o.Causes) == 1 && (o.Causes[0].Kind == wire.CauseNew || o.Causes[0].Kind == wire.CauseDestroyMode) {
			o.Causes = nil
		}
		s := section{o.HoldsData, o.Possible, kindOf(o.Change)}
		sections[s] = append(sections[s], o)
	}
	var entries []entry
	for _, holdsData := range []bool{true, false} {
		for _, k := range kinds {
			entries = append(entries, entriesOf(slices.Concat(sections[section{holdsData, false, k}], sections[section{holdsData, true, k}]))...)
		}
	}
	return entries
}

func destroysTitle(entries []entry) string {
	if slices.ContainsFunc(entries, func(e entry) bool { return e.possible || e.kind == toMayReplace }) {
		return "What is, or may be, destroyed or replaced"
	}
	return "Destroyed or replaced"
}

// summarizeDestroys is summarize for the objects that are, or may be, deleted or replaced.
// Of the values through which an edit reaches an argument, it names only the one that was edited.
func summarizeDestroys(changes []wire.Change) []entry {
	var destroys []wire.Change
	for _, change := range changes {
		if last := len(destroys) - 1; !change.MayDestroy() && (last < 0 || !sameObject(destroys[last], change)) {
			continue
		}
		change.Causes = slices.Clone(change.Causes)
		for i, cause := range change.Causes {
			change.Causes[i].Edits = cause.Edits[max(len(cause.Edits)-1, 0):]
		}
		destroys = append(destroys, change)
	}
	return summarize(destroys)
}

// entriesOf makes the lines for some objects, in their order. Like instances of one resource share a line.
func entriesOf(outcomes []outcome) []entry {
	var entries []entry
	for _, f := range foldInstances(outcomes, likeness) {
		first := f.items[0]
		e := entry{
			kind: kindOf(first.Change), label: f.label + addr.DeposedSuffix(first.Deposed), objects: len(f.items),
			possible: first.Possible, marks: marks(first), remarks: remarks(first.Change),
		}
		if last := remarks(f.items[len(f.items)-1].Change); !slices.EqualFunc(e.remarks, last, func(a, b wire.Note) bool { return a.Text == b.Text }) {
			e.remarks = append(e.remarks, wire.Note{Text: "That is for " + first.Address + "; the others are alike."})
		}
		entries = append(entries, e)
	}
	return entries
}

func likeness(o outcome) (address, key string) {
	var text strings.Builder
	fmt.Fprint(&text, kindOf(o.Change).verb, o.Deposed, o.Importing, o.NotApplied, o.PreviousAddress != "", marks(o))
	for _, cause := range o.Causes {
		text.WriteString(" " + cause.Kind + " " + cause.Argument)
	}
	if o.Allowed != nil {
		text.WriteString(o.Address) // Each has its own reason.
	}
	return o.Address, text.String()
}

const possibleMark, allowedMark = "possible", "allowed"

func marks(o outcome) []string {
	var words []string
	switch {
	case len(o.otherwise) > 0:
		words = append(words, possibleMark+", or else "+strings.Join(o.otherwise, " or "))
	case o.Possible:
		words = append(words, possibleMark)
	}
	if o.HoldsData {
		words = append(words, "holds data")
	}
	if o.Allowed != nil {
		words = append(words, allowedMark)
	}
	return words
}

func allowedNote(allowed *wire.Note) wire.Note {
	const maxLength = 300
	return wire.Note{Text: "A comment allows it: " + shorten(allowed.Text, maxLength), Range: allowed.Range}
}

// inputNames names missing values as the configuration does.
func inputNames(inputs []wire.Input) string {
	names := make([]string, len(inputs))
	for i, input := range inputs {
		if names[i] = strings.TrimSuffix(input.Name+"."+input.Attribute, "."); input.Kind == wire.InputVariable {
			names[i] = "var." + input.Name
		}
	}
	return few(slices.Compact(names))
}

// remarks say why a change happens.
func remarks(change wire.Change) []wire.Note {
	var notes []wire.Note
	if change.Allowed != nil {
		notes = append(notes, allowedNote(change.Allowed))
	}
	if len(change.DecidedBy) > 0 && !slices.ContainsFunc(change.Causes, func(cause wire.Cause) bool {
		return strings.Contains(cause.Text, inputNames(change.DecidedBy[:1]))
	}) {
		notes = append(notes, wire.Note{Text: "Whether it happens depends on " + inputNames(change.DecidedBy) + ", not known offline."})
	}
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
		notes = append(notes, wire.Note{Text: cause.Text, Range: cause.Range})
		for _, edit := range cause.Edits {
			// One edit often reaches several arguments.
			if !slices.ContainsFunc(notes, func(note wire.Note) bool { return note.Text == edit.Text }) {
				notes = append(notes, edit)
			}
		}
	}
	if change.NotApplied {
		notes = append(notes, wire.Note{Text: "It is planned, but -target or -exclude leaves it out of the apply."})
	}
	return notes
}

// withoutRepeats drops the creates that have no remark, if there are many or there is nothing else.
// The waves list them anyway.
func withoutRepeats(entries []entry) []entry {
	const maxRepeated = 10
	isPlain := func(e entry) bool { return e.kind == toCreate && len(e.remarks) == 0 && !e.possible }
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
