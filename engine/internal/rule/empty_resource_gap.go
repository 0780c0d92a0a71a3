package rule

import (
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

var emptyResourceGap = &Rule{
	ID: "empty-resource-gap",
	Doc: Doc{
		Brief:   "An old release loses the order through an empty resource",
		Problem: "Terraform 1.5 and older lose an order that runs only through a resource with no instances, or with no changes.",
		Signal: "Every path between two changing resources crosses such a resource, and `--engine-version`, or else `required_version`, " +
			"selects only affected releases.",
		NotWhen:  "Another path exists, or the release may be 1.6 or later.",
		Severity: "`warning`, or `info` when the order runs through a data source.",
		Remedy:   "Depend on the resource directly, or upgrade.",
		Example:  emptyResourceGapExample,
	},
	Requires: hazard.WholeOrder,
	Find:     findEmptyResourceGap,
	GroupBy:  hazard.ByBlock,
	Describe: describeEmptyResourceGap,
	Order:    eachPairing(restoreLostOrder),
	Remedy: fix.Remedy{
		Strategies: []fix.Strategy{{Propose: dependOn}, {Propose: applyTargetsFirst, Joint: true}},
		Advise:     adviseUpgrading,
	},
}

// findEmptyResourceGap matches each Subject that should wait for a Target, where the order runs only through a Block with no steps.
func findEmptyResourceGap(s *hazard.Search) []*hazard.Match {
	fixed := s.Plan.Dialect
	if !fixed.EmptyResourceGap {
		return nil
	}
	fixed.EmptyResourceGap = false
	return withInstances(s, lostOrder(s, fixed, func(u upstream) *refgraph.Node { return u.empty }))
}

func describeEmptyResourceGap(s *hazard.Search, m *hazard.Match) hazard.Description {
	return describeLostOrder(s, m, "keeps no order through a resource with no "+either(len(s.ByNode[m.Block]) == 0, "instances", "steps"))
}

func adviseUpgrading(t *fix.Task) fix.Advice {
	subject, target := blockNames(t)
	return fix.Advice{
		Title:  "Upgrade to Terraform 1.6 or later",
		How:    "Those releases keep the order through a resource with no instances. Until then, make " + subject + " depend on " + target + ".",
		Beside: fix.BesideAnyFix,
	}
}

var emptyResourceGapExample = Example{
	After: `
terraform {
  required_version = "~> 1.5.0"
}

resource "terraform_data" "schema" {
  input = "schema"
}

resource "terraform_data" "fixtures" {
  count = 0
  input = "fixtures"

  depends_on = [terraform_data.schema]
}

resource "terraform_data" "app" {
  input = "app"

  depends_on = [terraform_data.fixtures]
}
`,
}
