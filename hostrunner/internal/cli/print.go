package cli

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/plangraph/plangraph/engine/wire"
)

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
		} else if err == nil && (op == wire.CallWhy || j.options.draws()) {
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
