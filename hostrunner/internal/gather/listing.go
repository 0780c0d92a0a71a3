package gather

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const maxListed = 200_000

// list returns the paths, from the folder name, of the files that match a fileset pattern.
// It fails if any part may not be read, since a partial listing would give fileset a wrong result.
func (t *Tree) list(name, pattern string) ([]string, error) {
	pattern = path.Clean(pattern)
	if pattern == "." {
		pattern = "**"
	}
	base, rest := doublestar.SplitPattern(pattern)
	owner, start := t.owner(path.Join(name, base))
	w := &walk{tree: owner, start: start, pattern: rest}
	levels := strings.Count(rest, "/")
	if strings.Contains(rest, "**") {
		levels = math.MaxInt
	}
	place, err := owner.openFolder(start)
	if err == nil {
		err = w.folder(".", []string{place}, levels)
	}
	if err != nil {
		return nil, err
	}
	for i, file := range w.matches {
		w.matches[i] = path.Join(base, file)
	}
	return w.matches, nil
}

type walk struct {
	tree           *Tree
	start, pattern string
	seen           int
	matches        []string
}

// folder lists the last folder in places, and descends at most levels further.
// The earlier places are its ancestors, kept to stop a symbolic link from looping back to one.
func (w *walk) folder(sub string, places []string, levels int) error {
	here := places[len(places)-1]
	entries, err := w.tree.files.readDir(here)
	if w.seen += len(entries); w.seen > maxListed {
		err = fmt.Errorf("the listing passes the limit of %d entries", maxListed)
	}
	if err != nil {
		return w.tree.fail(path.Join(w.start, sub), err)
	}
	for _, item := range entries {
		file, place := path.Join(sub, item.name), path.Join(here, item.name)
		// A malformed pattern matches nothing here, and the engine reports it.
		matches, _ := doublestar.Match(w.pattern, file)
		if !matches && levels == 0 || isPrivate(path.Join(w.start, file)) {
			continue
		}
		if item.kind&fs.ModeSymlink != 0 {
			if place, item, err = w.tree.open(path.Join(w.start, file)); errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return err
			}
		}
		if item.kind.IsRegular() && matches {
			w.matches = append(w.matches, file)
			w.tree.markUsed(path.Join(here, path.Base(file)))
			w.tree.markUsed(w.tree.place(path.Join(w.start, file)))
		} else if item.kind.IsDir() && levels > 0 && !slices.Contains(places, place) {
			if err := w.folder(file, append(places, place), levels-1); err != nil {
				return err
			}
		}
	}
	return nil
}
