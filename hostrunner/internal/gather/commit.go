package gather

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// Since returns t's configuration as it was at a git revision, to use as the previous configuration.
// Files that git ignores, such as a private terraform.tfvars, come from the work tree. The caller closes the result.
func (t *Tree) Since(ctx context.Context, revision string) (*Tree, error) {
	disk, onDisk := t.files.(diskStore)
	if !onDisk || t.repository == "" {
		return nil, errors.New("the root module is not in a git repository")
	}
	files := &commitStore{disk: disk, top: t.repository, folders: map[string]map[string]node{}}
	files.open = func(place string) *repository {
		files.repositories = append(files.repositories, openRepository(ctx, disk.path(place)))
		return files.repositories[len(files.repositories)-1]
	}
	repo := files.open(t.repository)
	id, err := repo.commit(revision)
	if err != nil {
		return nil, err
	}
	files.root = node{entry: entry{kind: fs.ModeDir}, repo: repo, top: t.repository, id: id}
	before := &Tree{files: files, root: t.root, dir: t.dir, allowed: t.allowed, repository: t.repository}
	before.Precede(t)
	return before, nil
}

// Close ends the git processes of a tree from Since. For any other tree, or nil, it does nothing.
func (t *Tree) Close() error {
	if t == nil {
		return nil
	}
	var err error
	if files, ok := t.files.(*commitStore); ok {
		for _, repo := range files.repositories {
			err = errors.Join(err, repo.close())
		}
	}
	return err
}

// commitStore shows the disk as if a commit were checked out in the work tree at top.
// Files that git ignores, and files outside the work tree, are read from disk.
type commitStore struct {
	disk         diskStore
	top          string
	root         node
	folders      map[string]map[string]node
	open         func(place string) *repository
	repositories []*repository
}

// node is a file or folder of a commit. It belongs to repo, whose work tree is at top.
// A node with no object id is not in the commit, and is read from disk.
type node struct {
	entry
	repo      *repository
	top, id   string
	submodule bool
}

func (s *commitStore) find(name string) (node, error) {
	if name == s.top {
		return s.root, nil
	}
	if !within(s.top, name) {
		return node{}, nil
	}
	parent, err := s.find(path.Dir(name))
	if err != nil || parent.id == "" {
		return node{}, err
	}
	children, err := s.children(path.Dir(name), parent)
	if err != nil {
		return node{}, err
	}
	child, found := children[path.Base(name)]
	if !found {
		return node{}, fs.ErrNotExist
	}
	return child, nil
}

var objectKinds = map[string]fs.FileMode{"040000": fs.ModeDir, "160000": fs.ModeDir, "120000": fs.ModeSymlink}

func (s *commitStore) children(name string, folder node) (map[string]node, error) {
	if children, known := s.folders[name]; known {
		return children, nil
	}
	if !folder.kind.IsDir() {
		return nil, fs.ErrNotExist
	}
	if folder.submodule {
		if _, err := s.disk.stat(path.Join(name, ".git")); err != nil {
			return nil, errors.New("it is in a git submodule that is not checked out")
		}
		folder.repo, folder.top = s.open(name), name
	}
	objects, err := folder.repo.tree(folder.id)
	if err != nil {
		return nil, err
	}
	children := map[string]node{}
	for base, object := range objects {
		children[base] = node{
			entry: entry{name: base, kind: objectKinds[object.mode], size: object.size},
			repo:  folder.repo, top: folder.top, id: object.id, submodule: object.mode == "160000",
		}
	}
	if err := s.addIgnored(name, folder, children); err != nil {
		return nil, err
	}
	s.folders[name] = children
	return children, nil
}

// addIgnored adds to children the work tree's files that git ignores.
// It leaves out other untracked files, since those are part of the change.
func (s *commitStore) addIgnored(name string, folder node, children map[string]node) error {
	if place, found, _ := resolve(s.disk, name); place != name || !found.kind.IsDir() {
		return nil // The work tree no longer has this folder.
	}
	entries, err := s.disk.readDir(name)
	if err != nil {
		return fmt.Errorf("the work tree cannot be listed: %w", err)
	}
	extra := map[string]entry{}
	var paths []string
	for _, item := range entries {
		if _, committed := children[item.name]; !committed && item.name != ".git" {
			extra[item.name] = item
			paths = append(paths, relative(folder.top, path.Join(name, item.name)))
		}
	}
	if len(paths) == 0 {
		return nil
	}
	ignored, err := folder.repo.ignored(paths)
	for _, file := range ignored {
		children[path.Base(file)] = node{entry: extra[path.Base(file)]}
	}
	return err
}

func (s *commitStore) stat(name string) (entry, error) {
	found, err := s.find(name)
	if err == nil && found.id == "" {
		return s.disk.stat(name)
	}
	return found.entry, err
}

func (s *commitStore) readDir(name string) ([]entry, error) {
	folder, err := s.find(name)
	if err != nil {
		return nil, err
	}
	if folder.id == "" {
		return s.disk.readDir(name)
	}
	children, err := s.children(name, folder)
	var entries []entry
	for _, base := range slices.Sorted(maps.Keys(children)) {
		entries = append(entries, children[base].entry)
	}
	return entries, err
}

func (s *commitStore) readLink(name string) (string, error) {
	if found, err := s.find(name); err == nil && found.id == "" {
		return s.disk.readLink(name)
	}
	target, err := s.readFile(name)
	return string(target), err
}

func (s *commitStore) readFile(name string) ([]byte, error) {
	found, err := s.find(name)
	if err != nil {
		return nil, err
	}
	if found.id == "" {
		return s.disk.readFile(name)
	}
	return found.repo.blob(found.id)
}
