package assume_test

import (
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/replay"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestModuleInstancesShareOneAssumptionThatNamesItsInput(t *testing.T) {
	plan := offline.Plan(testplan.Input(t, `
variable "n" {}
module "m" {
  source = "./m"
  count  = 2
  n      = var.n
}
-- m/main.tf --
variable "n" {}
resource "terraform_data" "a" { count = var.n }
`))
	testplan.Expect(t, testplan.Assumptions(plan), wire.AssumedCount)
	a := plan.Assumptions[0]
	testplan.Expect(t, a.Addresses, "module.m[0].terraform_data.a", "module.m[1].terraform_data.a")
	if !slices.Equal(a.Inputs, []wire.Input{{Kind: "variable", Name: "n"}}) {
		t.Errorf("it is settled by %v", a.Inputs)
	}
}

func TestCountKnownAfterApplyIsAnErrorAndNoAssumption(t *testing.T) {
	plan := offline.Plan(testplan.Input(t, `
resource "terraform_data" "a" {}
resource "terraform_data" "b" { count = length(terraform_data.a.id) }
`))
	testplan.Expect(t, testplan.IDs(plan.Diagnostics), "unknown-expansion")
	testplan.Expect(t, testplan.Assumptions(plan))
}

func TestTheDefaultWorkspaceIsAnAssumptionWhereEitherSideReadsIt(t *testing.T) {
	const reads, plain = `resource "terraform_data" "a" { count = terraform.workspace == "prod" ? 1 : 0 }`, `# terraform.workspace`
	for name, test := range map[string]struct {
		before, after, workspace string
		want                     []string
	}{
		"both":              {before: reads, after: reads, want: []string{wire.AssumedWorkspace}},
		"only the previous": {before: reads, after: plain, want: []string{wire.AssumedWorkspace}},
		"neither":           {before: plain, after: plain},
		"named as default":  {before: reads, after: reads, workspace: "default"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := testplan.Input(t, test.before), testplan.Input(t, test.after)
			before.Workspace, after.Workspace = test.workspace, test.workspace
			after.Prior, _ = replay.Configuration(before)
			testplan.Expect(t, testplan.Assumptions(offline.Plan(after)), test.want...)
		})
	}
}

func TestAFileThatCannotBeComparedIsSaidToBeTakenAsUnchanged(t *testing.T) {
	for read, want := range map[string][]string{
		`file(var.p)`:             {wire.AssumedUnknownPath},
		`templatefile(var.p, {})`: {wire.AssumedUnknownPath},
		`fileexists(var.p)`:       nil,
		`filemd5("~/.ssh/key")`:   {wire.AssumedUnreadFile},
		`fileset("../src", "*")`:  {wire.AssumedUnreadFile},
	} {
		t.Run(read, func(t *testing.T) {
			text := "variable \"p\" {}\nresource \"terraform_data\" \"a\" { input = " + read + " }"
			testplan.Expect(t, testplan.Assumptions(offline.Plan(testplan.Edit(t, text, text))), want...)
			testplan.Expect(t, testplan.Assumptions(offline.Plan(testplan.Input(t, text))))
		})
	}
}
