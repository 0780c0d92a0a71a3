package analysis

import (
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Place converts a range in the current configuration to its form in a result. It returns nil for the zero range.
func (in *Inputs) Place(rng hcl.Range) *wire.Range { return in.place(rng, in.Files, wire.SideCurrent) }

// PlaceBefore is Place for a range in the previous configuration.
func (in *Inputs) PlaceBefore(rng hcl.Range) *wire.Range {
	if in.Before == nil {
		return nil
	}
	return in.place(rng, in.Before, wire.SideBefore)
}

// placedFile is the name that a result gives to a file. Ranges come in long runs from one file.
type placedFile struct {
	files       *source.Tree
	name, shown string
}

func (in *Inputs) place(rng hcl.Range, files *source.Tree, side wire.Side) *wire.Range {
	if rng.Filename == "" {
		return nil
	}
	rng = inRealFile(rng, files)
	if last := &in.lastPlaced; last.files != files || last.name != rng.Filename {
		*last = placedFile{files, rng.Filename, files.FromRoot(rng.Filename)}
		if _, held := files.Text(rng.Filename); held && !in.Options.NamesFromRoot {
			last.shown = files.RequestPath(rng.Filename)
		}
	}
	return &wire.Range{Filename: in.lastPlaced.shown, Side: side, Start: wire.Pos(rng.Start), End: wire.Pos(rng.End)}
}

// inRealFile moves a range in a generated file to the argument that generates it: to the line there that starts in the same way,
// if there is one. Any other range is returned as it is.
func inRealFile(rng hcl.Range, files *source.Tree) hcl.Range {
	origin, generated := files.Origin(rng.Filename)
	if !generated {
		return rng
	}
	written, _ := files.Text(rng.Filename)
	template, _ := files.Text(origin.Filename)
	lines := strings.Split(string(written), "\n")
	wanted := strings.Fields(lines[min(max(rng.Start.Line, 1), len(lines))-1])
	best, mostShared := origin, 0
	at := origin.Start
	for line := range strings.Lines(string(origin.SliceBytes(template))) {
		shared, words := 0, strings.Fields(line)
		for shared < min(len(words), len(wanted)) && words[shared] == wanted[shared] {
			shared++
		}
		if text := strings.TrimSuffix(line, "\n"); shared > mostShared && at != origin.Start {
			end := hcl.Pos{Line: at.Line, Column: 1 + utf8.RuneCountInString(text), Byte: at.Byte + len(text)}
			best, mostShared = hcl.Range{Filename: origin.Filename, Start: at, End: end}, shared
		}
		at = hcl.Pos{Line: at.Line + 1, Column: 1, Byte: at.Byte + len(line)}
	}
	return best
}
