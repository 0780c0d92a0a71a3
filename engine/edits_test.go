package engine_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/packs"
	"github.com/plangraph/plangraph/engine/wire"
)

const editedRoot = `
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}
variable "size" { default = 2 }
variable "folder" {
  default = "./app"
  const   = true
}
data "aws_region" "this" {}
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { region = data.aws_region.this.name, space = terraform.workspace, note = try(file("note.txt"), "") }
}
module "app" {
  source = "./app"
  size   = var.size
  vpc    = aws_vpc.main.id
}
`

const editedModule = `
variable "size" { type = number }
variable "vpc" { type = string }
variable "rules" {
  type    = list(object({ port = optional(number, 80) }))
  default = null
}
locals {
  blocks = [for i in range(64) : cidrsubnet("10.0.0.0/16", 8, i)]
}
resource "aws_subnet" "a" {
  count      = var.size
  vpc_id     = var.vpc
  cidr_block = element([for block in local.blocks : lower(block)], count.index)
}
resource "terraform_data" "holder" {
  input = var.size > 1 ? aws_subnet.a[*].id : []
}
resource "terraform_data" "idle" {
  count = 0
  input = [var.rules, fileset(path.module, "*.sh")]
}
output "ids" { value = aws_subnet.a[*].id }
`

// versions lists the texts that each file may have. The first is the one that it starts with, and "" is no file.
var versions = map[string][]string{
	"main.tf": {
		editedRoot,
		"# moved down\n" + editedRoot,
		strings.ReplaceAll(editedRoot, "\n", "\r\n"),
		strings.Replace(editedRoot, "10.0.0.0", "10.1.0.0", 1),
		strings.Replace(editedRoot, `source = "./app"`, `source = var.folder`, 1),
		strings.Replace(editedRoot, `aws" }`, `aws", version = "~> 5.0" }`, 1),
		editedRoot + "module \"again\" {\n source = \"./app\"\n size = 1\n vpc = \"v\"\n}",
	},
	"extra.tf": {
		"",
		`resource "terraform_data" "x" { input = module.app.ids }`,
		`resource "terraform_data" "x" { input = [local.absent, var] }`,
		`resource "terraform_data" "x" { input = [uuid(), urldecode("a")] }`,
		`resource "terraform_data" "x" { input = templatefile("note.txt", { n = var.size }) }`,
		`resource "terraform_data" "x" { input = fileset(".", "*.txt") }`,
		`resource "terraform_data" "x" {`,
		`resource "null_resource" "x" { depends_on = ["module.app"] }`,
		"data \"terraform_remote_state\" \"r\" {\n backend = \"local\"\n config = { path = \"other.tfstate\" }\n}\n" +
			`resource "terraform_data" "x" { input = data.terraform_remote_state.r.outputs.o }`,
		"variable \"names\" {}\nresource \"terraform_data\" \"x\" {\n for_each = toset(var.names)\n input = [upper(each.key), file(each.key)]\n}",
		"resource \"terraform_data\" \"x\" {\n for_each = toset([\"note.txt\"])\n input = [upper(each.key), file(each.key)]\n}",
	},
	"app/main.tf": {
		editedModule,
		strings.Replace(editedModule, "count.index", "count.index + 1", 1),
		strings.Replace(editedModule, "count = 0", "count = 1", 1),
		strings.Replace(editedModule, "var.rules,", "upper([]),", 1),
		strings.Replace(editedModule, "var.rules,", `{ default = 1 }[terraform.workspace], urldecode("a"), local.blocks,`, 1),
		editedModule + "module \"far\" { source = \"a/b/c\" }\nmodule \"idle\" {\n source = \"../other\"\n count = var.size - 1\n size = 1\n vpc = 1\n}",
		"",
	},
	"app/main.tofu":        {"", editedModule + `resource "terraform_data" "tofu" {}`},
	"app/main_override.tf": {"", "resource \"aws_subnet\" \"a\" {\n lifecycle { create_before_destroy = true }\n}"},
	"other/main.tf":        {"", "variable \"size\" {}\nvariable \"vpc\" {}\noutput \"ids\" { value = [] }"},
	"note.txt":             {"", "one", "two ${n}"},
	"terraform.tfvars":     {"", "size = 3", `folder = "./other"`},
	"given.tfvars":         {"", "size = 1", "size = 4"},
	"other.tfstate":        {"", stateWith(`"outputs": {"o": {"value": 1, "type": "number"}}`), stateWith(`"outputs": {"o": {"value": 2, "type": "number"}}`)},
	".terraform.lock.hcl":  {"", `provider "registry.terraform.io/hashicorp/aws" { version = "5.100.0" }`},
}

