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

// editedInputs lists the changed files that only make sense as the input of some root: variables files, and
// Terragrunt's JSON files, which are not evaluated. It leaves out those whose whole folder is deleted.
func (r *Run) editedInputs() []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(r.changed)) {
		isInput := source.IsVariablesFile(name) && !isExample(name) || path.Base(name) == wire.UnitFile+".json"
		if !isInput || strings.HasPrefix(name, "../") || r.now.settings.Ignores(name) && r.before.settings.Ignores(name) {
			continue
		}
		if len(r.now.at(".").Names(path.Dir(name))) > 0 {
			names = append(names, name)
		}
	}
	return names
}

// warnOfUnreadInputs reports and returns the edited inputs that no root was planned with, so that "no changes" is not
// taken to cover them.
func (r *Run) warnOfUnreadInputs() []string {
	if len(r.inputs) == 0 {
		return nil
	}
	read, readsAutomatically := map[string]bool{}, map[string]bool{}
	for _, t := range r.roots {
		d := t.latest()
		names := slices.Concat(t.inputsRead, d.env.BackendFiles(), d.folder().Files)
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
	for name, target := range r.req.Repository.Symlinks {
		if isRead(r.now.fromTop(name)) {
			read[r.now.fromTop(target)] = true
		}
	}
	unread := slices.DeleteFunc(slices.Clone(r.inputs), isRead)
	if len(unread) > 0 {
		r.report(diag.Warningf(wire.UnreadFileID, hcl.Range{}, "Edited files that no root here is planned with",
			"These were not checked: %s. In %s, name a variables file in the var_files of its environment, or add it to ignore.", listSome(unread), wire.SettingsFile))
	}
	return unread
}
