package analysis_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/input/planfile"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestASavedPlanIsComparedWithEachLocalModule(t *testing.T) {
	saved, err := os.ReadFile("../input/planfile/testdata/terraform-1.15.5.tfplan")
	if err != nil {
		t.Fatal(err)
	}
	plan, _ := planfile.Read("the plan", saved, limit.NewBudget(wire.Limits{}))
	module := wire.Need{Kind: wire.NeedModule, Path: "m"}
	for name, test := range map[string]struct {
		write, remove, says string
		answers             []wire.Answer
		asks                bool
	}{
		"the same files":                 {},
		"a file that Terraform ignores":  {write: "m/main.tofu"},
		"an edit in a module":            {write: "m/main.tf", says: "not made from this m/main.tf"},
		"a new file in a module":         {write: "m/new.tf", says: "not made from this m/new.tf"},
		"a deleted file":                 {remove: "extra.tf", says: "made with extra.tf"},
		"a module that is not asked for": {remove: "m/main.tf", asks: true},
		"a deleted module":               {remove: "m/main.tf", answers: []wire.Answer{{Need: module, Missing: true}}, says: "made with m/main.tf"},
	} {
		t.Run(name, func(t *testing.T) {
			files := maps.Clone(plan.Files)
			maps.DeleteFunc(files, func(name string, _ wire.Content) bool {
				return name == test.remove || strings.HasPrefix(name, ".terraform/")
			})
			if test.write != "" {
				files[test.write] = []byte("# new")
			}
			a, _ := new(analysis.Cache).Plan(&wire.Request{Files: files, Plan: saved, Answers: test.answers}, nil, false)
			var said string
			for _, assumption := range a.Inputs.Assumptions {
				said += assumption.Text
			}
			if (said == "") != (test.says == "") || !strings.Contains(said, test.says) {
				t.Errorf("it says %q, want %q", said, test.says)
			}
			if needs := a.Inputs.Needs(); slices.Contains(needs, module) != test.asks {
				t.Errorf("it needs %v", needs)
			}
		})
	}
}

func TestAPlanOfPartOfTheConfigurationSaysSo(t *testing.T) {
	recorded := func(name string) []byte {
		saved, err := os.ReadFile("../input/planfile/testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return saved
	}
	for name, test := range map[string]struct {
		plan []byte
		says string
	}{
		"a whole plan":       {plan: recorded("terraform-1.15.5.tfplan")},
		"whole plan JSON":    {plan: recorded("terraform-1.15.5.json")},
		"targets":            {recorded("terraform-1.5.7.destroy.tfplan"), "made with -target"},
		"only a refresh":     {recorded("opentofu-1.11.5.refresh.tfplan"), "made with -refresh-only"},
		"incomplete JSON":    {[]byte(`{"planned_values": {}, "complete": false}`), "marked as incomplete"},
		"a plan that failed": {plan: []byte(`{"planned_values": {}, "complete": false, "errored": true}`)},
	} {
		a, _ := new(analysis.Cache).Plan(&wire.Request{Plan: test.plan}, nil, false)
		var said string
		for _, assumption := range a.Inputs.Assumptions {
			if assumption.Kind == wire.AssumedPartialPlan {
				said += assumption.Text
			}
		}
		if (said == "") != (test.says == "") || !strings.Contains(said, test.says) {
			t.Errorf("%s: it says %q, want %q", name, said, test.says)
		}
	}
}
