package pipeline_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func TestStateInventsNoChange(t *testing.T) {
	run(t, []example{
		{
			name: "defaults, computed attributes, numbers as strings, null against empty",
			config: `resource "aws_lb_target_group" "a" {
				name = "a"
				port = "80"
				deregistration_delay = 30
				tags = {}
				proxy_protocol_v2 = false
				health_check { path = "/" }
			}`,
			state: []stored{{"aws_lb_target_group.a", `{"id": "tg", "arn": "arn:tg", "name": "a", "port": 80, "deregistration_delay": "30", "tags": null,
				"proxy_protocol_v2": null, "target_type": "instance", "health_check": [{"path": "/", "interval": 30, "enabled": true}], "stickiness": [{"enabled": false}]}`, ""}},
		},
		{
			name: "blocks in another order",
			config: `resource "aws_security_group" "a" {
				ingress { from_port = 443 }
				ingress { from_port = 80 }
			}`,
			state:   []stored{{"aws_security_group.a", `{"id": "sg", "ingress": [{"from_port": 80, "self": false}, {"from_port": 443, "self": false}]}`, ""}},
			assumed: list("reordered"),
		},
		{
			name:   "a policy with other spacing",
			config: `resource "aws_iam_policy" "a" { policy = jsonencode({ Version = "2012-10-17", Statement = [] }) }`,
			state:  []stored{{"aws_iam_policy.a", `{"id": "p", "policy": "{\n  \"Version\": \"2012-10-17\",\n  \"Statement\": []\n}"}`, ""}},
		},
		{
			name:   "a block written in JSON",
			config: "-- main.tf.json --\n" + `{"resource": {"acme_box": {"a": {"disk": {"size": 1}}}}}`,
			state:  []stored{{"acme_box.a", `{"id": "b", "disk": [{"size": 1, "kind": "ssd"}]}`, ""}},
		},
		{
			name: "a variable with no value",
			config: `variable "name" {}
				resource "aws_iam_role" "a" { name = "${var.name}-role" }`,
			state:   []stored{{"aws_iam_role.a", `{"id": "x-role", "name": "x-role"}`, ""}},
			assumed: list("unchanged"),
			says:    list("Set name with -var"),
		},
		{
			name: "a data source's last result",
			config: `data "aws_ami" "a" { name_regex = "one" }
				resource "aws_instance" "a" { ami = data.aws_ami.a.id }`,
			state:   []stored{{"data.aws_ami.a", `{"id": "ami-1", "name_regex": "one"}`, ""}, {"aws_instance.a", `{"id": "i", "ami": "ami-1"}`, ""}},
			assumed: list("data-from-state"),
		},
		{
			name: "a count that is not known offline",
			config: `variable "n" {}
				resource "acme_box" "a" { count = var.n }`,
			state:   []stored{{"acme_box.a[0]", `{"id": "0"}`, ""}, {"acme_box.a[1]", `{"id": "1"}`, ""}},
			assumed: list("count"),
		},
		{
			name: "an ignored tag",
			config: `resource "aws_vpc" "a" {
				tags = { Name = "a" }
				lifecycle { ignore_changes = [tags["Owner"], cidr_block] }
				cidr_block = "10.1.0.0/16"
			}`,
			state: []stored{{"aws_vpc.a", `{"id": "v", "cidr_block": "10.0.0.0/16", "tags": {"Name": "a", "Owner": "b"}}`, ""}},
		},
		{
			name:    "a module that is not at hand",
			config:  `module "m" { source = "acme/box/aws" }`,
			state:   []stored{},
			assumed: list("module"),
			says:    list("--module acme/box/aws=DIR"),
		},
	})
}

