package release_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine/wire"
)

// recordFacts stores testdata/facts.txtar, and adds a section "want" with what the release concludes from it.
func recordFacts(t *testing.T, release *checkout) []byte {
	archive := must(txtar.ParseFile("testdata/facts.txtar"))(t)
	want := joinLines(planWithFacts(t, release, unpack(t, archive)))
	return txtar.Format(&txtar.Archive{Files: append(archive.Files, txtar.File{Name: "want", Data: want})})
}

func checkFacts(t *testing.T, record []byte, today *checkout) {
	dir := unpack(t, txtar.Parse(record))
	checkLines(t, must(os.ReadFile(filepath.Join(dir, "want")))(t), planWithFacts(t, today, dir))
}

// planWithFacts lists the actions and findings of a plan. The facts file must be read with no diagnostic.
func planWithFacts(t *testing.T, c *checkout, dir string) (lines []string) {
	var result wire.Result
	out := c.plangraph(t, dir, "plan", "config", "--before", "before", "--facts", "facts.json", "--format", "json")
	if err := json.Unmarshal(out, &result); err != nil || len(result.Diagnostics) > 0 {
		t.Fatalf("error %v, diagnostics %+v", err, result.Diagnostics)
	}
	for _, change := range result.Changes {
		line := string(change.Action) + " " + change.Address
		if change.MayReplace {
			line += ", may replace"
		}
		lines = append(lines, line)
	}
	for _, finding := range result.Findings {
		lines = append(lines, string(finding.Severity)+" "+finding.ID)
	}
	return lines
}
