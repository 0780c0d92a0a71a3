// Package fixes_test applies each fix and plans again, through the public API. The proof on OpenTofu is in tests/oracle.
package fixes_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/scenario"
)

type files = map[string]wire.Content

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// strict returns a request that knows the facts of the test provider.
func strict(t testing.TB, before, config files) wire.Request {
	t.Helper()
	facts := must(os.ReadFile("../provider/facts.json"))(t)
	return wire.Request{Files: config, Before: before, Options: wire.Options{Facts: []wire.Document{facts}}}
}

func mainFile(text string) files { return files{"main.tf": wire.Content(text)} }

func plan(t testing.TB, request wire.Request) *wire.Result {
	t.Helper()
	result := must(engine.Plan(request))(t)
	if err := scenario.CheckInvariants(result); err != nil {
		t.Fatal(err)
	}
	return result
}

// edited returns the files with a stage's edits made.
func edited(original files, edits []wire.Edit) files {
	out := files{}
	maps.Copy(out, original)
	for _, e := range slices.Backward(slices.SortedStableFunc(slices.Values(edits), func(a, b wire.Edit) int { return cmp.Compare(a.Start, b.Start) })) {
		out[e.Filename] = slices.Concat(out[e.Filename][:e.Start], []byte(e.Text), out[e.Filename][e.End:])
	}
	return out
}

// checkFixes checks the properties that the fixes of every result must have.
func checkFixes(t *testing.T, request wire.Request, result *wire.Result) {
	t.Helper()
	for _, f := range result.Findings {
		if len(f.Fixes) == 0 {
			t.Errorf("%s has no fix", f.ID)
		}
		for _, fix := range f.Fixes {
			if advice := fix.Kind == wire.FixAdvice; advice && fix.Verified || advice != (len(fix.Stages) == 0) || fix.Verified == strings.Contains(fix.Note, "Not verified") {
				t.Errorf("%s: advice has no stages and is not verified, and a fix that is not verified says so: %+v", f.ID, fix)
			}
			if err := carryOut(t, request, result, f, fix); err != nil {
				t.Errorf("%s: %v\n%s", f.ID, err, describe(fix))
			}
		}
	}
}

// carryOut plans a fix's stages as a user would, with each stage's files as the next one's previous configuration.
// A request cannot describe the state after a partial apply, so the stages that follow such an apply are only parsed.
func carryOut(t *testing.T, request wire.Request, original *wire.Result, finding wire.Finding, fix wire.Fix) error {
	t.Helper()
	next, previous, plannable := request, request.Files, request.Plan == nil
	for i, stage := range fix.Stages {
		next.Files = edited(request.Files, stage.Edits)
		if err := checkTexts(previous, next.Files, stage); err != nil {
			return fmt.Errorf("stage %d: %w", i+1, err)
		}
		previous = next.Files
		command := stage.Commands[len(stage.Commands)-1]
		if plannable = plannable && !strings.Contains(command, "-refresh-only"); !plannable {
			continue
		}
		next.Options.Targets, next.Options.Replace = flagValues(command, "-target="), flagValues(command, "-replace=")
		next.Options.Refresh = new(!strings.Contains(command, "-refresh=false"))
		if err := checkCleared(original, plan(t, next), finding); err != nil {
			return fmt.Errorf("stage %d: %w", i+1, err)
		}
		next.Before, next.State, plannable = next.Files, nil, len(next.Options.Targets) == 0
	}
	return nil
}

// flagValues returns the unquoted values of a flag. No address in these tests has a space.
func flagValues(command, flag string) []string {
	var values []string
	for word := range strings.FieldsSeq(command) {
		if value, found := strings.CutPrefix(word, flag); found {
			values = append(values, strings.ReplaceAll(strings.Trim(value, "'"), `'\''`, "'"))
		}
	}
	return values
}

// checkTexts tests that a stage's files parse, and that its diff leads to them.
func checkTexts(from, to files, stage wire.Stage) error {
	patched := files{}
	maps.Copy(patched, from)
	for _, section := range strings.Split("\n"+stage.Diff, "\n--- ")[1:] {
		header := strings.SplitN(section, "\n", 3)
		name := strings.TrimPrefix(header[1], "+++ b/")
		if header[1] == "+++ /dev/null" {
			delete(patched, strings.TrimPrefix(header[0], "a/"))
			continue
		}
		text, err := patch(string(from[name]), strings.TrimSuffix(header[2], "\n")+"\n")
		if err != nil {
			return err
		}
		patched[name] = wire.Content(text)
	}
	for name, text := range to {
		if strings.TrimSpace(string(patched[name])) != strings.TrimSpace(string(text)) {
			return fmt.Errorf("the diff gives %s as\n%s\nand the edits as\n%s", name, patched[name], text)
		}
	}
	for _, edit := range stage.Edits {
		if _, diags := hclsyntax.ParseConfig(to[edit.Filename], edit.Filename, hcl.InitialPos); diags.HasErrors() {
			return diags
		}
	}
	return nil
}

// patch applies the hunks of a unified diff, each exactly where it says.
func patch(text, hunks string) (string, error) {
	old, at := slices.Collect(strings.Lines(strings.TrimSuffix(text, "\n")+"\n")), 0
	if text == "" {
		old = nil
	}
	var out []string
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '@':
			start, count := 0, 1
			_, _ = fmt.Sscanf(line, "@@ -%d,%d", &start, &count) // A count of 1 may be left out.
			if count > 0 {
				start--
			}
			if start < at || start > len(old) {
				return "", fmt.Errorf("the hunk %q is out of place", line)
			}
			out, at = append(out, old[at:start]...), start
		case ' ', '-':
			if at == len(old) || old[at] != line[1:] {
				return "", fmt.Errorf("the diff's line %q is not line %d of the file", line, at+1)
			}
			at++
		}
		if line[0] == ' ' || line[0] == '+' {
			out = append(out, line[1:])
		}
	}
	return strings.Join(append(out, old[at:]...), ""), nil
}

// checkCleared tests that a result lacks a finding, and has no error that the original lacks.
func checkCleared(original, result *wire.Result, finding wire.Finding) error {
	for _, f := range result.Findings {
		known := slices.ContainsFunc(original.Findings, func(old wire.Finding) bool { return old.ID == f.ID })
		if f.ID == finding.ID || f.Severity == wire.Error && !known {
			return fmt.Errorf("the result has %s", f.ID)
		}
	}
	for _, d := range result.Diagnostics {
		if d.Severity == wire.Error && !slices.ContainsFunc(original.Diagnostics, func(old wire.Diagnostic) bool { return old.ID == d.ID }) {
			return fmt.Errorf("the result has the error %s: %s", d.ID, d.Detail)
		}
	}
	return nil
}

// describe writes a fix as text. It leaves out the diff of a stage that only restores the original files.
func describe(fix wire.Fix) string {
	var b strings.Builder
	fmt.Fprintf(&b, "* %s: %s\n", fix.Kind, fix.Title)
	if fix.Note != "" {
		fmt.Fprintf(&b, "  %s\n", fix.Note)
	}
	for i, stage := range fix.Stages {
		fmt.Fprintf(&b, "  %d. %s\n", i+1, stage.Title)
		for line := range strings.Lines(stage.Diff) {
			if len(stage.Edits) > 0 {
				b.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
			}
		}
		for _, command := range stage.Commands {
			fmt.Fprintf(&b, "    $ %s\n", command)
		}
	}
	return b.String()
}
