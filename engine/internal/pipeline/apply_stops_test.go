package pipeline_test

import (
	"fmt"
	"testing"
)

func TestADestroyOfAProtectedObjectIsWarnedOf(t *testing.T) {
	balancer := func(name, protected string) string {
		return fmt.Sprintf("resource \"aws_lb\" \"a\" {\nname = %q\nenable_deletion_protection = %s\n}\n", name, protected)
	}
	const other = `resource "terraform_data" "other" {}`
	run(t, []example{
		{
			name: "turned off in the same change", before: balancer("a", "true"), config: balancer("b", "false"),
			changes: list("replace aws_lb.a (name, enable_deletion_protection)"), problems: list("deletion-protection"),
			says: list("last applied with enable_deletion_protection on"),
		},
		{
			name: "turned on in the same change", before: balancer("a", "false"), config: balancer("b", "true"),
			changes: list("replace aws_lb.a (name, enable_deletion_protection)"),
		},
		{
			name: "only turned off", before: balancer("a", "true"), config: balancer("a", "false"),
			changes: list("update aws_lb.a (enable_deletion_protection)"),
		},
		{
			name: "on by default", before: `resource "google_container_cluster" "a" { name = "a" }` + "\n" + other, config: other,
			changes: list("delete google_container_cluster.a"), problems: list("deletion-protection"),
		},
		{
			name: "on in state", state: []stored{{"aws_lb.a", `{"id": "1", "enable_deletion_protection": true}`, ""}}, config: other,
			changes: list("delete aws_lb.a", "create terraform_data.other"), problems: list("deletion-protection"),
		},
	})
}

func TestAConditionThatOnlyTheApplyDecidesIsAnAssumption(t *testing.T) {
	checked := func(input string) string {
		return fmt.Sprintf(`resource "terraform_data" "a" {
			input = %q
			lifecycle {
				postcondition {
					condition     = self.output == "prod"
					error_message = "Not prod."
				}
			}
		}`, input)
	}
	run(t, []example{
		{name: "edited", before: checked("prod"), config: checked("dev"), changes: list("update terraform_data.a (input)"), assumed: list("condition")},
		{name: "unchanged", before: checked("prod"), config: checked("prod")},
	})
}

func TestTheArgumentsOfBuiltInProvisionersAreChecked(t *testing.T) {
	var examples []example
	for _, c := range []struct {
		kind, body string
		problems   []string
	}{
		{"local-exec", "command = \"a\"\nquiet = true\nwhen = destroy", nil},
		{"local-exec", "_ {\ncommand = \"a\"\n}", nil},
		{"local-exec", `comand = "a"`, list("missing-argument", "unsupported-argument")},
		{"local-exec", "command = \"a\"\nenvironment {}", list("unsupported-block")},
		{"remote-exec", "script = \"a\"\nconnection {\nhost = \"a\"\n}", nil},
		{"remote-exec", "", list("missing-argument")},
		{"file", `content = "a"`, list("missing-argument")},
		{"plugin", `anything = "a"`, nil},
	} {
		examples = append(examples, example{
			name: c.kind + " " + c.body, problems: c.problems, changes: list("create terraform_data.a"),
			config: fmt.Sprintf("resource \"terraform_data\" \"a\" {\nprovisioner %q {\n%s\n}\n}", c.kind, c.body),
		})
	}
	run(t, examples)
}
