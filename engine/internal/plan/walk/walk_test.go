package walk_test

import (
	"testing"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/plan/attrs"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
	"github.com/plangraph/plangraph/engine/internal/plan/testplan"
	"github.com/plangraph/plangraph/engine/internal/plan/walk"
)

// recorder is a Decider that lists the calls that it gets.
type recorder struct {
	calls []string
	keys  []walk.Key
}

func (d *recorder) Managed(r *attrs.Resource, _ *walk.Scope, c *change.Change) {
	call := "managed " + c.Addr.String()
	if input := c.Args.Get("input"); input != nil && input.IsKnown() {
		call += " = " + input.Str()
	}
	if c.FlaggedBy != nil {
		call += " flagged by " + c.FlaggedBy.Name
	}
	d.calls, c.Value = append(d.calls, call), r.Value(c, c.Args, nil, attrs.AfterApply(c))
}

func (d *recorder) Data(_ *attrs.Resource, _ *walk.Scope, c *change.Change) {
	d.calls = append(d.calls, "data "+c.Addr.String())
	c.Value = value.Object(map[string]*value.Value{"name": value.String("found")})
}

func (d *recorder) UnknownKeys(r *walk.Repetition) []walk.Key {
	d.calls = append(d.calls, "keys "+r.Address)
	return d.keys
}

func (d *recorder) Unconfigured(node *refgraph.Node) {
	if node.Kind == refgraph.Orphan {
		d.calls = append(d.calls, "orphan "+node.Name)
	}
}

func (d *recorder) walk(in change.Input, options walk.Options) *change.Draft {
	plan, objects := change.NewDraft(in), change.NewInventory(in.Prior.Objects)
	walk.New(plan, objects, objects.Resources(), options).Walk(d)
	return plan
}

func TestDecidedValuesReachEachModuleInstance(t *testing.T) {
	d := &recorder{}
	plan := d.walk(testplan.Input(t, `
module "m" {
  source   = "./m"
  for_each = toset(["x", "y"])
  name     = "${each.key}-${data.acme_zone.z.name}"
}
data "acme_zone" "z" {}
-- m/main.tf --
variable "name" {}
resource "terraform_data" "a" { input = var.name }
`), walk.Options{})
	testplan.Expect(t, testplan.IDs(plan.Diagnostics))
	testplan.Expect(t, d.calls, "data data.acme_zone.z",
		`managed module.m["x"].terraform_data.a = x-found`, `managed module.m["y"].terraform_data.a = y-found`)
}

func TestOrphansAreOffered(t *testing.T) {
	d := &recorder{}
	d.walk(testplan.Edit(t, `resource "terraform_data" "gone" {}`, ""), walk.Options{})
	testplan.Expect(t, d.calls, "orphan terraform_data.gone")
}

func TestCreateBeforeDestroySpreadsToDependencies(t *testing.T) {
	d := &recorder{}
	d.walk(testplan.Input(t, `
resource "terraform_data" "a" {}
resource "terraform_data" "b" {
  depends_on = [terraform_data.a]
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "c" { depends_on = [terraform_data.b] }
`), walk.Options{})
	testplan.Expect(t, d.calls, "managed terraform_data.a flagged by terraform_data.b",
		"managed terraform_data.b flagged by terraform_data.b", "managed terraform_data.c")
}

func TestDeciderChoosesUnknownKeys(t *testing.T) {
	const text = `
variable "names" {}
resource "terraform_data" "a" {
  for_each = var.names
  input    = each.key
}`
	known := &recorder{keys: []walk.Key{{Key: addr.Name("k")}}}
	known.walk(testplan.Input(t, text), walk.Options{})
	testplan.Expect(t, known.calls, "keys terraform_data.a", `managed terraform_data.a["k"] = k`)

	wildcard := &recorder{keys: []walk.Key{{Key: addr.Key{Kind: addr.AnyKey}}}}
	wildcard.walk(testplan.Input(t, text), walk.Options{})
	testplan.Expect(t, wildcard.calls, "keys terraform_data.a", "managed terraform_data.a[*]")
}

func TestInvalidRepetition(t *testing.T) {
	for _, argument := range []string{"count = -1", "count = 1.5", "count = null", `for_each = ["a"]`, "for_each = toset([1])", `for_each = sensitive({a = 1})`} {
		t.Run(argument, func(t *testing.T) {
			plan := new(recorder).walk(testplan.Input(t, `resource "terraform_data" "a" { `+argument+` }`), walk.Options{})
			testplan.Expect(t, testplan.IDs(plan.Diagnostics), "invalid-repetition")
		})
	}
}

func TestTooManyInstancesHaltBeforeAnyIsDecided(t *testing.T) {
	in, d := testplan.Input(t, `resource "terraform_data" "a" { count = 4 }`), &recorder{}
	in.Budget.Instances.Max = 3
	plan := d.walk(in, walk.Options{})
	testplan.Expect(t, testplan.IDs(plan.Diagnostics), "limit-instances")
	testplan.Expect(t, d.calls)
}

func TestConditionsAreSkippedOnceApplied(t *testing.T) {
	const text = `
variable "n" {
  default = 0
  validation {
    condition     = var.n > 0
    error_message = "Too few."
  }
}`
	testplan.Expect(t, testplan.IDs(new(recorder).walk(testplan.Input(t, text), walk.Options{}).Diagnostics), "condition-failed")
	testplan.Expect(t, testplan.IDs(new(recorder).walk(testplan.Input(t, text), walk.Options{Applied: true}).Diagnostics))
}
