package analysis

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// readRollout takes the earlier stages of a rollout as applied, in the way that a fix is verified, and leaves in.Stage as the next one.
func (in *Inputs) readRollout(req *wire.Request) {
	var saved map[string]wire.Content
	if in.ImportedPlan != nil {
		saved = in.ImportedPlan.Files
	}
	open := func(files map[string]wire.Content, side wire.Side) (tree *source.Tree) {
		in.Unit, tree = in.readUnit(source.New(files, req.Root, side, req.Answers), false)
		return withSavedFiles(tree, saved)
	}
	for i, applied := range req.Rollout.Applied {
		files := open(applied.Files, wire.SideBefore)
		a := in.Run(Stage{Files: files, Prior: in.Prior, Mode: change.ModeOf(applied.Flags), Variables: in.Variables})
		if in.Before != nil {
			in.earlierNeeds = append(in.earlierNeeds, in.Before.Needs()...)
		}
		in.Before, in.BeforeUnit, in.Prior = files, in.Unit, a.Applied()
		if a.Outcome != wire.OutcomeOK {
			in.BeforeDiagnostics = append(in.BeforeDiagnostics, diag.Errors(a.Diagnostics)...)
			in.Diagnostics = append(in.Diagnostics, diag.Errorf("stage-failed", hcl.Range{}, "An earlier stage fails",
				"The plan of stage %d fails, so it cannot have been applied.", i+1))
			break
		}
	}
	in.Files = open(req.Files, wire.SideCurrent)
	in.Mode, in.ImportedPlan = change.ModeOf(req.Rollout.Flags), nil
}

// NextStage plans the stage of a request's rollout from the objects that a starts from, and with the facts that a has.
func (a *Analysis) NextStage(req *wire.Request) *Analysis {
	in := *a.Inputs
	in.Prior, in.earlierNeeds = a.Stage.Prior, in.Needs()
	in.Diagnostics, in.BeforeDiagnostics = slices.Clip(in.Diagnostics), slices.Clip(in.BeforeDiagnostics)
	if !in.Unreadable {
		in.readRollout(req)
	}
	return in.Run(in.Stage)
}
