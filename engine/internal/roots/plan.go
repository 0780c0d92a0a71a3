package roots

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// run carries out a task. If it ends with needs that the host will supply, it leaves the root as it was.
func (r *Run) run(t *task) {
	if t.onlyOutputs || t.Status == wire.RootRemoved {
		if !r.evaluateAsApplied(t) || t.onlyOutputs {
			return
		}
	}
	if t.now != nil {
		r.plan(t)
	} else {
		t.decided = true
	}
}

// evaluateAsApplied finds the outputs of a root that is not planned, and the objects of one that is removed.
// It reports whether it had all that it needs.
func (r *Run) evaluateAsApplied(t *task) bool {
	d, others := t.now, r.view(t.root, t.latest(), afterApply)
	if !t.onlyOutputs {
		d = t.before
	} else if t.distance == maxDistance {
		others.pick = noOutputs
	}
	evaluated := r.evaluate(d, t.cache, others)
	if t.needs, t.fuelSpent = evaluated.Inputs.Needs(), evaluated.Budget.Spent(); r.gathering && len(t.needs) > 0 {
		return false
	}
	if t.outputs = (&outputs{}); !evaluated.HasErrors {
		t.outputs = steadyOutputs(t.RootID, evaluated.Plan)
	}
	if !t.onlyOutputs {
		t.Unmanaged = objectsOf(evaluated.Plan)
	}
	return true
}

// objectsOf lists the objects of an applied configuration. A module that is not at hand stands for those in it.
func objectsOf(applied *change.Plan) []string {
	var addresses []string
	for _, c := range applied.Changes {
		if c.Addr.Mode == addr.Managed {
			addresses = append(addresses, c.Addr.String())
		}
	}
	for address, instance := range applied.Modules {
		if instance.Module.Opaque != nil {
			addresses = append(addresses, string(address))
		}
	}
	slices.Sort(addresses)
	return addresses
}

func (r *Run) plan(t *task) {
	// Without one of its files, a root would seem to destroy or create what is in that file.
	if why := cmp.Or(t.now.whyUnreadable(), t.before.whyUnreadable()); why != "" {
		r.fail(t, "unreadable-input", "Input cannot be read", why)
		return
	}
	p := &planning{Run: r, task: t, order: r.req.Options.Order}
	a := p.analyzeWithoutFailingDefaults()
	findings := p.findBetweenRoots()
	if a == nil || r.gathering && len(t.needs) > 0 {
		return
	}
	t.decided, t.findings, t.failedBefore = true, findings, len(a.Inputs.BeforeDiagnostics) > 0
	t.changesRead = slices.DeleteFunc(a.Inputs.Files.AllRead(), func(name string) bool { return !r.changed[path.Join(t.Path, name)] })
	isReached := t.reach == reached || t.reach == mayBeReached && source.ReadsDiffer(a.Inputs.Files, a.Inputs.Before)
	if t.outputs = (&outputs{}); t.hasReaders || p.isDisturbed() || isReached && len(r.possibleReaders(t.root)) > 0 {
		t.outputs = outputsOf(t.RootID, a, isReached || p.isDisturbed())
	}
	if t.ChangedOutputs = t.outputs.differing; isReached || p.isDisturbed() && (changesAnything(a.Plan) || len(t.ChangedOutputs) > 0) {
		t.Status, t.Result = cmp.Or(t.Status, wire.RootChanged), p.conclude(a)
	} else {
		t.Status = cmp.Or(t.Status, wire.RootUnchanged)
	}
}

func changesAnything(plan *change.Plan) bool {
	return len(plan.Unseen) > 0 || slices.ContainsFunc(plan.Changes, func(c *change.Change) bool {
		return c.Action != wire.NoOp && c.Action != wire.Read
	})
}

// fail ends a task that cannot be done, so that the other roots are still planned.
func (r *Run) fail(t *task, id, summary, detail string) {
	t.needs, t.outputs, t.decided = nil, &outputs{}, true
	if !t.onlyOutputs {
		t.Status, t.Result = cmp.Or(t.Status, wire.RootChanged), wire.FailedResult(r.req.Options, id, summary, detail)
	}
}

