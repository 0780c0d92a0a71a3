package rule_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/internal/analysis"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/order"
	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

const demoFacts = `{"format_version": 1, "types": {"demo_thing": {
	"always": ["name", "kind"], "never": ["uses", "note", "after"], "unique": {"name": "name"}, "lookup": {"by": {"name": "name"}},
	"links": {"uses": {"to": ["demo_thing.id", "demo_thing.name"], "must_exist": true, "on_delete": "refused", "optional": true}}}}}`

type orders struct {
	findings             []*hazard.Finding
	real, safe           wire.Graph
	refresh, safeRefresh wire.Graph
	cycle                bool
	paths                *order.Graph
}

func plan(t *testing.T, before, after string) orders {
	t.Helper()
	a, _ := new(analysis.Cache).Plan(&wire.Request{
		Files: map[string]wire.Content{"main.tf": wire.Content(after)}, Before: map[string]wire.Content{"main.tf": wire.Content(before)},
		Options: wire.Options{Facts: []wire.Document{wire.Document(demoFacts)}},
	}, nil, false)
	in := a.Inputs
	if a.Outcome == wire.OutcomeError {
		t.Fatal(in.Diagnostics, in.BeforeDiagnostics, a.Diagnostics)
	}
	findings, refresh := rule.Find(a), order.OfRefresh(a.Plan, in.Place)
	safeApply, safeRefresh := rule.SafeOrder(a, refresh, findings)
	o := orders{
		findings: findings, real: a.Apply.Wire(), refresh: refresh.Wire(), cycle: len(a.Cycles) > 0,
		safe: safeApply.Wire(), safeRefresh: safeRefresh.Wire(), paths: safeApply,
	}
	return o
}

func thing(name string, lines ...string) string {
	return fmt.Sprintf("resource \"demo_thing\" %q {\n%s\n}\n", name, strings.Join(lines, "\n"))
}

const createFirst = "lifecycle { create_before_destroy = true }"

func uses(name string) string { return "uses = demo_thing." + name + "[*].id" }

func TestOrders(t *testing.T) {
	for _, test := range []struct {
		name, before, after string
		// waves lists the steps of each wave, without the type.
		waves []string
	}{
		{
			name:   "a user is updated before what it let go of, and that one's parent, are destroyed",
			before: thing("parent") + thing("store", uses("parent")) + thing("user", uses("store")),
			after:  thing("user", "uses = []"),
			waves:  []string{"update user", "destroy store", "destroy parent"},
		},
		{
			name:   "a replacement with a new name is created first",
			before: thing("store", `name = "a"`) + thing("user", uses("store")),
			after:  thing("store", `name = "b"`) + thing("user", uses("store")),
			waves:  []string{"create store", "update user", "destroy store"},
		},
		{
			name:   "so is one with a random name, and the random object with it",
			before: `resource "random_id" "n" { byte_length = 4 }` + "\n" + thing("store", "name = random_id.n.hex") + thing("user", uses("store")),
			after:  `resource "random_id" "n" { byte_length = 8 }` + "\n" + thing("store", "name = random_id.n.hex") + thing("user", uses("store")),
			waves:  []string{"create random_id.n", "create store", "update user", "destroy store", "destroy random_id.n"},
		},
		{
			name:   "a replacement that keeps its name is unlinked and relinked",
			before: thing("store", `name = "a"`, "kind = 1") + thing("user", uses("store")),
			after:  thing("store", `name = "a"`, "kind = 2") + thing("user", uses("store")),
			waves:  []string{"unlink user", "destroy store", "create store", "update user"},
		},
		{
			name:   "an update that needs the object's parent to be replaced is split in two",
			before: thing("parent", `name = "p"`, "kind = 1") + thing("store", uses("parent")) + thing("user", uses("store")),
			after:  thing("parent", `name = "p"`, "kind = 2") + thing("user", uses("parent")),
			waves:  []string{"unlink user", "destroy store", "destroy parent", "create parent", "update user"},
		},
		{
			name: "a name collision makes its create-first dependent destroy-first too",
			before: thing("store", `name = "a"`, "kind = 1") + thing("link", "kind = demo_thing.store.id", createFirst) +
				thing("user", uses("link")),
			after: thing("store", `name = "a"`, "kind = 2") + thing("link", "kind = demo_thing.store.id", createFirst) +
				thing("user", uses("link")),
			waves: []string{"unlink user", "destroy link", "destroy store", "create store", "create link", "update user"},
		},
		{
			name:  "a dependency behind a literal is restored, but not one that would close a loop",
			after: thing("a", `name = "one"`, `uses = ["two"]`) + thing("b", `name = "two"`, `uses = ["one"]`),
			waves: []string{"create b", "create a"},
		},
		{
			name:  "a lookup is read between what it looks for and what uses it",
			after: thing("store", `name = "one"`) + `data "demo_thing" "found" { name = "one" }` + "\n" + thing("user", "note = data.demo_thing.found.id"),
			waves: []string{"create store", "read data.found", "create user"},
		},
		{
			name: "order through an empty resource is restored",
			after: `terraform { required_version = "~> 1.5.0" }` + "\n" + thing("a", "count = 2") + thing("none", "count = 0", uses("a")) +
				thing("b", uses("none")),
			waves: []string{"create a[0], create a[1]", "create b"},
		},
		{
			name:   "many users of many objects wait through one join",
			before: thing("store", "count = 3") + thing("user", "count = 3", uses("store")),
			after:  thing("user", "count = 3", "uses = []"),
			waves:  []string{"update user[0], update user[1], update user[2]", "destroy store[0], destroy store[1], destroy store[2]"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			o := plan(t, test.before, test.after)
			check(t, o)
			waves := make([]string, len(o.safe.CriticalPath))
			for _, step := range o.safe.Steps {
				waves[step.Wave] = strings.TrimPrefix(waves[step.Wave]+", "+strings.Replace(step.ID, "demo_thing.", "", 1), ", ")
			}
			if diff := cmp.Diff(test.waves, waves); diff != "" {
				t.Errorf("waves (-want +got):\n%s", diff)
			}
		})
	}
}