func TestStateShowsChanges(t *testing.T) {
	run(t, []example{
		{
			name: "a replacement reaches what holds the id",
			config: `resource "aws_subnet" "a" { cidr_block = "10.0.9.0/24" }
				resource "aws_route_table_association" "a" { subnet_id = aws_subnet.a.id }`,
			state: []stored{
				{"aws_subnet.a", `{"id": "s", "cidr_block": "10.0.1.0/24"}`, ""},
				{"aws_route_table_association.a", `{"id": "r", "subnet_id": "s"}`, `"aws_subnet.a"`},
			},
			changes: list("replace aws_route_table_association.a (subnet_id)", "replace aws_subnet.a (cidr_block)"),
		},
		{
			name:    "a tag is removed",
			config:  `resource "aws_vpc" "a" { tags = { Name = "a" } }`,
			state:   []stored{{"aws_vpc.a", `{"id": "v", "tags": {"Name": "a", "Owner": "b"}}`, ""}},
			changes: list("update aws_vpc.a (tags)"),
		},
		{
			name:    "an argument of unknown effect",
			config:  `resource "acme_box" "a" { size = 2 }`,
			state:   []stored{{"acme_box.a", `{"id": "b", "size": 1}`, ""}},
			changes: list("may-replace acme_box.a (size)"),
			assumed: list("may-replace"),
		},
		{
			name:    "the user's facts settle it",
			config:  `resource "acme_box" "a" { size = 2 }`,
			state:   []stored{{"acme_box.a", `{"id": "b", "size": 1}`, ""}},
			options: wire.Options{Facts: []wire.Document{[]byte(`{"format_version": 1, "types": {"acme_box": {"always": ["size"]}}}`)}},
			changes: list("replace acme_box.a (size)"),
		},
		{
			name:   "a link is removed, with no facts",
			config: `resource "acme_service" "a" {}`,
			state: []stored{
				{"acme_store.a", `{"id": "store-1"}`, ""},
				{"acme_service.a", `{"id": "s", "link": [{"store": "store-1"}], "region": "x"}`, `"acme_store.a"`},
			},
			changes: list("may-replace acme_service.a (link)", "delete acme_store.a"),
			assumed: list("may-replace"),
		},
		{
			name: "a data source is asked something else",
			config: `data "aws_ami" "a" { name_regex = "two" }
				resource "aws_instance" "a" { ami = data.aws_ami.a.id }`,
			state:   []stored{{"data.aws_ami.a", `{"id": "ami-1", "name_regex": "one"}`, ""}, {"aws_instance.a", `{"id": "i", "ami": "ami-1"}`, ""}},
			changes: list("replace aws_instance.a (ami)"),
			assumed: list("changed"),
		},
		{
			name: "a new id joins a list that is not known offline",
			config: `variable "groups" {}
				resource "aws_security_group" "new" {}
				resource "aws_instance" "a" { vpc_security_group_ids = concat(var.groups, [aws_security_group.new.id]) }`,
			state:   []stored{{"aws_instance.a", `{"id": "i", "vpc_security_group_ids": ["sg-1"]}`, ""}},
			changes: list("update aws_instance.a (vpc_security_group_ids)", "create aws_security_group.new"),
		},
		{
			name: "keepers and triggers",
			config: `resource "random_id" "a" { keepers = { v = 2 } }
				resource "null_resource" "a" { triggers = { id = random_id.a.hex } }
				resource "time_static" "a" { triggers = { v = 1 } }`,
			state: []stored{
				{"random_id.a", `{"id": "r", "hex": "ab", "keepers": {"v": "1"}}`, ""},
				{"null_resource.a", `{"id": "n", "triggers": {"id": "ab"}}`, `"random_id.a"`},
				{"time_static.a", `{"id": "t", "triggers": {"v": "1"}}`, ""},
			},
			changes: list("replace null_resource.a (triggers)", "replace random_id.a (keepers)"),
		},
		{
			name:   "with the previous configuration too, a removed argument shows",
			before: "resource \"acme_box\" \"a\" {\n size = 1\n note = \"n\"\n}",
			config: `resource "acme_box" "a" { size = 1 }`,
			state:  []stored{{"acme_box.a", `{"id": "b", "size": 1, "note": "n", "zone": "z"}`, ""}},

			changes: list("may-replace acme_box.a (note)"),
			assumed: list("may-replace"),
		},
		{
			name:    "a state alone is a destroy",
			state:   []stored{{"acme_box.a", `{"id": "b"}`, ""}},
			changes: list("delete acme_box.a"),
			assumed: list("no-configuration"),
		},
	})
}

func TestComputedIDsAreNotLinks(t *testing.T) {
	network := []stored{{"aws_vpc.a", `{"id": "v"}`, ""}, {"aws_subnet.a", `{"id": "s"}`, ""}}
	const blocks = "resource \"aws_vpc\" \"a\" {}\nresource \"aws_subnet\" \"a\" {}\n"
	run(t, []example{
		{
			name:   "a reference becomes the id that it gave",
			config: blocks + `resource "aws_lb" "a" { subnets = ["s"] }`,
			state: append(network, stored{
				"aws_lb.a", `{"id": "l", "subnets": ["s"], "vpc_id": "v", "subnet_mapping": [{"subnet_id": "s"}]}`, `"aws_subnet.a", "aws_vpc.a"`,
			}),
		},
		{
			name: "the dependency is in a module that is not at hand",
			config: `module "net" { source = "acme/net/aws" }
				resource "acme_box" "a" { subnet = module.net.subnet }`,
			state: []stored{
				{"module.net.aws_vpc.a", `{"id": "v"}`, ""},
				{"acme_box.a", `{"id": "b", "subnet": "s", "vpc": "v"}`, `"module.net.aws_vpc.a"`},
			},
			assumed: list("module", "unchanged"),
		},
		{
			name:    "an empty string leaves the choice to the provider",
			config:  `resource "aws_instance" "a" { availability_zone = "" }`,
			state:   []stored{{"aws_instance.a", `{"id": "i", "availability_zone": "eu-west-1a"}`, ""}},
			assumed: list("not-stored"),
		},
	})
}