// RootResult returns the result of one root, in either order, whether or not the change reaches it.
// Call it once Result has given one. With gathering, it returns only the needs as long as there are any.
func (r *Run) RootResult(id wire.RootID, order wire.Order, gathering bool) (*wire.Result, []wire.Need, error) {
	i := slices.IndexFunc(r.roots, func(t *root) bool { return t.RootID == id })
	if i < 0 {
		return nil, nil, fmt.Errorf("there is no root %s", id)
	}
	t := r.roots[i]
	if t.now == nil {
		return nil, nil, fmt.Errorf("%s is removed, so it has no plan", id)
	}
	if t.Result != nil && t.Result.Order == order {
		return t.Result, nil, nil
	}
	r.gathering = gathering
	needs := r.work(func(q *queue) { q.requireOutputs(t) })
	p := &planning{Run: r, task: &task{root: t, cache: &config.Cache{Outside: &r.sharedFiles}}, order: order}
	if r.waiting = gathering && len(needs) > 0; r.waiting {
		return nil, sortedNeeds(needs), nil
	}
	a := p.analyzeWithoutFailingDefaults()
	if r.waiting = gathering && len(p.task.needs) > 0; r.waiting {
		return nil, sortedNeeds(p.task.needs), nil
	}
	return p.conclude(a), nil, nil
}

// analyze plans a root with some version of the outputs that it reads on each side. It returns nil while files are missing.
func (p *planning) analyze(before, now pick) *analysis.Analysis {
	t, req := p.task, p.requestFor(p.task.now)
	req.Options.Order = p.order
	within := analysis.Repository{Withheld: p.withheld, Current: analysis.RepositorySide{Files: p.now.index, Roots: p.view(t.root, t.now, now)}}
	if t.before != nil {
		req.Before, req.BeforeRoot = p.before.files, p.before.requestPath(t.before.dir)
		within.Before = analysis.RepositorySide{Files: p.before.index, Roots: p.view(t.root, t.before, before)}
		within.BeforeVarFlags = p.varFlags(t.before)
	} else if p.before != nil {
		// In its own folder, a stack's unit would ask for the previous stack file.
		req.Before, req.BeforeRoot, req.Options.BeforeVarFlags = map[string]wire.Content{}, ".", nil
	}
	a, needs := within.Plan(req, t.cache, p.options.Packs, p.gathering)
	if a != nil {
		needs = a.Inputs.Needs()
		t.fuelSpent += a.Inputs.Budget.Spent()
	}
	t.needs = append(t.needs, needs...)
	return a
}

// evaluate evaluates a root on one side. others may be nil.
func (r *Run) evaluate(d *definition, cache *config.Cache, others *view) analysis.Evaluation {
	if others == nil {
		others = &view{}
	}
	return analysis.Repository{Current: analysis.RepositorySide{Files: d.side.index, Roots: others}}.Evaluate(r.requestFor(d), cache)
}

// requestFor returns the request that plans a root from nothing, with the paths in its options relative to that root.
func (r *Run) requestFor(d *definition) *wire.Request {
	options := r.req.Options
	options.Engine, options.EngineVersion = cmp.Or(options.Engine, d.env.Engine), cmp.Or(options.EngineVersion, d.env.EngineVersion)
	options.Workspace, options.VarFlags, options.BeforeVarFlags = r.workspaceOf(d), r.varFlags(d), fromRoot(options.BeforeVarFlags, d.dir)
	options.FailOnDestroy, options.FailOnUnseen = r.gate.FailOnDestroy, r.gate.FailOnUnseen
	options.Modules = r.givenModules(d.dir)
	return &wire.Request{Files: d.side.files, Root: d.side.requestPath(d.dir), Options: options}
}

// givenModules returns Options.Modules with its folders relative to dir.
func (r *Run) givenModules(dir string) map[string]string {
	modules := maps.Clone(r.req.Options.Modules)
	for module, folder := range modules {
		modules[module] = relative(dir, path.Clean(folder))
	}
	return modules
}

func (r *Run) workspaceOf(d *definition) string {
	return cmp.Or(d.env.Workspace, r.req.Options.Workspace)
}

// varFlags are the flags of a root's environment, and then those of the request.
func (r *Run) varFlags(d *definition) []wire.VarFlag {
	return slices.Concat(d.env.VarFlags, fromRoot(r.req.Options.VarFlags, d.dir))
}

// fromRoot returns flags whose files are relative to the top, with those relative to the root module in dir.
func fromRoot(flags []wire.VarFlag, dir string) []wire.VarFlag {
	flags = slices.Clone(flags)
	for i, flag := range flags {
		if flag.File != "" {
			flags[i].File = relative(dir, flag.File)
		}
	}
	return flags
}
