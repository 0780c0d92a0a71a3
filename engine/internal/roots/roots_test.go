package roots_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

var update = flag.Bool("update", false, "write each case's want section again")

// A case in testdata has the files of the previous configuration. A file named "now/PATH" replaces or adds PATH in the
// current one, and "gone/PATH" deletes it. "links" lists symbolic links as "NAME TARGET", and "want" is the outline of the result.
func readCase(t *testing.T, file string) (*txtar.Archive, wire.Request) {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	req := wire.Request{
		Files: map[string]wire.Content{}, Before: map[string]wire.Content{},
		Repository: &wire.Repository{Symlinks: map[string]string{}}, Options: wire.Options{NamesFromRoot: true},
	}
	for _, f := range archive.Files {
		switch first, rest, _ := strings.Cut(f.Name, "/"); first {
		case "want":
		case "now":
			req.Files[rest] = f.Data
		case "gone":
			delete(req.Files, rest)
		case "links":
			for line := range strings.Lines(string(f.Data)) {
				name, target, _ := strings.Cut(strings.TrimSpace(line), " ")
				req.Repository.Symlinks[name], req.Files[name], req.Before[name] = target, req.Files[target], req.Before[target]
			}
		default:
			req.Files[f.Name], req.Before[f.Name] = f.Data, f.Data
		}
	}
	return archive, req
}

func outline(result *wire.RepositoryResult) string {
	var out strings.Builder
	problems := func(indent string, findings []wire.Finding, diagnostics []wire.Diagnostic) {
		for _, f := range findings {
			fmt.Fprintf(&out, "%s%s %s: %s (%s:%d)\n", indent, f.Severity, f.Rule, f.Summary, f.Range.Filename, f.Range.Start.Line)
		}
		for _, d := range diagnostics {
			fmt.Fprintf(&out, "%s%s %s: %s\n", indent, d.Severity, d.ID, d.Detail)
		}
	}
	for _, root := range result.Roots {
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%s: %s, wave %d %s%s", root, root.Status, root.Wave, root.PreviousPath, strings.Join(root.Unmanaged, " "))))
		if root.Result == nil {
			continue
		}
		for _, c := range root.Result.Changes {
			if c.Action != wire.NoOp {
				fmt.Fprintf(&out, "  %s%s %s\n", map[bool]string{true: "possibly "}[c.Possible], c.Action, c.Address)
			}
		}
		problems("  ", root.Result.Findings, root.Result.Diagnostics)
	}
	for _, e := range result.RootEdges {
		fmt.Fprintf(&out, "%s before %s: %s\n", e.First(), e.Second(), e.Reason.Text)
	}
	problems("", result.Findings, result.Diagnostics)
	if result.Gate != nil {
		fmt.Fprintln(&out, "gate", result.Gate.Status, result.Gate.Destroys, "fail_on="+result.FailOn)
	}
	return out.String()
}

func eachCase(t *testing.T, test func(t *testing.T, file string)) {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) { test(t, file) })
	}
}

func plan(t *testing.T, req wire.Request) *wire.RepositoryResult {
	t.Helper()
	result, err := engine.PlanRepository(req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, file string) {
		archive, req := readCase(t, file)
		got, want := outline(plan(t, req)), &archive.Files[len(archive.Files)-1]
		if *update {
			want.Data = []byte(got)
			if err := os.WriteFile(file, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got != string(want.Data) {
			t.Errorf("got:\n%swant:\n%s", got, want.Data)
		}
	})
}

// settle acts as a host that starts with only some files, and supplies the others from whole as the engine asks for them.
func settle(t *testing.T, session *engine.Session, whole wire.Request, atFirst func(name string) bool) []byte {
	t.Helper()
	req := whole
	req.Files, req.Before, req.Repository = maps.Clone(whole.Files), maps.Clone(whole.Before), new(*whole.Repository)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(whole.Files)), slices.Collect(maps.Keys(whole.Before))) {
		if !atFirst(name) {
			delete(req.Files, name)
			delete(req.Before, name)
		}
		now, isNow := whole.Files[name]
		if before, wasBefore := whole.Before[name]; isNow != wasBefore || !bytes.Equal(now, before) {
			req.Repository.Changed = append(req.Repository.Changed, name)
		}
	}
	for range 100 {
		reply := session.Do(wire.Call{Op: wire.CallPlan, Request: &req, Keep: true, Gather: true})
		if reply.Status != wire.StatusOK {
			t.Fatal(reply.Message)
		}
		if len(reply.Needs) == 0 {
			return reply.Body
		}
		for _, need := range reply.Needs {
			from, to := whole.Files, req.Files
			if need.Side == wire.SideBefore {
				from, to = whole.Before, req.Before
			}
			answer, held := wire.Answer{Need: need, Missing: true}, len(to)
			for name, content := range from {
				if below, found := strings.CutPrefix(name, need.Path+"/"); found && need.Kind == wire.NeedListing {
					answer.Missing, answer.Entries = false, append(answer.Entries, below)
				} else if name == need.Path || need.Kind == wire.NeedModule && path.Dir(name) == need.Path {
					to[name] = content
				}
			}
			if len(to) == held {
				req.Answers = append(req.Answers, answer)
			}
		}
	}
	t.Fatal("the needs never end")
	return nil
}

func TestTheResultDependsOnNeitherWorkersNorWhenFilesArrive(t *testing.T) {
	eachCase(t, func(t *testing.T, file string) {
		_, req := readCase(t, file)
		atOnce := settle(t, &engine.Session{}, req, func(string) bool { return true })
		onDemand := settle(t, &engine.Session{Workers: 4}, req, func(name string) bool { return path.Ext(name) != ".txt" })
		if !bytes.Equal(atOnce, onDemand) {
			t.Errorf("with every file at once:\n%s\nin parallel, and on demand:\n%s", atOnce, onDemand)
		}
	})
}

