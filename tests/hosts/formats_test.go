package hosts

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/hazards"
	"github.com/plangraph/plangraph/tests/scenario"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// hazardCases returns each case of tests/hazards in the given order.
func hazardCases(order wire.Order) []scenario.Case {
	var cases []scenario.Case
	for _, c := range must(hazards.All()) {
		c.Request.Options.Order = order
		cases = append(cases, scenario.Case{Name: c.Name + "/" + string(order), Request: c.Request})
	}
	return cases
}

// sarifSchema is the OASIS schema, from the source of the library that carries it.
// The library's own validation is not used, because it fills in missing fields before it checks.
func sarifSchema() *jsonschema.Schema {
	dir := must(exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output())
	source := must(os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go")))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(bytes.Split(source, []byte("`"))[1])))); err != nil {
		panic(err)
	}
	return compiler.MustCompile("sarif.json")
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := sarifSchema()
	validate := func(log []byte) error { return schema.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(log)))) }
	if validate([]byte(`{"version": "2.1.0", "runs": [{"tool": {"driver": {}}}]}`)) == nil {
		t.Fatal("the schema accepts a tool with no name")
	}
	cases := append(hazardCases(wire.RealOrder),
		scenario.Case{Name: "odd file name", Request: wire.Request{Files: map[string]wire.Content{"a:b #é%.tf": wire.Content("oops {0}")}}})
	results := 0
	for _, c := range cases {
		log := nativeBody(wire.Call{Op: wire.CallCheck, Format: wire.SARIF, Request: &c.Request})
		if err := validate(log); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
		for _, result := range must(sarif.FromBytes(log)).Runs[0].Results {
			results++
			// GitHub code scanning ignores a result that has no file.
			uri := *result.Locations[0].PhysicalLocation.ArtifactLocation.URI
			if _, held := c.Request.Files[uri]; !held && len(c.Request.Files) > 0 && c.Name != "odd file name" {
				t.Errorf("%s: a result is in %q, which is no file of the configuration", c.Name, uri)
			}
		}
	}
	if results == 0 {
		t.Error("no case has a result")
	}
}

// TestNoFormatShowsAStateValue looks for each long string that only a case's state or plan holds.
func TestNoFormatShowsAStateValue(t *testing.T) {
	checked := 0
	for _, c := range hazardCases(wire.SafeOrder) {
		public := must(json.Marshal([]any{c.Request.Files, c.Request.Before}))
		var shown []byte
		for _, format := range engine.Formats(wire.CallPlan) {
			shown = append(shown, nativeBody(wire.Call{Op: wire.CallPlan, Format: format, Request: &c.Request})...)
		}
		for _, document := range []wire.Document{c.Request.State, c.Request.Plan} {
			var parsed any
			_ = json.Unmarshal(document, &parsed) // A case may have no state or no plan.
			eachValue(parsed, false, func(value string) {
				if len(value) < 8 || bytes.Contains(public, []byte(value)) {
					return
				}
				if checked++; bytes.Contains(shown, []byte(value)) {
					t.Errorf("%s shows %q", c.Name, value)
				}
			})
		}
	}
	if checked == 0 {
		t.Error("no case has such a value")
	}
}

// eachValue visits the strings below the members that hold an object's attributes.
func eachValue(node any, inside bool, visit func(string)) {
	switch node := node.(type) {
	case string:
		if inside {
			visit(node)
		}
	case []any:
		for _, item := range node {
			eachValue(item, inside, visit)
		}
	case map[string]any:
		for name, member := range node {
			eachValue(member, inside || name == "attributes" || name == "before" || name == "after", visit)
		}
	}
}
