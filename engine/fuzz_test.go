package engine

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

// fuzzLimits keep each run short.
var fuzzLimits = wire.Limits{Instances: 200, ModuleCalls: 50, TotalSteps: 200_000, ValueSize: 1 << 16, DocumentBytes: 1 << 20}

const (
	seedBefore = `variable "n" { default = 2 }
resource "terraform_data" "a" {
  count = var.n
  triggers_replace = "old"
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "gone" {}
module "m" {
  source = "./m"
  for_each = toset(["x", "y"])
  in = [terraform_data.a[*].id, terraform_data.gone.id]
}`
	seedAfter = `locals { ids = [for a in terraform_data.a : upper(a.id)] }
resource "terraform_data" "a" {
  count = 3
  triggers_replace = "new"
}
data "http" "d" { depends_on = [module.m] }
moved {
  from = terraform_data.gone
  to = terraform_data.a[2]
}
module "far" { source = "acme/far/aws" }
module "m" {
  source = "./m"
  for_each = { x = 1 }
  in = local.ids
}`
	seedModule = `variable "in" {}
resource "aws_instance" "b" { ami = jsonencode(var.in) }
output "id" { value = aws_instance.b.id }`
	seedState = `{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "a", "instances": [
{"index_key": 0, "status": "tainted", "attributes": {"id": "1"}, "dependencies": ["terraform_data.b"]},
{"index_key": 0, "deposed": "00000001", "attributes": {"id": "2"}}]},
{"mode": "managed", "type": "terraform_data", "name": "b", "instances": [{"attributes": {"id": "3"}}]}]}`
	seedPlan = `{"format_version": "1.2", "planned_values": {}, "resource_changes": [{"address": "terraform_data.a[0]", "mode": "managed",
"type": "terraform_data", "name": "a", "index": 0, "change": {"actions": ["delete", "create"], "before": {"id": "1"}, "after": {}}}]}`
)

func FuzzRequest(f *testing.F) {
	files := func(root string) map[string]wire.Content {
		return map[string]wire.Content{"main.tf": wire.Content(root), "m/main.tf": wire.Content(seedModule)}
	}
	for _, request := range []wire.Request{
		{Files: files(seedBefore), Options: wire.Options{VarFlags: []wire.VarFlag{{Var: "n=1"}}, Targets: []string{"module.m"}}},
		{Files: files(seedAfter), Before: files(seedBefore), Options: wire.Options{Engine: wire.OpenTofu, Order: wire.SafeOrder}},
		{Files: files(seedAfter), State: wire.Document(seedState), Options: wire.Options{Replace: []string{"terraform_data.a[1]"}}},
		{State: wire.Document(seedState), Options: wire.Options{Destroy: true}},
		{Plan: wire.Document(seedPlan)},
		{Files: files(`module "far" { source = "acme/far/aws" }`)},
		{Files: files(seedAfter), Plan: wire.Document(seedPlan)},
		{Files: files("resource \"a\" \"a\" { x = a.b.id }\nresource \"a\" \"b\" { x = a.a.id }")},
	} {
		f.Add(encodeJSON(request))
	}
	f.Fuzz(func(t *testing.T, request []byte) {
		if !json.Valid(request) {
			if reply := handle(t, new(Session), string(request)); reply.Status == wire.StatusInternal {
				t.Fatal(reply.Message)
			}
			return
		}
		var session Session
		call := `{"op": "plan", "keep": true, "limits": ` + string(encodeJSON(fuzzLimits)) + `, "request": ` + string(request) + `}`
		reply := handle(t, &session, call)
		if again := handle(t, new(Session), call); again.Message != reply.Message || !bytes.Equal(again.Body, reply.Body) {
			t.Fatalf("two answers:\n%s%s\n%s%s", reply.Message, reply.Body, again.Message, again.Body)
		}
		if reply.Status == wire.StatusBadRequest {
			return
		}
		var result wire.Result
		if err := json.Unmarshal(reply.Body, &result); err != nil {
			t.Fatal(reply.Message, err)
		}
		checkGraph(t, result.Graph, result.Outcome)
		checkGraph(t, result.Refresh, result.Outcome)
		checkRenderings(t, &session, result)
	})
}

func checkRenderings(t *testing.T, session *Session, result wire.Result) {
	t.Helper()
	call := wire.Call{Order: result.Order, Graph: &result.Graph, Question: wire.Question{A: "a.b"}}
	call.View = wire.ViewOptions{MaxNodes: 4, Details: true, Races: true, Dropped: true, Cycle: true}
	if len(result.Steps) > 0 {
		call.Question.A = result.Steps[0].ID
	}
	for op := range operations {
		for _, format := range Formats(op) {
			call.Op, call.Format = op, format
			if reply := session.Do(call); reply.Status == wire.StatusInternal {
				t.Fatalf("%s as %s: %s", op, format, reply.Message)
			}
		}
	}
}

// checkGraph asserts that every edge has a reason and two real ends, and that waves respect every path.
func checkGraph(t *testing.T, graph wire.Graph, outcome wire.Outcome) {
	t.Helper()
	waves, isJoin, later := map[string]int{}, map[string]bool{}, map[string][]string{}
	for _, step := range graph.Steps {
		waves[step.ID] = step.Wave
	}
	for _, join := range graph.Joins {
		waves[join.ID], isJoin[join.ID] = 0, true
	}
	if len(waves) != len(graph.Steps)+len(graph.Joins) {
		t.Fatal("two nodes share an id")
	}
	for _, edge := range graph.Edges {
		_, hasBefore := waves[edge.Before]
		if _, hasAfter := waves[edge.After]; !hasBefore || !hasAfter || edge.Reason.Rule == "" || edge.Reason.Text == "" {
			t.Fatalf("an edge lacks an end or a reason: %+v", edge)
		}
		later[edge.Before] = append(later[edge.Before], edge.After)
	}
	if outcome == wire.OutcomeCycle {
		return
	}
	for _, step := range graph.Steps {
		seen := map[string]bool{}
		for pending := append([]string{}, later[step.ID]...); len(pending) > 0; pending = pending[1:] {
			if next := pending[0]; !isJoin[next] && waves[next] <= step.Wave {
				t.Fatalf("%s waits for %s, but is in no later wave", next, step.ID)
			} else if isJoin[next] && !seen[next] {
				seen[next], pending = true, append(pending, later[next]...)
			}
		}
	}
}
