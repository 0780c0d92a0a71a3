package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/internal/pipeline"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

// call is a call of a registry module that is not at hand.
func call(name string, lines ...string) string {
	if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "source") }) {
		lines = append(lines, `source = "acme/db/aws"`)
	}
	return fmt.Sprintf("module %q {\n%s\n}\n", name, strings.Join(lines, "\n"))
}

func moved(from, to string) string { return fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", from, to) }

func settings(block string) string {
	return "terraform {\n" + strings.ReplaceAll(block, ";", "\n") + "\n}\n"
}

func requiresAWS(constraint string) string {
	return fmt.Sprintf("terraform {\nrequired_providers {\naws = { source = \"hashicorp/aws\", version = %q }\n}\n}\n", constraint)
}

func locksAWS(release string) string {
	return fmt.Sprintf("\n-- .terraform.lock.hcl --\nprovider \"registry.terraform.io/hashicorp/aws\" {\n  version = %q\n}\n", release)
}

func TestUnseen(t *testing.T) {
	const (
		orders   = `name = "orders"`
		queue    = `resource "aws_sqs_queue" "q" { name = "q" }` + "\n"
		usQueue  = "resource \"aws_sqs_queue\" \"q\" {\nprovider = aws.us\nname = \"q\"\n}\n"
		eu       = `provider "aws" { region = "eu-west-1" }` + "\n"
		us       = "provider \"aws\" {\nalias = \"us\"\nregion = \"us-east-1\"\n}\n"
		packs    = `data "archive_file" "z" { source_dir = "src" }` + "\n-- src/lib/main.py --\n"
		variable = `variable "names" { type = set(string) }` + "\n"
		inputs   = variable + "variable \"on\" { type = bool }\nvariable \"n\" { type = number }\n"
	)
	inDB := []stored{{"module.db.aws_db_instance.this", `{"id": "db-1"}`, ""}}
	reader := func(module string) string { return `resource "aws_subnet" "s" { vpc_id = ` + module + `.id }` + "\n" }
	for _, test := range []struct {
		example
		// unseen lists "action address cause...". A cause is its argument, or else its kind.
		unseen []string
		// found lists "severity title of the first fix".
		found []string
	}{
		{example: example{name: "the same call", before: call("db", orders), config: call("db", orders)}},
		{example: example{name: "another spelling", before: call("db", orders), config: call("db", `name = lower("ORDERS")`, `source = "registry.terraform.io/acme/db/aws"`)}},
		{example: example{name: "no previous configuration", config: call("db")}, unseen: list("create module.db new")},
		{example: example{name: "removed", before: call("db") + queue, config: queue}, unseen: list("delete module.db orphan")},
		{example: example{name: "forgotten", before: call("db"), config: "removed {\nfrom = module.db\nlifecycle { destroy = false }\n}"}},
		{
			example: example{name: "arguments", before: call("db", orders, "a = 1", "b = [1, 2]"), config: call("db", orders, "b = [2, 1]", "c = false")},
			unseen:  list("update module.db a b c"),
		},
		{
			example: example{name: "version", before: call("db", `version = "1.0.0"`) + reader("module.db"), config: call("db", `version = "2.0.0"`) + reader("module.db"), says: list("from 1.0.0 to 2.0.0")},
			unseen:  list("update module.db version"),
		},
		{
			example: example{name: "ref", before: call("db", `source = "github.com/acme/db?ref=v1"`), config: call("db", `source = "github.com/acme/db?ref=v2"`)},
			unseen:  list("update module.db version"),
		},
		{
			example: example{name: "another state key", before: settings(`backend "s3" { key = "a" }`) + queue, config: settings(`backend "s3" { key = "b" }`) + queue},
			unseen:  list("update terraform.backend backend"),
		},
		{
			example: example{name: "a first backend", before: queue, config: settings(`backend "gcs" {}`) + queue},
			unseen:  list("update terraform.backend backend"),
		},
		{
			example: example{name: "another cloud workspace", before: settings(`cloud {;workspaces { name = "a" };}`) + queue, config: settings(`cloud {;workspaces { name = "b" };}`) + queue},
			unseen:  list("update terraform.backend backend"),
		},
		{example: example{name: "a backend's locking", before: settings(`backend "s3" { key = "a" }`) + queue, config: settings(`backend "s3" {;key  = "a";use_lockfile = true;}`) + queue}},
		{example: example{name: "a backend with no objects yet", before: settings(`backend "s3" { key = "a" }`), config: settings(`backend "s3" { key = "b" }`)}},
		{example: example{name: "source", before: call("db"), config: call("db", `source = "other/db/aws"`)}, unseen: list("update module.db source")},
		{
			example: example{name: "passed providers", before: eu + us + call("db"), config: eu + us + call("db", "providers = { aws = aws.us }")},
			unseen:  list("update module.db provider"),
		},
		{
			example: example{
				name:   "another module's outputs",
				before: call("db", "a = 1") + call("app", `source = "acme/app/aws"`, "db = module.db.id"),
				config: call("db", "a = 2") + call("app", `source = "acme/app/aws"`, "db = module.db.id"),
			},
			unseen: list("update module.app upstream", "update module.db a"),
		},
		{
			example: example{name: "keys that are not known", before: variable + call("db", "for_each = var.names"), config: variable + call("db", "for_each = var.names")},
		},
		{
			example: example{name: "count becomes a switch", before: inputs + call("db", orders, `count = 1`), config: inputs + call("db", orders, `count = var.on ? 1 : 0`), says: list("destroyed, with everything in it, depends on var.on")},
			unseen:  list(`update module.db[0] instances`),
		},
		{
			example: example{name: "count becomes unknown", before: inputs + call("db", orders, `count = 1`), config: inputs + call("db", orders, `count = var.n`), says: list("destroyed, with everything in it, depends on var.n")},
			unseen:  list(`create module.db[*] new`, `update module.db[0] instances`),
		},
		{
			example: example{name: "keys become unknown", before: inputs + call("db", orders, `for_each = toset(["prod"])`), config: inputs + call("db", orders, `for_each = var.names`), says: list("destroyed, with everything in it, depends on var.names")},
			unseen:  list(`update module.db["prod"] instances`, `create module.db[*] new`),
		},
		{
			example: example{name: "a key becomes conditional", before: inputs + call("db", orders, `for_each = toset(["prod"])`), config: inputs + call("db", orders, `for_each = toset(var.on ? ["prod"] : [])`), says: list("destroyed, with everything in it, depends on var.on")},
			unseen:  list(`update module.db["prod"] instances`),
		},
		{
			example: example{name: "a key stays among unknown ones", before: inputs + call("db", orders, `for_each = toset(["prod"])`), config: inputs + call("db", orders, `for_each = setunion(var.names, ["prod"])`)},
			unseen:  list(`create module.db[*] new`),
		},
		{
			example: example{name: "a switch becomes count", before: inputs + call("db", orders, `count = var.on ? 1 : 0`), config: inputs + call("db", orders, `count = 1`), says: list("new depends on var.on")},
			unseen:  list(`create module.db[0] new`),
		},
		{
			example: example{name: "keys become known", before: inputs + call("db", orders, `for_each = var.names`), config: inputs + call("db", orders, `for_each = toset(["prod"])`), says: list("new depends on var.names")},
			unseen:  list(`create module.db["prod"] new`, `delete module.db[*] orphan`),
		},
		{
			example: example{name: "gains an unknown count", before: inputs + call("db", orders), config: inputs + call("db", orders, `count = var.on ? 1 : 0`)},
			unseen:  list(`delete module.db orphan`, `create module.db[*] new`),
			found:   list("warning Add a moved block from module.db to module.db[0]"),
		},
		{
			example: example{name: "gains unknown keys", before: inputs + call("db", orders), config: inputs + call("db", orders, `for_each = var.names`)},
			unseen:  list(`delete module.db orphan`, `create module.db[*] new`),
			found:   list("warning Move module.db to the key that it should have in module.db"),
		},
		{
			example: example{name: "gains count", before: call("db", orders), config: call("db", orders, "count = 1")},
			unseen:  list("delete module.db orphan", "create module.db[0] new"), found: list("error Add a moved block from module.db to module.db[0] (verified)"),
		},
		{example: example{name: "OpenTofu moves it by itself", before: call("db", orders), config: call("db", orders, "count = 1"), options: wire.Options{Engine: wire.OpenTofu}}},
		{
			example: example{name: "loses count", before: call("db", orders, "count = 1"), config: call("db", `name = "other"`)},
			unseen:  list("create module.db new", "delete module.db[0] orphan"), found: list("error Add a moved block from module.db[0] to module.db (verified)"),
		},
		{
			example: example{name: "gains for_each", before: call("db", orders), config: call("db", "name = each.key", `for_each = toset(["carts", "orders"])`)},
			unseen:  list("delete module.db orphan", `create module.db["carts"] new`, `create module.db["orders"] new`),
			found:   list(`error Add a moved block from module.db to module.db["orders"] (verified)`),
		},
		{
			example: example{name: "gains equal instances", before: call("db", orders), config: call("db", orders, "count = 2")},
			unseen:  list("delete module.db orphan", "create module.db[0] new", "create module.db[1] new"), found: list("error Add a moved block from module.db to module.db[0]"),
		},
		{
			example: example{name: "renamed", before: call("db", orders), config: call("orders", orders)},
			unseen:  list("delete module.db orphan", "create module.orders new"), found: list("error Add a moved block from module.db to module.orders (verified)"),
		},
		{
			example: example{name: "renamed and edited", before: call("db", orders, "a = 1", "b = 1"), config: call("orders", orders, "a = 1", "b = 2")},
			unseen:  list("delete module.db orphan", "create module.orders new"), found: list("warning Add a moved block from module.db to module.orders"),
		},
		{
			example: example{name: "one key goes and another comes", before: call("db", "name = each.key", "a = 1", "b = 1", `for_each = toset(["a"])`), config: call("db", "name = each.key", "a = 1", "b = 1", `for_each = toset(["b"])`)},
			unseen:  list(`delete module.db["a"] orphan`, `create module.db["b"] new`),
		},
		{example: example{name: "renamed with a moved block", before: call("db", orders) + reader("module.db"), config: call("orders", orders) + reader("module.orders") + moved("module.db", "module.orders")}},
		{example: example{name: "only a state", state: inDB, config: call("db")}, unseen: list("update module.db not-compared")},
		{example: example{name: "a state and the same call", state: inDB, before: call("db"), config: call("db")}},
		{
			example: example{name: "gains count, with a state", state: inDB, config: call("db", "count = 1"), changes: list("delete module.db.aws_db_instance.this")},
			unseen:  list("create module.db[0] new"), found: list("error Add a moved block from module.db to module.db[0] (verified)"),
		},
		{example: example{name: "destroy", before: call("db"), config: call("db"), options: wire.Options{Destroy: true}}, unseen: list("delete module.db destroy-mode")},
		{
			example: example{name: "targets", before: call("a", "x = 1") + call("b", "x = 1"), config: call("a", "x = 2") + call("b", "x = 2"), options: wire.Options{Targets: list("module.b")}},
			unseen:  list("update module.b x"),
		},

		{example: example{name: "a packed file is edited", before: packs + "1", config: packs + "2"}, unseen: list("update data.archive_file.z files")},
		{example: example{name: "no packed file is edited", before: packs + "1", config: packs + "1"}},

		{example: example{name: "another alias", before: eu + us + queue, config: eu + us + usQueue, says: list("differs in region")}, unseen: list("update aws_sqs_queue.q provider")},
		{example: example{name: "another alias, with a state", state: []stored{{"aws_sqs_queue.q", `{"name": "q"}`, ""}}, config: eu + us + usQueue}, unseen: list("update aws_sqs_queue.q provider")},
		{example: example{name: "an alias with the same settings", before: eu + queue, config: eu + strings.Replace(us, "us-east-1", "eu-west-1", 1) + usQueue}},
		{example: example{name: "edited settings", before: eu + queue, config: strings.Replace(eu, "eu-west-1", "eu-west-2", 1) + queue}, unseen: list("update provider.aws region")},
		{example: example{name: "another region than in state", state: []stored{{"aws_sqs_queue.q", `{"name": "q", "region": "us-east-1"}`, ""}}, config: eu + queue}, unseen: list("update provider.aws provider")},
		{example: example{name: "another region than in the ARN", state: []stored{{"aws_sqs_queue.q", `{"name": "q", "arn": "arn:aws:sqs:us-east-1:1:q"}`, ""}}, config: eu + queue}, unseen: list("update provider.aws provider")},
		{example: example{name: "the region in state", state: []stored{{"aws_sqs_queue.q", `{"name": "q", "region": "eu-west-1"}`, ""}}, config: eu + queue}},
		{example: example{name: "a region of its own", state: []stored{{"aws_sqs_queue.q", `{"region": "us-east-1"}`, ""}}, config: eu + `resource "aws_sqs_queue" "q" { region = "us-east-1" }`}},
		{example: example{name: "a global object", state: []stored{{"aws_iam_user.u", `{"name": "u", "arn": "arn:aws:iam::1:user/u"}`, ""}}, config: eu + `resource "aws_iam_user" "u" { name = "u" }`}},
		{example: example{name: "an unused provider", before: eu + us + queue, config: eu + strings.Replace(us, "us-east-1", "us-east-2", 1) + queue}},
		{example: example{name: "a major version", before: requiresAWS("~> 4.0") + queue, config: requiresAWS("~> 5.0") + queue, says: list("from ~> 4.0 to ~> 5.0")}, unseen: list("update provider.aws version")},
		{example: example{name: "a minor version", before: requiresAWS("~> 5.1") + queue, config: requiresAWS(">= 5.2, < 6.0.0") + queue}},
		{example: example{name: "a locked major version", before: queue + locksAWS("5.9.0"), config: queue + locksAWS("6.1.0")}, unseen: list("update provider.aws version")},
		{example: example{name: "a floor below the locked version", before: requiresAWS(">= 3") + queue + locksAWS("5.9.0"), config: requiresAWS(">= 4") + queue + locksAWS("5.9.0")}},
		{example: example{name: "a new lock file", before: requiresAWS(">= 3") + queue, config: requiresAWS(">= 3") + queue + locksAWS("5.9.0")}},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := test.plan()
			if err := scenario.CheckInvariants(result); err != nil || result.Outcome != wire.OutcomeOK {
				t.Fatal(err, result.Diagnostics)
			}
			var unseen, found, changes []string
			var texts string
			for _, u := range result.Unseen {
				line := string(u.Action) + " " + u.Address
				for _, cause := range u.Causes {
					if texts += cause.Text; cause.Argument != "" {
						line += " " + cause.Argument
					} else {
						line += " " + cause.Kind
					}
				}
				unseen = append(unseen, line)
			}
			for _, f := range result.Findings {
				found = append(found, string(f.Severity)+" "+f.Fixes[0].Title+map[bool]string{true: " (verified)"}[f.Fixes[0].Verified])
			}
			for _, c := range result.Changes {
				if c.Action != wire.NoOp {
					changes = append(changes, describe(c))
				}
			}
			if diff := cmp.Diff([][]string{test.unseen, test.found, test.changes}, [][]string{unseen, found, changes}); diff != "" {
				t.Errorf("unseen, findings and changes (-want +got):\n%s", diff)
			}
			for _, want := range test.says {
				if !strings.Contains(texts, want) {
					t.Errorf("the causes do not say %q: %s", want, texts)
				}
			}
		})
	}
}

