package cli

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

// folder makes a temporary working folder that holds the files.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	write(t, files)
	return dir
}

func write(t *testing.T, files map[string]string) {
	t.Helper()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		check(t, os.WriteFile(name, []byte(content), 0o644))
	}
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, fsys := map[string]string{}, os.DirFS(dir)
	check(t, fs.WalkDir(fsys, ".", func(name string, item fs.DirEntry, err error) error {
		if err == nil && !item.IsDir() {
			files[name] = string(must(fs.ReadFile(fsys, name)))
		}
		return err
	}))
	return files
}

// outcome is the exit status and output of a run.
type outcome struct {
	*testing.T
	status         int
	stdout, stderr string
}

// run runs a command line, in which NAME=VALUE words before the command are the environment.
func run(t *testing.T, line string, stdin ...string) outcome {
	t.Helper()
	return runWith(t, nil, line, stdin...)
}

// runWith is run, with further environment variables whose values may hold spaces.
func runWith(t *testing.T, environment []string, line string, stdin ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	process := Process{Args: strings.Fields(line), Environ: environment, Stdin: strings.NewReader(strings.Join(stdin, "")), Stdout: &stdout, Stderr: &stderr}
	for len(process.Args) > 0 && strings.Contains(process.Args[0], "=") {
		process.Environ, process.Args = append(process.Environ, process.Args[0]), process.Args[1:]
	}
	return outcome{t, Run(t.Context(), process), stdout.String(), stderr.String()}
}

func (o outcome) exits(status int) outcome {
	o.Helper()
	if o.status != status {
		o.Fatalf("exit status %d, want %d\n%s%s", o.status, status, o.stdout, o.stderr)
	}
	return o
}

func (o outcome) result() (result wire.Result) {
	o.Helper()
	check(o.T, json.Unmarshal([]byte(o.stdout), &result))
	return result
}

// steps returns the step ids of a successful run with --format json.
func (o outcome) steps() string {
	o.Helper()
	var ids []string
	for _, step := range o.exits(exitOK).result().Steps {
		ids = append(ids, step.ID)
	}
	return strings.Join(ids, ", ")
}

const pair = `resource "terraform_data" "a" {}
resource "terraform_data" "b" {
  input = terraform_data.a.id
}
`

func TestWrongUsage(t *testing.T) {
	folder(t, map[string]string{"main.tf": pair})
	for line, want := range map[string]string{
		"":                                      "give a command",
		"plna":                                  "Did you mean",
		"plan -nope":                            "unknown flag: --nope",
		"plan a b":                              "at most 1",
		"plan --format yaml":                    "one of: text, json",
		"plan --format json --engine-version x": `engine version "x"`,
		"plan -target aws_vpc":                  "is not an address",
		"plan -replace module.m":                "address of a module",
		"plan -destroy -replace a.b":            "cannot be used with destroy",
		"plan -var hunter2":                     `has no "="`,
		"plan --since=":                         "it is empty",
		"plan --since HEAD --before .":          "give one",
		"plan --before-var a=1":                 "need --before or --since",
		"plan --state - --plan -":               "only one flag",
		"plan --module vpc":                     "SOURCE=DIR",
		"plan --focus terraform_data.a":         "need --format dot",
		"plan --format dot --focus a.b":         "nothing in this plan",
		"plan --format dot --collapse module.x": "nothing in this plan",
		"fix --write --plan plan.json":          "needs DIR",
		"why":                                   "one or two",
		"why terraform_dta.a":                   "did you mean terraform_data.a?",
		"serve --workers -1":                    "negative",
	} {
		got := run(t, line)
		if got.status != exitUsage || got.stdout != "" || !strings.Contains(got.stderr, want) || strings.Contains(got.stderr, "hunter2") {
			t.Errorf("%q: exit status %d, want %q in:\n%s%s", line, got.status, want, got.stdout, got.stderr)
		}
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for _, line := range []string{"--version", "-version", "version"} {
		same(t, run(t, line).exits(exitOK).stdout, "plangraph "+engine.Version+"\n")
	}
	for _, line := range []string{"-help", "-h", "plan -help", "help check", "fix --help", "why -h", "serve -h"} {
		contains(t, run(t, line).exits(exitOK).stdout, "Examples:")
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		contains(t, run(t, "completion "+shell).exits(exitOK).stdout, "__complete")
	}
	contains(t, run(t, "__complete plan -engine o").stdout, "opentofu")
}

func TestFlagsTakeOneDashOrTwoOnEitherSideOfTheFolder(t *testing.T) {
	folder(t, map[string]string{"env/main.tf": pair})
	for _, line := range []string{
		"plan --format json --target terraform_data.a env", "plan env -format json -target=terraform_data.a -refresh=false",
		"plan -format=json env/ --target terraform_data.a",
	} {
		same(t, run(t, line).steps(), "create terraform_data.a")
	}
}

func TestUnreadableInputStillGivesAResult(t *testing.T) {
	folder(t, map[string]string{"main.tf": pair})
	for _, args := range []string{"absent", "--state absent", "--plan absent", "-var-file absent", "--before absent", "--data absent", "--facts absent"} {
		got := run(t, "check --format json "+args).exits(exitFailed)
		same(t, got.result().Outcome, wire.OutcomeError)
		contains(t, got.result().Diagnostics[0].Detail, "absent")
		if strings.Contains(got.stdout, "null") {
			t.Errorf("a list is absent in %s", got.stdout)
		}
	}
	contains(t, run(t, "plan main.tf").exits(exitFailed).stderr, "main.tf is a file")
}

func TestAMistakeInTheConfiguration(t *testing.T) {
	folder(t, map[string]string{"main.tf": strings.Replace(pair, "data.a.id", "data.aa.id", 1)})
	contains(t, run(t, "plan").exits(exitFailed).stdout, "main.tf:3", "input = terraform_data.aa.id", "^^^")
	same(t, run(t, "check --format json").exits(exitFailed).result().Outcome, wire.OutcomeError)
	contains(t, run(t, "plan --format dot").exits(exitFailed).stderr, "the plan fails")
	contains(t, run(t, "why terraform_data.absent").exits(exitFailed).stdout, "main.tf:3")
}

func TestColor(t *testing.T) {
	folder(t, map[string]string{"main.tf": pair})
	for line, want := range map[string]bool{
		"plan": false, "plan --color always": true, "NO_COLOR=1 plan --color always": true, "plan --color always -no-color": false,
	} {
		same(t, strings.Contains(run(t, line).exits(exitOK).stdout, "\x1b["), want)
	}
	// The null device is a character device, as a terminal is.
	terminal := must(os.OpenFile(os.DevNull, os.O_WRONLY, 0))
	defer terminal.Close()
	for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		a := &app{Process: Process{Stdout: terminal, Environ: []string{"TERM=xterm", setting}}}
		same(t, a.wantsColor(&options{color: "auto"}), want)
	}
}

