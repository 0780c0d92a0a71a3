package engine

import (
	"maps"
	"path"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/editor"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/report/explain"
	"github.com/plangraph/plangraph/engine/internal/report/render"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// format is one output format. An operation has the format if it has a renderer here.
type format struct {
	name      wire.Format
	mediaType string
	renderers renderers
	// ofRepository renders plan, check and fix for all the roots of a repository. It is nil for a format that shows one.
	ofRepository renderer
}

type renderers map[wire.Operation]renderer

// renderer makes the body of a reply.
type renderer func(q *query) (body, error)

// formats is the one list of output formats. An operation's default is the first that it has.
var formats = []format{
	{wire.JSON, "application/json", renderers{
		wire.CallPlan:      resultJSON,
		wire.CallCheck:     resultJSON,
		wire.CallFix:       resultJSON,
		wire.CallWhy:       rendered((*query).why, asJSON),
		wire.CallView:      rendered((*query).view, asJSON),
		wire.CallViewGraph: rendered((*query).viewGraph, asJSON),
		wire.CallPlayback:  rendered((*query).playback, asJSON),
		wire.CallSymbols:   symbolsJSON,
		wire.CallSchema:    schemaJSON,
		wire.CallPacks:     supplyPacks,
		wire.CallVersion:   versionJSON,
	}, repositoryJSON},
	{wire.Text, "text/plain; charset=utf-8", renderers{
		wire.CallPlan:   resultText,
		wire.CallCheck:  resultText,
		wire.CallFix:    resultText,
		wire.CallWhy:    whyText,
		wire.CallFormat: formattedText,
		wire.CallInit:   settingsDraft,
	}, repositoryText},
	{wire.DOT, "text/vnd.graphviz; charset=utf-8", renderers{
		wire.CallPlan:  rendered((*query).drawing, render.DOT),
		wire.CallCheck: rendered((*query).drawing, render.DOT),
	}, nil},
	{wire.Mermaid, "text/vnd.mermaid; charset=utf-8", renderers{
		wire.CallPlan:  viewMermaid,
		wire.CallCheck: viewMermaid,
	}, nil},
	{wire.Markdown, "text/markdown; charset=utf-8", renderers{
		wire.CallPlan:  resultMarkdown,
		wire.CallCheck: resultMarkdown,
		wire.CallFix:   resultMarkdown,
	}, repositoryMarkdown},
	{wire.SARIF, "application/sarif+json", renderers{
		wire.CallPlan:  resultAnnotations(render.SARIF),
		wire.CallCheck: resultAnnotations(render.SARIF),
	}, repositoryAnnotations(render.Repository.SARIF)},
	{wire.GitLab, "application/json", renderers{
		wire.CallPlan:  resultAnnotations(render.GitLab),
		wire.CallCheck: resultAnnotations(render.GitLab),
	}, repositoryAnnotations(render.Repository.GitLab)},
}

// Formats lists the formats that an operation has, with its default first. It is empty for an unknown operation.
func Formats(op wire.Operation) []wire.Format {
	var names []wire.Format
	for _, f := range formats {
		if f.renderers[op] != nil {
			names = append(names, f.name)
		}
	}
	return names
}

// findFormat returns the named format of an operation, or its default format if the name is empty.
func findFormat(op wire.Operation, name wire.Format) (format, error) {
	for _, f := range formats {
		if f.renderers[op] != nil && (name == "" || name == f.name) {
			return f, nil
		}
	}
	return format{}, notOneOf("format", name, Formats(op))
}

// rendered makes a renderer from a question to package explain and a way to write its answer.
// An error from that package is always a mistake in the call.
func rendered[T any](ask func(*query) (T, error), write func(T) []byte) renderer {
	return func(q *query) (body, error) {
		answer, err := ask(q)
		if err != nil {
			return nil, badRequest("%v", err)
		}
		return whole(write(answer)), nil
	}
}

func (q *query) why() (*wire.Explanation, error) { return q.index.Why(q.Question) }

func (q *query) view() (*wire.View, error) { return q.index.View(q.View) }

// drawing is the view for DOT and Mermaid. A plan with a cycle has no order to draw, so they show the cycle.
func (q *query) drawing() (*wire.View, error) {
	options := q.View
	options.Cycle = true
	return q.index.View(options)
}

func (q *query) viewGraph() (*wire.View, error) {
	return explain.NewIndex(&wire.Result{Graph: *q.Graph}, nil).View(q.View)
}

func (q *query) playback() (*wire.Playback, error) { return q.index.Playback(q.Playback) }

func asJSON[T any](value T) []byte { return encodeJSON(value) }

func resultJSON(q *query) (body, error) { return encodeResult(q.index.Result), nil }

func symbolsJSON(q *query) (body, error) {
	return whole(encodeJSON(editor.Symbols(q.request, q.session.cache.BorrowFiles()))), nil
}

func schemaJSON(q *query) (body, error) {
	return whole(encodeJSON(editor.Schema(q.request, q.Schema, q.session.cache.BorrowFiles(), &q.session.packs))), nil
}

func versionJSON(*query) (body, error) {
	return whole(encodeJSON(map[string]any{"version": Version, "protocol": wire.Protocol, "format_version": wire.FormatVersion})), nil
}

// scopes holds the operations that report on a result, each with the part that it shows.
var scopes = map[wire.Operation]render.Scope{wire.CallPlan: render.Everything, wire.CallCheck: render.Findings, wire.CallFix: render.Fixes}

func (q *query) renderOptions() render.Options {
	return render.Options{Scope: scopes[q.Op], AllAssumptions: q.AllAssumptions, Color: q.Color, Refresh: q.View.Refresh}
}

func resultText(q *query) (body, error) {
	return whole(render.Text(q.index.Result, q.renderOptions())), nil
}

func whyText(q *query) (body, error) {
	return rendered((*query).why, func(answer *wire.Explanation) []byte { return render.Explanation(answer, q.Color) })(q)
}

func formattedText(q *query) (body, error) {
	text, err := editor.Format(q.Text, limit.Choose(q.RaisedLimits, q.Limits))
	if err != nil {
		return nil, badRequest("the text cannot be formatted: %v", err)
	}
	return whole(text), nil
}

func resultMarkdown(q *query) (body, error) {
	return whole(render.Markdown(q.index.Result, q.renderOptions(), q.index.Sketch)), nil
}

// resultAnnotations is the renderer of a format that a code host shows on a change's lines.
func resultAnnotations(write func(*wire.Result, render.SARIFOptions) any) renderer {
	return func(q *query) (body, error) {
		options := render.SARIFOptions{Version: Version, Folder: q.RepositoryPath, Symlinks: q.Symlinks, AnyFile: rootFile(q.request)}
		return whole(encodeJSON(write(q.index.Result, options))), nil
	}
}

// viewMermaid puts a warning in the diagram too, as a comment, for the hosts that pass on only the body.
func viewMermaid(q *query) (body, error) {
	return rendered((*query).drawing, func(view *wire.View) []byte {
		diagram := render.Mermaid(view)
		if warning := render.MermaidWarning(diagram); warning != "" {
			q.warnings = append(q.warnings, warning)
			return append(diagram, "  %% "+warning+"\n"...)
		}
		return diagram
	})(q)
}

// rootFile names a configuration file of the root module as a result would, or is "" when there is none.
func rootFile(req *wire.Request) string {
	for _, name := range append([]string{path.Join(req.Root, "main.tf")}, slices.Sorted(maps.Keys(req.Files))...) {
		if _, held := req.Files[name]; !held || path.Dir(name) != req.Root || !source.IsConfiguration(path.Base(name)) {
			continue
		}
		if req.Options.NamesFromRoot {
			return path.Base(name)
		}
		return name
	}
	return ""
}
