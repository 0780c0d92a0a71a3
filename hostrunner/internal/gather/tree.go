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

// A file over these limits is not read, and its content is not known offline.
// Such a file is most likely an archive that the configuration only hashes.
const (
	maxFileBytes  = 64 << 20
	maxTotalBytes = 256 << 20
)

// Tree is a root module and the files around it that its configuration may read.
//
// In this package a file's "name" is its path in the request, and its "place" is its path in the store.
// They differ for a previous configuration kept in another folder, whose files take the current one's names.
type Tree struct {
	files store
	// root is the name of the root module's folder, and dir its place.
	root, dir string
	// allowed are the places that may be read, with everything below them.
	allowed []string
	// repository is the place of the enclosing repository's top, or "" when there is none.
	repository string
	// allowsLocalModules adds each local module's folder to allowed when the engine asks for that module.
	allowsLocalModules bool
	// terragruntTop is set for a Terragrunt unit in no repository. It is the place of the highest folder that holds its configuration.
	// hclTop is that of the highest one with any .hcl file.
	terragruntTop, hclTop string
	// modules are the folders, relative to the root module, that the user gave for remote modules.
	modules []string
	// dataDir is the folder that init writes to, relative to the root module.
	dataDir string
	// isNew marks a previous configuration in which the root module did not exist yet.
	isNew bool
	// coversManyRoots marks the previous configuration of a folder with many roots in it.
	coversManyRoots bool
	// current is set in a previous configuration. It supplies the folders in fromCurrent, which are relative to the root module.
	current     *Tree
	fromCurrent []string
	// packages holds each downloaded package, by the name of its folder.
	packages map[string]*Tree
	// used holds the place of every file that was looked for or listed, and of the folders above it.
	used map[string]bool
	// bytesRead counts towards maxTotalBytes.
	bytesRead int64
}

// FromFS returns the tree of the root module in the folder root. Its configuration may read all of fsys.
func FromFS(fsys fs.FS, root string) (*Tree, error) {
	t := &Tree{files: fsStore{fsys}, root: path.Clean(root), dir: path.Clean(root), allowed: []string{"."}, dataDir: defaultDataDir}
	_, err := t.openFolder(t.root)
	return t, err
}

// Read returns a file by its path from the root module.
func (t *Tree) Read(file string) ([]byte, error) { return t.readFile(t.Name(file)) }

// Has reports whether something that may be read exists at a path from the root module.
func (t *Tree) Has(file string) bool {
	_, found, err := t.open(t.Name(file))
	return err == nil && !found.uncommitted
}

// Name returns the path in the request of a file, given its path from the root module.
func (t *Tree) Name(file string) string { return path.Join(t.root, file) }

// Precede makes t, a copy in another folder, the previous configuration of current.
func (t *Tree) Precede(current *Tree) {
	// Both sides use the same names, so that a value such as abspath(path.module) does not depend on where a copy is.
	t.current, t.root = current, current.root
	t.shareDownloadedModules()
}

// shareDownloadedModules makes a previous configuration read from the current one each folder
// of downloaded modules that it lacks. A copy or a commit seldom has them.
func (t *Tree) shareDownloadedModules() {
	for _, folder := range append([]string{t.modulesDir()}, t.current.modules...) {
		// Before a rename the root module may have been less deep. Lengthen its name until "../../x" is a valid name too.
		for fs.ValidPath(t.current.Name(folder)) && !fs.ValidPath(t.Name(folder)) {
			t.root = path.Join("previous", t.root)
		}
		if _, found, err := t.open(t.Name(folder)); found.uncommitted || err != nil && !isGitError(err) {
			t.fromCurrent = append(t.fromCurrent, folder)
		}
	}
}

