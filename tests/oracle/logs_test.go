package oracle_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/oracle/realtool"
	"github.com/plangraph/plangraph/tests/oracle/sleepy"
	"github.com/plangraph/plangraph/tests/scenario"
)

var (
	sleepyFlag = flag.Int("sleepy", 0, "the `number` of random applies for TestLoggedStatuses (default: a third of -seeds, and at least 4)")
	recordFlag = flag.Bool("record-logs", false, "write the logs of TestLoggedFailures to tests/logs/testdata")
)

// logged are the situations that tests/logs has recordings of.
var logged = []string{"unlink-and-delete", "template-swap", "lost-dependencies", "hidden-dependency", "empty-resource", "name-collision"}

// emptyResource fails only in Terraform 1.5 and older.
var emptyResource = situation{name: "empty-resource", rule: "empty-resource-gap", refusal: "does not exist", objects: 2}

// applyWithLog applies, and returns what a terminal would show.
func applyWithLog(t *testing.T, w *realtool.Workspace, asJSON bool, args ...string) (log []byte, failed bool) {
	t.Helper()
	if asJSON {
		args = append(args, "-json")
	}
	log, err := w.Command(t.Context(), append([]string{"apply", "-auto-approve"}, args...)...).CombinedOutput()
	return log, err != nil
}

// TestLoggedFailures fails each situation with a real tool, and holds what plangraph reads from the log against what follows:
// the finding is confirmed, a second apply ends as predicted, and the first fix works from where the apply stopped.
func TestLoggedFailures(t *testing.T) {
	tools, plugins := newOracle(t).tools, buildProvider(t)
	all := slices.Clone(situations)
	if old, err := realtool.Find(t.Context(), wire.Terraform); err == nil && strings.HasPrefix(old.Version, "1.5.") {
		all, tools = []situation{emptyResource}, []realtool.Tool{old}
	}
	for i, s := range all {
		if s.refusal == "" {
			continue
		}
		for run := range 2 {
			tool, asJSON := tools[(i+run)%len(tools)], run == 1
			t.Run(fmt.Sprintf("%s/%s/json=%t", s.name, tool.Engine, asJSON), func(t *testing.T) {
				t.Parallel()
				p := setUp(t, s, tool, plugins)
				log, failed := applyWithLog(t, p.workspace, asJSON, p.change.Args...)
				if !failed {
					t.Fatalf("the apply did not fail:\n%s", log)
				}
				if *recordFlag && slices.Contains(logged, s.name) {
					p.record(t, tool, asJSON, bytes.ReplaceAll(log, []byte(plugins), []byte("/plugins")))
				}
				p.expectTraced(t, log, nil)
				result, finding := p.expectTraced(t, log, strictFacts(t))
				// One run tries a second apply, and the other the fix.
				if asJSON {
					_, failedAgain := applyWithLog(t, p.workspace, false, p.change.Args...)
					if want := map[bool]wire.Prospect{true: wire.SecondFails, false: wire.SecondSucceeds}[failedAgain]; result.Log.SecondApply.Outcome != want {
						t.Errorf("a second apply %s, and plangraph says %+v", want, *result.Log.SecondApply)
					}
					return
				}
				if !finding.Fixes[0].Verified {
					t.Fatalf("the first fix is not verified: %+v", finding.Fixes)
				}
				p.carryOut(t, finding.Fixes[0])
				p.expectDone(t)
			})
		}
	}
}

// expectTraced checks that each error of a log confirms a finding, and returns the one of the situation's rule.
func (p *proof) expectTraced(t *testing.T, log []byte, facts []wire.Document) (*wire.Result, wire.Finding) {
	t.Helper()
	request := wire.Request{Files: p.change.Config, Before: p.change.Before, State: p.state, Log: log, Options: must(p.change.Options())(t)}
	request.Options.Facts = facts
	if p.situation == emptyResource {
		request.Options.EngineVersion = "1.5.7" // A plain log does not name its release.
	}
	result := must(engine.Plan(request))(t)
	for _, failure := range result.Log.Failures {
		if failure.Blame != wire.BlameOrder {
			t.Errorf("with %d facts files, an error is not traced: %+v", len(facts), failure)
		}
	}
	i := slices.IndexFunc(result.Findings, func(f wire.Finding) bool { return f.Confirmed && (f.Rule == p.rule || facts == nil) })
	if i < 0 {
		t.Fatalf("with %d facts files, no %s is confirmed: %+v\n%s", len(facts), p.rule, result.Findings, log)
	}
	if slices.ContainsFunc(result.Diagnostics, func(d wire.Diagnostic) bool { return strings.HasPrefix(d.ID, "log-") }) {
		t.Errorf("the log does not fit: %+v", result.Diagnostics)
	}
	return result, result.Findings[i]
}

// record writes a log with its inputs, in the format of a scenario with one more file.
func (p *proof) record(t *testing.T, tool realtool.Tool, asJSON bool, log []byte) {
	t.Helper()
	archive := &txtar.Archive{Comment: fmt.Appendf(nil, "%s\nRecorded with %s %s on the strict provider.\n\n", p.change.About, tool.Engine, tool.Version)}
	for _, side := range []struct {
		folder string
		files  scenario.Files
	}{{"before/", p.change.Before}, {"config/", p.change.Config}, {"", scenario.Files{"state.json": p.state, "apply.log": log}}} {
		for _, name := range slices.Sorted(maps.Keys(side.files)) {
			if side.files[name] != nil {
				archive.Files = append(archive.Files, txtar.File{Name: side.folder + name, Data: side.files[name]})
			}
		}
	}
	name := p.name + map[bool]string{true: "-json", false: "-plain"}[asJSON] + ".txtar"
	if err := os.WriteFile(filepath.Join("..", "logs", "testdata", name), txtar.Format(archive), 0o600); err != nil {
		t.Fatal(err)
	}
}

