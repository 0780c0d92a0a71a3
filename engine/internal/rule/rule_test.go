package rule_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/plangraph/plangraph/engine/internal/rule"
	"github.com/plangraph/plangraph/engine/wire"
	"github.com/plangraph/plangraph/tests/hazards"
)

func oneFile(text string) map[string]wire.Content {
	return map[string]wire.Content{"main.tf": wire.Content(text)}
}

func ids(findings []wire.Finding) []string {
	var all []string
	for _, f := range findings {
		all = append(all, f.ID)
	}
	return all
}

func TestEachRuleHasCasesThatFireAndNearMisses(t *testing.T) {
	fires, quiet := map[string]int{}, map[string]int{}
	for _, c := range allCases(t) {
		for _, f := range c.Findings {
			fires[f.Rule]++
		}
		for _, rule := range c.Quiet {
			if quiet[rule]++; slices.ContainsFunc(c.Findings, func(f hazards.Finding) bool { return f.Rule == rule }) {
				t.Errorf("%s expects %s both to fire and to be quiet", c.Name, rule)
			}
		}
	}
	for _, r := range rule.All() {
		if fires[r.ID] < 2 || quiet[r.ID] < 2 {
			t.Errorf("%s fires in %d cases and is quiet in %d, want 2 of each", r.ID, fires[r.ID], quiet[r.ID])
		}
	}
}

// An edit elsewhere in a file, or another way to save it, changes no finding's id and silences the same ones.
func TestFindingsSurviveLayout(t *testing.T) {
	for _, c := range allCases(t) {
		edited := c.Request
		edited.Files = maps.Clone(edited.Files)
		for name, text := range edited.Files {
			if strings.HasSuffix(name, ".tf") {
				edited.Files[name] = append([]byte("\ufeff# A note.\r\n\r\n"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
			}
		}
		if diff := cmp.Diff(ids(find(c.Request)), ids(find(edited))); diff != "" {
			t.Errorf("%s (-as written +edited):\n%s", c.Name, diff)
		}
	}
}

const zoneAndRecord = `
resource "ns1_zone" "main" { zone = var.zone }
resource "ns1_record" "www" { zone = var.zone }
variable "zone" {
  default   = "hunter2"
  sensitive = true
}
`

func TestAFindingShowsNoValue(t *testing.T) {
	findings := find(wire.Request{Files: oneFile(zoneAndRecord)})
	if text := encode(t, object{"findings": findings}); len(findings) != 1 || bytes.Contains(text, []byte("hunter2")) {
		t.Errorf("want one finding without the sensitive name: %s", text)
	}
}

func TestAFindingPointsAtBothEnds(t *testing.T) {
	f := find(wire.Request{Files: oneFile(zoneAndRecord)})[0]
	if f.Range.Start.Line != 3 || len(f.Related) != 1 || f.Related[0].Range.Start.Line != 2 {
		t.Errorf("the places are %+v and %+v, want lines 3 and 2", f.Range, f.Related)
	}
	if want := []string{"create ns1_record.www"}; !slices.Equal(f.FailsAt, want) {
		t.Errorf("it fails at %q, want %q", f.FailsAt, want)
	}
}

// What seems deleted in a file with a syntax error may only be hidden by it.
func TestABrokenFileGivesNoFindingAboutDeletes(t *testing.T) {
	const holder = `resource "aws_instance" "web" { vpc_security_group_ids = [%s] }` + "\n"
	before := `resource "aws_security_group" "old" {}` + "\n" + strings.Replace(holder, "%s", "aws_security_group.old.id", 1)
	config := strings.Replace(holder, "%s", `"sg-1"`, 1)
	if findings := find(wire.Request{Before: oneFile(before), Files: oneFile(config)}); len(findings) != 1 {
		t.Fatalf("the whole file gives %q, want one finding", ids(findings))
	}
	if findings := find(wire.Request{Before: oneFile(before), Files: oneFile(config + `resource "aws_security_group" "old {}`)}); len(findings) != 0 {
		t.Errorf("the broken file gives %q", ids(findings))
	}
}

func TestIgnoreComments(t *testing.T) {
	for comment, want := range map[string]string{
		"# plangraph:ignore hidden-dependency it is retried\n":     "",
		"//plangraph:ignore hidden-dependency: it is retried\n":    "",
		"/* plangraph:ignore hidden-dependency it is retried */\n": "",
		"# plangraph:ignore hidden-dependency it is retried\n\n":   "Put it inside",
		"# plangraph:ignore hidden-dependency\n":                   "Say why",
		"# plangraph:ignore\n":                                     "Write the rule and a reason",
		"# plangraph:ignore hidden-dependancy it is retried\n":     `Did you mean "hidden-dependency"?`,
	} {
		a := analyse(wire.Request{Files: oneFile(comment + strings.TrimSpace(zoneAndRecord))})
		findings, warnings := rule.Find(a), rule.CommentWarnings(a.Plan)
		switch {
		case want == "" && len(findings)+len(warnings) > 0:
			t.Errorf("%q leaves %d findings and the warnings %v", comment, len(findings), warnings)
		case want != "" && (len(findings) != 1 || len(warnings) != 1 || !strings.Contains(warnings[0].Detail, want) || warnings[0].Subject.Start.Line != 1):
			t.Errorf("%q leaves %d findings and the warnings %v, want one of each, with %q on line 1", comment, len(findings), warnings, want)
		}
	}
}
