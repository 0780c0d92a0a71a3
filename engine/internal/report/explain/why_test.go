package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/wire"
)

func ask(t *testing.T, result *wire.Result, a, b string) *wire.Explanation {
	t.Helper()
	answer, err := NewIndex(result, nil).Why(wire.Question{A: a, B: b})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func network() *wire.Result {
	result := sample(
		"create module.net.vpc.main > local.id > var.id > create module.app[0].host.web[0] > create module.net.route.back",
		"var.id > create module.app[1].host.web[0]",
		"create module.app[1].disk.data",
		"create module.net.vpc.main > module.dns > update lb.front",
	)
	result.Changes = append(result.Changes,
		wire.Change{Address: "key.kept", Action: wire.NoOp},
		wire.Change{Address: "key.new", Action: wire.NoOp, PreviousAddress: "token.old"})
	return result
}

func TestRelations(t *testing.T) {
	for _, c := range []struct{ a, b, relation, text string }{
		{"create module.net.vpc.main", "module.app[0].host.web[0]", "a-before-b", "module.app[0].host.web[0] waits for create module.net.vpc.main."},
		{"module.app.host.web", "module.net.vpc.main", "b-before-a", "Each of the 2 steps of module.app.host.web waits for module.net.vpc.main."},
		{"module.app[1]", "module.net", "b-before-a", "One of the 2 steps of module.app[1] waits for at least one step of module.net."},
		{"module.app", "module.net", "both", "They are ordered both ways."},
		{"module.app[0]", "module.app[1]", "unordered", "Nothing orders module.app[0] and module.app[1]: they may run in either order"},
		{"module.net", "module.net.vpc.main", "b-before-a", "the rest of module.net waits for module.net.vpc.main."},
		{"key.kept", "lb.front", "unordered", "key.kept does not change."},
		{"module.dns", "lb.front", "a-before-b", "lb.front waits for module.dns."},
		{"module.dns.record.www", "create module.net", "b-before-a", "module.dns.record.www waits for"},
	} {
		answer := ask(t, network(), c.a, c.b)
		if answer.Relation != c.relation || !strings.Contains(answer.Text, c.text) {
			t.Errorf("why %s %s = %s, %q; want %s, %q", c.a, c.b, answer.Relation, answer.Text, c.relation, c.text)
		}
	}
}

func TestChainHidesJoinsAndKeepsTheirReasons(t *testing.T) {
	chain := ask(t, network(), "module.net.vpc.main", "module.net.route.back").Chains[0]
	same(t, ends(chain), []string{
		"create module.net.vpc.main > create module.app[0].host.web[0]",
		"create module.app[0].host.web[0] > create module.net.route.back",
	})
	same(t, texts(chain[0]), []string{
		"create module.app[0].host.web[0] needs var.id", "var.id needs local.id", "local.id needs create module.net.vpc.main",
	})
}

func TestSelfEvidentHopsShowOnlyAlone(t *testing.T) {
	result := sample("create a.x > j1 > j2 > create b.x > create c.x")
	for i, rule := range []string{"all-instances", "reference", "instance", "instance"} {
		result.Edges[i].Reason.Rule = rule
	}
	chain := ask(t, result, "a.x", "c.x").Chains[0]
	same(t, texts(chain[0]), []string{"j2 needs j1"})
	same(t, texts(chain[1]), []string{"create c.x needs create b.x"})
}

func TestChainHasTheFewestSteps(t *testing.T) {
	result := sample("create a.x > create b.x > create c.x", "create a.x > j1 > j2 > j3 > create c.x")
	same(t, ends(ask(t, result, "a.x", "c.x").Chains[0]), []string{"create a.x > create c.x"})
}

func TestNeighbours(t *testing.T) {
	answer := ask(t, network(), "module.app[0]", "")
	same(t, ends(answer.WaitsFor), []string{"create module.net.vpc.main > create module.app[0].host.web[0]"})
	same(t, texts(answer.WaitsFor[0])[0], "create module.app[0].host.web[0] needs var.id")
	same(t, ends(answer.HoldsUp), []string{"create module.app[0].host.web[0] > create module.net.route.back"})
}

func TestACycleIsNeverCalledUnordered(t *testing.T) {
	result := sample("create a.x[0]", "create b.x", "create c.x")
	result.Outcome = wire.OutcomeCycle
	result.Cycles = []wire.Cycle{{Graph: "plan", Addresses: []string{"a.x", "b.x"}, Hops: []wire.Edge{{Before: "a.x", After: "b.x"}, {Before: "b.x", After: "a.x"}}}}
	answer := ask(t, result, "a.x[0]", "create b.x")
	same(t, answer.Relation, "both")
	same(t, ends(answer.Chains[0]), []string{"a.x > b.x", "b.x > a.x"})
	same(t, ask(t, result, "b.x", "").Text, "b.x is on a cycle, so the plan fails.")
	same(t, strings.HasPrefix(ask(t, result, "b.x", "c.x").Text, "The plan fails"), true)
}

func TestAStepThatFailsSaysSo(t *testing.T) {
	result := sample("destroy a.x > update b.x")
	result.Findings = []wire.Finding{{Rule: "in-use", Summary: "a.x is in use", FailsAt: []string{"destroy a.x"}}}
	same(t, strings.HasSuffix(ask(t, result, "a.x", "").Text, "(in-use) says that destroy a.x can fail: a.x is in use."), true)
	same(t, strings.Contains(ask(t, result, "b.x", "").Text, "fail"), false)
	result.Order = wire.SafeOrder
	same(t, strings.Contains(ask(t, result, "a.x", "").Text, "fail"), false)
}

func TestCausesLeadBackToTheEdit(t *testing.T) {
	result := sample("update a.x", "update b.x", "update c.x", "update unrelated.x")
	result.Changes[0].Causes = []wire.Cause{{From: []string{"c.x"}}} // A loop of causes must still end.
	result.Changes[1].Causes = []wire.Cause{{From: []string{"a.x"}}}
	result.Changes[2].Causes = []wire.Cause{{From: []string{"b.x"}}}
	var addresses []string
	for _, change := range ask(t, result, "c.x", "").Changes {
		addresses = append(addresses, change.Address)
	}
	same(t, addresses, []string{"c.x", "b.x", "a.x"})
}

func TestBadQuestions(t *testing.T) {
	for question, want := range map[wire.Question]string{
		{A: "lb.frnt"}:                        "did you mean lb.front?",
		{A: "vpc.main"}:                       "did you mean module.net.vpc.main?",
		{A: "module.nett"}:                    "did you mean module.net?",
		{A: "net"}:                            "did you mean module.net?",
		{A: "destroy lb.front"}:               "did you mean update lb.front?",
		{A: "token.old"}:                      "ask about key.new",
		{A: "module.app[7]"}:                  "nothing in this plan has the address module.app[7]",
		{A: "local.id"}:                       "nothing in this plan",
		{A: "lb.front", B: "update lb.front"}: "the same steps",
	} {
		if _, err := NewIndex(network(), nil).Why(question); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Why(%v) = %v, want %q", question, err, want)
		}
	}
}

func TestLongLinkSaysWhatItLeavesOut(t *testing.T) {
	path := "create a.x"
	for i := range maxHops + 4 {
		path += fmt.Sprint(" > j", i)
	}
	reasons := texts(ask(t, sample(path+" > create b.x"), "a.x", "b.x").Chains[0][0])
	if len(reasons) != maxHops+1 || !strings.Contains(reasons[maxHops], "5 more hops") {
		t.Errorf("got %d reasons, ending in %q", len(reasons), reasons[len(reasons)-1])
	}
}
