package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/internal/gather"
)

// job is one run of a planning command: its request, and the engine session that holds the result.
type job struct {
	*app
	options *options
	engine  session
	sources gather.Sources
	// commit holds sources.Before under --since, and divergence says what it has that HEAD lacks.
	commit     *gather.Commit
	divergence gather.Divergence
	request    wire.Request
	// root, when set, makes each call about that one root of a repository.
	root *wire.RootID
	// planned is the engine's reply once it had every file that it asked for.
	planned wire.Reply
}

// withPlan plans what the options describe, and then lets a command use the result.
func (a *app) withPlan(ctx context.Context, o *options, then func(context.Context, *job) error) (err error) {
	if err := a.addEnvironmentFlags(o); err != nil {
		return err
	}
	o.recursive = o.recursive || o.canRecurse && isStack(o.dir)
	if err := o.check(); err != nil {
		return err
	}
	a.started = true
	j := &job{app: a, options: o}
	defer func() { err = errors.Join(err, j.close(ctx)) }()
	if err := j.buildRequest(ctx); err != nil {
		return j.failWithResult("unreadable-input", "Input cannot be read", err)
	}
	if err := j.plan(ctx); err != nil {
		if _, unreadable := errors.AsType[*gather.InputError](err); unreadable {
			return j.failWithResult("unreadable-input", "Input cannot be read", err)
		}
		return j.failWithResult("engine-failure", "The engine failed", err)
	}
	if j.commit != nil {
		if j.divergence, err = j.commit.Divergence(); err != nil {
			return j.failWithResult("unreadable-input", "Input cannot be read", err)
		}
		defer j.noteBaseline() // After the output, where a long plan does not scroll it away.
	}
	if j.planned.Outcome != wire.OutcomeOK {
		a.status = exitFailed
	}
	j.hintAtState()
	j.hintAtLimit()
	j.reportRefusals()
	return then(ctx, j)
}

