package cli

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/plangraph/plangraph/engine/wire"
)

// withFindings is the real engine, with given findings in its kept result. Edited files are really planned.
type withFindings struct {
	session
	findings []wire.Finding
}

func (s withFindings) Do(ctx context.Context, call wire.Call) (wire.Reply, error) {
	if call.Request != nil {
		return s.session.Do(ctx, call)
	}
	return wire.Reply{Body: must(json.Marshal(wire.Result{Outcome: wire.OutcomeOK, Findings: s.findings}))}, nil
}

func editFinding(id string, edits ...wire.Edit) wire.Finding {
	return wire.Finding{ID: id, Rule: id, Fixes: []wire.Fix{{Kind: wire.FixEdit, Verified: true, Stages: []wire.Stage{{Edits: edits}}}}}
}

func writeFixesFor(t *testing.T, findings ...wire.Finding) string {
	t.Helper()
	var notes strings.Builder
	a := &app{Process: Process{Stderr: &notes}}
	check(t, a.withPlan(t.Context(), new(options), func(ctx context.Context, j *job) error {
		j.engine = withFindings{j.engine, findings}
		return j.writeFixes(ctx)
	}))
	return notes.String()
}

const (
	blockA = "resource \"terraform_data\" \"a\" {\n}\n"
	blockB = "resource \"terraform_data\" \"b\" {\n}\n"
)

func insert(file, text string) wire.Edit {
	at := strings.Index(blockA, "}")
	return wire.Edit{Filename: file, Start: at, End: at, Text: text}
}

func TestFixesThatCloseACycleTogetherAreNotBothWritten(t *testing.T) {
	dir := folder(t, map[string]string{"a.tf": blockA, "b.tf": blockB})
	notes := writeFixesFor(t,
		editFinding("first", insert("a.tf", "depends_on = [terraform_data.b]\n")),
		editFinding("second", insert("b.tf", "depends_on = [terraform_data.a]\n")))
	contains(t, notes, "fixed first", "skipped second", "does not work together")
	contains(t, contents(t, dir)["a.tf"], "depends_on")
	same(t, contents(t, dir)["b.tf"], blockB)
}

func TestOverlappingFixesAreSkippedAndSharedEditsMadeOnce(t *testing.T) {
	dir := folder(t, map[string]string{"a.tf": blockA})
	name := strings.Index(blockA, `"a"`)
	rename := func(to string) wire.Edit { return wire.Edit{Filename: "a.tf", Start: name, End: name + 3, Text: to} }
	notes := writeFixesFor(t,
		editFinding("first", rename(`"x"`), insert("a.tf", "input = 1\n")),
		editFinding("second", rename(`"y"`)),
		editFinding("third", insert("a.tf", "input = 1\n"), wire.Edit{Filename: "new.tf", Text: blockB}))
	contains(t, notes, "skipped second", "overlaps that for first", "wrote a.tf, new.tf")
	same(t, contents(t, dir), map[string]string{"a.tf": "resource \"terraform_data\" \"x\" {\ninput = 1\n}\n", "new.tf": blockB})
}

func TestOnlyVerifiedEditsOfTheUsersOwnFilesAreWritten(t *testing.T) {
	files := map[string]string{"a.tf": blockA, ".terraform/modules/m/a.tf": blockA}
	dir := folder(t, files)
	unverified, rollout := editFinding("unverified", insert("a.tf", "\n")), editFinding("rollout", insert("a.tf", "\n"))
	unverified.Fixes[0].Verified, rollout.Fixes[0].Kind = false, wire.FixRollout
	notes := writeFixesFor(t, unverified, rollout, editFinding("downloaded", insert(".terraform/modules/m/a.tf", "\n")))
	contains(t, notes, "skipped unverified", "skipped rollout", "belongs to a downloaded module", "nothing was written")
	same(t, contents(t, dir), files)
}
