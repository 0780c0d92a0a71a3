package cli

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/internal/gather"
)

// This file has what a command says on standard error, beside its output.

// hintAtState prints a note when the state is empty, or when the root module has a local state that the plan does not use.
// A local state is never read without --state, since it may be stale.
func (j *job) hintAtState() {
	o, state := j.options, "terraform.tfstate"
	if workspace := j.request.Options.Workspace; workspace != "" && workspace != "default" {
		state = path.Join("terraform.tfstate.d", workspace, state)
	}
	if o.state != "" && len(bytes.TrimSpace(j.request.State)) == 0 {
		j.note("the state is empty, so nothing is taken to exist; check that the command that wrote it succeeded")
	}
	if cmp.Or(o.state, o.plan, o.before, o.since, o.logs.log) == "" && !o.recursive && j.sources.Current.Has(state) {
		j.note("this plans from nothing; to start from the state that is here, add --state %s", filepath.Join(o.dir, state))
	}
}

// hintAtOneSidedVariables names each variables file that is read unasked, and that only one side of --before has. Such a
// file is often kept out of git, so a copy may lack it although the real run had it. Under --since, git settles that.
func (j *job) hintAtOneSidedVariables() {
	if o := j.options; o.before == "" || o.plan != "" || o.recursive || len(o.beforeVars) > 0 {
		return
	}
	for _, side := range []struct {
		files        map[string]wire.Content
		root, lacker string
		other        *gather.Tree
	}{
		{j.request.Files, j.request.Root, "previous", j.sources.Before},
		{j.request.Before, j.request.BeforeRoot, "current", j.sources.Current},
	} {
		for _, name := range slices.Sorted(maps.Keys(side.files)) {
			file := path.Base(name)
			if path.Dir(name) == path.Clean(side.root) && gather.IsAutomaticVariables(file) && !side.other.Has(file) {
				j.note("the %s configuration has no %s, and is planned without it; if git ignores that file, copy it there", side.lacker, file)
			}
		}
	}
}

// hintAtJSONUnit is for a Terragrunt unit in JSON, whose folder is planned as a plain root module.
func (j *job) hintAtJSONUnit() {
	const name = wire.UnitFile + ".json"
	if j.options.plan == "" && j.sources.Current != nil && j.sources.Current.Has(name) {
		j.note("warning: %s is not read, so the plan lacks its inputs and its source", name)
	}
}

// hintAtRoots is for a plan that failed in a folder with no configuration, which may be the top of a repository.
func (j *job) hintAtRoots() {
	o := j.options
	isInRoot := func(name string) bool {
		return path.Dir(name) == path.Clean(j.request.Root) && gather.IsConfiguration(path.Base(name))
	}
	if j.planned.Outcome == wire.OutcomeError && o.canRecurse && !o.recursive && cmp.Or(o.state, o.plan, o.logs.log) == "" &&
		!j.sources.Current.Has(wire.UnitFile) && !slices.ContainsFunc(slices.Collect(maps.Keys(j.request.Files)), isInRoot) {
		j.note("to cover the root modules below this folder, add --recursive")
	}
}

// reportRefusals lists the files that the configuration was not allowed to read.
// The result itself mentions such a file only when its content affects the plan.
func (j *job) reportRefusals() {
	const maxShown = 5
	reasons := map[string]bool{}
	for _, answer := range j.request.Answers {
		if answer.Refused == "" || reasons[answer.Refused] {
			continue
		}
		if reasons[answer.Refused] = true; len(reasons) <= maxShown {
			j.note("%s", answer.Refused)
		}
	}
	if len(reasons) > maxShown {
		j.note("and %d more like these", len(reasons)-maxShown)
	}
}

// hintAtLimit says how to get past a limit that stopped the plan.
func (j *job) hintAtLimit() {
	if j.planned.Status == wire.StatusLimit {
		j.note("If you trust this input and have the memory for it, raise that limit with --limit NAME=N.")
	}
}

// noteBaseline says what the user may not expect about the commit that --since names.
func (j *job) noteBaseline() {
	if j.commit.Note != "" {
		j.note("%s", j.commit.Note)
	}
	if j.divergence.Warning != "" {
		j.note("warning: %s", j.divergence.Warning)
	}
}
