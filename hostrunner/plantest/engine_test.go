package plantest

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/hostrunner"
)

func TestBothEnginesGiveTheSameBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the WebAssembly module")
	}
	t.Setenv(envNative, "")
	for story, inputs := range map[string]Inputs{
		"unlink-and-delete": {Before: "testdata/unlink-and-delete/before"},
		"orphan-refresh":    {Before: "testdata/orphan-refresh/before", Options: wire.Options{Order: wire.SafeOrder}},
		"lost-dependencies": {State: "testdata/lost-dependencies/state.json", Options: wire.Options{Destroy: true}},
		"hidden-dependency": {Variables: map[string]any{"zones": []string{"example.net"}}},
		"empty-resource":    {},
	} {
		t.Run(story, func(t *testing.T) {
			body := func(native bool) []byte {
				inputs.Native = native
				request := Dir(t, filepath.Join("testdata", story, "config"), inputs).request
				session, err := openSession(native)
				if err != nil {
					t.Fatal(err)
				}
				defer session.Close(t.Context())
				reply, err := session.Do(t.Context(), wire.Call{Op: wire.CallPlan, Request: request})
				if err != nil || reply.Outcome != wire.OutcomeOK {
					t.Fatalf("the outcome is %q, with the error %v", reply.Outcome, err)
				}
				return reply.Body
			}
			if module, native := body(false), body(true); !bytes.Equal(module, native) {
				t.Errorf("the module gives\n%s\nand the native engine\n%s", module, native)
			}
		})
	}
}

// lastFailure is a T that keeps the last failure, and does not fail the test.
type lastFailure struct {
	T
	text string
}

func (f *lastFailure) Errorf(format string, args ...any) { f.text = fmt.Sprintf(format, args...) }
func (f *lastFailure) Fatalf(format string, args ...any) { f.Errorf(format, args...) }

func TestOnlyTheDefaultEngineLoadsTheModule(t *testing.T) {
	original, loads := sharedRunner, 0
	t.Cleanup(func() { sharedRunner = original })
	sharedRunner = func() (*hostrunner.Runner, error) {
		loads++
		return nil, errors.New("no module")
	}
	for _, test := range []struct {
		option    bool
		variable  string
		wantLoads int
	}{{wantLoads: 1}, {variable: "0", wantLoads: 1}, {option: true}, {variable: "1"}} {
		loads = 0
		t.Setenv(envNative, test.variable)
		failure := &lastFailure{T: t}
		if plan := Dir(failure, "testdata/empty-resource/config", Inputs{Native: test.option}); plan != nil {
			// Each of these calls the engine again.
			plan.AssertBefore("terraform_data.schema", "terraform_data.app")
			plan.AssertGolden(filepath.Join(t.TempDir(), "order.golden"))
		}
		if loads != test.wantLoads {
			t.Errorf("%+v: the module was loaded %d times; the last failure was %q", test, loads, failure.text)
		}
	}
}
