package fixes_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plangraph/plangraph/tests/hazards"
	"github.com/plangraph/plangraph/tests/scenario"
)

// TestHazardCases carries out every fix of every case in tests/hazards.
func TestHazardCases(t *testing.T) {
	findings, verified := 0, 0
	for _, c := range must(hazards.All())(t) {
		t.Run(c.Name, func(t *testing.T) {
			result := plan(t, c.Request)
			checkFixes(t, c.Request, result)
			for _, f := range result.Findings {
				if findings++; len(f.Fixes) > 0 && f.Fixes[0].Verified {
					verified++
				} else {
					t.Logf("advice only: %s", f.ID)
				}
			}
		})
	}
	t.Logf("%d of %d findings have a verified first fix", verified, findings)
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
