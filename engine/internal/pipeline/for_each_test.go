package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

func TestAForEachThatIsSureToBeNoMapOrSetIsRefused(t *testing.T) {
	const existing = `resource "acme_subnet" "s" { count = 2 }
		resource "acme_net" "n" { zones = ["a", "b"] }
		variable "list" { type = list(string) }
		variable "set" { type = set(string) }
		variable "on" { type = bool }
		locals { ids = acme_subnet.s[*].id }
		module "m" {
			source  = "./m"
			untyped = local.ids
		}
		-- m/main.tf --
		variable "untyped" {}
		output "passed" { value = var.untyped }
		output "set" { value = toset(var.untyped) }`
	for expr, want := range map[string]bool{
		"acme_subnet.s[*].id": true, "[acme_net.n.id]": true, "[for s in acme_subnet.s : s.id]": true, "concat(local.ids, [])": true,
		"local.ids": true, "var.list": true, "module.m.passed": true, "var.on ? local.ids : []": true, "try(local.ids, [])": true,
		"acme_net.n.id": true, `"${acme_net.n.id}-a"`: true, "toset(acme_subnet.s)": true,

		"toset(local.ids)": false, "var.set": false, "module.m.set": false, "var.on ? var.set : []": false,
		"acme_net.n.zones": false, "try(acme_net.n.peers, [])": false, "{ for i, id in local.ids : i => id }": false,
	} {
		before := strings.ReplaceAll(existing, "\t", "")
		result := example{before: before, config: "resource \"acme_route\" \"r\" { for_each = " + expr + " }\n" + before}.plan()
		refused := slices.ContainsFunc(result.Diagnostics, func(d wire.Diagnostic) bool { return d.ID == "invalid-repetition" })
		if refused != want || (result.Outcome == wire.OutcomeError) != want {
			t.Errorf("%s: refused is %v, and the outcome %s", expr, refused, result.Outcome)
		}
	}
}
