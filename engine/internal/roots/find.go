package roots

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/settings"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// maxRoots bounds the roots of a request, counting each environment.
const maxRoots = 20_000

// define is the stage that finds the roots of both sides, and pairs them.
func (r *Run) define() []wire.Need {
	f := newFinder(r, r.sides()...)
	var previous *finder
	if r.before != nil {
		previous = newFinder(r, r.before)
	}
	for _, dir := range slices.Sorted(maps.Keys(f.candidates)) {
		if r.now.kinds[dir] == terragruntStack && !f.templates[dir] && !r.now.settings.Ignores(dir) {
			r.diagnostics = append(r.diagnostics, r.now.folders[dir].problems...)
		}
		isNow, wasBefore := f.isRoot(r.now, dir), r.before != nil && f.isRoot(r.before, dir)
		// A folder that stays is a root on both sides if it is one on either, so that no edit can make a check skip it.
		if r.before != nil && r.now.kinds[dir] != nil && r.before.kinds[dir] != nil && r.now.kinds[dir] != terragruntStack && !f.called[dir] {
			isNow = isNow || wasBefore
			wasBefore = isNow
		}
		// Nor does a root escape the check of its own edit by being called or included from now on.
		if !wasBefore && r.before != nil && r.now.folders[dir] != r.before.folders[dir] && previous.isRoot(r.before, dir) {
			isNow, wasBefore = r.now.kinds[dir] != nil && !r.now.folders[dir].IsModule, true
		}
		if !isNow && r.stackIsBroken(dir) {
			continue
		}
		if r.roots = append(r.roots, r.pairEnvironments(dir, isNow, wasBefore)...); r.hasTooManyRoots() {
			return nil
		}
	}
	r.varFilesApart = r.findVarFilesApart()
	for _, t := range r.roots {
		if r.roots = append(r.roots, r.guessRoots(t)...); r.hasTooManyRoots() {
			return nil
		}
	}
	slices.SortStableFunc(r.roots, func(a, b *root) int { return compareIDs(a.RootID, b.RootID) })
	for _, entry := range r.now.settings.Roots {
		if entry.Pattern != "" && !r.now.settings.Ignores(entry.Pattern) &&
			!slices.ContainsFunc(r.roots, func(t *root) bool { return settings.Matches(entry.Pattern, t.Path) }) {
			r.report(diag.Warningf("settings-unused", entry.Range, "No root matches", "No root module is in a folder that matches %q.", entry.Pattern))
		}
	}
	if len(r.roots) == 0 && !r.hasErrors() {
		r.report(diag.Errorf("no-configuration", hcl.Range{}, "No root modules",
			"No folder in or below this one is a root module. If one is, name it in a root block of %s.", wire.SettingsFile))
	}
	return nil
}

// hasTooManyRoots reports whether maxRoots is exceeded. If so, it makes that the error of the run, and drops the roots.
func (r *Run) hasTooManyRoots() bool {
	if len(r.roots) <= maxRoots {
		return false
	}
	r.report(diag.Errorf(wire.LimitPrefix+"roots", hcl.Range{}, "Limit exceeded", "This is over plangraph's limit of %d roots and environments.", maxRoots))
	r.roots = nil
	return true
}

// stackIsBroken reports whether dir was a unit of a stack whose file now has errors. Such a unit is not known to be removed.
func (r *Run) stackIsBroken(dir string) bool {
	if r.before == nil {
		return false
	}
	stack, inStack := r.before.stackOf[dir]
	return inStack && r.now.kinds[stack] == terragruntStack && len(r.now.folders[stack].problems) > 0
}

func (r *Run) hasErrors() bool {
	return slices.ContainsFunc(r.diagnostics, func(d wire.Diagnostic) bool { return d.Severity == wire.Error })
}

func compareIDs(a, b wire.RootID) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Environment, b.Environment))
}

// finder tells root modules from other folders.
type finder struct {
	*Run
	// candidates holds the folders of both sides that may be roots, and called those that are called as modules on either.
	candidates, called map[string]bool
	// templates holds the folders whose Terragrunt file another one includes or copies.
	templates map[string]bool
	// borrowed holds the files that a symbolic link in another folder leads to, and the configuration that a unit reads from one.
	borrowed map[string]bool
	// libraries holds the folders that have the source of a Terragrunt unit directly in them.
	libraries map[string]bool
}

// newFinder returns a finder that goes by the calls and includes on some sides.
func newFinder(r *Run, sides ...*side) *finder {
	f := &finder{Run: r, candidates: map[string]bool{}, called: map[string]bool{}, templates: map[string]bool{}}
	f.borrowed, f.libraries = map[string]bool{}, map[string]bool{}
	symlinks := r.symlinks()
	for name, target := range symlinks {
		if path.Dir(name) != path.Dir(target) {
			f.borrowed[target] = true
		}
	}
	for _, folder := range r.req.Options.Modules {
		f.called[path.Clean(folder)] = true
	}
	for _, s := range sides {
		for dir := range s.kinds {
			f.candidates[dir] = true
		}
		for dir, folder := range s.folders {
			for _, module := range folder.modulesFrom(dir) {
				f.called[followSymlink(module, symlinks)] = true
			}
			for _, template := range folder.Templates {
				f.templates[path.Join(dir, template)] = true
			}
			for _, unitSource := range folder.Sources {
				f.libraries[path.Join(dir, unitSource, "..")] = true
			}
			for _, file := range folder.borrowedConfiguration(dir) {
				f.borrowed[file] = true
			}
		}
	}
	return f
}

