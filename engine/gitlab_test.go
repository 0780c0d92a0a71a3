package engine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

type codeQualityIssue struct {
	Description, Fingerprint, Severity string
	CheckName                          string `json:"check_name"`
	Location                           struct {
		Path  string
		Lines struct{ Begin int }
	}
}

func codeQuality(t *testing.T, before, after string) []codeQualityIssue {
	t.Helper()
	reply := new(engine.Session).Do(wire.Call{Protocol: wire.Protocol, Op: wire.CallCheck, Format: wire.GitLab, RepositoryPath: "infra", Request: &wire.Request{
		Before: map[string]wire.Content{"main.tf": wire.Content(before)}, Files: map[string]wire.Content{"main.tf": wire.Content(after)},
		Options: wire.Options{FailOnDestroy: []string{"*"}},
	}})
	var issues []codeQualityIssue
	if err := json.Unmarshal(reply.Body, &issues); err != nil || issues == nil {
		t.Fatalf("%v: %s%s", err, reply.Message, reply.Body)
	}
	return issues
}

func TestGitLabReport(t *testing.T) {
	const before = "resource \"terraform_data\" \"db\" {\n  triggers_replace = 1\n}\n"
	after := strings.Replace(before, "1", "2", 1) + "module \"far\" { source = \"corp/far/aws\" }\n"
	if issues := codeQuality(t, before, before); len(issues) > 0 {
		t.Errorf("no change gives %v", issues)
	}

	issues, shifted := codeQuality(t, before, after), codeQuality(t, "\n"+before, "\n"+after)
	var got []string
	for i, issue := range issues {
		summary, _, _ := strings.Cut(issue.Description, ". ")
		got = append(got, fmt.Sprintf("%s:%d %s %s: %s", issue.Location.Path, issue.Location.Lines.Begin, issue.Severity, issue.CheckName, summary))
		if issue.Fingerprint != shifted[i].Fingerprint || i > 0 && issue.Fingerprint == issues[0].Fingerprint {
			t.Errorf("the fingerprint of %s depends on its line, or is not its own", issue.CheckName)
		}
	}
	want := []string{
		"infra/main.tf:2 critical destroy: terraform_data.db is replaced",
		"infra/main.tf:4 minor unseen: module.far is new, and could not be looked into",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestGitLabDescriptionsKeepTheirSentencesApart(t *testing.T) {
	const record = "resource \"ns1_zone\" \"a\" { zone = \"example.com\" }\nresource \"ns1_record\" \"a\" { zone = \"example.com\" }\n"
	reply := new(engine.Session).Do(wire.Call{Protocol: wire.Protocol, Op: wire.CallCheck, Format: wire.GitLab, Request: &wire.Request{
		Files: map[string]wire.Content{"dns/main.tf": wire.Content(record)}, Repository: &wire.Repository{},
	}})
	if !strings.Contains(string(reply.Body), ". In dns.") {
		t.Errorf("the root does not have a sentence of its own: %s%s", reply.Message, reply.Body)
	}
}
