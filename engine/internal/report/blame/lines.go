package blame

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/apparentlymart/go-textseg/v15/textseg"
	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/sorted"
	"github.com/plangraph/plangraph/engine/internal/source"
)

// Line is a line of a current file, counted from 1. The zero Line stands for none.
type Line struct {
	file   string
	number int
}

// editedLine is a line that only one side has.
type editedLine struct {
	number int
	// at is the line that stands for it: itself if it was added, and otherwise the line that now is in its place.
	at Line
	// unique says that the other side has no line with this text, so that every way to diff the files shows it.
	unique bool
}

// fileDiff compares the files of the two sides line by line. Edits to spacing and to comment lines do not count.
type fileDiff struct {
	current *source.Tree
	// added is by current file name, and removed by previous file name. Each list is sorted.
	added, removed map[string][]editedLine
	// keys holds the edits to lines by their first word, which may be a key of a for_each.
	keys map[fileKey]Line
	// starts caches the offset of each line of a current file.
	starts map[string][]int
}

// fileKey is a key, without its quotes, in a current file.
type fileKey struct{ file, key string }

// diffFiles compares all files but those that skip names.
func diffFiles(before, current *source.Tree, skip func(name string) bool) *fileDiff {
	d := &fileDiff{
		current: current, added: map[string][]editedLine{}, removed: map[string][]editedLine{},
		keys: map[fileKey]Line{}, starts: map[string][]int{},
	}
	gone := map[string][]string{}
	for _, name := range slices.DeleteFunc(before.All(), skip) {
		if _, kept := current.Text(name); !kept && len(gone) < maxRenames {
			text, _ := before.Text(name)
			gone[name] = squeezedLines(text)
		}
	}
	for _, name := range slices.DeleteFunc(current.All(), skip) {
		text, _ := current.Text(name)
		old, existed := before.Text(name)
		if existed && bytes.Equal(old, text) || len(text) == 0 || !utf8.Valid(text) {
			continue
		}
		lines := squeezedLines(text)
		if existed {
			d.compare(name, name, squeezedLines(old), lines)
			continue
		}
		oldName := renamedFrom(gone, lines)
		d.compare(oldName, name, gone[oldName], lines)
		delete(gone, oldName)
	}
	return d
}

// maxRenames bounds the deleted files that each new file is compared with.
const maxRenames = 100

// renamedFrom returns the deleted file that a new one most resembles, or "". As in git, they must share half their lines.
func renamedFrom(gone map[string][]string, lines []string) string {
	best, bestShare, has := "", 49, setOf(lines)
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		old, shared := gone[name], 0
		if len(old) > 2*len(lines) {
			continue
		}
		for _, line := range old {
			if has[line] {
				shared++
			}
		}
		if share := 100 * shared / max(len(old), len(lines)); share > bestShare {
			best, bestShare = name, share
		}
	}
	return best
}

func (d *fileDiff) compare(oldName, name string, old, now []string) {
	inOld, inNow := setOf(old), setOf(now)
	for _, hunk := range lcs.DiffLines(old, now) {
		// The library gives up on a large edit, and returns a hunk in which some lines are the same on both sides.
		removed, added := setOf(old[hunk.Start:hunk.End]), setOf(now[hunk.ReplStart:hunk.ReplEnd])
		first := len(d.added[name])
		for i := hunk.ReplStart; i < hunk.ReplEnd; i++ {
			if matters(now[i]) && !removed[now[i]] {
				d.added[name] = append(d.added[name], editedLine{i + 1, Line{name, i + 1}, !inOld[now[i]]})
				d.noteKey(now[i], Line{name, i + 1})
			}
		}
		instead := Line{name, min(hunk.ReplStart+1, len(now))}
		if len(d.added[name]) > first {
			instead = d.added[name][first].at
		}
		for i := hunk.Start; i < hunk.End; i++ {
			if matters(old[i]) && !added[old[i]] {
				d.removed[oldName] = append(d.removed[oldName], editedLine{i + 1, instead, !inNow[old[i]]})
				d.noteKey(old[i], instead)
			}
		}
	}
}

// noteKey records the first word of an edited line, as web in `"web" = {`, `"web",` or `- web`.
func (d *fileDiff) noteKey(text string, at Line) {
	word, _, _ := strings.Cut(strings.TrimPrefix(text, "- "), " ")
	key := fileKey{at.file, strings.Trim(word, `",:`)}
	d.keys[key] = cmp.Or(d.keys[key], at)
}

// squeezedLines splits text into lines, in which each run of white space is one space.
func squeezedLines(text []byte) []string {
	var lines []string
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

// matters is false for a line that is blank, a comment, or only brackets.
func matters(line string) bool {
	return strings.Trim(line, "{}[](), ") != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//")
}

func setOf(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}

// addedIn returns a line that was added or changed within a range of a current file.
func (d *fileDiff) addedIn(rng hcl.Range) Line { return firstIn(d.added[rng.Filename], rng) }

// removedFrom returns the current line that stands where a line within a range of a previous file was.
func (d *fileDiff) removedFrom(rng hcl.Range) Line { return firstIn(d.removed[rng.Filename], rng) }

// firstIn picks the first unique line near the start of a range, or else the first line.
func firstIn(lines []editedLine, rng hcl.Range) Line {
	const maxTried = 100
	lines = lines[sort.Search(len(lines), func(i int) bool { return lines[i].number >= rng.Start.Line }):]
	var first Line
	for i, line := range lines[:min(len(lines), maxTried)] {
		switch {
		case line.number > rng.End.Line:
			return first
		case line.unique:
			return line.at
		case i == 0:
			first = line.at
		}
	}
	return first
}

// firstEdits returns one edited line of each file that has any, in order of file name.
func (d *fileDiff) firstEdits() []Line {
	byFile := map[string]Line{}
	for _, side := range []map[string][]editedLine{d.removed, d.added} {
		for _, lines := range side {
			byFile[lines[0].at.file] = lines[0].at
		}
	}
	inOrder := slices.Collect(maps.Values(byFile))
	sorted.Stable(inOrder, func(a, b Line) int { return strings.Compare(a.file, b.file) })
	return inOrder
}

// span returns the range of a whole line, without its line end.
func (d *fileDiff) span(line Line) hcl.Range {
	text, _ := d.current.Text(line.file)
	if d.starts[line.file] == nil {
		offset := 0
		for each := range bytes.Lines(text) {
			d.starts[line.file] = append(d.starts[line.file], offset)
			offset += len(each)
		}
	}
	start := d.starts[line.file][line.number-1]
	content, _, _ := bytes.Cut(text[start:], []byte("\n"))
	width, _ := textseg.TokenCount(content, textseg.ScanGraphemeClusters) // It reads from memory, and cannot fail.
	return hcl.Range{
		Filename: line.file,
		Start:    hcl.Pos{Line: line.number, Column: 1, Byte: start},
		End:      hcl.Pos{Line: line.number, Column: width + 1, Byte: start + len(content)},
	}
}
