package move_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/move"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
)

func moved(from, to string) string { return "moved {\nfrom = " + from + "\nto = " + to + "\n}\n" }

func TestMoves(t *testing.T) {
	const plain, counted = "resource \"acme_box\" \"a\" {}\n", "resource \"acme_box\" \"a\" { count = 2 }\n"
	for name, test := range map[string]struct {
		before, after string
		want, ids     []string
	}{
		"adding count":     {plain, counted, []string{"acme_box.a[0]"}, nil},
		"removing count":   {counted, plain, []string{"acme_box.a", "acme_box.a[1]"}, nil},
		"a chain":          {counted, moved("acme_box.b", "acme_box.c") + moved("acme_box.a", "acme_box.b"), []string{"acme_box.c[0]", "acme_box.c[1]"}, nil},
		"one instance":     {counted, moved("acme_box.a[1]", `module.m.acme_box.a["x"]`), []string{"acme_box.a[0]", `module.m.acme_box.a["x"]`}, nil},
		"a taken address":  {counted, moved("acme_box.a[1]", "acme_box.a[0]"), []string{"acme_box.a[0]", "acme_box.a[1]"}, []string{"moved-blocked"}},
		"two destinations": {plain, moved("acme_box.a", "acme_box.b") + moved("acme_box.a", "acme_box.c"), []string{"acme_box.a"}, []string{"moved-ambiguous"}},
		"a cycle":          {plain, moved("acme_box.a", "acme_box.b") + moved("acme_box.b", "acme_box.a"), []string{"acme_box.a"}, []string{"moved-loop"}},
	} {
		t.Run(name, func(t *testing.T) {
			plan := change.NewDraft(testplan.Edit(t, test.before, test.after))
			prior := testplan.Addresses(plan.Prior.Objects)
			_, objects := move.Existing(plan)
			testplan.Expect(t, testplan.Addresses(objects.All), test.want...)
			testplan.Expect(t, testplan.IDs(plan.Diagnostics), test.ids...)
			testplan.Expect(t, testplan.Addresses(plan.Prior.Objects), prior...)
		})
	}
}
