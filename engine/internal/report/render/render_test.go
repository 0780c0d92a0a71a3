package render

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/internal/report/explain"
	"github.com/plangraph/plangraph/engine/wire"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func line(n int) *wire.Range {
	return &wire.Range{Filename: "main.tf", Start: wire.Pos{Line: n, Column: 3}, End: wire.Pos{Line: n, Column: 7}}
}

func step(op wire.Op, address string, wave int) wire.Step {
	return wire.Step{ID: string(op) + " " + address, Op: op, Address: address, Wave: wave}
}

// sample has one of everything that a rendering shows.
func sample() *wire.Result {
	const destroy, update = "destroy store.old", "update module.app.service.web"
	gone := &wire.Range{Filename: "old.tf", Side: wire.SideBefore, Start: wire.Pos{Line: 4, Column: 1}}
	result := &wire.Result{
		Outcome: wire.OutcomeOK, Engine: wire.OpenTofu, EngineVersion: "1.11.5", Order: wire.RealOrder,
		Changes: []wire.Change{
			{Address: "bucket.logs", Action: wire.NoOp, Importing: true},
			{Address: "key.same", Action: wire.NoOp},
			{Address: "queue.new", Action: wire.NoOp, PreviousAddress: "queue.old"},
			{Address: "store.old", Action: wire.Delete, HoldsData: true, Range: gone, Causes: []wire.Cause{{Kind: "orphan", Text: "Its block is gone.", Range: gone}}},
			{Address: "module.app.service.web", Action: wire.Update, MayReplace: true, Causes: []wire.Cause{{
				Kind: "argument", Text: "store_id changes.", Range: line(9), Edits: []wire.Note{{Text: "local.store was edited.", Range: line(2)}},
			}}},
		},
		Graph: wire.Graph{
			Steps: []wire.Step{step(wire.OpDestroy, "store.old", 0), step(wire.OpUpdate, "module.app.service.web", 1)},
			Joins: []wire.Join{{ID: "j", Label: "var.url"}, {ID: "module.far", Opaque: "module.far"}},
			Edges: []wire.Edge{
				{Before: destroy, After: update, Reason: wire.Reason{Rule: "stored", Text: "The service used the store.", State: "module.app.service.web"}},
				{Before: update, After: "j", Reason: wire.Reason{Rule: "reference", Text: "var.url refers to the service.", Range: line(20)}},
				{Before: update, After: "module.far", Reason: wire.Reason{Rule: "reference", Text: "module.far is given the service."}},
			},
			CriticalPath: []string{destroy, update, "create host.web[0]"},
		},
		Findings: []wire.Finding{{
			ID: "f1", Rule: "delete-in-use", Severity: wire.Error, Summary: "store.old is destroyed while in use",
			Detail: "The service lets go of it only afterwards.", Addresses: []string{"store.old"}, Range: gone,
			Related: []wire.Note{{Text: "The service lets go here.", Range: line(9)}},
			Steps:   []string{destroy, update}, FailsAt: []string{destroy},
			Fixes: []wire.Fix{
				{Kind: wire.FixRollout, Title: "Unlink, then delete", Verified: true, Stages: []wire.Stage{
					{Title: "Keep the store", Diff: "--- a/main.tf\n+++ b/main.tf\n@@ -1,0 +1 @@\n+resource \"store\" \"old\" {}\n", Commands: []string{"tofu apply"}},
					{Title: "Remove it", Commands: []string{"tofu apply"}},
				}},
				{Kind: wire.FixEdit, Title: "Keep it", Note: "This leaves the store.", Stages: []wire.Stage{{Diff: "--- a/main.tf\n+++ b/main.tf\n"}}},
			},
		}},
		Unseen: []wire.Unseen{{
			Address: "module.far", Action: wire.Update, Range: line(30), Remedy: "Pass --module.",
			Causes: []wire.Cause{{Kind: wire.CauseArgument, Text: "service changes.", Range: line(31)}},
		}},
		Assumptions: []wire.Assumption{{Text: "The store is taken to be empty.", Remedy: "Pass --plan.", Addresses: []string{"store.old"}, Range: line(40)}},
		Diagnostics: []wire.Diagnostic{{
			ID: "unused", Severity: wire.Warning, Summary: "Unused value", Detail: "Nothing reads it.", Range: line(2), Snippet: "\t名name = 1",
		}},
	}
	for _, i := range []int{0, 1, 2, 7} {
		address := fmt.Sprintf("host.web[%d]", i)
		result.Changes = append(result.Changes, wire.Change{Address: address, Action: wire.Create, Causes: []wire.Cause{{Kind: "new", Text: "It is new."}}})
		result.Steps = append(result.Steps, step(wire.OpCreate, address, 2))
		result.Edges = append(result.Edges, wire.Edge{Before: "j", After: "create " + address, Reason: wire.Reason{Text: "host.web refers to var.url."}})
	}
	return result
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func renderings(result *wire.Result) map[string][]byte {
	view, sketch := must(explain.NewIndex(result, nil).View(wire.ViewOptions{})), explain.NewIndex(result, nil).Sketch
	first, last := result.Steps[0].ID, result.Steps[len(result.Steps)-1].ID
	return map[string][]byte{
		"plan.txt":    Text(result, Options{}),
		"check.txt":   Text(result, Options{Scope: Findings}),
		"fix.txt":     Text(result, Options{Scope: Fixes}),
		"why-one.txt": Explanation(must(explain.NewIndex(result, nil).Why(wire.Question{A: result.Steps[1].ID})), false),
		"why-two.txt": Explanation(must(explain.NewIndex(result, nil).Why(wire.Question{A: first, B: last})), false),
		"plan.dot":    DOT(view),
		"plan.mmd":    Mermaid(view),
		"plan.md":     Markdown(result, Options{}, sketch),
		"plan.sarif":  append(must(json.MarshalIndent(SARIF(result, SARIFOptions{Version: "1.2.3", Folder: "my infra", AnyFile: "main.tf"}), "", "  ")), '\n'),
	}
}

func TestRenderings(t *testing.T) {
	for name, got := range renderings(sample()) {
		file := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(file, got, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(must(os.ReadFile(file))), string(got)); diff != "" {
			t.Errorf("%s (-want +got)\n%s", name, diff)
		}
	}
}

func TestACycleIsShownOnceAndWithNoWaves(t *testing.T) {
	result := sample()
	result.Outcome, result.Findings = wire.OutcomeCycle, nil
	result.Diagnostics = []wire.Diagnostic{{ID: "cycle", Severity: wire.Error, Summary: "Cycle"}}
	result.Cycles = []wire.Cycle{{Addresses: []string{"a.x"}, Hops: []wire.Edge{
		{Before: "a.x", After: "local.y", Reason: wire.Reason{Text: "local.y refers to a.x.", Range: line(1)}},
		{Before: "local.y", After: "a.x", Reason: wire.Reason{Text: "a.x refers to local.y.", Range: line(2)}},
	}}}
	const want = `error: Cycle through a.x
       a.x
  then local.y
       local.y refers to a.x. (main.tf:1)
  then a.x
       a.x refers to local.y. (main.tf:2)

`
	text, markdown := string(Text(result, Options{})), string(Markdown(result, Options{}, nil))
	if !strings.Contains(text, want) || !strings.HasPrefix(text, "Partial plan:") || strings.Contains(text+markdown, "wave") || strings.Count(markdown, "Cycle") != 1 {
		t.Errorf("got\n%s\n%s", text, markdown)
	}

	result.Findings = []wire.Finding{{ID: "c", Rule: "cycle", Severity: wire.Error, Addresses: []string{"a.x"}, Detail: "local.y refers to a.x."}}
	for name, got := range renderings(result) {
		if told := strings.Count(string(got), "local.y refers to a.x."); !strings.HasPrefix(name, "why") && told > 1 ||
			strings.Contains(string(got), "Cycle through") || strings.Contains(string(got), "input/cycle") || name == "check.txt" && told == 0 {
			t.Errorf("%s does not tell a cycle that has a finding once:\n%s", name, got)
		}
	}
}

func TestSARIFPointsAtNoDownloadedModule(t *testing.T) {
	result := &wire.Result{Findings: []wire.Finding{{Rule: "r", Range: &wire.Range{Filename: ".terraform/modules/m/a.tf", Start: wire.Pos{Line: 7}}}}}
	log := string(must(json.Marshal(SARIF(result, SARIFOptions{Folder: "infra", AnyFile: "main.tf"}))))
	if !strings.Contains(log, `"uri":"infra/main.tf"`) || !strings.Contains(log, "At .terraform/modules/m/a.tf:7.") {
		t.Errorf("got %s", log)
	}
}

func TestManyPlainCreatesAreNamedOnce(t *testing.T) {
	result := sample()
	for i := range 20 {
		address := fmt.Sprint("thing.n", i)
		result.Changes = append(result.Changes, wire.Change{Address: address, Action: wire.Create})
		result.Steps = append(result.Steps, step(wire.OpCreate, address, 2))
	}
	text := string(Text(result, Options{}))
	if strings.Count(text, "thing.n19") != 1 || !strings.Contains(text, "create 24 new objects") {
		t.Errorf("got\n%s", text)
	}
}

func TestTheStepsOfAReplacementAreExplainedApart(t *testing.T) {
	text := string(Explanation(&wire.Explanation{
		Text:     "a.x will be replaced.",
		WaitsFor: []wire.Link{{Before: "destroy b.x", After: "create a.x"}},
		HoldsUp:  []wire.Link{{Before: "destroy a.x", After: "destroy b.x"}},
	}, false))
	if want := "a.x will be replaced.\n\nThe destroy holds up\n  destroy b.x\n\nThe create waits for\n  destroy b.x\n"; text != want {
		t.Errorf("got\n%s", text)
	}
}
