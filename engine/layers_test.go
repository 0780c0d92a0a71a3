package engine_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

// layers lists the folders of engine/internal, lowest first. A folder's subfolders are in its layer.
// A package may import its own layer and lower ones.
var layers = [][]string{
	{"addr", "diag", "limit", "graph", "dialect", "source", "redact", "quickjson", "sorted"},
	{"lang"},
	{"input"},
	{"provider"},
	{"plan"},
	{"order"},
	{"analysis"},
	{"links"},
	{"hazard"},
	{"fix"},
	{"rule"},
	{"postmortem"},
	{"report"},
	{"editor"},
	{"roots"},
	{"pipeline"},
	{"packgen"},
	{"cmd"},
}

// layerOf returns the index in layers of a path such as "lang/eval", or -1.
func layerOf(name string) int {
	folder, _, _ := strings.Cut(name, "/")
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) })
}

// TestImportsPointOneWay leaves out the imports of test files, which may use a later stage to build their input.
func TestImportsPointOneWay(t *testing.T) {
	internal := os.DirFS("internal")
	for _, folder := range slices.Concat(layers...) {
		if _, err := fs.Stat(internal, folder); err != nil {
			t.Errorf("a folder in layers is gone: %v", err)
		}
	}
	files, err := doublestar.Glob(internal, "**/*.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		layer := layerOf(file)
		if layer < 0 {
			t.Errorf("%s is in no layer; add its folder to layers", file)
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join("internal", file), nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range parsed.Imports {
			_, imported, _ := strings.Cut(strings.Trim(spec.Path.Value, `"`), "/engine/internal/")
			if layerOf(imported) > layer {
				t.Errorf("%s imports %s, which is in a higher layer", file, imported)
			}
		}
	}
}
