package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

// The same mistake is an error when the variable's value brings it about, and a warning that names the variable when it has none.
func TestAFindingOnAPossibleChangeIsAWarning(t *testing.T) {
	const group = `
resource "aws_security_group" "g" { name = %s }
resource "aws_instance" "i" { vpc_security_group_ids = [aws_security_group.g.id] }`
	const replaced = "resource \"terraform_data\" %q {\ntriggers_replace = %s\ndepends_on = [%s]\n}\n"
	for rule, sides := range map[string][2]string{
		"replace-while-linked": {fmt.Sprintf(group, `"a"`), fmt.Sprintf(group, `var.on ? "b" : "a"`)},
		"hidden-dependency": {"", `
resource "aws_iam_role" "r" {
  count = var.on ? 1 : 0
  name  = "app"
}
resource "aws_iam_role_policy_attachment" "p" { role = "app" }`},
		"cycle": {
			fmt.Sprintf(replaced, "a", "1", "") + fmt.Sprintf(replaced, "b", "1", "terraform_data.a"),
			fmt.Sprintf(replaced, "a", "var.on ? 2 : 1", "terraform_data.b") + fmt.Sprintf(replaced, "b", "2", ""),
		},
	} {
		e := example{before: sides[0], config: `variable "on" { type = bool }` + "\n" + sides[1]}
		result := e.plan()
		if len(result.Findings) != 1 || result.Outcome != wire.OutcomeOK {
			t.Fatalf("%s: the outcome is %s, with %+v", rule, result.Outcome, result.Findings)
		}
		if f := result.Findings[0]; f.Rule != rule || f.Severity != wire.Warning || !strings.Contains(f.Detail, "depends on var.on") {
			t.Errorf("%s with no value: %s %s: %s", rule, f.Severity, f.Rule, f.Detail)
		}
		for _, d := range result.Diagnostics {
			if d.Severity == wire.Error {
				t.Errorf("%s with no value: %+v", rule, d)
			}
		}
		e.options.VarFlags = []wire.VarFlag{{Var: "on=true"}}
		if f := e.plan().Findings[0]; f.Rule != rule || f.Severity != wire.Error || strings.Contains(f.Detail, "var.on") {
			t.Errorf("%s with a value: %s %s: %s", rule, f.Severity, f.Rule, f.Detail)
		}
	}
}

func TestARemovedMapEntryIsNotARemovedArgument(t *testing.T) {
	const queue = `resource "aws_sqs_queue" "q" { tags = { %s } }`
	run(t, []example{{
		name: "tags", before: fmt.Sprintf(queue, `a = "1", b = "2"`), config: fmt.Sprintf(queue, `a = "1"`),
		changes: list("update aws_sqs_queue.q (tags)"), says: list("tags loses an entry"),
	}})
}

func TestManyComputedKeysThatWereNotEditedDoNotChange(t *testing.T) {
	const config = `
data "x_y" "d" {}
resource "terraform_data" "a" {
  for_each = { for p in setproduct(["a", "b", "c", "d", "e"], [data.x_y.d.one, "apps", data.x_y.d.two]) : "${p[1]}-${p[0]}" => p[0] }
  input    = each.value
}`
	run(t, []example{{name: "the same on both sides", before: config, config: config, assumed: list("for-each")}})
}

func TestAnEditToABlockThatADefaultSwitchesOffIsStated(t *testing.T) {
	const block = `
variable "on" { default = false }
resource "terraform_data" "a" {
  count = var.on ? 1 : 0
  input = %d
}`
	const required = "variable \"env\" {}"
	for name, c := range map[string]struct {
		example
		stated bool
	}{
		"edited":                 {example{before: required + fmt.Sprintf(block, 1), config: required + fmt.Sprintf(block, 2)}, true},
		"added":                  {example{before: required, config: required + fmt.Sprintf(block, 1)}, true},
		"not edited":             {example{before: required + fmt.Sprintf(block, 1), config: required + fmt.Sprintf(block, 1)}, false},
		"no variable is missing": {example{before: fmt.Sprintf(block, 1), config: fmt.Sprintf(block, 2)}, false},
	} {
		assumptions := slices.DeleteFunc(c.plan().Assumptions, func(a wire.Assumption) bool { return a.Kind == wire.AssumedNoValue })
		stated := len(assumptions) == 1 && assumptions[0].Kind == wire.AssumedDefaults && strings.Contains(assumptions[0].Remedy, "-var 'on=VALUE'")
		if stated != c.stated || !stated && len(assumptions) > 0 {
			t.Errorf("%s: the assumptions are %+v", name, assumptions)
		}
	}
}
