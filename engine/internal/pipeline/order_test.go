package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

func waves(g wire.Graph) []string {
	var lines []string
	for _, step := range g.Steps {
		lines = append(lines, fmt.Sprint(step.Wave, " ", step.ID))
	}
	return lines
}

func TestOrders(t *testing.T) {
	const cluster = `resource "aws_eks_cluster" "a" { version = "%d" }
		provider "kubernetes" { host = aws_eks_cluster.a.endpoint }
		`
	const gap = `terraform { required_version = "%s" }
		resource "acme_box" "a" {}
		resource "acme_box" "none" {
			count      = 0
			depends_on = [acme_box.a]
		}
		resource "acme_box" "b" { depends_on = [acme_box.none] }`
	for _, test := range []struct {
		example
		want []string
	}{
		{example{name: "a provider waits for its settings", config: fmt.Sprintf(cluster, 1) + `resource "kubernetes_namespace" "a" {}`},
			list("0 create aws_eks_cluster.a", "1 create kubernetes_namespace.a")},
		{example{
			name:   "an edge between providers gives way to a loop",
			before: fmt.Sprintf(cluster, 1) + `resource "kubernetes_namespace" "a" {}`, config: fmt.Sprintf(cluster, 2),
		}, list("0 update aws_eks_cluster.a", "1 destroy kubernetes_namespace.a")},
		{example{name: "a passed provider", config: `resource "acme_box" "a" {}
			provider "acme" {
				alias = "inner"
				host  = acme_box.a.host
			}
			module "m" {
				source    = "./m"
				providers = { acme = acme.inner }
			}
			-- m/main.tf --
			resource "acme_box" "b" {}`}, list("0 create acme_box.a", "1 create module.m.acme_box.b")},
		{example{name: "through a module that is not at hand", config: `resource "acme_box" "z" {}
			module "m" {
				source = "acme/box/aws"
				box    = acme_box.z.id
			}
			resource "acme_box" "b" { peer = module.m.id }`}, list("0 create acme_box.z", "1 create acme_box.b")},
		{example{name: "an old release loses the order through an empty resource", config: fmt.Sprintf(gap, "~> 1.5.0")},
			list("0 create acme_box.a", "0 create acme_box.b")},
		{example{name: "a newer one keeps it", config: fmt.Sprintf(gap, ">= 1.5.0")}, list("0 create acme_box.a", "1 create acme_box.b")},
	} {
		t.Run(test.name, func(t *testing.T) {
			if result := test.plan(); result.Outcome != wire.OutcomeOK || !slices.Equal(waves(result.Graph), test.want) {
				t.Errorf("%s with %q, want %q", result.Outcome, waves(result.Graph), test.want)
			}
		})
	}
}

