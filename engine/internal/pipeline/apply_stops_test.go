package pipeline_test

import (
	"fmt"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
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

func TestAnErrorMessageIsEvaluatedEvenIfItsConditionHolds(t *testing.T) {
	validated := func(value string) string {
		return fmt.Sprintf("variable \"v\" {\ndefault = %s\nvalidation {\ncondition = var.v != \"x\"\nerror_message = \"Not ${var.v}.\"\n}\n}", value)
	}
	run(t, []example{
		{name: "text", config: validated(`"a"`)},
		{name: "null", config: validated("null"), problems: list("invalid-interpolation")},
		{name: "list", config: validated(`["a"]`), problems: list("invalid-interpolation")},
	})
}

func TestAFormatOrDurationThatFailsForAnyTimeIsWarnedOf(t *testing.T) {
	var examples []example
	for call, problems := range map[string][]string{
		`timeadd(timestamp(), "1d")`: list("time-argument"), `formatdate("yyyy", timestamp())`: list("time-argument"),
		`formatdate("YYYY", timeadd(plantimestamp(), "24h"))`: nil,
	} {
		examples = append(examples, example{name: call, config: `output "o" { value = ` + call + " }", problems: problems})
	}
	run(t, examples)
}

func TestAnIdIsNoList(t *testing.T) {
	const objects = "variable \"n\" { type = number }\nresource \"x_net\" \"a\" {}\nresource \"x_net\" \"many\" { count = var.n }\n"
	for ids, fails := range map[string]bool{
		"x_net.a.id": true, "x_net.a.arn": true, "[x_net.a.id]": false, "x_net.a.ids": false, "x_net.many[*].id": false, "x_net.a.parts[*].id": false,
		"[x_net.a.id[0]]": true, "[x_net.a.id.part]": true, "[for id in x_net.a.id : id]": true, "[try(x_net.a.id[0], x_net.a.id)]": false,
		"[x_net.many.*.id[0]]": false, "[x_net.a.id[*][0]]": false, "[for id in x_net.many[*].id : id]": false, "[x_net.a.parts[0].id]": false,
		`split(",", x_net.a.id)`: false, "jsondecode(x_net.a.id)": false, "var.n > 0 ? x_net.many[*].id : []": false, "try(x_net.many[*].id, [])": false,
		"concat([], x_net.a.id)": true, "concat([], [x_net.a.id])": false, "flatten(x_net.a.id)": true, "values(x_net.a.id)": true,
		"flatten(x_net.a.ids)": false, `var.n > 0 ? [x_net.a.id] : ""`: true, "var.n > 0 ? [x_net.a.id] : null": false,
	} {
		config := objects + `output "o" { value = join(",", ` + ids + ") }"
		for _, before := range []string{"", objects} {
			if result := (example{before: before, config: config}).plan(); (result.Outcome == wire.OutcomeError) != fails {
				t.Errorf("%s, with before %q: %s %+v", ids, before, result.Outcome, result.Diagnostics)
			}
		}
	}
}

func TestMistakesWithTheIdsOfExistingObjectsAreReported(t *testing.T) {
	const before = "resource \"x_net\" \"a\" { count = 2 }\n"
	for name, fails := range map[string]bool{
		"each.value": false, "each.value.id": true, "each.key[0]": true, "try(each.value.id, each.value)": false,
		`format("%s-%s", each.key)`: true, `format("%s", each.key, 1)`: true, `format("%[2]s%%%[1]v", each.key, 1)`: false,
	} {
		config := before + "resource \"x_host\" \"b\" {\nfor_each = toset(x_net.a[*].id)\nname = " + name + "\n}"
		if result := (example{before: before, config: config}).plan(); (len(result.Diagnostics) > 0) != fails {
			t.Errorf("%s: %s %+v", name, result.Outcome, result.Diagnostics)
		}
	}
}

func TestAProviderBlockThatGoesWithItsLastObjectIsWarnedOf(t *testing.T) {
	const block, queue, other = "provider \"aws\" { region = \"eu-west-1\" }\n", "resource \"aws_sqs_queue\" \"a\" {}\n", `resource "terraform_data" "other" {}`
	deleted := list("delete aws_sqs_queue.a")
	run(t, []example{
		{name: "removed", before: block + queue + other, config: other, changes: deleted, problems: list("provider-block-removed")},
		{name: "kept", before: block + queue + other, config: block + other, changes: deleted},
		{name: "it had no settings", before: "provider \"aws\" {}\n" + queue + other, config: other, changes: deleted},
		{name: "it had no objects", before: block + other, config: other},
	})
}

func TestAModulesEmptyProviderBlockIsItsOwnUnlessOneIsPassed(t *testing.T) {
	const other = "provider \"terraform\" {}\nresource \"terraform_data\" \"other\" {}\n"
	calling := func(arguments string) string {
		return other + "module \"m\" {\nsource = \"./m\"\n" + arguments + "\n}\n-- m/main.tf --\nprovider \"terraform\" {}\nresource \"terraform_data\" \"a\" {}"
	}
	deleted := list("delete module.m.terraform_data.a")
	run(t, []example{
		{name: "its own", before: calling(""), config: other, changes: deleted, problems: list("provider-missing")},
		{name: "passed", before: calling("providers = { terraform = terraform }"), config: other, changes: deleted},
	})
}

func TestARootOutputOfASensitiveAttributeIsWarnedOf(t *testing.T) {
	const schema = `{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/acme": {"resource_schemas": {"acme_key": {"block": {"attributes": {
		"id": {"type": "string", "computed": true}, "secret": {"type": "string", "computed": true, "sensitive": true}}}}}}}}`
	var examples []example
	for body, problems := range map[string][]string{
		"value = acme_key.a.secret":                   list("output-sensitive"),
		`value = { url = "x:${acme_key.a.secret}" }`:  list("output-sensitive"),
		"value = acme_key.a.id":                       nil,
		"value = nonsensitive(acme_key.a.secret)":     nil,
		"value = acme_key.a.secret\nsensitive = true": nil,
	} {
		examples = append(examples, example{
			name: body, config: "resource \"acme_key\" \"a\" {}\noutput \"o\" {\n" + body + "\n}", changes: list("create acme_key.a"),
			options: wire.Options{Facts: []wire.Document{wire.Document(schema)}}, problems: problems,
		})
	}
	run(t, examples)
}
