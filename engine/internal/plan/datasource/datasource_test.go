package datasource_test

import (
	"slices"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/wire"
)

func TestReadIsDeferredOnlyByAPendingChange(t *testing.T) {
	const text = `
resource "terraform_data" "a" {}
data "acme_zone" "by_argument" { name = terraform_data.a.id }
data "acme_zone" "by_depends_on" { depends_on = [terraform_data.a] }
data "acme_zone" "free" {}
`
	first := offline.Plan(testplan.Input(t, text))
	if c := first.Current(testplan.Instance(t, "data.acme_zone.by_depends_on")); c.Action != wire.Read || c.WaitsOn.Name() != "terraform_data.a" {
		t.Errorf("depends_on gives %s", c.Action)
	}
	if len(first.PlanTimeReads) != 1 || first.PlanTimeReads[0].Name() != "data.acme_zone.free" {
		t.Errorf("the first plan has %q", testplan.Actions(first))
	}
	second := offline.Plan(testplan.Edit(t, text, text))
	testplan.Expect(t, testplan.Actions(second), "no-op terraform_data.a")
}

func TestStoredResultHoldsOnlyForTheSameArguments(t *testing.T) {
	zone := testplan.Instance(t, "data.acme_zone.z")
	for name, want := range map[string]bool{"old": true, "new": false} {
		in := testplan.Input(t, `data "acme_zone" "z" { name = "`+name+`" }`)
		in.Prior = &change.Prior{FromState: true, Results: map[addr.Instance]*value.Value{
			zone: value.Object(map[string]*value.Value{"name": value.String("old"), "id": value.String("z-1")}),
		}}
		plan := offline.Plan(in)
		known, assumed := plan.Current(zone).Value.Get("id").IsKnown(), slices.Contains(testplan.Assumptions(plan), "data-from-state")
		if known != want || assumed != want {
			t.Errorf("with the name %q, the id is known: %v, and assumed: %v", name, known, assumed)
		}
	}
}
