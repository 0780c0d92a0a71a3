package render

import (
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/report/explain"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestPossibleChangesAreMarkedInEveryFormat(t *testing.T) {
	size := []wire.Input{{Kind: wire.InputVariable, Name: "size"}}
	result := &wire.Result{
		Outcome: wire.OutcomeOK,
		Changes: []wire.Change{
			{Address: "module.m.a.sure", Action: wire.Delete},
			{Address: "module.m.b.disk", Action: wire.Replace, Possible: true, DecidedBy: size, HoldsData: true},
			{Address: "module.m.b.disk", Action: wire.Update, Possible: true, DecidedBy: size},
		},
		Graph: wire.Graph{Steps: []wire.Step{
			step(wire.OpDestroy, "module.m.a.sure", 0), step(wire.OpDestroy, "module.m.b.disk", 0), step(wire.OpCreate, "module.m.b.disk", 1),
		}},
	}
	got := renderings(result)
	got["collapsed.dot"] = DOT(must(explain.NewIndex(result, nil).View(wire.ViewOptions{Collapse: []string{"module.m"}})))
	const counts = "Plan: 1 to destroy; possibly 1 to replace."
	for name, wants := range map[string][]string{
		"plan.txt": {
			counts, "3 steps (2 possible)", "destroy module.m.a.sure\n     destroy module.m.b.disk (possible)\n",
			"depends on var.size", "Data may be at risk in module.m.b.disk.",
		},
		"check.txt":     {counts, "replaced\n  -/+ replace module.m.b.disk (possible, or else update; holds data)\n", "- destroy module.m.a.sure\n"},
		"plan.md":       {counts, "`module.m.b.disk` (possible, or else update; holds data)", "`destroy module.m.a.sure`, `destroy module.m.b.disk` (possible)"},
		"plan.dot":      {`label="destroy b.disk\npossible"`, `label="destroy a.sure"`},
		"collapsed.dot": {"1 destroy, 1 possible destroy, 1 possible create"},
		"plan.mmd":      {`"create b.disk<br/>possible"`, `"destroy a.sure"`},
		"why-one.txt":   {"module.m.b.disk may be replaced", "depends on var.size"},
	} {
		for _, want := range wants {
			if !strings.Contains(string(got[name]), want) {
				t.Errorf("%s lacks %q:\n%s", name, want, got[name])
			}
		}
	}
}

func TestAFindingGivesALongAddressOnce(t *testing.T) {
	const (
		subnet  = `module.network["eu west"].aws_subnet.private["a"]`
		other   = `module.network["eu west"].aws_subnet.private["b"]`
		renamed = `module.network_for_the_new_region.aws_subnet.private`
		bucket  = "google_storage_bucket.a_name_that_goes_on_and_on"
	)
	for detail, want := range map[string]string{
		subnet + " holds " + bucket + ", and " + bucket + " goes.": "aws_subnet.private holds " + bucket + ", and google_storage_bucket goes.",
		"Use -target=" + subnet + ".":                              "Use -target=" + subnet + ".",
		subnet + " and " + other + " and " + other:                 subnet + " and " + other + " and " + other,
		"Move " + subnet + " to " + renamed + ".":                  "Move " + subnet + " to " + renamed + ".",
	} {
		got := withShortNames(wire.Finding{Summary: subnet + " fails", Detail: detail, Addresses: []string{subnet, other, renamed, bucket}})
		if got.Summary != subnet+" fails" || got.Detail != want {
			t.Errorf("got  %s: %s\nwant %s", got.Summary, got.Detail, want)
		}
	}
}

func TestManyFindingsOfOneRuleAreExplainedOnlyAtFirst(t *testing.T) {
	result := sample()
	for range 9 {
		result.Findings = append(result.Findings, result.Findings[0])
	}
	text := string(Text(result, Options{Scope: Findings}))
	if f := result.Findings[0]; strings.Count(text, f.Summary) != 10 || strings.Count(text, "Fix: ") != 10 || strings.Count(text, f.Detail) != maxExplainedAlike {
		t.Errorf("got\n%s", text)
	}
}

func TestRepeatedDiagnosticsAreListedByPlace(t *testing.T) {
	result := &wire.Result{Outcome: wire.OutcomeError}
	for n := 1; n <= 5; n++ {
		result.Diagnostics = append(result.Diagnostics, wire.Diagnostic{Severity: wire.Error, Summary: "Null value", Detail: "It is null.", Range: line(n)})
	}
	for _, got := range [][]byte{Text(result, Options{}), Markdown(result, Options{}, nil)} {
		if strings.Count(string(got), "Null value") != maxExplainedAlike || !strings.Contains(string(got), "2 more places: main.tf:4, main.tf:5.") {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestBesideALogOnlyAConfirmedFindingIsSaidToFail(t *testing.T) {
	for confirmed, want := range map[bool]string{true: "  Fails at: ", false: "  Was expected to fail at: "} {
		result := sample()
		result.Log, result.Findings[0].Confirmed = &wire.ApplyLog{}, confirmed
		if text := string(Text(result, Options{Scope: Findings})); !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}
