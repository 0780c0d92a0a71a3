package engine

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/report/explain"
	"github.com/plangraph/plangraph/engine/internal/report/render"
	"github.com/plangraph/plangraph/engine/internal/roots"
	"github.com/plangraph/plangraph/engine/wire"
)

// PlanRepository plans the root modules in and below req.Root: every one, or with req.Before those that the change reaches.
// req.Repository may be nil. It works in the calling goroutine; a [Session] with Workers plans roots in parallel.
//
// As with [Plan], a mistake in a root is a diagnostic in that root's result.
func PlanRepository(req wire.Request) (result *wire.RepositoryResult, err error) {
	defer catchBug(&err)
	req.Repository = cmp.Or(req.Repository, &wire.Repository{})
	checked, err := checkRequest(req, wire.Call{})
	if err != nil {
		return nil, err
	}
	result, _ = newRun(checked, new(provider.Packs), 1).Result(false)
	return result, nil
}

func newRun(req *wire.Request, packs *provider.Packs, workers int) *roots.Run {
	return pipeline.NewRepositoryRun(req, roots.Options{Packs: packs, Workers: workers, Guard: func(work func()) (err error) {
		defer catchBug(&err)
		work()
		return nil
	}})
}

// checkRepository refuses what can only be about one root.
func checkRepository(req *wire.Request) error {
	o := req.Options
	switch {
	case req.Repository == nil:
		return nil
	case req.State != nil || req.Plan != nil || req.Log != nil || len(req.Durations) > 0:
		return badRequest("a state, a plan or a log belongs to one root, so it cannot be used for many")
	case len(o.Targets)+len(o.Excludes)+len(o.Replace) > 0 || o.Destroy:
		return badRequest("target, exclude, replace and destroy are about one root, so they cannot be used for many")
	}
	for _, name := range slices.Concat(req.Repository.Changed, slices.Sorted(maps.Keys(req.Repository.Symlinks)), slices.Sorted(maps.Values(req.Repository.Symlinks))) {
		if _, err := cleanPath("repository", name); err != nil {
			return err
		}
	}
	return nil
}

// keptRun is the plan of a repository, as far as it has come, and of the root that was last picked from it.
type keptRun struct {
	*roots.Run
	order wire.Order

	picked      wire.RootID
	pickedOrder wire.Order
	pickedIndex *explain.Index
}

// runFor returns the run that a call is about. A kept one goes on where it stopped for the host to supply needs.
func (s *Session) runFor(call wire.Call, req *wire.Request, order wire.Order) *keptRun {
	if call.Request != nil && !call.Keep {
		return &keptRun{Run: newRun(req, &s.packs, s.Workers)}
	}
	if call.Root != nil && s.run != nil {
		order = s.run.order // One root can be planned in either order, whichever the others were planned in.
	}
	ordered := *req
	ordered.Options.Order = order
	if s.run == nil || s.run.order != order || call.Request != nil && !s.run.Resume(&ordered) {
		s.run = &keptRun{Run: newRun(&ordered, &s.packs, s.Workers), order: order}
	}
	if call.Request != nil {
		s.request, s.results, s.run.pickedIndex = req, nil, nil
		s.cache = pipeline.Cache{} // It refers to the request that was kept until now.
	}
	return s.run
}

// prepareRepository gives a query about a repository what its operation works on: the draft of the settings, the result
// for all the roots, or the result of one. It returns the needs that the host must supply first, if any.
func (s *Session) prepareRepository(q *query) (needs []wire.Need, err error) {
	order := q.Order
	if q.Request != nil {
		order = q.request.Options.Order
	}
	order = cmp.Or(order, wire.RealOrder)
	run := s.runFor(q.Call, q.request, order)
	if q.Op == wire.CallInit {
		q.draft, needs = run.DraftSettings(q.Gather)
		return needs, nil
	}
	result, needs := run.Result(q.Gather)
	if result == nil || q.Root == nil {
		q.repository = result
		return needs, nil
	}
	id := *q.Root
	if id.Path = path.Clean(id.Path); run.pickedIndex == nil || run.picked != id || run.pickedOrder != order {
		one, needs, err := run.RootResult(id, order, q.Gather)
		if err != nil {
			return nil, badRequest("root: %v", err)
		} else if one == nil {
			return needs, nil
		}
		run.picked, run.pickedOrder, run.pickedIndex = id, order, explain.NewIndex(one, sync.OnceValue(func() *explain.Index {
			safe, _, _ := run.RootResult(id, wire.SafeOrder, false)
			return explain.NewIndex(safe, nil)
		}))
	}
	q.index, q.request = run.pickedIndex, inFolder(q.request, id.Path)
	return nil, nil
}

// inFolder returns a request whose Root is a folder below that of req.
func inFolder(req *wire.Request, dir string) *wire.Request {
	inner := *req
	inner.Root = path.Join(req.Root, dir)
	return &inner
}

// summarizeRepository copies into the reply what a host acts on. A root that reaches a limit has only failed, like any other.
func summarizeRepository(result *wire.RepositoryResult, reply *wire.Reply) {
	findings := slices.Clone(result.Findings)
	for _, root := range result.Roots {
		if root.Result != nil {
			findings = append(findings, root.Result.Findings...)
		}
	}
	summarize(&wire.Result{Outcome: result.Outcome, Needs: result.Needs, Gate: result.Gate, Findings: findings, Diagnostics: result.Diagnostics}, reply)
	reply.FailOn = result.FailOn
}

func repositoryJSON(q *query) (body, error) { return encodeResult(q.repository), nil }

func (q *query) repositoryView() render.Repository {
	return render.Repository{RepositoryResult: q.repository, NamesFromRoot: q.request.Options.NamesFromRoot}
}

func repositoryText(q *query) (body, error) {
	return whole(q.repositoryView().Text(q.renderOptions())), nil
}

func repositoryMarkdown(q *query) (body, error) {
	return whole(q.repositoryView().Markdown(q.renderOptions())), nil
}

// repositoryAnnotations is resultAnnotations for many roots.
func repositoryAnnotations(write func(render.Repository, render.SARIFOptions, func(dir string) string) any) renderer {
	return func(q *query) (body, error) {
		options := render.SARIFOptions{Version: Version, Folder: q.RepositoryPath, Symlinks: q.Symlinks}
		return whole(encodeJSON(write(q.repositoryView(), options, filesByFolder(q.request)))), nil
	}
}

// filesByFolder returns a function that names one file of a root, as a result of that root would.
func filesByFolder(req *wire.Request) func(dir string) string {
	byFolder := map[string]map[string]wire.Content{}
	for name := range req.Files {
		if byFolder[path.Dir(name)] == nil {
			byFolder[path.Dir(name)] = map[string]wire.Content{}
		}
		byFolder[path.Dir(name)][name] = nil
	}
	return func(dir string) string {
		root := inFolder(req, dir)
		root.Files = byFolder[root.Root]
		return rootFile(root)
	}
}

func settingsDraft(q *query) (body, error) { return whole(q.draft), nil }

// repositoryRenderer returns the renderer of a format for all the roots of a repository.
func (f format) repositoryRenderer(op wire.Operation) (renderer, error) {
	if _, coversMany := scopes[op]; !coversMany {
		return nil, badRequest("%s is about one root, so the call must pick one with root", op)
	}
	if f.ofRepository == nil {
		return nil, badRequest("the format %s shows one root, and not many", f.name)
	}
	return f.ofRepository, nil
}
