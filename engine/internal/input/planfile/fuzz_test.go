package planfile

import (
	"fmt"
	"testing"

	"github.com/plangraph/plangraph/engine/internal/input/document"
)

func checkChanges(t *testing.T, plan *Plan) {
	t.Helper()
	for _, c := range plan.Changes {
		if c.Action == "" || c.Addr.Type == "" || !c.Before.IsNull() && !c.Before.IsMapping() || !c.After.IsNull() && !c.After.IsMapping() {
			t.Fatalf("bad change %+v", c)
		}
	}
}

// FuzzRead checks that any input gives the same answer twice, and an error or whole changes with one configuration.
func FuzzRead(f *testing.F) {
	f.Add(recorded(f, "terraform-1.15.5.json"))
	f.Add(recorded(f, "terraform-1.15.5.tfplan"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		plan, diags := Read("plan", raw, budget())
		again, againDiags := Read("plan", raw, budget())
		if summary(plan) != summary(again) || fmt.Sprint(diags) != fmt.Sprint(againDiags) {
			t.Fatalf("first %v, then %v", diags, againDiags)
		}
		if plan.Prior == nil || !diags.HasErrors() && (plan.Files == nil) == (plan.Outline == nil) {
			t.Fatal("the plan is not whole")
		}
		checkChanges(t, plan)
	})
}

// FuzzProtobuf reaches what the archive's checksums keep FuzzRead from.
func FuzzProtobuf(f *testing.F) {
	newReader := func() *reader { return &reader{File: document.File{Budget: budget()}, plan: emptyPlan()} }
	members, err := newReader().unpack(recorded(f, "opentofu-1.11.5.tfplan"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(members[planMember])
	f.Fuzz(func(t *testing.T, message []byte) {
		if r := newReader(); r.readProtobuf(message) == nil {
			checkChanges(t, r.plan)
		}
	})
}
