package gather

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// commitStore shows the disk as if a commit were checked out in the work tree.
// Files that git ignores, and files outside the work tree, are read from disk.
type commitStore struct {
	disk diskStore
	// top is the commit's top folder.
	top node
	// folders holds the children of each folder that has been listed.
	folders map[string]map[string]node
	// oldRoot and newRoot are the root module's places in the commit and on disk, if it was renamed.
	oldRoot, newRoot string

	openRepository func(top string) *repository
	repositories   []*repository
}

// node is a file or folder of a commitStore.
type node struct {
	entry
	// diskPlace is set when the node is read from disk: it is ignored, outside the work tree, or unchanged.
	diskPlace string
	// id is the node's object in repo. It is empty when the commit lacks the node.
	repo *repository
	id   string
	// submodule says that id is a commit of another repository.
	submodule bool
	// compared says that the file has been compared with the work tree.
	compared bool
}

func (s *commitStore) open(top string) *repository {
	repo := s.openRepository(top)
	s.repositories = append(s.repositories, repo)
	return repo
}

func (s *commitStore) find(name string) (node, error) {
	if top := s.top.repo.top; name == top {
		return s.top, nil
	} else if !within(top, name) {
		return node{diskPlace: name}, nil
	}
	folder, base := path.Dir(name), path.Base(name)
	parent, err := s.find(folder)
	if err != nil {
		return node{}, err
	}
	if parent.diskPlace != "" {
		return node{diskPlace: path.Join(parent.diskPlace, base)}, nil
	}
	children, err := s.children(folder, parent)
	if err != nil {
		return node{}, err
	}
	child, found := children[base]
	if !found {
		return node{}, fs.ErrNotExist
	}
	if child.id != "" && !child.kind.IsDir() && !child.compared {
		if child.diskPlace, err = s.unchangedCopy(name, child); err != nil {
			return node{}, err
		}
		child.compared = true
		children[base] = child
	}
	return child, nil
}

var objectKinds = map[string]fs.FileMode{treeMode: fs.ModeDir, submoduleMode: fs.ModeDir, symlinkMode: fs.ModeSymlink}

func (s *commitStore) children(name string, folder node) (children map[string]node, err error) {
	if children, known := s.folders[name]; known {
		return children, nil
	}
	if !folder.kind.IsDir() {
		return nil, fs.ErrNotExist
	}
	repo := folder.repo
	if folder.submodule {
		if repo, err = s.openSubmodule(name, folder.id); err != nil {
			return nil, err
		}
	}
	children = map[string]node{}
	if !folder.uncommitted {
		objects, err := repo.tree(folder.id)
		if err != nil {
			return nil, err
		}
		for base, object := range objects {
			children[base] = node{entry: entry{name: base, kind: objectKinds[object.mode]}, repo: repo, id: object.id, submodule: object.mode == submoduleMode}
		}
	}
	for _, place := range s.workTreePlaces(name) {
		if err := s.addIgnored(repo, place, children); err != nil {
			return nil, err
		}
	}
	s.folders[name] = children
	return children, nil
}

// openSubmodule returns the repository of the submodule at name, which must have the commit id.
func (s *commitStore) openSubmodule(name, id string) (*repository, error) {
	places := s.workTreePlaces(name)
	checkedOut := slices.IndexFunc(places, func(place string) bool { return findRepository(s.disk, place) == place })
	if checkedOut < 0 {
		for _, place := range places {
			if entries, err := s.disk.readDir(place); err == nil && len(entries) == 0 {
				return nil, gitErrorf("the git submodule %s is not checked out; run 'git submodule update --init --recursive'", relative(s.top.repo.top, place))
			}
		}
		// No fetch brings back a submodule that the change removes, so its files are only left unknown.
		return nil, errors.New("it is in a git submodule that has been removed")
	}
	repo := s.open(places[checkedOut])
	_, err := repo.commit(id)
	if errors.Is(err, errNoMatch) {
		folder := relative(s.top.repo.top, repo.top)
		return nil, gitErrorf("the git submodule %s lacks its previous commit; at the top of the repository, run: git -C %s fetch origin %s", folder, shellWord(folder), id)
	}
	return repo, err
}

// stat gives no size for a file that differs from the work tree's. Only reading it tells that.
func (s *commitStore) stat(name string) (entry, error) {
	found, err := s.find(name)
	if err == nil && found.diskPlace != "" {
		return s.disk.stat(found.diskPlace)
	}
	return found.entry, err
}

func (s *commitStore) readDir(name string) ([]entry, error) {
	folder, err := s.find(name)
	if err != nil {
		return nil, err
	}
	if folder.diskPlace != "" {
		return s.disk.readDir(folder.diskPlace)
	}
	children, err := s.children(name, folder)
	var entries []entry
	for _, base := range slices.Sorted(maps.Keys(children)) {
		entries = append(entries, children[base].entry)
	}
	return entries, err
}

func (s *commitStore) readLink(name string) (string, error) {
	found, err := s.find(name)
	if err != nil {
		return "", err
	}
	if found.diskPlace != "" {
		return s.disk.readLink(found.diskPlace)
	}
	return found.repo.run("", "cat-file", "blob", found.id)
}

func (s *commitStore) readFile(name string) ([]byte, error) {
	found, err := s.find(name)
	if err != nil {
		return nil, err
	}
	if found.diskPlace != "" {
		return s.disk.readFile(found.diskPlace)
	}
	// git takes attributes from the work tree, where they go by the file's present path.
	return found.repo.checkedOut(found.id, append(s.workTreePlaces(name), name)[0])
}
