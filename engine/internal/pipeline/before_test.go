package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

// stack passes values that are not known offline through functions, modules, counts and nested blocks.
const stack = `
variable "unset" {}
data "aws_availability_zones" "all" {}
locals { label = "v1" }
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "zone" {
	count             = length(data.aws_availability_zones.all.names)
	vpc_id            = aws_vpc.main.id
	availability_zone = data.aws_availability_zones.all.names[count.index]
}
module "app" {
	source  = "./app"
	for_each = toset(["a", "b"])
	name    = "${md5(aws_vpc.main.id)}-${var.unset}-${local.label}"
	subnets = aws_subnet.zone[*].id
}
resource "acme_index" "all" { entries = { for k, m in module.app : k => m.endpoint } }
-- app/main.tf --
variable "name" { type = string }
variable "subnets" { type = list(string) }
resource "aws_eks_cluster" "this" {
	name = var.name
	vpc_config { subnet_ids = var.subnets }
}
output "endpoint" { value = try(aws_eks_cluster.this.vpc_config[0].cluster_security_group_id, "") }
`

func TestBefore(t *testing.T) {
	edit := func(from, to string) string { return strings.Replace(stack, from, to, 1) }
	run(t, []example{
		{name: "a configuration against itself", before: stack, config: stack, assumed: list("count")},
		{
			name: "a refactoring that keeps the value", before: stack, assumed: list("count"),
			config: edit("= aws_vpc.main.id", `= try("${aws_vpc.main.id}", null)`),
		},
		{
			name: "an edit beside a value that is not known offline", before: stack, config: edit(`"v1"`, `"v2"`),
			changes: list("may-replace acme_index.all (entries)",
				`replace module.app["a"].aws_eks_cluster.this (name)`, `replace module.app["b"].aws_eks_cluster.this (name)`),
			assumed: list("count", "may-replace"),
			says:    list("The value of local.label changes."),
		},
		{
			name: "an update keeps the id", before: stack, config: edit(`cidr_block = "10.0.0.0/16"`, "\ncidr_block = \"10.0.0.0/16\"\ntags = { a = 1 }\n"),
			changes: list("update aws_vpc.main (tags)"), assumed: list("count"),
		},
		{
			name:   "a move keeps the id",
			before: "resource \"aws_vpc\" \"a\" {}\nresource \"aws_subnet\" \"s\" { vpc_id = aws_vpc.a.id }",
			config: "resource \"aws_vpc\" \"b\" {}\nresource \"aws_subnet\" \"s\" { vpc_id = aws_vpc.b.id }\nmoved {\n from = aws_vpc.a\n to = aws_vpc.b\n}",
		},
		{
			name:    "timestamp changes every time",
			before:  `resource "null_resource" "a" { triggers = { at = timestamp() } }`,
			config:  `resource "null_resource" "a" { triggers = { at = timestamp() } }`,
			changes: list("replace null_resource.a (triggers)"),
		},
		{
			name:    "a variable for the new side only",
			before:  `resource "terraform_data" "a" { input = "old" }`,
			config:  "variable \"v\" {}\nresource \"terraform_data\" \"a\" { input = var.v }",
			options: wire.Options{VarFlags: []wire.VarFlag{{Var: "v=old"}}},
		},
		{
			name:    "a removed argument that the provider may compute",
			before:  `resource "aws_subnet" "a" { availability_zone = "x" }`,
			config:  `resource "aws_subnet" "a" {}`,
			changes: list("may-replace aws_subnet.a (availability_zone)"), assumed: list("may-replace"),
		},
		{
			name:     "a mistake in the previous configuration",
			before:   `resource "acme_box" "a" { size = var.gone }`,
			config:   `resource "acme_box" "a" { size = 1 }`,
			problems: list("undeclared-reference"), says: list("In the previous configuration"),
		},
		{
			name:     "a syntax error deletes nothing",
			before:   "resource \"acme_box\" \"a\" {}\nresource \"acme_box\" \"b\" {}",
			config:   "resource \"acme_box\" \"a\" {}\nresource",
			problems: list("syntax"),
		},
	})
}

func TestReplacementKeepsDefaults(t *testing.T) {
	config := func(name string) string {
		return `resource "aws_iam_role" "a" { name = "` + name + `" }
			resource "aws_iam_policy" "a" { path = aws_iam_role.a.path }
			resource "google_compute_network" "a" { name = "` + name + `" }
			resource "google_storage_bucket" "a" { project = google_compute_network.a.project }`
	}
	run(t, []example{{
		name: "a default and the provider's project", before: config("old"), config: config("new"),
		changes: list("replace aws_iam_role.a (name)", "replace google_compute_network.a (name)"),
	}})
}

