package roots

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/input/settings"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// side is the current or the previous version of the repository.
type side struct {
	name wire.Side
	// top is the request path of the folder that is searched for roots.
	top      string
	files    map[string]wire.Content
	index    *source.Index
	settings *settings.Settings
	// kinds holds the kind of each folder that may be a root: one in or below the top that has configuration files.
	kinds map[string]*Kind
	// folders holds those folders, and the modules that they call, once they are skimmed.
	folders map[string]*Folder
	// unreadable says, by folder, why the host could not read one of the files that the tools always read there.
	unreadable map[string]string
	// stackOf holds the folder of the stack file for each unit that one generates.
	stackOf map[string]string
	// sharedBlocks holds the blocks of shared modules that were parsed to locate the roots.
	sharedBlocks config.SharedCache
}

// toolFolders hold what the tools download or generate. No root is looked for in them.
var toolFolders = []string{".terraform", ".terragrunt-cache", wire.StackFolder, ".git", "node_modules"}

func newSide(files map[string]wire.Content, top string, name wire.Side, answers []wire.Answer) *side {
	s := &side{
		name: name, top: top, files: files, index: newIndex(files, name, answers),
		kinds: map[string]*Kind{}, folders: map[string]*Folder{}, unreadable: map[string]string{}, stackOf: map[string]string{},
	}
	names := s.at(".").Below(".")
	for _, answer := range answers {
		base := path.Base(answer.Path)
		if answer.Side == name && answer.Refused != "" && answer.Kind == wire.NeedFile && (source.IsConfiguration(base) || isReadAutomatically(base)) {
			names = append(names, s.fromTop(answer.Path))
			s.unreadable[path.Dir(s.fromTop(answer.Path))] = answer.Refused
		}
	}
	for _, file := range names {
		dir := path.Dir(file)
		kind := slices.IndexFunc(kinds, func(kind *Kind) bool { return kind == s.kinds[dir] || kind.Marks(path.Base(file)) })
		if kind >= 0 && !slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool { return slices.Contains(toolFolders, part) }) {
			s.kinds[dir] = kinds[kind]
		}
	}
	return s
}

func newIndex(files map[string]wire.Content, name wire.Side, answers []wire.Answer) *source.Index {
	index := source.NewIndex(files, name, answers)
	index.HasManyRoots = true
	return index
}

// at returns the side's files as the root module in dir sees them.
func (s *side) at(dir string) *source.Tree { return s.index.At(s.requestPath(dir)) }

// connectionsCache returns a cache that parses only the blocks by which a root is located.
func (s *side) connectionsCache() *config.Cache {
	return &config.Cache{Keep: decidesConnections, Outside: &s.sharedBlocks}
}

func (s *side) requestPath(name string) string { return path.Join(s.top, name) }

func (s *side) fromTop(requestPath string) string { return relative(s.top, requestPath) }

// relative returns the path from the folder base to name, or name itself if there is none.
func relative(base, name string) string { return cmp.Or(source.Relative(base, name), name) }

// growsInto reports whether files has all of the side's files, and adds no configuration to a folder that was searched.
func (s *side) growsInto(files map[string]wire.Content) bool {
	kept := 0
	for name, content := range files {
		old, held := s.files[name]
		if held && !bytes.Equal(old, content) || !held && source.IsConfiguration(path.Base(name)) && s.kinds[path.Dir(s.fromTop(name))] != nil {
			return false
		}
		if held {
			kept++
		}
	}
	return kept == len(s.files)
}

// update gives the side the files and answers of a later version of the request.
func (s *side) update(req *wire.Request) {
	if s.files = req.Files; s.name == wire.SideBefore {
		s.files = req.Before
	}
	s.index = newIndex(s.files, s.name, req.Answers)
}

// skim is the stage that skims each folder that may be a root, and each local module that those call.
func (r *Run) skim() []wire.Need {
	type skimmed struct {
		dir    string
		folder *Folder
		needs  []wire.Need
	}
	var needs []wire.Need
	for _, s := range r.sides() {
		seen, currentIsDone := map[string]bool{}, len(needs) == 0
		for level := slices.Sorted(maps.Keys(s.kinds)); len(level) > 0; {
			var work []*skimmed
			for _, dir := range level {
				if !seen[dir] {
					seen[dir], work = true, append(work, &skimmed{dir: dir, folder: s.folders[dir]})
				}
			}
			inParallel(r, work, func(w *skimmed) {
				if w.folder == nil {
					w.folder, w.needs = r.skimFolder(s, w.dir)
				}
			})
			level = nil
			for _, w := range work {
				// A previous folder waits for the current one, which it is compared with.
				if needs = append(needs, w.needs...); len(w.needs) == 0 && (s == r.now || currentIsDone) || !r.gathering {
					s.folders[w.dir], level = w.folder, append(level, w.folder.modulesFrom(w.dir)...)
					level = append(level, s.addUnits(w.dir)...)
				}
			}
		}
	}
	return needs
}

// addUnits makes the units of the stack in a skimmed folder candidates for roots, and returns their folders.
func (s *side) addUnits(stack string) []string {
	var dirs []string
	for _, unit := range s.folders[stack].Units {
		dir := path.Join(stack, unit)
		s.kinds[dir], s.stackOf[dir], dirs = terragruntUnit, stack, append(dirs, dir)
	}
	return dirs
}

// skimFolder skims one folder. On the previous side it returns the current side's Folder if the files are the same,
// so the two are one pointer exactly when the folder is unchanged.
func (r *Run) skimFolder(s *side, dir string) (*Folder, []wire.Need) {
	files := s.at(dir)
	if now := r.now.folders[dir]; s == r.before && now != nil && s.kindOf(dir) == r.now.kindOf(dir) && s.unreadable[dir] == r.now.unreadable[dir] {
		current := r.now.at(dir)
		names, status := files.WithOwnNeeds().ModuleFiles(".")
		nowNames, nowStatus := current.ModuleFiles(".")
		// A Terragrunt folder may have no configuration, and then only one side may have asked the host for it.
		if (status == nowStatus || s.kindOf(dir) != terraform) && slices.Equal(names, nowNames) && sameFiles(files, current, slices.Concat(names, now.Files)) {
			return now, files.Needs()
		}
	}
	return s.kindOf(dir).Skim(r, s, dir, files), files.Needs()
}

func (s *side) kindOf(dir string) *Kind {
	if kind := s.kinds[dir]; kind != nil {
		return kind
	}
	return terraform
}

// sameFiles reports whether each of some files has the same content in two trees, or is in neither.
func sameFiles(a, b *source.Tree, names []string) bool {
	same := true
	for _, name := range names { // Every file is read, so that all the needs are recorded at once.
		contentA, statusA := a.Read(name)
		contentB, statusB := b.Read(name)
		same = same && statusA == statusB && bytes.Equal(contentA, contentB)
	}
	return same
}

// closure returns a folder and the local modules that it calls, directly or not.
func (s *side) closure(dir string) []string {
	dirs, seen := []string{dir}, map[string]bool{dir: true}
	for i := 0; i < len(dirs); i++ {
		for _, module := range s.folders[dirs[i]].modulesFrom(dirs[i]) {
			if !seen[module] {
				seen[module], dirs = true, append(dirs, module)
			}
		}
	}
	return dirs
}
