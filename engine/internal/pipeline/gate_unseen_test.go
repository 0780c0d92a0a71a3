package pipeline_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func TestTheDestroyGateSeesUnknownInstancesOfAnUnseenModule(t *testing.T) {
	const (
		inputs   = "variable \"on\" { type = bool }\nvariable \"n\" { type = number }\nvariable \"names\" { type = set(string) }\n"
		switched = "count = var.on ? 1 : 0"
	)
	direct := func(keys string) string { return inputs + call("db", keys) }
	nested := func(keys string) string {
		return inputs + call("app", `source = "./app"`, keys) + "-- app/main.tf --\n" + call("db", "count = 1")
	}
	for _, test := range []struct {
		before, after string
		// destroyed is the key of the call, or empty if nothing is destroyed.
		destroyed string
	}{
		{"count = 1", switched, "[0]"},
		{"count = 2", "count = var.on ? 2 : 1", "[1]"},
		{"count = var.n", "count = 1", "[*]"},
		{`for_each = toset(["prod"])`, "for_each = var.names", `["prod"]`},
		{"for_each = var.names", `for_each = toset(["prod"])`, "[*]"},
		{"count = 1", "for_each = var.names", "[0]"},
		{switched, "count = var.n", "[*]"},
		{switched, "count = 0", "[*]"},
		{switched, "count = 1", ""},
		{switched, switched, ""},
		{"count = 1", "count = var.on ? 2 : 1", ""},
	} {
		for address, config := range map[string]func(string) string{"module.db%s": direct, "module.app%s.module.db[0]": nested} {
			var want []string
			if test.destroyed != "" {
				want = list(fmt.Sprintf(address, test.destroyed))
			}
			gate := example{before: config(test.before), config: config(test.after), options: wire.Options{FailOnDestroy: list("*")}}.plan().Gate
			if !slices.Equal(gate.Destroys, want) || (gate.Status == wire.GatePassed) != (want == nil) {
				t.Errorf("from %s to %s: got %+v, want destroys %v", test.before, test.after, gate, want)
			}
		}
	}
}