func stateWith(member string) string { return `{"version": 4, ` + member + `}` }

func stateWithVPC(block string) string {
	return stateWith(`"resources": [{"mode": "managed", "type": "aws_vpc", "name": "main",
		"provider": "provider[\"registry.terraform.io/hashicorp/aws\"]", "instances": [{"attributes": {"id": "v", "cidr_block": "` + block + `"}}]}]`)
}

// settings lists the JSON that each other part of a request may have, by its name. The first is the one that it starts with.
var settings = map[string][]string{
	"state":                    {"null", stateWithVPC("10.0.0.0/16"), stateWithVPC("10.9.0.0/16")},
	"answers":                  {"null", `[{"path": "note.txt", "kind": "file", "side": "before", "missing": true}]`, `[{"path": "note.txt", "kind": "file", "missing": true}]`},
	"options.engine":           {`""`, `"terraform"`, `"opentofu"`},
	"options.engine_version":   {`""`, `"1.5.7"`},
	"options.order":            {`"real"`, `"safe"`},
	"options.destroy":          {"false", "true"},
	"options.targets":          {"null", `["aws_vpc.main"]`},
	"options.refresh":          {"true", "false"},
	"options.workspace":        {`""`, `"prod"`},
	"options.env_vars":         {"null", `{"size": "5"}`},
	"options.var_flags":        {"null", `[{"file": "given.tfvars"}]`, `[{"var": "size=1"}]`},
	"options.before_var_flags": {"null", `[{"file": "given.tfvars"}]`, `[{"var": "size=3"}]`},
	"options.data":             {"null", `{"data.aws_region.this": {"name": "a"}}`, `{"aws_vpc.main": {"id": "v"}}`},
	"options.no_packs":         {"false", "true"},
	"options.facts":            {"null", `[{"format_version": 1, "types": {"aws_vpc": {"always": ["tags"]}}}]`, `["not facts"]`},
	"options.limits":           {"{}", `{"total_steps": 9000}`, `{"total_steps": 16000}`, `{"expression_steps": 100}`, `{"tokens": 300}`},
}

// draft says which version each part of a request has: "files.NAME", "before.NAME", or a key of settings.
type draft map[string]int

// edit changes one part. Most edits are of the current files, as a user's are.
func (d draft) edit(random *rand.Rand) {
	prefix, choices := "files.", versions
	switch random.IntN(4) {
	case 0:
		prefix = "before."
	case 1:
		prefix, choices = "", settings
	}
	name := slices.Sorted(maps.Keys(choices))[random.IntN(len(choices))]
	d[prefix+name] = 1 + random.IntN(len(choices[name])-1)
}

