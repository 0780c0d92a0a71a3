package source

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/plangraph/plangraph/engine/wire"
)

// Index is the files and answers of one side of a request. The trees of many root modules can share one, in any goroutines.
type Index struct {
	// HasManyRoots says that most of the files belong to other roots than any one tree's. Set it before the first call of At.
	HasManyRoots bool

	files   map[string]wire.Content
	side    wire.Side
	answers map[wire.Need]wire.Answer
	// sorted lists the paths of files.
	sorted func() []string
}

// NewIndex indexes one side of a request. Paths must be in their shortest form.
func NewIndex(files map[string]wire.Content, side wire.Side, answers []wire.Answer) *Index {
	ix := &Index{
		files: files, side: side, answers: map[wire.Need]wire.Answer{},
		sorted: sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(files)) }),
	}
	for _, answer := range answers {
		if answer.Side == side {
			ix.answers[answerKey(answer.Need)] = answer
		}
	}
	return ix
}

// At returns a new tree whose root module is in the folder root.
func (ix *Index) At(root string) *Tree {
	return &Tree{shared: &shared{
		Index: ix, root: path.Clean(root),
		needs: map[wire.Need]bool{}, texts: map[string][]byte{}, mounts: map[string]string{}, reads: map[read]bool{}, opened: map[string]bool{},
	}}
}

// read is one call of Read, or of List if isListing is set.
type read struct {
	name, pattern string
	isListing     bool
	// fromRoot is set when name is absolute. It is the same path, from the root folder.
	fromRoot string
}

// noteRead records a read. Views with a layout share their reads, so they record absolute names, which mean the same in each.
func (t *Tree) noteRead(r read) {
	if t.layout == nil {
		t.reads[r] = true
		return
	}
	for _, full := range t.requestPaths(r.name) {
		if !isAbsolute(full) {
			t.reads[read{path.Join(t.layout.anchor, full), r.pattern, r.isListing, Relative(t.root, full)}] = true
		}
		if _, held := t.files[full]; held && !r.isListing {
			return // The files that it is laid over are not looked for.
		}
	}
}

// FilesRead returns the sorted paths, from the root folder, of the files that the anchored views of t have looked for.
func (t *Tree) FilesRead() []string {
	var names []string
	for r := range t.reads {
		if r.fromRoot != "" && !r.isListing {
			names = append(names, r.fromRoot)
		}
	}
	slices.Sort(names)
	return names
}

// AllRead returns the paths, from the root folder and in no order, of the files that any view of t has looked for.
func (t *Tree) AllRead() []string {
	var names []string
	for r := range t.reads {
		if !r.isListing {
			names = append(names, cmp.Or(r.fromRoot, r.name))
		}
	}
	return names
}

// ReadsDiffer reports whether any file or listing that was read from both trees differs between them.
func ReadsDiffer(a, b *Tree) bool {
	for r := range a.reads {
		if b.reads[r] && !bytes.Equal(a.repeat(r), b.repeat(r)) {
			return true
		}
	}
	return false
}

// repeat returns what a read gives, and its status, as bytes.
func (t *Tree) repeat(r read) []byte {
	if !r.isListing {
		content, status := t.Read(r.name)
		return append([]byte{byte(status)}, content...)
	}
	names, status := t.List(r.name, r.pattern)
	joined := []byte{byte(status)}
	for _, name := range names {
		joined = append(append(joined, name...), 0)
	}
	return joined
}