func TestTheMovedBlockOfAnUnseenModuleIsVerifiedBesideItsReaders(t *testing.T) {
	const reader = `resource "aws_subnet" "s" { vpc_id = module.db%s.id }`
	result := example{before: call("db") + fmt.Sprintf(reader, ""), config: call("db", "count = 1") + fmt.Sprintf(reader, "[0]")}.plan()
	if len(result.Findings) != 1 || !result.Findings[0].Fixes[0].Verified {
		t.Errorf("want one finding with a verified fix: %+v", result.Findings)
	}
}

func TestAFileThatADataSourceWritesNeedNotExistYet(t *testing.T) {
	const config = `
data "archive_file" "z" { output_path = "out.zip" }
resource "terraform_data" "a" { input = filebase64sha256(%s) }`
	for path, want := range map[string]wire.Outcome{"data.archive_file.z.output_path": wire.OutcomeOK, `"out.zip"`: wire.OutcomeError} {
		result := pipeline.Run(&wire.Request{
			Files:   files(fmt.Sprintf(config, path)),
			Answers: []wire.Answer{{Need: wire.Need{Path: "out.zip", Kind: wire.NeedFile}, Missing: true}},
		}, new(pipeline.Cache))
		if result.Outcome != want {
			t.Errorf("with %s the outcome is %s, want %s", path, result.Outcome, want)
		}
	}
}
