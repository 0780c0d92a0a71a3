package analysis

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/input/planfile"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// readPlan takes the prior state, the variables and the options from an imported plan.
// A saved plan also supplies the configuration.
func (in *Inputs) readPlan(req *wire.Request, stored *state.State) {
	plan, diags := planfile.Read("the plan", req.Plan, in.Budget)
	if in.reportDocument(diags); in.Unreadable {
		return
	}
	in.ImportedPlan, in.Prior = plan, change.FromState(plan.Prior)
	if stored != nil && stored.CreateBeforeDestroyKnown && !plan.Prior.CreateBeforeDestroyKnown {
		in.Prior.TakeFlags(stored)
	}
	if in.engine == "" || in.engine == plan.Engine {
		in.engine, in.version = plan.Engine, cmp.Or(in.version, plan.Version)
	}
	if in.engine == "" {
		in.version = in.Options.EngineVersion
	}
	in.workspace = cmp.Or(plan.Workspace, in.workspace)
	in.Variables = map[string]vars.Given{}
	for name, v := range plan.Variables {
		in.Variables[name] = vars.Given{Value: v, From: "the plan"}
	}
	if plan.Files != nil {
		in.Destroy, in.Targets, in.Excludes, in.Replace = plan.Destroy, plan.Targets, plan.Excludes, plan.Replace
		if name := firstDifferentFile(in.Files, plan.Files); name != "" && req.Rollout == nil {
			in.Assumptions = append(in.Assumptions, &change.Assumption{
				Kind: wire.AssumedSavedFiles, Text: "The saved plan was not made from this " + name + ". The plan's own copy of the configuration is used.",
				Remedy: "Save a new plan, or leave the plan out to see what these files would do.",
			})
		}
		in.Files = savedFiles(in.Files, plan.Files)
	}
}

// firstDifferentFile names a configuration file of the request that a saved plan has with another text, or that is
// in the root module and not in the plan. It returns "" if there is none.
func firstDifferentFile(given *source.Tree, saved map[string]wire.Content) string {
	for _, name := range slices.Concat(given.Names("."), slices.Sorted(maps.Keys(saved))) {
		if text, has := given.Text(name); has && source.IsConfiguration(path.Base(name)) && !bytes.Equal(text, source.Decode(saved[name])) {
			return name
		}
	}
	return ""
}

// savedFiles returns a saved plan's configuration. If it has each of the request's root configuration files, it is laid
// over the request's files, so that a fix can be written to them and file() can read the others.
func savedFiles(given *source.Tree, saved map[string]wire.Content) *source.Tree {
	inPlan := source.New(saved, ".", wire.SideCurrent, nil).Sealed()
	names := slices.DeleteFunc(given.Names("."), func(name string) bool { return !source.IsConfiguration(name) })
	if len(names) == 0 {
		return inPlan
	}
	texts := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(saved)) {
		texts[name], _ = inPlan.Text(name)
	}
	if slices.ContainsFunc(names, func(name string) bool { return texts[name] == nil }) {
		return inPlan
	}
	return given.With(texts)
}

// withSavedFiles adds to a stage's files those of a saved plan that it lacks, such as the downloaded modules.
func withSavedFiles(given *source.Tree, saved map[string]wire.Content) *source.Tree {
	lacking := map[string][]byte{}
	for name, content := range saved {
		if _, has := given.Text(name); !has {
			lacking[name] = content
		}
	}
	if len(lacking) == 0 {
		return given
	}
	return given.With(lacking)
}
