package explain

import (
	"reflect"
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func mustView(t *testing.T, x *Index, options wire.ViewOptions) *wire.View {
	t.Helper()
	view, err := x.View(options)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func endsWhere(view *wire.View, test func(wire.Link) bool) []string {
	return sortedEnds(slices.DeleteFunc(slices.Clone(view.Links), func(link wire.Link) bool { return !test(link) }))
}

func TestDetailsNameWhatEachNodeShows(t *testing.T) {
	result := sample(`create module.m["a.b"].t.n[0]`, `destroy module.m["a.b"].t.n[1]`, `create t.n["x y[.z"]`, "module.far")
	got := map[string][2][]string{}
	for _, node := range mustView(t, NewIndex(result, nil), wire.ViewOptions{Details: true, Collapse: []string{"module.m"}}).Nodes {
		got[node.Subject] = [2][]string{node.Steps, node.Addresses}
	}
	want := map[string][2][]string{
		`module.m["a.b"]`: {
			{`create module.m["a.b"].t.n[0]`, `destroy module.m["a.b"].t.n[1]`},
			{"module.m", `module.m["a.b"]`, `module.m["a.b"].t.n`, `module.m["a.b"].t.n[0]`, `module.m["a.b"].t.n[1]`},
		},
		`create t.n["x y[.z"]`: {{`create t.n["x y[.z"]`}, {"t.n", `t.n["x y[.z"]`}},
		"module.far":           {{"module.far"}, {"module.far"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestLinksAreMarkedThroughJoins(t *testing.T) {
	result, safe := sample("destroy t.a > J > update t.b > create t.c", "J > create t.other"), sample()
	blamed := []wire.Edge{{Before: "destroy t.a", After: "J"}}
	result.Findings = []wire.Finding{{ID: "f", Steps: []string{"destroy t.a", "update t.b"}, Edges: blamed}}
	result.CriticalPath, result.Steps[2].Wave, safe.Dropped = []string{"update t.b", "create t.c"}, 1, blamed
	view := mustView(t, NewIndex(result, func() *Index { return NewIndex(safe, nil) }), wire.ViewOptions{Details: true, Dropped: true})
	got := [][]string{
		endsWhere(view, func(l wire.Link) bool { return l.Hazard }),
		endsWhere(view, func(l wire.Link) bool { return l.Dropped }),
		endsWhere(view, func(l wire.Link) bool { return l.Critical }),
	}
	if want := [][]string{{"destroy t.a > update t.b"}, {"destroy t.a > update t.b"}, {"update t.b > create t.c"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("hazard, dropped and critical links:\ngot  %q\nwant %q", got, want)
	}
}

func TestRacesFollowCollapsedGroups(t *testing.T) {
	result := sample("create t.z", "create t.r[0]", "create t.r[1]")
	result.Findings = []wire.Finding{{ID: "f", Severity: wire.Warning, FailsAt: []string{"create t.r[0]"}}}
	safe := sample("create t.z > create t.r[0]", "create t.z > create t.r[1]")
	safe.Edges[0].Finding, safe.Edges[1].Finding = "f", "f"
	view := mustView(t, NewIndex(result, func() *Index { return NewIndex(safe, nil) }), wire.ViewOptions{Races: true, Collapse: []string{"t.r"}})
	if got := endsWhere(view, func(l wire.Link) bool { return l.Race }); !slices.Equal(got, []string{"create t.z > group t.r"}) {
		t.Errorf("got the races %q", got)
	}
}

func TestCycleIsDrawnInPlaceOfTheOrder(t *testing.T) {
	result := sample("create t.a", "create t.apart")
	result.Outcome = wire.OutcomeCycle
	result.Cycles = []wire.Cycle{{Hops: []wire.Edge{{Before: "create t.a", After: "local.x"}, {Before: "local.x", After: "create t.a"}}}}
	view := mustView(t, NewIndex(result, nil), wire.ViewOptions{Cycle: true})
	if got := ends(view.Links); !slices.Equal(got, []string{"create t.a > local.x", "local.x > create t.a"}) {
		t.Errorf("got the links %q", got)
	}
	if len(view.Nodes) != 2 || view.Nodes[0].Op != wire.OpCreate || view.Nodes[0].Label != "t.a" || view.Nodes[1].Label != "local.x" {
		t.Errorf("got the nodes %+v", view.Nodes)
	}
}
