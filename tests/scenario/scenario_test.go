package scenario_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
	"github.com/plangraph/plangraph/tests/scenarios"
)

func TestStoredScenariosAreCanonical(t *testing.T) {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range all {
		stored, err := scenarios.FS.ReadFile(s.Name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(stored), string(s.Format())); diff != "" {
			t.Errorf("%s (-stored +canonical):\n%s", s.Name, diff)
		}
		if len(s.Recordings) == 0 || s.About == "" {
			t.Errorf("%s lacks a recording or a sentence of intent", s.Name)
		}
	}
}

const twoCreates = `-- recording --
tool opentofu 1.11.5
outcome ok
change create x.a
change create x.b
step create x.a
step create x.b
order create x.a < create x.b
`

// matchingResult orders the two creates through a join.
func matchingResult() *wire.Result {
	reason := wire.Reason{Rule: "reference", Text: "b refers to a"}
	return &wire.Result{
		Outcome: wire.OutcomeOK,
		Changes: []wire.Change{{Address: "x.a", Action: wire.Create}, {Address: "x.b", Action: wire.Create}},
		Graph: wire.Graph{
			Steps: []wire.Step{
				{ID: "create x.a", Op: wire.OpCreate, Address: "x.a"},
				{ID: "create x.b", Op: wire.OpCreate, Address: "x.b", Wave: 1},
			},
			Joins: []wire.Join{{ID: "j"}},
			Edges: []wire.Edge{
				{Before: "create x.a", After: "j", Reason: reason},
				{Before: "j", After: "create x.b", Reason: reason},
			},
			CriticalPath: []string{"create x.a", "create x.b"},
		},
		Refresh: wire.Graph{Steps: []wire.Step{}, Joins: []wire.Join{}, Edges: []wire.Edge{}, CriticalPath: []string{}},
		Cycles:  []wire.Cycle{}, Findings: []wire.Finding{}, Assumptions: []wire.Assumption{},
		Unseen: []wire.Unseen{}, Needs: []wire.Need{}, Diagnostics: []wire.Diagnostic{},
	}
}

func TestCheck(t *testing.T) {
	s, err := scenario.Parse("two-creates", []byte(twoCreates))
	if err != nil {
		t.Fatal(err)
	}
	cases, err := s.Cases()
	if err != nil {
		t.Fatal(err)
	}
	if err := cases[0].Check(matchingResult()); err != nil {
		t.Fatalf("a matching result fails: %v", err)
	}
	for want, spoil := range map[string]func(*wire.Result){
		"outcome:":                         func(r *wire.Result) { r.Outcome = wire.OutcomeError },
		"missing: create x.a":              func(r *wire.Result) { r.Changes[0].Action = wire.NoOp },
		"extra:   create x.b":              func(r *wire.Result) { r.Changes = append(r.Changes, r.Changes[1]) },
		"steps:":                           func(r *wire.Result) { r.Steps, r.Edges = r.Steps[:1], r.Edges[:1] },
		"missing: create x.a < create x.b": func(r *wire.Result) { r.Edges, r.Steps[1].Wave = r.Edges[:1], 0 },
		"is in wave 2":                     func(r *wire.Result) { r.Steps[1].Wave = 2 },
		"lacks a reason":                   func(r *wire.Result) { r.Edges[0].Reason.Text = "" },
		"no step or join":                  func(r *wire.Result) { r.Joins[0].ID = "other" },
		"have only 3 ids":                  func(r *wire.Result) { r.Joins = append(r.Joins, r.Joins[0]) },
		"behind a loop":                    func(r *wire.Result) { r.Edges[1].After = "create x.a" },
		"result.Refresh.Edges is nil":      func(r *wire.Result) { r.Refresh.Edges = nil },
		"Findings[0].Addresses is nil":     func(r *wire.Result) { r.Findings = []wire.Finding{{}} },
	} {
		result := matchingResult()
		spoil(result)
		if err := cases[0].Check(result); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
