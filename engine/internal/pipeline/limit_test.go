package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

// Each of these is small to write and takes few plain steps, but would fill the memory.
func TestWhatIsKeptCountsTowardsALimit(t *testing.T) {
	const block = "resource \"terraform_data\" %q {\n%s\n}\n"
	for _, test := range []struct{ name, config, limit string }{
		{"long addresses", fmt.Sprintf(block, strings.Repeat("a", 20_000), "count = 20"), "total-steps"},
		{"a long file name on every change", "-- " + strings.Repeat("f", 20_000) + ".tf --\n" + fmt.Sprintf(block, "a", "count = 300"), "total-steps"},
		{"a new collection for each instance", fmt.Sprintf(block, "a", "count = 100\ninput = [for i in range(1000) : [i, count.index]]"), "total-steps"},
		{"many nested blocks in each instance", "resource \"demo_host\" \"h\" {\ncount = 100\ndynamic \"rule\" {\nfor_each = range(1000)\ncontent {}\n}\n}\n", "total-steps"},
		{"many calls of a large module", numbered(`module "m%d" { source = "./m" }`, 100) + "-- m/main.tf --\nlocals {\n" + numbered("l%d = 1", 200) + "}\n", "total-steps"},
		{"many different errors", "locals {\n" + numbered("l%d = lowr(1)", 1000) + "}\n", "total-steps"},
		{"many short tokens", "locals { a = [" + strings.Repeat("1,", 20_000) + "] }", "tokens"},
		{"tokens in many files", numbered("-- f%d.tf --\nlocals { a%[1]d = ["+strings.Repeat("1,", 1000)+"] }", 20), "tokens"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := example{config: test.config, options: wire.Options{Limits: wire.Limits{TotalSteps: 1_000_000, Tokens: 30_000}}}.plan()
			if err := scenario.CheckInvariants(result); err != nil {
				t.Error(err)
			}
			if result.Outcome != wire.OutcomeError || !slices.ContainsFunc(result.Diagnostics, func(d wire.Diagnostic) bool { return d.ID == "limit-"+test.limit }) {
				t.Errorf("the outcome is %s, and no diagnostic names %s: %.300s", result.Outcome, test.limit, fmt.Sprint(result.Diagnostics))
			}
		})
	}
}

func TestOneMistakeInManyInstancesIsOneError(t *testing.T) {
	run(t, []example{{
		name:     "a missing key",
		config:   "locals { sizes = { small = 1 } }\nresource \"terraform_data\" \"a\" {\ncount = 2\ninput = local.sizes[\"smal${count.index}\"]\n}\n",
		changes:  list("create terraform_data.a[0]", "create terraform_data.a[1]"),
		problems: list("invalid-index"), says: list(`Did you mean "small"?`),
	}})
}

func TestAListThatAllInstancesShareIsComparedOnce(t *testing.T) {
	const config = `
resource "demo_group" "g" { count = 1000 }
resource "demo_host" "h" {
  count  = 1000
  groups = demo_group.g[*].id
}`
	// Comparing a thousand elements for each of a thousand instances would take several times this.
	options := wire.Options{Replace: list("demo_group.g[999]"), Limits: wire.Limits{TotalSteps: 1_500_000}}
	if result := (example{before: config, config: config, options: options}).plan(); len(result.Steps) != 1002 || result.Outcome != wire.OutcomeOK {
		t.Errorf("%d steps, and %v", len(result.Steps), result.Diagnostics)
	}
}
