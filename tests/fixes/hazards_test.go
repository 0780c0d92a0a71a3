package fixes_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plangraph/plangraph/tests/hazards"
	"github.com/plangraph/plangraph/tests/scenario"
)

// TestHazardCases carries out every fix of every case in tests/hazards. It compares which fixes are verified
// with testdata/verified.txtar, so that a fix that is lost, or no longer verified, fails its case.
func TestHazardCases(t *testing.T) {
	const path = "testdata/verified.txtar"
	archive := must(txtar.ParseFile(path))(t)
	for _, c := range must(hazards.All())(t) {
		t.Run(c.Name, func(t *testing.T) {
			result := plan(t, c.Request)
			checkFixes(t, c.Request, result)
			var got strings.Builder
			for _, f := range result.Findings {
				got.WriteString(f.ID + ":")
				for _, fix := range f.Fixes {
					got.WriteString(" " + standingOf(fix))
				}
				got.WriteString("\n")
			}
			want := replaceSection(archive, c.Name, got.String())
			compare(t, path, want, got.String(), txtar.Format(archive))
		})
	}
}

// replaceSection sets a section of a sorted archive, or removes it when text is empty. It returns the former text.
func replaceSection(archive *txtar.Archive, name, text string) (former string) {
	i, found := slices.BinarySearchFunc(archive.Files, name, func(f txtar.File, name string) int { return strings.Compare(f.Name, name) })
	if found {
		former = string(archive.Files[i].Data)
		archive.Files = slices.Delete(archive.Files, i, i+1)
	}
	if text != "" {
		archive.Files = slices.Insert(archive.Files, i, txtar.File{Name: name, Data: []byte(text)})
	}
	return former
}

// TestFirstFixes compares the first fix of one case for each rule with testdata/first/RULE.txt.
func TestFirstFixes(t *testing.T) {
	cases := must(hazards.All())(t)
	for rule, name := range map[string]string{
		"destroy-before-unlink":        "story-fastly-store-unlink",
		"replace-while-linked":         "aws-target-group-new-port",
		"name-collision":               "aws-launch-config-same-name",
		"hidden-dependency":            "story-ns1-zones-and-records",
		"missing-prerequisite":         "aws-cluster-role-policy",
		"premature-read":               "azurerm-lookup-of-new-group",
		"deferred-read":                "aws-module-wait-hides-vpc",
		"rename-without-move":          "kubernetes-type-renamed",
		"index-shift":                  "aws-users-list-gap",
		"provider-depends-on-resource": "kubernetes-manifest-on-new-cluster",
		"unknown-expansion":            "aws-for-each-over-new-arn",
		"cycle":                        "core-dependency-reversed",
		"missing-state-dependency":     "story-teamcity-destroy-no-refresh",
		"unordered-refresh":            "story-azurerm-orphan-refresh",
		"empty-resource-gap":           "story-count-zero-chain",
		"lost-module-dependency":       "lost-unchanged-module",
		"value-handover":               "aws-rule-priority-handed-over",
		"concurrent-on-parent":         "okta-ranked-rules-at-once",
		"guard-too-early":              "azurerm-lock-before-contents",
		"plan-time-prerequisite":       "kubernetes-manifest-before-its-kind",
		"waits-for-dependent":          "kubernetes-claim-waits-for-its-pod",
		"provider-instance-removed":    "instance-removed-from-set",
	} {
		t.Run(rule, func(t *testing.T) {
			i := slices.IndexFunc(cases, func(c *hazards.Case) bool { return c.Name == name })
			if i < 0 {
				t.Fatalf("there is no case %s", name)
			}
			got, path := describe(firstOf(t, plan(t, cases[i].Request), rule).Fixes[0]), filepath.Join("testdata", "first", rule+".txt")
			want, _ := os.ReadFile(path) // A missing file differs from any fix.
			compare(t, path, string(want), got, []byte(got))
		})
	}
}

// TestRecordedScenarios carries out the fixes of the recorded scenarios, from each kind of input.
func TestRecordedScenarios(t *testing.T) {
	for _, c := range must(scenario.AllCases())(t) {
		t.Run(c.Name, func(t *testing.T) { checkFixes(t, c.Request, plan(t, c.Request)) })
	}
}