func (j *job) plan(ctx context.Context) (err error) {
	if j.engine, err = j.openEngine(ctx); err != nil {
		return err
	}
	j.planned, err = j.sources.Settle(&j.request, func(call wire.Call) (wire.Reply, error) { return j.do(ctx, call) })
	return err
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

func (j *job) close(ctx context.Context) (err error) {
	if j.commit != nil {
		err = j.commit.Close()
	}
	if j.engine != nil {
		err = errors.Join(err, j.engine.Close(ctx))
	}
	return err
}

// do calls the engine, and turns a bad-request or internal-error reply into an error.
func (j *job) do(ctx context.Context, call wire.Call) (wire.Reply, error) {
	call.Protocol, call.Limits, call.RaisedLimits = wire.Protocol, j.options.limits, j.options.limits
	if call.Request == nil {
		call.Order, call.Root = j.request.Options.Order, j.root
	}
	reply, err := j.engine.Do(ctx, call)
	switch {
	case err != nil:
		return reply, err
	case reply.Status == wire.StatusBadRequest:
		return reply, usageError(reply.Message)
	case reply.Status == wire.StatusInternal:
		return reply, errors.New(reply.Message)
	}
	return reply, nil
}

// failWithResult returns cause. With --format json it first prints cause as a result with one diagnostic,
// because scripts rely on a JSON result for every exit status but 2.
func (j *job) failWithResult(id, summary string, cause error) error {
	if _, usage := errors.AsType[usageError](cause); usage || j.options.format != string(wire.JSON) {
		return cause
	}
	o := j.options
	failed := wire.FailedResult(wire.Options{Order: wire.Order(o.order), Engine: wire.Engine(o.engine), EngineVersion: o.engineVersion}, id, summary, cause.Error())
	if o.recursive {
		return errors.Join(cause, json.NewEncoder(j.Stdout).Encode(failedRepository(failed)))
	}
	return errors.Join(cause, json.NewEncoder(j.Stdout).Encode(failed))
}

// print writes one rendering of the result to standard output.
func (j *job) print(ctx context.Context, op wire.Operation) error {
	if printed, err := j.streamJSON(op); printed {
		return err
	}
	body, err := j.render(ctx, op)
	if j.planned.Outcome != wire.OutcomeOK {
		if _, usage := errors.AsType[usageError](err); usage {
			// The address that was asked about may be missing only because the plan failed.
			j.note("%v", err)
			op = wire.CallCheck
			body, err = j.renderAs(ctx, wire.Call{Op: op, Format: j.fallbackFormat()})
		} else if err == nil && !showsDiagnostics(op, j.options.format) {
			j.note("the plan fails, so this shows only part of it; 'plangraph check' with the same inputs says why")
		}
	}
	if err != nil {
		return j.failWithResult("engine-failure", "The engine failed", err)
	}
	_, err = j.Stdout.Write(body)
	return err
}

// streamJSON prints a JSON result of the built-in engine without holding it whole. It leaves any other output, and any
// failure, to print.
func (j *job) streamJSON(op wire.Operation) (printed bool, err error) {
	native, isNative := j.engine.(*nativeSession)
	o := j.options
	if !isNative || o.format != string(wire.JSON) || op == wire.CallWhy || len(o.view.Collapse)+len(o.view.Expand) > 0 {
		return false, nil
	}
	reply, err := native.engine.DoTo(j.Stdout, wire.Call{
		Protocol: wire.Protocol, Op: op, Format: wire.JSON, View: o.view, Order: j.request.Options.Order, Root: j.root,
	})
	return reply.Status == wire.StatusOK || reply.Status == wire.StatusLimit, err
}

func (j *job) fallbackFormat() wire.Format {
	if j.options.format == string(wire.JSON) {
		return wire.JSON
	}
	return wire.Text
}

func showsDiagnostics(op wire.Operation, format string) bool {
	return op != wire.CallWhy && format != string(wire.DOT) && format != string(wire.Mermaid)
}

func (j *job) render(ctx context.Context, op wire.Operation) ([]byte, error) {
	o := j.options
	if o.format == formatHTML {
		return j.report(ctx)
	}
	call := wire.Call{Op: op, Format: wire.Format(o.format), View: o.view, Question: o.question, AllAssumptions: o.allAssumptions}
	call.View.Refresh, call.Question.Refresh = o.graph == "refresh", o.graph == "refresh"
	// The engine ignores an unknown address in --collapse or --expand. On a command line that is a typing
	// mistake, so ask "why" about each address to get its "did you mean" error.
	for _, group := range slices.Concat(o.view.Collapse, o.view.Expand) {
		if group == wire.AllModules {
			continue
		}
		if _, err := j.do(ctx, wire.Call{Op: wire.CallWhy, Question: wire.Question{A: group, Refresh: call.View.Refresh}}); err != nil {
			return nil, err
		}
	}
	if call.Format == wire.SARIF || call.Format == wire.GitLab {
		call.RepositoryPath = j.repositoryPath()
		if j.sources.Current != nil {
			call.Symlinks = j.sources.Current.Symlinks(maps.Keys(j.request.Files))
		}
	}
	return j.renderAs(ctx, call)
}

func (j *job) renderAs(ctx context.Context, call wire.Call) ([]byte, error) {
	call.Color = j.wantsColor(j.options)
	reply, err := j.do(ctx, call)
	for _, warning := range reply.Warnings {
		j.note("warning: %s", warning)
	}
	return reply.Body, err
}

// repositoryPath is the root module's folder as SARIF wants it: from the repository's top, or else from the working folder.
func (j *job) repositoryPath() string {
	if j.sources.Current != nil {
		if folder, found := j.sources.Current.RepositoryPath(); found {
			return folder
		}
	}
	if folder := filepath.ToSlash(filepath.Clean(j.options.dir)); fs.ValidPath(folder) && !filepath.IsAbs(j.options.dir) {
		return folder
	}
	return ""
}
