package plantest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/plantest"
)

// recorder collects failures in place of failing the test.
type recorder struct {
	printer
	failures strings.Builder
}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(&r.failures, format+"\n", args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf("fatal: "+format, args...) }

// expect checks that the failures hold each fragment or, given none, that there were no failures.
func (r *recorder) expect(t *testing.T, fragments ...string) {
	t.Helper()
	got := r.failures.String()
	if len(fragments) == 0 && got != "" {
		t.Errorf("failed with:\n%s", got)
	}
	for _, fragment := range fragments {
		if !strings.Contains(got, fragment) {
			t.Errorf("the failures lack %q:\n%s", fragment, got)
		}
	}
}

var stack = fstest.MapFS{
	"old/main.tf": {Data: []byte(`resource "terraform_data" "gone" {}`)},
	"new/main.tf": {Data: []byte(`resource "terraform_data" "net" {}
resource "terraform_data" "network" {}
module "app" {
  source = "../app"
  net    = terraform_data.net.id
}`)},
	"app/main.tf": {Data: []byte(`variable "net" {}
resource "terraform_data" "log" {}
resource "terraform_data" "vm" {
  count = tonumber(file("${path.module}/count.txt"))
  input = var.net
}`)},
	"app/count.txt":  {Data: []byte("2")},
	"broken/main.tf": {Data: []byte("resource \"terraform_data\" \"a\" {\n  input = var.missing\n}")},
}

func TestAssertions(t *testing.T) {
	const net, vm, log = "terraform_data.net", "module.app.terraform_data.vm", "module.app.terraform_data.log"
	for name, test := range map[string]struct {
		assert func(*plantest.Plan)
		want   []string
	}{
		"before, by address":   {assert: func(p *plantest.Plan) { p.AssertBefore(net, vm) }},
		"before, by step id":   {assert: func(p *plantest.Plan) { p.AssertBefore("create "+net, "create "+vm+"[1]") }},
		"before, by operation": {assert: func(p *plantest.Plan) { p.AssertBefore(net, "create "+vm) }},
		"before, but reversed": {
			func(p *plantest.Plan) { p.AssertBefore(vm, net) },
			[]string{"create " + net + " -> create " + vm + "[0]", "main.tf:5: "},
		},
		"before only a part of a module": {
			func(p *plantest.Plan) { p.AssertBefore(net, "module.app") },
			[]string{"nothing orders create " + net + " and create " + log},
		},
		"unordered":               {assert: func(p *plantest.Plan) { p.AssertUnordered("terraform_data.network", "module.app") }},
		"unordered, but ordered":  {func(p *plantest.Plan) { p.AssertUnordered("module.app", net) }, []string{"comes before"}},
		"unordered with a typo":   {func(p *plantest.Plan) { p.AssertUnordered("terraform_data.ne", vm) }, []string{"matches none", "create " + net}},
		"the wrong operation":     {func(p *plantest.Plan) { p.AssertBefore("destroy "+net, vm) }, []string{"matches none"}},
		"action":                  {assert: func(p *plantest.Plan) { p.AssertAction("module.app", wire.Create) }},
		"another action":          {func(p *plantest.Plan) { p.AssertAction(vm, wire.Update) }, []string{"create " + vm + "[0]", "create " + vm + "[1]"}},
		"action of nothing":       {func(p *plantest.Plan) { p.AssertAction("module.ap", wire.Create) }, []string{"not in the plan"}},
		"no destroys, but one":    {(*plantest.Plan).AssertNoDestroys, []string{"delete terraform_data.gone"}},
		"no hazards":              {assert: (*plantest.Plan).AssertNoHazards},
		"a hazard that is absent": {func(p *plantest.Plan) { p.AssertHazard("hidden-dependency") }, []string{"want a hidden-dependency finding"}},
		"no golden file":          {func(p *plantest.Plan) { p.AssertGolden("testdata/absent.golden") }, []string{"go test -update"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var r recorder
			test.assert(plantest.FS(&r, stack, "new", plantest.Inputs{Before: "old"}))
			r.expect(t, test.want...)
		})
	}
}

func TestNoHazardsPrintsTheFinding(t *testing.T) {
	var r recorder
	plantest.Dir(&r, "testdata/hidden-dependency/config", plantest.Inputs{}).AssertNoHazards()
	r.expect(t, "(hidden-dependency)", "main.tf:", "fix: ")
}

func TestGoldenShowsWhatDiffersAndIgnoresLineEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "order.golden")
	if err := os.WriteFile(path, []byte("\uFEFFcreate terraform_data.gone\r\ncreate terraform_data.more\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var r recorder
	plantest.FS(&r, stack, "old", plantest.Inputs{}).AssertGolden(path)
	r.expect(t, "accepts it):\n  - create terraform_data.more\n")
	if strings.Contains(r.failures.String(), "+ create") {
		t.Errorf("a line that is in the file is reported:\n%s", &r.failures)
	}
}

func TestInputThatCannotBePlannedStopsTheTest(t *testing.T) {
	for name, test := range map[string]struct {
		dir    string
		inputs plantest.Inputs
		want   []string
	}{
		"no folder":         {dir: "absent", want: []string{"fatal: cannot plan absent"}},
		"no state":          {"old", plantest.Inputs{State: "absent.json"}, []string{"fatal: ", "absent.json"}},
		"a bad option":      {"old", plantest.Inputs{Options: wire.Options{Engine: "pulumi"}}, []string{"fatal: ", "pulumi"}},
		"an error":          {dir: "broken", want: []string{"fatal: ", "main.tf:2: "}},
		"an error, allowed": {dir: "broken", inputs: plantest.Inputs{AllowErrors: true}},
	} {
		t.Run(name, func(t *testing.T) {
			var r recorder
			plantest.FS(&r, stack, test.dir, test.inputs)
			r.expect(t, test.want...)
		})
	}
}
