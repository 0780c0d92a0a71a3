package gather

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
)

// A larger file is most likely an archive that is read only for its hash. It is left unknown.
const (
	maxFileBytes  = 64 << 20
	maxTotalBytes = 256 << 20
)

// Tree is a root module and the files around it that its configuration may read.
//
// A name is a path in a request. A place is a path in the store.
type Tree struct {
	files store
	// root is the name of the root module's folder, and dir its place.
	root, dir string
	// allowed are the places that may be read, with everything below them.
	allowed []string
	// repository is the place of the enclosing repository's top, or "" when there is none.
	repository string
	// adoptsModules lets each local module's folder join allowed.
	adoptsModules bool
	// modules are the folders, relative to the root module, that stand in for remote sources.
	modules []string
	// lender is the current configuration when this is the previous one. It supplies the borrowed folders.
	lender   *Tree
	borrowed []string
	spent    int64
}

// FromFS returns the tree of the root module in the folder root. Its configuration may read all of fsys.
func FromFS(fsys fs.FS, root string) (*Tree, error) {
	t := &Tree{files: fsStore{fsys}, root: path.Clean(root), dir: path.Clean(root), allowed: []string{"."}}
	_, err := t.openFolder(t.root)
	return t, err
}

// Read returns a file by its path from the root module.
func (t *Tree) Read(file string) ([]byte, error) { return t.readFile(t.Name(file)) }

// Has reports whether something that may be read exists at a path from the root module.
func (t *Tree) Has(file string) bool {
	_, _, err := t.open(t.Name(file))
	return err == nil
}

// Name returns the path in the request of a file, given its path from the root module.
func (t *Tree) Name(file string) string { return path.Join(t.root, file) }

// Precede makes t the previous configuration of current. A copy or a commit seldom has downloaded
// modules, so t borrows from current the folders of them that it lacks.
func (t *Tree) Precede(current *Tree) {
	// The same file has the same name on both sides, so that where a copy lies changes no value.
	t.lender, t.root = current, current.root
	for _, folder := range append([]string{moduleCache}, current.modules...) {
		if !t.Has(folder) {
			t.borrowed = append(t.borrowed, t.Name(folder))
		}
	}
}

// owner returns the tree that holds a name, and the name that it has there.
func (t *Tree) owner(name string) (*Tree, string) {
	if slices.ContainsFunc(t.borrowed, func(folder string) bool { return within(folder, name) }) {
		return t.lender, t.lender.Name(relative(t.root, name))
	}
	return t, name
}

func (t *Tree) place(name string) string { return path.Join(t.dir, relative(t.root, name)) }

// fail words an error by the path from the root module, so that no message depends on where the tree is.
func (t *Tree) fail(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s is not read: %w", relative(t.root, name), err)
}

// open finds the place of a name, and refuses one that the configuration may not read.
func (t *Tree) open(name string) (string, entry, error) {
	if !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return "", entry{}, t.fail(name, t.outside(name))
	}
	place, found, err := resolve(t.files, t.place(name))
	if refusal := t.admit(name, place); refusal != nil {
		err = refusal
	}
	if err != nil {
		return "", entry{}, t.fail(name, err)
	}
	return place, found, nil
}

func (t *Tree) admit(name, place string) error {
	inside := false
	for _, folder := range t.allowed {
		if within(folder, place) {
			if inside = true; !isPrivate(relative(folder, place)) {
				return nil
			}
		}
	}
	if inside {
		return errors.New("plangraph never reads .git or provider binaries")
	}
	return t.outside(name)
}

func isPrivate(name string) bool {
	name = "/" + strings.ToLower(name) + "/"
	return strings.Contains(name, "/.git/") || strings.Contains(name, "/.terraform/providers/")
}

func (t *Tree) outside(name string) error {
	const remedy = "; to allow it, pass --allow-read with its folder"
	switch {
	case strings.Contains(name, `\`):
		return errors.New("its path has a backslash; separate folders with /, which works on every system")
	case t.repository != "":
		return errors.New("it is outside the repository" + remedy)
	case t.adoptsModules:
		return errors.New("it is outside the root module and its local modules" + remedy)
	default:
		return errLeavesStore
	}
}

func (t *Tree) openFolder(name string) (string, error) {
	place, found, err := t.open(name)
	if err == nil && !found.kind.IsDir() {
		err = t.fail(name, errors.New("it is not a folder"))
	}
	return place, err
}

var errFolder = errors.New("it is a folder")

func (t *Tree) readFile(name string) ([]byte, error) {
	t, name = t.owner(name)
	place, found, err := t.open(name)
	if err != nil {
		return nil, err
	}
	var content []byte
	switch {
	case found.kind.IsDir():
		err = errFolder
	case !found.kind.IsRegular():
		err = errors.New("it is a pipe, socket or device")
	case found.size > maxFileBytes:
		err = fmt.Errorf("it is larger than the limit of %d MiB for one file", maxFileBytes>>20)
	case t.spent+found.size > maxTotalBytes:
		err = fmt.Errorf("the files that the configuration reads exceed the limit of %d MiB in all", maxTotalBytes>>20)
	default:
		t.spent += found.size
		content, err = t.files.readFile(place)
	}
	if err != nil {
		return nil, t.fail(name, err)
	}
	return content, nil
}

// readFolder reads the wanted files directly in a folder: all of them, or none.
func (t *Tree) readFolder(name string, wanted func(string) bool) (map[string]wire.Content, error) {
	owner, ownName := t.owner(name)
	place, err := owner.openFolder(ownName)
	if err != nil {
		return nil, err
	}
	entries, err := owner.files.readDir(place)
	if err != nil {
		return nil, t.fail(name, err)
	}
	files := map[string]wire.Content{}
	for _, item := range entries {
		if !wanted(item.name) {
			continue
		}
		file := path.Join(name, item.name)
		switch content, err := t.readFile(file); {
		case err == nil:
			files[file] = content
		case errors.Is(err, fs.ErrNotExist):
			// Passing this error on would say that the whole folder is missing.
			return nil, t.fail(file, errors.New("it is a symbolic link to nothing"))
		case !errors.Is(err, errFolder):
			return nil, err
		}
	}
	return files, nil
}

func (t *Tree) readModule(name string) (map[string]wire.Content, error) {
	if owner, _ := t.owner(name); owner == t && t.adoptsModules && fs.ValidPath(name) {
		if err := t.adopt(name); err != nil {
			return nil, t.fail(name, err)
		}
	}
	return t.readFolder(name, isConfiguration)
}

// adopt allows a local module's folder. It must hold a configuration and be reached through no
// symbolic link, or else any folder could be opened to file() by calling it a module.
func (t *Tree) adopt(name string) error {
	place, found, err := resolve(t.files, t.place(name))
	if place != t.place(name) || isPrivate(place) || t.admit(name, place) == nil {
		return nil
	}
	if err != nil || !found.kind.IsDir() {
		return err
	}
	entries, err := t.files.readDir(place)
	if slices.ContainsFunc(entries, func(item entry) bool { return isConfiguration(item.name) }) {
		t.allowed = append(t.allowed, place)
	}
	return err
}
