package plantest_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/plantest"
)

// logger is a recorder that collects the log too.
type logger struct {
	recorder
	log strings.Builder
}

func (l *logger) Logf(format string, args ...any) { fmt.Fprintf(&l.log, format+"\n", args...) }

var remote = fstest.MapFS{
	"old/main.tf":     {Data: []byte("variable \"size\" { default = 1 }\nmodule \"db\" {\n source = \"acme/db/aws\"\n size = var.size\n}")},
	"removed/main.tf": {Data: []byte("locals {}")},
}

func TestWhatWasNotCheckedIsLoggedOrFails(t *testing.T) {
	for variable, want := range map[string]string{"size": "update module.db (unseen)\n    main.tf:4: size changes.", "sise": `sets "sise"`} {
		for name, assert := range map[string]func(*plantest.Plan){
			"AssertNoDestroys": (*plantest.Plan).AssertNoDestroys, "AssertNoHazards": (*plantest.Plan).AssertNoHazards,
		} {
			inputs := plantest.Inputs{Before: "old", Variables: map[string]any{variable: 2}, Native: true}
			inputs.Options.BeforeVarFlags = []wire.VarFlag{{Var: "size=1"}}
			var lenient, strict, explicit logger
			assert(plantest.FS(&lenient, remote, "old", inputs))
			lenient.expect(t)
			if log := lenient.log.String(); !strings.Contains(log, "WARNING: "+name) || !strings.Contains(log, want) {
				t.Errorf("%s logs:\n%s", name, log)
			}
			plantest.FS(&explicit, remote, "old", inputs).AssertNoUnseen()
			explicit.expect(t, want)
			inputs.Strict = true
			assert(plantest.FS(&strict, remote, "old", inputs))
			strict.expect(t, name+" could not check", want)
		}
	}
}

func TestStrictPassesAModuleThatDoesNotChange(t *testing.T) {
	var r recorder
	plan := plantest.FS(&r, remote, "old", plantest.Inputs{Before: "old", Strict: true, Native: true})
	plan.AssertNoDestroys()
	plan.AssertNoHazards()
	plan.AssertNoUnseen()
	r.expect(t)
}

func TestAnUnseenModuleThatGoesIsADestroy(t *testing.T) {
	var r recorder
	plantest.FS(&r, remote, "removed", plantest.Inputs{Before: "old", Native: true}).AssertNoDestroys()
	r.expect(t, "want no destroys", "delete module.db")
}
