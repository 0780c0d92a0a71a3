package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"unicode/utf8"

	"github.com/plangraph/plangraph/engine/wire"
)

type route struct {
	method string
	// op is empty for a route that does not need the engine.
	op         wire.Operation
	parameters []string
}

var routes = map[string]route{
	"/healthz":    {method: http.MethodGet},
	"/v1/version": {method: http.MethodGet, op: wire.CallVersion},
	"/v1/plan":    {method: http.MethodPost, op: wire.CallPlan, parameters: []string{"format", "focus", "collapse", "graph", "assumptions"}},
	"/v1/check":   {method: http.MethodPost, op: wire.CallCheck, parameters: []string{"format", "assumptions"}},
	"/v1/why":     {method: http.MethodPost, op: wire.CallWhy, parameters: []string{"format", "a", "b", "graph"}},
}

func (r route) allows(method string) bool {
	return method == r.method || method == http.MethodHead && r.method == http.MethodGet
}

// call turns the query parameters into an engine call. It checks their names, and leaves most values to the engine.
func (r route) call(query url.Values) (wire.Call, error) {
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(r.parameters, name) {
			return wire.Call{}, fmt.Errorf("unknown query parameter %q", name)
		}
	}
	graph := cmp.Or(query.Get("graph"), "apply")
	if graph != "apply" && graph != "refresh" {
		return wire.Call{}, errors.New(`the query parameter "graph" must be apply or refresh`)
	}
	assumptions := query.Get("assumptions")
	if assumptions != "" && assumptions != "all" {
		return wire.Call{}, errors.New(`the query parameter "assumptions" must be all`)
	}
	call := wire.Call{Op: r.op, Format: wire.Format(cmp.Or(query.Get("format"), string(wire.JSON))), AllAssumptions: assumptions == "all"}
	if r.op == wire.CallWhy {
		call.Question = wire.Question{A: query.Get("a"), B: query.Get("b"), Refresh: graph == "refresh"}
	} else {
		call.View = wire.ViewOptions{Focus: query.Get("focus"), Collapse: query["collapse"], Refresh: graph == "refresh"}
	}
	return call, nil
}

// readBody reads the request body and checks that it is one JSON value. The engine checks its content.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) (json.RawMessage, error) {
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if err != nil {
		return nil, fmt.Errorf("reading the body: %w", err)
	}
	if !utf8.Valid(body) {
		return nil, errors.New("the body is not UTF-8")
	}
	var request json.RawMessage
	err = json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &request)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("the body is not JSON: %w, at byte %d", err, syntax.Offset)
	}
	return request, err
}

func bodyRefusal(err error) response {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refusal(codeTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", tooLarge.Limit))
	}
	return refusal(codeBadRequest, err.Error())
}
