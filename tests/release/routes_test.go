package release_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/httpapi"
)

// listRoutes lists each route of the OpenAPI file, alone and with each value of each query parameter.
// A parameter that takes any text gets the value "x".
func listRoutes(t *testing.T, c *checkout) []string {
	files := must(doublestar.Glob(os.DirFS(c.dir), "docs/**/openapi.yaml"))(t)
	if len(files) != 1 {
		t.Fatalf("want one OpenAPI file, found %q", files)
	}
	var lines []string
	for path, item := range must(openapi3.NewLoader().LoadFromFile(filepath.Join(c.dir, files[0])))(t).Paths.Map() {
		for method, operation := range item.Operations() {
			lines = append(lines, method+" "+path)
			for _, parameter := range operation.Parameters {
				values := parameter.Value.Schema.Value.Enum
				if len(values) == 0 {
					values = []any{"x"}
				}
				for _, value := range values {
					lines = append(lines, fmt.Sprintf("%s %s?%s=%v", method, path, parameter.Value.Name, value))
				}
			}
		}
	}
	return lines
}

func recordRoutes(t *testing.T, release *checkout) []byte { return joinLines(listRoutes(t, release)) }

// checkRoutes checks that each route is still described, and that the Go handler accepts it.
// tests/hosts checks the Worker against the same description.
func checkRoutes(t *testing.T, record []byte, today *checkout) {
	checkLines(t, record, listRoutes(t, today))
	handler := httpapi.NewHandler(okEngine{}, httpapi.Options{})
	for line := range strings.Lines(string(record)) {
		method, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(method, target, strings.NewReader("{}")))
		if response.Code != http.StatusOK {
			t.Errorf("%s %s gets %d: %s", method, target, response.Code, response.Body)
		}
	}
}

// okEngine accepts every call, so that only the handler can refuse a request.
type okEngine struct{}

func (okEngine) DoJSON(context.Context, wire.Call, json.RawMessage) (wire.Reply, error) {
	return wire.Reply{Status: wire.StatusOK}, nil
}
