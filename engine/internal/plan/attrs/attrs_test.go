package attrs_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/offline"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
)

func TestIgnoreChangesKeepsOneEntryOfAMap(t *testing.T) {
	box := func(tags string) string {
		return "resource \"acme_box\" \"a\" {\ntags = " + tags + "\nlifecycle { ignore_changes = [tags[\"owner\"]] }\n}"
	}
	c := offline.Plan(testplan.Edit(t, box(`{owner = "old", tier = "old"}`), box(`{owner = "new", tier = "new"}`))).Changes[0]
	tags := c.Value.Get("tags")
	testplan.Expect(t, []string{tags.Get("owner").Str(), tags.Get("tier").Str()}, "old", "new")
}

func TestUnsetAttributeHasTheRightKindOfUnknown(t *testing.T) {
	const text = `resource "acme_box" "a" { name = "a" }`
	if id := offline.Plan(testplan.Input(t, text)).Changes[0].Value.Get("id"); !id.IsAfterApply() {
		t.Error("a new object's id should be known only after apply")
	}
	if id := offline.Plan(testplan.Edit(t, text, text)).Changes[0].Value.Get("id"); id.IsKnown() || id.IsAfterApply() {
		t.Error("an existing object's id should be not known offline")
	}
}

func TestSuppliedInstanceWinsOverItsResource(t *testing.T) {
	id := func(text string) *value.Value { return value.Object(map[string]*value.Value{"id": value.String(text)}) }
	in := testplan.Input(t, `data "acme_zone" "z" { count = 2 }`)
	in.Data = map[string]*value.Value{"data.acme_zone.z": id("any"), "data.acme_zone.z[1]": id("second"), "data.acme_zone.other": id("unused")}
	plan := offline.Plan(in)
	testplan.Expect(t, []string{plan.PlanTimeReads[0].Value.Get("id").Str(), plan.PlanTimeReads[1].Value.Get("id").Str()}, "any", "second")
	testplan.Expect(t, testplan.IDs(plan.Diagnostics), "option-unmatched")
}
