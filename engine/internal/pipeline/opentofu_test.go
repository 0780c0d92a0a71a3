package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

func kept(arguments string) string {
	return "resource \"terraform_data\" \"a\" {\n" + arguments + "\nlifecycle { destroy = false }\n}\n"
}

// These expectations are model-labelled from the documentation and source of OpenTofu 1.12.6, and are not recordings.
func TestSkipDestroy(t *testing.T) {
	tofu := wire.Options{Engine: wire.OpenTofu, EngineVersion: "1.12.0"}
	destroy := tofu
	destroy.Destroy = true
	const plain = "resource \"terraform_data\" \"a\" { triggers_replace = 2 }\n"
	const follower = "resource \"terraform_data\" \"b\" {\nlifecycle { replace_triggered_by = [terraform_data.a] }\n}\n"
	run(t, []example{
		{name: "the block is removed", before: kept(""), config: "locals {}", options: tofu, changes: list("forget terraform_data.a"), says: list("skip-destroy")},
		{name: "count shrinks", before: "resource \"terraform_data\" \"a\" { count = 1 }", config: kept("count = 0"), options: tofu, changes: list("forget terraform_data.a[0]")},
		{
			name: "a removed block overrides it", before: kept(""), config: "removed {\nfrom = terraform_data.a\nlifecycle { destroy = true }\n}",
			options: tofu, changes: list("delete terraform_data.a"),
		},
		{
			name: "a replacement", before: kept("triggers_replace = 1") + follower, config: kept("triggers_replace = 2") + follower, options: tofu,
			changes: list("create terraform_data.a (triggers_replace)", "replace terraform_data.b"), says: list("forgets_old", "leaves the state before its replacement"),
		},
		{name: "a replacement once it is unset", before: kept("triggers_replace = 1"), config: plain, options: tofu, changes: list("replace terraform_data.a (triggers_replace)")},
		{name: "a destroy", before: kept(""), config: kept(""), options: destroy, changes: list("forget terraform_data.a")},
		{name: "a destroy once it is unset", before: kept(""), config: plain, options: destroy, changes: list("delete terraform_data.a")},
		{name: "no release is named", config: kept(""), options: wire.Options{Engine: wire.OpenTofu}, changes: list("create terraform_data.a"), problems: list("newer-release")},
	})
	if old := (example{config: kept(""), options: wire.Options{Engine: wire.OpenTofu, EngineVersion: "1.11.5"}}).plan(); old.Outcome != wire.OutcomeError {
		t.Errorf("OpenTofu 1.11.5 refuses destroy = false, but the outcome is %s", old.Outcome)
	}
}

func TestSkipDestroyInState(t *testing.T) {
	state := stateOf([]stored{{address: "terraform_data.a", attributes: `{"id": "1"}, "skip_destroy": true`}})
	for engine, want := range map[wire.Engine]wire.Action{"": wire.Forget, wire.OpenTofu: wire.Forget, wire.Terraform: wire.Delete} {
		result := pipeline.Run(&wire.Request{Files: files("locals {}"), State: state, Options: wire.Options{Engine: engine}}, new(pipeline.Cache))
		if got := result.Changes[0].Action; got != want {
			t.Errorf("with the engine %q the action is %s, want %s", engine, got, want)
		}
	}
}

func TestNewerActionsInPlanJSON(t *testing.T) {
	for _, c := range []struct{ change, reason, want, steps, cause string }{
		{`["forget", "create"], "before": {}, "after": {}`, "", "create a.b", "forget create", wire.CauseSkipDestroy},
		{`["forget"], "before": {}`, "forgot_because_lifecycle_destroy_in_state", "forget a.b", "forget", wire.CauseSkipDestroy},
		{`["delete"], "before": {}`, "some_later_reason", "delete a.b", "destroy", wire.CausePlan},
		{`["later"], "before": {}, "after": {}`, "", "may-replace a.b", "update", wire.CausePlan},
		{`["later"], "before": {}`, "", "delete a.b", "destroy", wire.CausePlan},
		{`["later"], "after": {}`, "", "create a.b", "create", wire.CauseNew},
	} {
		plan := `{"resource_changes": [{"address": "a.b", "action_reason": "` + c.reason + `", "change": {"actions": ` + c.change + `}}]}`
		result := pipeline.Run(&wire.Request{Plan: []byte(plan)}, new(pipeline.Cache))
		if err := scenario.CheckInvariants(result); err != nil || result.Outcome != wire.OutcomeOK {
			t.Fatalf("%s: %v, %+v", c.change, err, result.Diagnostics)
		}
		var ops []string
		for _, step := range result.Steps {
			ops = append(ops, string(step.Op))
		}
		got := result.Changes[0]
		warns := slices.ContainsFunc(result.Diagnostics, func(d wire.Diagnostic) bool { return d.ID == "unknown-action" })
		if describe(got) != c.want || strings.Join(ops, " ") != c.steps || got.Causes[0].Kind != c.cause || warns != strings.Contains(c.change, "later") {
			t.Errorf("%s: got %+v, with the steps %s and %+v", c.change, got, ops, result.Diagnostics)
		}
	}
}

