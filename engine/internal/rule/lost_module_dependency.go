package rule

import (
	"github.com/plangraph/plangraph/engine/internal/fix"
	"github.com/plangraph/plangraph/engine/internal/hazard"
	"github.com/plangraph/plangraph/engine/internal/plan/refgraph"
)

var lostModuleDependency = &Rule{
	ID: "lost-module-dependency",
	Doc: Doc{
		Brief:    "The order through an unchanged or empty module is lost",
		Problem:  "OpenTofu, and Terraform before 1.8.5, lose an order that runs only through an unchanged or empty module.",
		Signal:   "Y waits for a whole module, and the module waits for X. The part of the module that waits for X has no steps, and no output carries the order.",
		NotWhen:  "Another path exists, or the release keeps the order.",
		Severity: "Always `warning`.",
		Remedy:   "Depend on X directly, or read an output of the module that depends on it.",
		Example:  lostModuleDependencyExample,
	},
	Requires: hazard.WholeOrder,
	Find:     findLostModuleDependency,
	GroupBy:  hazard.ByBlock,
	Describe: describeLostModuleDependency,
	Order:    eachPairing(restoreLostOrder),
	Remedy: fix.Remedy{
		Strategies: []fix.Strategy{{Propose: dependOn}, {Propose: applyTargetsFirst, Joint: true}},
		Advise:     adviseWaiting,
	},
}

// findLostModuleDependency matches each Subject that should wait for a Target, where the order runs only through
// the part of a module that has no steps. Block is that module's call.
func findLostModuleDependency(s *hazard.Search) []*hazard.Match {
	pruning := s.Plan.Dialect
	if !pruning.PrunesUnused {
		return nil
	}
	pruning.EmptyResourceGap = false
	keeping := pruning
	keeping.PrunesUnused = false
	matches := lostOrder(s, keeping, func(u upstream) *refgraph.Node { return u.module })
	if s.Plan.Dialect.EmptyResourceGap {
		matches = orderedUnder(s, pruning, matches, false) // The others are empty-resource-gap's.
	}
	return withInstances(s, matches)
}

func describeLostModuleDependency(s *hazard.Search, m *hazard.Match) hazard.Description {
	return describeLostOrder(s, m, "drops the parts of a module that have no steps, and the order with them")
}

var lostModuleDependencyExample = Example{
	Before: `
resource "terraform_data" "first" {
  input = 1
}

module "middle" {
  source     = "./middle"
  depends_on = [terraform_data.first]
}

resource "terraform_data" "last" {
  input      = 1
  depends_on = [module.middle]
}

# file: middle/main.tf
resource "terraform_data" "this" {}
`,
	After: `
resource "terraform_data" "first" {
  input = 2
}

module "middle" {
  source     = "./middle"
  depends_on = [terraform_data.first]
}

resource "terraform_data" "last" {
  input      = 2
  depends_on = [module.middle]
}

# file: middle/main.tf
resource "terraform_data" "this" {}
`,
	Options: "engine=opentofu",
}
