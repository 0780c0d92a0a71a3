package targeting_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
)

func TestTargetIsNarrowedAndItsDependenciesAreNot(t *testing.T) {
	in := testplan.Edit(t, `resource "terraform_data" "orphan" {}`, `
resource "terraform_data" "a" { count = 2 }
resource "terraform_data" "b" {
  count = 2
  input = terraform_data.a[0].id
}
resource "terraform_data" "c" { input = terraform_data.b[1].id }
`)
	in.Targets = testplan.Targets(t, "terraform_data.b[1]")
	testplan.Expect(t, testplan.Actions(offline.Plan(in)), "create terraform_data.a[0]", "create terraform_data.a[1]", "create terraform_data.b[1]")
	in.Targets = testplan.Targets(t, "terraform_data.orphan")
	testplan.Expect(t, testplan.Actions(offline.Plan(in)), "delete terraform_data.orphan")
}