func TestBeforeSaysWhatItCannotShow(t *testing.T) {
	const vpc = "\n" + `resource "aws_vpc" "a" {}`
	run(t, []example{
		{
			name:   "a provider's settings are edited",
			before: `provider "aws" { region = "a" }` + vpc, config: `provider "aws" { region = "b" }` + vpc,
			assumed: list("provider-settings"), says: list("region of provider.aws"),
		},
		{name: "they are not", before: `provider "aws" { region = "a" }` + vpc, config: `provider "aws" { region = "a" }` + vpc},
		{
			name:   "a module that is not at hand is removed",
			before: `module "m" { source = "acme/box/aws" }` + vpc, config: vpc,
			assumed: list("module"), says: list("Everything in it is destroyed"),
		},
		{
			name:    "one copy stands for two versions of a module",
			before:  `module "m" { source = "github.com/acme/box?ref=v1" }` + "\n-- box/main.tf --" + vpc,
			config:  `module "m" { source = "github.com/acme/box?ref=v2" }` + "\n-- box/main.tf --" + vpc,
			options: wire.Options{Modules: map[string]string{"github.com/acme/box": "box"}},
			assumed: list("module"), says: list("One copy of the module stands for both"),
		},
		{
			name:    "each version has its own copy",
			before:  `module "m" { source = "github.com/acme/box?ref=v1" }` + "\n-- box/main.tf --\n# v1" + vpc,
			config:  `module "m" { source = "github.com/acme/box?ref=v2" }` + "\n-- box/main.tf --" + vpc,
			options: wire.Options{Modules: map[string]string{"github.com/acme/box": "box"}},
		},
		{
			name:    "a remote module becomes a local one",
			before:  `module "m" { source = "acme/box/aws" }`,
			config:  `module "m" { source = "./box" }` + "\n-- box/main.tf --" + vpc,
			changes: list("create module.m.aws_vpc.a"), assumed: list("module"), says: list("shown as new"),
		},
		{
			name:   "a data source reads files",
			before: `data "archive_file" "a" { source_dir = "src" }`, config: `data "archive_file" "a" { source_dir = "src" }`,
			assumed: list("data-files"),
		},
		{
			name:    "a count that is not known offline is edited",
			before:  "variable \"on\" {}\n" + `resource "acme_box" "a" { count = var.on ? 1 : 0 }`,
			config:  "variable \"on\" {}\n" + `resource "acme_box" "a" { count = var.on ? 2 : 0 }`,
			changes: list("create acme_box.a[*]"), assumed: list("count"), says: list("Whether it is new depends on"),
		},
		{
			name:    "only the previous count is not known",
			before:  "variable \"n\" {}\nresource \"acme_box\" \"a\" { count = var.n }",
			config:  "variable \"n\" {}\nresource \"acme_box\" \"a\" { count = 1 }",
			changes: list("create acme_box.a[0]", "delete acme_box.a[*]"), assumed: list("previous-instances"),
			says: list("Its index is no longer below count", "depends on var.n"),
		},
		{
			name:    "only the previous for_each is not known",
			before:  "variable \"n\" {}\nresource \"acme_box\" \"a\" { for_each = var.n }",
			config:  "variable \"n\" {}\nresource \"acme_box\" \"a\" { for_each = {} }",
			changes: list("delete acme_box.a[*]"), assumed: list("previous-instances"), says: list("Its key is no longer in for_each"),
		},
		{
			name:   "false is written out",
			before: `resource "aws_db_instance" "a" {}`, config: `resource "aws_db_instance" "a" { storage_encrypted = false }`,
			assumed: list("zero-is-unset"),
		},
	})
}

func TestAProviderSettingThatIsWrittenOut(t *testing.T) {
	const (
		aws     = `provider "aws" { region = "us-east-1" }` + "\n"
		google  = `provider "google" { project = "shop" }` + "\n"
		network = `resource "google_compute_network" "n" { %s }`
		vpc     = `resource "aws_vpc" "v" { %s }`
	)
	run(t, []example{
		{name: "region is added", before: aws + fmt.Sprintf(vpc, ""), config: aws + fmt.Sprintf(vpc, `region = "us-east-1"`)},
		{name: "region is taken out", before: aws + fmt.Sprintf(vpc, `region = "us-east-1"`), config: aws + fmt.Sprintf(vpc, "")},
		{name: "project is added", before: google + fmt.Sprintf(network, ""), config: google + fmt.Sprintf(network, `project = "shop"`)},
		{
			name: "another region", before: aws + fmt.Sprintf(vpc, ""), config: aws + fmt.Sprintf(vpc, `region = "eu-west-1"`),
			changes: list("replace aws_vpc.v (region)"),
		},
	})
}

func TestANullOfAnotherTypeUpdatesAndDoesNotReplace(t *testing.T) {
	const unset, typed = `resource "terraform_data" "a" {}`, `resource "terraform_data" "a" { triggers_replace = tostring(null) }`
	updated := list("update terraform_data.a (triggers_replace)")
	run(t, []example{
		{name: "given a type", before: unset, config: typed, changes: updated},
		{name: "losing its type", before: typed, config: unset, changes: updated},
	})
}
