package pipeline_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func TestVariableSources(t *testing.T) {
	const config = `variable "k" { type = set(string) }
		resource "acme_box" "a" { for_each = var.k }`
	env := map[string]string{"k": `["env"]`}
	tfvars, auto := "\n-- terraform.tfvars --\nk = [\"tfvars\"]", "\n-- b.auto.tfvars.json --\n{\"k\": [\"b\"]}\n-- a.auto.tfvars --\nk = [\"a\"]"
	file, flag := wire.VarFlag{File: "x.tfvars", Content: wire.Content(`k = ["file"]`)}, wire.VarFlag{Var: `k=["flag"]`}
	created := func(key string) []string { return list("create acme_box.a[" + key + "]") }
	run(t, []example{
		{name: "none", config: config, changes: created("*"), assumed: list("for-each")},
		{name: "environment", config: config, options: wire.Options{EnvVars: env}, changes: created(`"env"`)},
		{name: "terraform.tfvars", config: config + tfvars, options: wire.Options{EnvVars: env}, changes: created(`"tfvars"`)},
		{name: "the last auto file", config: config + tfvars + auto, changes: created(`"b"`)},
		{name: "a flag after a file", config: config + auto, options: wire.Options{VarFlags: []wire.VarFlag{file, flag}}, changes: created(`"flag"`)},
		{name: "a file after a flag", config: config, options: wire.Options{VarFlags: []wire.VarFlag{flag, file}}, changes: created(`"file"`)},
		{name: "JSON", config: config, options: wire.Options{VarFlags: []wire.VarFlag{flag}, Variables: []byte(`{"k": ["json"]}`)}, changes: created(`"json"`)},
	})
}

func TestLanguage(t *testing.T) {
	run(t, []example{
		{
			name: "optional attributes and nullable",
			config: `module "m" {
					source = "./m"
					size   = null
					disks  = { a = {}, b = { copies = 2 } }
				}
				-- m/main.tf --
				variable "size" {
					default  = 1
					nullable = false
				}
				variable "disks" { type = map(object({ copies = optional(number, 1) })) }
				resource "acme_box" "a" { count = var.size + var.disks.a.copies }`,
			changes: list("create module.m.acme_box.a[0]", "create module.m.acme_box.a[1]"),
		},
		{
			name: "a data value settles a count",
			config: `data "acme_zones" "all" {}
				resource "acme_box" "a" { count = length(data.acme_zones.all.names) }`,
			options: wire.Options{Data: []byte(`{"data.acme_zones.all": {"names": ["x"]}}`)},
			changes: list("create acme_box.a[0]"),
		},
		{
			name: "a data source that is given values twice",
			config: `data "acme_zones" "all" {}
				resource "acme_box" "a" { count = length(data.acme_zones.all.names) }`,
			options: wire.Options{Data: []byte(`{"data.acme_zones.all": {"names": ["x", "y"]}, "data.acme_zones.all": {"names": ["x"]}}`)},
			changes: list("create acme_box.a[0]"), problems: list("data-repeated"),
			says: list("more than one entry for data.acme_zones.all"),
		},
		{
			name: "an attribute that the provider fills in while planning",
			config: `resource "aws_acm_certificate" "a" { domain_name = "example.com" }
				resource "acme_record" "a" { for_each = { for o in aws_acm_certificate.a.domain_validation_options : o.domain_name => o } }`,
			changes: list("create acme_record.a[*]", "create aws_acm_certificate.a"), assumed: list("for-each"),
		},
		{
			name: "two modules that are not at hand may use each other",
			config: `module "a" {
					source = "acme/a/aws"
					peer   = module.b.id
				}
				module "b" {
					source = "acme/b/aws"
					peer   = module.a.id
				}`,
			assumed: list("module", "module"),
		},
		{
			name: "a source from a variable",
			config: `variable "kind" { default = "m" }
				module "m" { source = "./${var.kind}" }
				-- m/main.tf --
				resource "acme_box" "a" {}`,
			options: wire.Options{Engine: wire.OpenTofu}, changes: list("create module.m.acme_box.a"),
		},
		{
			name:    "the workspace and the module's path",
			config:  `resource "acme_box" "a" { for_each = toset(["${terraform.workspace}${path.module}"]) }`,
			options: wire.Options{Workspace: "prod"}, changes: list(`create acme_box.a["prod."]`),
		},
		{
			name: "an ephemeral resource is no step",
			config: `ephemeral "acme_token" "a" {}
				resource "acme_box" "a" { token_wo = ephemeral.acme_token.a.value }`,
			changes: list("create acme_box.a"),
		},
	})
}