func TestDataResultsInState(t *testing.T) {
	const subnet = "\n" + `resource "aws_subnet" "a" { vpc_id = data.aws_vpc.a.id }`
	state := []stored{
		{"data.aws_vpc.a", `{"id": "v", "default": true, "tags": {"Name": "a", "Owner": "b"}}`, ""},
		{"aws_subnet.a", `{"id": "s", "vpc_id": "v"}`, ""},
	}
	run(t, []example{
		{name: "a result holds more than was asked", config: `data "aws_vpc" "a" { default = true }` + subnet, state: state, assumed: list("data-from-state")},
		{name: "it is found by one of its tags", config: `data "aws_vpc" "a" { tags = { Name = "a" } }` + subnet, state: state, assumed: list("data-from-state")},
		{
			name:   "the result overwrites an argument that was not edited",
			before: `data "aws_vpc" "a" { default = false }` + subnet, config: `data "aws_vpc" "a" { default = false }` + subnet,
			state: state, assumed: list("data-from-state"),
		},
		{
			name:   "an argument is removed",
			before: `data "aws_vpc" "a" { default = true }` + subnet, config: `data "aws_vpc" "a" {}` + subnet,
			state: state, changes: list("replace aws_subnet.a (vpc_id)"), assumed: list("changed"),
		},
	})
}

func TestDocumentsInState(t *testing.T) {
	policy := []stored{{"aws_iam_policy.a", `{"id": "p", "policy": "{\"Statement\":[{\"Action\":\"a\",\"Resource\":[\"x\",\"y\"]}]}"}`, ""}}
	task := []stored{{"aws_ecs_task_definition.a",
		`{"id": "t", "container_definitions": "[{\"cpu\":0,\"image\":\"app:1\",\"environment\":[{\"name\":\"A\"},{\"name\":\"Z\"}]}]"}`, ""}}
	taskOf := func(image string) string {
		return `resource "aws_ecs_task_definition" "a" {
			container_definitions = jsonencode([{ image = "` + image + `", environment = [{ name = "Z" }, { name = "A" }] }])
		}`
	}
	run(t, []example{
		{
			name:   "a policy as the API rewrites it",
			config: `resource "aws_iam_policy" "a" { policy = jsonencode({ Statement = [{ Sid = "", Action = ["a"], Resource = ["y", "x"] }] }) }`,
			state:  policy,
		},
		{
			name:   "a policy with another action",
			config: `resource "aws_iam_policy" "a" { policy = jsonencode({ Statement = [{ Action = ["a", "b"], Resource = ["x", "y"] }] }) }`,
			state:  policy, changes: list("update aws_iam_policy.a (policy)"),
		},
		{name: "a document with defaults added", config: taskOf("app:1"), state: task, assumed: list("not-stored")},
		{name: "a document with another value", config: taskOf("app:2"), state: task, changes: list("replace aws_ecs_task_definition.a (container_definitions)")},
	})
}

func TestStateAgainstPartlyKnownValues(t *testing.T) {
	run(t, []example{
		{
			name: "a name starts in another way",
			config: `variable "env" {}
				resource "aws_s3_bucket" "a" { bucket = "new-${var.env}" }`,
			state:   []stored{{"aws_s3_bucket.a", `{"id": "b", "bucket": "old-prod"}`, ""}},
			changes: list("replace aws_s3_bucket.a (bucket)"),
		},
		{
			name:    "the time of the plan is never that in state",
			config:  `resource "null_resource" "a" { triggers = { at = plantimestamp() } }`,
			state:   []stored{{"null_resource.a", `{"id": "n", "triggers": {"at": "2024-01-01T00:00:00Z"}}`, ""}},
			changes: list("replace null_resource.a (triggers)"),
		},
		{
			name:    "an argument that is not set is not at its default",
			config:  `resource "aws_security_group" "a" {}`,
			state:   []stored{{"aws_security_group.a", `{"id": "g", "description": "web"}`, ""}},
			assumed: list("not-default"),
		},
	})
}
