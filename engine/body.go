package engine

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/editor"
	"github.com/plangraph/plangraph/engine/internal/report/explain"
	"github.com/plangraph/plangraph/engine/internal/report/render"
	"github.com/plangraph/plangraph/engine/wire"
)

var mediaTypes = map[wire.Format]string{
	wire.JSON:     "application/json",
	wire.Text:     "text/plain; charset=utf-8",
	wire.DOT:      "text/vnd.graphviz; charset=utf-8",
	wire.Mermaid:  "text/vnd.mermaid; charset=utf-8",
	wire.Markdown: "text/markdown; charset=utf-8",
	wire.SARIF:    "application/sarif+json",
}

var scopes = map[wire.Operation]render.Scope{
	wire.CallPlan: render.Everything, wire.CallCheck: render.Findings, wire.CallFix: render.Fixes,
}

// resultBody answers a call that is about a result.
func resultBody(call wire.Call, req *wire.Request, result *wire.Result) (body, error) {
	if call.Format == wire.JSON && call.Op != wire.CallWhy && call.Op != wire.CallView {
		return encodeResult(result), nil
	}
	content, err := rendering(call, req, result)
	return whole(content), err
}

func rendering(call wire.Call, req *wire.Request, result *wire.Result) ([]byte, error) {
	switch {
	case call.Op == wire.CallWhy:
		return whyBody(call, result)
	case call.Op == wire.CallView || call.Format == wire.DOT || call.Format == wire.Mermaid:
		return viewBody(call, result)
	case call.Format == wire.Text:
		return render.Text(result, render.TextOptions{Scope: scopes[call.Op], Color: call.Color, Refresh: call.View.Refresh}), nil
	case call.Format == wire.Markdown:
		return render.Markdown(result, scopes[call.Op], explain.NewSketcher(result).Sketch), nil
	default:
		return encodeJSON(render.SARIF(result, Version, call.RepositoryPath, rootFile(req))), nil
	}
}

// rootFile names a configuration file of the root module as a result would, or is "" when there is none.
func rootFile(req *wire.Request) string {
	for _, name := range append([]string{path.Join(req.Root, "main.tf")}, slices.Sorted(maps.Keys(req.Files))...) {
		ext := path.Ext(strings.TrimSuffix(name, ".json"))
		if _, held := req.Files[name]; !held || path.Dir(name) != req.Root || ext != ".tf" && ext != ".tofu" {
			continue
		}
		if req.Options.NamesFromRoot {
			return path.Base(name)
		}
		return name
	}
	return ""
}

func whyBody(call wire.Call, result *wire.Result) ([]byte, error) {
	answer, err := explain.Why(result, call.Question)
	switch {
	case err != nil:
		return nil, badRequest("%v", err)
	case call.Format == wire.Text:
		return render.Explanation(answer, call.Color), nil
	default:
		return encodeJSON(answer), nil
	}
}

func viewBody(call wire.Call, result *wire.Result) ([]byte, error) {
	view, err := explain.View(result, call.View)
	switch {
	case err != nil:
		return nil, badRequest("%v", err)
	case call.Format == wire.DOT:
		return render.DOT(view), nil
	case call.Format == wire.Mermaid:
		return render.Mermaid(view), nil
	default:
		return encodeJSON(view), nil
	}
}

func formatBody(call wire.Call) ([]byte, error) {
	text, err := editor.Format(call.Text, call.Limits)
	if err != nil {
		return nil, badRequest("the text cannot be formatted: %v", err)
	}
	return text, nil
}

// encodeJSON writes one line. It panics on a value that has no JSON form, which no wire type is.
func encodeJSON(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return out.Bytes()
}
