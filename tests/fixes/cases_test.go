package fixes_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

var update = flag.Bool("update", false, "rewrite the expected fixes; review the diff")

func firstOf(t *testing.T, result *wire.Result, rule string) wire.Finding {
	t.Helper()
	i := slices.IndexFunc(result.Findings, func(f wire.Finding) bool { return f.Rule == rule })
	if i < 0 {
		t.Fatalf("no %s among the findings %+v; diagnostics: %+v", rule, result.Findings, result.Diagnostics)
	}
	return result.Findings[i]
}

// compare fails the test when got differs from want. With -update, it writes file to path instead.
func compare(t *testing.T, path, want, got string, file []byte) {
	t.Helper()
	switch {
	case want == got:
	case *update:
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("the fixes differ:\n%s", udiff.Unified("want", "got", want, got))
	}
}

// TestCases compares all the fixes of each scenario in testdata/cases with its last section, "want".
func TestCases(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/cases/*.txtar"))(t) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, want := must(txtar.ParseFile(path))(t), ""
			if last := len(archive.Files) - 1; archive.Files[last].Name == "want" {
				archive.Files, want = archive.Files[:last], string(archive.Files[last].Data)
			}
			s := must(scenario.Parse(path, txtar.Format(archive)))(t)
			request := strict(t, s.Before, s.Config)
			options := must(s.Options())(t)
			options.Facts = request.Options.Facts
			request.State, request.Options = s.State, options

			result := plan(t, request)
			if len(result.Findings) == 0 {
				t.Fatalf("there are no findings; diagnostics: %+v", result.Diagnostics)
			}
			checkFixes(t, request, result)
			var got strings.Builder
			for _, f := range result.Findings {
				got.WriteString("# " + f.ID + "\n")
				for _, fix := range f.Fixes {
					got.WriteString(describe(fix))
				}
			}
			archive.Files = append(archive.Files, txtar.File{Name: "want", Data: []byte(got.String())})
			compare(t, path, want, got.String(), txtar.Format(archive))
		})
	}
}
