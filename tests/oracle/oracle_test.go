// Package oracle_test compares the engine with real OpenTofu, and with Terraform when it is on PATH.
// docs/contributing/testing.md describes the flags.
package oracle_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/oracle/realtool"
	"github.com/plangraph/plangraph/tests/scenario"
)

var (
	cacheFlag    = flag.String("cache", "", "`folder` of earlier runs of the real tools (default: in the user's cache folder)")
	outFlag      = flag.String("out", filepath.Join("..", "..", "dist", "oracle"), "`folder` for the scenarios of disagreements")
	requiredFlag = flag.Bool("required", false, "fail, and do not skip, when the right OpenTofu is not on PATH")
)

// oracle holds the real tools that are installed, OpenTofu first.
type oracle struct {
	tools []realtool.Tool
	cache realtool.Cache
}

func newOracle(t *testing.T) oracle {
	t.Helper()
	if testing.Short() && !*requiredFlag {
		t.Skip("it runs the real tools")
	}
	o := oracle{cache: realtool.Cache(*cacheFlag)}
	if o.cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			t.Fatal(err)
		}
		o.cache = realtool.Cache(filepath.Join(dir, "plangraph", "oracle"))
	}
	for _, name := range scenario.Engines {
		tool, err := realtool.Find(t.Context(), name)
		if want := modelled(t, name); err == nil && !strings.HasPrefix(tool.Version, want+".") {
			err = fmt.Errorf("%s is %s, and the recordings are of %s: %w", name, tool.Version, want, exec.ErrNotFound)
		}
		switch absent := errors.Is(err, exec.ErrNotFound); {
		case err == nil:
			o.tools = append(o.tools, tool)
		case absent && name == wire.Terraform:
			t.Log("comparing with OpenTofu alone:", err)
		case absent && !*requiredFlag:
			t.Skip(err)
		default:
			t.Fatal(err)
		}
	}
	return o
}

// modelled returns the series of a tool, such as "1.15", that the engine follows by default.
func modelled(t *testing.T, name wire.Engine) string {
	t.Helper()
	result, err := engine.Plan(wire.Request{Files: scenario.Files{"main.tf": {}}, Options: wire.Options{Engine: name}})
	if err != nil {
		t.Fatal(err)
	}
	return result.EngineVersion[:strings.LastIndexByte(result.EngineVersion, '.')]
}

// record replaces the scenario's recordings and plans with those of the tools.
func (o oracle) record(t *testing.T, s *scenario.Scenario, tools ...realtool.Tool) error {
	s.Recordings, s.PlanJSON, s.SavedPlans = map[wire.Engine]scenario.Recording{}, map[wire.Engine][]byte{}, map[wire.Engine][]byte{}
	for _, tool := range tools {
		run, err := o.cache.Record(t.Context(), tool, s.Config, s.State, s.Args)
		if err != nil {
			return err
		}
		s.Recordings[tool.Engine], s.SavedPlans[tool.Engine] = run.Recording, run.SavedPlan
		// Plan JSON does not say what was targeted or excluded, so it cannot tell which changes the apply leaves out.
		if args := strings.Join(s.Args, " "); !strings.Contains(args, "-target") && !strings.Contains(args, "-exclude") {
			s.PlanJSON[tool.Engine] = run.PlanJSON
		}
	}
	return nil
}

func cases(t *testing.T, s *scenario.Scenario) []scenario.Case {
	t.Helper()
	all, err := s.Cases()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func check(c scenario.Case) error {
	result, err := engine.Plan(c.Request)
	if err != nil {
		return err
	}
	return c.Check(result)
}
