package cli

import (
	"context"
	"encoding/json"
	"errors"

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
	j.hintAtOneSidedVariables()
	j.hintAtJSONUnit()
	j.hintAtRoots()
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

// decodedResult plans req and returns its result. For a nil req it returns the result that the session holds.
func decodedResult[Result any](ctx context.Context, j *job, req *wire.Request) (*Result, error) {
	reply, err := j.do(ctx, wire.Call{Op: wire.CallPlan, Request: req})
	if err != nil {
		return nil, err
	}
	result := new(Result)
	return result, json.Unmarshal(reply.Body, result)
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