func TestWhy(t *testing.T) {
	folder(t, map[string]string{"env/main.tf": pair})
	contains(t, run(t, "why terraform_data.a terraform_data.b env").exits(exitOK).stdout, "terraform_data.b waits for terraform_data.a.", "main.tf:3")
	contains(t, run(t, "why create terraform_data.b env").exits(exitOK).stdout, "will be created", "Waits for")
	t.Chdir("env")
	contains(t, run(t, "why --format json terraform_data.b terraform_data.a").exits(exitOK).stdout, `"relation":"b-before-a"`)
}

func TestDrawings(t *testing.T) {
	folder(t, map[string]string{"main.tf": pair + `module "m" { source = "./m" }`, "m/main.tf": pair})
	contains(t, run(t, "plan --format mermaid --collapse modules").exits(exitOK).stdout, `[["module.m<br/>2 create"]]`)
	focused := run(t, "plan --format dot --focus terraform_data.b").exits(exitOK).stdout
	contains(t, focused, `"create terraform_data.a" -> "create terraform_data.b"`)
	same(t, strings.Contains(focused, "module.m"), false)
}

func TestReport(t *testing.T) {
	dir := folder(t, map[string]string{
		"env/main.tf":         `resource "terraform_data" "a" { for_each = toset(["</script><!--"]) }`,
		"dist/plangraph.wasm": "", "dist/site/index.html": "", "dist/site/report.html": "<script>" + reportPlaceholder + "</script>",
	})
	t.Setenv("PLANGRAPH_DIST", filepath.Join(dir, "dist"))
	data := strings.TrimSuffix(strings.TrimPrefix(run(t, "plan --format html env").exits(exitOK).stdout, "<script>"), "</script>")
	var report struct {
		Result wire.Result
		Views  map[string]wire.View
	}
	check(t, json.Unmarshal([]byte(data), &report))
	same(t, strings.Contains(data, "<"), false)
	same(t, len(report.Views), 3)
	same(t, report.Views["collapsed"].Nodes[0].ID, `create terraform_data.a["</script><!--"]`)

	t.Setenv("PLANGRAPH_DIST", t.TempDir())
	plain := run(t, "plan --format html env").exits(exitOK)
	contains(t, plain.stderr, "make site")
	contains(t, plain.stdout, "<!doctype html>", "&lt;/script&gt;&lt;!--")
}