func TestMistakes(t *testing.T) {
	box := list("create acme_box.main")
	with := func(text string) string { return "resource \"acme_box\" \"main\" {}\n" + text }
	run(t, []example{
		{name: "a misspelt resource", config: with(`output "o" { value = acme_box.mian.id }`), changes: box,
			problems: list("undeclared-reference"), says: list(`Did you mean "acme_box.main"?`, `value = acme_box.mian.id`)},
		{name: "a misspelt variable", config: with("variable \"region\" {}\nlocals { r = var.regoin }"), changes: box,
			problems: list("undeclared-reference"), says: list(`Did you mean "region"?`)},
		{name: "a misspelt attribute", config: "resource \"terraform_data\" \"a\" {}\nlocals { r = terraform_data.a.ouput }",
			changes: list("create terraform_data.a"), problems: list("unknown-attribute"), says: list(`Did you mean "output"?`)},
		{name: "a misspelt target", config: with(""), options: wire.Options{Targets: list("acme_box.mian")},
			problems: list("option-unmatched"), says: list(`Did you mean "acme_box.main"?`)},
		{name: "a missing key", config: "resource \"acme_box\" \"a\" { count = 0 }\nlocals { id = acme_box.a.id }", problems: list("missing-key")},
		{name: "a block that refers to itself", config: `resource "acme_box" "main" { peer = acme_box.main.id }`, changes: box, problems: list("self-reference")},
		{name: "a local that refers to itself", config: `locals { a = local.a }`, problems: list("self-reference")},
		{name: "an unknown alias", config: `resource "acme_box" "main" { provider = acme.west }`, changes: box, problems: list("provider-missing")},
		{name: "a list for for_each", config: `resource "acme_box" "a" { for_each = ["x"] }`,
			changes: list("create acme_box.a[*]"), problems: list("invalid-repetition")},
		{name: "a sensitive for_each", config: `resource "acme_box" "a" { for_each = toset([sensitive("x")]) }`,
			changes: list("create acme_box.a[*]"), problems: list("invalid-repetition")},
		{name: "a huge count", config: `resource "acme_box" "a" { count = 1e12 }`, problems: list("limit-instances")},
		{name: "a failed validation", config: "variable \"n\" {\n default = 0\n validation {\n condition = var.n > 0\n error_message = \"Too few.\"\n }\n}",
			problems: list("condition-failed"), says: list("Too few.")},
		{name: "a value of the wrong type", config: `variable "n" { type = number }`, options: wire.Options{VarFlags: []wire.VarFlag{{Var: "n=x"}}},
			problems: list("variable-value")},
		{name: "a move from what is still there", config: with("moved {\n from = acme_box.main\n to = acme_box.b\n}"), changes: box, problems: list("moved-still-declared")},
		{name: "moves in a loop", config: "moved {\n from = acme_box.a\n to = acme_box.b\n}\nmoved {\n from = acme_box.b\n to = acme_box.a\n}", problems: list("moved-loop")},
		{name: "an import to no instance", config: with("import {\n to = acme_box.main[1]\n id = \"x\"\n}"), changes: box, problems: list("import-target")},
		{name: "no files", config: "-- README.md --\nhello", problems: list("no-configuration")},
		{name: "no files on either side", config: "-- a.txt --\nnew", before: "-- a.txt --\nold", problems: list("no-configuration")},
		{name: "only the other tool's files", config: "-- main.tofu --\n" + with(""), before: "-- main.tofu --\n\n", options: wire.Options{Engine: wire.Terraform}, problems: list("no-configuration", "other-engine")},
		{name: "no files any more", config: "-- a.txt --\nnew", before: with(""), changes: list("delete acme_box.main")},
	})
}

func TestMistakesInWhatIsNotPlanned(t *testing.T) {
	run(t, []example{
		{name: "a resource with no instances", config: "resource \"acme_box\" \"a\" {\n count = 0\n n = lenght(count.index)\n}", problems: list("unknown-function")},
		{
			name:     "a module with no instances",
			config:   "module \"m\" {\n source = \"./m\"\n count = 0\n}\n-- m/main.tf --\nlocals { a = lenght([]) }",
			problems: list("unknown-function"),
		},
		{name: "an index that only an instance would reach", config: "variable \"none\" { default = [] }\nresource \"acme_box\" \"a\" {\n count = 0\n n = var.none[0]\n}"},
		{
			name:    "a provisioner",
			config:  "resource \"acme_box\" \"a\" {\n provisioner \"local-exec\" { command = each.key }\n}",
			changes: list("create acme_box.a"), problems: list("misplaced-reference"),
		},
	})
}

func TestConnectionNeedsNoFile(t *testing.T) {
	result := example{config: "resource \"acme_box\" \"a\" {\n connection { private_key = file(\"key.pem\") }\n}"}.plan()
	for _, need := range result.Needs {
		if need.Path == "key.pem" {
			t.Errorf("the plan asks for %s", need.Path)
		}
	}
}

func TestEphemeralValues(t *testing.T) {
	const source = `ephemeral "random_password" "a" {}` + "\n"
	run(t, []example{
		{
			name: "in a write-only argument", config: source + `resource "aws_db_instance" "a" { password_wo = ephemeral.random_password.a.result }`,
			changes: list("create aws_db_instance.a"),
		},
		{
			name: "in one that is stored", config: source + `resource "aws_db_instance" "a" { password = ephemeral.random_password.a.result }`,
			changes: list("create aws_db_instance.a"), problems: list("ephemeral-stored"),
		},
	})
}
