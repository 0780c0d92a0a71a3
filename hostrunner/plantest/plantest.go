// Package plantest asserts on the order of a Terraform or OpenTofu apply, in an ordinary Go test.
//
//	func TestRecordsWaitForTheirZone(t *testing.T) {
//		plan := plantest.Dir(t, "examples/dns", plantest.Inputs{})
//		plan.AssertBefore("module.zones", "module.records")
//		plan.AssertNoHazards()
//	}
//
// It needs no providers, credentials or Terraform. Plans come from plangraph.wasm under wazero. The
// first use builds the module with the go command on PATH and compiles it; both are cached in the
// user's cache folder. Set PLANGRAPH_WASM to use a module that is already built.
// To skip all that and start at once, set [Inputs.Native], or PLANGRAPH_NATIVE=1 in the environment.
//
// Everything here is safe under t.Parallel.
package plantest

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/internal/gather"
)

// T is the part of [testing.TB] that this package uses.
type T interface {
	Helper()
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Inputs are what is planned beside the configuration. The zero value plans a first apply.
// Its paths are on disk for [Dir], and in fsys for [FS].
type Inputs struct {
	// Before is the folder of the previous configuration, which is taken as fully applied.
	Before string
	// State is a state file, and Plan a saved plan or its JSON.
	State, Plan string
	// Variables are values by name, in any form that encoding/json accepts.
	// They take the place of Options.Variables. TF_VAR_ variables are not read.
	Variables map[string]any
	Options   wire.Options
	// AllowErrors lets the test go on with the partial result of a plan that has errors or a cycle.
	AllowErrors bool
	// Strict makes AssertNoDestroys and AssertNoHazards fail when they could not check the whole change: when a part of
	// it is unseen, or a value was given for a variable that does not exist. Without it they log a warning.
	Strict bool
	// Native plans with package engine, inside the test's own process, so there is no module to build or compile.
	// The results are the same, but memory is not capped. PLANGRAPH_NATIVE=1 sets this for every plan.
	Native bool
}

// Plan is a planned change. An assertion that fails marks the test as failed, and lets it go on.
type Plan struct {
	// Order is the order of the apply.
	Order
	// Refresh is the order in which plan reads the objects that exist.
	Refresh Order
	// Result is there for checks of your own.
	Result *wire.Result

	strict bool
}

// Dir plans the root module in a folder, and stops the test if it cannot.
// The configuration may read the enclosing repository, or else the folder and its local modules.
func Dir(t T, dir string, inputs Inputs) *Plan {
	t.Helper()
	open := func(dir string) (*gather.Tree, error) {
		return gather.FromDisk(dir, gather.Access{Modules: slices.Sorted(maps.Values(inputs.Options.Modules))})
	}
	return newPlan(t, files{open, os.ReadFile}, dir, inputs)
}

// FS plans the root module in a folder of fsys, and stops the test if it cannot.
// The configuration may read all of fsys.
func FS(t T, fsys fs.FS, dir string, inputs Inputs) *Plan {
	t.Helper()
	open := func(dir string) (*gather.Tree, error) { return gather.FromFS(fsys, dir) }
	read := func(name string) ([]byte, error) { return fs.ReadFile(fsys, name) }
	return newPlan(t, files{open, read}, dir, inputs)
}

// files reads a plan's inputs, from the disk or from an fs.FS.
type files struct {
	open func(dir string) (*gather.Tree, error)
	read func(name string) ([]byte, error)
}

func newPlan(t T, from files, dir string, inputs Inputs) *Plan {
	t.Helper()
	request, result, err := plan(from, dir, inputs)
	if err != nil {
		t.Fatalf("cannot plan %s: %v", dir, err)
		return nil
	}
	if result.Outcome != wire.OutcomeOK && !inputs.AllowErrors {
		t.Fatalf("the plan of %s fails:%s", dir, describeErrors(result))
	}
	for _, assumption := range result.Assumptions {
		if !assumption.Unrelated {
			t.Logf("assumed: %s %s", assumption.Text, assumption.Remedy)
		}
	}
	return &Plan{
		Order:   Order{t: t, native: inputs.Native, request: request, graph: result.Graph},
		Refresh: Order{t: t, native: inputs.Native, request: request, graph: result.Refresh, refresh: true},
		Result:  result,
		strict:  inputs.Strict,
	}
}

// plan returns the request, completed with every file that the engine asked for, and its result.
func plan(from files, dir string, inputs Inputs) (*wire.Request, *wire.Result, error) {
	request, sources, err := from.load(dir, inputs)
	if err != nil {
		return nil, nil, err
	}
	session, err := openSession(inputs.Native)
	if err != nil {
		return nil, nil, err
	}
	ctx := context.Background()
	defer session.Close(ctx)
	reply, err := sources.Settle(request, func(call wire.Call) (wire.Reply, error) { return session.Do(ctx, call) })
	if err == nil && (reply.Status == wire.StatusOK || reply.Status == wire.StatusLimit) {
		reply, err = session.Do(ctx, wire.Call{Op: wire.CallPlan, Order: request.Options.Order, Keep: true})
	}
	result, err := decode[wire.Result](reply, err)
	return request, result, err
}

func (f files) load(dir string, inputs Inputs) (request *wire.Request, sources gather.Sources, err error) {
	request = &wire.Request{Options: inputs.Options}
	request.Options.NamesFromRoot = true
	if inputs.Variables != nil {
		if request.Options.Variables, err = json.Marshal(inputs.Variables); err != nil {
			return nil, sources, fmt.Errorf("in Variables: %w", err)
		}
	}
	if request.State, err = f.readIfNamed(inputs.State); err != nil {
		return nil, sources, err
	}
	if request.Plan, err = f.readIfNamed(inputs.Plan); err != nil {
		return nil, sources, err
	}
	if sources.Current, err = f.open(dir); err != nil {
		return nil, sources, err
	}
	if inputs.Before != "" {
		if sources.Before, err = f.open(inputs.Before); err != nil {
			return nil, sources, fmt.Errorf("in Before, %s: %w", inputs.Before, err)
		}
		sources.Before.Precede(sources.Current)
	}
	return request, sources, sources.Load(request)
}

func (f files) readIfNamed(name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	return f.read(name)
}

func describeErrors(result *wire.Result) string {
	var text strings.Builder
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == wire.Error {
			fmt.Fprintf(&text, "\n  %s%s: %s", place(diagnostic.Range), diagnostic.Summary, diagnostic.Detail)
		}
	}
	for _, cycle := range result.Cycles {
		text.WriteString("\n  a cycle:")
		for _, hop := range cycle.Hops {
			text.WriteString(describeLink(wire.Link{Before: hop.Before, After: hop.After, Reasons: []wire.Reason{hop.Reason}}))
		}
	}
	return text.String()
}

// place returns a prefix such as "main.tf:3: ", or "" for a nil range.
func place(r *wire.Range) string {
	switch {
	case r == nil:
		return ""
	case r.Side == wire.SideBefore:
		return fmt.Sprintf("%s:%d (before): ", r.Filename, r.Start.Line)
	}
	return fmt.Sprintf("%s:%d: ", r.Filename, r.Start.Line)
}
