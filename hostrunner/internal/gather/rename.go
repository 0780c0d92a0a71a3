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

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/plangraph/plangraph/engine/wire"
)

// minSimilarity is how much of their text two folders must share to be one renamed folder. It is git's default for files.
const minSimilarity = 0.5

// findRoot points c at the root module's folder in the commit: the same folder, or the one that it was renamed from.
// If there is neither, the root module is new.
func (c *Commit) findRoot() error {
	if c.isTerragrunt() {
		return nil
	}
	committed, ignored, err := c.configurationNames(c.dir)
	if err != nil || len(committed) > 0 {
		return err
	}
	if c.isNew = c.current.isTerragrunt(); c.isNew {
		return nil // The state of a unit is nearly always keyed by its folder, so a unit in another folder starts from nothing.
	}
	now, err := c.current.filesToCompare(c.current.dir)
	if err != nil {
		return err
	}
	isVisibleToGit := func(name string) bool { return IsConfiguration(name) && !slices.Contains(ignored, name) }
	if len(ignored) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(now)), isVisibleToGit) {
		return errors.New("git ignores the root module's files, so it has no previous version of them; give one with --before")
	}
	similar, err := c.similarRemovedFolders(now)
	if err != nil {
		return err
	}
	sameBackend := slices.DeleteFunc(slices.Clone(similar), func(folder removedFolder) bool { return !folder.sameBackend })
	const remedy = "check the previous commit out with 'git worktree add', and give its root module with --before"
	switch best := bestMatches(sameBackend); {
	case len(best) == 1:
		c.root, c.dir = best[0].place, best[0].place
		c.store.oldRoot, c.store.newRoot = c.dir, c.current.dir
		clear(c.store.folders)
		c.Note = fmt.Sprintf("the root module is taken to be renamed from %s, and to keep that folder's state", c.listFolders(best))
	case len(sameBackend) > 0:
		return fmt.Errorf("the root module may be renamed from any of %s; %s", c.listFolders(sameBackend), remedy)
	case len(similar) > 0:
		c.isNew = true
		c.Note = fmt.Sprintf("the root module is taken to be new: it resembles %s, which is gone, but its backend differs; if it keeps that state, %s",
			c.listFolders(similar), remedy)
	default:
		c.isNew = true
	}
	return nil
}

// configurationNames lists the configuration files in a folder of the commit, and those that git ignores there.
func (c *Commit) configurationNames(folder string) (committed, ignored []string, err error) {
	place, found, err := resolve(c.store, folder)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !found.kind.IsDir() {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	entries, err := c.store.readDir(place)
	for _, item := range entries {
		if !IsConfiguration(item.name) || item.kind.IsDir() {
			continue
		}
		if c.store.folders[place][item.name].id != "" {
			committed = append(committed, item.name)
		} else {
			ignored = append(ignored, item.name)
		}
	}
	return committed, ignored, err
}

// removedFolder is a folder of the commit whose configuration files are all gone, compared with the current root module.
type removedFolder struct {
	place      string
	similarity float64
	// sharedNames counts the folder names in both paths: envs/prod/app and live/prod/app share two.
	sharedNames int
	sameBackend bool
}

// similarRemovedFolders returns the removed folders whose files resemble now, the current root module's.
// git's own rename detection does not serve: it misses untracked files, and pairs identical files at random.
func (c *Commit) similarRemovedFolders(now map[string]wire.Content) ([]removedFolder, error) {
	deleted, err := c.store.top.repo.records("", "diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules", "--diff-filter=D", c.baseline.id, "--")
	if err != nil {
		return nil, err
	}
	deletedIn := map[string]int{}
	for _, file := range deleted {
		if IsConfiguration(path.Base(file)) {
			deletedIn[path.Join(c.repository, path.Dir(file))]++
		}
	}
	var similar []removedFolder
	for _, place := range slices.Sorted(maps.Keys(deletedIn)) {
		committed, _, err := c.configurationNames(place)
		if err != nil {
			return nil, err
		}
		if len(committed) > deletedIn[place] {
			continue
		}
		then, err := c.filesToCompare(place)
		if isGitError(err) {
			return nil, err
		}
		if share := similarity(then, now); share >= minSimilarity {
			similar = append(similar, removedFolder{place, share, sharedNames(place, c.current.dir), backend(then) == backend(now)})
		}
	}
	return similar, nil
}

// filesToCompare reads the configuration and variable files in the folder at place, by base name.
// They do not count as used by the plan, nor towards its limit on bytes.
func (t *Tree) filesToCompare(place string) (map[string]wire.Content, error) {
	scratch := &Tree{files: t.files, root: place, dir: place, allowed: t.allowed, repository: t.repository}
	files, err := scratch.readFolder(place, func(name string) bool { return IsConfiguration(name) || path.Ext(name) == ".tfvars" })
	byBase := map[string]wire.Content{}
	for name, content := range files {
		byBase[path.Base(name)] = content
	}
	return byBase, err
}

// bestMatches returns the folders that no other beats in either text or path. It returns none when those two disagree.
func bestMatches(folders []removedFolder) []removedFolder {
	return slices.DeleteFunc(slices.Clone(folders), func(folder removedFolder) bool {
		return slices.ContainsFunc(folders, func(other removedFolder) bool {
			return other.similarity > folder.similarity || other.sharedNames > folder.sharedNames
		})
	})
}

func (c *Commit) listFolders(folders []removedFolder) string {
	var names []string
	for _, folder := range folders {
		names = append(names, relative(c.repository, folder.place)+"/")
	}
	return listSome(names)
}

// similarity returns the share, from 0 to 1, of two sets of files that is in lines which both have.
func similarity(a, b map[string]wire.Content) float64 {
	total, sizes := 0, map[string][2]int{}
	for side, files := range []map[string]wire.Content{a, b} {
		for _, content := range files {
			for line := range bytes.Lines(content) {
				text := string(bytes.TrimSpace(line))
				size := sizes[text]
				size[side] += len(text)
				sizes[text], total = size, total+len(text)
			}
		}
	}
	shared := 0
	for _, size := range sizes {
		shared += 2 * min(size[0], size[1])
	}
	return float64(shared) / float64(max(total, 1))
}

func sharedNames(a, b string) int {
	others := strings.Split(b, "/")
	return len(slices.DeleteFunc(strings.Split(a, "/"), func(name string) bool { return !slices.Contains(others, name) }))
}

// backend returns the backend or cloud block of a root module, without comments or layout. It says where the state is.
func backend(files map[string]wire.Content) string {
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, diags := hclwrite.ParseConfig(files[name], name, hcl.InitialPos)
		if diags.HasErrors() {
			continue
		}
		for _, settings := range file.Body().Blocks() {
			for _, block := range settings.Body().Blocks() {
				if settings.Type() != "terraform" || block.Type() != "backend" && block.Type() != "cloud" {
					continue
				}
				for _, token := range block.BuildTokens(nil) {
					if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
						text = append(text, token.Bytes...)
					}
				}
			}
		}
	}
	return string(text)
}
