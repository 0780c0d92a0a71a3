package cause_test

import (
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
)

func TestEditIsTracedAndTriggersAReplacement(t *testing.T) {
	const text = `
variable "size" { default = 1 }
locals { doubled = var.size * 2 }
resource "terraform_data" "a" { input = local.doubled }
resource "terraform_data" "b" {
  lifecycle { replace_triggered_by = [terraform_data.a.input] }
}
resource "terraform_data" "c" {
  lifecycle { replace_triggered_by = [terraform_data.a.id] }
}
`
	plan := offline.Plan(testplan.Edit(t, text, strings.Replace(text, "default = 1", "default = 5", 1)))
	testplan.Expect(t, testplan.Actions(plan), "update terraform_data.a", "replace terraform_data.b", "no-op terraform_data.c")
	var edits []string
	for _, note := range plan.Changes[0].Causes[0].Edits {
		edits = append(edits, note.Text)
	}
	testplan.Expect(t, edits, "The value of local.doubled changes.", "The value of var.size changes.")
	if trigger := plan.Changes[1].Causes[0]; trigger.Kind != "triggered" || trigger.From[0] != plan.Changes[0].Addr {
		t.Errorf("b is replaced because of %+v", trigger)
	}
}
