// Package roots plans every root module of a repository.
//
// A Run goes through these stages. Each can stop to ask the host for files, and goes on where it stopped.
//
//   - readSettings reads the settings of both sides, and decides the gate (settings.go);
//   - skim reads the terraform and module blocks of every folder, and evaluates its Terragrunt files (side.go, kind.go);
//   - define finds the roots and their environments on both sides (find.go, guess.go);
//   - reach decides which of them the change reaches (reach.go);
//   - locate finds where each root keeps its state, and link whose outputs it reads (link.go, location.go);
//   - planAll plans the roots that are reached, each after those that it reads (schedule.go, plan.go, outputs.go),
//     and looks for what breaks between them (between.go).
//
// A path here is relative to the request's Root, which is called the top.
package roots

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/input/settings"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/sorted"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Options are what a Run gets from the rest of the engine.
type Options struct {
	Packs *provider.Packs
	// Workers is how many goroutines may work at once. The result does not depend on it.
	Workers int
	// Conclude turns one root's analysis into its result.
	Conclude func(*analysis.Analysis) *wire.Result
	// Guard calls work, and returns a panic in it as an error.
	Guard func(work func()) error
}

// Run is the plan of one repository. It is not safe for concurrent use.
type Run struct {
	options Options
	req     *wire.Request
	// before is nil when there is no previous configuration.
	now, before *side
	// changed holds the files that differ between the sides.
	changed map[string]bool
	gate    settings.Gate

	// roots are sorted by path and environment, and inReadOrder has each of them after those whose outputs it reads.
	roots, inReadOrder []*root
	states             stateIndex
	unlinkedReads      []unlinkedRead
	// varFilesApart holds, by root folder, the variables files that are kept elsewhere and named after it.
	varFilesApart map[string][]varFileApart

	// stages are those that have yet to finish. Each returns what the request lacked.
	stages []func() []wire.Need
	// gathering says that the host supplies needs, and waiting that it was last given some.
	gathering, waiting bool
	needs              []wire.Need
	diagnostics        []wire.Diagnostic
	fuelSpent          int64
	resultBytes        atomic.Int64
	outOfFuel          bool
	result             *wire.RepositoryResult

	// sharedFiles holds the parsed files that are outside a root's own folder. ownFiles holds the others, by root
	// folder, until each of its environments is planned.
	sharedFiles config.SharedCache
	ownFiles    map[string]*config.Cache
}

// New prepares to plan a well-formed request that has a Repository.
func New(req *wire.Request, options Options) *Run {
	r := &Run{options: options, req: req, ownFiles: map[string]*config.Cache{}}
	r.now = newSide(req.Files, req.Root, wire.SideCurrent, req.Answers)
	if req.Before != nil {
		r.before = newSide(req.Before, req.BeforeRoot, wire.SideBefore, req.Answers)
		r.changed = r.changedFiles()
	}
	r.stages = []func() []wire.Need{r.readSettings, r.skim, r.define, r.reach, r.locate, r.link, r.planAll}
	return r
}

// stagesAfterDefine counts the stages that are left once the roots are found.
const stagesAfterDefine = 4

// Result plans the repository. With gathering, it returns only the needs as long as there are any.
func (r *Run) Result(gathering bool) (*wire.RepositoryResult, []wire.Need) {
	if needs := r.advance(gathering, 0); r.waiting {
		return nil, needs
	}
	if r.result == nil {
		r.result = r.assemble()
	}
	return r.result, nil
}

// advance runs stages until only some are left, or until one has needs that the host will supply.
func (r *Run) advance(gathering bool, stagesLeft int) []wire.Need {
	r.gathering, r.waiting = gathering, false
	for ; len(r.stages) > stagesLeft; r.stages = r.stages[1:] {
		needs := r.stages[0]()
		if r.waiting = gathering && len(needs) > 0; r.waiting {
			return sortedNeeds(needs)
		}
		r.needs = append(r.needs, needs...)
	}
	return nil
}

// Resume takes up a request that is the run's own, with files and answers added for its needs.
// It returns false for any other request, which needs a new Run.
func (r *Run) Resume(req *wire.Request) bool {
	old, bare := *r.req, *req
	old.Files, old.Before, old.Answers, bare.Files, bare.Before, bare.Answers = nil, nil, nil, nil, nil, nil
	grown := len(req.Files) > len(r.req.Files) || len(req.Before) > len(r.req.Before) || len(req.Answers) > len(r.req.Answers)
	if grown && !r.waiting || len(req.Answers) < len(r.req.Answers) || (req.Before == nil) != (r.before == nil) || !reflect.DeepEqual(old, bare) ||
		!slices.EqualFunc(r.req.Answers, req.Answers[:len(r.req.Answers)], func(a, b wire.Answer) bool { return reflect.DeepEqual(a, b) }) ||
		!r.now.growsInto(req.Files) || r.before != nil && !r.before.growsInto(req.Before) {
		return false
	}
	r.req = req
	for _, s := range r.sides() {
		s.update(req)
	}
	return true
}

func (r *Run) sides() []*side {
	if r.before == nil {
		return []*side{r.now}
	}
	return []*side{r.now, r.before}
}

// changedFiles returns the files that the request's two sides differ in, and those that the host names.
func (r *Run) changedFiles() map[string]bool {
	changed := map[string]bool{}
	for _, name := range r.req.Repository.Changed {
		changed[r.now.fromTop(name)] = true
	}
	for _, pair := range [][2]*side{{r.now, r.before}, {r.before, r.now}} {
		own, other := pair[0], pair[1]
		for name, content := range own.files {
			counterpart := name
			if own.top != other.top {
				counterpart = other.requestPath(own.fromTop(name))
			}
			if otherContent, found := other.files[counterpart]; !found || !bytes.Equal(content, otherContent) {
				changed[own.fromTop(name)] = true
			}
		}
	}
	return changed
}

func (r *Run) newBudget() *limit.Budget { return limit.NewBudget(r.req.Options.Limits) }

// report records problems that belong to no one root. Their places are relative to the top.
func (r *Run) report(diags ...*hcl.Diagnostic) {
	for _, d := range diags {
		r.diagnostics = append(r.diagnostics, r.wireDiagnostic(d))
	}
}

// inParallel calls work for each item. If any call panics, it panics too, once they have all ended.
func inParallel[T any](r *Run, items []T, work func(T)) {
	workers := min(r.options.Workers, len(items))
	if workers <= 1 || r.options.Packs.AreSupplied() {
		for _, item := range items {
			work(item)
		}
		return
	}
	var next atomic.Int64
	var group sync.WaitGroup
	failures := make([]error, workers)
	for worker := range workers {
		group.Go(func() {
			failures[worker] = r.options.Guard(func() {
				for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
					work(items[i])
				}
			})
		})
	}
	group.Wait()
	if failure := cmp.Or(failures...); failure != nil {
		panic(Bug{failure})
	}
}

// Bug carries a panic that Options.Guard has described from a worker to the goroutine that called the Run.
type Bug struct{ Described error }

// sortedNeeds returns each need once, in a fixed order.
func sortedNeeds(needs []wire.Need) []wire.Need {
	needs = append([]wire.Need(nil), needs...)
	sorted.Stable(needs, source.CompareNeeds)
	return slices.Compact(needs)
}
