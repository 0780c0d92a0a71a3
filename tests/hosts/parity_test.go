package hosts

import (
	"bytes"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

// platformSensitive holds what could differ between a 64-bit machine and WebAssembly, or be changed by JavaScript.
var platformSensitive = configuration(`
locals {
  keys = [
    pow(2, 0.5), log(10, 3), 1 / 3, 9007199254740993, floor(1e20), parseint("ffffffffffffffffff", 16),
    format("%8.3f|%x", 2.0005, 4294967296), cidrhost("fd00::/32", 1099511627776), sha256("é"),
    upper("straße 🚀"), "<\u2028>", formatdate("DD MMM YYYY", timeadd("2038-01-19T03:14:07Z", "87600h")),
  ]
}
resource "terraform_data" "ключ" {
  for_each = toset([for key in local.keys : tostring(key)])
}`)

func TestEveryHostGivesTheNativeBytes(t *testing.T) {
	cases, err := scenario.AllCases()
	if err != nil {
		t.Fatal(err)
	}
	cases = append(cases, hazardCases(wire.SafeOrder)...)
	cases = append(cases, scenario.Case{Name: "platform-sensitive", Request: platformSensitive})
	want := make([][]byte, len(cases))
	for i, c := range cases {
		if want[i] = native(t, c.Request); !bytes.HasPrefix(want[i], []byte(`{"format_version":"`+wire.FormatVersion)) {
			t.Fatalf("%s has no native result", c.Name)
		}
	}
	for name, plan := range hosts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for i, c := range cases {
				if got := plan(t, c.Request); !bytes.Equal(got, want[i]) {
					at := commonPrefix(got, want[i])
					t.Errorf("%s differs from byte %d:\n got %.200s\nwant %.200s", c.Name, at, got[at:], want[i][at:])
				}
			}
		})
	}
}

func commonPrefix(a, b []byte) int {
	size := 0
	for size < min(len(a), len(b)) && a[size] == b[size] {
		size++
	}
	return size
}

// Only the packs know the arguments of these types, so each warning shows that a pack reached the engine.
func TestEveryHostSuppliesPacks(t *testing.T) {
	request := configuration(`
resource "aws_athena_workgroup" "a" { nmae = "a" }
resource "random_pet" "b" { lenght = 2 }`)
	want := native(t, request)
	for _, suggestion := range []string{`Did you mean \"name\"?`, `Did you mean \"length\"?`} {
		if !bytes.Contains(want, []byte(suggestion)) {
			t.Fatalf("%s is not in the native result:\n%s", suggestion, want)
		}
	}
	for name, plan := range hosts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := plan(t, request); !bytes.Equal(got, want) {
				t.Errorf("got %s\nwant %s", got, want)
			}
		})
	}
}
