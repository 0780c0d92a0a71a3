package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDeclarationsAreCurrent(t *testing.T) {
	want, err := generate("../../engine/wire")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../src/wire.ts")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("jsbridge/src/wire.ts is out of date; run `make generate` (-want +got):\n%s", diff)
	}
}
