package gather

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// LoadRepository is Load for a request that covers every root in and below the trees' folders. It puts in the files by
// which the engine finds the roots, and the names of the other files that changed. commit holds s.Before, or is nil.
func (s Sources) LoadRepository(req *wire.Request, commit *Commit) error {
	req.Repository = &wire.Repository{}
	now := newSearch(s.Current, wire.SideCurrent)
	if commit != nil {
		now.skipped = commit.status.ignoredFolders(s.Current.repository)
	} else {
		now.skipped = s.Current.ignoredFolders()
	}
	if err := now.folder(s.Current.root); err != nil {
		return err
	}
	s.Current.allowUnitsBelow(now.files)
	s.configure(req)
	req.Files, req.Answers, req.Repository.Symlinks = now.files, now.refused, now.symlinks
	if s.Before == nil {
		return nil
	}
	s.Before.coversManyRoots = true
	before := newSearch(s.Before, wire.SideBefore)
	var err error
	if commit != nil {
		req.Repository.Changed, err = commit.searchChanged(before, now)
	} else {
		before.skipped = now.skipped
		err = before.folder(s.Before.root)
		s.Before.allowUnitsBelow(before.files)
		req.Repository.Changed = otherChanges(before, now)
	}
	if err != nil {
		return fmt.Errorf("in the previous configuration: %w", err)
	}
	req.Before, req.Answers = before.files, append(req.Answers, before.refused...)
	return nil
}

// search collects, from one tree, the files that tell what roots there are.
type search struct {
	tree *Tree
	side wire.Side
	// skipped holds the names of the folders that git ignores.
	skipped map[string]bool

	files map[string]wire.Content
	// refused says why each such file that is not in files could not be read. The engine fails only the roots that use it.
	refused []wire.Answer
	// others holds the names of all other files, and symlinks the place that each symbolic link leads to.
	others   map[string]bool
	symlinks map[string]string
	entries  int
}

func newSearch(t *Tree, side wire.Side) *search {
	return &search{tree: t, side: side, files: map[string]wire.Content{}, others: map[string]bool{}, symlinks: map[string]string{}}
}

// describesRoots reports whether a file is one that the engine must have from the start.
func describesRoots(name string) bool {
	ext := path.Ext(strings.TrimSuffix(name, ".json"))
	return IsConfiguration(name) || ext == ".tfvars" || ext == ".tfbackend" || ext == ".hcl" || name == "atlantis.yaml" || name == "atlantis.yml"
}

// isToolFolder reports whether a folder holds only what some tool has downloaded or generated.
func isToolFolder(name string) bool {
	return slices.Contains([]string{".git", defaultDataDir, ".terragrunt-cache", wire.StackFolder, "node_modules"}, name)
}

// maxSearched bounds the files and folders that a search looks at.
const maxSearched = 2_000_000

// folder searches a folder and those below it. It follows no symbolic link to a folder, which would only find a root twice.
func (s *search) folder(name string) error {
	entries, err := s.tree.files.readDir(s.tree.place(name))
	if s.entries += len(entries); s.entries > maxSearched {
		err = fmt.Errorf("the search for roots passes the limit of %d files and folders", maxSearched)
	}
	if errors.Is(err, fs.ErrPermission) && name != s.tree.root {
		s.refuse(wire.NeedModule, name, s.tree.fail(name, err))
	} else if err != nil {
		return s.tree.fail(name, err)
	}
	for _, item := range entries {
		switch child := path.Join(name, item.name); {
		case isToolFolder(item.name) || s.skipped[child]:
		case item.kind.IsDir():
			err = s.folder(child)
		default:
			err = s.file(child, item.kind&fs.ModeSymlink != 0)
		}
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

// file takes in one file. Unless it is a symbolic link, none of the folders above it is one either.
func (s *search) file(name string, isSymlink bool) error {
	if isSymlink {
		if target, _, err := s.tree.open(name); err == nil {
			s.symlinks[name] = target
		}
	}
	if !describesRoots(path.Base(name)) {
		s.others[name] = true
		return nil
	}
	read := s.tree.readUnlinked
	if isSymlink {
		read = s.tree.readFile
	}
	switch content, err := read(name); {
	case err == nil:
		s.files[name] = content
	case isGitError(err):
		return err
	case errors.Is(err, fs.ErrNotExist):
		s.refuse(wire.NeedFile, name, s.tree.fail(name, errors.New("it is a symbolic link to nothing")))
	case !errors.Is(err, errFolder):
		s.refuse(wire.NeedFile, name, err)
	}
	return nil
}

func (s *search) refuse(kind wire.NeedKind, name string, why error) {
	s.refused = append(s.refused, wire.Answer{Need: wire.Need{Kind: kind, Side: s.side, Path: name}, Refused: why.Error()})
}

// otherChanges compares the files of two folders that the engine is not given.
func otherChanges(before, now *search) []string {
	var changed []string
	all := maps.Clone(now.others)
	maps.Copy(all, before.others)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !before.others[name] || !now.others[name] || !bytes.Equal(before.tree.fingerprint(name), now.tree.fingerprint(name)) {
			changed = append(changed, name)
		}
	}
	return changed
}

// fingerprint is a file's content, or why it cannot be read. Reading it does not count towards the tree's limits.
func (t *Tree) fingerprint(name string) []byte {
	scratch := &Tree{files: t.files, root: t.root, dir: t.dir, allowed: t.allowed, repository: t.repository}
	content, err := scratch.readFile(name)
	if err != nil {
		return []byte(err.Error())
	}
	return content
}

// sharesInstalledModules reports whether name is among the modules that init installed for some root, and the previous
// configuration lacks that folder. It is then read from the current one, as shareDownloadedModules has it for one root.
func (t *Tree) sharesInstalledModules(name string) bool {
	root, _, isInstalled := strings.Cut(name, "/"+defaultDataDir+"/modules/")
	if !t.coversManyRoots || !isInstalled {
		return false
	}
	_, found, err := t.open(path.Join(root, defaultDataDir, "modules"))
	return found.uncommitted || err != nil && !isGitError(err)
}

// AddWorkspaces adds to a repository's request the files that show which workspaces its roots have. A state is added empty.
func (t *Tree) AddWorkspaces(req *wire.Request) {
	dirs := map[string]bool{}
	for name := range req.Files {
		dirs[path.Dir(name)] = dirs[path.Dir(name)] || IsConfiguration(path.Base(name))
	}
	maps.DeleteFunc(dirs, func(_ string, hasConfiguration bool) bool { return !hasConfiguration })
	for dir := range dirs {
		states, _ := t.list(dir, "terraform.tfstate.d/*/terraform.tfstate") // Few roots have local workspaces.
		for _, state := range states {
			req.Files[path.Join(dir, state)] = wire.Content{}
		}
		if selected, err := t.readFile(path.Join(dir, defaultDataDir, "environment")); err == nil {
			req.Files[path.Join(dir, defaultDataDir, "environment")] = selected
		}
	}
}
