package hosts

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

var description = shared(func() (*openapi3.T, error) {
	document, err := openapi3.NewLoader().LoadFromFile("../../docs/openapi.yaml")
	if err != nil {
		return nil, err
	}
	return document, document.Validate(context.Background())
})

// call sends a request, and validates the response against the OpenAPI file.
func (p process) call(t *testing.T, method, target string, body []byte, header map[string]string) exchange {
	t.Helper()
	got, err := p.send(method, target, body, header)
	if err != nil {
		t.Fatal(err)
	}
	if err := conforms(description(t), got); err != nil {
		t.Errorf("%s %s: the response (%d) does not fit docs/openapi.yaml: %.1000v", method, target, got.status, err)
	}
	return got
}

func conforms(document *openapi3.T, got exchange) error {
	route := &routers.Route{Spec: document, Method: got.request.Method, PathItem: document.Paths.Value(got.request.URL.Path)}
	if route.PathItem != nil {
		route.Operation = route.PathItem.GetOperation(route.Method)
	}
	if route.Operation == nil {
		return fits(document, "Error", got.body)
	}
	return openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: got.request, Route: route},
		Status:                 got.status,
		Header:                 got.header,
		Body:                   io.NopCloser(bytes.NewReader(got.body)),
		Options:                &openapi3filter.Options{IncludeResponseStatus: true},
	})
}

func fits(document *openapi3.T, schema string, body []byte) error {
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return document.Components.Schemas[schema].Value.VisitJSON(value)
}

func TestDescriptionHasEveryFieldOfARequest(t *testing.T) {
	document := description(t)
	if document.Info.Version != engine.Version {
		t.Errorf("it describes version %s, not %s", document.Info.Version, engine.Version)
	}
	for _, value := range []any{wire.Request{}, wire.Options{}, wire.VarFlag{}, wire.Need{}} {
		typ := reflect.TypeOf(value)
		var want []string
		for field := range typ.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			want = append(want, name)
		}
		slices.Sort(want)
		if got := slices.Sorted(maps.Keys(document.Components.Schemas[typ.Name()].Value.Properties)); !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", typ.Name(), got, want)
		}
	}
}

func TestDescriptionHasEveryFormat(t *testing.T) {
	for path, op := range map[string]wire.Operation{"/v1/plan": wire.CallPlan, "/v1/check": wire.CallCheck, "/v1/why": wire.CallWhy} {
		var got []wire.Format
		for _, name := range description(t).Paths.Value(path).Post.Parameters.GetByInAndName("query", "format").Schema.Value.Enum {
			got = append(got, wire.Format(name.(string)))
		}
		if want := engine.Formats(op); !slices.Equal(got, want) {
			t.Errorf("%s has the formats %v, want %v", path, got, want)
		}
	}
}

func TestRecordedCasesFitTheDescription(t *testing.T) {
	cases, err := scenario.AllCases()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		for schema, body := range map[string][]byte{"Request": encode(c.Request), "Result": native(t, c.Request)} {
			if err := fits(description(t), schema, body); err != nil {
				t.Errorf("%s: %s: %.500v", c.Name, schema, err)
			}
		}
	}
}
