package pipeline_test

import (
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

const byWorkspace = `locals {
  envs = { prod = 1 }
  size = local.envs[terraform.workspace]
}
`

func TestAnErrorOnBothSidesIsSaidOnce(t *testing.T) {
	const other = "locals {\n  other = [][0]\n}\n"
	run(t, []example{
		{
			name: "on another line", before: byWorkspace, config: "\n\n" + byWorkspace,
			assumed: list("workspace"), problems: list("invalid-index"), says: list("The previous configuration has the same error."),
		},
		{
			name: "beside one that is mended", before: other + byWorkspace, config: byWorkspace,
			assumed: list("workspace"), problems: list("invalid-index", "invalid-index"), says: list("In the previous configuration: "),
		},
		{
			name: "the same words about another line", before: other, config: strings.Replace(other, "other", "another", 1),
			problems: list("invalid-index", "invalid-index"),
		},
		{
			name: "with no place", before: "locals {}", config: "locals {}",
			options: wire.Options{VarFlags: []wire.VarFlag{{File: "gone.tfvars"}}}, problems: list("var-file-missing"),
		},
	})
}

func TestAnErrorNamesTheFlagThatWouldSettleIt(t *testing.T) {
	const (
		workspace = "--workspace NAME"
		env       = "-var 'env=VALUE'"
		declared  = "variable \"env\" { default = \"\" }\nvariable \"other\" { default = 1 }\n"
		validated = `variable "env" {
  default = ""
  validation {
    condition     = var.env != ""
    error_message = "Name the environment"
  }
}
`
	)
	for _, c := range []struct {
		example
		want string
	}{
		{example{name: "workspace as a key", config: byWorkspace}, workspace},
		{example{name: "only the previous side fails", before: byWorkspace, config: "locals {}"}, workspace},
		{example{name: "workspace through a local", config: "locals {\n env = terraform.workspace\n m = { prod = 1 }\n n = local.m[local.env]\n}"}, workspace},
		{example{name: "workspace through count", config: `
resource "terraform_data" "a" { count = terraform.workspace == "prod" ? 1 : 0 }
output "id" { value = terraform_data.a[0].id }`}, workspace},
		{example{name: "validation", config: validated}, "Name the environment. This depends on the default of var.env. If the real run sets it, pass " + env},
		{example{name: "through a module call", config: declared + "module \"m\" {\n source = \"./m\"\n env = var.env\n}\n-- m/main.tf --\n" + validated}, env},
		{example{name: "through each", config: declared + `resource "terraform_data" "a" {
  for_each = toset([var.env])
  input    = { prod = 1 }[each.key]
}`}, env},
		{example{name: "not a neighbour in the same argument", config: declared + `output "o" { value = [var.other, { prod = 1 }[var.env]] }`}, env},
		{example{name: "two variables", config: declared + `output "o" { value = { prod = 1 }["${var.env}${var.other}"] }`}, "defaults of var.env, var.other."},
		{example{name: "in JSON", config: "-- main.tf.json --\n" + `{"locals": {"m": {"prod": 1}, "n": "${local.m[terraform.workspace]}"}}`}, workspace},

		{example{name: "the workspace was given", config: byWorkspace, options: wire.Options{Workspace: "dev"}}, ""},
		{example{name: "the variable was given", config: validated + "-- terraform.tfvars --\nenv = \"\""}, ""},
		{example{name: "a module's own default", config: "module \"m\" { source = \"./m\" }\n-- m/main.tf --\n" + validated}, ""},
		{example{name: "an error for any value", config: declared + `output "o" { value = nosuch(var.env) }`}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			problems := c.plan().Diagnostics
			if len(problems) != 1 {
				t.Fatalf("got %+v, want one error", problems)
			}
			if detail := problems[0].Detail; !strings.Contains(detail, c.want) || c.want == "" && strings.Contains(detail, "This depends") {
				t.Errorf("got %q, want %q", detail, c.want)
			}
		})
	}
}
