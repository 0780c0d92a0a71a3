// Package testplan makes the inputs for the tests of the planning packages, and describes their results as text.
package testplan

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/dialect"
	"github.com/plangraph/plangraph/engine/internal/lang/config"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/plan/change"
	"github.com/plangraph/plangraph/engine/internal/plan/replay"
	"github.com/plangraph/plangraph/engine/internal/provider"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// Input loads a txtar archive, whose leading text is main.tf, with no prior objects.
func Input(t *testing.T, text string) change.Input {
	t.Helper()
	archive := txtar.Parse([]byte(text))
	contents := map[string]wire.Content{"main.tf": archive.Comment}
	for _, file := range archive.Files {
		contents[file.Name] = file.Data
	}
	files, budget := source.New(contents, ".", wire.SideCurrent, nil).Sealed(), limit.NewBudget(wire.Limits{})
	tree, diags := config.Load(files, config.Options{Engine: wire.Terraform, Budget: budget})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	providers := provider.NewResolver()
	return change.Input{
		Config: tree, Files: files, Prior: &change.Prior{}, Dialect: dialect.Of(wire.Terraform, ""),
		Providers: providers, Budget: budget,
	}
}

// Edit loads the archive after, with the objects that applying the archive before leaves.
func Edit(t *testing.T, before, after string) change.Input {
	t.Helper()
	prior, diags := replay.Configuration(Input(t, before))
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	in := Input(t, after)
	in.Prior = prior
	return in
}

// Instance parses an instance's address.
func Instance(t *testing.T, address string) addr.Instance {
	t.Helper()
	instance, err := addr.ParseInstance(address)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

// Targets parses the arguments of -target or -replace.
func Targets(t *testing.T, addresses ...string) []addr.Target {
	t.Helper()
	targets := make([]addr.Target, len(addresses))
	for i, address := range addresses {
		var err error
		if targets[i], err = addr.ParseTarget(address); err != nil {
			t.Fatal(err)
		}
	}
	return targets
}

// Actions lists a plan's changes, such as "create terraform_data.a".
func Actions(plan *change.Plan) []string {
	return each(plan.Changes, func(c *change.Change) string { return string(c.Action) + " " + c.Name() })
}

// Addresses lists the addresses of objects.
func Addresses(objects []*change.Object) []string {
	return each(objects, func(o *change.Object) string { return o.Addr.String() })
}

// Assumptions lists the kinds of a plan's assumptions.
func Assumptions(plan *change.Plan) []string {
	return each(plan.Assumptions, func(a *change.Assumption) string { return a.Kind })
}

// IDs lists the ids of diagnostics.
func IDs(diags hcl.Diagnostics) []string {
	return each(diags, func(d *hcl.Diagnostic) string { return diag.Of(d).ID })
}

func each[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

// Expect fails the test unless got is exactly want.
func Expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
