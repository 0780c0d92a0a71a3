package funcs_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/internal/lang/eval"
	"github.com/plangraph/plangraph/engine/internal/lang/funcs"
	"github.com/plangraph/plangraph/engine/wire"
)

const (
	casesFile = "testdata/cases.txt"
	toolsFile = "testdata/tools.json"
)

var engines = []wire.Engine{wire.Terraform, wire.OpenTofu}

// entry is a line of the cases file, which is a comment or an expression, with the results indented under it.
type entry struct {
	text    string
	results map[wire.Engine]string
}

func (e entry) isCase() bool { return !strings.HasPrefix(e.text, "#") }

func readEntries(t *testing.T) []entry {
	t.Helper()
	data, err := os.ReadFile(casesFile)
	if err != nil {
		t.Fatal(err)
	}
	var entries []entry
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasPrefix(line, " ") {
			entries = append(entries, entry{line, map[wire.Engine]string{}})
			continue
		}
		only, result, _ := strings.Cut(line, " = ")
		for _, engine := range engines {
			if name := strings.TrimSpace(only); name == "" || name == string(engine) {
				entries[len(entries)-1].results[engine] = result
			}
		}
	}
	return entries
}

// tool is what was recorded about one of the real tools.
type tool struct {
	Version string `json:"version"`
	// Functions holds the names, with spaces between them.
	Functions string `json:"functions"`
}

func readTools(t *testing.T) (tools map[wire.Engine]tool) {
	t.Helper()
	data, err := os.ReadFile(toolsFile)
	if err == nil {
		err = json.Unmarshal(data, &tools)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

// lenient holds the cases that the real tools refuse and docs/reference/functions.md says that we accept.
var lenient = []string{`yamldecode("a: &a {x: 1}\nb: &b {y: 2}\nc:\n  <<: [*a, *b]")`}

func TestResultsMatchTheRealTools(t *testing.T) {
	files, locals := moduleFiles(t), moduleLocals()
	for _, e := range readEntries(t) {
		for _, engine := range engines {
			if !e.isCase() {
				continue
			}
			v, diags := evaluate(t, eval.Options{Engine: engine, Files: files}, locals, e.text)
			if got := showResult(v, diags); (got == e.results[engine]) == slices.Contains(lenient, e.text) {
				t.Errorf("%s: %s\n got %s\nwant %s\n%v", engine, e.text, got, e.results[engine], diags.Errs())
			}
		}
	}
}

func TestNamesMatchTheRealTools(t *testing.T) {
	tools := readTools(t)
	for _, engine := range engines {
		if diff := cmp.Diff(strings.Fields(tools[engine].Functions), funcs.Names(engine)); diff != "" {
			t.Errorf("%s (-real +ours):\n%s", engine, diff)
		}
	}
}

func TestEveryFunctionHasACase(t *testing.T) {
	// The evaluator tests the first two. No recording can hold the results of the others: see TestImpure.
	tested := []string{"can", "try", "bcrypt", "plantimestamp", "rsadecrypt", "timestamp", "uuid"}
	called := regexp.MustCompile(`^(\w+)\(`)
	for _, e := range readEntries(t) {
		if match := called.FindStringSubmatch(e.text); match != nil {
			tested = append(tested, match[1])
		}
	}
	for _, engine := range engines {
		for _, name := range funcs.Names(engine) {
			if !slices.Contains(tested, name) {
				t.Errorf("%s has no case for %s", casesFile, name)
			}
		}
	}
}
