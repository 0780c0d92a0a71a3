// Package offline plans a configuration as Terraform or OpenTofu would, but without providers.
//
// It has two walk.Deciders: planner for a normal plan, and refresher for -refresh-only.
// A destroy first makes a normal plan in order to refresh, and then deletes every object.
package offline

import (
	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/plan/assume"
	"github.com/plangraph/plangraph/engine/internal/plan/cause"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/datasource"
	"github.com/plangraph/plangraph/engine/internal/plan/move"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/plan/schemacheck"
	"github.com/plangraph/plangraph/engine/internal/plan/unseen"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
)

// Plan plans a configuration. Whatever goes wrong, it returns what could be planned.
func Plan(in change.Input) *change.Plan {
	plan := change.NewDraft(in)
	moves, objects := move.Existing(plan)
	w := walk.New(plan, objects, objects.Resources(), walk.Options{SkipImports: in.Destroy})
	removed := plan.Graph.RemovedBlocks()

	// A destroy evaluates the configuration only if it has something to refresh.
	evaluates := !in.Destroy || !in.SkipRefresh && len(objects.All) > 0
	if !evaluates {
		w.ValidateUnevaluated()
	} else if w.Walk(newDecider(plan, objects, w, removed)) {
		deleteFromVanishedModules(plan, objects, removed)
		w.ValidateUnevaluated()
		plan.Report(schemacheck.Check(plan.Graph)...)
		c := &checker{plan: plan, objects: objects, w: w, moves: moves}
		c.checkRemoved(removed)
		c.checkMoved()
		w.CheckImports()
		c.checkOptions()
	}
	if in.Destroy {
		destroyAll(plan, objects, w)
	}
	w.ReportProvisioners()
	checkProviderBlocks(plan)
	finished := plan.Finish()
	if !plan.Halted() && !plan.RefreshOnly {
		forgotten := func(module addr.Module) bool {
			block := removed.Covering(addr.Resource{Module: module})
			return block != nil && !block.Destroy
		}
		found := unseen.Find(finished, objects, forgotten, plan.Prover.CanHold)
		finished.Unseen, finished.OpaqueInstances = found.Unseen, found.OpaqueInstances
		w.Assume.SameFiles(found.FilesNotCompared)
		w.Assume.SameFunctionFiles(w.UncomparedFiles())
	}
	assumeAboutInputs(finished, w.Assume)
	return finished
}

func newDecider(plan *change.Draft, objects *change.Inventory, w *walk.Walker, removed refgraph.RemovedBlocks) walk.Decider {
	keys, reader := walk.NewKeyGuesser(w), datasource.NewReader(plan, w.Supplied, w.Assume)
	orphans := &orphans{plan: plan, objects: objects, targets: w.Targets, removed: removed, assume: w.Assume}
	if plan.RefreshOnly {
		return &refresher{KeyGuesser: keys, plan: plan, w: w, reader: reader, orphans: orphans, unions: unions{}}
	}
	return &planner{
		KeyGuesser: keys, plan: plan, w: w, reader: reader, orphans: orphans, unions: unions{},
		pending: datasource.NewPending(plan), causes: cause.NewFinder(plan),
		comparer: &comparer{plan: plan, objects: objects, reader: reader, released: map[[2]*refgraph.Deps]map[string]bool{}},
	}
}

// assumeAboutInputs records the guesses that follow from the kinds of input, and not from one value.
func assumeAboutInputs(plan *change.Plan, log *assume.Log) {
	for _, c := range plan.Changes {
		log.StoredFlag(c)
		log.ProviderDefaults(c)
	}
	log.Packs()
	log.DefaultWorkspace()
	// After more than one simulated apply, Previous is an earlier stage of a fix, and not the user's previous configuration.
	if plan.Prior.Previous != nil && plan.Prior.Applies <= 1 {
		log.SameProviders()
		log.MissingPreviousModules()
		log.PreviousModuleVersions()
	}
}
