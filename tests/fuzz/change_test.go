// Package fuzz_test edits whole changes line by line, which reaches the planner, the rules and the fixes
// far more often than edits to single bytes do.
package fuzz_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/hazards"
	"github.com/plangraph/plangraph/tests/scenario"
)

func requests(f *testing.F) []wire.Request {
	f.Helper()
	cases, err := hazards.All()
	if err != nil {
		f.Fatal(err)
	}
	scenarios, err := scenario.All()
	if err != nil {
		f.Fatal(err)
	}
	var all []wire.Request
	for _, c := range cases {
		all = append(all, c.Request)
	}
	for _, s := range scenarios {
		all = append(all, wire.Request{Files: s.Config, Before: s.Before, State: s.State})
	}
	return slices.DeleteFunc(all, func(r wire.Request) bool { return len(r.Files) == 0 })
}

var (
	headers = regexp.MustCompile(`(?m)^resource "(\w+)" "(\w+)"`)
	lines   = []string{
		"count = 0", "count = 2", `for_each = toset(["a", "b"])`, "lifecycle { create_before_destroy = true }",
		"lifecycle { ignore_changes = all }", "lifecycle { prevent_destroy = true }", "name = null", `name = sensitive("x")`,
		"name = timestamp()", "depends_on = [@]", "link = @", "link = @[*].id", "link = @.id", "name = @.name", "count = length(@.id)",
		"lifecycle { replace_triggered_by = [@] }", "dynamic \"link\" {\nfor_each = @[*]\ncontent { id = link.value.id }\n}",
	}
)

// edit changes one line of a file, or its state, or an option.
func edit(r *rand.Rand, req *wire.Request, text string) {
	files := req.Files
	if len(req.Before) > 0 && r.IntN(3) == 0 {
		files = req.Before
	}
	names := slices.Sorted(maps.Keys(files))
	name := names[r.IntN(len(names))]
	address := "a.b"
	if found := headers.FindAllStringSubmatch(string(files[name]), -1); len(found) > 0 {
		header := found[r.IntN(len(found))]
		address = header[1] + "." + header[2]
	}
	old := strings.Split(string(files[name]), "\n")
	at, other := r.IntN(len(old)), old[r.IntN(len(old))]
	switch inBlock := strings.HasPrefix(old[at], " ") && !strings.ContainsAny(old[at], "{}[]()"); r.IntN(10) {
	case 0:
		if inBlock {
			old[at] = ""
		}
	case 1:
		if key, _, ok := strings.Cut(old[at], "="); inBlock && ok {
			old[at] = key + "=" + other[strings.Index(other, "=")+1:]
		}
	case 2:
		old[at] += text
	case 3:
		old = append(old, `module "far" {`, `source = "acme/far/aws"`, "input = "+address, "}")
	case 4:
		setOption(r, req, address)
	default:
		for i := range old {
			if line := &old[(at+i)%len(old)]; strings.HasSuffix(*line, `" {`) {
				*line += "\n" + strings.ReplaceAll(lines[r.IntN(len(lines))], "@", address)
				break
			}
		}
	}
	files[name] = wire.Content(strings.Join(old, "\n"))
}

func setOption(r *rand.Rand, req *wire.Request, address string) {
	switch options := &req.Options; r.IntN(8) {
	case 0:
		options.Destroy, options.Replace = true, nil
	case 1:
		options.Targets = []string{address}
	case 2:
		options.Replace, options.Destroy = []string{address}, false
	case 3:
		options.Refresh = new(false)
	case 4:
		options.Engine, options.EngineVersion = wire.OpenTofu, ""
	case 5:
		options.Engine, options.EngineVersion = wire.Terraform, "1.5.7"
	case 6:
		req.State = nil
	default:
		if len(req.Before) > 0 {
			req.Files, req.Before = req.Before, req.Files
		}
	}
}

// FuzzChange asserts no panic, the same bytes twice, and the invariants of every result, in both orders and every format.
func FuzzChange(f *testing.F) {
	all := requests(f)
	for seed := range uint64(300) {
		f.Add(seed, "")
	}
	f.Fuzz(func(t *testing.T, seed uint64, text string) {
		r := rand.New(rand.NewPCG(seed, 7))
		req := all[r.IntN(len(all))]
		req.Files, req.Before = maps.Clone(req.Files), maps.Clone(req.Before)
		req.Options.Order = []wire.Order{wire.RealOrder, wire.SafeOrder}[r.IntN(2)]
		req.Options.Limits = wire.Limits{Instances: 500, TotalSteps: 2_000_000}
		for range 1 + r.IntN(4) {
			edit(r, &req, text)
		}
		shown, _ := json.Marshal(req)
		var answers [2][]byte
		for i := range answers {
			result, err := engine.Plan(req)
			if err == nil {
				if result.Order == wire.SafeOrder && result.Outcome != wire.OutcomeCycle {
					result.Cycles = []wire.Cycle{} // The safe order has no loop, whatever the real one has.
				}
				err = scenario.CheckInvariants(result)
			}
			if err != nil {
				t.Fatalf("%v\n%s", err, shown)
			}
			answers[i], _ = json.Marshal(result)
		}
		if string(answers[0]) != string(answers[1]) {
			t.Fatalf("two answers:\n%s\n%s\n%s", answers[0], answers[1], shown)
		}
		checkRenderings(t, &req, shown)
	})
}

func checkRenderings(t *testing.T, req *wire.Request, shown []byte) {
	t.Helper()
	var session engine.Session
	var result wire.Result
	if err := json.Unmarshal(session.Do(wire.Call{Op: wire.CallPlan, Request: req, Keep: true}).Body, &result); err != nil {
		t.Fatalf("%v\n%s", err, shown)
	}
	calls := []wire.Call{{Op: wire.CallView, View: wire.ViewOptions{MaxNodes: 3}}, {Op: wire.CallFix, Format: wire.Text}, {Op: wire.CallSymbols}}
	for _, format := range engine.Formats(wire.CallPlan) {
		calls = append(calls, wire.Call{Op: wire.CallPlan, Format: format})
	}
	if n := len(result.Steps); n > 0 {
		for _, b := range []string{"", result.Steps[n-1].Address} {
			calls = append(calls, wire.Call{Op: wire.CallWhy, Format: wire.Text, Question: wire.Question{A: result.Steps[0].ID, B: b}})
		}
	}
	for _, call := range calls {
		call.Order = req.Options.Order
		if reply := session.Do(call); reply.Status == wire.StatusInternal {
			t.Fatalf("%s\n%s", reply.Message, shown)
		}
	}
}
