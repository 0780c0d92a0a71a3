package plantest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

// Many test packages define their own -update flag after this init has run, and defining a flag twice
// panics. So this puts a helper flag before -update in os.Args. Parsing it defines -update, if nothing else has.
func init() {
	isUpdate := func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return name == "-update" || name == "--update"
	}
	if !testing.Testing() || !slices.ContainsFunc(os.Args, isUpdate) {
		return
	}
	flag.BoolFunc("plantest.define-update", "define -update if it is missing", func(string) error {
		if flag.Lookup("update") == nil {
			flag.Bool("update", false, "rewrite golden files")
		}
		return nil
	})
	os.Args = slices.Insert(os.Args, 1, "-plantest.define-update")
}

// AssertGolden compares the order with a file that lists each step and the steps that it directly
// waits for. `go test -update` writes the file; your tests may define that flag too.
func (o Order) AssertGolden(path string) {
	o.t.Helper()
	if err := o.compareGolden(path); err != nil {
		o.t.Errorf("%v", err)
	}
}

func (o Order) compareGolden(path string) error {
	got, err := o.goldenLines()
	if err != nil {
		return err
	}
	if update := flag.Lookup("update"); update != nil && update.Value.String() == "true" {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(path, []byte(strings.Join(append(got, ""), "\n")), 0o644)
	}
	golden, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%w; `go test -update` writes it", err)
	}
	want := strings.FieldsFunc(strings.TrimPrefix(string(golden), "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' })
	if differences := append(onlyIn("- ", want, got), onlyIn("+ ", got, want)...); len(differences) > 0 {
		return fmt.Errorf("the order differs from %s (- the file, + the plan; `go test -update` accepts it)%s", path, lines(differences))
	}
	return nil
}

// goldenLines returns the lines of a golden file. They leave out waves, joins and reasons, so they change only with the order.
func (o Order) goldenLines() ([]string, error) {
	view, err := ask[wire.View](o.native, wire.Call{Op: wire.CallView, Request: o.request, View: wire.ViewOptions{Refresh: o.refresh}})
	if err != nil {
		return nil, err
	}
	var steps, links []string
	for _, step := range o.graph.Steps {
		steps = append(steps, step.ID)
	}
	for _, link := range view.Links {
		links = append(links, link.Before+" -> "+link.After)
	}
	slices.Sort(steps)
	slices.Sort(links)
	return append(steps, links...), nil
}

// onlyIn returns the lines of a that are not in b, each prefixed with mark.
func onlyIn(mark string, a, b []string) []string {
	b = slices.Sorted(slices.Values(b))
	var only []string
	for _, line := range a {
		if _, found := slices.BinarySearch(b, line); !found {
			only = append(only, mark+line)
		}
	}
	return only
}
