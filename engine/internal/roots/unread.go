package roots

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// unreadChanges lists the changed files that no root was planned with, apart from configuration and settings.
func (r *Run) unreadChanges() []string {
	if len(r.changed) == 0 {
		return nil
	}
	read, readsAutomatically := map[string]bool{}, map[string]bool{}
	for _, t := range r.roots {
		d := t.latest()
		names := slices.Concat(t.changesRead, d.env.BackendFiles(), d.folder().Files)
		for _, flag := range r.varFlags(d) {
			names = append(names, flag.File)
		}
		for _, name := range names {
			read[path.Join(d.dir, name)] = true
		}
		if readsAutomatically[d.dir] = true; d.side.kinds[d.dir] == terragruntUnit {
			for _, dir := range d.closure {
				readsAutomatically[dir] = true
			}
		}
	}
	isRead := func(name string) bool {
		return read[name] || readsAutomatically[path.Dir(name)] && isReadAutomatically(path.Base(name))
	}
	for name, target := range r.symlinks() {
		if isRead(name) {
			read[target] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.changed)), func(name string) bool {
		isKnown := source.IsConfiguration(path.Base(name)) || slices.Contains([]string{wire.UnitFile, wire.StackFile, wire.SettingsFile}, path.Base(name))
		return isKnown || isRead(name) || strings.HasPrefix(name, "../") || r.isIgnored(name)
	})
}

// isIgnored reports whether the settings of both sides ignore a file.
func (r *Run) isIgnored(name string) bool {
	return r.now.settings.Ignores(name) && r.before.settings.Ignores(name)
}

// warnOfUnreadInputs reports and returns those of the unread changes that only make sense as the input of some root, so that
// "no changes" is not taken to cover them. Those are variables files, and Terragrunt's JSON files, which are not evaluated.
// It leaves out those whose whole folder is deleted.
func (r *Run) warnOfUnreadInputs(changes []string) []string {
	unread := slices.DeleteFunc(slices.Clone(changes), func(name string) bool {
		isInput := source.IsVariablesFile(name) && !isExample(name) || path.Base(name) == wire.UnitFile+".json"
		return !isInput || len(r.now.at(".").Names(path.Dir(name))) == 0
	})
	if len(unread) > 0 {
		r.report(diag.Warningf(wire.UnreadFileID, hcl.Range{}, "Edited files that no root here is planned with",
			"These were not checked: %s. In %s, name a variables file in the var_files of its environment, or add it to ignore.", listSome(unread), wire.SettingsFile))
	}
	return unread
}
