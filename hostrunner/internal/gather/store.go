package gather

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// store is a hierarchy of files, named as in io/fs. Callers resolve symbolic links in a name's parent folders first.
type store interface {
	// stat describes a symbolic link itself, and not its target.
	stat(name string) (entry, error)
	// readDir lists a folder in order of name. The entries need not have sizes.
	readDir(name string) ([]entry, error)
	// readLink returns a slash-separated target, in which a leading slash is the top of the store.
	readLink(name string) (string, error)
	readFile(name string) ([]byte, error)
}

type entry struct {
	name string
	kind fs.FileMode
	size int64
	// uncommitted marks a folder that a commit lacks. It shows only the files in it that git ignores.
	uncommitted bool
}

var (
	errLeavesStore = errors.New("it leads outside the files at hand")
	errSymlinkLoop = errors.New("it leads through too many symbolic links")
)

// fsStore is a store over any file system.
type fsStore struct{ fsys fs.FS }

func (s fsStore) stat(name string) (entry, error) {
	info, err := fs.Lstat(s.fsys, name)
	if err != nil {
		return entry{}, err
	}
	return entry{name: info.Name(), kind: info.Mode().Type(), size: info.Size()}, nil
}

func (s fsStore) readDir(name string) ([]entry, error) {
	listed, err := fs.ReadDir(s.fsys, name)
	entries := make([]entry, len(listed))
	for i, item := range listed {
		entries[i] = entry{name: item.Name(), kind: item.Type()}
	}
	return entries, err
}

func (s fsStore) readLink(name string) (string, error) {
	target, err := fs.ReadLink(s.fsys, name)
	if path.IsAbs(target) {
		return "", errLeavesStore
	}
	return target, err
}

func (s fsStore) readFile(name string) ([]byte, error) { return fs.ReadFile(s.fsys, name) }

// resolve follows every symbolic link in name. With an error it still returns where the path leads,
// so that a caller can refuse a place without revealing whether it exists.
func resolve(files store, name string) (string, entry, error) {
	const maxSymlinks = 40
	folder := entry{kind: fs.ModeDir}
	place, found, pending := ".", folder, strings.Split(name, "/")
	for symlinks := 0; len(pending) > 0; {
		part := pending[0]
		pending = pending[1:]
		next := path.Join(place, part)
		rest := func() string { return path.Join(next, path.Join(pending...)) }
		if next == ".." {
			return rest(), entry{}, errLeavesStore
		}
		if !found.kind.IsDir() {
			return rest(), entry{}, fs.ErrNotExist
		}
		item, err := files.stat(next)
		if err != nil {
			return rest(), entry{}, err
		}
		if item.kind&fs.ModeSymlink == 0 {
			place, found = next, item
			continue
		}
		if symlinks++; symlinks > maxSymlinks {
			return next, entry{}, errSymlinkLoop
		}
		target, err := files.readLink(next)
		if err != nil {
			return next, entry{}, err
		}
		if path.IsAbs(target) {
			place = "."
		}
		pending = append(strings.Split(target, "/"), pending...)
	}
	return place, found, nil
}

// within reports whether name is folder or lies below it.
func within(folder, name string) bool {
	if folder == "." {
		return name != ".." && !strings.HasPrefix(name, "../")
	}
	return name == folder || strings.HasPrefix(name, folder+"/")
}

// relative returns the path from the folder base to name. Both are clean, and base has no "..".
func relative(base, name string) string {
	up := ""
	for base != "." && !within(base, name) {
		base, up = path.Dir(base), up+"../"
	}
	if base != "." {
		name = strings.TrimPrefix(name[len(base):], "/")
	}
	return path.Clean(up + name)
}