func TestRemovedResourcesAreRefreshedInOrderAndInBatches(t *testing.T) {
	o := plan(t, thing("network")+thing("subnet", "count = 2", uses("network")), "")
	check(t, o)
	var got []string
	for _, step := range o.safeRefresh.Steps {
		got = append(got, fmt.Sprint(step.Wave, " ", step.Address, " ", step.Batch))
	}
	want := []string{"0 demo_thing.network ", "1 demo_thing.subnet[0] demo_thing #1", "1 demo_thing.subnet[1] demo_thing #1"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("refreshes (-want +got):\n%s", diff)
	}
}

// generate returns two configurations over the same few objects, with links, names and flags changed at random.
func generate(seed uint64) (before, after string) {
	r := rand.New(rand.NewPCG(seed, 4))
	var sides [2]string
	var present [2][]string
	for i := range 3 + r.IntN(5) {
		name, count, flagged, named := fmt.Sprint("r", i), 1+r.IntN(2)*r.IntN(4), r.IntN(6) == 0, r.IntN(3) > 0
		var links [2]string
		for side := range sides {
			if len(present[side]) > 0 && r.IntN(4) > 0 {
				links[side] = present[side][r.IntN(len(present[side]))]
			}
			if side == 1 && r.IntN(2) == 0 && slices.Contains(present[1], links[0]) {
				links[1] = links[0]
			}
			if r.IntN(6) == 0 {
				continue
			}
			lines := []string{fmt.Sprint("count = ", count), fmt.Sprint("kind = ", side*r.IntN(4)/3), fmt.Sprint("note = ", side*r.IntN(2)), "uses = []"}
			if links[side] != "" {
				lines[3] = uses(links[side])
			}
			if len(present[side]) > 0 && r.IntN(4) == 0 {
				lines = append(lines, "depends_on = [demo_thing."+present[side][r.IntN(len(present[side]))]+"]")
			}
			if named {
				lines = append(lines, fmt.Sprintf(`name = "%s-%d-${count.index}"`, name, side*r.IntN(5)/4))
			}
			if flagged {
				lines = append(lines, createFirst)
			}
			sides[side], present[side] = sides[side]+thing(name, lines...), append(present[side], name)
		}
	}
	return sides[0], sides[1]
}

func TestRandomChanges(t *testing.T) {
	fired := map[string]int{}
	for seed := range uint64(1000) {
		before, after := generate(seed)
		o := plan(t, before, after)
		for _, f := range o.findings {
			fired[f.Rule]++
		}
		if check(t, o); t.Failed() {
			t.Fatalf("seed %d\n-- before --\n%s-- after --\n%s", seed, before, after)
		}
	}
	for _, rule := range []string{"destroy-before-unlink", "replace-while-linked", "name-collision", "unordered-refresh"} {
		if fired[rule] < 30 {
			t.Errorf("%s fired only %d times", rule, fired[rule])
		}
	}
}