// symlinks returns the target of each symbolic link, both from the top.
func (r *Run) symlinks() map[string]string {
	symlinks := map[string]string{}
	for name, target := range r.req.Repository.Symlinks {
		symlinks[r.now.fromTop(name)] = r.now.fromTop(target)
	}
	return symlinks
}

// followSymlink returns the real path of a folder that may be, or be below, a symbolic link.
func followSymlink(dir string, symlinks map[string]string) string {
	for above := dir; len(symlinks) > 0 && above != "." && path.Base(above) != ".."; above = path.Dir(above) {
		if target, isLink := symlinks[above]; isLink {
			return path.Join(target, dir[len(above):])
		}
	}
	return dir
}

func (f *finder) isRoot(s *side, dir string) bool {
	if s.kinds[dir] == nil || !slices.ContainsFunc(f.sides(), func(s *side) bool { return !s.settings.Ignores(dir) }) {
		return false
	}
	folder, files := s.folders[dir], s.at(dir)
	names := files.Names(".")
	isOwn := func(name string) bool { return !f.borrowed[path.Join(dir, name)] }
	hasOwnVariables := slices.ContainsFunc(names, func(name string) bool { return isOwn(name) && source.IsVariablesFile(name) })
	switch {
	case s.kinds[dir] == terragruntStack:
		return false
	case s.kinds[dir] == terragruntUnit:
		stack, inStack := s.stackOf[dir]
		return !folder.IsModule && !f.templates[dir] && (!inStack || !f.templates[stack])
	case s.settings.Names(dir) || folder.StateFile != "" && isOwn(folder.StateFile):
		return true
	case f.called[dir] || folder.IsModule:
		return false
	case hasOwnVariables:
		return true
	case slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool { return strings.HasSuffix(part, "modules") }):
		return false // A library of modules may have some that nothing here calls.
	case f.libraries[path.Join(dir, "..")] && !folder.HasProvider:
		return false // It waits for a unit to give it providers, as the folders beside it do.
	case slices.ContainsFunc(names, func(name string) bool { return !isOwn(name) }):
		// A folder of files for the roots to link to declares nothing besides them.
		return slices.ContainsFunc(names, func(name string) bool { return isOwn(name) && declaresObjects(files, name) })
	default:
		return true
	}
}

func declaresObjects(files *source.Tree, name string) bool {
	text, _ := files.Text(name)
	return source.IsConfiguration(name) && (bytes.Contains(text, []byte(`resource "`)) || bytes.Contains(text, []byte(`module "`)))
}

// pairEnvironments returns a root for each environment that a folder has on either side.
func (r *Run) pairEnvironments(dir string, isNow, wasBefore bool) []*root {
	var roots []*root
	var current, previous []settings.Environment
	if isNow {
		current = r.now.settings.Environments(dir)
	}
	if wasBefore {
		previous = r.before.settings.Environments(dir)
	}
	hadNames, paired := len(previous) > 0 && previous[0].Name != "", map[string]bool{}
	for _, env := range current {
		t := &root{Root: wire.Root{RootID: wire.RootID{Path: dir, Environment: env.Name}}, now: r.now.define(dir, env)}
		i := slices.IndexFunc(previous, func(old settings.Environment) bool { return old.Name == env.Name })
		if i < 0 {
			i = slices.IndexFunc(previous, func(old settings.Environment) bool { return old.SameInputs(env) && !hasEnvironment(current, old.Name) })
		}
		switch {
		case i >= 0 && !paired[previous[i].Name]:
			t.before, paired[previous[i].Name] = r.before.define(dir, previous[i]), true
		case wasBefore && (!hadNames || env.Name == "" || r.before.hasVarFiles(dir, env) && len(env.VarFiles()) > 0):
			// The settings only start to describe an environment that was there already.
			t.before = r.before.define(dir, env)
		default:
			t.Status = wire.RootAdded
		}
		roots = append(roots, t)
	}
	for _, env := range previous {
		if paired[env.Name] || isNow && !hadNames {
			continue
		}
		t := &root{Root: wire.Root{RootID: wire.RootID{Path: dir, Environment: env.Name}, Status: wire.RootRemoved}, before: r.before.define(dir, env)}
		if isNow && r.now.hasVarFiles(dir, env) {
			t.now = r.now.define(dir, env) // It can still be applied, so it is still checked.
		}
		roots = append(roots, t)
	}
	return roots
}

func hasEnvironment(environments []settings.Environment, name string) bool {
	return slices.ContainsFunc(environments, func(env settings.Environment) bool { return env.Name == name })
}

func (s *side) hasVarFiles(dir string, env settings.Environment) bool {
	return !slices.ContainsFunc(env.VarFiles(), func(name string) bool { return s.files[s.requestPath(path.Join(dir, name))] == nil })
}
