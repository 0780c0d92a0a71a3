package gosource

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// Tree is a read-only set of files, named by slash-separated paths.
type Tree interface {
	// Names returns every file's path, sorted.
	Names() []string
	// Read returns the contents of some files. A file that a partial clone lacks is nil.
	Read(names ...string) ([][]byte, error)
}

type folder struct {
	fs    fs.FS
	names []string
}

// Folder returns the files of a folder.
func Folder(fsys fs.FS) (Tree, error) {
	f := &folder{fs: fsys}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			f.names = append(f.names, name)
		}
		return err
	})
	slices.Sort(f.names)
	return f, err
}

func (f *folder) Names() []string { return f.names }

func (f *folder) Read(names ...string) (texts [][]byte, err error) {
	texts = make([][]byte, len(names))
	for i, name := range names {
		if texts[i], err = fs.ReadFile(f.fs, name); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// Commit is the files of one commit, read from a git directory with no checkout.
type Commit struct {
	blobs map[string]string
	git   *exec.Cmd
	in    io.WriteCloser
	out   *bufio.Reader
}

// OpenCommit starts the git process that reads the files. Close ends it.
func OpenCommit(dir, commit string) (*Commit, error) {
	list, err := exec.Command("git", "-C", dir, "ls-tree", "-r", "-z", "--end-of-options", commit).Output()
	if err != nil {
		return nil, fmt.Errorf("cannot list commit %s of %s: %w", commit, dir, err)
	}
	c := &Commit{blobs: map[string]string{}, git: exec.Command("git", "-C", dir, "cat-file", "--batch")}
	for line := range bytes.SplitSeq(list, []byte{0}) {
		about, name, _ := strings.Cut(string(line), "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			c.blobs[name] = fields[2]
		}
	}
	if c.in, err = c.git.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := c.git.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.out = bufio.NewReaderSize(out, 1<<16)
	return c, c.git.Start()
}

func (c *Commit) Names() []string { return slices.Sorted(maps.Keys(c.blobs)) }

func (c *Commit) Read(names ...string) ([][]byte, error) {
	var request strings.Builder
	for _, name := range names {
		request.WriteString(c.blobs[name] + "\n")
	}
	// If the write fails then git has ended, and so the reads below fail too.
	go func() { _, _ = io.WriteString(c.in, request.String()) }()
	texts := make([][]byte, len(names))
	for i := range names {
		header, err := c.out.ReadString('\n')
		if err != nil {
			return nil, err
		}
		// The header ends in the size, or else in "missing".
		if size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndex(header, " ")+1:])); err == nil {
			texts[i] = make([]byte, size+1)
			if _, err := io.ReadFull(c.out, texts[i]); err != nil {
				return nil, err
			}
			texts[i] = texts[i][:size]
		}
	}
	return texts, nil
}

func (c *Commit) Close() error {
	c.in.Close()
	return c.git.Wait()
}
