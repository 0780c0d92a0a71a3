// Package partial_test plans changes with one variable withheld, and holds the claims against the plans for several values of it.
// docs/contributing/testing.md describes the format of the cases.
package partial_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/oracle/realtool"
	"github.com/plangraph/plangraph/tests/scenario"
)

var (
	updateFlag = flag.Bool("update", false, "rewrite the #want lines")
	tofuFlag   = flag.Bool("tofu", false, "take the plans for each value from the OpenTofu on PATH, and plan against its states too")
)

// edit is one change of a configuration that has the variable found.
type edit struct {
	before, after scenario.Files
	// values are those that found is tried with.
	values []string
	want   []string
}

// marked matches a part of a case that differs between its two configurations.
var marked = regexp.MustCompile(`(?s)«(.*?)→(.*?)»`)

func parseEdit(text string) edit {
	e := edit{before: scenario.Files{}, after: scenario.Files{}}
	sources, name := map[string]string{}, "main.tf"
	for line := range strings.Lines(text) {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "#found":
			ty, values, _ := strings.Cut(rest, ": ")
			e.values, sources[name] = strings.Split(values, " | "), sources[name]+`variable "found" { type = `+ty+" }\n"
		case "#want":
			e.want = append(e.want, rest)
		case "#file":
			name = rest
		default:
			sources[name] += line
		}
	}
	for name, source := range sources {
		e.before[name], e.after[name] = []byte(marked.ReplaceAllString(source, "$1")), []byte(marked.ReplaceAllString(source, "$2"))
	}
	return e
}

// given returns the files with a value for found, or with none for "".
func given(files scenario.Files, value string) scenario.Files {
	all := maps.Clone(files)
	if value != "" {
		all["terraform.tfvars"] = []byte("found = " + value + "\n")
	}
	return all
}

func (e edit) plan(t testing.TB, value string, state []byte) *wire.Result {
	t.Helper()
	result, err := engine.Plan(wire.Request{
		Files: given(e.after, value), Before: given(e.before, value), State: state, Options: wire.Options{Engine: wire.OpenTofu},
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// describe lists a result's changes, with ? after the action of a possible one, and then its diagnostics.
func describe(result *wire.Result) []string {
	var lines []string
	for _, c := range result.Changes {
		action := string(c.Action)
		if c.Possible {
			action += "?"
		}
		switch {
		case c.Importing:
			lines = append(lines, action+" "+c.Address+" imported")
		case c.PreviousAddress != "":
			lines = append(lines, action+" "+c.Address+" from "+c.PreviousAddress)
		case c.Action != wire.NoOp:
			lines = append(lines, action+" "+c.Address)
		}
	}
	for _, d := range result.Diagnostics {
		lines = append(lines, string(d.Severity)+" "+d.ID)
	}
	return lines
}

// actions is what a plan does to each instance, no-ops included.
type actions map[string]wire.Action

func actionsOf(result *wire.Result) actions {
	all := actions{}
	for _, c := range result.Changes {
		all[c.Address] = c.Action
	}
	return all
}

func standsFor(address, instance string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(address), regexp.QuoteMeta("[*]"), `\[(\d+|"([^"\\]|\\.)*")\]`)
	return regexp.MustCompile("^" + pattern + "$").MatchString(instance)
}

// checkClaims returns how the claims of a plan with found withheld fail for the real plan of one value.
func checkClaims(claims *wire.Result, happens actions) []string {
	var faults []string
	for instance, action := range happens {
		shown := func(c wire.Change) bool { return c.Action == action && standsFor(c.Address, instance) }
		if action != wire.NoOp && !slices.ContainsFunc(claims.Changes, shown) {
			faults = append(faults, fmt.Sprintf("%s %s happens, and is not shown", action, instance))
		}
	}
	for _, c := range claims.Changes {
		if !c.Possible && c.Action != wire.NoOp && !strings.Contains(c.Address, "[*]") && happens[c.Address] != c.Action {
			faults = append(faults, fmt.Sprintf("%s %s is shown as certain, and does not happen", c.Action, c.Address))
		}
	}
	if claims.Outcome != wire.OutcomeOK {
		faults = append(faults, fmt.Sprintf("the plan works, but is said to fail: %v", describe(claims)))
	}
	return faults
}

func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) { archive.Files[i].Data = checkCase(t, string(file.Data)) })
		}
		if *updateFlag {
			if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

var wantLines = regexp.MustCompile(`(?m)^#want .*\n`)

// checkCase checks one case, and returns its text with the claims that were made.
func checkCase(t *testing.T, text string) []byte {
	t.Helper()
	e := parseEdit(text)
	claims := e.plan(t, "", nil)
	if diff := cmp.Diff(e.want, describe(claims)); diff != "" && !*updateFlag {
		t.Errorf("claims (-want +got):\n%s", diff)
	}
	worked := 0
	for _, value := range e.values {
		known := e.plan(t, value, nil)
		happens, ok := actionsOf(known), known.Outcome == wire.OutcomeOK
		var state []byte
		if *tofuFlag {
			happens, state, ok = e.realPlan(t, value)
		}
		if !ok {
			continue
		}
		worked++
		for _, fault := range checkClaims(claims, happens) {
			t.Errorf("with found = %s, %s", value, fault)
		}
		if state != nil {
			for _, fault := range checkClaims(e.plan(t, "", state), happens) {
				t.Errorf("with found = %s and its state, %s", value, fault)
			}
		}
	}
	// OpenTofu cannot apply in one go a first configuration whose count uses an id.
	if worked == 0 && !*tofuFlag && claims.Outcome == wire.OutcomeOK {
		t.Error("the plan fails for every value, so nothing was checked")
	}
	text = strings.TrimRight(wantLines.ReplaceAllString(text, ""), "\n") + "\n"
	for _, line := range describe(claims) {
		text += "#want " + line + "\n"
	}
	return []byte(text + "\n")
}

// realPlan has OpenTofu apply the first configuration and plan the second. ok is false if either fails.
func (e edit) realPlan(t *testing.T, value string) (happens actions, state []byte, ok bool) {
	t.Helper()
	tofu, err := realtool.Find(t.Context(), wire.OpenTofu)
	if err != nil {
		t.Fatal(err)
	}
	if state, err = tofu.Apply(t.Context(), given(e.before, value), nil); err != nil {
		return nil, nil, false
	}
	run, err := tofu.Record(t.Context(), given(e.after, value), state, nil)
	if err != nil {
		t.Fatal(err)
	}
	return run.Recording.Changes, state, run.Recording.Outcome == wire.OutcomeOK
}