func TestRefreshFollowsOnlyTheConfiguration(t *testing.T) {
	const pair = "resource \"acme_box\" \"%s\" {}\nresource \"acme_box\" \"%s\" { parent = acme_box.%[1]s.id }\n"
	kept := fmt.Sprintf(pair, "a", "b")
	got := waves(example{before: kept + fmt.Sprintf(pair, "c", "d"), config: kept}.plan().Refresh)
	if want := list("0 refresh acme_box.a", "0 refresh acme_box.c", "0 refresh acme_box.d", "1 refresh acme_box.b"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACycleIsTheShortestLoop(t *testing.T) {
	result := example{config: `resource "acme_box" "a" { peers = [acme_box.b.id, acme_box.d.id] }
		resource "acme_box" "b" { peer = acme_box.c.id }
		resource "acme_box" "c" { peer = acme_box.d.id }
		resource "acme_box" "d" { peer = acme_box.a.id }`}.plan()
	var got []string
	for _, cycle := range result.Cycles {
		for _, hop := range cycle.Hops {
			got = append(got, fmt.Sprint(hop.Before, " ", hop.After, " ", hop.Reason.Range.Start.Line))
		}
	}
	if want := list("acme_box.a acme_box.d 4", "acme_box.d acme_box.a 1"); result.Outcome != wire.OutcomeCycle || !slices.Equal(got, want) {
		t.Errorf("%s with %q, want %q", result.Outcome, got, want)
	}
}

func TestEdgesGrowLinearly(t *testing.T) {
	chain := func(n, version int) string {
		var text strings.Builder
		fmt.Fprintf(&text, "resource \"terraform_data\" \"r0\" { triggers_replace = %d }\n", version)
		for i := 1; i < n; i++ {
			fmt.Fprintf(&text, "resource \"terraform_data\" \"r%d\" { triggers_replace = terraform_data.r%d.id }\n", i, i-1)
		}
		return text.String()
	}
	pairs := func(n, version int) string {
		return fmt.Sprintf("resource \"terraform_data\" \"a\" {\n count = %d\n triggers_replace = %d\n}\n"+
			"resource \"terraform_data\" \"b\" {\n count = %[1]d\n triggers_replace = terraform_data.a[count.index].id\n}", n/2, version)
	}
	for name, config := range map[string]func(n, version int) string{"chain": chain, "pairs": pairs} {
		edges := func(n int) int {
			result := example{before: config(n, 1), config: config(n, 2)}.plan()
			if len(result.Steps) != 2*n {
				t.Errorf("%s: %d steps replace %d instances", name, len(result.Steps), n)
			}
			return len(result.Edges)
		}
		if small, large := edges(100), edges(1000); large > 11*small {
			t.Errorf("%s: ten times the instances take %d edges to %d", name, small, large)
		}
	}
}

// The output of show -json has no create_before_destroy flags, but the previous configuration tells them.
func TestFlagsFromThePreviousConfiguration(t *testing.T) {
	const values = `{"root_module": {"resources": [
		{"address": "acme_service.a", "mode": "managed", "type": "acme_service", "name": "a", "values": {"store": "s"}, "depends_on": ["acme_store.a"]},
		{"address": "acme_store.a", "mode": "managed", "type": "acme_store", "name": "a", "values": {"id": "s"}}]}}`
	const state = `{"format_version": "1.0", "values": ` + values + `}`
	const plan = `{"format_version": "1.2", "prior_state": ` + state + `, "resource_changes": [
		{"address": "acme_service.a", "mode": "managed", "type": "acme_service", "name": "a", "change": {"actions": ["update"]}},
		{"address": "acme_store.a", "mode": "managed", "type": "acme_store", "name": "a", "change": {"actions": ["delete"]}}]}`
	for name, req := range map[string]*wire.Request{"state": {State: []byte(state)}, "plan": {Plan: []byte(plan)}} {
		req.Files = files(`resource "acme_service" "a" { store = "other" }`)
		req.Before = files(`resource "acme_service" "a" { store = acme_store.a.id }
			resource "acme_store" "a" {
				lifecycle { create_before_destroy = true }
			}`)
		result := pipeline.Run(req, new(pipeline.Cache))
		if !scenario.StepOrder(result.Graph)["update acme_service.a"]["destroy acme_store.a"] {
			t.Errorf("%s: the store does not wait for the service: %+v %+v", name, result.Edges, result.Diagnostics)
		}
	}
}

func TestRecordedDependencyLeavesAKeyedReferenceAlone(t *testing.T) {
	const plan = `{"format_version": "1.2",
		"prior_state": {"format_version": "1.0", "values": {"root_module": {"resources": [
			{"address": "acme_box.b", "mode": "managed", "type": "acme_box", "name": "b", "values": {}, "depends_on": ["acme_box.a"]}]}}},
		"resource_changes": [
			{"address": "acme_box.a[0]", "mode": "managed", "type": "acme_box", "name": "a", "index": 0, "change": {"actions": ["create"]}},
			{"address": "acme_box.a[1]", "mode": "managed", "type": "acme_box", "name": "a", "index": 1, "change": {"actions": ["create"]}},
			{"address": "acme_box.b", "mode": "managed", "type": "acme_box", "name": "b", "change": {"actions": ["update"]}}],
		"configuration": {"root_module": {"resources": [
			{"address": "acme_box.a", "count_expression": {"references": ["local.n"]}},
			{"address": "acme_box.b", "expressions": {"a": {"references": ["acme_box.a[0].id", "acme_box.a[0]", "acme_box.a"]}}}]}}}`
	order := scenario.StepOrder(pipeline.Run(&wire.Request{Plan: []byte(plan)}, new(pipeline.Cache)).Graph)
	if first, second := order["create acme_box.a[0]"]["update acme_box.b"], order["create acme_box.a[1]"]["update acme_box.b"]; !first || second {
		t.Errorf("b waits for a[0]: %t, and for a[1]: %t; want true, false", first, second)
	}
}