func TestChoiceOfEngine(t *testing.T) {
	const enabled = "resource \"terraform_data\" \"a\" {\nlifecycle { enabled = true }\n}\n"
	for name, c := range map[string]struct {
		example
		want wire.Engine
	}{
		"enabled":              {example{config: enabled}, wire.OpenTofu},
		"before alone":         {example{config: "locals {}", before: enabled}, wire.OpenTofu},
		"a function":           {example{config: `locals { a = urldecode("a") }`}, wire.OpenTofu},
		"a module source":      {example{config: "variable \"v\" { default = \"./m\" }\nmodule \"m\" { source = var.v }\n-- m/main.tf --\nlocals {}"}, wire.OpenTofu},
		"a backend":            {example{config: "variable \"v\" {}\nterraform {\nbackend \"local\" { path = var.v }\n}"}, wire.OpenTofu},
		"a .tofu file":         {example{config: "-- main.tofu --\nlocals {}"}, wire.OpenTofu},
		"a deleted .tofu file": {example{config: "locals {}", before: "-- a.tofu --\nlocals {}"}, wire.OpenTofu},
		"a unit for Terraform": {example{config: "locals {}\n-- a.tofu --\nlocals {}\n-- terragrunt.hcl --\nterraform_binary = \"terraform\""}, wire.Terraform},
		"-exclude":             {example{config: `resource "terraform_data" "a" {}`, options: wire.Options{Excludes: list("terraform_data.a")}}, wire.OpenTofu},
		"files for both":       {example{config: "locals {}\n-- main.tofu --\nlocals {}"}, wire.Terraform},
		"a mix of both":        {example{config: enabled + `locals { a = convert(1, string) }`}, wire.Terraform},
		"Terraform, named":     {example{config: enabled, options: wire.Options{Engine: wire.Terraform}}, wire.Terraform},
	} {
		result := c.plan()
		says := slices.ContainsFunc(result.Assumptions, func(a wire.Assumption) bool { return a.Kind == wire.AssumedEngine })
		if result.Engine != c.want || says != (c.want == wire.OpenTofu) || says && result.Outcome != wire.OutcomeOK {
			t.Errorf("%s: the engine is %s, with %+v and %+v", name, result.Engine, result.Assumptions, result.Diagnostics)
		}
	}
}

// The fix for this change applies part of it with -target, which OpenTofu does not take beside -exclude.
func TestFixCommandsKeepExcludes(t *testing.T) {
	const other = "resource \"terraform_data\" \"other\" {}\n"
	result := example{
		before:  "resource \"x_store\" \"s\" {}\nresource \"x_service\" \"v\" { store_id = x_store.s.id }\n",
		config:  "resource \"x_service\" \"v\" {}\n" + other,
		options: wire.Options{Excludes: list("terraform_data.other")},
	}.plan()
	targeted := 0
	for _, fix := range result.Findings[0].Fixes {
		for _, stage := range fix.Stages {
			command := stage.Commands[len(stage.Commands)-1]
			if strings.Contains(command, "-target=") {
				targeted++
			}
			if strings.Contains(command, "-target=") == strings.Contains(command, "-exclude=terraform_data.other") {
				t.Errorf("%q must have either -target or the user's -exclude", command)
			}
		}
	}
	if targeted == 0 {
		t.Errorf("no fix uses -target: %+v", result.Findings[0].Fixes)
	}
}
