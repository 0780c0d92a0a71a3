package hostrunner_test

import (
	"bytes"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner"
)

func TestTheRunnerSuppliesPacks(t *testing.T) {
	runner := compile(t, hostrunner.Config{})
	call := wire.Call{Op: wire.CallSchema, Schema: wire.SchemaQuery{Type: "null_resource"}, Request: &wire.Request{Files: map[string]wire.Content{}}}
	want := new(engine.Session).Do(call).Body
	got, err := runner.Do(t.Context(), call)
	if err != nil || !bytes.Equal(got.Body, want) || !bytes.Contains(want, []byte("triggers")) {
		t.Errorf("got %s, %v; want %s", got.Body, err, want)
	}
}