// TestLoggedStatuses applies random changes whose steps sleep and fail, and checks each step's status.
// The truth comes from the states and from the files that failing steps leave, and not from the log.
func TestLoggedStatuses(t *testing.T) {
	tools := newOracle(t).tools
	applies := *sleepyFlag
	if applies == 0 {
		applies = max(4, *seedsFlag/3)
	}
	for seed := range applies {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			before, after := sleepy.Change(uint64(seed), sleepy.Options{Resources: 9, MaxSleep: 0.6, FailOneIn: 6})
			tool := tools[seed/2%len(tools)]
			w := must(tool.NewWorkspace(before, nil))(t)
			defer w.Remove()
			must(w.Run(t.Context(), "apply", "-auto-approve"))(t)
			oldState := must(w.Read(realtool.StateFile))(t)
			if err := w.Write(after); err != nil {
				t.Fatal(err)
			}
			log, _ := applyWithLog(t, w, seed%2 == 0, fmt.Sprint("-parallelism=", 2+seed%9))
			was, is := objectsIn(t, oldState), objectsIn(t, must(w.Read(realtool.StateFile))(t))

			for _, request := range []wire.Request{{Files: after, State: oldState, Log: log}, {Files: after, Before: before, Log: log}} {
				result := must(engine.Plan(request))(t)
				if bytes.Contains(log, []byte("Cycle: ")) {
					// A random change may have no order. The tool then starts nothing.
					started := func(step wire.Step) bool { return step.Status != wire.StepNotStarted }
					if result.Outcome != wire.OutcomeCycle || slices.ContainsFunc(result.Steps, started) {
						t.Errorf("the tool found a cycle, but the outcome is %s with %+v", result.Outcome, result.Steps)
					}
					continue
				}
				// Terraform stores create_before_destroy through a resource with no instances, which only its state shows.
				if len(result.Diagnostics) > 0 && (request.State != nil || tool.Engine == wire.OpenTofu) {
					t.Errorf("diagnostics: %+v", result.Diagnostics)
				}
				for _, step := range result.Steps {
					_, err := w.Read(sleepy.FailedPrefix + step.ID)
					if want := trueStatus(step, was[step.Address], is[step.Address], err == nil); step.Status != want {
						t.Errorf("%s is %s, want %s", step.ID, step.Status, want)
					}
				}
				checkHalfDone(t, result, was, is)
			}
			if t.Failed() {
				t.Logf("%s\n%s", after["main.tf"], log)
			}
		})
	}
}

// storedObject is a terraform_data in a state.
type storedObject struct {
	Status, Deposed string
	IndexKey        int `json:"index_key"`
	Attributes      struct {
		ID    string
		Input json.RawMessage
	}
}

func objectsIn(t *testing.T, text []byte) map[string][]storedObject {
	t.Helper()
	var state struct {
		Resources []struct {
			Name      string
			Instances []storedObject
		}
	}
	if err := json.Unmarshal(text, &state); err != nil {
		t.Fatal(err)
	}
	objects := map[string][]storedObject{}
	for _, resource := range state.Resources {
		for _, o := range resource.Instances {
			address := fmt.Sprintf("terraform_data.%s[%d]", resource.Name, o.IndexKey)
			objects[address] = append(objects[address], o)
		}
	}
	return objects
}

// trueStatus judges a step by the objects at its address. The tools skip a step only if it waits for one that failed.
func trueStatus(step wire.Step, was, is []storedObject, failed bool) wire.StepStatus {
	isOld := func(o storedObject) bool { return len(was) > 0 && o.Attributes.ID == was[0].Attributes.ID }
	switch {
	case failed:
		return wire.StepFailed
	case step.Op == wire.OpDestroy && !slices.ContainsFunc(is, isOld),
		step.Op == wire.OpCreate && slices.ContainsFunc(is, func(o storedObject) bool { return !isOld(o) }),
		step.Op == wire.OpUpdate && !bytes.Equal(was[0].Attributes.Input, is[0].Attributes.Input):
		return wire.StepDone
	default:
		return wire.StepBlocked
	}
}

func checkHalfDone(t *testing.T, result *wire.Result, was, is map[string][]storedObject) {
	t.Helper()
	var got, want []string
	for _, left := range result.Log.HalfDone {
		got = append(got, left.Address+" "+string(left.Kind))
	}
	for _, c := range result.Changes {
		if c.Action == wire.Replace && len(was[c.Address]) > 0 && len(is[c.Address]) == 0 {
			want = append(want, c.Address+" destroyed")
		}
		for _, o := range is[c.Address] {
			if o.Deposed != "" {
				want = append(want, c.Address+" deposed")
			} else if o.Status == "tainted" {
				want = append(want, c.Address+" tainted")
			}
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("half done: %q, want %q", got, want)
	}
}
