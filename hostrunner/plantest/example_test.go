package plantest_test

import (
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner/plantest"
)

// t stands in for a test's *testing.T, and prints the first line of each failure.
var t printer

type printer struct{}

func (printer) Helper()             {}
func (printer) Logf(string, ...any) {}
func (printer) Errorf(format string, args ...any) {
	line, _, _ := strings.Cut(fmt.Sprintf(format, args...), "\n")
	fmt.Println("FAIL:", line)
}
func (printer) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func ExampleFS() {
	files := fstest.MapFS{"main.tf": {Data: []byte(`
		resource "terraform_data" "network" {}
		resource "terraform_data" "bucket" {}
		resource "terraform_data" "server" {
		  input = terraform_data.network.id
		}`)}}

	plan := plantest.FS(t, files, ".", plantest.Inputs{})
	plan.AssertAction("terraform_data.server", wire.Create)
	plan.AssertBefore("terraform_data.network", "terraform_data.server")
	plan.AssertBefore("terraform_data.bucket", "terraform_data.server")
	// Output:
	// FAIL: want terraform_data.bucket before terraform_data.server, but nothing orders create terraform_data.bucket and create terraform_data.server
}

func ExampleDir() {
	plan := plantest.Dir(t, "testdata/unlink-and-delete/config", plantest.Inputs{Before: "testdata/unlink-and-delete/before"})
	for _, step := range plan.Result.Steps {
		fmt.Println(step.Wave, step.ID)
	}
	// Output:
	// 0 destroy fastly_configstore_entries.flags
	// 1 destroy fastly_configstore.flags
	// 2 update fastly_service_compute.edge
}