// owner returns the tree that holds a name, and the name that it has there.
func (t *Tree) owner(name string) (*Tree, string) {
	if mounted, inside := t.packageOf(name); mounted != nil {
		return mounted, inside
	}
	for _, folder := range t.fromCurrent {
		if within(t.Name(folder), name) {
			return t.current, t.current.Name(path.Join(folder, relative(t.Name(folder), name)))
		}
	}
	if t.sharesInstalledModules(name) {
		return t.current, name
	}
	return t, name
}

func (t *Tree) place(name string) string { return path.Join(t.dir, relative(t.root, name)) }

// fail wraps err with the file's path from the root module, so that no message holds an absolute path.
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
	if refusal := t.checkAllowed(name, place); refusal != nil {
		err = refusal
	}
	if err != nil {
		return "", entry{}, t.fail(name, err)
	}
	return place, found, nil
}

func (t *Tree) checkAllowed(name, place string) error {
	if t.allowsAsTerragruntFile(place) {
		return nil
	}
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
	case t.allowsLocalModules:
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

var (
	errFolder   = errors.New("it is a folder")
	errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB for one file", maxFileBytes>>20)
)

// markUsed records that the plan depends on the file at place.
// The folders above it count too, since one may be a submodule or a symbolic link.
func (t *Tree) markUsed(place string) {
	if t.used == nil {
		t.used = map[string]bool{}
	}
	for ; !t.used[place]; place = path.Dir(place) {
		t.used[place] = true
	}
}

func (t *Tree) readFile(name string) ([]byte, error) {
	t, name = t.owner(name)
	t.markUsed(t.place(name))
	place, found, err := t.open(name)
	if err != nil {
		return nil, err
	}
	return t.readFound(name, place, found)
}

// readUnlinked is readFile for a name in an allowed folder, that is known to have no symbolic link in its path.
func (t *Tree) readUnlinked(name string) ([]byte, error) {
	place := t.place(name)
	found, err := t.files.stat(place)
	if err != nil {
		return nil, t.fail(name, err)
	}
	return t.readFound(name, place, found)
}

func (t *Tree) readFound(name, place string, found entry) (content []byte, err error) {
	t.markUsed(place)
	switch {
	case found.kind.IsDir():
		err = errFolder
	case !found.kind.IsRegular():
		err = errors.New("it is a pipe, socket or device")
	case found.size > maxFileBytes:
		err = errTooLarge
	case t.bytesRead+found.size > maxTotalBytes:
		err = fmt.Errorf("the files that the configuration reads exceed the limit of %d MiB in all", maxTotalBytes>>20)
	default:
		content, err = t.files.readFile(place)
		t.bytesRead += int64(len(content))
	}
	if err != nil {
		return nil, t.fail(name, err)
	}
	return content, nil
}

// readFolder reads the wanted files directly in a folder. It fails if any of them cannot be read.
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
	if owner, _ := t.owner(name); owner == t && t.allowsLocalModules && fs.ValidPath(name) {
		if err := t.allowLocalModule(name); err != nil {
			return nil, t.fail(name, err)
		}
	}
	files, err := t.readFolder(name, IsConfiguration)
	if owner, ownName := t.owner(name); err == nil && len(files) == 0 && !owner.Has(relative(owner.root, ownName)) {
		return nil, fs.ErrNotExist // The folder is on disk, but not in the commit.
	}
	return files, err
}

// allowLocalModule adds a local module's folder to allowed, if it holds configuration files and its path has no
// symbolic link. Without those checks, a configuration could let file() read any folder by calling it as a module.
func (t *Tree) allowLocalModule(name string) error {
	place, found, err := resolve(t.files, t.place(name))
	if place != t.place(name) || isPrivate(place) || t.checkAllowed(name, place) == nil {
		return nil
	}
	if err != nil || !found.kind.IsDir() {
		return err
	}
	entries, err := t.files.readDir(place)
	if slices.ContainsFunc(entries, func(item entry) bool { return IsConfiguration(item.name) }) {
		t.allowed = append(t.allowed, place)
	}
	return err
}