func TestARootHasTheResultThatItHasAlone(t *testing.T) {
	_, req := readCase(t, "testdata/reach-shared-module.txtar")
	session := new(engine.Session)
	session.Do(wire.Call{Op: wire.CallCheck, Request: &req, Keep: true})
	for _, root := range plan(t, req).Roots {
		for _, order := range []wire.Order{wire.RealOrder, wire.SafeOrder} {
			alone := req
			alone.Root, alone.Repository, alone.Options.Order = root.Path, nil, order
			want := new(engine.Session).Do(wire.Call{Op: wire.CallPlan, Request: &alone})
			if got := session.Do(wire.Call{Op: wire.CallPlan, Root: &root.RootID, Order: order}); !bytes.Equal(got.Body, want.Body) || len(got.Body) == 0 {
				t.Errorf("%s, %s order: %s\n%s\nalone:\n%s", root, order, got.Message, got.Body, want.Body)
			}
		}
	}
}

func TestAKeptPlanIsNotUsedForEditedFiles(t *testing.T) {
	_, req := readCase(t, "testdata/reach-shared-module.txtar")
	session := new(engine.Session)
	session.Do(wire.Call{Op: wire.CallPlan, Request: &req, Keep: true})
	req.Files = req.Before
	if got := session.Do(wire.Call{Op: wire.CallCheck, Format: wire.Text, Request: &req, Keep: true}); !bytes.Contains(got.Body, []byte("reaches none")) {
		t.Errorf("got %s", got.Body)
	}
}

func TestBadRequests(t *testing.T) {
	_, req := readCase(t, "testdata/added-and-removed.txtar")
	withState, alone := req, req
	withState.State, alone.Repository = wire.Document("{}"), nil
	for want, call := range map[string]wire.Call{
		"belongs to one root": {Op: wire.CallPlan, Request: &withState},
		"shows one root":      {Op: wire.CallPlan, Format: wire.DOT, Request: &req},
		"must pick one":       {Op: wire.CallView, Request: &req},
		"no root nowhere":     {Op: wire.CallView, Request: &req, Root: &wire.RootID{Path: "nowhere"}},
		"old is removed":      {Op: wire.CallView, Request: &req, Root: &wire.RootID{Path: "old"}},
		"needs a repository":  {Op: wire.CallView, Request: &alone, Root: &wire.RootID{Path: "new"}},
	} {
		if reply := new(engine.Session).Do(call); reply.Status != wire.StatusBadRequest || !strings.Contains(reply.Message, want) {
			t.Errorf("got %s %q, want a bad request with %q", reply.Status, reply.Message, want)
		}
	}
}

func TestAHostsLimitOnStepsBoundsAllTheRootsTogether(t *testing.T) {
	req := wire.Request{Files: map[string]wire.Content{}, Options: wire.Options{Limits: wire.Limits{TotalSteps: 20_000}}}
	for i := range 400 {
		req.Files[fmt.Sprintf("r%d/main.tf", i)] = wire.Content(`resource "terraform_data" "a" { count = 5 }`)
	}
	result := plan(t, req)
	if result.Outcome != wire.OutcomeError || len(result.Diagnostics) != 1 || result.Diagnostics[0].ID != "limit-total-steps" {
		t.Errorf("got %s with %+v", result.Outcome, result.Diagnostics)
	}
}

func TestNoSensitiveOutputOrBackendSettingIsShown(t *testing.T) {
	_, req := readCase(t, "testdata/outputs-sensitive.txtar")
	if text, _ := json.Marshal(plan(t, req)); bytes.Contains(text, []byte("hunter")) {
		t.Errorf("the result has a secret: %s", text)
	}
}

func TestAFolderThatIsGivenForAModuleIsNoRoot(t *testing.T) {
	block := wire.Content(`resource "terraform_data" "a" {}`)
	result := plan(t, wire.Request{
		Files:      map[string]wire.Content{"app/main.tf": block, "lib/net/main.tf": block},
		Repository: &wire.Repository{}, Options: wire.Options{Modules: map[string]string{"acme/net/any": "./lib/net"}},
	})
	if len(result.Roots) != 1 || result.Roots[0].Path != "app" {
		t.Errorf("the roots are:\n%s", outline(result))
	}
}

func TestChangedFilesThatNoRootReadsAreListed(t *testing.T) {
	side := func(text string) map[string]wire.Content {
		return map[string]wire.Content{
			"a/main.tf": []byte(`resource "terraform_data" "a" { input = file("read.txt") }`), "a/read.txt": []byte(text),
			"b/terragrunt.hcl": []byte(`inputs = { release = run_cmd("cat", "${get_repo_root()}/VERSION") }`), "VERSION": []byte(text),
			"b/main.tf":     []byte("variable \"release\" {}\nresource \"terraform_data\" \"b\" { triggers_replace = var.release }"),
			"a/backend.hcl": []byte(text), ".envrc": []byte(text), "same.txt": nil,
		}
	}
	result := plan(t, wire.Request{Files: side("new"), Before: side("old"), Repository: &wire.Repository{}})
	if want := []string{".envrc", "a/backend.hcl"}; !slices.Equal(result.UnreadChanges, want) {
		t.Errorf("got %v, want %v", result.UnreadChanges, want)
	}
	if got := outline(result); !strings.Contains(got, "possibly replace terraform_data.b") {
		t.Errorf("an edit to the file that run_cmd names changes nothing:\n%s", got)
	}
}
