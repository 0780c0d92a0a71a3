package pipeline_test

import (
	"fmt"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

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
		{"remote-exec", "connection {\nhost = \"a\"\n}", list("missing-argument")},
		{"remote-exec", `script = "a"`, list("provisioner-fails")},
		{"file", "content = \"a\"\nconnection {\nhost = \"a\"\n}", list("missing-argument")},
		{"file", "destination = \"a\"\nconnection {\nhost = \"a\"\n}", list("missing-argument")},
		{"local_exec", `command = "a"`, list("unknown-provisioner")},
	} {
		examples = append(examples, example{
			name: c.kind + " " + c.body, problems: c.problems, changes: list("create terraform_data.a"),
			config: fmt.Sprintf("resource \"terraform_data\" \"a\" {\nprovisioner %q {\n%s\n}\n}", c.kind, c.body),
		})
	}
	run(t, examples)
}

// provisioned returns terraform_data.a with these arguments and a local-exec provisioner.
func provisioned(arguments, provisioner string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"a\" {\n%s\nprovisioner \"local-exec\" {\n%s\n}\n}\n", arguments, provisioner)
}

func TestAProvisionerThatFailsOnKnownValuesIsWarnedOf(t *testing.T) {
	fails := list("provisioner-fails")
	var examples []example
	for _, c := range []struct {
		variable, body string
		problems       []string
	}{
		{`{ x = 1 }`, `command = "echo ${var.v.x}"`, nil},
		{`{ y = 1 }`, `command = "echo ${var.v.x}"`, fails},
		{`{ y = 1 }`, "command = var.v.x\non_failure = continue", fails},
		{`null`, `command = "echo ${var.v}"`, fails},
		{`null`, `command = var.v`, fails},
		{`""`, `command = var.v`, fails},
		{`""`, "command = var.v\non_failure = continue", nil},
		{`["a"]`, `command = var.v`, fails},
		{`["a"]`, "command = \"a\"\nenvironment = { A = var.v }", fails},
		{`null`, "command = \"a\"\nenvironment = { A = var.v }", nil},
		{`{ y = 1 }`, `command = "echo ${self.input.x}"`, fails},
		{`{ y = 1 }`, `command = "echo ${self.id} ${self.output.y}"`, nil},
		{`{ y = 1 }`, "command = \"a\"\nconnection {\nhost = var.v.x\n}", fails},
		{`{ name = 1 }`, `command = templatefile("run.tpl", var.v)`, nil},
		{`{ nmae = 1 }`, `command = templatefile("run.tpl", var.v)`, fails},
		{`"missing"`, `command = file(var.v)`, fails},
		{`"missing"`, `command = file(self.input)`, nil},
		{`1`, `command = nosuch(var.v)`, list("unknown-function")},
	} {
		examples = append(examples, example{
			name: c.variable + " " + c.body, problems: c.problems, changes: list("create terraform_data.a"),
			config:  "variable \"v\" { default = " + c.variable + " }\n" + provisioned("input = var.v", c.body) + "-- run.tpl --\necho ${name}",
			answers: []wire.Answer{{Need: wire.Need{Path: "missing", Kind: wire.NeedFile, Side: wire.SideCurrent}, Missing: true}},
		})
	}
	broken := "variable \"v\" { default = { a = { x = 1 }, b = {} } }\n" + provisioned("for_each = var.v", "command = each.value.x")
	run(t, append(examples,
		example{
			name: "one instance", config: broken, changes: list(`create terraform_data.a["a"]`, `create terraform_data.a["b"]`),
			problems: fails, says: list(`when it creates terraform_data.a["b"]`),
		},
		example{name: "nothing is created", before: broken, config: broken},
	))
}

func TestADestroyProvisionerReadsTheObjectAsItWasLastApplied(t *testing.T) {
	const onDestroy = "when = destroy\ncommand = \"echo ${self.triggers_replace.x}\""
	const old = `resource "terraform_data" "a" { triggers_replace = { y = 1 } }`
	fails, replaced := list("provisioner-fails"), list("replace terraform_data.a (triggers_replace)")
	run(t, []example{
		{name: "added with its trigger", before: old, config: provisioned("triggers_replace = { x = 1 }", onDestroy), changes: replaced, problems: fails},
		{name: "had its trigger", before: provisioned("triggers_replace = { x = 2 }", onDestroy), config: provisioned("triggers_replace = { x = 1 }", onDestroy), changes: replaced},
		{name: "nothing is destroyed", before: old, config: provisioned("triggers_replace = { y = 1 }", onDestroy)},
		{
			name: "create-first runs none", before: old, changes: list("replace-create-first terraform_data.a (triggers_replace)"),
			config: provisioned("triggers_replace = { x = 1 }\nlifecycle { create_before_destroy = true }", onDestroy),
		},
		{name: "count is now zero", before: old, config: provisioned("count = 0", onDestroy), changes: list("delete terraform_data.a[0]"), problems: fails},
		{
			name: "in a removed block", before: old, changes: list("delete terraform_data.a"), problems: fails,
			config: "removed {\nfrom = terraform_data.a\nprovisioner \"local-exec\" {\n" + onDestroy + "\n}\n}",
		},
		{
			name: "in a parent's removed block", before: "module \"m\" { source = \"./m\" }\n-- m/main.tf --\n" + old,
			changes: list("delete module.m.terraform_data.a"), problems: fails,
			config: "removed {\nfrom = module.m.terraform_data.a\nprovisioner \"local-exec\" {\n" + onDestroy + "\n}\n}",
		},
		{name: "validated", config: provisioned("", "when = destroy\ncommand = nosuch()"), changes: list("create terraform_data.a"), problems: list("unknown-function")},
	})
}

func TestConnectionBlocksAreChecked(t *testing.T) {
	const command, own = `command = "a"`, "command = \"a\"\nconnection { user = \"a\" }"
	created := list("create terraform_data.a")
	run(t, []example{
		{name: "no host", config: provisioned(`connection { user = "a" }`, command), changes: created, problems: list("missing-argument")},
		{name: "no host in its own", config: provisioned("", own), changes: created, problems: list("missing-argument")},
		{name: "the resource's host counts", config: provisioned(`connection { host = "a" }`, own), changes: created},
		{name: "misspelt", config: provisioned("connection {\nhost = \"a\"\nusr = 1\n}", command), changes: created, problems: list("unsupported-argument")},
		{name: "no provisioner uses it", config: "resource \"terraform_data\" \"a\" {\nconnection { hots = 1 }\n}", changes: created},
		{
			name: "a variable, for a destroy", changes: created, problems: list("invalid-destroy-reference"),
			config: "variable \"v\" { default = 1 }\n" + provisioned("connection { host = var.v }", "when = destroy\n"+command),
		},
	})
}

func TestAConnectionBlockAsksForNoPrivateKey(t *testing.T) {
	result := example{config: provisioned("", "command = file(\"run.sh\")\nconnection {\nhost = \"a\"\nprivate_key = file(\"id_rsa\")\n}")}.plan()
	if len(result.Needs) != 1 || result.Needs[0].Path != "run.sh" {
		t.Errorf("needs: %+v", result.Needs)
	}
}
