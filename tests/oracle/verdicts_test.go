package oracle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/oracle/realtool"
	"github.com/plangraph/plangraph/tests/scenario"
	"github.com/plangraph/plangraph/tests/verdicts"
)

// TestVerdicts checks that the real tools still plan or refuse each case of tests/verdicts as recorded.
func TestVerdicts(t *testing.T) {
	o := newOracle(t)
	all, err := verdicts.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range all {
		for _, tool := range o.tools {
			if want, recorded := s.Recordings[tool.Engine]; recorded {
				t.Run(s.Name+"/"+string(tool.Engine), func(t *testing.T) {
					t.Parallel()
					if refusal := o.refusal(t, tool, s); (refusal == nil) != (want.Outcome == wire.OutcomeOK) {
						t.Errorf("the recorded outcome is %s, but now the error is: %v", want.Outcome, refusal)
					}
				})
			}
		}
	}
}

// refusal returns the error with which a tool refuses to initialise or plan a case, or nil.
func (o oracle) refusal(t *testing.T, tool realtool.Tool, s *scenario.Scenario) error {
	var state []byte
	var err error
	if s.Before != nil {
		if state, err = o.cache.Apply(t.Context(), tool, s.Before, nil); err != nil {
			t.Fatal(err)
		}
	}
	w, err := tool.NewWorkspace(s.Config, state)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Remove()
	variables := slices.DeleteFunc(slices.Clone(s.Args), func(arg string) bool { return !strings.HasPrefix(arg, "-var") })
	// -plugin-dir keeps init away from any registry.
	if _, err := w.Run(t.Context(), append([]string{"init", "-input=false", "-plugin-dir=" + t.TempDir()}, variables...)...); err != nil {
		return err
	}
	_, err = w.Run(t.Context(), append([]string{"plan", "-input=false"}, s.Args...)...)
	return err
}
