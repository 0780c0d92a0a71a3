package analysis

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/input/planfile"
	"github.com/plangraph/plangraph/engine/internal/input/state"
	"github.com/plangraph/plangraph/engine/internal/input/vars"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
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
	if why := whyPartial(plan); why != "" && req.Rollout == nil {
		in.Assumptions = append(in.Assumptions, &change.Assumption{
			Kind: wire.AssumedPartialPlan, Text: "The plan " + why + ", so it may lack changes that the configuration calls for.",
			Remedy: "To see those too, make a plan without that option.",
		})
	}
	if plan.Files != nil {
		in.Destroy, in.Targets, in.Excludes, in.Replace = plan.Destroy, plan.Targets, plan.Excludes, plan.Replace
		if req.Rollout == nil {
			in.compareWithSavedFiles(plan)
		}
		in.Files = savedFiles(in.Files, plan.Files)
	}
}

// whyPartial says what shows that a plan is not of the whole configuration. It returns "" if nothing does.
func whyPartial(plan *planfile.Plan) string {
	switch {
	case plan.RefreshOnly:
		return "was made with -refresh-only"
	case len(plan.Targets) > 0:
		return "was made with -target"
	case len(plan.Excludes) > 0:
		return "was made with -exclude"
	case plan.Incomplete:
		return "is marked as incomplete, as one made with -target is"
	default:
		return ""
	}
}

// compareWithSavedFiles states an assumption if the request has a configuration, and it is not the one in a saved plan.
func (in *Inputs) compareWithSavedFiles(plan *planfile.Plan) {
	if !slices.ContainsFunc(in.Files.Names("."), source.IsConfiguration) {
		return
	}
	different := differentFiles(in.Files, plan)
	if len(different) == 0 {
		return
	}
	text := "The saved plan was not made from this " + different[0]
	if _, has := in.Files.Text(different[0]); !has {
		text = "The saved plan was made with " + different[0] + ", which these files lack"
	}
	in.Assumptions = append(in.Assumptions, &change.Assumption{
		Kind: wire.AssumedSavedFiles, Text: text + ". The plan's own copy of the configuration is used.",
		Remedy: "Save a new plan, or leave the plan out to see what these files would do.",
	})
}

// differentFiles lists the configuration files that were added, edited or deleted in the modules of a saved plan.
// It asks the host for the local modules. One that the host cannot give is not compared.
func differentFiles(given *source.Tree, plan *planfile.Plan) []string {
	saved := map[string][]string{}
	for name := range plan.Files {
		if dir, file := path.Dir(name), path.Base(name); source.IsConfiguration(file) {
			saved[dir] = append(saved[dir], file)
		}
	}
	var different []string
	for _, dir := range slices.Sorted(maps.Keys(saved)) {
		isDownloaded := strings.HasPrefix(dir, path.Dir(config.ManifestPath)+"/")
		if isDownloaded && len(given.Names(dir)) == 0 {
			continue
		}
		names, status := given.ModuleFiles(dir)
		if status == source.Unavailable {
			continue
		}
		slices.Sort(saved[dir])
		for _, file := range slices.Concat(source.ReadBy(plan.Engine, names), source.ReadBy(plan.Engine, saved[dir])) {
			name := path.Join(dir, file)
			if text, has := given.Text(name); !has || !bytes.Equal(text, source.Decode(plan.Files[name])) {
				different = append(different, name)
			}
		}
	}
	return different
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