// check holds a safe order to what is true of all of them.
func check(t *testing.T, o orders) {
	t.Helper()
	err := scenario.CheckInvariants(&wire.Result{
		Graph: o.safe, Refresh: o.safeRefresh, Changes: []wire.Change{}, Cycles: []wire.Cycle{}, Findings: []wire.Finding{},
		Assumptions: []wire.Assumption{}, Diagnostics: []wire.Diagnostic{}, Needs: []wire.Need{}, Unseen: []wire.Unseen{},
	})
	if err != nil {
		t.Error(err)
		return
	}
	if len(o.findings) == 0 && !reflect.DeepEqual([]wire.Graph{o.real, o.refresh}, []wire.Graph{o.safe, o.safeRefresh}) {
		t.Error("with no findings the orders differ")
	}
	checkDifferences(t, o.findings, o.real, o.safe)
	checkDifferences(t, o.findings, o.refresh, o.safeRefresh)

	paths, steps := o.paths, map[string]order.Step{}
	for _, node := range paths.Steps() {
		steps[node.ID()] = node.Step
	}
	for _, f := range o.findings {
		for _, m := range f.Matches {
			switch f.Rule {
			case "destroy-before-unlink", "replace-while-linked":
				gone := order.StepOf(wire.OpDestroy, m.Target)
				if !paths.Precedes(order.StepOf(wire.OpUpdate, m.Subject), gone) && !paths.Precedes(order.StepOf(wire.OpUnlink, m.Subject), gone) {
					t.Errorf("%s: %s does not let go before %s", f.ID, m.Subject.Name(), gone.ID())
				}
			case "name-collision":
				if !paths.Precedes(order.StepOf(wire.OpDestroy, m.Subject), order.StepOf(wire.OpCreate, m.Subject)) {
					t.Errorf("%s: the name of %s is not free in time", f.ID, m.Subject.Name())
				}
			}
		}
	}
	// What references order, and what is destroyed before its dependency, stays in that order.
	alike := func(a, b string) bool { return strings.HasPrefix(a, "destroy ") == strings.HasPrefix(b, "destroy ") }
	for _, pair := range neighbours(o.real) {
		if alike(pair[0], pair[1]) && !paths.Precedes(steps[pair[0]], steps[pair[1]]) {
			t.Errorf("%s no longer comes before %s", pair[0], pair[1])
		}
	}
	for _, step := range o.safe.Steps {
		if made, replaced := steps["create "+step.Address]; step.Op == wire.OpDestroy && replaced && !o.cycle && !paths.Ordered(made, steps[step.ID]) {
			t.Errorf("the two steps of %s are in no order", step.Address)
		}
	}
}

// checkDifferences tests that an edge is new or dropped exactly when it names a finding.
func checkDifferences(t *testing.T, findings []*hazard.Finding, from, to wire.Graph) {
	t.Helper()
	left := map[[2]string]bool{}
	for _, edge := range from.Edges {
		left[[2]string{edge.Before, edge.After}] = true
	}
	for i, edge := range slices.Concat(to.Edges, to.Dropped) {
		ends := [2]string{edge.Before, edge.After}
		named := slices.ContainsFunc(findings, func(f *hazard.Finding) bool { return f.ID == edge.Finding })
		if dropped := i >= len(to.Edges); named != (dropped || !left[ends]) || dropped && !left[ends] {
			t.Errorf("edge %q (dropped: %t, real: %t) has the finding %q", ends, dropped, left[ends], edge.Finding)
		}
		delete(left, ends)
	}
	if len(left) > 0 {
		t.Errorf("edges are neither kept nor dropped: %v", left)
	}
}

// neighbours returns the pairs of steps that have only joins between them.
func neighbours(g wire.Graph) (pairs [][2]string) {
	var follow func(from, at string)
	follow = func(from, at string) {
		for _, edge := range g.Edges {
			if edge.Before == at && strings.HasPrefix(edge.After, "join ") {
				follow(from, edge.After)
			} else if edge.Before == at {
				pairs = append(pairs, [2]string{from, edge.After})
			}
		}
	}
	for _, step := range g.Steps {
		follow(step.ID, step.ID)
	}
	return pairs
}