// request shares no memory with any other, as one that a host has decoded does not.
func (d draft) request(t *testing.T) *wire.Request {
	options := map[string]any{}
	whole := map[string]any{"root": ".", "options": options}
	for _, side := range []string{"files", "before"} {
		files := map[string]string{}
		for name, texts := range versions {
			if text := texts[d[side+"."+name]]; text != "" {
				files[name] = text
			}
		}
		whole[side] = files
	}
	for name, values := range settings {
		into := whole
		key, isOption := strings.CutPrefix(name, "options.")
		if isOption {
			into = options
		}
		into[key] = json.RawMessage(values[d[name]])
	}
	var req wire.Request
	text, err := json.Marshal(whole)
	if err == nil {
		err = json.Unmarshal(text, &req)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &req
}

// eachEdit calls check after each of a sequence of random edits. Each sequence keeps coming back to inputs that tie
// the previous configuration to the current one, which random edits would seldom reach.
func eachEdit(t *testing.T, start func() (check func(d draft, random *rand.Rand) error)) {
	const edits = 60
	pinned := []draft{
		{},
		{"options.var_flags": 1, "files.given.tfvars": 1},
		{"options.before_var_flags": 1, "files.given.tfvars": 1},
		{"files.extra.tf": 8, "before.extra.tf": 8, "files.other.tfstate": 1},
		{"files.main.tf": 4, "before.main.tf": 4, "files.other/main.tf": 1, "before.other/main.tf": 1},
		{"state": 1},
		{"files.app/main.tf": 4},
		{"files.app/main.tf": 5, "files.other/main.tf": 1},
		{"before.extra.tf": 9, "files.extra.tf": 10}, // Planning calls functions of the previous configuration again.
	}
	for seed, first := range pinned {
		random, check, d := rand.New(rand.NewPCG(uint64(seed), 0)), start(), maps.Clone(first)
		for step := range edits {
			if err := check(d, random); err != nil {
				t.Fatalf("seed %d, edit %d, %v: %v", seed, step, d, err)
			}
			switch step % 7 {
			case 0:
				d = maps.Clone(first)
			case 1:
				d["files.given.tfvars"], d["files.other.tfstate"], d["files.terraform.tfvars"] = 2, 2, step%3
			default:
				d.edit(random)
			}
		}
	}
}

// host supplies packs to its session, or says that it has none.
type host struct {
	session  engine.Session
	hasPacks bool
	supplied []string
}

func (h *host) supply(names []string) {
	call := wire.Call{Op: wire.CallPacks, Packs: map[string]wire.Content{}}
	for _, name := range names {
		if call.Packs[name] = nil; h.hasPacks {
			call.Packs[name], _ = fs.ReadFile(packs.Files(), name)
		}
	}
	h.session.Do(call)
}

func (h *host) do(call wire.Call) wire.Reply {
	reply := h.session.Do(call)
	for ; len(reply.Packs) > 0; reply = h.session.Do(call) {
		h.supplied = append(h.supplied, reply.Packs...)
		h.supply(reply.Packs)
	}
	return reply
}

func TestAnEditIsPlannedAsInANewSession(t *testing.T) {
	eachEdit(t, func() func(draft, *rand.Rand) error {
		editing := &host{hasPacks: true}
		editing.supply(nil)
		return func(d draft, random *rand.Rand) error {
			if random.IntN(20) == 0 {
				editing.hasPacks = !editing.hasPacks
				editing.supply(editing.supplied)
			}
			if random.IntN(4) == 0 { // An editor asks for names between its plans.
				symbols := wire.Call{Op: wire.CallSymbols, Request: d.request(t)}
				if got, want := editing.do(symbols).Body, new(engine.Session).Do(symbols).Body; !bytes.Equal(got, want) {
					return fmt.Errorf("got the symbols\n%s\nwant\n%s", got, want)
				}
			}
			fresh, gather := &host{hasPacks: editing.hasPacks}, random.IntN(8) == 0
			if !fresh.hasPacks {
				fresh.supply(nil)
			}
			// The session keeps the result of an equal request, whether or not that call gathered.
			got := editing.do(wire.Call{Op: wire.CallPlan, Request: d.request(t), Keep: true, Gather: gather})
			want := fresh.do(wire.Call{Op: wire.CallPlan, Request: d.request(t), Gather: gather && len(got.Body) == 0})
			if want.Status != wire.StatusOK && want.Status != wire.StatusLimit {
				return fmt.Errorf("the request was not planned: %s", want.Message)
			}
			if got.Status != want.Status || !slices.Equal(got.Needs, want.Needs) || !bytes.Equal(got.Body, want.Body) {
				return fmt.Errorf("got %s %v\n%s\nwant %s %v\n%s", got.Status, got.Needs, got.Body, want.Status, want.Needs, want.Body)
			}
			return nil
		}
	})
}

// A limit is reached at the same place in any session only if the same fuel is spent.
func TestAnEditSpendsTheFuelOfANewSession(t *testing.T) {
	plans, reused := 0, 0
	eachEdit(t, func() func(draft, *rand.Rand) error {
		var last *analysis.Analysis
		cache, builtIn := &analysis.Cache{}, &provider.Packs{}
		return func(d draft, _ *rand.Rand) error {
			a, _ := cache.Plan(d.request(t), builtIn, false)
			fresh, _ := new(analysis.Cache).Plan(d.request(t), builtIn, false)
			cache.Sweep()
			if before := a.Stage.Prior.Previous; last != nil && before != nil && last.Stage.Prior.Previous != nil && before.Graph == last.Stage.Prior.Previous.Graph {
				reused++
			}
			plans, last = plans+1, a
			if got, want := a.Inputs.Budget.Spent(), fresh.Inputs.Budget.Spent(); got != want {
				return fmt.Errorf("spent %d, want %d", got, want)
			}
			return nil
		}
	})
	if reused < plans/4 {
		t.Errorf("the previous configuration was kept for only %d of %d plans, so this shows little", reused, plans)
	}
}

func TestDeferredFixesAreThoseOfAWholePlan(t *testing.T) {
	request := func(instances int) *wire.Request {
		user := fmt.Sprintf("resource \"terraform_data\" \"many\" {\n count = %d\n}\nresource \"terraform_data\" \"user\" {\n", instances)
		return &wire.Request{
			Before: map[string]wire.Content{"main.tf": []byte(user + "input = terraform_data.used.id\n}\nresource \"terraform_data\" \"used\" {}\n")},
			Files:  map[string]wire.Content{"main.tf": []byte(user + "input = 1\n}\n")},
		}
	}
	var session engine.Session
	if small := session.Do(wire.Call{Op: wire.CallPlan, Request: request(1), Keep: true, DeferFixes: true}); small.FixesDeferred {
		t.Error("the fixes of a small plan were deferred")
	}
	large := request(2500)
	whole := new(engine.Session).Do(wire.Call{Op: wire.CallPlan, Request: large, DeferFixes: true})
	first := session.Do(wire.Call{Op: wire.CallPlan, Request: large, Keep: true, DeferFixes: true})
	var want, got wire.Result
	if err := errors.Join(json.Unmarshal(whole.Body, &want), json.Unmarshal(first.Body, &got)); err != nil {
		t.Fatal(err)
	}
	if whole.FixesDeferred || len(want.Findings) != 1 || !want.Findings[0].Fixes[0].Verified {
		t.Fatalf("a call that keeps nothing must have its verified fix, but has %+v", want.Findings)
	}
	if want.Findings[0].Fixes = []wire.Fix{}; !first.FixesDeferred || !reflect.DeepEqual(got, want) {
		t.Errorf("deferred is %t; want the whole result but for its fixes, and got %+v", first.FixesDeferred, got.Findings)
	}
	session.Do(wire.Call{Op: wire.CallView, Keep: true, View: wire.ViewOptions{Dropped: true}})
	for range 2 {
		if later := session.Do(wire.Call{Op: wire.CallPlan, Keep: true}); later.FixesDeferred || !bytes.Equal(later.Body, whole.Body) {
			t.Error("the completed result is not that of a whole plan")
		}
	}
}
