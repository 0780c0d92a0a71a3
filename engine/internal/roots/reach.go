package roots

import (
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/input/lockfile"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// reach says whether the change touches a root's own inputs. Another root's outputs may reach it besides.
type reach uint8

const (
	unreached reach = iota
	// mayBeReached is for a root that may read a changed file. Only evaluating it shows which files it reads.
	mayBeReached
	reached
)

// reach is the stage that decides the reach of each root.
func (r *Run) reach() []wire.Need {
	var needs []wire.Need
	changes := r.summarizeChanges()
	for _, t := range r.roots {
		if t.reach = reached; t.now != nil && t.before != nil {
			now, before := r.now.at(t.Path), r.before.at(t.Path)
			if !r.inputsDiffer(t, now, before) {
				t.reach = changes.reachOf(t.now)
			}
			needs = slices.Concat(needs, now.Needs(), before.Needs())
		}
	}
	if r.before != nil && (len(needs) == 0 || !r.gathering) {
		r.warnOfLessChecking()
		r.warnOfUnusedFolders()
	}
	return needs
}

// inputsDiffer reports whether a root's configuration, modules or variables differ between the sides.
func (r *Run) inputsDiffer(t *root, now, before *source.Tree) bool {
	names := slices.DeleteFunc(slices.Concat(now.Names("."), before.Names(".")), func(name string) bool { return !isReadAutomatically(name) })
	if slices.ContainsFunc(names, func(name string) bool { return r.changed[path.Join(t.Path, name)] }) {
		return true
	}
	names = slices.Concat(t.now.env.VarFiles(), t.now.env.BackendFiles())
	for _, flag := range r.req.Options.VarFlags {
		if flag.File != "" && flag.Content == nil {
			names = append(names, relative(t.Path, flag.File))
		}
	}
	// Settings that name a file which neither side has would otherwise fail only the next change to the root.
	namesMissingFile := r.changed[wire.SettingsFile] && !r.now.hasVarFiles(t.Path, t.now.env)
	return !sameFiles(now, before, names) || namesMissingFile || !t.now.env.SameInputs(t.before.env) || len(r.req.Options.BeforeVarFlags) > 0 ||
		!slices.Equal(t.now.env.BackendConfig, t.before.env.BackendConfig) ||
		slices.ContainsFunc(t.now.closure, func(dir string) bool { return r.now.folders[dir] != r.before.folders[dir] })
}

// isReadAutomatically reports whether the tools read a file of this name in a root module, though it is not configuration.
func isReadAutomatically(name string) bool {
	return vars.IsAutomatic(name) || name == lockfile.Path
}

// changeSummary sorts the changed files by who could read them.
type changeSummary struct {
	// anyFile says that some file changed, and dataFile that one did which is not among Terraform's own.
	anyFile, dataFile bool
	// withDataFile holds each folder that has such a file in or below it.
	withDataFile map[string]bool
	// withAutomaticFile holds each folder in which a file changed that the tools read unasked. A Terragrunt unit has those of its source.
	withAutomaticFile map[string]bool
}

func (r *Run) summarizeChanges() changeSummary {
	changes := changeSummary{anyFile: len(r.changed) > 0, withDataFile: map[string]bool{}, withAutomaticFile: map[string]bool{}}
	for name := range r.changed {
		base := path.Base(name)
		if isReadAutomatically(base) {
			changes.withAutomaticFile[path.Dir(name)] = true
		}
		if base == wire.UnitFile || base == wire.StackFile || source.IsConfiguration(base) || source.IsVariablesFile(base) || isReadAutomatically(base) || name == wire.SettingsFile {
			continue
		}
		changes.dataFile = true
		for dir := path.Dir(name); !changes.withDataFile[dir] && path.Base(dir) != ".."; dir = path.Dir(dir) {
			changes.withDataFile[dir] = true
		}
	}
	return changes
}

// reachOf is for a root whose configuration and variables are unchanged. A remote module may read any file in the root's
// own folder, with no sign of it in the root.
func (c changeSummary) reachOf(d *definition) reach {
	if d.side.kinds[d.dir] == terragruntUnit && slices.ContainsFunc(d.closure, func(dir string) bool { return c.withAutomaticFile[dir] }) {
		return reached
	}
	if c.withDataFile[d.dir] || d.anyFolder(func(f *Folder) bool { return f.ReadsFiles && c.dataFile || f.ReadsConfiguration && c.anyFile }) {
		return mayBeReached
	}
	return unreached
}

// warnOfLessChecking reports each root that the change takes out of the settings, or plans with other inputs from now on.
func (r *Run) warnOfLessChecking() {
	var ignored, dropped, altered []string
	for _, t := range r.roots {
		switch {
		case t.now == nil || t.before == nil || t.guessedFrom != nil:
		case r.now.settings.Ignores(t.Path):
			ignored = append(ignored, t.String())
		case t.Status == wire.RootRemoved:
			dropped = append(dropped, t.String())
		case !t.now.env.SameInputs(t.before.env):
			altered = append(altered, t.String())
		}
	}
	if len(ignored) > 0 {
		r.warnOfSettings(hcl.Range{}, "This change ignores more roots", "For this change they are still checked: "+listSome(ignored)+".")
	}
	if len(dropped) > 0 {
		r.warnOfSettings(hcl.Range{}, "This change takes environments out of the settings",
			"Their files are still here, so for this change they are still checked: "+listSome(dropped)+".")
	}
	if len(altered) > 0 {
		r.warnOfSettings(hcl.Range{}, "This change gives environments other variables or another workspace",
			"Check that the real runs use the same: "+listSome(altered)+".")
	}
}

// warnOfUnusedFolders reports the edited folders that no root uses, so that "no changes" is not taken to cover them.
func (r *Run) warnOfUnusedFolders() {
	used := map[string]bool{}
	symlinks := r.symlinks()
	for _, target := range symlinks {
		used[path.Dir(target)] = true
	}
	for _, t := range r.roots {
		for _, dir := range t.latest().closure {
			used[followSymlink(dir, symlinks)] = true
		}
		for _, file := range t.latest().folder().borrowedConfiguration(t.Path) {
			used[path.Dir(file)] = true
		}
	}
	var unused []string
	for _, dir := range slices.Sorted(maps.Keys(r.now.kinds)) {
		if !used[dir] && r.now.kinds[dir] == terraform && r.now.folders[dir] != r.before.folders[dir] && !r.now.settings.Ignores(dir) {
			unused = append(unused, dir)
		}
	}
	if len(unused) > 0 {
		r.report(diag.Warningf("unused-module", hcl.Range{}, "Edited modules that no root here calls",
			"These were not checked: %s. If one is a root module, name it in a root block of %s.", listSome(unused), wire.SettingsFile))
	}
}
